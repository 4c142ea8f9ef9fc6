//! Writes that take some clocks to reach Agnus's DMA logic.

use super::Board;
use super::timetable::Event;
use crate::NEVER;
use crate::registers::dmacon::{BPLEN, COPEN, WRITABLE};
use crate::registers::{self, *};

/// Colour clocks from a write on the bus until Agnus's register holds it.
pub const REGISTER_DELAY: u64 = 2;

/// Colour clocks from a new value in `DIWSTRT` or `DIWSTOP` until its comparison reaches the DMA logic.
const WINDOW_LAG: u64 = 2;

/// A write that has not yet reached the DMA logic.
#[derive(Clone, Copy, Debug)]
pub struct Delayed {
    due: u64,
    change: Change,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// A register takes a value.
    Register(u16, u16),
    /// The bitplane sequencer learns whether its DMA is on.
    PlaneDma(bool),
    /// `DDFSTRT` matches nothing during the clock in which it changes.
    DdfstrtChanging,
}

/// Colour clocks from a write on the bus until DMA responds to it.
fn delay_of(offset: u16) -> u64 {
    match offset {
        BPLCON0 => 4,
        DDFSTRT | DDFSTOP => 5,
        DIWSTRT | DIWSTOP => 4 + WINDOW_LAG,
        _ => REGISTER_DELAY,
    }
}

impl Board {
    pub(super) fn write_delayed(&mut self, offset: u16, value: u16, time: u64) {
        let due = time + delay_of(offset);
        if offset == DDFSTRT {
            self.delay(Change::DdfstrtChanging, due - 1);
        }
        self.delay(Change::Register(offset, value), due);
    }

    fn delay(&mut self, change: Change, due: u64) {
        let place = self.delayed.partition_point(|other| other.due > due);
        self.delayed.insert(place, Delayed { due, change });
        self.schedule_changes();
    }

    fn schedule_changes(&mut self) {
        self.timetable.set(Event::Register, self.delayed.last().map_or(NEVER, |delayed| delayed.due));
    }

    /// A new line's number is compared with what the window's registers hold by then.
    #[inline]
    pub(super) fn hasten_window(&mut self, line_start: u64) {
        for delayed in self.delayed.iter().rev().filter(|delayed| delayed.due < line_start + WINDOW_LAG) {
            if let Change::Register(offset @ (DIWSTRT | DIWSTOP), value) = delayed.change {
                self.planes.write(offset, value, 0);
            }
        }
    }

    pub(super) fn deliver_changes(&mut self, time: u64) {
        while let Some(delayed) = self.delayed.pop_if(|delayed| delayed.due <= time) {
            self.apply(delayed.change, time);
        }
        self.schedule_changes();
    }

    pub(super) fn apply(&mut self, change: Change, time: u64) {
        match change {
            Change::Register(DMACON, value) => return self.set_dmacon(value, time),
            Change::Register(offset @ SPR0PTH..=SPR7PTL, value) => {
                return self.sprites.write_pointer(offset, value, time);
            }
            Change::Register(BPLCON0, value) => self.beam.interlaced = value & bplcon0::LACE != 0,
            _ => {}
        }
        let h = self.beam.h(time);
        self.settle_blit();
        self.fetch_planes(h);
        match change {
            Change::Register(offset, value) => self.planes.write(offset, value, h),
            Change::PlaneDma(on) => self.planes.dma_on = on,
            Change::DdfstrtChanging => self.planes.suspend_ddfstrt(),
        }
        self.planes.replan(&self.beam, h);
        self.survey_blit();
    }

    fn set_dmacon(&mut self, value: u16, time: u64) {
        let [copper_was_on, planes_were_on] = [COPEN, BPLEN].map(|channel| self.dma_is_on(channel));
        self.dmacon = registers::set_or_clear(self.dmacon, value) & WRITABLE;
        if self.dma_is_on(COPEN) != copper_was_on {
            self.copper.dormant &= copper_was_on;
            self.schedule_copper(time);
        }
        self.plan_sprite_slots(time - 1);
        let planes_on = self.dma_is_on(BPLEN);
        if planes_on != planes_were_on {
            // A run of fetches starts sooner than it stops, and so a start can overtake a stop.
            self.delayed.retain(|delayed| !matches!(delayed.change, Change::PlaneDma(_)));
            self.delay(Change::PlaneDma(planes_on), time + if planes_on { 1 } else { 3 });
        }
    }
}
