//! Splits a line into label, operation and operands. The operands' own grammar is in `syntax`.

use std::ops::Range;

use crate::options::{Manner, Options};

const BLANK: u8 = 1;
const NAME: u8 = 1 << 1;
const DOT: u8 = 1 << 2;
/// What Devpac also allows in names.
const DEVPAC_NAME: u8 = 1 << 3;
/// What may end an operand, or hide its end.
const STRUCTURE: u8 = 1 << 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b' ' | b'\t' | 0x0b | 0x0c => BLANK | STRUCTURE,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'%' => NAME,
            b'.' => DOT,
            b'?' | b'@' => DEVPAC_NAME,
            b',' | b';' | b'(' | b')' | b'"' | b'\'' => STRUCTURE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn skip_while(text: &[u8], mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while text.get(at).is_some_and(|&byte| wanted(CLASSES[usize::from(byte)])) {
        at += 1;
    }
    at
}

pub(crate) fn is_blank(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & BLANK != 0
}

#[inline]
pub(crate) fn skip_blanks(text: &[u8], at: usize) -> usize {
    skip_while(text, at, |class| class & BLANK != 0)
}

/// Just past the string whose quote is at `at`, or the end of the text if it is never closed.
pub(crate) fn skip_string(text: &[u8], at: usize, escapes: bool) -> usize {
    let mut next = at + 1;
    while let Some(&byte) = text.get(next) {
        next += if escapes && byte == b'\\' { 2 } else { 1 };
        if byte == text[at] {
            break;
        }
    }
    next.min(text.len())
}

/// Whether nothing but a `;` comment follows.
pub(crate) fn ends_at(text: &[u8], at: usize) -> bool {
    matches!(text.get(skip_blanks(text, at)), None | Some(b';'))
}

/// How far an operand reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// To the next comma outside parentheses.
    One,
    /// Over all the commas.
    All,
}

/// The flags that change where fields end.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    name_classes: u8,
    pub spaces: bool,
    pub escapes: bool,
    pub manner: Manner,
}

impl Rules {
    pub fn of(options: &Options) -> Self {
        let dots = if options.dots_in_names { DOT } else { 0 };
        let devpac = if options.manner == Manner::Devpac { DEVPAC_NAME } else { 0 };
        Self {
            name_classes: NAME | dots | devpac,
            spaces: options.spaces,
            escapes: options.escapes,
            manner: options.manner,
        }
    }

    /// The end of the symbol that starts at `start`, or `start` if none does.
    #[inline]
    pub fn name_end(self, text: &[u8], start: usize) -> usize {
        let Some(&first) = text.get(start) else { return start };
        let body = start + usize::from(matches!(first, b'.' | b'@'));
        let end = skip_while(text, body, |class| class & self.name_classes != 0);
        match text[body..end] {
            [] | [b'$' | b'%', ..] => start,
            [.., b'$'] => end,
            _ if first.is_ascii_digit() => start,
            [_, .., b'.', b'b' | b'w' | b'l' | b'B' | b'W' | b'L'] => end - 2,
            _ => end,
        }
    }

    /// Where vasm ends the operand that starts at `start`, and how many parentheses are open there.
    #[inline]
    pub fn operand_end(self, text: &[u8], start: usize, reach: Reach) -> (usize, usize) {
        let (mut at, mut depth) = (start, 0usize);
        loop {
            at = skip_while(text, at, |class| class & STRUCTURE == 0);
            match text.get(at) {
                Some(b'(') => depth += 1,
                Some(b')') => depth = depth.saturating_sub(1),
                Some(b'"' | b'\'') => at = skip_string(text, at, self.escapes) - 1,
                Some(b',') if depth > 0 || reach == Reach::All => {}
                None | Some(b',' | b';') => return (at, depth),
                Some(_) if !self.spaces => return (at, depth),
                Some(_) => {
                    let next = skip_blanks(text, at);
                    match text.get(next) {
                        None | Some(b';') => return (at, depth),
                        Some(b',') if depth == 0 && reach == Reach::One => return (at, depth),
                        Some(b'*') if self.manner == Manner::PhxAss => return (at, depth),
                        Some(_) => at = next - 1,
                    }
                }
            }
            at += 1;
        }
    }

    /// Every place at which the operand could end if blanks did not end it: each blank outside
    /// parentheses that follows no comma, and last the end of it all.
    pub fn possible_ends(self, text: &[u8], start: usize, reach: Reach) -> impl Iterator<Item = usize> {
        /// Each is tried by parsing, so their number bounds the time for a line.
        const MOST: usize = 64;
        let (last, _) = Self { spaces: true, ..self }.operand_end(text, start, reach);
        let (mut at, mut depth) = (start, 0usize);
        let inner = std::iter::from_fn(move || {
            while at < last {
                let here = at;
                match text[here] {
                    b'(' => depth += 1,
                    b')' => depth = depth.saturating_sub(1),
                    b'"' | b'\'' => at = skip_string(text, here, self.escapes) - 1,
                    _ => {}
                }
                at += 1;
                let follows_word =
                    text[start..here].last().is_some_and(|&byte| byte != b',' && !is_blank(byte));
                if depth == 0 && is_blank(text[here]) && follows_word {
                    return Some(here);
                }
            }
            None
        });
        inner.take(MOST).chain([last])
    }
}

/// A line's label.
#[derive(Clone)]
pub(crate) struct Label {
    pub name: Range<usize>,
    /// Two export it.
    pub colons: usize,
}

/// A line, and how far it has been read.
pub(crate) struct Statement<'a> {
    pub text: &'a [u8],
    pub label: Option<Label>,
    /// The instruction, directive or macro, without its size. Empty if the line has none.
    pub operation: Range<usize>,
    /// What follows the operation's dot.
    pub size: Option<&'a [u8]>,
    /// Where the operands that are not yet read start.
    pub at: usize,
    rules: Rules,
}

impl<'a> Statement<'a> {
    /// A label starts in the first column, or ends with a colon.
    #[inline(always)]
    pub fn split(text: &'a [u8], rules: Rules) -> Self {
        let start = skip_blanks(text, 0);
        let mut statement = Self { text, label: None, operation: 0..0, size: None, at: start, rules };
        if start > 0 {
            statement.read_operation();
            if !statement.operation.is_empty() && !matches!(statement.peek(), Some(b':' | b'.')) {
                return statement;
            }
            statement.at = start;
        }
        let mut end = rules.name_end(text, start);
        if end > start {
            if text.get(end) == Some(&b'\\') {
                end = rules.name_end(text, end + 1);
            }
            let next = skip_blanks(text, end);
            let colons = text[next..].iter().take(2).take_while(|&&byte| byte == b':').count();
            if start == 0 || colons > 0 {
                statement.label = Some(Label { name: start..end, colons });
                statement.at = next + colons;
            }
        }
        statement.read_operation();
        statement
    }

    /// For text that starts with the operation.
    pub fn unlabelled(text: &'a [u8], rules: Rules) -> Self {
        let mut statement = Self { text, label: None, operation: 0..0, size: None, at: 0, rules };
        statement.read_operation();
        statement
    }

    #[inline]
    pub fn read_operation(&mut self) {
        let text = self.text;
        let start = skip_blanks(text, self.at);
        let mut end = match text.get(start) {
            Some(b'=') => start + 1,
            Some(b'.' | b'@' | b'_' | b'a'..=b'z' | b'A'..=b'Z') => {
                skip_while(text, start + 1, |class| class & self.rules.name_classes & !DOT != 0)
            }
            _ => start,
        };
        self.operation = start..end;
        self.size = None;
        // Only PhxAss has `=.s`; elsewhere that is `=` and a local label.
        let sized = |name: &[u8]| match name {
            [] => false,
            b"=" => {
                self.rules.manner == Manner::PhxAss && text.get(end + 2).is_some_and(|&byte| is_blank(byte))
            }
            _ => true,
        };
        if text.get(end) == Some(&b'.') && sized(&text[start..end]) {
            let size_end = skip_while(text, end + 1, |class| class & NAME != 0);
            self.size = Some(&text[end + 1..size_end]);
            end = size_end;
        }
        self.at = skip_blanks(text, end);
    }

    pub fn name(&self) -> &'a [u8] {
        &self.text[self.operation.clone()]
    }

    /// The operation with its size.
    pub fn head(&self) -> Range<usize> {
        self.operation.start..self.operation.end + self.size.map_or(0, |size| size.len() + 1)
    }

    /// The operation and the operands that have been read.
    pub fn so_far(&self) -> Range<usize> {
        let head = self.head();
        head.start..head.end.max(self.text[..self.at].trim_ascii_end().len())
    }

    /// The word at the cursor, to point at.
    pub fn next_word(&self) -> Range<usize> {
        let start = skip_blanks(self.text, self.at);
        start..Rules { spaces: false, ..self.rules }.operand_end(self.text, start, Reach::All).0
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    /// Whether nothing but a `;` comment is left.
    pub fn is_done(&self) -> bool {
        ends_at(self.text, self.at)
    }

    /// Whether the line has at most a label and a comment.
    pub fn has_no_operation(&self) -> bool {
        self.operation.is_empty() && matches!(self.peek(), None | Some(b';' | b'*'))
    }

    /// Takes this character, and the blanks after it.
    #[inline]
    pub fn eat(&mut self, wanted: u8) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.at = skip_blanks(self.text, self.at + 1);
        }
        found
    }

    /// Takes the comma after a value, where a blank would have ended the operands.
    #[inline]
    pub fn comma(&mut self) -> bool {
        if self.rules.spaces { self.spaced_comma() } else { self.eat(b',') }
    }

    /// Takes the comma after a name, before which vasm always allows blanks.
    pub fn spaced_comma(&mut self) -> bool {
        let next = skip_blanks(self.text, self.at);
        if self.text.get(next) == Some(&b',') {
            self.at = next;
        }
        self.eat(b',')
    }

    /// Lets `take` read each item of a list whose commas may follow blanks.
    pub fn each_item<E>(&mut self, mut take: impl FnMut(&mut Self) -> Result<(), E>) -> Result<(), E> {
        loop {
            take(self)?;
            if !self.spaced_comma() {
                return Ok(());
            }
        }
    }

    /// Takes a symbol.
    pub fn symbol(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        self.at = self.rules.name_end(self.text, start);
        (self.at > start).then_some(start..self.at)
    }

    /// Takes a file name or the like: in quotes, in angle brackets, or up to a blank or a comma.
    pub fn word(&mut self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let (word, length) = match rest {
            [open @ (b'"' | b'\'' | b'<'), inner @ ..] => {
                let close = if *open == b'<' { b'>' } else { *open };
                memchr::memchr(close, inner).map_or((inner, rest.len()), |end| (&inner[..end], end + 2))
            }
            _ => {
                let end = rest.iter().position(|&byte| is_blank(byte) || matches!(byte, b',' | b';'));
                let word = &rest[..end.unwrap_or(rest.len())];
                (word, word.len())
            }
        };
        self.at += length;
        word
    }

    /// Takes all the rest, up to a `;` comment.
    pub fn rest(&mut self) -> &'a [u8] {
        let start = self.at;
        self.at = Rules { spaces: true, ..self.rules }.operand_end(self.text, start, Reach::All).0;
        &self.text[start..self.at]
    }
}
