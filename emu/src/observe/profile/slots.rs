//! Who had the chip bus on each colour clock of one frame.

use crate::agnus::LINE_CLOCKS;
use crate::observe::SlotOwner;
use crate::observe::clock::FRAME;

/// One frame's use of the chip bus.
#[derive(Clone, Debug)]
pub struct SlotMap {
    start: u64,
    owners: Vec<Option<SlotOwner>>,
}

impl SlotMap {
    pub(in crate::observe) fn starting_at(start: u64) -> Self {
        Self { start, owners: vec![None; FRAME as usize] }
    }

    pub(in crate::observe) fn record(&mut self, owner: SlotOwner, now: u64) {
        if let Some(slot) = self.owners.get_mut(now.wrapping_sub(self.start) as usize) {
            *slot = Some(owner);
        }
    }

    /// The owner of each slot, line by line. A free slot has none.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[Option<SlotOwner>]> {
        self.owners.chunks(LINE_CLOCKS)
    }
}
