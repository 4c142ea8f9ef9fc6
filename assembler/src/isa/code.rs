//! What an instruction assembles to.

use super::problem::Problem;
use crate::expr::Base;

/// A field that the linker or the loader must complete. The field already holds `addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixup {
    /// Where the field starts, from the start of the instruction.
    pub offset: u8,
    /// Its size in bytes: 1, 2 or 4.
    pub width: u8,
    /// How it is completed.
    pub kind: FixupKind,
    /// The section or symbol whose address is added.
    pub base: Base,
    /// The distance from the base.
    pub addend: i32,
}

/// How a field is completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    /// base + addend
    Absolute,
    /// base + addend - the address of the field
    PcRelative,
    /// base + addend - the small data pointer
    SmallData,
}

/// What [`Instruction::encode`](super::Instruction::encode) gives. Keep one and pass it again and
/// again; each call empties it.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// The machine code.
    pub bytes: Vec<u8>,
    /// Its relocations, in order.
    pub fixups: Vec<Fixup>,
    /// Errors and warnings.
    pub problems: Vec<Problem>,
}

impl Code {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.fixups.clear();
        self.problems.clear();
    }
}
