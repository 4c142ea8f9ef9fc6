//! Writing an operation as bytes and fixups, and checking that each value fits.

use std::ops::RangeInclusive;

use super::code::{Code, Fixup, FixupKind};
use super::cpus::Cpus;
use super::form::Slot;
use super::operand::{Index, Indexed, Indirection, Mode, Operand, Pointer, Size, Width};
use super::operation::{Operation, modes_of};
use super::problem::{Leniency, ProblemKind, Quantity, Translation};
use super::register::{Register, RegisterList};
use super::select::place_of;
use super::target::{Switch, Target};
use crate::expr::{Address, Base, FloatFormat, Value, float_bytes};

/// The fields of an index word.
pub(super) mod index_word {
    pub const REGISTER_SHIFT: u16 = 12;
    pub const LONG: u16 = 1 << 11;
    pub const SCALE_SHIFT: u16 = 9;
    pub const FULL: u16 = 1 << 8;
    pub const NO_POINTER: u16 = 1 << 7;
    pub const NO_INDEX: u16 = 1 << 6;
    pub const WIDTH_SHIFT: u16 = 4;
    pub const INDEX_LAST: u16 = 1 << 2;
}

/// In a bit field's offset or width, the bit that makes it a register.
pub(super) const BIT_FIELD_REGISTER: u32 = 1 << 5;
/// The marks of a function code that is in a data register, and of one that is immediate.
pub(super) const FUNCTION_REGISTER: u32 = 1 << 3;
pub(super) const FUNCTION_IMMEDIATE: u32 = 1 << 4;

fn signed(bytes: u8) -> RangeInclusive<i64> {
    let half = 1 << (8 * bytes - 1);
    -half..=half - 1
}

fn signed_or_not(bytes: u8) -> RangeInclusive<i64> {
    *signed(bytes).start()..=(1 << (8 * bytes)) - 1
}

/// Appends one operation to the code of an instruction.
pub(super) struct Encoder<'a> {
    pub operation: &'a Operation,
    /// Whether the source gave the size.
    pub sized: bool,
    pub target: &'a Target,
    /// The address of the first byte of the code.
    pub here: Address,
    pub code: &'a mut Code,
}

impl Encoder<'_> {
    pub fn encode(&mut self) {
        let Operation { variant, size, operands } = self.operation;
        let form = variant.form;
        let mut opcode = form.ones
            | form.family_field.insert(variant.code.into())
            | form.size_field.insert(form.size_code(*size).unwrap_or(0).into())
            | form.coprocessor_field.insert(self.target.fpu_id.into());
        let start = self.code.bytes.len();
        let length = 2 * usize::from(form.words);
        self.code.bytes.resize(start + length, 0);
        for (position, (&slot, operand)) in form.slots.iter().zip(operands).enumerate() {
            let (small, capital) = form.fields[position];
            let (first, second) = Fields { encoder: self, position, start }.of(slot, operand, small.width);
            opcode |= small.insert(first) | capital.insert(second);
        }
        self.code.bytes[start..start + length].copy_from_slice(&opcode.to_be_bytes()[8 - length..]);
    }
}

/// Encodes one operand.
struct Fields<'a, 'b> {
    encoder: &'a mut Encoder<'b>,
    position: usize,
    /// Where the operation starts in the code.
    start: usize,
}

impl Fields<'_, '_> {
    /// Writes the operand's extension words, and gives its two fields of the opcode.
    #[inline]
    fn of(&mut self, slot: Slot, operand: &Operand<Value>, bits: u8) -> (u32, u32) {
        let number = |register: Register| u32::from(register.bit());
        match (slot, operand.mode) {
            (Slot::Ea(_), mode) => {
                self.extension(operand);
                let (mode, register) = mode.fields();
                (register.into(), mode.into())
            }
            (Slot::Destination, _) => (self.destination(operand.value), 0),
            (Slot::Number(least, most), _) => (self.embedded(operand.value, least..=most), 0),
            (Slot::List(_) | Slot::OneOf(_), _) => (self.mask(operand, bits, false), 0),
            (Slot::ReversedList(_), _) => (self.mask(operand, bits, true), 0),
            (Slot::Twice(_), Mode::Register(register)) => (number(register), number(register)),
            (_, Mode::Pair(first, second) | Mode::IndirectPair(first, second)) => {
                if first == second && matches!(self.encoder.operation.name(), "divsl" | "divul") {
                    self.report(ProblemKind::Loose(Leniency::OneResult));
                }
                (number(first), number(second))
            }
            (_, Mode::Keyword(name)) => {
                let special = slot.specials().iter().find(|special| special.name == name);
                (special.map_or(0, |special| special.code.into()), 0)
            }
            (_, Mode::BitField(offset, width)) => {
                let mut part = |register: Option<u8>, value, most| match register {
                    Some(register) => BIT_FIELD_REGISTER | u32::from(register),
                    None => self.embedded(value, 0..=most) % 32,
                };
                (part(offset, operand.value, 31), part(width, operand.second, 32))
            }
            (_, Mode::Factor(Some(register))) => (register.into(), 0),
            (_, Mode::Factor(None)) => (self.embedded(operand.value, -64..=63), 0),
            (_, Mode::Register(register)) => (FUNCTION_REGISTER | number(register), 0),
            _ => {
                let most = if self.encoder.target.is(Cpus::M68851) { 15 } else { 7 };
                (FUNCTION_IMMEDIATE | self.embedded(operand.value, 0..=most), 0)
            }
        }
    }

    #[inline]
    fn extension(&mut self, operand: &Operand<Value>) {
        let value = operand.value;
        match operand.mode {
            Mode::Immediate => self.immediate(value),
            Mode::Absolute(width) => {
                self.check_access(value, width);
                let range = if width == Width::Word { signed(2) } else { signed(4) };
                self.absolute(value, width.bytes(), Quantity::ShortAddress, range);
            }
            Mode::Displaced(pointer, _) => {
                if pointer == Pointer::Pc {
                    self.check_alignment(value);
                }
                self.displacement(value, pointer, 2, self.encoder.code.bytes.len(), true);
            }
            Mode::Indexed(indexed) => self.indexed(indexed, operand),
            _ => {}
        }
    }

    fn indexed(&mut self, indexed: Indexed, operand: &Operand<Value>) {
        use index_word::*;
        let origin = self.encoder.code.bytes.len();
        let flag = |flag, set: bool| if set { flag } else { 0 };
        let Index { register, long, shift, suppressed } = indexed.index;
        let word = u16::from(register) << REGISTER_SHIFT | flag(LONG, long) | u16::from(shift) << SCALE_SHIFT;
        if indexed.width == Width::Byte {
            self.put((word >> 8).into(), 1);
        } else {
            let width_code = |width: Width| u16::from(width.bytes()) / 2 + 1;
            let outer = match indexed.indirection {
                Indirection::None => 0,
                Indirection::AfterIndex => width_code(indexed.outer_width),
                Indirection::BeforeIndex => width_code(indexed.outer_width) | flag(INDEX_LAST, !suppressed),
            };
            let absent = flag(NO_POINTER, indexed.no_pointer) | flag(NO_INDEX, suppressed);
            self.put((word | FULL | absent | width_code(indexed.width) << WIDTH_SHIFT | outer).into(), 2);
        }
        if indexed.width != Width::Absent {
            let small_data =
                self.encoder.target.has(Switch::ExtendedSmallData) && indexed.width == Width::Word;
            self.displacement(operand.value, indexed.pointer, indexed.width.bytes(), origin, small_data);
        }
        if indexed.outer_width != Width::Absent {
            let bytes = indexed.outer_width.bytes();
            self.absolute(operand.second, bytes, Quantity::Displacement, signed(bytes));
        }
    }

    /// `origin` is where the PC points, and `small_data` whether the mode can address small data.
    fn displacement(&mut self, value: Value, pointer: Pointer, bytes: u8, origin: usize, small_data: bool) {
        let target = self.encoder.target;
        match (pointer, value) {
            (Pointer::Pc, Value::Int(_)) if !matches!(self.encoder.here.base, Base::Fixed(_)) => {
                let strict = target.has(Switch::NoDirectPc);
                self.report(if strict {
                    ProblemKind::NeedsLabel
                } else {
                    ProblemKind::Loose(Leniency::DirectPc)
                });
                self.absolute(value, bytes, Quantity::Displacement, signed(bytes));
            }
            (Pointer::Pc, _) => {
                let (distance, _) = self.distance(value, bytes, origin, self.encoder.code.bytes.len());
                self.check(distance.into(), Quantity::Displacement, signed(bytes));
                self.put(distance, bytes);
            }
            (Pointer::Address(register), Value::Address(address)) if value.absolute().is_none() => {
                let is_near = small_data && target.small_data == Some(register);
                let kind = if is_near { FixupKind::SmallData } else { FixupKind::Absolute };
                if let Base::External(_) = address.base {
                    self.check(address.offset.into(), Quantity::Displacement, signed(bytes));
                } else if bytes == 1 {
                    self.report(ProblemKind::NotConstant);
                }
                let is_misplaced = bytes == 1 && target.has(Switch::Faults);
                if is_misplaced {
                    self.report(ProblemKind::Translated(Translation::Fault));
                }
                self.fix(kind, address, bytes, self.encoder.code.bytes.len() - usize::from(is_misplaced));
                self.put(address.offset, bytes);
            }
            _ => self.absolute(value, bytes, Quantity::Displacement, signed(bytes)),
        }
    }

    /// Writes a branch's displacement, or gives it if it is a byte, which goes in the opcode.
    fn destination(&mut self, value: Value) -> u32 {
        let bytes = self.encoder.operation.size.bytes();
        let origin = self.encoder.code.bytes.len();
        let field = if bytes == 1 { self.start + 1 } else { origin };
        let (distance, known) = self.distance(value, bytes, origin, field);
        if known && !signed(bytes).contains(&distance.into()) {
            self.report(ProblemKind::BranchRange { distance, bytes });
        } else if known
            && bytes == 1
            && (distance == 0 || distance == -1 && self.encoder.target.is(Cpus::FROM_68020))
        {
            self.report(ProblemKind::ShortBranch(distance as i8));
        } else if known && distance % 2 != 0 {
            self.report(ProblemKind::OddAddress);
        }
        if bytes > 1 {
            self.put(distance, bytes);
        }
        distance as u32
    }

    /// How far a value is from `origin`, and whether that is known before linking.
    fn distance(&mut self, value: Value, bytes: u8, origin: usize, field: usize) -> (i32, bool) {
        let here = self.encoder.here;
        match value {
            Value::Address(address) if address.base != here.base && value.absolute().is_none() => {
                let offset = address.offset.wrapping_add(field as i32 - origin as i32);
                self.fix(FixupKind::PcRelative, Address { offset, ..address }, bytes, field);
                (offset, false)
            }
            Value::Address(_) | Value::Int(_) | Value::Wide(_) => {
                (value.number().wrapping_sub(here.offset).wrapping_sub(origin as i32), true)
            }
            _ => (self.reject(value, ProblemKind::Relocation) as i32, false),
        }
    }

    fn immediate(&mut self, value: Value) {
        let size = self.encoder.operation.size;
        let length = self.encoder.operation.immediate_length();
        if let Value::Float(number) = value {
            let format = match (size, length) {
                (Size::Packed, _) => FloatFormat::Packed,
                (Size::Extended, _) => FloatFormat::Extended,
                (Size::Double | Size::Quad, _) => FloatFormat::Double,
                (_, 4) => FloatFormat::Single,
                _ => return self.wide(value, length),
            };
            return self.encoder.code.bytes.extend(float_bytes(number, format));
        }
        if length > 4 || size == Size::Single {
            return self.wide(value, length);
        }
        if size == Size::Byte {
            // The upper half of the word is zero, unless a number that does not fit spills into it.
            let spill = value.absolute().filter(|&number| !signed_or_not(1).contains(&number.into()));
            self.put(spill.unwrap_or(0) >> 8, 1);
        }
        self.absolute(value, size.bytes(), Quantity::Immediate, signed_or_not(size.bytes()));
    }

    /// Writes an integer bit for bit, which is how exact floating-point constants are given.
    fn wide(&mut self, value: Value, bytes: u8) {
        let bits = value.wide().unwrap_or_else(|| self.reject(value, ProblemKind::NotConstant).into());
        self.encoder.code.bytes.extend(&bits.to_be_bytes()[16 - usize::from(bytes)..]);
    }

    /// Writes a number, or an address for the loader to complete.
    #[inline]
    fn absolute(&mut self, value: Value, bytes: u8, what: Quantity, range: RangeInclusive<i64>) {
        let (here, field) = (self.encoder.here, self.encoder.code.bytes.len());
        let mut number = value.number();
        match value {
            Value::Int(_) | Value::Wide(_) | Value::Address(Address { base: Base::Fixed(_), .. }) => {}
            Value::Address(address) => self.fix(FixupKind::Absolute, address, bytes, field),
            Value::Relative(address, from) if Base::Section(from) == here.base => {
                number = number.wrapping_add(here.offset).wrapping_add(field as i32);
                self.fix(FixupKind::PcRelative, Address { offset: number, ..address }, bytes, field);
            }
            _ => _ = self.reject(value, ProblemKind::Relocation),
        }
        match value {
            Value::Wide(wide) if what == Quantity::Immediate => {
                self.check(wide.clamp(i64::MIN.into(), i64::MAX.into()) as i64, what, range);
            }
            _ => self.check(number.into(), what, range),
        }
        self.put(number, bytes);
    }

    /// A number that goes inside the opcode.
    fn embedded(&mut self, value: Value, range: RangeInclusive<i32>) -> u32 {
        let Some(number) = value.absolute() else { return self.reject(value, ProblemKind::NotConstant) };
        let (least, most) = range.into_inner();
        self.check(number.into(), Quantity::Embedded, least.into()..=most.into());
        if least < 0 && (-least..=most).contains(&number) && !self.encoder.sized {
            self.report(ProblemKind::Loose(Leniency::SignExtended(number + 2 * least)));
        }
        // Unchecked, a count that is out of range becomes 8.
        if least == 1 && !(least..=most).contains(&number) { 0 } else { number as u32 }
    }

    /// A register list's bits. A mask that is written with `#` goes in as it stands.
    fn mask(&mut self, operand: &Operand<Value>, bits: u8, reversed: bool) -> u32 {
        let mask = match operand.mode {
            Mode::List(list) => list.mask().into(),
            Mode::Register(register) => RegisterList::from(register).mask().into(),
            _ => self.embedded(operand.value, 0..=(1 << bits) - 1),
        };
        if reversed && operand.mode != Mode::Immediate { mask.reverse_bits() >> (32 - bits) } else { mask }
    }

    fn check_access(&mut self, value: Value, width: Width) {
        let switch = if width == Width::Word { Switch::WarnShort } else { Switch::WarnLong };
        if self.encoder.target.has(switch) && matches!(value, Value::Int(_)) && self.reaches_memory() {
            self.report(ProblemKind::AbsoluteAccess(8 * width.bytes()));
        }
        self.check_alignment(value);
    }

    #[inline]
    fn check_alignment(&mut self, value: Value) {
        if value.number() % 2 == 0 {
            return;
        }
        let Encoder { operation, target, .. } = self.encoder;
        let matters = match value {
            Value::Address(Address { base: Base::External(_), .. }) => false,
            Value::Address(_) if !target.is(Cpus::FROM_68020) => true,
            _ => target.has(Switch::WarnUnaligned),
        };
        if matters && operation.size != Size::Byte && self.reaches_memory() {
            self.report(ProblemKind::OddAddress);
        }
    }

    fn reaches_memory(&self) -> bool {
        !matches!(self.encoder.operation.name(), "lea" | "pea")
    }

    #[inline]
    fn check(&mut self, value: i64, what: Quantity, range: RangeInclusive<i64>) {
        let target = self.encoder.target;
        if !range.contains(&value) && target.checks_ranges() {
            let excused = target.warns_of_ranges() && what != Quantity::Embedded;
            let (least, most) = (*range.start() as i32, *range.end() as u32);
            self.report(ProblemKind::Range { what, value, least, most, excused });
        }
    }

    /// Reports a value that the field cannot hold, and gives the zero that stands in for it.
    fn reject(&mut self, value: Value, if_address: ProblemKind) -> u32 {
        self.report(if matches!(value, Value::Float(_)) { ProblemKind::Float } else { if_address });
        0
    }

    #[cold]
    fn report(&mut self, kind: ProblemKind) {
        let at = place_of(&modes_of(&self.encoder.operation.operands), self.position);
        self.encoder.code.problems.push(kind.at(at));
    }

    fn fix(&mut self, kind: FixupKind, address: Address, width: u8, field: usize) {
        let fixup = Fixup { offset: field as u8, width, kind, base: address.base, addend: address.offset };
        self.encoder.code.fixups.push(fixup);
    }

    #[inline]
    fn put(&mut self, number: i32, bytes: u8) {
        self.encoder.code.bytes.extend_from_slice(&number.to_be_bytes()[4 - usize::from(bytes)..]);
    }
}
