//! Registers, and lists of them.

use std::fmt;

/// A register that an operand can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// `d0` to `d7`
    Data(u8),
    /// `a0` to `a7`
    Address(u8),
    /// `fp0` to `fp7`
    Float(u8),
    /// `fpiar`, `fpsr` and `fpcr`, numbered 0 to 2
    Control(u8),
}

/// The FPU's control registers, by their number.
const CONTROL_REGISTERS: [&str; 3] = ["fpiar", "fpsr", "fpcr"];

impl Register {
    /// The data or address register with this name, in any case.
    #[inline]
    pub fn general(name: &[u8]) -> Option<Self> {
        let &[first, second] = name else { return None };
        match (first.to_ascii_lowercase(), second.to_ascii_lowercase()) {
            (b'd', digit @ b'0'..=b'7') => Some(Self::Data(digit - b'0')),
            (b'a', digit @ b'0'..=b'7') => Some(Self::Address(digit - b'0')),
            (b'f', b'p') => Some(Self::Address(6)),
            (b's', b'p') => Some(Self::Address(7)),
            _ => None,
        }
    }

    /// The FPU register with this name, in any case.
    pub(crate) fn of_fpu(name: &[u8]) -> Option<Self> {
        if let [b'f' | b'F', b'p' | b'P', digit @ b'0'..=b'7'] = name {
            return Some(Self::Float(digit - b'0'));
        }
        let number = CONTROL_REGISTERS.iter().position(|known| name.eq_ignore_ascii_case(known.as_bytes()));
        number.map(|number| Self::Control(number as u8))
    }

    /// Whether the name is a register in the operands of any instruction, and so cannot be a label's.
    pub fn is_reserved(name: &[u8]) -> bool {
        Self::general(name).is_some() || Keyword::new(name).is_some_and(Keyword::is_reserved)
    }

    /// The data or address register that has this bit in a list.
    pub(crate) fn from_bit(bit: u8) -> Self {
        if bit < 8 { Self::Data(bit) } else { Self::Address(bit & 7) }
    }

    /// Its bit in a list, which is also how extension words name it.
    pub(crate) fn bit(self) -> u8 {
        match self {
            Self::Address(number) => 8 + number,
            Self::Data(number) | Self::Float(number) | Self::Control(number) => number,
        }
    }
}

/// A set of registers of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterList {
    /// `d0` is bit 0 and `a7` is bit 15.
    General(u16),
    /// `fp0` is bit 0.
    Float(u16),
    /// `fpiar` is bit 0, `fpsr` bit 1 and `fpcr` bit 2.
    Control(u16),
}

impl RegisterList {
    /// One bit for each register.
    pub fn mask(self) -> u16 {
        let (Self::General(mask) | Self::Float(mask) | Self::Control(mask)) = self;
        mask
    }

    /// A list of the same kind with other registers.
    pub(crate) fn with_mask(self, mask: u16) -> Self {
        match self {
            Self::General(_) => Self::General(mask),
            Self::Float(_) => Self::Float(mask),
            Self::Control(_) => Self::Control(mask),
        }
    }

    /// Whether both lists hold the same kind of register.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self.with_mask(0) == other.with_mask(0)
    }

    /// The registers, lowest first.
    pub(crate) fn registers(self) -> impl Iterator<Item = Register> {
        (0..16).filter(move |bit| self.mask() >> bit & 1 == 1).map(move |bit| match self {
            Self::General(_) => Register::from_bit(bit),
            Self::Float(_) => Register::Float(bit),
            Self::Control(_) => Register::Control(bit),
        })
    }
}

impl From<Register> for RegisterList {
    fn from(register: Register) -> Self {
        let mask = 1 << register.bit();
        match register {
            Register::Data(_) | Register::Address(_) => Self::General(mask),
            Register::Float(_) => Self::Float(mask),
            Register::Control(_) => Self::Control(mask),
        }
    }
}

/// The name of a special register or a cache, such as `sr` or `vbr`. What it means depends on
/// the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Keyword([u8; 5]);

impl Keyword {
    /// The name in lower case, if it is short enough to be one.
    pub const fn new(name: &[u8]) -> Option<Self> {
        let mut letters = [0; 5];
        if name.len() > letters.len() {
            return None;
        }
        let mut at = 0;
        while at < name.len() {
            letters[at] = name[at].to_ascii_lowercase();
            at += 1;
        }
        Some(Self(letters))
    }

    /// Whether it is a register for every instruction, and so never a symbol.
    pub fn is_reserved(self) -> bool {
        matches!(&self.0, b"sr\0\0\0" | b"ccr\0\0" | b"usp\0\0")
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(String::from_utf8_lossy(&self.0).trim_end_matches('\0'))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Address(7) => f.write_str("sp"),
            Self::Data(number) => write!(f, "d{number}"),
            Self::Address(number) => write!(f, "a{number}"),
            Self::Float(number) => write!(f, "fp{number}"),
            Self::Control(number) => f.write_str(CONTROL_REGISTERS.get(usize::from(number)).unwrap_or(&"")),
        }
    }
}

impl fmt::Display for RegisterList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let registers: Vec<Register> = self.registers().collect();
        let follows = |before: &Register, after: &Register| {
            !matches!(after, Register::Address(0) | Register::Control(_)) && before.bit() + 1 == after.bit()
        };
        let runs = registers.chunk_by(follows).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(Register::to_string).collect(),
        });
        f.write_str(&runs.collect::<Vec<_>>().join("/"))
    }
}
