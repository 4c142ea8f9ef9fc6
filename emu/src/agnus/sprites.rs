//! Sprite DMA.
//!
//! Each channel has two slots a line. On its stop line it fetches `SPRxPOS` and `SPRxCTL`, which give
//! the next start and stop; from its start line on it fetches `SPRxDATA` and `SPRxDATB`. The end of the
//! vertical blank counts as every channel's stop line.

use super::beam::Beam;
use crate::registers::sprite::{EV8, SV8};
use crate::registers::{self, *};

const FIRST_LINE: u16 = 25;
/// Each channel's two slots among the sixteen.
const SLOTS: [u16; 8] = [3, 3 << 2, 3 << 4, 3 << 6, 3 << 8, 3 << 10, 3 << 12, 3 << 14];

#[derive(Clone, Debug, Default)]
pub struct Sprites {
    pointers: [u32; 8],
    start_lines: [u16; 8],
    stop_lines: [u16; 8],
    /// The slots of the channels that are between their start line and their stop line.
    showing: u16,
    /// When each channel last fetched.
    fetched_at: [u64; 8],
}

impl Sprites {
    #[inline]
    pub fn start_line(&mut self, beam: &Beam, dma_on: bool) {
        if beam.v == FIRST_LINE && dma_on {
            self.stop_lines = [FIRST_LINE; 8];
        }
        if beam.is_on_last_line() {
            self.showing = 0;
        } else {
            self.showing = self.showing_on(beam.v);
        }
    }

    #[inline]
    fn showing_on(&self, v: u16) -> u16 {
        (self.showing | slots_where(&self.start_lines, v)) & !slots_where(&self.stop_lines, v)
    }

    /// The slots that are wanted on this line: two bits for each channel, the lowest for the earliest.
    #[inline]
    pub fn wanted_slots(&self, beam: &Beam) -> u32 {
        if beam.v < FIRST_LINE || beam.is_on_last_line() {
            return 0;
        }
        (self.showing | slots_where(&self.stop_lines, beam.v)).into()
    }

    /// Uses one of the sixteen slots: gives the address to read and the register that takes the word.
    pub fn fetch(&mut self, slot: usize, v: u16, time: u64) -> (u32, u16) {
        let sprite = slot / 2;
        let address = self.pointers[sprite];
        (self.pointers[sprite], self.fetched_at[sprite]) = (address.wrapping_add(2), time);
        let pair = if v == self.stop_lines[sprite] { SPR0POS } else { SPR0DATA };
        (address, pair + (8 * sprite + 2 * (slot % 2)) as u16)
    }

    /// A fetch in the clock before writes its stepped pointer back over the new one.
    pub fn write_pointer(&mut self, offset: u16, value: u16, time: u64) {
        let sprite = usize::from(offset - SPR0PTH) / 4;
        if self.fetched_at[sprite] + 1 != time {
            registers::set_pointer_half(&mut self.pointers[sprite], offset, value);
        }
    }

    /// Listens to a write to one of the registers from `SPR0POS` to `SPR7DATB`, on line `v`.
    pub fn write_control(&mut self, offset: u16, value: u16, v: u16) {
        let sprite = usize::from(offset - SPR0POS) / 8;
        let (start, stop) = (&mut self.start_lines[sprite], &mut self.stop_lines[sprite]);
        match offset - 8 * sprite as u16 {
            SPR0POS => *start = *start & 0x100 | value >> 8,
            SPR0CTL => {
                (*start, *stop) = (*start & 0xff | (value & SV8) << 6, value >> 8 | (value & EV8) << 7)
            }
            _ => return,
        }
        self.showing = self.showing & !SLOTS[sprite] | self.showing_on(v) & SLOTS[sprite];
    }
}

/// The slots of the channels that have this line number.
#[inline]
fn slots_where(lines: &[u16; 8], v: u16) -> u16 {
    lines.iter().zip(SLOTS).fold(0, |all, (&line, slots)| all | slots & u16::from(line == v).wrapping_neg())
}
