//! A script's expressions, which are C's.

use super::scanner::{Result, Scanner, is_symbol};
use crate::Name;

type Operation = fn(i64, i64) -> Option<i64>;

/// Spelling, precedence and meaning. No spelling comes after a prefix of it.
const OPERATORS: [(&str, u8, Operation); 18] = [
    ("||", 1, |a, b| Some((a != 0 || b != 0).into())),
    ("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
    ("|", 3, |a, b| Some(a | b)),
    ("^", 4, |a, b| Some(a ^ b)),
    ("&", 5, |a, b| Some(a & b)),
    ("==", 6, |a, b| Some((a == b).into())),
    ("!=", 6, |a, b| Some((a != b).into())),
    ("<<", 8, |a, b| a.checked_shl(b.try_into().ok()?)),
    (">>", 8, |a, b| a.checked_shr(b.try_into().ok()?)),
    ("<=", 7, |a, b| Some((a <= b).into())),
    (">=", 7, |a, b| Some((a >= b).into())),
    ("<", 7, |a, b| Some((a < b).into())),
    (">", 7, |a, b| Some((a > b).into())),
    ("+", 9, i64::checked_add),
    ("-", 9, i64::checked_sub),
    ("*", 10, i64::checked_mul),
    ("/", 10, i64::checked_div),
    ("%", 10, i64::checked_rem),
];

/// Each is an operation with a fixed left operand.
const UNARY: [(&str, i64, Operation); 4] = [
    ("-", 0, i64::checked_sub),
    ("+", 0, i64::checked_add),
    ("~", -1, |a, b| Some(a ^ b)),
    ("!", 0, |a, b| Some((a == b).into())),
];

const PROPERTIES: [(&str, Property); 5] = [
    ("ADDR", Property::Address),
    ("LOADADDR", Property::LoadAddress),
    ("SIZEOF", Property::Size),
    ("ORIGIN", Property::Origin),
    ("LENGTH", Property::Length),
];

/// Keeps parsing, evaluating and dropping within the stack.
const MOST_TERMS: u32 = 200;

#[derive(Clone, Debug)]
pub enum Expression {
    Number(i64),
    Query(Property, Name),
    Apply(Operation, Box<[Expression; 2]>),
}

/// What can be asked about a name.
#[derive(Clone, Copy, Debug)]
pub enum Property {
    /// Of a symbol, or of `.`.
    Value,
    /// Of an output section.
    Address,
    LoadAddress,
    Size,
    /// Of a memory region.
    Origin,
    Length,
}

impl Expression {
    pub fn parse(scanner: &mut Scanner) -> Result<Self> {
        Parser { scanner, terms: 0 }.above(0)
    }

    pub fn sum(name: Name, addend: Self) -> Self {
        apply(i64::checked_add, Self::Query(Property::Value, name), addend)
    }

    pub fn evaluate(
        &self,
        query: &dyn Fn(Property, &Name) -> std::result::Result<u32, String>,
    ) -> std::result::Result<i64, String> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Query(property, name) => query(*property, name).map(i64::from),
            Self::Apply(operation, operands) => {
                operation(operands[0].evaluate(query)?, operands[1].evaluate(query)?)
                    .ok_or_else(|| "this expression overflows or divides by zero".into())
            }
        }
    }
}

fn apply(operation: Operation, left: Expression, right: Expression) -> Expression {
    Expression::Apply(operation, Box::new([left, right]))
}

fn align(address: i64, boundary: i64) -> Option<i64> {
    u64::try_from(address).ok()?.checked_next_multiple_of(boundary.try_into().ok()?)?.try_into().ok()
}

struct Parser<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    terms: u32,
}

impl Parser<'_, '_> {
    fn above(&mut self, floor: u8) -> Result<Expression> {
        let mut left = self.term()?;
        while let Some(&(spelling, precedence, operation)) = OPERATORS
            .iter()
            .find(|(spelling, ..)| self.scanner.sees(spelling))
            .filter(|found| found.1 > floor)
        {
            self.scanner.eat(spelling);
            left = apply(operation, left, self.above(precedence)?);
        }
        Ok(left)
    }

    fn until(&mut self, closer: &str) -> Result<Expression> {
        let inner = self.above(0)?;
        self.scanner.expect(closer).map(|()| inner)
    }

    fn term(&mut self) -> Result<Expression> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return Err(self.scanner.error(format!("an expression may have at most {MOST_TERMS} terms")));
        }
        if let Some(&(_, left, operation)) = UNARY.iter().find(|(spelling, ..)| self.scanner.eat(spelling)) {
            return Ok(apply(operation, Expression::Number(left), self.term()?));
        }
        if self.scanner.eat("(") {
            return self.until(")");
        }
        let start = self.scanner.clone();
        let word = self.scanner.word(is_symbol).map_err(|_| start.expected("a value"))?;
        if word.first().is_some_and(|&first| first.is_ascii_digit() || first == b'$') {
            return number(&word.to_string())
                .map(Expression::Number)
                .ok_or_else(|| start.expected("a number"));
        }
        if let Some(&(_, property)) = PROPERTIES.iter().find(|(name, _)| word == *name) {
            self.scanner.expect("(")?;
            let name = self.scanner.word(is_symbol)?;
            return self.scanner.expect(")").map(|()| Expression::Query(property, name));
        }
        Ok(match &*word {
            b"ALIGN" if self.scanner.eat("(") => {
                apply(align, Expression::Query(Property::Value, ".".into()), self.until(")")?)
            }
            b"MAX" if self.scanner.eat("(") => {
                apply(|a, b| Some(a.max(b)), self.until(",")?, self.until(")")?)
            }
            b"MIN" if self.scanner.eat("(") => {
                apply(|a, b| Some(a.min(b)), self.until(",")?, self.until(")")?)
            }
            _ => Expression::Query(Property::Value, word),
        })
    }
}

fn number(text: &str) -> Option<i64> {
    let text = text.to_ascii_lowercase();
    let scaled = [('k', 1 << 10), ('m', 1 << 20)]
        .iter()
        .find_map(|&(unit, scale)| Some((text.strip_suffix(unit)?, scale)));
    let (digits, scale) = scaled.unwrap_or((&text, 1));
    crate::link::parse_number(digits).map(|number| i64::from(number) * scale)
}
