//! vlink's command line, as one table that also gives the help and the manual.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use hunker_hunk::Memory;
use hunker_hunk::link::{Collect, Options, parse_number};

use crate::failure::{Failure, Outcome};

/// What the command line asks for.
#[derive(Default)]
pub struct Request {
    pub inputs: Vec<Input>,
    pub library_folders: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub options: Options,
    pub raw: bool,
    pub relocatable: bool,
    pub script: Option<PathBuf>,

    pub short_relocations: bool,
    pub map_file: Option<PathBuf>,
    pub hide_warnings: bool,
    pub hide_unplaced: bool,
    pub warnings_fail: bool,
    pub help: bool,
    pub version: bool,
}

pub enum Input {
    File(PathBuf),
    /// `-l NAME`
    Library(OsString),
    /// `-F FILE`
    List(PathBuf),
}

type Refusal = &'static str;

enum Action {
    Switch(fn(&mut Request)),
    /// The value follows, with or without a blank.
    Value(fn(&mut Request, &OsStr) -> Result<(), Refusal>),
    /// A path follows, with or without a blank.
    Path(fn(&mut Request, PathBuf)),
    /// A value that follows with no blank, if there is one.
    Suffix(fn(&mut Request, &str)),
}

use Action::{Path, Suffix, Switch, Value};

/// The spelling with the name of its value, what it does, and how. `-Ttext` must stand before `-T`.
#[rustfmt::skip]
const FLAGS: &[(&str, &str, Action)] = &[
    ("-o FILE", "Write to this file rather than `a.out`", Path(|r, path| r.output = Some(path))),
    ("-b FORMAT", "`amigahunk`, the default, or `rawbin1` for a plain binary", Value(format)),
    ("-r", "Make an object for another link", Switch(|r| r.relocatable = true)),
    ("-F FILE", "Link the files that this one lists", Path(|r, path| r.inputs.push(Input::List(path)))),
    ("-l NAME", "Use the library `NAME.lib`", Path(|r, name| r.inputs.push(Input::Library(name.into())))),
    ("-L FOLDER", "Look for libraries here, before the current folder", Path(|r, path| r.library_folders.push(path))),
    ("-e SYMBOL", "The entry point, which must be at the start of the first hunk", Value(entry)),
    ("-u SYMBOL", "Take this symbol from a library even if nothing uses it", Value(wanted)),
    ("-D SYMBOL[=N]", "Define a constant, by default 1", Value(constant)),
    ("-s", "Leave out all symbols and source lines", Switch(|r| strip(r, true))),
    ("-S", "Leave out source lines", Switch(|r| strip(r, false))),
    ("-x", "Leave out labels that are not exported", Switch(|r| r.options.strip.locals = true)),
    ("-sc", "Join all code", Switch(|r| r.options.merge.code = true)),
    ("-sd", "Join all data and BSS", Switch(|r| r.options.merge.data = true)),
    ("-mrel", "Join sections with PC-relative references between them", Switch(|r| r.options.merge.relative = true)),
    ("-mtype", "Join sections of one kind", Switch(|r| r.options.merge.by_kind = true)),
    ("-mall", "Join all sections", Switch(|r| r.options.merge.all = true)),
    ("-k", "Keep the input's order, rather than code, data, BSS", Switch(|r| r.options.keep_order = true)),
    ("-gc-all", "Drop sections that the entry point cannot reach", Switch(|r| r.options.collect = Collect::Unused)),
    ("-gc-empty", "Drop empty sections that nothing refers to", Switch(|r| r.options.collect = Collect::Empty)),
    ("-hunkattr SECTION=N", "Set a section's memory: 0 any, 2 chip, 4 fast", Value(memory)),
    ("-R FORMAT", "Relocations: `std`, the default, or `short`, which needs Kickstart 2.0", Value(relocations)),
    ("-Z", "Store the zeros that end a hunk, which Kickstart 1.x does not supply", Switch(|r| r.options.keep_zeros = true)),
    ("-Ttext ADDRESS", "The address of a plain binary", Value(|r, value| number(text(value)?).map(|n| r.options.start = n))),
    ("-T FILE", "Lay out a plain binary by this linker script", Path(|r, path| r.script = Some(path))),
    ("-M[FILE]", "Write a map of sections and symbols, by default to standard output", Suffix(map)),
    ("-w", "Show no warnings", Switch(|r| r.hide_warnings = true)),
    ("-nowarn=[N]", "Hide vlink's warning N; 64 is `unplaced-section`", Suffix(|r, n| r.hide_unplaced |= n == "64")),
    ("-wfail", "Fail on a warning", Switch(|r| r.warnings_fail = true)),
    ("-Bstatic", "Always so: there are no shared objects", Switch(|_| {})),
    ("-nostdlib", "Always so: there is no built-in library folder", Switch(|_| {})),
    ("-h", "Show this list", Switch(|r| r.help = true)),
    ("-v", "Show the version", Switch(|r| r.version = true)),
];

/// vlink's flags that would otherwise be read as one of ours with a value attached.
const LOOKALIKES: [&str; 6] = ["-baseoff", "-broken-debug", "-export-dynamic", "-osec", "-o65-", "-os9-"];

/// Each flag with what it does.
pub fn descriptions() -> impl Iterator<Item = (&'static str, &'static str)> {
    FLAGS.iter().map(|&(usage, help, _)| (usage, help))
}

pub fn parse(arguments: &[OsString]) -> Outcome<Request> {
    let mut request = Request::default();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let word = match argument.to_str() {
            Some("--help") => "-h",
            Some("--version") => "-v",
            Some(word) if word.starts_with('-') => word,
            _ => {
                request.inputs.push(Input::File(argument.into()));
                continue;
            }
        };
        let (usage, action, attached) = find(word).ok_or_else(|| {
            Failure::Usage(format!("`{word}` is not supported; `hunker link -h` lists the flags"))
        })?;
        let mut value = || match attached {
            "" => arguments.next().map(OsString::as_os_str).ok_or("a value must follow"),
            attached => Ok(OsStr::new(attached)),
        };
        let refuse =
            |value: &OsStr, why| Failure::Usage(format!("`{}` in `{usage}`: {why}", value.display()));
        let mut value = || value().map_err(|why| Failure::Usage(format!("`{usage}`: {why}")));
        match action {
            Switch(set) => set(&mut request),
            Suffix(set) => set(&mut request, attached),
            Path(set) => set(&mut request, value()?.into()),
            Value(set) => {
                value().and_then(|value| set(&mut request, value).map_err(|why| refuse(value, why)))?
            }
        }
    }
    Ok(request)
}

/// The flag that `word` starts with, and what is attached to it.
fn find(word: &str) -> Option<(&'static str, &'static Action, &str)> {
    if LOOKALIKES.iter().any(|flag| word.starts_with(flag)) {
        return None;
    }
    FLAGS.iter().find_map(|(usage, _, action)| {
        let attached = word.strip_prefix(usage.split([' ', '[']).next()?)?;
        (attached.is_empty() || !matches!(action, Switch(_))).then_some((*usage, action, attached))
    })
}

fn text(value: &OsStr) -> Result<&str, Refusal> {
    value.to_str().ok_or("this is not valid UTF-8")
}

fn number(text: &str) -> Result<u32, Refusal> {
    parse_number(text).ok_or("expected a number, such as 4096 or 0x1000")
}

fn format(request: &mut Request, value: &OsStr) -> Result<(), Refusal> {
    request.raw = match text(value)? {
        "amigahunk" => false,
        "rawbin1" => true,
        _ => return Err("only `amigahunk` and `rawbin1` are supported"),
    };
    Ok(())
}

fn relocations(request: &mut Request, value: &OsStr) -> Result<(), Refusal> {
    request.short_relocations = match text(value)? {
        "std" => false,
        "short" => true,
        _ => return Err("only `std` and `short` are supported"),
    };
    Ok(())
}

fn entry(request: &mut Request, value: &OsStr) -> Result<(), Refusal> {
    text(value).map(|name| request.options.entry = Some(name.into()))
}

fn wanted(request: &mut Request, value: &OsStr) -> Result<(), Refusal> {
    text(value).map(|name| request.options.wanted.push(name.into()))
}

fn constant(request: &mut Request, value: &OsStr) -> Result<(), Refusal> {
    let (name, value) = text(value).map(|text| text.split_once('=').unwrap_or((text, "1")))?;
    number(value).map(|value| request.options.constants.push((name.into(), value)))
}

fn memory(request: &mut Request, value: &OsStr) -> Result<(), Refusal> {
    let (name, flags) = text(value)?.split_once('=').ok_or("expected a name, `=` and a number")?;
    number(flags).map(|flags| request.options.memory.push((name.into(), Memory(flags))))
}

/// Of `-s` and `-S`, the later one counts.
fn strip(request: &mut Request, symbols: bool) {
    (request.options.strip.debug, request.options.strip.symbols) = (true, symbols);
}

fn map(request: &mut Request, file: &str) {
    request.options.map = true;
    request.map_file = (!file.is_empty()).then(|| file.into());
}
