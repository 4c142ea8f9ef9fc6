//! Expressions outside a source: the conditions and values of scenarios and of the debugger.

use std::ops::Range;

use super::builder::{Builder, Term};
use super::parser::{as_expression, parse};
use super::token::{Reading, Subject, Tokens};
use super::{Dialect, Domain, Meaning, Names, mistake};
use crate::expr::{self, Binary, Expr, Unary, Value};
use crate::isa::Problem;

/// An expression in the assembler's syntax that may hold blanks and call functions, and whose
/// names, registers included, mean whatever its user says.
///
/// Its arithmetic has 64 bits, so an unsigned long stays positive. `==` and `!=` compare the low
/// 32 bits, so a register that holds `$ffffffff` also equals `-1`. True is -1.
///
/// ```
/// use hunker_assembler::{expr, syntax::Formula};
///
/// let formula = Formula::parse("word(score + 2) == -1")?;
/// let value = formula.evaluate::<expr::Error>(&mut |reference, arguments| {
///     Ok(match (reference.name.as_str(), arguments) {
///         ("score", []) => 0x1000,
///         ("word", [0x1002]) => 0xffff_ffff,
///         _ => 0,
///     })
/// });
/// assert_eq!(value, Ok(-1));
/// # Ok::<(), hunker_assembler::isa::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    /// In postfix order, so each part of the formula is a run of steps.
    steps: Vec<Step>,
}

/// Gives the value of a name, or of a function with its arguments.
pub type LookUp<'a, E> = dyn FnMut(&Reference, &[i64]) -> Result<i64, E> + 'a;

/// A name or a call in a [`Formula`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The name as it was written.
    pub name: String,
    /// Where the name is in the text.
    pub range: Range<usize>,
    /// How many arguments it is called with: 1 or 2, or 0 if it is not a call.
    pub arguments: usize,
}

#[derive(Clone, Debug)]
struct Step {
    action: Action,
    /// The text of the part that ends with this step, and how many steps that part has.
    range: Range<usize>,
    length: usize,
}

#[derive(Clone, Debug)]
enum Action {
    Number(i64),
    Reference(Reference),
    Unary(Unary),
    Binary(Binary),
}

impl Formula {
    /// Parses a whole formula. A problem is placed by a range of bytes.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let dialect = Dialect { dots_in_names: true, ..Dialect::default() };
        let reading =
            Reading { subject: Subject::Formula, domain: Domain::Wide, dialect, indirect_brackets: false };
        let mut recorder = Recorder { text, steps: Vec::new(), fraction: None };
        let bytes = text.as_bytes();
        let parsed =
            parse(bytes, &mut Tokens::new(bytes, reading, &mut Unresolved, &mut Vec::new()), &mut recorder)?;
        as_expression(parsed, bytes)?;
        match recorder.fraction {
            Some(range) => Err(mistake::at(range, "only whole numbers can be used here", None)),
            None => Ok(Self { steps: recorder.steps }),
        }
    }

    /// Where it is in the text that was parsed.
    pub fn range(&self) -> Range<usize> {
        self.steps.last().map_or(0..0, |step| step.range.clone())
    }

    /// Its names and calls, each call after its arguments.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.steps.iter().filter_map(|step| match &step.action {
            Action::Reference(reference) => Some(reference),
            _ => None,
        })
    }

    /// The name or call that the whole formula is, with the call's arguments.
    pub fn as_reference(&self) -> Option<(&Reference, Vec<Self>)> {
        match &self.steps.last()?.action {
            Action::Reference(reference) => Some((reference, self.operands())),
            _ => None,
        }
    }

    /// The operator that is applied last, with its two sides.
    pub fn as_binary(&self) -> Option<(Binary, Self, Self)> {
        let Action::Binary(operator) = self.steps.last()?.action else { return None };
        let [left, right] = self.operands().try_into().ok()?;
        Some((operator, left, right))
    }

    /// Its value.
    pub fn evaluate<E: From<expr::Error>>(&self, look_up: &mut LookUp<E>) -> Result<i64, E> {
        let wide = |number: i64| Value::Wide(number.into());
        let narrow = |value: Value| value.wide().unwrap_or_default() as i64;
        let mut stack = smallvec::SmallVec::<i64, 8>::new();
        for step in &self.steps {
            let first = stack.len() - step.action.operands();
            let value = match (&step.action, &stack[first..]) {
                (Action::Reference(reference), arguments) => look_up(reference, arguments)?,
                (Action::Unary(operator), &[operand]) => narrow(operator.apply(wide(operand))?),
                (Action::Binary(operator @ (Binary::Equal | Binary::NotEqual)), &[left, right]) => {
                    narrow(operator.apply(Value::Int(left as i32), Value::Int(right as i32))?)
                }
                (Action::Binary(operator), &[left, right]) => {
                    narrow(operator.apply(wide(left), wide(right))?)
                }
                (&Action::Number(number), _) => number,
                _ => 0,
            };
            stack.truncate(first);
            stack.push(value);
        }
        Ok(stack.pop().unwrap_or_default())
    }

    /// The parts that the last step works on.
    fn operands(&self) -> Vec<Self> {
        let mut rest = self.steps.split_last().map_or_default(|(_, rest)| rest);
        let mut operands = Vec::new();
        while let Some(last) = rest.last() {
            let (before, steps) = rest.split_at(rest.len() - last.length);
            operands.insert(0, Self { steps: steps.to_vec() });
            rest = before;
        }
        operands
    }
}

impl Action {
    fn operands(&self) -> usize {
        match self {
            Self::Number(_) => 0,
            Self::Reference(reference) => reference.arguments,
            Self::Unary(_) => 1,
            Self::Binary(_) => 2,
        }
    }
}

/// Leaves every name for the [`Recorder`] to read from the text.
struct Unresolved;

impl Names for Unresolved {
    fn resolve(&mut self, _: &[u8]) -> Meaning {
        Meaning::Value(Expr::Here)
    }
}

struct Recorder<'a> {
    text: &'a str,
    steps: Vec<Step>,
    fraction: Option<Range<usize>>,
}

impl Recorder<'_> {
    fn record(&mut self, action: Action, range: Range<usize>) -> Term {
        let mut first = self.steps.len();
        for _ in 0..action.operands() {
            first -= self.steps[first - 1].length;
        }
        self.steps.push(Step { action, range, length: self.steps.len() - first + 1 });
        Expr::Here.into()
    }

    fn refer(&mut self, arguments: usize, whole: Range<usize>) -> Term {
        let name = self.text[whole.clone()].split('(').next().unwrap_or_default().to_owned();
        let range = whole.start..whole.start + name.len();
        self.record(Action::Reference(Reference { name, range, arguments }), whole)
    }
}

impl Builder for Recorder<'_> {
    fn name(&mut self, _: Expr, range: Range<usize>) -> Term {
        self.refer(0, range)
    }

    fn number(&mut self, value: Value, range: Range<usize>) -> Term {
        if value.wide().is_none() {
            self.fraction = Some(range.clone());
        }
        self.record(Action::Number(value.wide().unwrap_or_default() as i64), range)
    }

    fn unary(&mut self, operator: Unary, _: Term, range: Range<usize>) -> Result<Term, Problem> {
        Ok(self.record(Action::Unary(operator), range))
    }

    fn binary(&mut self, operator: Binary, _: Term, _: Term, range: Range<usize>) -> Result<Term, Problem> {
        Ok(self.record(Action::Binary(operator), range))
    }

    fn call(&mut self, _: Expr, _: Term, second: Option<Term>, range: Range<usize>) -> Term {
        self.refer(1 + usize::from(second.is_some()), range)
    }
}
