//! Sizes and addressing modes.

use std::ops::BitOr;

use smallvec::SmallVec;

use super::register::{Keyword, Register, RegisterList};

/// The size of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// `.b`
    Byte,
    /// `.w`
    Word,
    /// `.l`
    Long,
    /// `.q`
    Quad,
    /// `.s`: single precision
    Single,
    /// `.d`: double precision
    Double,
    /// `.x`: extended precision
    Extended,
    /// `.p`: packed decimal
    Packed,
}

impl Size {
    const ALL: [(Self, u8, u8); 8] = [
        (Self::Byte, b'b', 1),
        (Self::Word, b'w', 2),
        (Self::Long, b'l', 4),
        (Self::Quad, b'q', 8),
        (Self::Single, b's', 4),
        (Self::Double, b'd', 8),
        (Self::Extended, b'x', 12),
        (Self::Packed, b'p', 12),
    ];

    /// The size that a letter stands for, in any case.
    #[inline]
    pub fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.iter().find(|size| size.1 == letter.to_ascii_lowercase()).map(|size| size.0)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().map(|size| size.0)
    }

    /// The letter after the dot.
    pub fn letter(self) -> char {
        Self::ALL[self as usize].1.into()
    }

    /// How many bytes a value of this size takes.
    #[inline]
    pub fn bytes(self) -> u8 {
        Self::ALL[self as usize].2
    }

    /// Whether it is one of the FPU's four formats.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Single | Self::Double | Self::Extended | Self::Packed)
    }
}

/// The width of a displacement or an absolute address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    /// Not stated, and not chosen yet.
    Auto,
    /// There is no displacement.
    Absent,
    Byte,
    Word,
    Long,
}

impl Width {
    pub fn bytes(self) -> u8 {
        match self {
            Self::Absent => 0,
            Self::Byte => 1,
            Self::Word => 2,
            Self::Auto | Self::Long => 4,
        }
    }
}

/// The register that a displacement is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointer {
    Address(u8),
    Pc,
}

/// An index register, as in `d0.l*4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Index {
    /// From 0 for `d0` to 15 for `a7`.
    pub register: u8,
    pub long: bool,
    /// The scale is 2 to this power.
    pub shift: u8,
    /// Written `zd0`, or left out.
    pub suppressed: bool,
}

impl Index {
    pub const NONE: Self = Self { register: 0, long: false, shift: 0, suppressed: true };
}

/// Where the 68020's memory-indirect modes fetch a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indirection {
    None,
    /// `([base,An,Xn],outer)`
    AfterIndex,
    /// `([base,An],Xn,outer)`
    BeforeIndex,
}

/// Every mode that has an index word. With a byte for its displacement, it is the 68000's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Indexed {
    pub pointer: Pointer,
    /// Written `za0` or `zpc`, or left out.
    pub no_pointer: bool,
    pub index: Index,
    pub indirection: Indirection,
    pub width: Width,
    pub outer_width: Width,
}

impl Indexed {
    /// A pointer, an index and a displacement, with no indirection.
    pub fn plain(pointer: Pointer, index: Index, width: Width) -> Self {
        let (indirection, outer_width) = (Indirection::None, Width::Absent);
        Self { pointer, no_pointer: false, index, indirection, width, outer_width }
    }

    /// Whether a small enough displacement lets it use the brief index word.
    pub fn can_be_brief(self) -> bool {
        !self.no_pointer && !self.index.suppressed && self.indirection == Indirection::None
    }

    pub fn needs_68020(self) -> bool {
        !self.can_be_brief() || self.index.shift > 0 || !matches!(self.width, Width::Auto | Width::Byte)
    }
}

/// The shape of an operand, without its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Register(Register),
    Keyword(Keyword),
    List(RegisterList),
    Indirect(u8),
    PostIncrement(u8),
    PreDecrement(u8),
    Displaced(Pointer, Width),
    Indexed(Indexed),
    Absolute(Width),
    Immediate,
    /// `d0:d1`
    Pair(Register, Register),
    /// `(a0):(a1)`
    IndirectPair(Register, Register),
    /// `{offset:width}`, each a data register or else a value.
    BitField(Option<u8>, Option<u8>),
    /// `{k}`, a data register or else a value.
    Factor(Option<u8>),
}

impl Mode {
    /// Its column in the tables of legal addressing modes.
    #[inline]
    pub fn class(self) -> Modes {
        match self {
            Self::Register(Register::Data(_)) => Modes::DATA,
            Self::Register(Register::Address(_)) => Modes::ADDRESS,
            Self::Register(Register::Float(_)) => Modes::FLOAT,
            Self::Indirect(_) => Modes::INDIRECT,
            Self::PostIncrement(_) => Modes::POST_INCREMENT,
            Self::PreDecrement(_) => Modes::PRE_DECREMENT,
            Self::Displaced(Pointer::Address(_), _) => Modes::DISPLACED,
            Self::Displaced(Pointer::Pc, _) => Modes::PC_DISPLACED,
            Self::Indexed(Indexed { pointer: Pointer::Address(_), .. }) => Modes::INDEXED,
            Self::Indexed(_) => Modes::PC_INDEXED,
            Self::Absolute(Width::Word) => Modes::ABSOLUTE_SHORT,
            Self::Absolute(_) => Modes::ABSOLUTE_LONG,
            Self::Immediate => Modes::IMMEDIATE,
            _ => Modes::NONE,
        }
    }

    /// The mode and register fields of an effective address.
    #[inline]
    pub fn fields(self) -> (u8, u8) {
        let register = match self {
            Self::Register(Register::Float(number)) => return (0, number),
            Self::Register(register) => register.bit() & 7,
            Self::Indirect(number)
            | Self::PostIncrement(number)
            | Self::PreDecrement(number)
            | Self::Displaced(Pointer::Address(number), _)
            | Self::Indexed(Indexed { pointer: Pointer::Address(number), .. }) => number,
            _ => 0,
        };
        let column = self.class().0.trailing_zeros() as u8;
        if column < 7 { (column, register) } else { (7, column - 7) }
    }

    /// Whether it is written in braces, joined to the operand before it.
    pub fn is_braced(self) -> bool {
        matches!(self, Self::BitField(..) | Self::Factor(_))
    }
}

/// A set of addressing modes. The bits are in the order of their encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modes(pub u16);

impl Modes {
    pub const NONE: Self = Self(0);
    pub const DATA: Self = Self(1 << 0);
    pub const ADDRESS: Self = Self(1 << 1);
    pub const INDIRECT: Self = Self(1 << 2);
    pub const POST_INCREMENT: Self = Self(1 << 3);
    pub const PRE_DECREMENT: Self = Self(1 << 4);
    pub const DISPLACED: Self = Self(1 << 5);
    pub const INDEXED: Self = Self(1 << 6);
    pub const ABSOLUTE_SHORT: Self = Self(1 << 7);
    pub const ABSOLUTE_LONG: Self = Self(1 << 8);
    pub const PC_DISPLACED: Self = Self(1 << 9);
    pub const PC_INDEXED: Self = Self(1 << 10);
    pub const IMMEDIATE: Self = Self(1 << 11);
    pub const FLOAT: Self = Self(1 << 12);

    /// How each mode is written, in the order of the bits.
    const NOTATION: [&str; 13] = [
        "Dn", "An", "(An)", "(An)+", "-(An)", "d(An)", "d(An,Xn)", "abs.w", "abs.l", "d(pc)", "d(pc,Xn)",
        "#imm", "FPn",
    ];

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn but(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn notation(self) -> impl Iterator<Item = &'static str> {
        Self::NOTATION
            .into_iter()
            .zip(0..)
            .filter(move |(_, bit)| self.0 >> bit & 1 == 1)
            .map(|(text, _)| text)
    }
}

impl BitOr for Modes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

/// An operand whose values are expressions, or what those are worth, or decoded numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Operand<V> {
    pub mode: Mode,
    /// The immediate, address or displacement, or a bit field's offset.
    pub value: V,
    /// The outer displacement, or a bit field's width.
    pub second: V,
}

impl<V: From<i32>> Operand<V> {
    #[inline]
    pub fn new(mode: Mode, value: V) -> Self {
        Self { mode, value, second: 0.into() }
    }
}

impl<V: From<i32>> From<Mode> for Operand<V> {
    #[inline]
    fn from(mode: Mode) -> Self {
        Self::new(mode, 0.into())
    }
}

pub(crate) type Operands<V> = SmallVec<Operand<V>, 2>;
