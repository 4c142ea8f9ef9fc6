//! The operand field: from text to expressions, registers and addressing modes.
//!
//! A logos lexer feeds a LALRPOP grammar. Most operands are a plain register, number or name, and
//! take a short cut past both.

mod address;
mod builder;
mod formula;
mod lexeme;
mod mistake;
mod parser;
mod shortcut;
#[cfg(test)]
mod tests;
mod text;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, reason = "generated")]
    grammar
);

pub use formula::{Formula, LookUp, Reference};
pub(crate) use parser::Parser;
pub(crate) use text::{split_operands, unquote};

use crate::expr::Expr;
use crate::isa::{Register, RegisterList};

/// How deep brackets may nest.
const MAX_DEPTH: usize = 10_000;

/// What a name in an operand stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// A constant, the present value of a `set` symbol, or a symbol to look up later.
    Value(Expr),
    /// A register named with `equr` or `fequr`.
    Register(Register),
    /// A list named with `reg` or `freg`.
    List(RegisterList),
}

/// The symbol table, as the parser sees it.
pub(crate) trait Names {
    /// What a name means here, entering it in the table if it is new. The name is as it was
    /// written: `Name`, `.local`, `1$` or `Name\.local`.
    fn resolve(&mut self, name: &[u8]) -> Meaning;

    /// What `*` means here.
    fn here(&mut self) -> Expr {
        Expr::Here
    }

    /// The expression that `basereg` has tied to an address register, from 0 to 6.
    fn base_of(&self, _address_register: u8) -> Option<Expr> {
        None
    }
}

/// The flags that change how operands are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// `-ldots`: names may hold dots.
    pub dots_in_names: bool,
    /// `-devpac`: names may hold `?` and `@`.
    pub marks_in_names: bool,
    /// `-esc`: a backslash in a string starts an escape sequence.
    pub escapes: bool,
    /// `-unsshift`: `>>` shifts in zeros.
    pub unsigned_shift: bool,
    /// `-lax`: text after a complete operand is dropped with a warning, as vasm drops it.
    pub lax: bool,
}

/// How whole numbers in an expression are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Domain {
    /// As 32-bit integers, unless they are written wider.
    #[default]
    Int,
    /// As wide integers, for `dc.q`: `1<<40` does not wrap.
    Wide,
    /// As floating-point numbers if decimal, for `dc.s`, `dc.d`, `dc.x` and `fequ`: `1/2` is 0.5.
    Float,
}
