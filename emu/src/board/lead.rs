//! Events that happen ahead of a waiting CPU.
//!
//! With the blitter at rest the CPU delays nobody, so events that it cannot notice need not wait for
//! it. It then follows through the slots that they have left.

use std::ops::Range;

use super::Board;
use super::bus::REGISTER_BITS;
use super::calm::{LINE_NUMBER_STEPS, Polls};
use super::timetable::Event;
use crate::agnus::copper::Step;
use crate::registers::{self, Register, Unit};

#[derive(Clone, Default)]
pub(super) struct Lead {
    /// The events before this time have happened.
    pub until: u64,
    /// The slots that they took, by colour clock.
    pub taken: [u64; 4],
}

impl Lead {
    fn take_even_slots(&mut self, clocks: Range<u8>) {
        for (taken, first) in self.taken.iter_mut().zip([0, 64, 128, 192]) {
            let from = |h: u8| u64::MAX.unbounded_shl(h.saturating_sub(first).into());
            *taken |= 0x5555_5555_5555_5555 & from(clocks.start) & !from(clocks.end);
        }
    }
}

impl Board {
    #[inline]
    pub(super) fn may_lead(&self, polls: &Polls) -> bool {
        !self.blitter.is_active()
            && !polls.status
            && self.watcher.as_ref().is_none_or(|watcher| !watcher.watches_dma())
    }

    /// Whether the next events can neither interrupt the CPU, nor start the blitter, nor change an input.
    #[inline]
    pub(super) fn is_quiet(&self) -> bool {
        let (time, first) = (self.timetable.next(), self.copper.instruction[0]);
        let moves =
            self.timetable.is_due(Event::Copper, time) && self.copper.step == Step::Second && first & 1 == 0;
        let is_loud =
            |register: &Register| matches!(register.unit, Unit::Paula | Unit::Blitter | Unit::Ports);
        let moves_loudly = moves && registers::at(first & REGISTER_BITS as u16).is_some_and(is_loud);
        !moves_loudly && !self.timetable.is_due(Event::Devices, time)
    }

    pub(super) fn take_lead(&mut self) {
        while self.timetable.next() < self.beam.time(LINE_NUMBER_STEPS) && self.is_quiet() {
            let time = self.timetable.next();
            let h = self.beam.h(time);
            if let Some(stream) = &self.stream {
                self.lead.take_even_slots(stream.after..h);
            }
            self.run_events(time);
            self.lead.taken[usize::from(h / 64)] |= u64::from(self.taken_slot == time) << (h % 64);
            self.lead.until = time + 1;
        }
        self.calm_until = 0;
    }

    /// Whether a slot before the end of the [`Lead`] was left for the CPU.
    #[inline]
    pub(super) fn was_free(&self, time: u64) -> bool {
        let h = self.beam.h(time);
        self.planes.slots.map.free.has(h) && self.lead.taken[usize::from(h / 64)] >> (h % 64) & 1 == 0
    }
}
