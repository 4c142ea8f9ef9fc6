//! Defining and calling macros.

use std::ops::Range;

use hashbrown::HashTable;

use super::{Expander, Frame, Role};
use crate::diagnostic::{Kind, Outcome, quoted};
use crate::directive::Directive;
use crate::expr::Expr;
use crate::fields::{Reach, Statement, skip_blanks, skip_string};
use crate::isa::Mnemonic;
use crate::name_hash::{hash, widen};
use crate::options::Manner;
use crate::parse::Assembler;
use crate::source::{FileId, Span};
use crate::symbols::BuiltIn;

#[derive(Clone)]
pub(crate) struct Macro {
    file: FileId,
    body: Range<usize>,
    span: Span,
    hidden: bool,
}

#[derive(Default)]
pub(crate) struct Macros(HashTable<(Vec<u8>, Macro)>);

impl Macros {
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|(name, _)| &name[..])
    }
}

pub(super) struct Call {
    /// Where its arguments start in [`Expander::arguments`]. The first is its size.
    first: usize,
    /// The caller's `CARG`.
    outer_cursor: Expr,
    /// How many conditions were open, which `mexit` goes back to.
    conditions: usize,
}

impl Expander {
    /// An argument of the innermost call, which is empty if it was left out.
    pub(super) fn argument(&self, index: usize) -> &[u8] {
        let range = self.calls.last().and_then(|call| self.arguments.get(call.first + index));
        range.map_or(&[], |range| &self.argument_text[range.clone()])
    }

    pub(super) fn argument_count(&self) -> usize {
        self.calls.last().map_or(0, |call| self.arguments.len() - call.first - 1)
    }

    /// Makes an argument of the text that was added since the last.
    fn close_argument(&mut self) {
        let start = self.arguments.last().map_or(0, |last| last.end);
        self.arguments.push(start..self.argument_text.len());
    }
}

impl Assembler<'_> {
    #[inline]
    pub(crate) fn find_macro(&self, name: &[u8]) -> Option<&Macro> {
        if self.macros.0.is_empty() {
            return None;
        }
        self.macros.0.find(widen(hash(None, name)), self.is_macro_named(name)).map(|(_, found)| found)
    }

    fn is_macro_named<'a>(&self, name: &'a [u8]) -> impl Fn(&(Vec<u8>, Macro)) -> bool + use<'a> {
        let any_case = self.symbols.ignore_case || self.options.manner == Manner::PhxAss;
        move |(other, _)| other == name || any_case && other.eq_ignore_ascii_case(name)
    }

    pub(crate) fn call(&mut self, called: Macro, statement: &mut Statement) -> Outcome {
        let head = self.line.span(statement.head());
        self.check_nesting(head, || format!("macro {} recurses", quoted(statement.name())))?;
        let first = self.expander.arguments.len();
        self.expander.argument_text.extend_from_slice(statement.size.unwrap_or(b"w"));
        self.expander.close_argument();
        let most = if self.options.letter_arguments { 35 } else { 9 };
        let mut more = !statement.is_done();
        while more {
            if self.expander.arguments.len() - first > most {
                let message = format_args!("a macro takes {most} arguments, so this one would be dropped");
                let extra = Kind::IgnoredOperand.at(self.line.span(statement.next_word()), message);
                self.report(extra.help("`-allmp` allows 35"));
                break;
            }
            more = self.take_argument(statement) && !statement.is_done();
            self.expander.close_argument();
        }
        let outer_cursor = self.symbols.expression(BuiltIn::ArgumentCursor.id());
        self.symbols.update(BuiltIn::ArgumentCursor, Expr::Int(1));
        self.expander.calls.push(Call { first, outer_cursor, conditions: self.conditions.depth() });
        let caller = self.line.span(statement.so_far());
        self.enter(called.file, called.body, Role::Macro { hidden: called.hidden }, Some(caller));
        Ok(())
    }

    /// Says whether a comma follows.
    fn take_argument(&mut self, statement: &mut Statement) -> bool {
        let (text, start) = (statement.text, statement.at);
        if statement.peek() == Some(b'<') {
            self.take_bracketed(statement);
            return statement.spaced_comma();
        }
        let (mut end, open) = self.rules.operand_end(text, start, Reach::One);
        if open > 0 && !self.options.lax {
            end = self.rules.possible_ends(text, start, Reach::One).next().unwrap_or(end);
        }
        self.expander.argument_text.extend_from_slice(&text[start..end]);
        statement.at = end;
        // An argument need not be a value, and the system includes have `LABEL fh_SIZEOF * FileHandle`.
        let is_comment = text[end..].starts_with(b" *")
            && text.get(skip_blanks(text, end + 2)).is_some_and(u8::is_ascii_alphabetic);
        if !is_comment {
            self.doubt_dropped_value(statement, start + usize::from(text.get(start) == Some(&b'#')));
        }
        statement.comma()
    }

    /// `<text>`, in which `>>` stands for `>`.
    fn take_bracketed(&mut self, statement: &mut Statement) {
        let text = statement.text;
        let mut at = statement.at + 1;
        statement.at = loop {
            let (kept, length) = match text[at..] {
                [] => break at,
                [b'>', b'>', ..] => (1, 2),
                [b'>', ..] => break at + 1,
                [b'"' | b'\'', ..] if self.options.manner != Manner::Devpac => {
                    let length = skip_string(text, at, self.options.escapes) - at;
                    (length, length)
                }
                _ => (1, 1),
            };
            self.expander.argument_text.extend_from_slice(&text[at..at + kept]);
            at += length;
        };
    }

    pub(super) fn end_call(&mut self) {
        let Some(call) = self.expander.calls.pop() else { return };
        self.expander.argument_text.truncate(self.expander.arguments[call.first].start);
        self.expander.arguments.truncate(call.first);
        let cursor = if let Expr::Symbol(_) = call.outer_cursor { Expr::Int(0) } else { call.outer_cursor };
        self.symbols.update(BuiltIn::ArgumentCursor, cursor);
    }
}

/// `name macro` or `macro name`
pub(crate) fn define(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    if assembler.line.in_macro {
        let span = assembler.line.span(statement.head());
        return Kind::Unbalanced
            .at(span, "a macro cannot be defined inside another")
            .help("is an `endm` missing?")
            .fail();
    }
    let block = assembler.take_block(statement, "endm", None)?;
    let range = match &statement.label {
        Some(label) => label.name.clone(),
        None => assembler.symbol_name(statement)?,
    };
    let (name, span) = (&statement.text[range.clone()], assembler.line.span(range));
    let is_instruction =
        Mnemonic::find(name).is_some_and(|mnemonic| mnemonic.exists_on(&assembler.options.target));
    if is_instruction || Directive::find(name, None, assembler.options.manner, false).is_some() {
        let what = if is_instruction { "an instruction" } else { "a directive" };
        let message = format_args!("{} is {what}, so this macro would never be called", quoted(name));
        return Kind::MacroIgnored.at(span, message).help("give it another name").fail();
    }
    let hidden = !assembler.options.debug_macros;
    let new = Macro { file: block.file, body: block.body.start..block.last_line, span, hidden };
    let (key, is_named) = (|name: &[u8]| widen(hash(None, name)), assembler.is_macro_named(name));
    match assembler.macros.0.find_mut(key(name), is_named) {
        Some((_, old)) => {
            let first = std::mem::replace(old, new).span;
            let again =
                Kind::MacroRedefined.at(span, format_args!("macro {} is defined again", quoted(name)));
            again.related(first, "this definition is replaced").fail()
        }
        None => {
            assembler.macros.0.insert_unique(key(name), (name.into(), new), |(name, _)| key(name));
            Ok(())
        }
    }
}

/// `mexit`
pub(crate) fn exit(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let Some(call) = assembler.expander.calls.last().filter(|_| assembler.line.in_macro) else {
        return Kind::Unbalanced
            .at(assembler.line.span(statement.head()), "`mexit` is outside a macro")
            .fail();
    };
    assembler.conditions.truncate(call.conditions);
    while let Some(Frame { role: Role::Repeat { .. }, .. }) = assembler.expander.frames.last() {
        assembler.leave();
    }
    assembler.leave();
    Ok(())
}
