//! A scenario file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser as _;
use hunker_assembler::{Diagnostic, Sources, Span};

use super::{Command, Parsed, Parser, Phrase, VERBS, Verb};
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::program::{Program, Setup, mark_assembler_flags};

const PROGRAM: &str = "program";

pub struct Script {
    pub path: PathBuf,
    text: String,
    whole: Span,
}

#[derive(clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct ProgramLine {
    #[command(flatten)]
    setup: Setup,
}

impl Script {
    /// Whether the file is a scenario, by its name.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scenario"))
    }

    /// Reads the file, and adds it to the sources that its diagnostics will refer to.
    pub fn read(path: &Path, sources: &mut Sources) -> Outcome<Self> {
        let text = tidy(&files::read_text(path)?);
        Ok(Self { path: path.to_owned(), whole: sources.add(path, text.as_bytes()), text })
    }

    pub fn folder(&self) -> &Path {
        files::folder_of(&self.path)
    }

    /// What the `program` line says.
    pub fn setup(&self) -> Parsed<Setup> {
        let mut lines = self.lines().filter(|line| line.first_word().0.is(PROGRAM));
        let Some(line) = lines.next() else {
            return Err(match self.lines().find(|line| !is_known(line.first_word().0)) {
                Some(line) => unknown_command(line),
                None => {
                    self.error("this scenario names no program").help("start it with `program PATH`").into()
                }
            });
        };
        if let Some(second) = lines.next() {
            return second.fail("a scenario runs one program");
        }
        // Backslashes separate folders here; they escape nothing.
        let words = shlex::split(&line.first_word().1.text.replace('\\', "/"));
        let words = words.ok_or_else(|| line.error("a quote is not closed"))?;
        let parsed = ProgramLine::try_parse_from(mark_assembler_flags(words.into_iter().map(OsString::from)));
        let mut setup = match parsed {
            Ok(parsed) if parsed.setup.spec.files.is_empty() => {
                return line.fail("write this as `program PATH`");
            }
            Ok(parsed) => parsed.setup,
            Err(error) => {
                let message = error.to_string();
                return line.fail(message.lines().next().unwrap_or_default().trim_start_matches("error: "));
            }
        };
        setup.spec.base = self.folder().to_owned();
        Ok(setup)
    }

    /// Every command but `program`, or every error.
    pub fn commands(&self, program: &Program) -> Result<Vec<(Span, Command)>, Vec<Diagnostic>> {
        let (mut commands, mut errors) = (Vec::new(), Vec::new());
        for line in self.lines().filter(|line| !line.first_word().0.is(PROGRAM)) {
            let (name, arguments) = line.first_word();
            let verb = Verb::find(VERBS, name.text).ok_or_else(|| unknown_command(line));
            match verb.and_then(|verb| verb.read(&Parser { program }, line, arguments)) {
                Ok(command) => commands.push((line.span, command)),
                Err(error) => errors.push(*error),
            }
            if errors.len() == super::interpreter::MAX_FAULTS {
                break;
            }
        }
        if errors.is_empty() { Ok(commands) } else { Err(errors) }
    }

    /// Places at the `program` line the reason why it could not be followed.
    pub fn program_error(&self, failure: &Failure) -> Diagnostic {
        let line = self.lines().find(|line| line.first_word().0.is(PROGRAM));
        Diagnostic::error(failure.name(), failure.message()).at(line.map(|line| line.span))
    }

    /// An error about the whole file.
    pub fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error("scenario", message)
            .at(self.lines().last().map_or(self.whole.part(0..0), |line| line.span))
    }

    fn lines(&self) -> impl Iterator<Item = Phrase<'_>> {
        let lines = files::line_ranges(&self.text)
            .map(|line| Phrase::command(&self.text[line.clone()], self.whole.part(line)));
        lines.filter_map(Phrase::unless_empty)
    }
}

/// One kind of line end, and plain blanks for those that pasting brings.
pub fn tidy(text: &str) -> String {
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

fn names() -> impl Iterator<Item = &'static str> {
    std::iter::once(PROGRAM).chain(VERBS.iter().map(Verb::name))
}

fn is_known(word: Phrase) -> bool {
    names().any(|name| word.is(name))
}

fn unknown_command(line: Phrase) -> Box<Diagnostic> {
    line.first_word().0.unknown("command", names())
}
