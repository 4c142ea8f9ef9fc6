//! A stretch of a command line that knows where it stands, so that errors can point at it.

use std::fmt::Display;
use std::ops::Range;

use hunker_assembler::{Diagnostic, Span, nearest};

use super::Parsed;
use crate::files;

#[derive(Clone, Copy)]
pub struct Phrase<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Phrase<'a> {
    /// The command on a line, without its comment.
    pub fn command(text: &'a str, span: Span) -> Self {
        let mut quote = None;
        let comment = text.find(|letter| {
            match (quote, letter) {
                (None, '"' | '\'') => quote = Some(letter),
                (Some(open), _) if open == letter => quote = None,
                _ => {}
            }
            letter == ';' && quote.is_none()
        });
        Self { text, span }.part(0..comment.unwrap_or(text.len()))
    }

    /// Some of its bytes, without the blanks around them.
    pub fn part(self, range: Range<usize>) -> Self {
        let range = files::trimmed(self.text, range);
        Self { text: &self.text[range.clone()], span: self.span.part(range) }
    }

    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub fn unless_empty(self) -> Option<Self> {
        Some(self).filter(|phrase| !phrase.is_empty())
    }

    /// The first word, and the rest.
    pub fn first_word(self) -> (Self, Self) {
        self.split_at(self.text.find(char::is_whitespace).unwrap_or(self.text.len()), 0)
    }

    /// The rest, and the last word.
    pub fn last_word(self) -> (Self, Self) {
        self.split_at(self.text.rfind(char::is_whitespace).unwrap_or(0), 0)
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.first_word()), |(_, rest)| Some(rest.first_word()))
            .map_while(|(word, _)| word.unless_empty())
    }

    /// What stands before the last `keyword`, and what after it if it is there.
    pub fn around_word(self, keyword: &str) -> (Self, Option<Self>) {
        self.words().filter(|word| word.is(keyword)).last().map_or((self, None), |word| {
            let (before, after) = self.split_at((word.span.start - self.span.start) as usize, keyword.len());
            (before, Some(after))
        })
    }

    /// What stands before and after the first `separator`.
    pub fn around(self, separator: char) -> Option<(Self, Self)> {
        Some(self.split_at(self.text.find(separator)?, separator.len_utf8()))
    }

    fn split_at(self, at: usize, skip: usize) -> (Self, Self) {
        (self.part(0..at), self.part(at + skip..self.text.len()))
    }

    pub fn error(self, message: impl Display) -> Diagnostic {
        Diagnostic::error("scenario", message).at(self.span)
    }

    pub fn fail<T>(self, message: impl Display) -> Parsed<T> {
        Err(self.error(message).into())
    }

    /// Says that this is no known `kind` of thing, and names the nearest that is.
    pub fn unknown(self, kind: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Box<Diagnostic> {
        const MOST_LISTED: usize = 30;
        let known: Vec<_> = known.into_iter().collect();
        let error = self.error(format_args!("there is no {kind} `{}`", self.text.escape_debug()));
        Box::new(match nearest(self.text, &known) {
            Some(name) => error.help(format_args!("did you mean `{}`?", name.as_ref())),
            None if (1..=MOST_LISTED).contains(&known.len()) => {
                let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
                error.help(format_args!("there are: {}", names.join(", ")))
            }
            None => error,
        })
    }
}
