//! Shares the slots that are left between the blitter and the CPU.

use super::Board;
use super::delayed::REGISTER_DELAY;
use crate::NEVER;
use crate::agnus::LINE_CLOCKS;
use crate::agnus::blitter::Stage;
use crate::memory::ADDRESS_MASK;
use crate::observe::{Observer, SlotOwner, Watcher};
use crate::paula::Interrupt;
use crate::registers::BLTSIZE;
use crate::registers::dmacon::{BLTEN, BLTPRI};

/// Without `BLTPRI`, the blitter yields to a CPU that has been refused this many slots.
const CPU_PATIENCE: u64 = 3;
/// Colour clocks from the cycle in which the blitter drains until `INTREQ` shows that it is done.
const BLIT_INTERRUPT_DELAY: u64 = 1;

impl Board {
    pub(super) fn write_blitter(&mut self, offset: u16, value: u16, time: u64) {
        self.settle_blit();
        if offset == BLTSIZE {
            let blit = self.blitter.start(value, time + REGISTER_DELAY);
            self.tell(|watcher| watcher.blit_started(&blit, time));
        } else {
            self.blitter.write(offset, value);
        }
        self.survey_blit();
    }

    /// Whether the blitter is being offered slots and only has to count them.
    #[inline]
    pub(super) fn blitter_coasts(&self) -> bool {
        self.blitter.is_coasting() && self.dma_is_on(BLTEN)
    }

    /// From when the blitter leaves slots alone for the sake of a CPU that asked at this time.
    #[inline]
    fn blitter_yields_from(&self, asked: u64) -> u64 {
        if self.dmacon & BLTPRI == 0 { asked.saturating_add(CPU_PATIENCE) } else { NEVER }
    }

    #[inline]
    fn free_before(&self, time: u64) -> u8 {
        self.vacancies().before(self.beam.h(time))
    }

    /// Gives the CPU its slot, from `time` on, if that comes before the next event. It is the first free
    /// one that the blitter leaves idle or yields.
    #[inline(always)]
    pub(super) fn grant_before_event(&mut self, asked: u64, time: u64) -> Option<u64> {
        // Free slots are counted from the start of the line.
        let (mut granted, mut blit_cycles) = (self.free_before(time), 0);
        if self.blitter_coasts() {
            let offered = self.free_before(self.blitter.clock);
            let idle = granted.saturating_add(self.blitter.run_after((granted - offered).into()));
            let yielded =
                self.free_before(self.blitter_yields_from(asked).max(time).min(self.beam.line_end()));
            granted = idle.min(yielded);
            blit_cycles = granted - offered + u8::from(idle < yielded);
        }
        let slot = self.beam.time(self.vacancies().nth(granted));
        (slot < self.timetable.next()).then(|| {
            self.blitter.coast(blit_cycles.into());
            self.blitter.clock = self.blitter.clock.max(slot + 1);
            slot
        })
    }

    #[inline]
    pub(super) fn blitter_due(&self) -> u64 {
        if self.blitter.is_active() && (self.dma_is_on(BLTEN) || !self.blitter.needs_slot()) {
            self.blitter.clock + u64::from(self.blitter.coasting_cycles())
        } else {
            NEVER
        }
    }

    /// Offers the blitter the slots before this time, in which there was no event and no waiting CPU.
    #[inline]
    pub(super) fn coast_until(&mut self, time: u64) {
        if self.blitter.is_active() && self.blitter.clock < time {
            if self.blitter_coasts() {
                self.blitter.coast((self.free_before(time) - self.free_before(self.blitter.clock)).into());
            }
            self.blitter.clock = time;
        }
    }

    /// Offers the blitter one slot.
    #[inline]
    pub(super) fn run_blitter(&mut self, time: u64) {
        if self.blitter.clock > time {
            return;
        }
        self.blitter.clock = time + 1;
        let has_slot =
            self.dma_is_on(BLTEN) && self.is_free(time) && time < self.blitter_yields_from(self.cpu_asked);
        if !has_slot && self.blitter.needs_slot() {
            return;
        }
        let took_bus = if self.blitter.is_coasting() {
            let takes_slot = self.blitter.run_after(0) > 0;
            self.blitter.coast(1);
            takes_slot
        } else {
            self.blitter_cycle(time)
        };
        if !self.blitter.is_active() {
            self.tell_copper_of_blit_end(time);
        }
        if took_bus {
            self.take_slot(SlotOwner::Blitter, time);
        }
    }

    #[inline(never)]
    fn blitter_cycle(&mut self, time: u64) -> bool {
        self.settle_blit();
        if self.blitter.in_step {
            self.fetch_planes(self.beam.h(time));
        }
        let took_bus = self.blitter.cycle(&mut self.memory, &mut plot_reporter(&mut self.watcher));
        match self.blitter.stage {
            Stage::Draining => self.tell(|watcher| watcher.blit_finished(time)),
            Stage::Flushing => {
                self.paula.request(Interrupt::Blit, time + BLIT_INTERRUPT_DELAY);
                self.devices_changed(time);
            }
            _ => {}
        }
        took_bus
    }

    /// Moves the data of the cycles that the blitter has coasted over.
    #[inline]
    pub(super) fn settle_blit(&mut self) {
        if !self.blitter.is_settled() {
            self.blitter.settle(&mut self.memory, &mut plot_reporter(&mut self.watcher));
        }
    }

    /// Finds whether the blit and the bitplanes can go their own ways for the rest of the line. Must
    /// follow any change to either's registers, which in turn must follow settling the blit.
    #[inline]
    pub(super) fn survey_blit(&mut self) {
        if self.blitter.is_active() {
            let reach = self.blitter.survey();
            let overlaps =
                self.planes.is_behind(LINE_CLOCKS as u8) && self.planes.may_read(reach, &self.memory);
            self.blitter.in_step = self.stepped || overlaps;
        }
    }
}

fn plot_reporter(watcher: &mut Option<Box<Watcher>>) -> impl FnMut(u32) {
    move |address| watcher.iter_mut().for_each(|watcher| watcher.line_plotted(address & ADDRESS_MASK))
}
