//! The debugger's own commands, beside those of the scenario language.

use std::ops::Range;
use std::path::PathBuf;

use hunker_emu::memory::ADDRESS_MASK;
use hunker_emu::registers::{self, Register};

use crate::program::Content;
use crate::scenario::{Command, DEFAULT_WAIT, Parsed, Parser, Phrase, Trigger, VERBS, Value, Verb};
use crate::session::{Session, Target};

pub enum Request {
    Scenario(Command),
    Continue(u64),
    Next(u64),
    Finish,
    Back(u64),
    LastWrite(Extent),
    Break(Option<u32>, Option<Value>),
    Watch(Extent),
    Delete(Option<usize>),
    Breakpoints,
    Registers,
    Memory(Extent),
    Stack,
    List(Option<u32>),
    Disassemble(Option<u32>),
    Copper(Option<Value>),
    Custom(Vec<&'static Register>),
    Picture(PathBuf),
    Save(PathBuf),
    /// A scenario's first line, which has nothing left to say.
    Program,
    Help,
    Quit,
}

const REQUESTS: &[Verb<Request>] = &[
    Verb {
        usage: "continue [N]",
        summary: "Run until something stops it, for at most N frames",
        parse: |parser, count| {
            optional(count, |count| parser.frames(count))
                .map(|count| Request::Continue(count.unwrap_or(DEFAULT_WAIT)))
        },
    },
    Verb {
        usage: "next [N]",
        summary: "Step, running through calls",
        parse: |parser, count| parser.steps(count).map(Request::Next),
    },
    Verb {
        usage: "finish",
        summary: "Run until this routine has returned",
        parse: |_, _| Ok(Request::Finish),
    },
    Verb {
        usage: "back [N]",
        summary: "Step backwards",
        parse: |parser, count| parser.steps(count).map(Request::Back),
    },
    Verb {
        usage: "lastwrite MEMORY",
        summary: "Run backwards to the last write of it",
        parse: |parser, memory| Extent::parse(parser, memory).map(Request::LastWrite),
    },
    Verb {
        usage: "break PLACE|CONDITION [if CONDITION]",
        summary: "Stop there, or when it comes true",
        parse: breakpoint,
    },
    Verb {
        usage: "watch MEMORY",
        summary: "Stop when the CPU, the blitter or the copper writes it",
        parse: |parser, memory| Extent::parse(parser, memory).map(Request::Watch),
    },
    Verb {
        usage: "breakpoints",
        summary: "List the breakpoints and watchpoints",
        parse: |_, _| Ok(Request::Breakpoints),
    },
    Verb {
        usage: "delete [N]",
        summary: "Remove one of them, or all",
        parse: |parser, number| {
            optional(number, |number| Ok(parser.number(number, 1..=i32::MAX.into())? as usize))
                .map(Request::Delete)
        },
    },
    Verb {
        usage: "registers",
        summary: "Show the CPU's registers and flags",
        parse: |_, _| Ok(Request::Registers),
    },
    Verb {
        usage: "memory MEMORY",
        summary: "Show its bytes",
        parse: |parser, memory| Extent::parse(parser, memory).map(Request::Memory),
    },
    Verb { usage: "stack", summary: "Show the calls that led here", parse: |_, _| Ok(Request::Stack) },
    Verb {
        usage: "list [PLACE]",
        summary: "Show the source around it",
        parse: |parser, at| optional(at, |at| place(parser, at)).map(Request::List),
    },
    Verb {
        usage: "disassemble [PLACE]",
        summary: "Show the instructions from there on",
        parse: |parser, at| optional(at, |at| place(parser, at)).map(Request::Disassemble),
    },
    Verb {
        usage: "copper [ADDRESS]",
        summary: "Show the copper list",
        parse: |parser, at| optional(at, |at| parser.value(at)).map(Request::Copper),
    },
    Verb {
        usage: "custom [NAME]",
        summary: "Show the custom registers, or those whose names start so",
        parse: custom,
    },
    Verb {
        usage: "picture FILE",
        summary: "Write the frame so far as a PNG",
        parse: |_, name| Ok(Request::Picture(path(name))),
    },
    Verb {
        usage: "save FILE",
        summary: "Write a scenario that leads here",
        parse: |_, name| Ok(Request::Save(path(name))),
    },
    Verb { usage: "help", summary: "List the commands", parse: |_, _| Ok(Request::Help) },
    Verb { usage: "quit", summary: "Leave", parse: |_, _| Ok(Request::Quit) },
];

/// The short names that other debuggers have taught.
const ALIASES: [(&str, &str); 12] = [
    ("b", "break"),
    ("bt", "stack"),
    ("c", "continue"),
    ("exit", "quit"),
    ("l", "list"),
    ("n", "next"),
    ("p", "print"),
    ("q", "quit"),
    ("regs", "registers"),
    ("s", "step"),
    ("where", "stack"),
    ("x", "memory"),
];

impl Request {
    pub fn parse(parser: &Parser, line: Phrase) -> Parsed<Self> {
        let (word, arguments) = line.first_word();
        let name = full_name(word.text);
        match (Verb::find(VERBS, name), Verb::find(REQUESTS, name)) {
            (Some(verb), _) => verb.read(parser, line, arguments).map(Self::Scenario),
            (_, Some(verb)) => verb.read(parser, line, arguments),
            _ if word.is("program") => Ok(Self::Program),
            _ => Err(word.unknown("command", names())),
        }
    }
}

pub fn full_name(word: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| word.eq_ignore_ascii_case(alias)).map_or(word, |(_, name)| name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    VERBS.iter().map(Verb::name).chain(REQUESTS.iter().map(Verb::name))
}

pub fn help() -> String {
    let scenario = VERBS.iter().map(|verb| (verb.usage, verb.summary));
    let rows = scenario.chain(REQUESTS.iter().map(|verb| (verb.usage, verb.summary)));
    let rows: String = rows.map(|(usage, summary)| format!("{usage:38}{summary}\n")).collect();
    rows + "\nA PLACE is a label, an address, LINE or FILE:LINE.\nMEMORY is a label, word(ADDRESS) or the like, or ADDRESS BYTES.\n"
}

/// Some bytes of memory.
pub struct Extent {
    start: Value,
    bytes: Option<u32>,
}

impl Extent {
    /// What an address with no label stands for.
    const DEFAULT_BYTES: u32 = 2;

    fn parse(parser: &Parser, phrase: Phrase) -> Parsed<Self> {
        let (start, count) = phrase.last_word();
        match (parser.value(phrase), parser.value(start)) {
            (Err(_), Ok(start)) => Ok(Self { start, bytes: Some(parser.number(count, 1..=1 << 24)? as u32) }),
            (whole, _) => Ok(Self { start: whole?, bytes: None }),
        }
    }

    /// A label's memory reaches to the next label.
    pub fn locate(&self, session: &Session) -> Parsed<Range<u32>> {
        if let (Some(Target::Memory { address, bytes }), None) = (self.start.target(session)?, self.bytes) {
            return Ok(address..address + bytes as u32);
        }
        let start = self.start.evaluate(session)? as u32 & ADDRESS_MASK;
        let program = &session.program;
        let labelled = program.symbols.at(start).and_then(|_| {
            let hunk_end = program.hunks.iter().find(|hunk| hunk.contains(&start))?.end;
            let next = program.symbols.labels().iter().find(|label| label.address > start);
            Some(next.map_or(hunk_end, |label| label.address.min(hunk_end)) - start)
        });
        Ok(start..start + self.bytes.or(labelled).unwrap_or(Self::DEFAULT_BYTES))
    }
}

fn optional<T>(phrase: Phrase, parse: impl FnOnce(Phrase) -> Parsed<T>) -> Parsed<Option<T>> {
    phrase.unless_empty().map(parse).transpose()
}

fn path(name: Phrase) -> PathBuf {
    name.text.trim_matches('"').into()
}

fn breakpoint(parser: &Parser, phrase: Phrase) -> Parsed<Request> {
    let (at, condition) = phrase.around_word("if");
    let condition = condition.map(|condition| parser.condition(condition)).transpose()?;
    match parser.trigger(at) {
        Ok(Trigger::Condition(alone)) if condition.is_none() => Ok(Request::Break(None, Some(alone))),
        _ => Ok(Request::Break(optional(at, |at| place(parser, at))?, condition)),
    }
}

/// The address of a label, or of the first instruction from a line on.
fn place(parser: &Parser, phrase: Phrase) -> Parsed<u32> {
    let (file, line) = phrase.text.rsplit_once(':').unwrap_or(("", phrase.text));
    let Ok(line) = line.parse::<u32>() else { return parser.instruction(phrase) };
    let sources = &parser.program.sources;
    let mut files = sources.files.files().iter().map(|file| &file.path);
    let Some(path) = files.find(|path| path.ends_with(file)) else {
        return phrase.fail("the program has no such source file");
    };
    let code = sources
        .statements
        .iter()
        .filter(|statement| matches!(statement.content, Content::Instruction | Content::Unknown));
    let lines = code.flat_map(|statement| {
        [statement.span, sources.files.outermost(statement.span)]
            .map(|span| (sources.files.locate(span), statement.addresses.start))
    });
    match lines.filter(|(at, _)| at.path == path && at.line >= line).min_by_key(|(at, _)| at.line) {
        Some((_, address)) => Ok(address),
        None => phrase.fail(format_args!("`{}` has no instruction from line {line} on", path.display())),
    }
}

fn custom(_: &Parser, prefix: Phrase) -> Parsed<Request> {
    let wanted = prefix.text.to_ascii_uppercase();
    let named: Vec<_> = registers::ALL.iter().filter(|register| register.name.starts_with(&wanted)).collect();
    if named.is_empty() {
        return Err(prefix.unknown("custom register", registers::ALL.iter().map(|register| register.name)));
    }
    Ok(Request::Custom(named))
}
