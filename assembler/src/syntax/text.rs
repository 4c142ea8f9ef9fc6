//! Quoted strings, and the commas between operands.

use std::ops::Range;

use super::Dialect;

const ESCAPE: u8 = 27;

/// Where each operand of a field lies: it is cut at commas outside quotes and brackets.
#[inline]
pub fn split_operands(field: &[u8], escapes: bool) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let range = start..start + operand_length(field.get(start..)?, escapes);
        start = range.end + 1;
        Some(range)
    })
}

#[inline]
fn operand_length(text: &[u8], escapes: bool) -> usize {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(&byte) = text.get(at) {
        match byte {
            b',' if depth == 0 => return at,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' | b'\'' => {
                match read_quoted(&text[at..], Dialect { escapes, ..Dialect::default() }, &mut |_| {}) {
                    Some(length) => at += length - 1,
                    None => break,
                }
            }
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// Appends the bytes of the quoted string that the text starts with, and says how many bytes of
/// text it took. There is none if the text starts with no quote, or the quote is never closed.
pub fn unquote(text: &[u8], dialect: Dialect, bytes: &mut Vec<u8>) -> Option<usize> {
    let before = bytes.len();
    let length = read_quoted(text, dialect, &mut |byte| bytes.push(byte));
    if length.is_none() {
        bytes.truncate(before);
    }
    length
}

fn read_quoted(text: &[u8], dialect: Dialect, found: &mut impl FnMut(u8)) -> Option<usize> {
    let (&quote @ (b'"' | b'\''), mut rest) = text.split_first()? else { return None };
    let mut previous = 0;
    loop {
        let (byte, length) = match *rest {
            [first, second, ..] if first == quote && second == quote => (quote, 2),
            [last, ..] if last == quote => return Some(text.len() - rest.len() + 1),
            [b'\\', ..] if dialect.escapes => {
                // In place of a backslash that escapes nothing, vasm repeats the byte before it.
                escape(rest).unwrap_or((if dialect.lax { previous } else { b'\\' }, 1))
            }
            [byte, ..] => (byte, 1),
            [] => return None,
        };
        found(byte);
        (previous, rest) = (byte, &rest[length..]);
    }
}

/// The byte that the escape sequence at the start of the text stands for, and its length.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let number = |start: usize, radix: u32, most: usize| {
        let digits = text[start..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        digits.fold((0_u8, start), |(byte, end), digit| {
            (byte.wrapping_mul(radix as u8).wrapping_add(digit as u8), end + 1)
        })
    };
    Some(match *text.get(1)? {
        b'b' => (b'\x08', 2),
        b'e' => (ESCAPE, 2),
        b'f' => (b'\x0c', 2),
        b'n' => (b'\n', 2),
        b'r' => (b'\r', 2),
        b't' => (b'\t', 2),
        byte @ (b'\\' | b'"' | b'\'') => (byte, 2),
        b'0'..=b'7' => number(1, 8, 3),
        b'x' | b'X' => number(2, 16, 2),
        _ => return None,
    })
}
