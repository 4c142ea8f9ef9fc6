//! The beam counters.

use super::LINE_CLOCKS;

const LOF: u16 = 1 << 15;
const SHORT_FRAME_LINES: u16 = 312;

/// The counters that the CPU reads run this many colour clocks ahead of the DMA slots.
pub const COUNTER_LEAD: u8 = 5;
/// The line number that the CPU reads steps this many colour clocks after its horizontal count wraps.
pub const LINE_LAG: u8 = 2;

/// A place in the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line, from 0 to 312.
    pub v: u16,
    /// The colour clock, from 0 to 226.
    pub h: u8,
}

#[derive(Clone, Debug)]
pub struct Beam {
    pub frame: u64,
    pub v: u16,
    /// The time of colour clock 0 on this line.
    pub line_start: u64,
    pub long_frame: bool,
    pub interlaced: bool,
}

impl Beam {
    /// At the start of a line of frame 0.
    pub fn on_line(v: u16) -> Self {
        Self {
            frame: 0,
            v,
            line_start: u64::from(v) * LINE_CLOCKS as u64,
            long_frame: true,
            interlaced: false,
        }
    }

    /// The colour clock of a time on this line.
    #[inline]
    pub fn h(&self, time: u64) -> u8 {
        (time - self.line_start) as u8
    }

    pub fn position(&self, time: u64) -> Position {
        Position { v: self.v, h: self.h(time) }
    }

    /// The time of a colour clock on this line.
    pub fn time(&self, h: u8) -> u64 {
        self.line_start + u64::from(h)
    }

    pub fn line_end(&self) -> u64 {
        self.line_start + LINE_CLOCKS as u64
    }

    pub fn last_line(&self) -> u16 {
        SHORT_FRAME_LINES - u16::from(!self.long_frame)
    }

    pub fn is_on_last_line(&self) -> bool {
        self.v >= self.last_line()
    }

    pub fn next_line(&mut self) {
        self.line_start = self.line_end();
        if self.is_on_last_line() {
            (self.frame, self.v) = (self.frame + 1, 0);
            self.long_frame ^= self.interlaced;
        } else {
            self.v += 1;
        }
    }

    /// Of the bits of `VPOSW`, only the choice of a long frame takes effect.
    pub fn write_vposw(&mut self, value: u16) {
        self.long_frame = value & LOF != 0;
    }

    /// `VPOSR` and `VHPOSR` at a time on this line.
    #[inline]
    pub fn counters(&self, time: u64) -> [u16; 2] {
        let (mut beam, mut h) = (self.clone(), self.h(time) + COUNTER_LEAD);
        if let Some(wrapped) = h.checked_sub(LINE_CLOCKS as u8) {
            h = wrapped;
            if h >= LINE_LAG {
                beam.next_line();
            }
        }
        [if beam.long_frame { LOF } else { 0 } | beam.v >> 8, beam.v << 8 | u16::from(h)]
    }
}
