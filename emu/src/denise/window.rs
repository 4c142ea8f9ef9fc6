//! The left and right edges of the display window.
//!
//! A flip-flop opens when the pixel counter equals HSTART and closes when it equals HSTOP. The counter
//! runs from 2 to $1c7, so an edge outside that range does not come, and the window stays as it was.
//! Only in the first lines of a frame does nothing reset it, so that it passes through all 512 values.

use std::ops::Range;

use super::RIGHT;
use super::scene::{overlap, position};
use crate::registers::DIWSTRT;

/// The values of the pixel counter.
pub const COUNTER: Range<usize> = 2..0x1c8;

/// Pixels from the bus cycle of a write to the first comparison with the new value.
const WRITE_DELAY: usize = 2;
/// The colour clock at which the border closes again. Words that arrive earlier belong to the row above.
const HSYNC: u8 = 0x12;
/// Pixels from the first write of `BPL1DAT` in a line to the end of the border.
const BORDER_DELAY: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    hstart: usize,
    hstop: usize,
    is_open: bool,
    /// How far the counter has been followed in this line.
    reached: usize,
    /// The border stays until planes arrive, even in an open window.
    unblanked: Range<usize>,
}

impl Default for Window {
    fn default() -> Self {
        Self { hstart: 0x81, hstop: 0x1c1, is_open: false, reached: 0, unblanked: 0..0 }
    }
}

impl Window {
    /// The first pixel that can show on a line whose planes arrive at these colour clocks.
    #[inline]
    pub fn border_end(loaded_at: &[u8]) -> usize {
        loaded_at.iter().find(|&&h| h >= HSYNC).map_or(RIGHT, |&h| position(h) + BORDER_DELAY)
    }

    /// After those first lines, an HSTART of 0 or 1 has come later than any HSTOP.
    pub fn begin_frame(&mut self) {
        self.is_open |= self.hstart < COUNTER.start;
    }

    #[inline]
    pub fn begin_line(&mut self, border_end: usize) {
        (self.reached, self.unblanked) = (COUNTER.start, border_end..RIGHT);
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn write(&mut self, x: usize, register: u16, value: u16, open: &mut Vec<Range<usize>>) {
        self.count_to((x + WRITE_DELAY).min(COUNTER.end), open);
        match register {
            DIWSTRT => self.hstart = usize::from(value & 0xff),
            _ => self.hstop = usize::from(value & 0xff) + 0x100,
        }
    }

    #[inline]
    pub fn end_line(&mut self, open: &mut Vec<Range<usize>>) {
        self.count_to(COUNTER.end, open);
        // The counter starts again before the picture ends.
        let early_start = self.hstart + COUNTER.len();
        if (COUNTER.end..RIGHT).contains(&early_start) {
            self.pass(early_start, open);
            self.is_open = true;
        }
        self.pass(RIGHT, open);
    }

    #[inline(always)]
    fn count_to(&mut self, end: usize, open: &mut Vec<Range<usize>>) {
        for (edge, opens) in [(self.hstart, true), (self.hstop, false)] {
            if (self.reached..end).contains(&edge) {
                self.pass(edge, open);
                self.is_open = opens;
            }
        }
        self.pass(end, open);
    }

    /// Moves on to `end` with no edge on the way, and notes the pixels that show.
    #[inline]
    fn pass(&mut self, end: usize, open: &mut Vec<Range<usize>>) {
        let shown = overlap(&(self.reached..end), &self.unblanked);
        if self.is_open && !shown.is_empty() {
            open.push(shown);
        }
        self.reached = end;
    }
}
