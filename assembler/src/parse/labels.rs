//! Gives a line's label its place or its value.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Kind, Outcome, quoted};
use crate::expr::{Expr, SymbolId};
use crate::fields::{Label, Statement};
use crate::parse::Assembler;
use crate::source::Span;
use crate::symbols::Flags;

impl Assembler<'_> {
    /// Defines the line's label, if it has one, at the location counter.
    pub(super) fn label(&mut self, statement: &Statement) -> Outcome {
        let Some(label) = &statement.label else { return Ok(()) };
        let id = self.symbols.mention(&statement.text[label.name.clone()]);
        if self.symbols.entry(id).scope().is_none() {
            self.symbols.scope = id;
        }
        self.claim(id, label.name.clone(), label.flags())?;
        self.place_line_label(id);
        if self.options.check_labels && self.is_operation(self.symbols.name(id)) {
            let message = format_args!("{} is also the name of an operation", quoted(self.symbols.name(id)));
            self.report(Kind::LabelName.at(self.line.span(label.name.clone()), message));
        }
        Ok(())
    }

    /// Gives a value to the symbol that `name` spans.
    #[inline]
    pub(crate) fn define(
        &mut self,
        statement: &Statement,
        name: Range<usize>,
        value: Expr,
        flags: Flags,
    ) -> Outcome<SymbolId> {
        let id = self.symbols.mention(&statement.text[name.clone()]);
        self.claim(id, name, flags)?;
        self.symbols.set(id, value);
        Ok(id)
    }

    /// Gives a value to the line's label, if it has one.
    #[inline]
    pub(crate) fn define_label(&mut self, statement: &Statement, value: Expr, flags: Flags) -> Outcome {
        let Some(label) = &statement.label else { return Ok(()) };
        self.define(statement, label.name.clone(), value, flags | label.flags()).map(drop)
    }

    /// Makes sure that a symbol may be defined here.
    #[inline]
    fn claim(&mut self, id: SymbolId, name: Range<usize>, flags: Flags) -> Outcome {
        let span = self.line.span(name);
        let before = self.symbols.entry(id).flags;
        let is_free = !self.symbols.is_defined(id) || before.contains(Flags::BUILT_IN);
        if !is_free && !(before & flags).contains(Flags::VARIABLE) {
            return self.redefined(id, span).fail();
        }
        self.symbols.variable_used_early |=
            flags.contains(Flags::VARIABLE) && before & (Flags::USED | Flags::VARIABLE) == Flags::USED;
        let entry = self.symbols.entry_mut(id);
        if !flags.contains(Flags::VARIABLE) {
            entry.flags -= Flags::BUILT_IN | Flags::VARIABLE;
        }
        entry.flags = (entry.flags | flags) - Flags::COMMAND_LINE;
        entry.span = span;
        Ok(())
    }

    #[cold]
    pub(crate) fn redefined(&self, id: SymbolId, span: Span) -> Diagnostic {
        let (entry, name) = (self.symbols.entry(id), quoted(self.symbols.name(id)));
        let error = Kind::Redefined.at(span, format_args!("{name} is already defined"));
        let first = entry.span;
        if entry.flags.contains(Flags::COMMAND_LINE) {
            error.note("`-D` defines it on the command line")
        } else if self.sources.locate(first) != self.sources.locate(span) {
            error.related(first, "first defined here")
        } else if self.line.in_macro {
            error.help("this line is assembled more than once; `\\@` in a name makes it new in each call")
        } else {
            error.note("this line is assembled more than once")
        }
    }
}

impl Label {
    fn flags(&self) -> Flags {
        if self.colons == 2 { Flags::PUBLIC } else { Flags::empty() }
    }
}
