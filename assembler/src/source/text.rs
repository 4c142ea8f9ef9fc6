//! From a file as it was saved to text that the assembler can read.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::fields::skip_string;

/// CP/M's end-of-file mark, which some editors still append.
const CONTROL_Z: u8 = 0x1a;
const NO_BREAK_SPACE: u8 = 0xa0;
/// What comes before [`NO_BREAK_SPACE`] in UTF-8.
const NO_BREAK_SPACE_LEAD: u8 = 0xc2;

/// Text that is ready to be read.
pub(crate) struct Tidy {
    pub text: Vec<u8>,
    /// Whether more text followed a NUL or a Ctrl-Z, at which `text` ends.
    pub cut_short: bool,
}

/// Decodes a file that has a byte order mark, and makes every line end `\n`. Other bytes stay as
/// they are, since strings must reach the program unchanged.
pub(crate) fn tidy(mut text: Vec<u8>, mend_blanks: bool) -> Tidy {
    // No byte order mark starts with ASCII, so nearly all files are spared the copy.
    if text.first().is_some_and(|byte| !byte.is_ascii()) {
        let mut decoded = Vec::with_capacity(text.len());
        let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&text[..]);
        if reader.read_to_end(&mut decoded).is_ok() {
            text = decoded;
        }
    }
    let mut cut_short = false;
    if let Some(first) = memchr::memchr3(0, CONTROL_Z, b'\r', &text) {
        if let Some(end) = memchr::memchr2(0, CONTROL_Z, &text[first..]) {
            cut_short = text.drain(first + end..).any(|byte| byte.is_ascii_graphic());
        }
        unify_line_ends(&mut text);
    }
    if mend_blanks {
        mend_no_break_spaces(&mut text);
    }
    Tidy { text, cut_short }
}

fn unify_line_ends(text: &mut Vec<u8>) {
    let (mut read, mut written) = (0, 0);
    while let Some(length) = memchr::memchr(b'\r', &text[read..]) {
        text.copy_within(read..read + length, written);
        read += length + 1;
        written += length;
        if text.get(read) != Some(&b'\n') {
            text[written] = b'\n';
            written += 1;
        }
    }
    text.drain(written..read);
}

/// Code that was pasted from a web page is often indented with them. Strings keep theirs.
fn mend_no_break_spaces(text: &mut [u8]) {
    let mut done = 0;
    while let Some(found) = memchr::memchr(NO_BREAK_SPACE, &text[done..]).map(|offset| done + offset) {
        let start = memchr::memrchr(b'\n', &text[..found]).map_or(0, |end| end + 1);
        done = memchr::memchr(b'\n', &text[found..]).map_or(text.len(), |length| found + length);
        let line = &mut text[start..done];
        let mut at = 0;
        while at < line.len() {
            match line[at..] {
                [b';', ..] => break,
                [b'"' | b'\'', ..] => at = skip_string(line, at, false) - 1,
                [NO_BREAK_SPACE_LEAD, NO_BREAK_SPACE, ..] => line[at..at + 2].fill(b' '),
                [NO_BREAK_SPACE, ..] if line[..at].last().is_none_or(u8::is_ascii) => line[at] = b' ',
                _ => {}
            }
            at += 1;
        }
    }
}
