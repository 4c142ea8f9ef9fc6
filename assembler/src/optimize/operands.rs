//! Choosing each operand's mode and width, where the source left them open.

use super::{Context, Effect, fits_byte, fits_word};
use crate::expr::{Address, Base, Value};
use crate::isa::form::Slot;
use crate::isa::operand::{Index, Indexed, Mode, Modes, Pointer, Width};
use crate::isa::operation::Operation;
use crate::isa::target::Switch;
use crate::isa::{Cpus, Problem};

/// What is known of a displacement when its width is chosen.
#[derive(Clone, Copy)]
enum Extent {
    Number(i32),
    /// The distance to a label, which changes if the displacement is left out.
    Distance(i32),
    /// The address of a label, which takes 32 bits.
    Label,
    /// The linker will fill in whatever field it finds.
    Linked,
}

impl Context<'_> {
    #[inline]
    pub(super) fn narrow_operands(&self, operation: &mut Operation, warnings: &mut Vec<Problem>) {
        let form = operation.form();
        for (position, (slot, operand)) in form.slots.iter().zip(&mut operation.operands).enumerate() {
            let &Slot::Ea(legal) = slot else { continue };
            // Only a first operand is made PC-relative, and its extension word follows the opcode.
            let origin = 2 * i32::from(form.words);
            let legal = if position == 0 { legal } else { legal.but(Modes::PC_DISPLACED) };
            let (mode, example) = match operand.mode {
                Mode::Absolute(Width::Auto) => self.absolute(operand.value, legal, origin),
                Mode::Displaced(pointer, Width::Auto) => {
                    self.displaced(pointer, operand.value, legal, origin)
                }
                Mode::Indexed(indexed) => {
                    (Mode::Indexed(self.indexed(indexed, operand.value, operand.second, origin)), None)
                }
                _ => continue,
            };
            operand.mode = mode;
            if let Some(example) = example {
                self.announce(example, Effect::Same, warnings);
            }
        }
    }

    fn absolute(&self, value: Value, legal: Modes, origin: i32) -> (Mode, Option<&'static str>) {
        if self.is_short_address(value) && legal.meets(Modes::ABSOLUTE_SHORT) {
            return (Mode::Absolute(Width::Word), Some("4 → 4.w"));
        }
        if let Value::Address(address) = value {
            if let Some(register) =
                self.small_data_register(address).filter(|_| legal.meets(Modes::DISPLACED))
            {
                return (Mode::Displaced(Pointer::Address(register), Width::Word), Some("label → label(a4)"));
            }
            let is_near = address.base == self.here.base && fits_word(self.distance(address.offset, origin));
            if is_near && self.has(Switch::PcRelative) && legal.meets(Modes::PC_DISPLACED) {
                return (Mode::Displaced(Pointer::Pc, Width::Word), Some("label → label(pc)"));
            }
        }
        (Mode::Absolute(Width::Long), None)
    }

    #[inline]
    pub(super) fn is_short_address(&self, value: Value) -> bool {
        self.has(Switch::ShortAddresses) && value.absolute().is_some_and(fits_word)
    }

    fn small_data_register(&self, address: Address) -> Option<u8> {
        let switch =
            if matches!(address.base, Base::External(_)) { Switch::General } else { Switch::SmallData };
        self.target.small_data.filter(|_| self.has(switch) && self.symbols.is_small_data(address.base))
    }

    fn displaced(
        &self,
        pointer: Pointer,
        value: Value,
        legal: Modes,
        origin: i32,
    ) -> (Mode, Option<&'static str>) {
        let needs_long = match (pointer, self.extent(pointer, value, origin)) {
            (Pointer::Address(register), Extent::Number(0)) => {
                if self.has(Switch::Displacements) && legal.meets(Modes::INDIRECT) {
                    return (Mode::Indirect(register), Some("0(a0) → (a0)"));
                }
                false
            }
            (_, Extent::Number(number) | Extent::Distance(number)) => !fits_word(number),
            (Pointer::Address(register), Extent::Label) => self.target.small_data != Some(register),
            _ => false,
        };
        if needs_long && self.is(Cpus::FROM_68020) && legal.meets(Modes::INDEXED) {
            return (Mode::Indexed(Indexed::plain(pointer, Index::NONE, Width::Long)), None);
        }
        (Mode::Displaced(pointer, Width::Word), None)
    }

    fn indexed(&self, mut indexed: Indexed, value: Value, outer: Value, origin: i32) -> Indexed {
        if indexed.width == Width::Auto {
            let extent = self.extent(indexed.pointer, value, origin);
            indexed.width = match extent {
                _ if !self.is(Cpus::FROM_68020) => Width::Byte,
                Extent::Number(number) | Extent::Distance(number)
                    if indexed.can_be_brief() && fits_byte(number) =>
                {
                    Width::Byte
                }
                Extent::Linked if indexed.can_be_brief() => Width::Byte,
                Extent::Linked if indexed.pointer == Pointer::Pc => Width::Word,
                _ => self.full_width(extent, Switch::BaseDisplacements),
            };
        }
        if indexed.outer_width == Width::Auto {
            let extent = outer.absolute().map_or(Extent::Label, Extent::Number);
            indexed.outer_width = self.full_width(extent, Switch::OuterDisplacements);
        }
        indexed
    }

    fn full_width(&self, extent: Extent, may_drop: Switch) -> Width {
        match extent {
            Extent::Number(0) if self.has(may_drop) => Width::Absent,
            Extent::Number(number) | Extent::Distance(number) if fits_word(number) => Width::Word,
            _ => Width::Long,
        }
    }

    fn extent(&self, pointer: Pointer, value: Value, origin: i32) -> Extent {
        let is_placed = matches!(self.here.base, Base::Fixed(_));
        match (pointer, value, value.absolute()) {
            (Pointer::Pc, Value::Int(number), _) if !is_placed => Extent::Number(number),
            (Pointer::Pc, _, Some(address)) => Extent::Distance(self.distance(address, origin)),
            // vasm measures to a label of another section as if both started at zero.
            (Pointer::Pc, Value::Address(address @ Address { base: Base::Section(_), .. }), _) => {
                Extent::Distance(self.distance(address.offset, origin))
            }
            (.., Some(number)) => Extent::Number(number),
            (Pointer::Pc, ..)
            | (
                _,
                Value::Address(Address { base: Base::External(_), .. })
                | Value::Relative(Address { base: Base::External(_), .. }, _),
                _,
            ) => Extent::Linked,
            _ => Extent::Label,
        }
    }

    /// From `origin` bytes into the instruction to an offset in its section.
    #[inline]
    pub(super) fn distance(&self, offset: i32, origin: i32) -> i32 {
        offset.wrapping_sub(self.here.offset).wrapping_sub(origin)
    }
}
