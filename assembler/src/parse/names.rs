//! Runs the grammar over a text, telling it what names mean at this line.

use crate::expr::{Expr, SymbolId};
use crate::isa::Problem;
use crate::options::Manner;
use crate::parse::Assembler;
use crate::source::{Sources, Span};
use crate::symbols::{BuiltIn, Flags, SymbolTable};
use crate::syntax::{Dialect, Meaning, Names, Parser};

/// What `*` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Here {
    /// The address at which the expression is evaluated.
    Moving,
    /// The address of this line, wherever the expression is used later.
    Pinned,
}

/// What an operand is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Value(Here),
    /// Only there do names stand for registers.
    Instruction,
}

struct Resolver<'a> {
    symbols: &'a mut SymbolTable,
    sources: &'a Sources,
    line: Span,
    bases: &'a [Option<Expr>; 8],
    purpose: Purpose,
    /// The label that was made for `*`.
    pin: Option<SymbolId>,
    /// Copies of equates, which are to keep the value that they have at this line.
    copies: Vec<SymbolId>,
}

impl Names for Resolver<'_> {
    fn resolve(&mut self, name: &[u8]) -> Meaning {
        let id = self.symbols.mention(name);
        self.symbols.entry_mut(id).flags |= Flags::USED;
        if self.symbols.entry(id).flags.contains(Flags::DOUBTED) {
            self.symbols.doubted_uses.push(id);
        }
        if id == BuiltIn::Line.id() {
            let line = self.sources.outermost(self.line);
            self.symbols
                .update(BuiltIn::Line, Expr::Int(self.sources.file(line).line_number(line.start) as i32));
        }
        let register = self.symbols.register(id).filter(|_| self.purpose == Purpose::Instruction);
        register.unwrap_or_else(|| {
            let copy = self.symbols.copy_if_it_may_change(id);
            self.copies.extend(copy);
            Meaning::Value(self.symbols.expression(copy.unwrap_or(id)))
        })
    }

    fn here(&mut self) -> Expr {
        match self.purpose {
            Purpose::Value(Here::Pinned) => {
                Expr::Symbol(*self.pin.get_or_insert_with(|| self.symbols.anonymous()))
            }
            _ => Expr::Here,
        }
    }

    fn base_of(&self, address_register: u8) -> Option<Expr> {
        self.bases.get(usize::from(address_register)).copied().flatten()
    }
}

/// A way to parse an operand's text.
pub(super) trait Grammar<T>: Fn(&mut Parser, &[u8]) -> Result<T, Problem> {}
impl<T, F: Fn(&mut Parser, &[u8]) -> Result<T, Problem>> Grammar<T> for F {}

impl Assembler<'_> {
    pub(crate) fn dialect(&self) -> Dialect {
        Dialect {
            dots_in_names: self.options.dots_in_names,
            marks_in_names: self.options.manner == Manner::Devpac,
            escapes: self.options.escapes,
            unsigned_shift: self.options.unsigned_shift,
            lax: self.options.lax,
        }
    }

    #[inline]
    pub(super) fn parse<T>(
        &mut self,
        text: &[u8],
        purpose: Purpose,
        grammar: &impl Grammar<T>,
    ) -> Result<T, Problem> {
        let dialect = self.dialect();
        let (sources, line, bases) = (&self.sources, self.line.whole, &self.bases);
        let mut names = Resolver {
            symbols: &mut self.symbols,
            sources,
            line,
            bases,
            purpose,
            pin: None,
            copies: Vec::new(),
        };
        self.problems.clear();
        let result = grammar(
            &mut Parser { arena: &mut self.arena, names: &mut names, dialect, warnings: &mut self.problems },
            text,
        );
        let Resolver { pin, copies, .. } = names;
        for copy in copies {
            self.symbols.fold(copy, &mut self.arena);
        }
        if let Some(pin) = pin {
            self.place_label(pin);
        }
        result
    }
}
