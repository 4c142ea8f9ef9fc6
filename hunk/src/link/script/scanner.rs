//! Taking words from a script. The parser says what it expects, as `*` may be a pattern or a product.

use super::ScriptError;
use crate::Name;

pub type Result<T> = std::result::Result<T, ScriptError>;

#[derive(Clone)]
pub struct Scanner<'a> {
    /// Never starts with a blank or a comment.
    rest: &'a [u8],
    pub line: u32,
}

pub fn is_symbol(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$".contains(&byte) || !byte.is_ascii()
}

pub fn is_pattern(byte: u8) -> bool {
    is_symbol(byte) || b"*?/\\-".contains(&byte)
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut scanner = Self { rest: text.trim_prefix("\u{feff}".as_bytes()), line: 1 };
        scanner.advance(0);
        scanner
    }

    /// Steps over `count` bytes, and the blanks and comments after them.
    fn advance(&mut self, count: usize) {
        let before = self.rest;
        self.rest = self.rest[count..].trim_ascii_start();
        while let Some(comment) = self.rest.strip_prefix(b"/*") {
            let Some(end) = comment.windows(2).position(|pair| pair == b"*/") else { break };
            self.rest = comment[end + 2..].trim_ascii_start();
        }
        let passed = &before[..before.len() - self.rest.len()];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.rest.starts_with(text.as_bytes())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    /// Takes all the words, or none.
    pub fn eat_all(&mut self, words: &[&str]) -> bool {
        let mut ahead = self.clone();
        let found = words.iter().all(|word| ahead.eat(word));
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// A run of bytes of one class, or anything in quotes.
    pub fn word(&mut self, class: fn(u8) -> bool) -> Result<Name> {
        let quoted = self
            .rest
            .strip_prefix(b"\"")
            .and_then(|text| text.get(..text.iter().position(|&byte| byte == b'"')?));
        let word = quoted.unwrap_or_else(|| self.rest.split(|&byte| !class(byte)).next().unwrap_or_default());
        match word.len() + if quoted.is_some() { 2 } else { 0 } {
            0 => return Err(self.expected("a name")),
            length => self.advance(length),
        }
        Ok(word.into())
    }

    pub fn error(&self, message: String) -> ScriptError {
        ScriptError { line: self.line, message }
    }

    pub fn expected(&self, what: &str) -> ScriptError {
        let next = self.rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        self.error(match next {
            [] => format!("expected {what} before the end of the script"),
            [b'/', b'*', ..] => "this comment has no `*/`".into(),
            _ => format!("expected {what}, found `{}`", next[..next.len().min(20)].escape_ascii()),
        })
    }
}
