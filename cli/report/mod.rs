//! Shows diagnostics with their source lines, for people and for editors.

mod json;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::files::{Error, Files, SimpleFile};
use codespan_reporting::term::termcolor::{Buffer, BufferWriter, ColorChoice};
use codespan_reporting::term::{self, Config};
use hunker_assembler::{Cause, Diagnostic, Severity, Sources, Span, readable};

use crate::failure::Failure;
pub use json::print_json;

/// A longer line is named but not shown.
const LONGEST_LINE: usize = 400;
/// The links of a chain of macro calls and includes that are shown at each of its ends.
const CHAIN_ENDS: usize = 4;

/// One diagnostic as text, in colour if standard error is a terminal.
pub fn render(sources: &Sources, diagnostic: &Diagnostic) -> String {
    render_all(sources, std::slice::from_ref(diagnostic))
}

/// The same for several.
pub fn render_all(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let colours = if io::stderr().is_terminal() { ColorChoice::Auto } else { ColorChoice::Never };
    let mut buffer = BufferWriter::stderr(colours).buffer();
    Texts::new(sources).write(&mut buffer, diagnostics);
    String::from_utf8_lossy(buffer.as_slice()).into_owned()
}

/// Writes to standard error.
pub fn print(sources: &Sources, diagnostics: &[Diagnostic]) {
    if !diagnostics.is_empty() {
        say(&render_all(sources, diagnostics));
    }
}

/// Prints the errors that end a command.
pub fn refuse(sources: &Sources, diagnostics: &[Diagnostic]) -> Failure {
    print(sources, diagnostics);
    Failure::REPORTED
}

/// Writes text that is already rendered to standard error.
pub fn say(text: &str) {
    // Nothing more can be said when standard error itself is closed.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// A source file as UTF-8.
struct Text<'a> {
    file: SimpleFile<String, Cow<'a, str>>,
    /// In a Latin-1 file, the offsets of the bytes that became two.
    widened: Vec<usize>,
}

/// The source files, each converted when a diagnostic first points into it.
struct Texts<'a> {
    sources: &'a Sources,
    texts: Vec<OnceCell<Text<'a>>>,
}

impl<'a> Texts<'a> {
    fn new(sources: &'a Sources) -> Self {
        Self { sources, texts: sources.files().iter().map(|_| OnceCell::new()).collect() }
    }

    fn write(&self, buffer: &mut Buffer, diagnostics: &[Diagnostic]) {
        let config = Config { tab_width: 8, ..Config::default() };
        for diagnostic in diagnostics {
            if term::emit_to_write_style(buffer, &config, self, &self.convert(diagnostic)).is_err() {
                let _ = writeln!(buffer, "{}", diagnostic.message);
            }
        }
    }

    fn convert(&self, diagnostic: &Diagnostic) -> codespan::Diagnostic<usize> {
        let severity = match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
        };
        let mut shown =
            codespan::Diagnostic::new(severity).with_code(diagnostic.name).with_message(&diagnostic.message);
        let mut point = |style, span: Span, words: &str| {
            let line = self.sources.line_text(span);
            // Control characters, which a terminal would obey, are no more fit to show than a huge line.
            if line.len() > LONGEST_LINE || line.iter().any(|&byte| byte < b' ' && byte != b'\t') {
                shown.notes.push(format!("{words} at {}", self.sources.locate(span)).trim().into());
            } else {
                let file = self.sources.file_index(span);
                shown.labels.push(Label::new(style, file, self.range(span)).with_message(words));
            }
        };
        if let Some(span) = diagnostic.span {
            point(codespan::LabelStyle::Primary, span, &diagnostic.label);
        }
        for (span, words) in &diagnostic.related {
            point(codespan::LabelStyle::Secondary, *span, words);
        }
        let chain: Vec<_> = diagnostic.span.into_iter().flat_map(|span| self.sources.chain(span)).collect();
        let middle = CHAIN_ENDS..chain.len().saturating_sub(CHAIN_ENDS);
        let mut includes = Vec::new();
        for (depth, link) in chain.iter().enumerate().filter(|(depth, _)| !middle.contains(depth)) {
            let same_place =
                |(_, other): &(Cause, Span)| self.sources.locate(*other) == self.sources.locate(link.1);
            match *link {
                _ if chain[..depth.min(CHAIN_ENDS)].iter().any(same_place) => {}
                (Cause::Macro, call) => point(codespan::LabelStyle::Secondary, call, "in this macro call"),
                (Cause::Include, at) => includes.push(format!("included from {}", self.sources.locate(at))),
                (Cause::Repeat, _) => {}
            }
        }
        shown.with_notes(includes).with_notes_iter(diagnostic.notes.iter().cloned())
    }

    fn range(&self, span: Span) -> Range<usize> {
        let widened = &self.text(self.sources.file_index(span)).widened;
        let moved = |offset: usize| offset + widened.partition_point(|&wide| wide < offset);
        moved(span.range().start)..moved(span.range().end)
    }

    fn text(&self, index: usize) -> &Text<'a> {
        self.texts[index].get_or_init(|| {
            let file = &self.sources.files()[index];
            let (bytes, name) = (file.text(), file.path.display().to_string());
            match str::from_utf8(bytes) {
                Ok(text) => Text { file: SimpleFile::new(name, text.into()), widened: Vec::new() },
                Err(_) => Text {
                    file: SimpleFile::new(name, readable(bytes).into()),
                    widened: (0..bytes.len()).filter(|&offset| !bytes[offset].is_ascii()).collect(),
                },
            }
        })
    }
}

impl<'a> Files<'a> for Texts<'_> {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(self.text(file).file.name())
    }

    fn source(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(self.text(file).file.source())
    }

    fn line_index(&'a self, file: usize, offset: usize) -> Result<usize, Error> {
        self.text(file).file.line_index((), offset)
    }

    fn line_range(&'a self, file: usize, line: usize) -> Result<Range<usize>, Error> {
        self.text(file).file.line_range((), line)
    }
}
