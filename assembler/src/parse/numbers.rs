//! Operands whose values are needed at once, while the source is still being read.

use std::ops::Range;

use super::names::{Here, Purpose};
use crate::diagnostic::{Diagnostic, Kind, Outcome, quoted};
use crate::expr::{Address, Base, Error, Expr, SectionId, Value};
use crate::fields::{Reach, Statement};
use crate::parse::Assembler;
use crate::source::Span;
use crate::symbols::Values;
use crate::syntax::{Domain, Parser};

impl Assembler<'_> {
    /// The condition of `iif`, which under `-spaces` only the grammar can tell from what follows.
    pub(super) fn inline_condition(&mut self, statement: &mut Statement) -> Outcome<bool> {
        let (start, rest) = (statement.at, &statement.text[statement.at..]);
        let length =
            if self.rules.spaces { rest.len() } else { self.rules.operand_end(rest, 0, Reach::One).0 };
        let grammar = |parser: &mut Parser, text: &[u8]| parser.leading_expression(text);
        let (expr, length) =
            self.parse(&rest[..length], Purpose::Value(Here::Moving), &grammar).map_err(|problem| {
                Diagnostic::of(&problem.kind, self.span_of(&problem, statement, start..start + length))
            })?;
        statement.at += length;
        Ok(self.evaluate_now(expr, start..statement.at)?.0 != 0)
    }

    /// Takes a number that may rest on labels as they stand so far, as a condition may.
    pub(crate) fn number_so_far(&mut self, statement: &mut Statement) -> Outcome<i32> {
        let start = statement.at;
        let expr = self.expression(statement, Domain::Int, Here::Moving)?;
        Ok(self.evaluate_now(expr, start..statement.at)?.0)
    }

    /// Takes a number that no later pass can change.
    pub(crate) fn constant(&mut self, statement: &mut Statement) -> Outcome<i32> {
        let start = statement.at;
        let expr = self.expression(statement, Domain::Int, Here::Moving)?;
        match self.evaluate_now(expr, start..statement.at)? {
            (number, false) => Ok(number),
            (_, true) => {
                let message = "this depends on labels, whose addresses are not final yet";
                Kind::NotConstant.at(self.line.span(start..statement.at), message).fail()
            }
        }
    }

    /// The number, and whether it rests on labels.
    #[inline]
    fn evaluate_now(&self, expr: Expr, range: Range<usize>) -> Outcome<(i32, bool)> {
        if let Expr::Int(number) = expr {
            return Ok((number, false));
        }
        let nowhere = Address { base: Base::Fixed(SectionId(0)), offset: 0 };
        let here = self.sections.current().map_or(nowhere, |section| section.counter.here);
        let values = Values::new(&self.symbols, &self.arena);
        let (value, grounds, span) = (values.evaluate(expr, here), values.grounds(), self.line.span(range));
        match (value, grounds.undefined) {
            (Ok(Value::Float(number)), _) => Ok((number as i32, false)),
            (Ok(value), _) if let Some(number) = value.absolute() => Ok((number, grounds.labels)),
            (_, Some(id)) => {
                let message =
                    format_args!("{} must be defined before this line", quoted(self.symbols.name(id)));
                self.with_likely_symbol(Kind::NotConstant.at(span, message), id).fail()
            }
            (Ok(_), _) => {
                Kind::NotConstant.at(span, "this is an address, which is not known until load time").fail()
            }
            (Err(error), _) => self.unevaluable(error, span).fail(),
        }
    }

    pub(crate) fn unevaluable(&self, error: Error, span: Span) -> Diagnostic {
        match error {
            Error::Symbol(id) => {
                let message =
                    format_args!("the value of {} depends on itself", quoted(self.symbols.name(id)));
                Kind::CircularSymbol.at(self.symbols.entry(id).span, message)
            }
            _ => Diagnostic::of(&error.into(), span),
        }
    }
}
