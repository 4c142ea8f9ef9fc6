//! Blocks of lines that are set aside unread: those of `rept`, `rem` and macro definitions.

use std::ops::Range;

use super::Role;
use crate::diagnostic::{Kind, Outcome, quoted};
use crate::expr::Expr;
use crate::fields::{Statement, is_blank, skip_blanks, skip_string};
use crate::parse::Assembler;
use crate::source::{FileId, Span};
use crate::symbols::Flags;

pub(super) struct Block {
    pub file: FileId,
    /// Up to the closing word, so with whatever comes before that on its line.
    pub body: Range<usize>,
    /// Where the closing word's line starts.
    pub last_line: usize,
    pub lines: u64,
}

impl Assembler<'_> {
    /// Passes over the lines up to `close`. Blocks that start with `nested` have their own.
    pub(super) fn take_block(
        &mut self,
        statement: &Statement,
        close: &str,
        nested: Option<&str>,
    ) -> Outcome<Block> {
        let unclosed = || format!("{} has no `{close}`", quoted(statement.name()));
        let opening = self.line.span(statement.head());
        let Some(frame) = self.expander.frames.last_mut() else {
            return Kind::Unbalanced.at(opening, unclosed()).fail();
        };
        let text = &self.sources.by_id(frame.file).text()[..frame.rest.end];
        let (start, mut depth, mut lines) = (frame.rest.start, 0usize, 0);
        while !frame.rest.is_empty() {
            let line_start = frame.rest.start;
            let line = text[line_start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
            frame.rest.start = text.len().min(line_start + line.len() + 1);
            let (from, to) = (line_start as u32, (line_start + line.len()) as u32);
            self.transcript.add(Span { start: from, end: to, ..self.line.whole }, None);
            for word in words(line) {
                let is = |name: &str| line[word.clone()].eq_ignore_ascii_case(name.as_bytes());
                if is(close) && depth == 0 {
                    let block = Block {
                        file: frame.file,
                        body: start..line_start + word.start,
                        last_line: line_start,
                        lines,
                    };
                    self.expander.bytes += if frame.expanded { (frame.rest.start - start) as u64 } else { 0 };
                    return Ok(block);
                }
                depth = depth + usize::from(nested.is_some_and(is)) - usize::from(is(close));
            }
            lines += 1;
        }
        Kind::Unbalanced.at(opening, unclosed()).fail()
    }
}

/// vasm ends a block at its closing word wherever that stands in a line, even in the first column.
fn words(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = if line.get(skip_blanks(line, 0)) == Some(&b'*') { line.len() } else { 0 };
    std::iter::from_fn(move || {
        let start = skip_blanks(line, at);
        at = start;
        while let Some(&byte) = line.get(at).filter(|&&byte| byte != b';' && !is_blank(byte)) {
            at = if matches!(byte, b'"' | b'\'') { skip_string(line, at, false) } else { at + 1 };
        }
        (at > start).then_some(start..at)
    })
}

/// `rept count[,symbol]`
pub(crate) fn repeat(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let count = assembler.constant(statement);
    let counter = if statement.comma() { Some(assembler.symbol_name(statement)) } else { None };
    let block = assembler.take_block(statement, "endr", Some("rept"))?;
    let (count, span) = (count?, assembler.line.span(statement.so_far()));
    let counter =
        counter.map(|name| assembler.define(statement, name?, Expr::Int(0), Flags::VARIABLE)).transpose()?;
    if count > 0 {
        assembler.check_expansion(count as u64 * block.lines, span)?;
        assembler.check_nesting(span, || "repeats nest".into())?;
        // The blanks before `endr` are not worth a line of their own.
        let last_line = &assembler.sources.by_id(block.file).text()[block.last_line..block.body.end];
        let end = if last_line.iter().copied().all(is_blank) { block.last_line } else { block.body.end };
        let role = Role::Repeat { start: block.body.start, count, counter };
        assembler.enter(block.file, block.body.start..end, role, Some(span));
    }
    Ok(())
}

/// `rem`
pub(crate) fn remark(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assembler.take_block(statement, "erem", None).map(drop)
}

/// `endm`, `endr` or `erem` where no block is open.
pub(crate) fn stray_end(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let message = format_args!("{} has no block to end", quoted(statement.name()));
    Kind::Unbalanced.at(assembler.line.span(statement.head()), message).fail()
}

/// `end`
pub(crate) fn end(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    assembler.expander.frames.clear();
    assembler.conditions.truncate(0);
    Ok(())
}
