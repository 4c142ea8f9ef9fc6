//! What a row of the instruction table says, and the notation that it is written in.
//!
//! A pattern spells the opcode words bit by bit. The letters `a` to `d` are the fields of the first
//! to the fourth operand, and a capital is that operand's other field: an effective address is
//! `AAAaaa`, mode then register. `s` is the size, `k` the member of a family and `i` the
//! coprocessor id. Extension words follow in the order of the operands.

use super::cpus::Cpus;
use super::operand::{Mode, Modes, Size, Width};
use super::register::{Keyword, Register, RegisterList};

/// Adjacent bits of the opcode words, which are handled as one number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    shift: u8,
    pub width: u8,
}

impl Field {
    #[inline]
    pub fn insert(self, value: u32) -> u64 {
        (u64::from(value) & self.mask()) << self.shift
    }

    pub fn extract(self, words: u64) -> u32 {
        (words >> self.shift & self.mask()) as u32
    }

    fn mask(self) -> u64 {
        (1 << self.width) - 1
    }
}

/// Where a pattern has a letter.
const fn field(pattern: &str, letter: u8) -> Field {
    let bits = bits_where(pattern, letter);
    Field { shift: (bits.trailing_zeros() % 64) as u8, width: bits.count_ones() as u8 }
}

const fn bits_where(pattern: &str, letter: u8) -> u64 {
    let (mut bits, mut rest) = (0, pattern.as_bytes());
    while let [first, others @ ..] = rest {
        if *first != b' ' {
            bits = bits << 1 | (*first == letter) as u64;
        }
        rest = others;
    }
    bits
}

/// A special register, with its number and the CPUs on which it has that number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Special {
    pub name: Keyword,
    pub code: u16,
    pub cpus: Cpus,
}

pub(crate) const fn special(name: &str, code: u16, cpus: Cpus) -> Special {
    Special { name: Keyword::new(name.as_bytes()).expect("the table's names are short"), code, cpus }
}

/// The registers that can give the MMU a function code.
const FUNCTION_REGISTERS: &[Special] = &[special("sfc", 0, Cpus::EVERY), special("dfc", 1, Cpus::EVERY)];

/// What one operand of a form may be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot {
    /// One of these modes. Its fields may be narrow or missing where the modes leave no choice.
    Ea(Modes),
    /// A register that goes in both fields.
    Twice(Modes),
    /// `#n`, inside the opcode words, from the first bound to the second.
    Number(i32, i32),
    /// The destination of a branch. The displacement has the operation's size.
    Destination,
    /// Two registers, as in `d0:d1`.
    Pair(Modes),
    /// `(Rn):(Rn)`
    IndirectPair,
    /// A list of this kind, which may hold these registers.
    List(RegisterList),
    /// The same, with the lowest register in the highest bit.
    ReversedList(RegisterList),
    /// One register of this list, encoded as a list.
    OneOf(RegisterList),
    /// One of these special registers.
    Special(&'static [Special]),
    /// The MMU's address space: `sfc`, `dfc`, a data register or `#n`.
    FunctionCode,
    /// `{offset:width}`
    BitField,
    /// `{#k}`
    StaticFactor,
    /// `{Dn}`
    DynamicFactor,
}

impl Slot {
    /// Whether an operand of this shape fits, on one of these CPUs.
    #[inline]
    pub fn accepts(self, mode: Mode, cpus: Cpus) -> bool {
        match (self, mode) {
            (Self::Ea(modes) | Self::Twice(modes), _) => modes.meets(mode.class()),
            (Self::Pair(modes), Mode::Pair(first, second)) => {
                [first, second].iter().all(|&register| modes.meets(Mode::Register(register).class()))
            }
            (Self::OneOf(legal), Mode::Register(register)) => Self::holds(legal, register.into()),
            (Self::List(legal) | Self::ReversedList(legal), _) => match mode {
                Mode::Register(register) => Self::holds(legal, register.into()),
                Mode::List(list) => Self::holds(legal, list) || list.mask() == 0,
                // A mask, which may be a list that is defined further down.
                Mode::Immediate | Mode::Absolute(Width::Auto) => !matches!(legal, RegisterList::Control(_)),
                _ => false,
            },
            (_, Mode::Keyword(name)) => {
                self.specials().iter().any(|register| register.name == name && register.cpus.meets(cpus))
            }
            (Self::FunctionCode, Mode::Immediate | Mode::Register(Register::Data(_)))
            | (Self::Number(..), Mode::Immediate)
            | (Self::Destination, Mode::Absolute(_))
            | (Self::IndirectPair, Mode::IndirectPair(..))
            | (Self::BitField, Mode::BitField(..))
            | (Self::StaticFactor, Mode::Factor(None))
            | (Self::DynamicFactor, Mode::Factor(Some(_))) => true,
            _ => false,
        }
    }

    /// The special registers that it takes.
    pub fn specials(self) -> &'static [Special] {
        match self {
            Self::Special(registers) => registers,
            Self::FunctionCode => FUNCTION_REGISTERS,
            _ => &[],
        }
    }

    fn holds(legal: RegisterList, list: RegisterList) -> bool {
        legal.is_like(list) && list.mask() & !legal.mask() == 0
    }

    /// Every way to write it.
    pub fn notation(self) -> Vec<String> {
        let one = match self {
            Self::Ea(modes) | Self::Twice(modes) => return modes.notation().map(String::from).collect(),
            Self::Special(registers) => return registers.iter().map(|it| it.name.to_string()).collect(),
            Self::OneOf(list) => return list.registers().map(|it| it.to_string()).collect(),
            Self::FunctionCode => return ["sfc", "dfc", "Dn", "#0..15"].map(String::from).into(),
            Self::Number(least, most) => format!("#{least}..{most}"),
            Self::Pair(modes) => modes.notation().map(|it| format!("{it}:{it}")).collect(),
            Self::List(list) | Self::ReversedList(list) => match list {
                RegisterList::General(_) => "Rn/Rn-Rn".into(),
                RegisterList::Float(_) => "FPn/FPn-FPn".into(),
                RegisterList::Control(_) => list.to_string(),
            },
            Self::Destination => "label".into(),
            Self::IndirectPair => "(Rn):(Rn)".into(),
            Self::BitField => "{offset:width}".into(),
            Self::StaticFactor => "{#k}".into(),
            Self::DynamicFactor => "{Dn}".into(),
        };
        vec![one]
    }
}

/// The sizes of a form with their codes in the `s` field. The first is the default.
pub(crate) type Sizes = &'static [(Size, u8)];

/// What can stand for the `*` in a form's name, with its code in the `k` field. Of two with one
/// code, the disassembler uses the first.
pub(crate) type Family = &'static [(&'static str, u8)];

/// One row of the instruction table.
#[derive(Debug)]
pub(crate) struct Form {
    /// Its mnemonic, then any others that choose it too.
    pub names: &'static str,
    pub family: Family,
    pub sizes: Sizes,
    pub slots: &'static [Slot],
    pub cpus: Cpus,
    /// What its name should have been, if this one is accepted only with a warning.
    pub meant: Option<&'static str>,
    /// The number of opcode words.
    pub words: u8,
    /// The bits that are 1 in every instruction of this form, and those that are 0.
    pub ones: u64,
    pub zeros: u64,
    /// The small and the capital letter of each operand.
    pub fields: [(Field, Field); 4],
    pub size_field: Field,
    pub family_field: Field,
    pub coprocessor_field: Field,
}

/// A form that every CPU has.
pub(crate) const fn form(names: &'static str, sizes: Sizes, slots: &'static [Slot], pattern: &str) -> Form {
    let bits = pattern.len() - (pattern.len() / 5);
    assert!(bits.is_multiple_of(16), "a pattern is whole words, in groups of four bits");
    Form {
        names,
        family: &[("", 0)],
        sizes,
        slots,
        cpus: Cpus::FROM_68000,
        meant: None,
        words: (bits / 16) as u8,
        ones: bits_where(pattern, b'1'),
        zeros: bits_where(pattern, b'0'),
        fields: [
            (field(pattern, b'a'), field(pattern, b'A')),
            (field(pattern, b'b'), field(pattern, b'B')),
            (field(pattern, b'c'), field(pattern, b'C')),
            (field(pattern, b'd'), field(pattern, b'D')),
        ],
        size_field: field(pattern, b's'),
        family_field: field(pattern, b'k'),
        coprocessor_field: field(pattern, b'i'),
    }
}

impl Form {
    /// The same form, for these CPUs only.
    pub const fn on(self, cpus: Cpus) -> Self {
        Self { cpus, ..self }
    }

    /// The same form, as a misnomer for another.
    pub const fn meaning(self, name: &'static str) -> Self {
        Self { meant: Some(name), ..self }
    }

    /// The same form, for each member of a family.
    pub const fn of(self, family: Family) -> Self {
        Self { family, ..self }
    }

    /// Whether operands of these shapes fit, on one of these CPUs.
    #[inline]
    pub fn accepts(&self, modes: &[Mode], cpus: Cpus) -> bool {
        self.slots.len() == modes.len()
            && self.slots.iter().zip(modes).all(|(slot, &mode)| slot.accepts(mode, cpus))
    }

    /// The size that is meant when none is written. An unsized form works in words.
    pub fn default_size(&self) -> Size {
        self.sizes.first().map_or(Size::Word, |&(size, _)| size)
    }

    /// The size as a source would state it: not at all, for an unsized form.
    pub fn stated(&self, size: Size) -> Option<Size> {
        (!self.sizes.is_empty()).then_some(size)
    }

    /// The code of a size, if the form has it.
    #[inline]
    pub fn size_code(&self, size: Size) -> Option<u8> {
        self.sizes.iter().find(|&&(known, _)| known == size).map(|&(_, code)| code)
    }

    /// Whether each effective address can hold a value of this size: an address register cannot
    /// hold a byte, and no register more than a long.
    #[inline]
    pub fn registers_hold(&self, size: Size, modes: &[Mode]) -> bool {
        modes.iter().zip(&self.fields).all(|(mode, (_, mode_field))| match mode {
            Mode::Register(Register::Address(_)) if mode_field.width == 3 => matches!(size.bytes(), 2 | 4),
            Mode::Register(Register::Data(_)) if mode_field.width == 3 => size.bytes() <= 4,
            _ => true,
        })
    }
}
