//! Saying what is wrong with text that does not parse, and what was probably meant.

use std::ops::Range;

use super::lexeme::continues_name;
use crate::isa::{At, Problem, ProblemKind};

/// Characters that word processors and web pages put in place of plain ones.
const LOOK_ALIKES: [(&str, &str, &str); 4] = [
    ("“”„", "a typographic quote", "a plain quote, `\"`"),
    ("‘’´", "a typographic quote", "a plain quote, `'`"),
    ("–—−‐‑", "a dash", "a minus sign, `-`"),
    ("×", "a multiplication sign", "`*`"),
];

pub(super) fn at(range: Range<usize>, message: impl Into<String>, fix: Option<String>) -> Problem {
    ProblemKind::Syntax { message: message.into(), fix }.at(At::Bytes(range))
}

/// The error for text that ends too soon.
pub(super) fn unfinished(text: &[u8]) -> Problem {
    let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
    let message = match text.trim_ascii() {
        [] => "a value is missing here",
        _ if count(b"([{") > count(b")]}") => "a bracket is never closed",
        _ => "a value is missing after this",
    };
    at(0..text.len(), message, None)
}

/// The error for a token that cannot stand where it does.
pub(super) fn unexpected(text: &[u8], range: Range<usize>) -> Problem {
    let (before, rest) = text.split_at(range.start);
    let character = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let end = range.end.max(range.start + character.map_or(0, char::len_utf8));
    let shown = String::from_utf8_lossy(&text[range.start..end]);
    if let Some((_, what, plain)) =
        LOOK_ALIKES.iter().find(|(all, ..)| character.is_some_and(|it| all.contains(it)))
    {
        return at(range.start..end, format!("`{shown}` is {what}"), Some(format!("write {plain}")));
    }
    let fix = respelling(before, rest).map(|meant| format!("write `{meant}`"));
    at(range.start..end, format!("`{shown}` is not expected here"), fix)
}

/// How to write a number or a mode that was written as another assembler or C would have it.
fn respelling(before: &[u8], rest: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy;
    let digits = &before[before.iter().rposition(|&byte| !continues_name(byte)).map_or(0, |at| at + 1)..];
    let word = &rest[..rest.iter().take_while(|&&byte| continues_name(byte)).count()];
    match (digits, word, rest) {
        (b"0", [b'x' | b'X', hex @ ..], _) => Some(format!("${}", text(hex))),
        (b"0", [b'b' | b'B', bits @ ..], _) if bits.iter().all(u8::is_ascii_digit) => {
            Some(format!("%{}", text(bits)))
        }
        ([b'0'..=b'9', ..], [hex @ .., b'h' | b'H'], _) => Some(format!("${}{}", text(digits), text(hex))),
        (_, _, b"-") if before.starts_with(b"(") => Some(format!("-{}", text(before))),
        _ => None,
    }
}
