//! Puts a macro's arguments into its lines, and keeps the way back to the text of the definition.

use core::fmt::NumBuffer;
use std::ops::Range;

use crate::diagnostic::{Kind, Outcome, quoted};
use crate::expr::{Expr, Symbols};
use crate::fields::skip_blanks;
use crate::limits;
use crate::parse::Assembler;
use crate::source::Span;
use crate::symbols::{BuiltIn, Values};

/// A backslash code and what it became.
struct Edit {
    source: Range<usize>,
    expanded: Range<usize>,
}

/// The line that is being assembled.
#[derive(Default)]
pub(crate) struct Line {
    pub whole: Span,
    pub in_macro: bool,
    /// Whether it is in a macro and has a backslash.
    pub has_codes: bool,
    edits: Vec<Edit>,
}

impl Line {
    #[inline]
    pub(super) fn start(&mut self, whole: Span) {
        self.whole = whole;
        self.edits.clear();
    }

    /// Where some of the line, with its arguments in, is in the source.
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        if self.edits.is_empty() {
            return self.whole.part(range);
        }
        let start = match self.last_edit_before(range.start + 1) {
            Some(edit) if range.start < edit.expanded.end => edit.source.start,
            Some(edit) => edit.source.end + (range.start - edit.expanded.end),
            None => range.start,
        };
        let end = match self.last_edit_before(range.end) {
            Some(edit) => edit.source.end + range.end.saturating_sub(edit.expanded.end),
            None => range.end,
        };
        self.whole.part(start..end.max(start))
    }

    fn last_edit_before(&self, at: usize) -> Option<&Edit> {
        self.edits[..self.edits.partition_point(|edit| edit.expanded.start < at)].last()
    }
}

impl Assembler<'_> {
    /// Writes the line to `out` with its backslash codes replaced.
    pub(crate) fn substitute(&mut self, text: &[u8], out: &mut Vec<u8>) -> Outcome {
        out.clear();
        let mut done = 0;
        while let Some(start) = text[done..].iter().position(|&byte| byte == b'\\').map(|at| done + at) {
            out.extend_from_slice(&text[done..start]);
            let expanded_start = out.len();
            done = match self.insert(&text[start + 1..], out) {
                Ok(length) => start + 1 + length,
                Err(_) if self.conditions.skipping() || is_comment(&text[..start]) => start + 1,
                Err(why) => {
                    return Kind::MacroArgument.at(self.line.whole.part(start..start + 2), why).fail();
                }
            };
            self.line.edits.push(Edit { source: start..done, expanded: expanded_start..out.len() });
            // After a code that inserts nothing, vasm takes even a backslash for plain text.
            if self.options.lax && out.len() == expanded_start && text.get(done) == Some(&b'\\') {
                out.push(b'\\');
                done += 1;
            }
            if out.len() > limits::EXPANDED_LINE_BYTES {
                let most = limits::EXPANDED_LINE_BYTES;
                let message = format_args!("with its arguments, this line is past the limit of {most} bytes");
                return Kind::Limit.at(self.line.whole, message).fail();
            }
        }
        out.extend_from_slice(&text[done..]);
        self.count_expansion(0, out.len().saturating_sub(text.len()) as u64, self.line.whole)
    }

    /// Appends what the code after a backslash stands for, and says how long the code is.
    fn insert(&mut self, code: &[u8], out: &mut Vec<u8>) -> Result<usize, String> {
        let expander = &mut self.expander;
        let id = expander.frames.last().map_or(0, |frame| frame.id);
        let letters = self.options.letter_arguments;
        if let Some(index) = code.first().and_then(|&name| argument_index(name, letters)) {
            out.extend_from_slice(expander.argument(index));
            return Ok(1);
        }
        const NO_ID: &str = "no id was pushed with `\\@!`";
        Ok(match *code {
            [b'@', b'!', ..] => {
                expander.saved_ids.push(id);
                write_id(out, id);
                2
            }
            [b'@', b'?', ..] => {
                let below_top = expander.saved_ids.len().checked_sub(1).ok_or(NO_ID)?;
                expander.saved_ids.insert(below_top, id);
                write_id(out, id);
                2
            }
            [b'@', b'@', ..] => {
                write_id(out, expander.saved_ids.pop().ok_or(NO_ID)?);
                2
            }
            [b'@', ..] => {
                write_id(out, id);
                1
            }
            [b'#', ..] => {
                write_decimal(out, expander.argument_count());
                1
            }
            [b'?', name, ..] if let Some(index) = argument_index(name, letters) => {
                write_decimal(out, expander.argument(index).len());
                2
            }
            [step @ (b'.' | b'+' | b'-'), ..] => self.insert_selected(step, out),
            [b'<', ref inner @ ..] => {
                let inner = &inner[..memchr::memchr(b'>', inner).ok_or("`\\<` has no `>`")?];
                match inner {
                    [b'$', name @ ..] => out.extend(format!("{:X}", self.number_of(name)?).bytes()),
                    name => write_decimal(out, self.number_of(name)? as usize),
                }
                inner.len() + 2
            }
            [b'\\', ..] => {
                out.extend(if self.options.escapes { r"\\" } else { r"\" }.bytes());
                1
            }
            // vasm drops a backslash that starts no code, even in a string.
            _ => 0,
        })
    }

    /// `\.`, `\+` and `\-`: the argument that `CARG` selects.
    fn insert_selected(&mut self, step: u8, out: &mut Vec<u8>) -> usize {
        let Expr::Int(index @ 1..) = self.symbols.expression(BuiltIn::ArgumentCursor.id()) else {
            out.push(b'\\');
            return 0;
        };
        out.extend_from_slice(self.expander.argument(index as usize));
        let next = index.wrapping_add(i32::from(step == b'+') - i32::from(step == b'-'));
        self.symbols.update(BuiltIn::ArgumentCursor, Expr::Int(next));
        1
    }

    fn number_of(&self, name: &[u8]) -> Result<u32, String> {
        let value =
            self.symbols.find(name).and_then(|id| Values::new(&self.symbols, &self.arena).value(id).ok());
        let number = value.and_then(|value| value.absolute());
        number
            .map(|number| number as u32)
            .ok_or_else(|| format!("{} is not a number at this line", quoted(name)))
    }
}

/// Argument 0 is the size after the macro's name.
fn argument_index(name: u8, letters: bool) -> Option<usize> {
    char::from(name).to_digit(if letters { 36 } else { 10 }).map(|index| index as usize)
}

fn is_comment(before: &[u8]) -> bool {
    before.get(skip_blanks(before, 0)) == Some(&b'*') || before.contains(&b';')
}

fn write_id(out: &mut Vec<u8>, id: u32) {
    let mut buffer = NumBuffer::new();
    let digits = id.format_into(&mut buffer).as_bytes();
    out.extend_from_slice(&b"_000000"[..7 - digits.len().min(6)]);
    out.extend_from_slice(digits);
}

fn write_decimal(out: &mut Vec<u8>, number: usize) {
    out.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes());
}
