//! The way to the present as a scenario. The debugger's own moves become `frames` and `step`.

use crate::session::{History, Point};

/// A command that a scenario would carry out just as the debugger did.
struct Entry {
    text: String,
    start: Mark,
    end: Mark,
}

/// A moment, and how many actions had been taken by then.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Point,
    pub actions: usize,
}

pub struct Transcript {
    start: Mark,
    entries: Vec<Entry>,
}

impl Transcript {
    pub fn new(start: Mark) -> Self {
        Self { start, entries: Vec::new() }
    }

    pub fn add(&mut self, line: &str, start: Mark, end: Mark) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let text = format!("{} {rest}", super::request::full_name(word)).trim_end().to_owned() + "\n";
        self.entries.push(Entry { text, start, end });
    }

    pub fn forget_after(&mut self, now: Point) {
        self.entries.retain(|entry| entry.end.at <= now);
    }

    pub fn scenario(&self, now: Mark, history: &History) -> String {
        let (mut text, mut reached) = (String::new(), self.start);
        for entry in &self.entries {
            text.extend([&bridge(reached, entry.start, history), entry.text.as_str()]);
            reached = entry.end;
        }
        text + &bridge(reached, now, history)
    }
}

/// The commands between two entries. A `press` that was cut short leaves its actions here.
fn bridge(from: Mark, to: Mark, history: &History) -> String {
    let (mut text, mut reached) = (String::new(), from.at);
    for &(at, action) in &history.actions()[from.actions..to.actions] {
        text += &format!("{}{action}\n", moves(reached, at, history));
        reached = at;
    }
    text + &moves(reached, to.at, history)
}

fn moves(from: Point, to: Point, history: &History) -> String {
    let steps =
        if from == to { 0 } else { history.boundaries(from.max(Point::start_of(to.frame)), to).len() };
    let moves = [("frames", to.frame - from.frame), ("step", steps as u64)];
    moves.iter().filter(|(_, count)| *count > 0).map(|(verb, count)| format!("{verb} {count}\n")).collect()
}
