//! What stops a run in the debugger: breakpoints, watchpoints, findings and Ctrl-C.

use std::collections::BTreeMap;
use std::ops::Range;

use hunker_assembler::{Diagnostic, Sources};
use hunker_emu::observe::{Check, Pause};

use super::{say, views};
use crate::failure::Outcome;
use crate::scenario::{Audience, Parsed, Phrase, Value};
use crate::session::{News, Session, Traps};
use crate::{interrupt, report};

enum Breakpoint {
    At(u32, Option<Value>),
    /// Stops when the condition comes true, not for as long as it is.
    When {
        condition: Value,
        held: bool,
    },
    Write(Range<u32>),
}

/// The debugger's audience.
#[derive(Default)]
pub struct Supervisor {
    /// Every line that was entered.
    pub sources: Sources,
    pub news: News,
    pub failed: bool,
    /// By number, each with the line that set it.
    breakpoints: BTreeMap<usize, (String, Breakpoint)>,
    numbered: usize,
    has_finding: bool,
}

impl Supervisor {
    /// To be called before each command.
    pub fn resume(&mut self, session: &Session) {
        for (_, breakpoint) in self.breakpoints.values_mut() {
            breakpoint.is_hit(session, None);
        }
    }

    pub fn add_break(&mut self, place: Option<u32>, condition: Option<Value>, line: &str) -> String {
        match (place, condition) {
            (Some(address), condition) => self.add(Breakpoint::At(address, condition), line),
            (None, Some(condition)) => self.add(Breakpoint::When { condition, held: false }, line),
            (None, None) => String::new(),
        }
    }

    pub fn add_watch(&mut self, memory: Range<u32>, line: &str) -> String {
        self.add(Breakpoint::Write(memory), line)
    }

    fn add(&mut self, breakpoint: Breakpoint, line: &str) -> String {
        self.numbered += 1;
        self.breakpoints.insert(self.numbered, (line.to_owned(), breakpoint));
        format!("{}: {line}\n", self.numbered)
    }

    /// Gives the list of those that are left.
    pub fn delete(&mut self, number: Option<usize>, line: Phrase) -> Parsed<String> {
        match number {
            Some(number) if !self.breakpoints.contains_key(&number) => {
                return line.fail("no breakpoint has that number");
            }
            _ => self.breakpoints.retain(|&other, _| number.is_some_and(|number| number != other)),
        }
        Ok(self.list())
    }

    pub fn list(&self) -> String {
        let lines: String =
            self.breakpoints.iter().map(|(number, (line, _))| format!("{number}: {line}\n")).collect();
        if lines.is_empty() { "no breakpoints\n".to_owned() } else { lines }
    }
}

impl Breakpoint {
    fn is_hit(&mut self, session: &Session, pause: Option<Pause>) -> bool {
        // A condition that cannot be worked out stops the run, so that the user sees it.
        let holds = |condition: &Value| condition.evaluate(session) != Ok(0);
        match self {
            Self::At(address, condition) => session.is_at(*address) && condition.as_ref().is_none_or(holds),
            Self::When { condition, held } => !std::mem::replace(held, holds(condition)) && *held,
            Self::Write(memory) => {
                matches!(pause, Some(Pause::Write { address, .. }) if memory.contains(&address))
            }
        }
    }
}

impl Audience for Supervisor {
    fn observe(&mut self, session: &mut Session, _new_frame: bool) -> Outcome {
        self.has_finding = self.news.tell(session)?;
        Ok(())
    }

    fn set_traps(&mut self, session: &Session, traps: &mut Traps) {
        traps.findings = true;
        for (_, breakpoint) in self.breakpoints.values() {
            match breakpoint {
                Breakpoint::At(address, _) => traps.instructions.push(*address),
                Breakpoint::When { condition, .. } => drop(condition.evaluate_watching(session, traps)),
                Breakpoint::Write(memory) => traps.writes.push(memory.clone()),
            }
        }
    }

    fn interrupts(&mut self, session: &Session, pause: Option<Pause>) -> Outcome<bool> {
        let mut stops = interrupt::take() || self.has_finding;
        for (number, (line, breakpoint)) in &mut self.breakpoints {
            if breakpoint.is_hit(session, pause) {
                stops = true;
                say(&format!("stopped by {number}: {line}\n"))?;
                if let Some(Pause::Write { address, by, .. }) = pause {
                    say(&format!(
                        "{} was written by {}\n",
                        session.program.describe(address),
                        views::author(session, by)
                    ))?;
                }
            }
        }
        Ok(stops)
    }

    fn allow(&mut self, checks: &[Check]) {
        self.news.allowed.extend(checks);
    }

    fn print(&mut self, line: &str) -> Outcome {
        say(&format!("{line}\n"))
    }

    fn fail(&mut self, fault: Diagnostic) -> Outcome {
        report::print(&self.sources, &[fault]);
        self.failed = true;
        Ok(())
    }
}
