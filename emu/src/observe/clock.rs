//! Turns the machine's clock into frames and beam positions.

use crate::agnus::LINE_CLOCKS;

/// Colour clocks in a line.
pub(super) const LINE: u64 = LINE_CLOCKS as u64;
/// Colour clocks in a long frame.
pub(super) const FRAME: u64 = 313 * LINE;
/// CPU cycles in a colour clock.
pub(super) const CYCLES_PER_CLOCK: u64 = 2;
/// CPU cycles in a raster line.
pub const CYCLES_PER_LINE: u64 = CYCLES_PER_CLOCK * LINE;

/// When something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// Counted from 0.
    pub frame: u64,
    /// The beam's line.
    pub line: u16,
    /// The beam's colour clock within the line.
    pub clock: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    pub frame: u64,
    pub frame_start: u64,
}

impl Clock {
    /// Frames other than the current one are taken to be long.
    pub fn moment(self, now: u64) -> Moment {
        let since_first = (now + self.frame * FRAME).saturating_sub(self.frame_start);
        let within = since_first % FRAME;
        Moment { frame: since_first / FRAME, line: (within / LINE) as u16, clock: (within % LINE) as u16 }
    }
}
