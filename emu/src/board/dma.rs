//! Gives slots of the chip bus to audio, sprites, bitplanes, the copper and the blitter.

use super::Board;
use super::timetable::{Event, NEVER};
use crate::agnus::blitter::Stage;
use crate::agnus::copper::{Step, WASTED_SLOT};
use crate::agnus::slots::SlotMap;
use crate::agnus::{LINE_CLOCKS, Position};
use crate::memory::ADDRESS_MASK;
use crate::observe::{Observer, SlotOwner, Watcher, Writer};
use crate::paula::Interrupt;
use crate::registers::dmacon::{BLTEN, BLTPRI, COPEN, SPREN};

/// From here every other slot is reserved: four for audio, then sixteen for sprites.
const FIRST_FIXED_SLOT: u8 = 0x0d;
const AUDIO_SLOTS: u32 = 4;

/// Without `BLTPRI`, the blitter yields to a CPU that has been refused this many slots.
const CPU_PATIENCE: u64 = 3;
/// Colour clocks from the cycle in which the blitter drains until `INTREQ` shows that it is done.
const BLIT_INTERRUPT_DELAY: u64 = 1;

impl Board {
    #[inline]
    pub(super) fn is_free(&self, time: u64) -> bool {
        self.taken_slot != time && self.planes.slots.map.is_free(self.beam.h(time))
    }

    #[inline]
    pub(super) fn take_slot(&mut self, owner: SlotOwner, time: u64) {
        self.taken_slot = time;
        if self.stepped {
            self.tell(|watcher| watcher.slot_used(owner, time));
        }
    }

    pub(super) fn report_mapped_slot(&mut self, time: u64) {
        let h = self.beam.h(time);
        if self.watcher.is_some() && !self.planes.slots.map.is_free(h) {
            self.take_slot(
                if SlotMap::is_refresh(h) { SlotOwner::Refresh } else { SlotOwner::Bitplane },
                time,
            );
        }
    }

    #[inline(always)]
    fn dma_read(&mut self, address: u32, owner: SlotOwner, time: u64) -> u16 {
        self.take_slot(owner, time);
        if self.blitter.may_write(address, &self.memory) {
            self.settle_blit();
        }
        self.memory.chip_word(address)
    }

    /// Makes the bitplane fetches before colour clock `h`.
    #[inline]
    pub(super) fn fetch_planes(&mut self, h: u8) {
        if self.planes.is_behind(h) {
            let (watcher, time) = (&mut self.watcher, self.beam.line_start);
            self.planes.fetch_until(h, &self.memory, &mut self.line.loads, |plane, address, words| {
                if let Some(watcher) = watcher {
                    watcher.plane_fetched(plane, address & ADDRESS_MASK, words, time);
                }
            });
        }
    }

    /// At the start of a line, asks the audio channels and sprites which of their slots they want.
    #[inline]
    pub(super) fn plan_fixed_slots(&mut self, time: u64) {
        self.wanted_slots = 0;
        if self.paula.uses_audio_dma() {
            self.wanted_slots = self.paula.audio_requests(time).into();
            self.devices_changed(time);
        }
        self.plan_sprite_slots(time);
    }

    /// Must follow any change to what the sprites want.
    #[inline]
    pub(super) fn plan_sprite_slots(&mut self, time: u64) {
        let sprites = if self.dma_is_on(SPREN) { self.sprites.wanted_slots(&self.beam) } else { 0 };
        let passed =
            time.checked_sub(self.beam.time(FIRST_FIXED_SLOT)).map_or(0, |clocks| clocks as u32 / 2 + 1);
        let audio = self.wanted_slots & ((1 << AUDIO_SLOTS) - 1);
        self.wanted_slots = (sprites << AUDIO_SLOTS | audio) & u32::MAX.unbounded_shl(passed);
        self.schedule_fixed_slot();
    }

    #[inline]
    fn schedule_fixed_slot(&mut self) {
        let due = self.beam.time(FIRST_FIXED_SLOT + 2 * self.wanted_slots.trailing_zeros() as u8);
        self.timetable.set(Event::FixedSlot, if self.wanted_slots == 0 { NEVER } else { due });
    }

    pub(super) fn run_fixed_slot(&mut self, time: u64) {
        let slot = self.wanted_slots.trailing_zeros() as usize;
        match slot.checked_sub(AUDIO_SLOTS as usize) {
            None => {
                let address = self.paula.audio_address(slot) & ADDRESS_MASK;
                self.tell(|watcher| watcher.audio_fetched(slot, address, time));
                let word = self.dma_read(address, SlotOwner::Audio, time);
                self.paula.audio_data(slot, word, time);
                self.devices_changed(time);
            }
            Some(slot) if self.beam.h(time) + 1 < self.planes.slots.map.run_start && self.is_free(time) => {
                let (address, register) = self.sprites.fetch(slot, self.beam.v, time);
                let word = self.dma_read(address, SlotOwner::Sprite, time);
                self.write_custom(register, word, Writer::SpriteDma(address & ADDRESS_MASK), time);
            }
            Some(_) => {}
        }
        self.wanted_slots &= !(1 << slot);
        self.schedule_fixed_slot();
    }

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
        let beam @ Position { h, .. } = self.beam.position(time);
        let needs_slot = self.copper.needs_slot(self.blitter.is_active());
        if h == WASTED_SLOT && needs_slot && self.is_free(time) {
            self.take_slot(SlotOwner::Copper, time);
        }
        if needs_slot && !self.is_free(time) || !self.copper.is_in_phase(h) {
            return self.timetable.set(Event::Copper, time + 1);
        }
        let (address, completes) = (self.copper.pc, self.copper.step == Step::Second);
        let word = if self.copper.uses_bus() { self.dma_read(address, SlotOwner::Copper, time) } else { 0 };
        let moved = self.copper.advance(word, beam, self.blitter.is_active());
        if completes && let Some(watcher) = &mut self.watcher {
            watcher.copper_fetched(address.wrapping_sub(2) & ADDRESS_MASK, self.copper.instruction, time);
        }
        let next = time + if h == WASTED_SLOT { 1 } else { 2 };
        if matches!(self.copper.step, Step::First | Step::Second) {
            // Only a write that is already under way could free the next two slots from a bitplane.
            let blocked =
                if self.delayed.is_empty() { self.planes.slots.map.wait(self.beam.h(next)) } else { 0 };
            self.timetable.set(Event::Copper, next + blocked.min(2));
        } else {
            self.schedule_copper(next);
        }
        if let Some((register, value)) = moved {
            self.write_custom(register, value, Writer::Copper, time);
        }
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
        self.planes.slots.map.free_before(self.beam.h(time))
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
        let slot = self.beam.time(self.planes.slots.map.nth_free(granted));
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
        // A waiting copper sees the end of the blit within its last cycle.
        if !self.blitter.is_active() && self.copper.step == Step::AwaitBlitter && self.dma_is_on(COPEN) {
            if self.beam.h(time).is_multiple_of(2) {
                self.run_copper(time)
            } else {
                self.schedule_copper(time + 1)
            }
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
