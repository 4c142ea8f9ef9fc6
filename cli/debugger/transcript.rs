//! The way to the present as a scenario. The debugger's own moves become `frames` and `step`.

use std::fmt;

use crate::session::{History, Point};

struct Entry {
    text: String,
    /// Where the run stood after it.
    end: Point,
    /// How many actions had been taken by then.
    actions: usize,
    /// It only lets time pass, and can be written again to reach another moment.
    is_move: bool,
}

pub struct Transcript {
    start: Point,
    entries: Vec<Entry>,
}

impl Transcript {
    pub fn new(start: Point) -> Self {
        Self { start, entries: Vec::new() }
    }

    /// Follows a command. `line` is given if a scenario would do just the same with it.
    pub fn note(&mut self, line: Option<&str>, now: Point, history: &History) {
        let actions = history.actions();
        if let Some(line) = line {
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            let text = format!("{} {rest}", super::request::full_name(word)).trim_end().to_owned() + "\n";
            return self.entries.push(Entry { text, end: now, actions: actions.len(), is_move: false });
        }
        if self.end() == now {
            return;
        }
        while self.entries.pop_if(|entry| entry.is_move || entry.end > now).is_some() {}
        // A `press` that was cut short, or gone back into, leaves actions that no line accounts for.
        for (count, (at, action)) in
            (1..).zip(actions).skip(self.entries.last().map_or(0, |entry| entry.actions))
        {
            let text = format!("{}{action}\n", self.moves_to(*at, history));
            self.entries.push(Entry { text, end: *at, actions: count, is_move: false });
        }
        self.entries.push(Entry {
            text: self.moves_to(now, history),
            end: now,
            actions: actions.len(),
            is_move: true,
        });
    }

    fn end(&self) -> Point {
        self.entries.last().map_or(self.start, |entry| entry.end)
    }

    fn moves_to(&self, to: Point, history: &History) -> String {
        let from = self.end();
        let steps = history.boundaries(from.max(Point::start_of(to.frame)), to).len() as u64;
        let moves = [("frames", to.frame - from.frame), ("step", steps)];
        moves
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(verb, count)| format!("{verb} {count}\n"))
            .collect()
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.iter().try_for_each(|entry| f.write_str(&entry.text))
    }
}
