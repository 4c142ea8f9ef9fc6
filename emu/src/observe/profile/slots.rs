//! Who had the chip bus on each colour clock of one frame.

use crate::agnus::LINE_CLOCKS;
use crate::observe::clock::FRAME;
use crate::observe::{Moment, SlotOwner};

/// One frame's use of the chip bus.
#[derive(Clone, Debug)]
pub struct SlotMap {
    frame: u64,
    owners: Vec<Option<SlotOwner>>,
}

impl SlotMap {
    pub(in crate::observe) fn of_frame(frame: u64) -> Self {
        Self { frame, owners: vec![None; FRAME as usize] }
    }

    pub(in crate::observe) fn record(&mut self, owner: SlotOwner, at: Moment) {
        if at.frame == self.frame {
            self.owners[usize::from(at.line) * LINE_CLOCKS + usize::from(at.clock)] = Some(owner);
        }
    }

    /// The owner of each slot, line by line. A free slot has none.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[Option<SlotOwner>]> {
        self.owners.chunks(LINE_CLOCKS)
    }
}
