//! What the grammar builds expressions with.

use std::ops::Range;

use crate::expr::{self, Arena, Binary, Expr, Unary, Value};
use crate::isa::{At, Problem, ProblemKind};

/// An expression while it is being parsed.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub expr: Expr,
    /// It has `&`, `^` or `|` outside any parentheses.
    bitwise: bool,
}

impl Term {
    pub fn enclosed(self) -> Self {
        self.expr.into()
    }
}

impl From<Expr> for Term {
    fn from(expr: Expr) -> Self {
        Self { expr, bitwise: false }
    }
}

/// Is told of each part of an expression, operands before their operator.
pub(super) trait Builder {
    fn name(&mut self, meaning: Expr, range: Range<usize>) -> Term;
    fn number(&mut self, value: Value, range: Range<usize>) -> Term;
    fn unary(&mut self, operator: Unary, operand: Term, range: Range<usize>) -> Result<Term, Problem>;
    fn binary(
        &mut self,
        operator: Binary,
        left: Term,
        right: Term,
        range: Range<usize>,
    ) -> Result<Term, Problem>;

    /// Only formulas have calls.
    fn call(&mut self, function: Expr, _first: Term, _second: Option<Term>, _range: Range<usize>) -> Term {
        function.into()
    }
}

pub(super) fn is_bitwise(operator: Binary) -> bool {
    matches!(operator, Binary::And | Binary::Xor | Binary::Or)
}

/// Builds in an arena, folding constants.
pub(super) struct Folder<'a> {
    pub arena: &'a mut Arena,
    /// The last constant in which arithmetic was done on the result of a bitwise operator.
    pub mixed: Option<(i32, Range<usize>)>,
}

fn failed(range: &Range<usize>) -> impl FnOnce(expr::Error) -> Problem {
    move |error| ProblemKind::from(error).at(At::Bytes(range.clone()))
}

impl Builder for Folder<'_> {
    fn name(&mut self, meaning: Expr, _: Range<usize>) -> Term {
        meaning.into()
    }

    fn number(&mut self, value: Value, _: Range<usize>) -> Term {
        self.arena.constant(value).into()
    }

    fn unary(&mut self, operator: Unary, operand: Term, range: Range<usize>) -> Result<Term, Problem> {
        self.arena.unary(operator, operand.expr).map(Term::from).map_err(failed(&range))
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: Term,
        right: Term,
        range: Range<usize>,
    ) -> Result<Term, Problem> {
        let expr = self.arena.binary(operator, left.expr, right.expr).map_err(failed(&range))?;
        let is_arithmetic = matches!(
            operator,
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide | Binary::Remainder
        );
        let is_mixed = is_arithmetic && (left.bitwise || right.bitwise);
        if let (true, Expr::Int(value)) = (is_mixed, expr) {
            self.mixed = Some((value, range));
        }
        Ok(Term { expr, bitwise: is_mixed || is_bitwise(operator) })
    }
}
