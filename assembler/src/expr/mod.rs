//! Expressions: how they are stored, and what they are worth.
//!
//! Numbers and lone symbols, which are most operands, fit in an `Expr` itself. Operators on
//! constants are folded as they are parsed, so only what waits for a symbol reaches the `Arena`.

mod float;
mod operator;
mod value;

use smallvec::SmallVec;
use thiserror::Error;

pub(crate) use float::{FloatFormat, float_bytes};
pub use operator::Binary;
pub(crate) use operator::Unary;
pub use value::SymbolId;
pub(crate) use value::{Address, Base, SectionId, Value};

/// The most operators in one expression, counting those of the `set` symbols that it uses.
const MAX_OPERATORS: u32 = 1_000_000;

/// An expression. All but the simplest belong to the [`Arena`] that made them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    /// A 32-bit constant.
    Int(i32),
    /// A symbol whose value may not be known yet.
    Symbol(SymbolId),
    /// `*`, the address at which the expression is evaluated.
    Here,
    /// A floating-point constant, or an integer wider than 32 bits.
    Literal(u32),
    /// An operator with its operands.
    Tree(u32),
}

impl From<i32> for Expr {
    fn from(number: i32) -> Self {
        Self::Int(number)
    }
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Error {
    /// The right side of `/` or `%` is zero.
    #[error("division by zero")]
    DivisionByZero,
    /// A bitwise operator met a fraction, or a fraction met an address.
    #[error("this operator does not work on a floating-point number")]
    Float,
    /// The expression has too many operators.
    #[error("this expression is past the limit of {MAX_OPERATORS} operators")]
    TooLarge,
    /// The symbol's value depends on itself.
    #[error("a symbol in this expression has no value")]
    Symbol(SymbolId),
}

/// The values of symbols, as far as they are known.
pub(crate) trait Symbols {
    /// What the symbol is worth now. One that is not defined yet is an external address.
    fn value(&self, symbol: SymbolId) -> Result<Value, Error>;

    /// Whether the base lies in the small data section, or was imported with `nref`.
    fn is_small_data(&self, _base: Base) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Unary(Unary, Expr),
    Binary(Binary, Expr, Expr),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    operation: Operation,
    /// Subtrees may be shared, so this is what bounds the time of an evaluation.
    operators: u32,
}

/// Holds the expressions that do not fit in an [`Expr`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Arena {
    nodes: Vec<Node>,
    literals: Vec<Value>,
}

impl Arena {
    /// The expression that is always worth `value`.
    pub fn constant(&mut self, value: Value) -> Expr {
        if let Value::Int(number) = value {
            return Expr::Int(number);
        }
        self.literals.push(value);
        Expr::Literal(self.literals.len() as u32 - 1)
    }

    /// The value of an expression that mentions no symbol.
    pub fn as_constant(&self, expr: Expr) -> Option<Value> {
        match expr {
            Expr::Int(number) => Some(Value::Int(number)),
            Expr::Literal(index) => self.literals.get(index as usize).copied(),
            _ => None,
        }
    }

    /// Applies an operator to one operand, at once if that is a constant.
    pub fn unary(&mut self, operator: Unary, operand: Expr) -> Result<Expr, Error> {
        match self.as_constant(operand) {
            Some(value) => Ok(self.constant(operator.apply(value)?)),
            None => self.push(Operation::Unary(operator, operand), self.operators(operand)),
        }
    }

    /// Applies an operator to two operands, at once if both are constants.
    #[inline]
    pub fn binary(&mut self, operator: Binary, left: Expr, right: Expr) -> Result<Expr, Error> {
        if let (Expr::Int(left), Expr::Int(right)) = (left, right)
            && operator != Binary::Rebase
        {
            return operator.on_32_bits(left, right).map(Expr::Int);
        }
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(left), Some(right)) => Ok(self.constant(operator.apply(left, right)?)),
            // A counter that is stepped again and again, as in `p set p+4`, stays one node deep.
            (None, Some(Value::Int(step))) if let Some((base, sum)) = self.stepped(left, operator, step) => {
                self.push(Operation::Binary(Binary::Add, base, Expr::Int(sum)), self.operators(base))
            }
            _ => self
                .push(Operation::Binary(operator, left, right), self.operators(left) + self.operators(right)),
        }
    }

    /// What the expression is worth at the address `here`.
    #[inline]
    pub fn evaluate(&self, expr: Expr, symbols: &dyn Symbols, here: Address) -> Result<Value, Error> {
        match expr {
            Expr::Int(number) => Ok(Value::Int(number)),
            Expr::Symbol(symbol) => symbols.value(symbol),
            Expr::Here => Ok(Value::Address(here)),
            Expr::Literal(index) => Ok(self.literals[index as usize]),
            Expr::Tree(_) => self.evaluate_tree(expr, symbols, here),
        }
    }

    /// Every symbol that the expression mentions, from left to right.
    pub fn symbols(&self, expr: Expr) -> impl Iterator<Item = SymbolId> {
        self.leaves(expr).filter_map(|leaf| match leaf {
            Expr::Symbol(symbol) => Some(symbol),
            _ => None,
        })
    }

    /// Every number, symbol and `*` of the expression, from left to right.
    pub fn leaves(&self, expr: Expr) -> impl Iterator<Item = Expr> {
        let mut pending: SmallVec<Expr, 8> = SmallVec::from([expr]);
        std::iter::from_fn(move || {
            loop {
                let next = pending.pop()?;
                match self.node(next).map(|node| node.operation) {
                    Some(Operation::Unary(_, operand)) => pending.push(operand),
                    Some(Operation::Binary(_, left, right)) => pending.extend([right, left]),
                    None => return Some(next),
                }
            }
        })
    }

    /// Walks with a stack of its own, so that no depth of nesting can overflow the real one.
    fn evaluate_tree(&self, root: Expr, symbols: &dyn Symbols, here: Address) -> Result<Value, Error> {
        enum WaitingFor {
            Operand(Unary),
            Left(Binary, Expr),
            Right(Binary, Value),
        }
        let mut waiting: SmallVec<WaitingFor, 8> = SmallVec::new();
        let mut next = root;
        loop {
            while let Some(node) = self.node(next) {
                let (step, first) = match node.operation {
                    Operation::Unary(operator, operand) => (WaitingFor::Operand(operator), operand),
                    Operation::Binary(operator, left, right) => (WaitingFor::Left(operator, right), left),
                };
                waiting.push(step);
                next = first;
            }
            let mut value = self.evaluate(next, symbols, here)?;
            next = loop {
                value = match waiting.pop() {
                    None => return Ok(value),
                    Some(WaitingFor::Operand(operator)) => operator.apply(value)?,
                    Some(WaitingFor::Right(operator, left)) => operator.apply(left, value)?,
                    Some(WaitingFor::Left(operator, right)) => {
                        waiting.push(WaitingFor::Right(operator, value));
                        break right;
                    }
                };
            };
        }
    }

    /// `(base ± n) ± step`, as `base` and a sum.
    fn stepped(&self, expr: Expr, operator: Binary, step: i32) -> Option<(Expr, i32)> {
        let signed = |operator, number: i32| match operator {
            Binary::Add => Some(number),
            Binary::Subtract => Some(number.wrapping_neg()),
            _ => None,
        };
        let Operation::Binary(earlier, base, Expr::Int(sum)) = self.node(expr)?.operation else {
            return None;
        };
        Some((base, signed(earlier, sum)?.wrapping_add(signed(operator, step)?)))
    }

    fn node(&self, expr: Expr) -> Option<&Node> {
        match expr {
            Expr::Tree(index) => Some(&self.nodes[index as usize]),
            _ => None,
        }
    }

    fn operators(&self, expr: Expr) -> u32 {
        self.node(expr).map_or(0, |node| node.operators)
    }

    fn push(&mut self, operation: Operation, operators_below: u32) -> Result<Expr, Error> {
        if operators_below >= MAX_OPERATORS {
            return Err(Error::TooLarge);
        }
        self.nodes.push(Node { operation, operators: operators_below + 1 });
        Ok(Expr::Tree(self.nodes.len() as u32 - 1))
    }
}
