//! Gives the copper its slots.

use super::Board;
use super::timetable::Event;

use crate::NEVER;
use crate::agnus::copper::{Step, WASTED_SLOT};
use crate::memory::ADDRESS_MASK;
use crate::observe::{Observer, SlotOwner, Writer};
use crate::registers::dmacon::COPEN;

impl Board {
    /// Starts the first copper list.
    pub(super) fn restart_copper(&mut self, time: u64) {
        self.copper.dormant = !self.dma_is_on(COPEN);
        self.copper.jump(0, if self.copper.dormant { Step::First } else { Step::Restart });
        self.schedule_copper(time);
    }

    /// Books the copper's next step, at this time or later. One that sleeps past this line books none.
    #[inline]
    pub(super) fn schedule_copper(&mut self, earliest: u64) {
        let due = match self.copper.step {
            _ if !self.dma_is_on(COPEN) => NEVER,
            Step::Halted => NEVER,
            Step::AwaitBlitter if self.blitter.is_active() => NEVER,
            Step::AwaitBeam if earliest >= self.beam.line_end() => NEVER,
            Step::AwaitBeam => {
                self.copper.waking_clock(self.beam.position(earliest)).map_or(NEVER, |h| self.beam.time(h))
            }
            _ => earliest,
        };
        self.timetable.set(Event::Copper, due);
    }

    #[inline(always)]
    pub(super) fn run_copper(&mut self, time: u64) {
        let h = self.beam.h(time);
        let needs_slot = self.copper.needs_slot(self.blitter.is_active());
        if h == WASTED_SLOT && needs_slot && self.is_free(time) {
            self.take_slot(SlotOwner::Copper, time);
        }
        if needs_slot && !self.is_free(time) || !self.copper.is_in_phase(h) {
            return self.timetable.set(Event::Copper, time + 1);
        }
        let (address, completes) = (self.copper.pc, self.copper.step == Step::Second);
        let word = if self.copper.uses_bus() { self.dma_read(address, SlotOwner::Copper, time) } else { 0 };
        self.step_copper(word, time);
        let next = time + if h == WASTED_SLOT { 1 } else { 2 };
        if matches!(self.copper.step, Step::First | Step::Second) {
            // Only a write that is already under way could free the next two slots from a bitplane.
            let blocked =
                if self.delayed.is_empty() { self.planes.slots.map.free.wait(self.beam.h(next)) } else { 0 };
            self.timetable.set(Event::Copper, next + blocked.min(2));
            if completes {
                self.try_stream(time);
            }
        } else {
            self.schedule_copper(next);
        }
    }

    /// Takes the copper's next step, which has its slot and the word that it fetches, if any.
    #[inline(always)]
    pub(super) fn step_copper(&mut self, word: u16, time: u64) {
        let completes = self.copper.step == Step::Second;
        let moved = self.copper.advance(word, self.beam.position(time), self.blitter.is_active());
        if completes {
            self.finish_copper_instruction(moved, time);
        }
    }

    #[inline(always)]
    pub(super) fn finish_copper_instruction(&mut self, moved: Option<(u16, u16)>, time: u64) {
        if let Some(watcher) = &mut self.watcher {
            watcher.copper_fetched(
                self.copper.pc.wrapping_sub(4) & ADDRESS_MASK,
                self.copper.instruction,
                time,
            );
        }
        if let Some((register, value)) = moved {
            self.write_custom(register, value, Writer::Copper, time);
        }
    }

    /// A waiting copper sees the end of a blit within its last cycle, even if that takes the slot.
    #[inline(never)]
    pub(super) fn tell_copper_of_blit_end(&mut self, time: u64) {
        match self.copper.step {
            Step::AwaitBlitter if !self.beam.h(time).is_multiple_of(2) => self.schedule_copper(time + 1),
            Step::AwaitBlitter if self.dma_is_on(COPEN) => self.run_copper(time),
            _ => {}
        }
    }
}
