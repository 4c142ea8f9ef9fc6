//! The operand field: from text to expressions, registers and addressing modes.

use std::ops::Range;

use crate::expr::{Arena, Expr};
use crate::isa::{Operands, Problem, Register, RegisterList};

/// What a name in an operand stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// A constant, the present value of a `set` symbol, or a symbol to look up later.
    Value(Expr),
    /// A register named with `equr` or `fequr`.
    Register(Register),
    /// A list named with `reg` or `freg`.
    List(RegisterList),
}

/// The symbol table, as the parser sees it.
pub trait Names {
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
pub struct Dialect {
    /// `-ldots`: names may hold dots.
    pub dots_in_names: bool,
    /// `-esc`: a backslash in a string starts an escape sequence.
    pub escapes: bool,
    /// `-unsshift`: `>>` shifts in zeros.
    pub unsigned_shift: bool,
    /// `-lax`: text after a complete operand is dropped with a warning, as vasm drops it.
    pub lax: bool,
}

/// How whole numbers in an expression are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Domain {
    /// As 32-bit integers, unless they are written wider.
    #[default]
    Int,
    /// As wide integers, for `dc.q`: `1<<40` does not wrap.
    Wide,
    /// As floating-point numbers if decimal, for `dc.s`, `dc.d`, `dc.x` and `fequ`: `1/2` is 0.5.
    Float,
}

/// Parses the operands of one line. It is only references, so make one wherever it is needed.
/// Blanks between tokens are skipped, and every range in a [`Problem`] counts from the start of
/// the text that was passed in.
pub struct Parser<'a> {
    /// Where expressions go.
    pub arena: &'a mut Arena,
    /// What names mean.
    pub names: &'a mut dyn Names,
    /// The flags in force.
    pub dialect: Dialect,
    /// Where warnings go.
    pub warnings: &'a mut Vec<Problem>,
}

impl Parser<'_> {
    /// Parses text that is one whole expression.
    pub fn expression(&mut self, _text: &[u8], _domain: Domain) -> Result<Expr, Problem> {
        Ok(Expr::Int(0))
    }

    /// Parses the expression that the text starts with, and says how many bytes it took.
    pub fn leading_expression(&mut self, _text: &[u8]) -> Result<(Expr, usize), Problem> {
        Ok((Expr::Int(0), 0))
    }

    /// Parses one register, for `equr`, `fequr`, `near` and `basereg`.
    pub fn register(&mut self, _text: &[u8]) -> Result<Register, Problem> {
        Ok(Register::Data(0))
    }

    /// Parses a register list or a mask, for `reg` and `freg`.
    pub fn register_list(&mut self, _text: &[u8]) -> Result<RegisterList, Problem> {
        Ok(RegisterList::General(0))
    }

    pub(crate) fn operands(&mut self, _field: &[u8]) -> Result<Operands, Problem> {
        Ok(Operands::new())
    }
}

/// Where each operand of a field lies: it is cut at commas outside quotes and brackets.
pub fn split_operands(field: &[u8], _escapes: bool) -> impl Iterator<Item = Range<usize>> {
    std::iter::once(0..field.len())
}

/// Appends the bytes of the quoted string that the text starts with, and says how many bytes of
/// text it took. There is none if the text starts with no quote, or the quote is never closed.
pub fn unquote(_text: &[u8], _escapes: bool, _bytes: &mut Vec<u8>) -> Option<usize> {
    None
}
