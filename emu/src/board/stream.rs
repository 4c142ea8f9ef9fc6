//! The copper's short cut.
//!
//! A run of MOVEs to Denise takes every free even slot, and nothing on the bus can tell what it moves.
//! So the blitter and the CPU go by a slot map without those slots, and the MOVEs are made all at once
//! when the run ends, or when an event or a write by the CPU cuts it short.

use std::ops::Range;

use super::Board;
use super::timetable::Event;
use crate::agnus::copper::WASTED_SLOT;
use crate::agnus::vacancies::Vacancies;
use crate::registers::{self, Unit};

/// A run of MOVEs that has been given its slots but has not been made.
#[derive(Clone)]
pub struct Stream {
    /// The slot before its first.
    pub after: u8,
    /// Where the MOVEs are.
    pub source: Range<u32>,
}

impl Board {
    /// The slots that are left for the blitter and the CPU, until the next event.
    #[inline]
    pub(super) fn vacancies(&self) -> &Vacancies {
        let map = &*self.planes.slots.map;
        if self.stream.is_some() { &map.beside_copper } else { &map.free }
    }

    /// Follows a MOVE that was finished at this time with a stream, if one fits before any other event.
    #[inline]
    pub(super) fn try_stream(&mut self, time: u64) {
        let (after, pc) = (self.beam.h(time), self.copper.pc);
        let moves_quietly = |count: &u8| {
            let first = self.memory.chip_word(pc.wrapping_add(4 * u32::from(*count)));
            let unit = registers::at(first).map(|register| register.unit);
            first & 1 == 0
                && first & 0x1fe >= registers::COP1LCH
                && matches!(unit, Some(Unit::Denise | Unit::Absent))
        };
        let Some(slots) = self.planes.slots.map.copper.as_ref().filter(|_| moves_quietly(&0)) else { return };
        let until = self.timetable.next_before(Event::Copper).min(self.blitter_due()).max(time + 1);
        let first = slots.before(after + 1);
        let room = (slots.before(self.beam.h(until).min(WASTED_SLOT)).saturating_sub(first)) / 2;
        let moves = (0..room).take_while(moves_quietly).count() as u8;
        let source = pc..pc.wrapping_add(4 * u32::from(moves));
        if moves > 0
            && after.is_multiple_of(2)
            && !self.blitter.may_write_in(&source, &self.memory)
            && self.watcher.as_ref().is_none_or(|watcher| !watcher.watches_dma())
        {
            self.timetable.set(Event::Copper, self.beam.time(slots.nth(first + 2 * moves - 1) + 2));
            self.stream = Some(Stream { after, source });
        }
    }

    /// Makes a stream's fetches before this time, and goes back to stepping. The blitter must have been
    /// offered the slots until then, and the caller reschedules afterwards.
    #[inline]
    pub(super) fn end_stream(&mut self, time: u64) {
        if let Some(stream) = self.stream.take() {
            self.make_moves(stream.after, time);
        }
    }

    #[inline(never)]
    fn make_moves(&mut self, after: u8, time: u64) {
        let mut last = after;
        while let Some(slots) = &self.planes.slots.map.copper
            && let number = slots.before(last + 1)
            && let [first, second] = [slots.nth(number), slots.nth(number + 1)]
            && self.beam.time(first) < time
        {
            let words = [0, 2].map(|offset| self.memory.chip_word(self.copper.pc.wrapping_add(offset)));
            if self.beam.time(second) >= time {
                last = first;
                self.step_copper(words[0], self.beam.time(first));
                break;
            }
            last = second;
            let moved = self.copper.take_move(words);
            self.finish_copper_instruction(Some(moved), self.beam.time(second));
        }
        self.timetable.set(Event::Copper, self.beam.time(last + 2).max(time));
    }
}
