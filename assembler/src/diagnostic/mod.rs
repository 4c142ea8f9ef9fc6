//! Errors and warnings: what is wrong, where, and how to mend it.

mod kinds;
mod log;

use std::fmt::Display;

pub use kinds::{Kind, Level};
pub(crate) use log::Log;

use crate::source::Span;

/// What a statement gives: the error is boxed to keep the usual case small.
pub(crate) type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

/// Whether a diagnostic stops the output from being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// A change to the source that mends a fault, which an editor can apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The text to replace.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The name in `error[name]`.
    pub name: &'static str,
    /// Whether it is an error.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, unless it is about the whole program.
    pub span: Option<Span>,
    /// Words to show under the span.
    pub label: String,
    /// Other places that bear on it, each with its own words.
    pub related: Vec<(Span, String)>,
    /// Lines to show at the end.
    pub notes: Vec<String>,
    /// The exact change that mends it, where that is known.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(name: &'static str, message: impl Display) -> Self {
        Self {
            name,
            severity: Severity::Error,
            message: message.to_string(),
            span: None,
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            fix: None,
        }
    }

    /// A warning with no place yet.
    pub fn warning(name: &'static str, message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(name, message) }
    }

    /// Gives it its place.
    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    /// Puts words under its place.
    pub fn labelled(self, label: impl Display) -> Self {
        Self { label: label.to_string(), ..self }
    }

    /// Adds another place.
    pub fn related(mut self, span: Span, label: impl Display) -> Self {
        self.related.push((span, label.to_string()));
        self
    }

    /// Adds a line at the end.
    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// Says how to mend it.
    pub fn help(self, help: impl Display) -> Self {
        self.note(format_args!("help: {help}"))
    }

    /// Says what to write instead of the text at `span`.
    pub fn fix(self, span: Span, replacement: impl Display) -> Self {
        Self { fix: Some(Fix { span, replacement: replacement.to_string() }), ..self }
    }

    pub(crate) fn fail<T>(self) -> Outcome<T> {
        Err(Box::new(self))
    }
}

/// The candidate that `word` is most likely a misspelling of, if any is close. Case is free.
pub fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    const LONGEST_NAME: usize = 100;
    // One edit changes at most two members of the set of characters, which is quick to compare.
    let characters =
        |name: &str| name.bytes().fold(0u64, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64));
    let (allowed, own) = ((word.len() / 3).clamp(1, 3), characters(word));
    let word = word.to_ascii_lowercase();
    candidates
        .into_iter()
        .filter(|name| word.len() <= LONGEST_NAME && name.as_ref().len().abs_diff(word.len()) <= allowed)
        .filter(|name| (characters(name.as_ref()) ^ own).count_ones() as usize <= 2 * allowed)
        .map(|name| (strsim::osa_distance(&word, &name.as_ref().to_ascii_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed && *distance < word.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// Source bytes as text: UTF-8 if they are that, and otherwise the Amiga's Latin-1.
pub fn readable(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from)
}

/// Source bytes in backquotes, cut short and made safe for a message.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 100;
    let text = readable(bytes);
    let shown = text.chars().take(LONGEST).flat_map(|letter| match letter {
        '\t' | '"' | '\'' | '\\' => vec![letter],
        _ => letter.escape_debug().collect(),
    });
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{}{more}`", shown.collect::<String>())
}
