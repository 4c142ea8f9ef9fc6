//! vasm's flags, in one table that the parser and the help both read.

use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::path::PathBuf;

use hunker_assembler::isa::{PROBLEMS, Target};
use hunker_assembler::{DebugSymbols, Format, Kind, Level, ListingOptions, Manner, Options, nearest};

use crate::failure::{Failure, Outcome};
use Takes::{File, Nothing, Value};

#[derive(Clone, Copy)]
pub enum Show {
    Help,
    Version,
}

#[derive(Clone, Copy)]
pub struct Dependencies {
    pub for_make: bool,
    pub absolute_too: bool,
}

/// What a command line asks for.
#[derive(Default)]
pub struct Request {
    pub options: Options,
    pub source: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub format_given: bool,
    pub listing_file: Option<PathBuf>,
    pub listing: ListingOptions<'static>,
    pub cycles: bool,
    pub dependencies: Option<Dependencies>,
    pub dependency_file: Option<PathBuf>,
    pub json: bool,
    pub show: Option<Show>,
    relative_debug_paths: bool,
}

enum Takes {
    Nothing(fn(&mut Request)),
    File(fn(&mut Request, PathBuf)),
    /// The error says what would have been right.
    Value(fn(&mut Request, &str) -> Result<(), &'static str>),
}

/// How each is written, what it does and how. A value follows `=`, a space or nothing, as shown.
#[rustfmt::skip]
static FLAGS: &[(&str, &str, Takes)] = &[
    ("-o FILE", "Name the output", File(|r, path| r.output = Some(path))),
    ("-F<format>", "Write `hunkexe` (an executable), `hunk` (an object) or `bin` (raw bytes)", Value(format)),
    ("-I<folder>", "Look for included files here too", File(|r, path| r.options.include_folders.push(path))),
    ("-D<name>[=value]", "Define a symbol, as 1 if no value is given", Value(define)),
    ("-lax", "Take vasm's reading of every line that vasm accepts", Nothing(|r| r.options.lax = true)),
    ("-devpac", "Read the source as Devpac does, and optimise nothing", Nothing(|r| r.options.imitate(Manner::Devpac))),
    ("-phxass", "Read the source as PhxAss does", Nothing(|r| r.options.imitate(Manner::PhxAss))),
    ("-spaces", "Allow blanks in operands; comments need `;`", Nothing(|r| r.options.spaces = true)),
    ("-nocase", "Ignore case in symbols and macro names", Nothing(|r| r.options.ignore_case = true)),
    ("-ldots", "Allow dots in names", Nothing(|r| r.options.dots_in_names = true)),
    ("-esc", "Read C's escape sequences in strings", Nothing(|r| r.options.escapes = true)),
    ("-noesc", "Do not (the default)", Nothing(|r| r.options.escapes = false)),
    ("-allmp", "Allow 35 macro arguments, `\\a` to `\\z` after `\\9`", Nothing(|r| r.options.letter_arguments = true)),
    ("-localu", "Local labels start with `_` instead of `.`", Nothing(|r| r.options.local_prefix = Some(b'_'))),
    ("-nolocpfx", "Only labels that end with `$` are local", Nothing(|r| r.options.local_prefix = None)),
    ("-unsshift", "`>>` shifts in zeros", Nothing(|r| r.options.unsigned_shift = true)),
    ("-regsymredef", "Allow `equr` to give a name another register", Nothing(|r| r.options.redefine_registers = true)),
    ("-align", "Put words of data, and `rs` fields, at even addresses", Nothing(|r| r.options.align_data = true)),
    ("-noialign", "Leave instructions at odd addresses", Nothing(|r| r.options.align_instructions = false)),
    ("-cnop=WORD", "Fill `cnop` in code with this instead of `nop`", Value(|r, text| number(text).map(|word| r.options.cnop_fill = word))),
    ("-nocompdir", "Do not look for included files beside the source", Nothing(|r| r.options.search_source_folder = false)),
    ("-ignore-mult-inc", "Include each file only once", Nothing(|r| r.options.include_once = true)),
    ("-x", "In an object, refuse undefined symbols that no `xref` names", Nothing(|r| r.options.explicit_imports = true)),
    ("-pic", "Refuse anything that needs a relocation", Nothing(|r| _ = r.options.target.flag("-pic"))),
    ("-kick1hunks", "Write only what Kickstart 1.x can load", Nothing(kickstart1)),
    ("-nosym", "Leave out the symbols and lines for debuggers", Nothing(|r| r.options.debug_symbols = DebugSymbols::None)),
    ("-dbg-local", "Add local labels to the symbols", Nothing(|r| r.options.debug_symbols = DebugSymbols::Local)),
    ("-dbg-globloc", "Add local labels to them as `global$.local`", Nothing(|r| r.options.debug_symbols = DebugSymbols::Qualified)),
    ("-linedebug", "Add source lines for debuggers", Nothing(|r| r.options.line_debug = true)),
    ("-noabspath", "Leave their file names relative", Nothing(|r| r.relative_debug_paths = true)),
    ("-no-msrcdebug", "Give a macro's call as the line, not its body", Nothing(|r| r.options.debug_macros = false)),
    ("-databss", "Leave zeros at a section's end out of an executable (Kickstart 2.0)", Nothing(|r| r.options.trim_zeros = true)),
    ("-keepempty", "Keep sections that hold nothing", Nothing(|r| r.options.keep_empty_sections = true)),
    ("-hunkpad=WORD", "Pad code hunks with this instead of `nop`", Value(|r, text| number(text).map(|word| r.options.hunk_encoding.code_padding = word))),
    ("-start=ADDRESS", "Start a raw binary here if it has no `org`", Value(|r, text| number(text).map(|start: u32| r.options.start = start as i32))),
    ("-L FILE", "Write a listing", File(|r, path| (r.listing_file, r.options.listing) = (Some(path), true))),
    ("-Lcycles", "Show each instruction's 68000 cycles in it", Nothing(|r| r.cycles = true)),
    ("-Lall", "List unused equates too", Nothing(|r| r.listing.unused_equates = true)),
    ("-Llo", "List only labels by value", Nothing(|r| r.listing.labels_only = true)),
    ("-Lni", "Do not list included files", Nothing(|r| r.listing.includes = false)),
    ("-Lns", "Do not list symbols", Nothing(|r| r.listing.symbols = false)),
    ("-Lbpl=N", "List N bytes a line", Value(|r, text| number(text).map(|bytes: u8| r.listing.bytes_per_line = bytes.into()))),
    ("-Lfmt=wide", "The only listing format", Value(|_, text| (text == "wide").then_some(()).ok_or("`wide`"))),
    ("-depend=KIND", "Print the files read, as a `list` or for `make`, and write nothing", Value(|r, text| depend(r, text, false))),
    ("-dependall=KIND", "The same, with those that have absolute paths", Value(|r, text| depend(r, text, true))),
    ("-depfile FILE", "Write them here, and assemble as well", File(|r, path| r.dependency_file = Some(path))),
    ("-w", "Hide all warnings", Nothing(|r| r.options.warnings.shown = false)),
    ("-nowarn=NAME", "Hide one warning, by its name or by vasm's number", Value(hide_warning)),
    ("-nomsg=N", "Accepted; hunker has no such messages", Value(|_, text| number::<u16>(text).map(drop))),
    ("-chklabels", "Warn of labels that are named like operations", Nothing(|r| r.options.check_labels = true)),
    ("-wfail", "Make warnings errors", Nothing(|r| r.options.warnings.fail = true)),
    ("-maxerrors=N", "Stop after N errors, or never if N is 0", Value(|r, text| number(text).map(|most| r.options.warnings.most_errors = most))),
    ("-maxmacrecurs=N", "Let macros and includes nest N deep", Value(|r, text| number(text).map(|most| r.options.most_nesting = most))),
    ("-maxpasses=N", "Give up on the layout after N passes", Value(|r, text| number(text).map(|most| r.options.most_passes = most))),
    ("--message-format FORMAT", "Diagnostics for a `human`, or as `json`", Value(message_format)),
    ("-quiet", "Accepted; hunker is always quiet", Nothing(|_| {})),
    ("-v", "Print the version", Nothing(|r| r.show = Some(Show::Version))),
    ("--help", "Print this help", Nothing(|r| r.show = Some(Show::Help))),
];

impl Request {
    pub fn parse(arguments: &[OsString]) -> Outcome<Self> {
        let mut request = Self::default();
        let mut rest = arguments.iter().map(OsString::as_os_str);
        while let Some(argument) = rest.next() {
            if argument.as_encoded_bytes().starts_with(b"-") {
                request.flag(argument, &mut rest).map_err(Failure::Usage)?;
            } else if let Some(first) = request.source.replace(argument.into()) {
                return Err(Failure::Usage(format!(
                    "`{}` and `{}` are two sources; give one",
                    first.display(),
                    argument.display()
                )));
            }
        }
        match (request.format_given, request.dependencies, &request.dependency_file) {
            (true, ..) => {}
            // With nothing to write, symbols that the linker is to supply are no fault.
            (false, Some(_), None) => request.options.format = Format::Object,
            (false, ..) => kickstart1(&mut request),
        }
        if !request.relative_debug_paths {
            request.options.debug_folder = std::env::current_dir().unwrap_or_default();
        }
        Ok(request)
    }

    fn flag<'a>(
        &mut self,
        argument: &OsStr,
        rest: &mut impl Iterator<Item = &'a OsStr>,
    ) -> Result<(), String> {
        let text = argument.to_string_lossy();
        let text = if text == "-h" { "--help" } else { &text };
        let Some((attached, takes)) =
            FLAGS.iter().find_map(|(spelling, _, takes)| Some((value_in(text, spelling)?, takes)))
        else {
            return if self.options.target.flag(text) { Ok(()) } else { Err(unknown(text)) };
        };
        let mut value = || match attached {
            "" => rest.next().ok_or_else(|| format!("`{text}` needs a value")).map(OsString::from),
            attached => Ok(attached.into()),
        };
        match takes {
            Nothing(apply) => apply(self),
            File(apply) => apply(self, value()?.into()),
            Value(apply) => {
                let value = value()?;
                let name = text.strip_suffix(attached).unwrap_or(text).trim_end_matches('=');
                apply(self, &value.to_string_lossy())
                    .map_err(|right| format!("`{name}` takes {right}, not `{}`", value.display()))?;
            }
        }
        Ok(())
    }
}

fn name(spelling: &str) -> &str {
    spelling.split([' ', '=', '<']).next().unwrap_or(spelling)
}

/// If the argument is this flag, the value that is attached to it.
fn value_in<'a>(argument: &'a str, spelling: &str) -> Option<&'a str> {
    let rest = argument.strip_prefix(name(spelling))?;
    match spelling[name(spelling).len()..].chars().next() {
        Some('<') => Some(rest),
        Some('=') => rest.strip_prefix('=').filter(|value| !value.is_empty()),
        Some(_) if !rest.is_empty() => rest.strip_prefix('='),
        _ => rest.is_empty().then_some(rest),
    }
}

fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    FLAGS.iter().map(|&(spelling, help, _)| (spelling, help)).chain(Target::FLAGS.iter().copied())
}

fn unknown(flag: &str) -> String {
    let like = nearest(name(flag), all().map(|(spelling, _)| name(spelling)));
    let advice = match all().find(|(spelling, _)| Some(name(spelling)) == like) {
        _ if flag.starts_with("-m")
            && flag.ends_with(|last: char| last.is_ascii_digit())
            && !flag.starts_with("-max") =>
        {
            "the CPUs are 68000 to 68060".into()
        }
        Some((spelling, _)) => format!("did you mean `{spelling}`?"),
        None => "see `hunker asm --help`".into(),
    };
    format!("the flag `{flag}` is not supported; {advice}")
}

pub fn help() -> String {
    let heading = "Assemble a source file; takes vasm's flags\n\nUsage: hunker asm [FLAGS] SOURCE\n\n\
        With no -F, this writes an executable for any Kickstart, named after the source.\n\nFlags:\n";
    all().fold(heading.into(), |mut text, (spelling, help)| {
        // Writing to memory cannot fail.
        let _ = writeln!(text, "  {spelling:24} {help}");
        text
    })
}

fn number<T: TryFrom<u64>>(text: &str) -> Result<T, &'static str> {
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix('$'));
    let parsed = hexadecimal.map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    parsed.ok().and_then(|number| number.try_into().ok()).ok_or("a number that fits")
}

fn format(request: &mut Request, name: &str) -> Result<(), &'static str> {
    request.format_given = true;
    request.options.format = match name {
        "hunkexe" => Format::Executable,
        "hunk" => Format::Object,
        "bin" => Format::Binary,
        _ => return Err("`hunkexe`, `hunk` or `bin`"),
    };
    Ok(())
}

fn kickstart1(request: &mut Request) {
    request.options.hunk_encoding.kickstart1 = true;
    request.options.target.flag("-kick1hunks");
}

fn define(request: &mut Request, text: &str) -> Result<(), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    if name.is_empty() || name.contains(char::is_whitespace) {
        return Err("a symbol's name");
    }
    request.options.defines.push((name.into(), value.into()));
    Ok(())
}

fn depend(request: &mut Request, kind: &str, absolute_too: bool) -> Result<(), &'static str> {
    request.dependencies = Some(Dependencies { for_make: kind == "make", absolute_too });
    matches!(kind, "list" | "make").then_some(()).ok_or("`list` or `make`")
}

fn hide_warning(request: &mut Request, name: &str) -> Result<(), &'static str> {
    let is_warning = Kind::named(name)
        .is_some_and(|kind| kind.level() == Level::Warning || kind.vasm_number().is_some())
        || PROBLEMS.iter().any(|&(other, is_warning, _)| is_warning && other == name);
    request.options.warnings.hidden.push(name.into());
    (is_warning || name.parse::<u16>().is_ok()).then_some(()).ok_or("the name of a warning, or vasm's number")
}

fn message_format(request: &mut Request, name: &str) -> Result<(), &'static str> {
    request.json = name == "json";
    matches!(name, "human" | "json").then_some(()).ok_or("`human` or `json`")
}
