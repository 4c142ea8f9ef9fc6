//! What an expression can be worth.

/// A symbol, numbered by whoever keeps the symbol table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

/// A section, numbered by whoever keeps the sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SectionId(pub u32);

/// What an address is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// The start of a section, which the loader places.
    Section(SectionId),
    /// Address zero, for a label in a section that `org` placed. It works as a number too.
    Fixed(SectionId),
    /// A symbol that the linker supplies, or one that is not defined yet.
    External(SymbolId),
}

/// A place in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// What the offset is counted from.
    pub base: Base,
    /// The distance from the base, in bytes.
    pub offset: i32,
}

/// The value of an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A number. Arithmetic is signed and wraps at 32 bits.
    Int(i32),
    /// A number that was written with more than 32 bits, or in a 64-bit or wider context.
    Wide(i128),
    /// A floating-point number.
    Float(f64),
    /// A label or an external symbol, plus or minus a number.
    Address(Address),
    /// An address minus the start of another section, as in `external-*`. From within that
    /// section, a PC-relative relocation can express it.
    Relative(Address, SectionId),
    /// Arithmetic on an address that no relocation can express, such as `label>>16`. The number is
    /// what it would give if every section started at zero.
    Unrelocatable(i32),
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Int(number)
    }
}

impl Value {
    /// The value as a 32-bit number, if it is the same wherever the program is loaded.
    #[inline]
    pub fn absolute(self) -> Option<i32> {
        match self {
            Self::Int(number) | Self::Address(Address { base: Base::Fixed(_), offset: number }) => {
                Some(number)
            }
            Self::Wide(number) => Some(number as i32),
            _ => None,
        }
    }

    /// The value as a 32-bit number, as if every base were zero. A fraction is cut off.
    #[inline]
    pub fn number(self) -> i32 {
        match self {
            Self::Int(number) | Self::Unrelocatable(number) => number,
            Self::Address(address) | Self::Relative(address, _) => address.offset,
            Self::Wide(number) => number as i32,
            Self::Float(number) => number as i64 as i32,
        }
    }

    /// The value as an integer of any width, if it is the same wherever the program is loaded.
    pub fn wide(self) -> Option<i128> {
        match self {
            Self::Wide(number) => Some(number),
            _ => self.absolute().map(i128::from),
        }
    }

    /// The value as a floating-point number, if it is the same wherever the program is loaded.
    pub fn float(self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(number),
            _ => self.wide().map(|number| number as f64),
        }
    }
}
