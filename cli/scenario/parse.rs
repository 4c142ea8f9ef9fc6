//! From a line of text to a command, with every name checked against the program.

use std::ops::RangeInclusive;

use hunker_emu::input::Input;
use hunker_emu::observe::{CYCLES_PER_LINE, Check};

use super::command::Budget;
use super::{Command, DEFAULT_WAIT, MAX_FRAMES, Parsed, Phrase, Trigger, Value, Verb, golden};
use crate::program::{Content, Program};
use crate::session::Action;

const MAX_STEPS: i64 = 100_000_000;

pub const VERBS: &[Verb<Command>] = &[
    Verb {
        usage: "frames N",
        summary: "Run to the start of the Nth next frame",
        parse: |parser, count| parser.frames(count).map(Command::Frames),
    },
    Verb {
        usage: "until LABEL|CONDITION [within N]",
        summary: "Run until that instruction is next, or the condition holds; fail after N frames",
        parse: |parser, phrase| {
            let (trigger, within) = phrase.around_word("within");
            let within = within.map_or(Ok(DEFAULT_WAIT), |count| parser.frames(count))?;
            Ok(Command::Until { trigger: parser.trigger(trigger)?, within })
        },
    },
    Verb {
        usage: "step [N]",
        summary: "Run N instructions",
        parse: |parser, count| parser.steps(count).map(Command::Step),
    },
    Verb {
        usage: "hold INPUT",
        summary: "Hold a direction, button or key down",
        parse: |_, name| Ok(Command::Act(Action::Hold(input(name)?))),
    },
    Verb {
        usage: "release INPUT",
        summary: "Let it go",
        parse: |_, name| Ok(Command::Act(Action::Release(input(name)?))),
    },
    Verb {
        usage: "press INPUT [N]",
        summary: "Hold it, run N frames and let it go",
        parse: |parser, phrase| {
            let (name, count) = phrase.first_word();
            let frames = count.unless_empty().map_or(Ok(1), |count| parser.frames(count))?;
            Ok(Command::Press { input: input(name)?, frames })
        },
    },
    Verb {
        usage: "mouse DX DY",
        summary: "Move the mouse right and down",
        parse: |parser, phrase| {
            let (right, down) = phrase.around(',').unwrap_or(phrase.first_word());
            let distance = |phrase| parser.number(phrase, -32768..=32767).map(|counts| counts as i32);
            Ok(Command::Act(Action::Mouse(distance(right)?, distance(down)?)))
        },
    },
    Verb {
        usage: "set TARGET = EXPR",
        summary: "Change a register or memory",
        parse: |parser, phrase| match phrase.around('=') {
            Some((target, value)) => {
                Ok(Command::Set { target: parser.target(target)?, value: parser.value(value)? })
            }
            None => phrase.fail("write this as `set TARGET = EXPR`"),
        },
    },
    Verb {
        usage: "expect EXPR",
        summary: "Fail unless it holds now",
        parse: |parser, phrase| parser.condition(phrase).map(Command::Expect),
    },
    Verb {
        usage: "always EXPR",
        summary: "Fail unless it holds at the end of every frame from now on",
        parse: |parser, phrase| parser.condition(phrase).map(Command::Always),
    },
    Verb {
        usage: "print EXPR",
        summary: "Show its value",
        parse: |parser, phrase| parser.value(phrase).map(Command::Print),
    },
    Verb {
        usage: "snapshot NAME",
        summary: "Compare the last finished frame with golden/NAME.png",
        parse: |_, name| picture_name(name).map(Command::Snapshot),
    },
    Verb {
        usage: "budget LABEL N lines|cycles",
        summary: "Fail if any call of that routine takes longer",
        parse: |parser, phrase| parser.budget(phrase).map(Command::Budget),
    },
    Verb {
        usage: "allow CHECK|all",
        summary: "These findings do not fail the test",
        parse: |_, names| Ok(Command::Allow(names.words().map(checks).collect::<Parsed<Vec<_>>>()?.concat())),
    },
];

pub struct Parser<'a> {
    pub program: &'a Program,
}

impl Parser<'_> {
    pub fn value(&self, phrase: Phrase) -> Parsed<Value> {
        Value::parse(phrase, self.program)
    }

    pub fn condition(&self, phrase: Phrase) -> Parsed<Value> {
        let value = self.value(phrase)?;
        if self.program.symbols.labels().iter().any(|label| phrase.is(&label.name))
            && value.constant().is_some()
        {
            let error = phrase.error(format_args!("`{}` is an address, so this always holds", phrase.text));
            return Err(error.help(format_args!("`word({})` is the word stored there", phrase.text)).into());
        }
        Ok(value)
    }

    fn target(&self, phrase: Phrase) -> Parsed<Value> {
        let target = self.value(phrase)?;
        if target.is_target() {
            return Ok(target);
        }
        phrase.fail("only a register, `byte(A)`, `word(A)` or `long(A)` can be set")
    }

    /// A number that does not depend on the machine's state.
    pub fn number(&self, phrase: Phrase, range: RangeInclusive<i64>) -> Parsed<i64> {
        match self.value(phrase)?.constant() {
            Some(number) if range.contains(&number) => Ok(number),
            Some(number) => phrase.fail(format_args!(
                "{number} is outside the limit of {} to {}",
                range.start(),
                range.end()
            )),
            None => phrase.fail("this must be a constant"),
        }
    }

    pub fn frames(&self, phrase: Phrase) -> Parsed<u64> {
        Ok(self.number(phrase, 0..=MAX_FRAMES.into())? as u64)
    }

    /// A count of instructions, which is 1 if it is left out.
    pub fn steps(&self, phrase: Phrase) -> Parsed<u64> {
        phrase.unless_empty().map_or(Ok(1), |count| Ok(self.number(count, 0..=MAX_STEPS)? as u64))
    }

    /// A constant is the address of an instruction; anything else is a condition.
    pub fn trigger(&self, phrase: Phrase) -> Parsed<Trigger> {
        let value = self.value(phrase)?;
        match value.constant() {
            Some(_) => self.instruction(phrase).map(Trigger::Instruction),
            None => Ok(Trigger::Condition(value)),
        }
    }

    pub fn instruction(&self, phrase: Phrase) -> Parsed<u32> {
        // Below this lie the exception vectors, and the values of comparisons.
        const LOWEST_CODE: u32 = 0x40;
        let address = self.number(phrase, i32::MIN.into()..=u32::MAX.into())? as u32;
        let is_variable = self.program.sources.at(address).is_some_and(|at| at.content == Content::Space);
        if address.is_multiple_of(2) && (LOWEST_CODE..1 << 24).contains(&address) && !is_variable {
            return Ok(address);
        }
        let error = phrase.error(format_args!("`{}` is not the address of an instruction", phrase.text));
        Err(error.help("a label stands for its address; `word(LABEL)` is the word stored there").into())
    }

    fn budget(&self, phrase: Phrase) -> Parsed<Budget> {
        let (routine, rest) = phrase.first_word();
        let (count, unit) = rest.last_word();
        let cycles_each = match unit.text.to_ascii_lowercase().as_str() {
            "lines" | "line" => CYCLES_PER_LINE,
            "cycles" | "cycle" => 1,
            _ => return phrase.fail("write this as `budget LABEL N lines` or `budget LABEL N cycles`"),
        };
        let count = self.number(count, 0..=i32::MAX.into())? as u64;
        Ok(Budget { routine: self.instruction(routine)?, cycles: count * cycles_each })
    }
}

fn input(name: Phrase) -> Parsed<Input> {
    name.text.parse().map_err(|_| name.unknown("input", Input::names()))
}

fn checks(name: Phrase) -> Parsed<Vec<Check>> {
    let named: Vec<Check> =
        Check::ALL.iter().copied().filter(|check| name.is("all") || name.is(check.name())).collect();
    if named.is_empty() {
        return Err(name.unknown("check", Check::ALL.iter().map(|check| check.name()).chain(["all"])));
    }
    Ok(named)
}

/// The name becomes part of a path, and must not lead out of the golden folder.
fn picture_name(name: Phrase) -> Parsed<String> {
    let plain = name.text.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    let stem = name.text.trim_end_matches(".png");
    if !plain || name.text.starts_with('.') {
        name.fail("a snapshot's name is one word of letters, digits, `-`, `_` and `.`")
    } else if golden::is_reserved(stem) {
        name.fail("names that end in `.actual` or `.diff` are kept for the pictures of failures")
    } else {
        Ok(stem.to_owned())
    }
}
