//! The CPU as the watcher sees it, and what kind of instruction comes next.

/// The CPU between two instructions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// The address of the next instruction.
    pub pc: u32,
    /// Its first word.
    pub opcode: u16,
    /// False if an interrupt comes first, or the CPU is stopped.
    pub executes: bool,
    /// `a7`.
    pub sp: u32,
    /// Whether `a7` is the supervisor's.
    pub supervisor: bool,
    /// The time.
    pub now: u64,
}

impl Step {
    #[inline]
    pub(super) fn is_bsr(&self) -> bool {
        self.opcode & 0xff00 == 0x6100
    }

    #[inline]
    pub(super) fn is_jsr(&self) -> bool {
        self.opcode & 0xffc0 == 0x4e80
    }

    #[inline]
    pub(super) fn is_jmp(&self) -> bool {
        self.opcode & 0xffc0 == 0x4ec0
    }

    #[inline]
    pub(super) fn is_dbcc(&self) -> bool {
        self.opcode & 0xf0f8 == 0x50c8
    }

    #[inline]
    pub(super) fn is_stop(&self) -> bool {
        self.opcode == 0x4e72
    }

    /// `rts`, `rte`, `rtr`, `unlk`, or any instruction whose source is `(a7)+`.
    pub(super) fn pops(&self) -> bool {
        matches!(self.opcode, 0x4e73 | 0x4e75 | 0x4e77 | 0x4e58..=0x4e5f) || self.opcode & 0x3f == 0x1f
    }

    /// Whether the next instruction is `dbcc`, or adds to a data register or takes from it.
    #[inline]
    pub(super) fn counts(&self) -> bool {
        let is_quick = self.opcode & 0xf038 == 0x5000 && self.opcode & 0xc0 != 0xc0;
        let is_immediate = self.opcode & 0xfd38 == 0x0400;
        let is_sum = self.opcode & 0xb100 == 0x9000 && self.opcode & 0xc0 != 0xc0;
        self.executes && (self.is_dbcc() || is_quick || is_immediate || is_sum)
    }
}
