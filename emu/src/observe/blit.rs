//! The memory that a blit covers, worked out from its registers.

use std::ops::Range;

use super::Blit;
use crate::agnus::blitter::{D, DESC, LINE, SHIFT, USEA};
use crate::memory::ADDRESS_MASK;
use crate::ranges::hull;

impl Blit {
    pub(super) fn is_line(&self) -> bool {
        self.bltcon1 & LINE != 0
    }

    pub(super) fn uses(&self, channel: usize) -> bool {
        self.bltcon0 & USEA >> channel != 0
    }

    pub(super) fn is_shifted(&self) -> bool {
        (self.bltcon0 | self.bltcon1) >> SHIFT != 0
    }

    /// Bytes from the start of one row to the start of the next, in the blit's direction.
    pub(super) fn stride(&self, channel: usize) -> i32 {
        2 * self.width as i32 + i32::from(self.modulos[channel] & !1)
    }

    /// One row of an area blit. What would lie below address 0 is cut off.
    fn row(&self, channel: usize, row: u32) -> Range<u32> {
        let (pointer, bytes) = (self.pointers[channel] & ADDRESS_MASK, 2 * self.width as i32);
        let offset = self.stride(channel) * row as i32;
        let start = if self.bltcon1 & DESC == 0 { offset } else { 2 - bytes - offset };
        pointer.saturating_add_signed(start)..pointer.saturating_add_signed(start + bytes)
    }

    /// From the lowest address of an area blit's channel to the highest.
    pub(super) fn extent(&self, channel: usize) -> Range<u32> {
        hull(&self.row(channel, 0), &self.row(channel, self.height.saturating_sub(1)))
    }

    /// Nothing for a line, whose words are reported one by one.
    pub(super) fn rows_written(&self) -> impl Iterator<Item = Range<u32>> {
        let rows = if self.uses(D) && !self.is_line() { self.height } else { 0 };
        (0..rows).map(|row| self.row(D, row))
    }
}
