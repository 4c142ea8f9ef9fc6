//! Reading an instruction back from its bytes.

use super::code::Code;
use super::cpus::Cpus;
use super::encode::{BIT_FIELD_REGISTER, Encoder, FUNCTION_IMMEDIATE, FUNCTION_REGISTER, index_word};
use super::form::{Field, Form, Slot};
use super::mnemonic::Variant;
use super::operand::{Index, Indexed, Indirection, Mode, Modes, Operand, Operands, Pointer, Size, Width};
use super::operation::{Operation, immediate_length, modes_of};
use super::register::{Register, RegisterList};
use super::select::needs_68020;
use super::table;
use super::target::Target;
use crate::expr::{Address, Base, SectionId, Value};

/// A number in a decoded instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Where it is stored, from the start of the instruction.
    pub offset: u8,
    /// Its size in bytes, or 0 if it is a few bits of the opcode.
    pub width: u8,
    /// What is stored, with its sign extended.
    pub stored: i128,
    /// The address that it leads to, if it is counted from the PC.
    pub target: Option<u32>,
    /// The address register that it is added to, if any.
    pub base: Option<u8>,
}

impl From<i32> for Site {
    fn from(number: i32) -> Self {
        Self { offset: 0, width: 0, stored: number.into(), target: None, base: None }
    }
}

/// One decoded instruction. It displays as source text.
#[derive(Clone, Debug)]
pub struct Disassembled {
    /// Its length in bytes.
    pub length: usize,
    /// The CPUs that have it.
    pub cpus: Cpus,
    pub(super) address: u32,
    pub(super) variant: &'static Variant,
    pub(super) size: Size,
    pub(super) operands: Operands<Site>,
}

/// Decodes the instruction that the bytes start with, if one of the CPUs has it.
///
/// ```
/// use hunker_assembler::isa::{Cpus, disassemble};
///
/// let branch = disassemble(&[0x66, 0xfc], 0x1000, Cpus::M68000).unwrap();
/// assert_eq!(branch.to_string(), "bne.s   $ffe");
/// assert!(disassemble(&[0x49, 0xc0], 0, Cpus::M68000).is_none());
/// assert_eq!(disassemble(&[0x49, 0xc0], 0, Cpus::EVERY).unwrap().cpus.to_string(), "68020 or later");
/// ```
pub fn disassemble(bytes: &[u8], address: u32, cpus: Cpus) -> Option<Disassembled> {
    let mut padded = [0; 8];
    padded.iter_mut().zip(bytes).for_each(|(to, &byte)| *to = byte);
    table::forms().find_map(|form| {
        let length = 2 * usize::from(form.words);
        let opcode = u64::from_be_bytes(padded) >> (64 - 8 * length);
        let matches =
            opcode & (form.ones | form.zeros) == form.ones && form.cpus.meets(cpus) && length <= bytes.len();
        matches.then(|| Decoder { bytes, length, address, cpus, opcode }.decode(form))?
    })
}

impl Disassembled {
    /// Its mnemonic, without the size.
    pub fn name(&self) -> &'static str {
        self.variant.mnemonic.name()
    }

    /// Whether it may branch, jump or call.
    pub fn jumps(&self) -> bool {
        matches!(self.variant.form.slots.last(), Some(Slot::Destination))
            || matches!(self.name(), "jmp" | "jsr")
    }

    /// Whether the instruction after it may run next.
    pub fn goes_on(&self) -> bool {
        !matches!(self.name(), "bra" | "jmp" | "rts" | "rte" | "rtr" | "rtd" | "illegal")
    }

    /// Its numbers that fill whole bytes, which are those that a relocation can apply to.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.operands.iter().flat_map(|operand| [operand.value, operand.second]).filter(|site| site.width > 0)
    }

    /// Whether its text, assembled for these CPUs without optimisation, gives these bytes. It does
    /// not if they have bits set that the CPU ignores.
    pub fn assembles_to(&self, bytes: &[u8], cpus: Cpus) -> bool {
        let value = |site: Site| match site.target {
            Some(address) => Value::Int(address as i32),
            None if site.width > 4 => Value::Wide(site.stored),
            None => Value::Int(site.stored as i32),
        };
        let operands = self.operands.iter().map(|it| Operand {
            mode: it.mode,
            value: value(it.value),
            second: value(it.second),
        });
        let size = self.variant.form.stated(self.size);
        let Some((variant, size)) = self.variant.mnemonic.select(size, &modes_of(&self.operands), cpus)
        else {
            return false;
        };
        let operation = &Operation { variant, size, operands: operands.collect() };
        let here = Address { base: Base::Fixed(SectionId(0)), offset: self.address as i32 };
        let code = &mut Code::default();
        Encoder { operation, sized: true, target: &Target::plain(cpus), here, code }.encode();
        code.bytes == bytes && code.problems.iter().all(|problem| problem.kind.is_warning())
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    /// How many have been read.
    length: usize,
    address: u32,
    cpus: Cpus,
    opcode: u64,
}

impl Decoder<'_> {
    fn decode(mut self, form: &'static Form) -> Option<Disassembled> {
        let variant = Variant::of(form, self.field(form.family_field) as u8)?;
        let size = match form.sizes {
            [] => Size::Word,
            sizes => sizes.iter().find(|&&(_, code)| u32::from(code) == self.field(form.size_field))?.0,
        };
        let mut operands = Operands::new();
        for (&slot, &(small, capital)) in form.slots.iter().zip(&form.fields) {
            operands.push(self.operand(slot, small, capital)?);
        }
        let immediate = immediate_length(size, operands.last().map(|last| last.mode));
        for ((slot, operand), (small, _)) in form.slots.iter().zip(&mut operands).zip(form.fields) {
            match slot {
                Slot::Ea(_) => self.extension(operand, size, immediate)?,
                Slot::Destination if small.width > 0 => operand.value = self.relative(self.site(1, 1)?, 2),
                Slot::Destination => {
                    operand.value = self.displacement(Pointer::Pc, size.bytes(), self.length)?
                }
                _ => {}
            }
        }
        let modes = modes_of(&operands);
        (form.accepts(&modes, self.cpus) && form.registers_hold(size, &modes)).then_some(())?;
        let mut cpus = variant.mnemonic.cpus_with(form.stated(size), &modes)?;
        if modes.iter().any(|&mode| needs_68020(mode)) && cpus.meets(Cpus::M68010) {
            cpus = Cpus::FROM_68020;
        }
        Some(Disassembled { length: self.length, cpus, address: self.address, variant, size, operands })
    }

    fn field(&self, field: Field) -> u32 {
        field.extract(self.opcode)
    }

    /// An operand, as far as the opcode words tell.
    fn operand(&self, slot: Slot, small: Field, capital: Field) -> Option<Operand<Site>> {
        let (first, second) = (self.field(small), self.field(capital));
        let number = |number: u32| Operand::new(Mode::Immediate, (number as i32).into());
        let signed = ((first << (32 - small.width.max(1))) as i32 >> (32 - small.width.max(1))) as u32;
        let register = |modes: Modes, number: u32| match modes {
            Modes::FLOAT => Register::Float(number as u8),
            _ => Register::from_bit(number as u8),
        };
        let list = |kind: RegisterList, mask: u32| match mask {
            0 => number(0),
            _ => Mode::List(kind.with_mask(mask as u16)).into(),
        };
        Some(match slot {
            Slot::Ea(modes) if capital.width == 0 => {
                mode_in_column(modes.0.trailing_zeros(), first as u8)?.into()
            }
            Slot::Ea(_) if second < 7 => mode_in_column(second, first as u8)?.into(),
            Slot::Ea(_) => mode_in_column(Some(7 + first).filter(|&column| column < 12)?, 0)?.into(),
            Slot::Twice(modes) => Mode::Register(register(modes, (first == second).then_some(first)?)).into(),
            Slot::Number(..=-1, _) => number(signed),
            Slot::Number(1, most) if first == 0 => number(most as u32),
            Slot::Number(..) => number(first),
            Slot::Destination => Mode::Absolute(Width::Auto).into(),
            Slot::Pair(modes) => Mode::Pair(register(modes, first), register(modes, second)).into(),
            Slot::IndirectPair => {
                Mode::IndirectPair(Register::from_bit(first as u8), Register::from_bit(second as u8)).into()
            }
            Slot::List(kind) => list(kind, first),
            Slot::ReversedList(kind) => list(kind, first.reverse_bits() >> (32 - small.width)),
            Slot::OneOf(kind) if first.count_ones() == 1 => {
                Mode::Register(kind.with_mask(first as u16).registers().next()?).into()
            }
            Slot::OneOf(_) => return None,
            Slot::FunctionCode if first & FUNCTION_IMMEDIATE != 0 => number(first ^ FUNCTION_IMMEDIATE),
            Slot::FunctionCode if first & FUNCTION_REGISTER != 0 => {
                Mode::Register(Register::Data(first as u8 & 7)).into()
            }
            Slot::Special(_) | Slot::FunctionCode => {
                Mode::Keyword(slot.specials().iter().find(|special| u32::from(special.code) == first)?.name)
                    .into()
            }
            Slot::BitField => {
                let in_register = |bits: u32| (bits & BIT_FIELD_REGISTER != 0).then_some(bits as u8 & 7);
                let width = if second == 0 { 32 } else { second as i32 };
                let mode = Mode::BitField(in_register(first), in_register(second));
                Operand { mode, value: (first as i32).into(), second: width.into() }
            }
            Slot::StaticFactor => Operand::new(Mode::Factor(None), (signed as i32).into()),
            Slot::DynamicFactor => Mode::Factor(Some(first as u8)).into(),
        })
    }

    fn extension(&mut self, operand: &mut Operand<Site>, size: Size, immediate: u8) -> Option<()> {
        match operand.mode {
            Mode::Immediate if size == Size::Byte => {
                operand.value = self.next(1).and_then(|_| self.next(1))?
            }
            Mode::Immediate => operand.value = self.next(immediate)?,
            Mode::Absolute(width) => operand.value = self.next(width.bytes())?,
            Mode::Displaced(pointer, _) => operand.value = self.displacement(pointer, 2, self.length)?,
            Mode::Indexed(Indexed { pointer, .. }) => *operand = self.indexed(pointer)?,
            _ => {}
        }
        Some(())
    }

    fn indexed(&mut self, pointer: Pointer) -> Option<Operand<Site>> {
        use index_word::*;
        let origin = self.length;
        let word = self.next(2)?.stored as u16;
        // The 68000 ignores the bits that later CPUs use.
        let word = if self.cpus.meets(Cpus::FROM_68020) { word } else { word & !(3 << SCALE_SHIFT | FULL) };
        let index = Index {
            register: (word >> REGISTER_SHIFT) as u8,
            long: word & LONG != 0,
            shift: (word >> SCALE_SHIFT & 3) as u8,
            suppressed: word & FULL != 0 && word & NO_INDEX != 0,
        };
        let mut indexed = Indexed::plain(pointer, index, Width::Byte);
        if word & FULL == 0 {
            self.length -= 1;
        } else {
            let width = |code: u16| {
                [None, Some(Width::Absent), Some(Width::Word), Some(Width::Long)][usize::from(code & 3)]
            };
            indexed.no_pointer = word & NO_POINTER != 0;
            indexed.width = width(word >> WIDTH_SHIFT)?;
            indexed.outer_width = width(word).unwrap_or(Width::Absent);
            indexed.indirection = match (width(word), word & INDEX_LAST != 0) {
                (None, false) => Indirection::None,
                (Some(_), false) => Indirection::AfterIndex,
                (Some(_), true) if !index.suppressed => Indirection::BeforeIndex,
                _ => return None,
            };
        }
        let value = self.displacement(pointer, indexed.width.bytes(), origin)?;
        Some(Operand { mode: Mode::Indexed(indexed), value, second: self.next(indexed.outer_width.bytes())? })
    }

    fn displacement(&mut self, pointer: Pointer, width: u8, origin: usize) -> Option<Site> {
        let site = self.next(width)?;
        Some(match pointer {
            Pointer::Pc => self.relative(site, origin),
            Pointer::Address(register) => Site { base: Some(register), ..site },
        })
    }

    fn relative(&self, site: Site, origin: usize) -> Site {
        Site {
            target: Some(self.address.wrapping_add(origin as u32).wrapping_add(site.stored as u32)),
            ..site
        }
    }

    fn next(&mut self, width: u8) -> Option<Site> {
        let site = self.site(self.length, width)?;
        self.length += usize::from(width);
        Some(site)
    }

    fn site(&self, offset: usize, width: u8) -> Option<Site> {
        let bytes = self.bytes.get(offset..offset + usize::from(width))?;
        let sign = if bytes.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
        let stored = bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte));
        Some(Site { offset: offset as u8, width, stored, target: None, base: None })
    }
}

/// The mode that has this bit in [`Modes`].
fn mode_in_column(column: u32, register: u8) -> Option<Mode> {
    let indexed = |pointer| Mode::Indexed(Indexed::plain(pointer, Index::NONE, Width::Byte));
    let modes = [
        Mode::Register(Register::Data(register)),
        Mode::Register(Register::Address(register)),
        Mode::Indirect(register),
        Mode::PostIncrement(register),
        Mode::PreDecrement(register),
        Mode::Displaced(Pointer::Address(register), Width::Word),
        indexed(Pointer::Address(register)),
        Mode::Absolute(Width::Word),
        Mode::Absolute(Width::Long),
        Mode::Displaced(Pointer::Pc, Width::Word),
        indexed(Pointer::Pc),
        Mode::Immediate,
        Mode::Register(Register::Float(register)),
    ];
    modes.get(column as usize).copied()
}
