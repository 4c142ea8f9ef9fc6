//! Which line comes next: includes, macro calls and repeats, on a stack of their own.

pub(crate) mod blocks;
pub(crate) mod conditions;
pub(crate) mod macros;
mod substitute;

use std::ops::Range;

use crate::diagnostic::{Kind, Outcome};
use crate::expr::{Expr, SymbolId};
use crate::limits;
use crate::parse::Assembler;
use crate::source::{Cause, FileId, Origin, OriginId, Span};
use crate::symbols::BuiltIn;
use macros::Call;
pub(crate) use substitute::Line;

/// A file, or a block of one, that is being read.
pub(crate) struct Frame {
    pub file: FileId,
    origin: OriginId,
    /// The part that is still to be read.
    rest: Range<usize>,
    role: Role,
    /// What `\@` stands for.
    id: u32,
    /// Whether the innermost macro call's arguments apply.
    in_macro: bool,
    /// What `REPTN` stands for.
    repetition: i32,
    /// Whether its lines count towards the limits, as all do but a file's the first time.
    expanded: bool,
}

pub(crate) enum Role {
    File { again: bool },
    Macro { hidden: bool },
    Repeat { start: usize, count: i32, counter: Option<SymbolId> },
}

#[derive(Default)]
pub(crate) struct Expander {
    pub frames: Vec<Frame>,
    calls: Vec<Call>,
    /// The arguments of all calls, each a range of `argument_text`.
    arguments: Vec<Range<usize>>,
    argument_text: Vec<u8>,
    /// What `\@!` pushes and `\@@` pulls.
    saved_ids: Vec<u32>,
    next_id: u32,
    lines: u64,
    bytes: u64,
}

impl Assembler<'_> {
    /// Starts to read `body`, which `caller` asks for.
    pub(crate) fn enter(&mut self, file: FileId, body: Range<usize>, role: Role, caller: Option<Span>) {
        let outer = self.expander.frames.last();
        let (outer_in_macro, outer_hidden, outer_repetition) = outer.map_or((false, false, -1), |frame| {
            (frame.in_macro, self.sources.origin(frame.origin).hidden, frame.repetition)
        });
        let (cause, in_macro, hidden, repetition) = match role {
            Role::File { .. } => (Cause::Include, false, false, outer_repetition),
            Role::Macro { hidden } => (Cause::Macro, true, hidden, outer_repetition),
            Role::Repeat { .. } => (Cause::Repeat, outer_in_macro, outer_hidden, 0),
        };
        let origin =
            self.sources.add_origin(Origin { file, caller: caller.map(|span| (cause, span)), hidden });
        let (id, expanded) = (self.expander.next_id, !matches!(role, Role::File { again: false }));
        self.expander.next_id += 1;
        self.expander.frames.push(Frame {
            file,
            origin,
            rest: body,
            role,
            id,
            in_macro,
            repetition,
            expanded,
        });
        self.show_frame();
    }

    /// Refuses to nest any deeper than the limit. `what` says what would.
    pub(crate) fn check_nesting(&self, span: Span, what: impl FnOnce() -> String) -> Outcome {
        let most = self.options.most_nesting;
        if self.expander.frames.len() <= most {
            return Ok(());
        }
        Kind::Limit.at(span, format_args!("{}, past the limit of {most} levels", what())).fail()
    }

    /// Moves [`Self::line`] on to the next line, and gives the file that it lies in.
    #[inline]
    pub(crate) fn next_line(&mut self) -> Option<FileId> {
        loop {
            let frame = self.expander.frames.last_mut()?;
            if frame.rest.is_empty() {
                self.finish_frame();
                continue;
            }
            let rest = &self.sources.by_id(frame.file).text()[frame.rest.clone()];
            let stop = memchr::memchr2(b'\n', if frame.in_macro { b'\\' } else { b'\n' }, rest);
            let (start, mut length) = (frame.rest.start, stop.unwrap_or(rest.len()));
            self.line.has_codes = rest.get(length) == Some(&b'\\');
            if self.line.has_codes {
                length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            }
            frame.rest.start = frame.rest.end.min(start + length + 1);
            self.line.start(Span { origin: frame.origin, start: start as u32, end: (start + length) as u32 });
            self.line.in_macro = frame.in_macro;
            let file = frame.file;
            if frame.expanded
                && let Err(diagnostic) = self.count_expansion(1, length as u64, self.line.whole)
            {
                self.report(*diagnostic);
                return None;
            }
            return Some(file);
        }
    }

    #[inline]
    fn count_expansion(&mut self, lines: u64, bytes: u64, span: Span) -> Outcome {
        self.expander.lines += lines;
        self.expander.bytes += bytes;
        self.check_expansion(0, span)
    }

    #[inline]
    fn check_expansion(&self, lines_to_come: u64, span: Span) -> Outcome {
        let (most, unit) = if self.expander.lines + lines_to_come > limits::EXPANDED_LINES {
            (limits::EXPANDED_LINES, "lines")
        } else if self.expander.bytes > limits::EXPANDED_BYTES {
            (limits::EXPANDED_BYTES, "bytes")
        } else {
            return Ok(());
        };
        Kind::Limit.at(span, format_args!("macros and repeats expand past the limit of {most} {unit}")).fail()
    }

    fn finish_frame(&mut self) {
        let Some(frame) = self.expander.frames.last_mut() else { return };
        match frame.role {
            Role::Repeat { start, count, .. } if frame.repetition + 1 < count && start < frame.rest.end => {
                frame.repetition += 1;
                frame.rest.start = start;
                self.show_frame();
            }
            _ => self.leave(),
        }
    }

    fn leave(&mut self) {
        if let Some(Frame { role: Role::Macro { .. }, .. }) = self.expander.frames.pop() {
            self.end_call();
        }
        self.show_frame();
    }

    /// Brings the built-in symbols up to date with the innermost frame.
    fn show_frame(&mut self) {
        let Some(frame) = self.expander.frames.last() else { return };
        self.symbols.update(BuiltIn::Repetition, Expr::Int(frame.repetition));
        if let Role::Repeat { counter: Some(counter), .. } = frame.role {
            self.symbols.set(counter, Expr::Int(frame.repetition));
        }
        if frame.in_macro || self.symbols.is_defined(BuiltIn::ArgumentCount.id()) {
            let count = if frame.in_macro { self.expander.argument_count() as i32 } else { -1 };
            self.symbols.update(BuiltIn::ArgumentCount, Expr::Int(count));
        }
    }
}
