//! The operators, on numbers and on addresses. True is -1.

use std::cmp::Ordering;

use super::{Address, Base, Error, Value};

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// `-`
    Negate,
    /// `~`
    Complement,
    /// `!`
    Not,
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRight,
    /// `>>` under `-unsshift` and `-devpac`
    ShiftRightUnsigned,
    /// `&`
    And,
    /// `^` or `~`
    Xor,
    /// `|` or `!`
    Or,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%` or `//`
    Remainder,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `=` or `==`
    Equal,
    /// `<>` or `!=`
    NotEqual,
    /// `&&`
    Both,
    /// `||`
    Either,
    /// What `basereg` does to a displacement: it subtracts the base, but only from an address.
    Rebase,
}

fn truth(holds: bool) -> i32 {
    -i32::from(holds)
}

impl Unary {
    /// The operator's result.
    pub fn apply(self, operand: Value) -> Result<Value, Error> {
        Ok(match (self, operand) {
            (Self::Negate, Value::Float(number)) => Value::Float(-number),
            (Self::Not, Value::Float(number)) => Value::Int(truth(number == 0.0)),
            (Self::Complement, Value::Float(_)) => return Err(Error::Float),
            (_, Value::Wide(number)) => Value::Wide(self.on_integer(number)),
            _ => {
                let result = self.on_integer(operand.number().into()) as i32;
                if operand.absolute().is_some() { Value::Int(result) } else { Value::Unrelocatable(result) }
            }
        })
    }

    fn on_integer(self, number: i128) -> i128 {
        match self {
            Self::Negate => number.wrapping_neg(),
            Self::Complement => !number,
            Self::Not => truth(number == 0).into(),
        }
    }
}

impl Binary {
    /// The operator's result. Of two kinds of number, the wider decides how it is worked out.
    #[inline]
    pub(crate) fn apply(self, left: Value, right: Value) -> Result<Value, Error> {
        match (left, right) {
            (Value::Address(_), _) if self == Self::Rebase => Self::Subtract.on_mixed(left, right),
            _ if self == Self::Rebase => Ok(left),
            (Value::Int(left), Value::Int(right)) => self.on_32_bits(left, right).map(Value::Int),
            _ => self.on_mixed(left, right),
        }
    }

    /// Whether this is one of the six comparisons.
    pub fn is_comparison(self) -> bool {
        self.compare(Ordering::Equal).is_some()
    }

    fn on_mixed(self, left: Value, right: Value) -> Result<Value, Error> {
        match (left, right, left.wide().zip(right.wide())) {
            (Value::Float(_), ..) | (_, Value::Float(_), _) => {
                let (left, right) = left.float().zip(right.float()).ok_or(Error::Float)?;
                self.on_floats(left, right)
            }
            (Value::Wide(_), _, Some((left, right))) | (_, Value::Wide(_), Some((left, right))) => {
                self.on_integers(left, right).map(Value::Wide)
            }
            _ => self.on_addresses(left, right),
        }
    }

    #[inline]
    pub(super) fn on_32_bits(self, left: i32, right: i32) -> Result<i32, Error> {
        // A count past 31 shifts every bit out, but a negative one wraps.
        let count = if right < 0 { right as u32 % 32 } else { right as u32 };
        Ok(match self {
            Self::ShiftLeft => left.unbounded_shl(count),
            Self::ShiftRight => left.unbounded_shr(count),
            Self::ShiftRightUnsigned => (left as u32).unbounded_shr(count) as i32,
            _ => self.on_integers(left.into(), right.into())? as i32,
        })
    }

    #[inline]
    fn on_integers(self, left: i128, right: i128) -> Result<i128, Error> {
        Ok(match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(Error::DivisionByZero),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight | Self::ShiftRightUnsigned => left.wrapping_shr(right as u32),
            Self::And => left & right,
            Self::Xor => left ^ right,
            Self::Or => left | right,
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Both => truth(left != 0 && right != 0).into(),
            Self::Either => truth(left != 0 || right != 0).into(),
            _ => truth(self.compare(left.cmp(&right)) == Some(true)).into(),
        })
    }

    fn on_floats(self, left: f64, right: f64) -> Result<Value, Error> {
        Ok(Value::Float(match self {
            Self::Divide if right == 0.0 => return Err(Error::DivisionByZero),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            _ => {
                let holds = left.partial_cmp(&right).and_then(|order| self.compare(order));
                return Ok(Value::Int(truth(holds.ok_or(Error::Float)?)));
            }
        }))
    }

    fn on_addresses(self, left: Value, right: Value) -> Result<Value, Error> {
        let offset = self.on_32_bits(left.number(), right.number())?;
        let moved = |value: Value| match value {
            Value::Address(address) => Value::Address(Address { offset, ..address }),
            Value::Relative(address, from) => Value::Relative(Address { offset, ..address }, from),
            _ => Value::Unrelocatable(offset),
        };
        Ok(match (self, left, right) {
            (Self::Add | Self::Subtract, _, Value::Int(_) | Value::Wide(_)) => moved(left),
            (Self::Add, Value::Int(_) | Value::Wide(_), _) => moved(right),
            _ if left.absolute().is_some() && right.absolute().is_some() => Value::Int(offset),
            (Self::Add | Self::Subtract, ..) if right.absolute().is_some() => moved(left),
            (Self::Add, ..) if left.absolute().is_some() => moved(right),
            (_, Value::Address(to), Value::Address(Address { base: Base::Section(from), .. })) => {
                match self {
                    _ if to.base == Base::Section(from)
                        && (self == Self::Subtract || self.is_comparison()) =>
                    {
                        Value::Int(offset)
                    }
                    Self::Subtract => Value::Relative(Address { offset, ..to }, from),
                    _ => Value::Unrelocatable(offset),
                }
            }
            _ => Value::Unrelocatable(offset),
        })
    }

    fn compare(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            _ => return None,
        })
    }
}
