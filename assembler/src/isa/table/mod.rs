//! The instruction table. [`form`](super::form) explains the notation.
//!
//! The assembler takes the first form that fits, and so does the disassembler.

mod float;
mod integer;
mod system;

use super::form::{Form, Sizes, Slot};
use super::operand::{Modes, Size};

/// Every form of every instruction.
pub(crate) fn forms() -> impl Iterator<Item = &'static Form> {
    integer::FORMS.iter().chain(system::FORMS).chain(float::FORMS)
}

// The categories of addressing modes in Motorola's manual.
const CONTROL_ALTERABLE: Modes = Modes::INDIRECT
    .and(Modes::DISPLACED)
    .and(Modes::INDEXED)
    .and(Modes::ABSOLUTE_SHORT)
    .and(Modes::ABSOLUTE_LONG);
const PC_RELATIVE: Modes = Modes::PC_DISPLACED.and(Modes::PC_INDEXED);
const CONTROL: Modes = CONTROL_ALTERABLE.and(PC_RELATIVE);
const MEMORY_ALTERABLE: Modes = CONTROL_ALTERABLE.and(Modes::POST_INCREMENT).and(Modes::PRE_DECREMENT);
const DATA_ALTERABLE: Modes = MEMORY_ALTERABLE.and(Modes::DATA);
const MEMORY: Modes = MEMORY_ALTERABLE.and(PC_RELATIVE).and(Modes::IMMEDIATE);
const DATA: Modes = MEMORY.and(Modes::DATA);

const ANY: Slot = Slot::Ea(DATA.and(Modes::ADDRESS));
const ALTERABLE: Slot = Slot::Ea(DATA_ALTERABLE.and(Modes::ADDRESS));
const READ_DATA: Slot = Slot::Ea(DATA);
const WRITE_DATA: Slot = Slot::Ea(DATA_ALTERABLE);
const READ_MEMORY: Slot = Slot::Ea(MEMORY);
const WRITE_MEMORY: Slot = Slot::Ea(MEMORY_ALTERABLE);
const READ_CONTROL: Slot = Slot::Ea(CONTROL);
const WRITE_CONTROL: Slot = Slot::Ea(CONTROL_ALTERABLE);
const RESTORE_FROM: Slot = Slot::Ea(CONTROL.and(Modes::POST_INCREMENT));
const SAVE_TO: Slot = Slot::Ea(CONTROL_ALTERABLE.and(Modes::PRE_DECREMENT));

const DN: Slot = Slot::Ea(Modes::DATA);
const AN: Slot = Slot::Ea(Modes::ADDRESS);
const RN: Slot = Slot::Ea(Modes::DATA.and(Modes::ADDRESS));
const INDIRECT: Slot = Slot::Ea(Modes::INDIRECT);
const POST: Slot = Slot::Ea(Modes::POST_INCREMENT);
const PRE: Slot = Slot::Ea(Modes::PRE_DECREMENT);
const IMMEDIATE: Slot = Slot::Ea(Modes::IMMEDIATE);
const WORD: Slot = Slot::Number(0, 0xffff);
const LABEL: Slot = Slot::Destination;

const UNSIZED: Sizes = &[];
const B: Sizes = &[(Size::Byte, 0)];
const W: Sizes = &[(Size::Word, 0)];
const L: Sizes = &[(Size::Long, 0)];
const WL: Sizes = &[(Size::Word, 0), (Size::Long, 1)];
const BWL: Sizes = &[(Size::Word, 1), (Size::Byte, 0), (Size::Long, 2)];

/// A set of modes as the manual names it: the largest category within it, and the rest.
#[cfg(test)]
pub(super) fn category(modes: Modes) -> String {
    let categories = [
        (DATA.and(Modes::ADDRESS), "any"),
        (DATA, "data"),
        (MEMORY, "memory"),
        (DATA_ALTERABLE.and(Modes::ADDRESS), "alterable"),
        (DATA_ALTERABLE, "data alterable"),
        (MEMORY_ALTERABLE, "memory alterable"),
        (CONTROL, "control"),
        (CONTROL_ALTERABLE, "control alterable"),
    ];
    let (within, name) =
        categories.into_iter().find(|(category, _)| category.but(modes) == Modes::NONE).unwrap();
    [name].into_iter().chain(modes.but(within).notation()).collect::<Vec<_>>().join(" or ")
}
