//! What a line of a scenario asks for.

use hunker_emu::observe::Check;

use super::{Parsed, Parser, Phrase, Trigger, Value};
use crate::session::Action;

pub enum Command {
    Frames(u64),
    Until { trigger: Trigger, within: u64 },
    Step(u64),
    Act(Action),
    Press { input: hunker_emu::input::Input, frames: u64 },
    Set { target: Value, value: Value },
    Expect(Value),
    Always(Value),
    Print(Value),
    Snapshot(String),
    Budget(Budget),
    Allow(Vec<Check>),
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub routine: u32,
    pub cycles: u64,
}

impl Command {
    /// Whether it can fail a test.
    pub fn asserts(&self) -> bool {
        matches!(
            self,
            Self::Until { .. } | Self::Expect(_) | Self::Always(_) | Self::Snapshot(_) | Self::Budget(_)
        )
    }

    /// How many frames it is certain to run.
    pub fn frames(&self) -> u64 {
        match *self {
            Self::Frames(frames) | Self::Press { frames, .. } => frames,
            _ => 0,
        }
    }

    pub fn needs_watcher(&self) -> bool {
        matches!(self, Self::Until { .. } | Self::Budget(_))
    }

    pub fn needs_picture(&self) -> bool {
        match self {
            Self::Snapshot(_) => true,
            Self::Until { trigger: Trigger::Condition(value), .. }
            | Self::Expect(value)
            | Self::Always(value)
            | Self::Print(value) => value.reads_pixels(),
            Self::Set { target, value } => target.reads_pixels() || value.reads_pixels(),
            _ => false,
        }
    }
}

/// A row in a table of commands, which help, completion and the docs also read.
pub struct Verb<T> {
    /// The name, then the arguments. Those in brackets may be left out.
    pub usage: &'static str,
    pub summary: &'static str,
    pub parse: fn(&Parser, Phrase) -> Parsed<T>,
}

impl<T> Verb<T> {
    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub fn find<'a>(verbs: &'a [Self], name: &str) -> Option<&'a Self> {
        verbs.iter().find(|verb| verb.name().eq_ignore_ascii_case(name))
    }

    pub fn read(&self, parser: &Parser, line: Phrase, arguments: Phrase) -> Parsed<T> {
        let expected = self.usage[self.name().len()..].trim_start();
        let fits = if arguments.is_empty() {
            expected.is_empty() || expected.starts_with('[')
        } else {
            !expected.is_empty()
        };
        if fits {
            (self.parse)(parser, arguments)
        } else {
            line.fail(format_args!("write this as `{}`", self.usage))
        }
    }
}
