//! The copper.
//!
//! It takes a step on every other colour clock, starting on an even one. Nearly every step needs a slot
//! that no bitplane has, even those that leave it to the blitter or the CPU. MOVE takes two steps, both
//! fetches. WAIT and SKIP take two more, and a WAIT that has slept takes another to wake.

use super::Position;
use crate::registers::{self, *};

/// In the first word of WAIT and SKIP, and in the second word of SKIP.
const FLAG: u16 = 1;
/// In the second word of WAIT and SKIP: the blitter need not have finished.
const BFD: u16 = 1 << 15;

/// The copper's horizontal counter is ahead by this much, and wraps that much earlier.
const LEAD: u8 = 2;
/// A line has an odd number of clocks. The copper wastes this slot, and uses the next in its place.
pub const WASTED_SLOT: u8 = 0xe0;

/// What the copper does with its next slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    /// Asks for the bus after the CPU has strobed `COPJMPx`.
    Request,
    /// Spends a slot on the jump that begins each frame.
    Restart,
    First,
    Second,
    /// Takes in a WAIT or SKIP.
    Decode,
    Compare,
    /// Sleeps until the beam has reached the position of its WAIT.
    AwaitBeam,
    AwaitBlitter,
    /// Fetches the word after a MOVE to `COPJMPx`, for nothing.
    Overrun,
    /// Loads its program counter from the location register.
    Jump,
    /// It met a register that it may not write, and rests until it is restarted.
    #[default]
    Halted,
}

#[derive(Clone, Debug, Default)]
pub struct Copper {
    pub step: Step,
    pub pc: u32,
    pub instruction: [u16; 2],
    pub locations: [u32; 2],
    /// The location register that was jumped through last.
    list: usize,
    /// DMA has been off since the frame began, so the program counter still follows that register.
    pub dormant: bool,
    dangerous: bool,
    skipping: bool,
}

impl Copper {
    /// Restarts from the location register numbered `list`.
    pub fn jump(&mut self, list: usize, step: Step) {
        (self.list, self.pc, self.step) = (list, self.locations[list], step);
        (self.instruction, self.skipping) = ([0; 2], false);
    }

    pub fn write(&mut self, offset: u16, value: u16) {
        match offset {
            COPCON => self.dangerous = value & CDANG != 0,
            COP1LCH..=COP2LCL => {
                let list = usize::from(offset >= COP2LCH);
                registers::set_pointer_half(&mut self.locations[list], offset, value);
                if self.dormant && list == self.list {
                    self.pc = self.locations[list];
                }
            }
            _ => {}
        }
    }

    /// Whether the next step can use this slot, if it is free.
    #[inline]
    pub fn is_in_phase(&self, h: u8) -> bool {
        h.is_multiple_of(2) || !matches!(self.step, Step::Request | Step::AwaitBeam)
    }

    /// Whether the next step has to wait for a free slot.
    #[inline]
    pub fn needs_slot(&self, blitting: bool) -> bool {
        match self.step {
            Step::Overrun => false,
            Step::Compare => !blitting || self.instruction[1] & (BFD | FLAG) != 0,
            _ => true,
        }
    }

    #[inline]
    pub fn uses_bus(&self) -> bool {
        matches!(self.step, Step::First | Step::Second | Step::Overrun | Step::Restart)
    }

    /// Takes the next step. `word` is the one at `pc`, if the step [uses the bus](Self::uses_bus).
    /// Gives the register and value of a MOVE that is complete.
    #[inline(always)]
    pub fn advance(&mut self, word: u16, beam: Position, blitting: bool) -> Option<(u16, u16)> {
        let (first, second) = (self.instruction[0], self.instruction[1]);
        let blitter_holds = blitting && second & BFD == 0;
        self.step = match self.step {
            Step::First => {
                self.skipping = first & second & FLAG != 0 && self.has_reached(beam) && !blitter_holds;
                (self.instruction[0], self.pc) = (word, self.pc.wrapping_add(2));
                Step::Second
            }
            Step::Second => {
                (self.instruction[1], self.pc) = (word, self.pc.wrapping_add(2));
                if first & FLAG == 0 {
                    return self.finish_move(first & 0x1fe, word);
                }
                Step::Decode
            }
            Step::Decode => Step::Compare,
            Step::Compare if second & FLAG != 0 => Step::First,
            Step::Compare | Step::AwaitBeam | Step::AwaitBlitter if blitter_holds => Step::AwaitBlitter,
            Step::Compare | Step::AwaitBeam | Step::AwaitBlitter if !self.has_reached(beam) => {
                Step::AwaitBeam
            }
            Step::Compare | Step::AwaitBeam | Step::AwaitBlitter | Step::Request | Step::Restart => {
                Step::First
            }
            Step::Overrun => Step::Jump,
            Step::Jump => {
                self.jump(usize::from(first & 0x1fe == COPJMP2), Step::First);
                Step::First
            }
            Step::Halted => Step::Halted,
        };
        None
    }

    /// Takes both steps of a MOVE that follows a MOVE, and neither jumps nor halts.
    #[inline]
    pub fn take_move(&mut self, instruction: [u16; 2]) -> (u16, u16) {
        (self.instruction, self.pc, self.skipping) = (instruction, self.pc.wrapping_add(4), false);
        (instruction[0] & 0x1fe, instruction[1])
    }

    #[inline]
    fn finish_move(&mut self, register: u16, value: u16) -> Option<(u16, u16)> {
        let lowest = if self.dangerous { BLTCON0 } else { COP1LCH };
        self.step = match register {
            _ if register < lowest => Step::Halted,
            COPJMP1 | COPJMP2 if !self.skipping => Step::Overrun,
            _ => Step::First,
        };
        (register >= lowest && !self.skipping).then_some((register, value))
    }

    /// The position of the WAIT or SKIP and its mask, each as line and colour clock.
    #[inline]
    fn target(&self) -> ([u8; 2], [u8; 2]) {
        let mask = (self.instruction[1] | BFD) & !FLAG;
        ((self.instruction[0] & mask).to_be_bytes(), mask.to_be_bytes())
    }

    #[inline]
    fn has_reached(&self, beam: Position) -> bool {
        let (target, [v_mask, h_mask]) = self.target();
        let h = beam.h.checked_sub(WASTED_SLOT).unwrap_or(beam.h + LEAD);
        [beam.v as u8 & v_mask, h & h_mask] >= target
    }

    /// The first colour clock from here to the end of the line at which a sleeping WAIT is satisfied.
    #[inline]
    pub fn waking_clock(&self, from: Position) -> Option<u8> {
        let ([v, h], [v_mask, _]) = self.target();
        match (from.v as u8 & v_mask).cmp(&v) {
            std::cmp::Ordering::Less => None,
            std::cmp::Ordering::Greater => Some(from.h),
            std::cmp::Ordering::Equal => (from.h.max(h.saturating_sub(LEAD))..=WASTED_SLOT)
                .find(|&h| self.has_reached(Position { h, ..from })),
        }
    }
}
