//! Making an addressing mode of what stands between parentheses.

use std::ops::Range;

use smallvec::SmallVec;

use super::mistake;
use crate::expr::Expr;
use crate::isa::operand::{Index, Indexed, Indirection, Mode, Operand, Pointer, Width};
use crate::isa::{Problem, Register};

/// An expression with the size that follows it, if any.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub expr: Expr,
    pub width: Width,
}

/// What a register's name says about it, beyond its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// `za0`, `zd0`
    Suppressed,
    Pc,
    /// `zpc`
    SuppressedPc,
}

/// A register inside an address, with its size and scale if it has them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Named {
    pub register: Register,
    pub role: Role,
    pub width: Width,
    pub scale: Option<Expr>,
}

impl Named {
    pub fn new(register: Register, role: Role) -> Self {
        Self { register, role, width: Width::Auto, scale: None }
    }

    pub fn find(name: &[u8]) -> Option<Self> {
        let (suppressed, name) = match name {
            [b'z' | b'Z', rest @ ..] => (true, rest),
            _ => (false, name),
        };
        Some(match (Register::general(name), suppressed) {
            (Some(register), false) => Self::new(register, Role::Plain),
            (Some(register), true) => Self::new(register, Role::Suppressed),
            _ if !name.eq_ignore_ascii_case(b"pc") => return None,
            (None, false) => Self::new(Register::Address(0), Role::Pc),
            (None, true) => Self::new(Register::Address(0), Role::SuppressedPc),
        })
    }

    /// `(An)+` or `-(An)`.
    pub fn stepping(self, mode: fn(u8) -> Mode, range: Range<usize>) -> Result<Plain, Problem> {
        match (self.register, self.role) {
            (Register::Address(number), Role::Plain) => Ok(mode(number).into()),
            _ => Err(mistake::at(range, "only an address register can be stepped", None)),
        }
    }

    fn as_pointer(self) -> Option<Pointer> {
        match (self.role, self.register) {
            _ if self.width != Width::Auto || self.scale.is_some() => None,
            (Role::Pc | Role::SuppressedPc, _) => Some(Pointer::Pc),
            (_, Register::Address(number)) => Some(Pointer::Address(number)),
            _ => None,
        }
    }

    fn as_index(self) -> Result<Index, &'static str> {
        let shift = match self.scale {
            None => 0,
            Some(Expr::Int(scale @ (1 | 2 | 4 | 8))) => scale.ilog2() as u8,
            Some(_) => return Err("an index is scaled by 1, 2, 4 or 8"),
        };
        match (self.role, self.register, self.width) {
            (Role::Pc | Role::SuppressedPc, ..) | (_, Register::Float(_) | Register::Control(_), _) => {
                Err("an index must be a data or address register")
            }
            (.., Width::Byte) => Err("an index is `.w` or `.l`"),
            (role, register, width) => Ok(Index {
                register: register.bit(),
                long: width == Width::Long,
                shift,
                suppressed: role != Role::Plain,
            }),
        }
    }
}

/// One item between the commas of an address.
pub(super) enum Part {
    Number(Number),
    Register(Named),
    /// The 68020's square brackets.
    Indirect(Box<Parts>),
}

/// The items of an address, last first.
pub(super) struct Parts(SmallVec<Part, 3>);

/// The pieces of an address, sorted out.
#[derive(Default)]
struct Pieces {
    number: Option<Number>,
    pointer: Option<(Pointer, bool)>,
    index: Option<Index>,
    inner: Option<Box<Pieces>>,
    /// A displacement came after a register.
    disordered: bool,
}

impl Parts {
    pub fn new(last: Part) -> Self {
        Self(SmallVec::from([last]))
    }

    pub fn after(mut self, first: Part) -> Self {
        self.0.push(first);
        self
    }

    /// The operand, given the displacement that stood before the parentheses.
    pub fn into_operand(self, outside: Option<Number>, range: Range<usize>) -> Result<Plain, Problem> {
        let fix = || Some("write it like `8(a0)`, `8(a0,d0.w)` or `([8,a0],d0.w,4)`".into());
        self.sort(outside)
            .and_then(Pieces::into_operand)
            .map_err(|message| mistake::at(range, message, fix()))
    }

    fn sort(self, outside: Option<Number>) -> Result<Pieces, &'static str> {
        let mut pieces = Pieces { number: outside, ..Pieces::default() };
        for part in self.0.into_iter().rev() {
            let has_register = pieces.pointer.is_some() || pieces.index.is_some();
            match part {
                Part::Number(_) if pieces.number.is_some() => {
                    return Err("this address has two displacements");
                }
                Part::Number(number) => {
                    pieces.disordered = has_register && pieces.inner.is_none();
                    pieces.number = Some(number);
                }
                Part::Indirect(_) if has_register || pieces.inner.is_some() => {
                    return Err("the square brackets must come first");
                }
                Part::Indirect(parts) => pieces.inner = Some(Box::new(parts.sort(None)?)),
                Part::Register(_) if pieces.index.is_some() => {
                    return Err("the index register must come last");
                }
                Part::Register(named) => match named.as_pointer() {
                    Some(pointer) if !has_register && pieces.inner.is_none() => {
                        pieces.pointer =
                            Some((pointer, matches!(named.role, Role::Suppressed | Role::SuppressedPc)));
                    }
                    _ => pieces.index = Some(named.as_index()?),
                },
            }
        }
        Ok(pieces)
    }
}

impl Pieces {
    fn into_operand(self) -> Result<Plain, &'static str> {
        let value = |number: Option<Number>| number.map_or(Expr::Int(0), |number| number.expr);
        // The full index word has no room for a byte.
        let full_width = |number: Option<Number>| match number.map(|number| number.width) {
            Some(Width::Byte) => Width::Word,
            width => width.unwrap_or(Width::Absent),
        };
        let (base, outer) = match &self.inner {
            Some(inner) => (&**inner, self.number),
            None => (&self, None),
        };
        let indirection = match (&self.inner, self.index) {
            (None, _) => Indirection::None,
            (Some(_), None) => Indirection::AfterIndex,
            (Some(inner), Some(_)) if inner.index.is_none() => Indirection::BeforeIndex,
            _ => return Err("this address has two index registers"),
        };
        let (pointer, no_pointer) = base.pointer.unwrap_or((Pointer::Address(0), true));
        let index = base.index.or(self.index);
        let width = base.number.map(|number| number.width);
        let indexed = Indexed {
            pointer,
            no_pointer,
            index: index.unwrap_or(Index::NONE),
            indirection,
            width: full_width(base.number),
            outer_width: full_width(outer),
        };
        let is_simple = index.is_none() && indirection == Indirection::None;
        let mode = match (base.pointer, width) {
            (None, Some(width)) if is_simple => Mode::Absolute(width),
            (Some((Pointer::Address(number), false)), None) if is_simple => Mode::Indirect(number),
            (Some((_, false)), None | Some(Width::Auto | Width::Word)) if is_simple => {
                Mode::Displaced(pointer, width.unwrap_or(Width::Word))
            }
            (_, None | Some(Width::Byte)) if indexed.can_be_brief() => {
                Mode::Indexed(Indexed { width: Width::Byte, ..indexed })
            }
            _ => Mode::Indexed(indexed),
        };
        let operand = Operand { mode, value: value(base.number), second: value(outer) };
        Ok(Plain { operand, disordered: base.disordered })
    }
}

/// An operand without braces.
pub(super) struct Plain {
    pub operand: Operand<Expr>,
    /// Its displacement came after a register.
    pub disordered: bool,
}

impl From<Mode> for Plain {
    fn from(mode: Mode) -> Self {
        (mode, Expr::Int(0)).into()
    }
}

impl From<(Mode, Expr)> for Plain {
    fn from((mode, value): (Mode, Expr)) -> Self {
        Self { operand: Operand::new(mode, value), disordered: false }
    }
}

/// A bit field's offset or width, or a k-factor.
#[derive(Clone, Copy)]
pub(super) enum Bits {
    Register(Register),
    Immediate(Expr),
    Bare(Expr),
}

/// `{offset:width}` or `{k}`.
#[derive(Clone, Copy)]
pub(super) struct Braces {
    pub offset: Bits,
    pub width: Option<Bits>,
}

impl Braces {
    /// There is no operand if it names a register that is not a data register.
    pub fn into_operand(self) -> Option<Operand<Expr>> {
        let split = |bits| match bits {
            Bits::Register(Register::Data(number)) => Some((Some(number), Expr::Int(0))),
            Bits::Register(_) => None,
            Bits::Immediate(expr) | Bits::Bare(expr) => Some((None, expr)),
        };
        let (register, value) = split(self.offset)?;
        Some(match self.width.map(split) {
            Some(width) => Operand { mode: Mode::BitField(register, width?.0), value, second: width?.1 },
            None => Operand::new(Mode::Factor(register), value),
        })
    }
}

/// All that the grammar gives.
pub(super) struct Parsed {
    pub plain: Plain,
    pub braces: Option<Braces>,
}

impl Parsed {
    pub fn new(plain: Plain, braces: Option<Braces>) -> Self {
        Self { plain, braces }
    }
}
