//! Gives slots of the chip bus to the DMA that has its own: audio, sprites and bitplanes.

use super::Board;
use super::timetable::Event;
use crate::NEVER;
use crate::agnus::slots::SlotMap;
use crate::memory::ADDRESS_MASK;
use crate::observe::{Observer, SlotOwner, Writer};
use crate::registers::dmacon::SPREN;

/// From here every other slot is reserved: four for audio, then sixteen for sprites.
const FIRST_FIXED_SLOT: u8 = 0x0d;
const AUDIO_SLOTS: u32 = 4;

impl Board {
    #[inline]
    pub(super) fn is_free(&self, time: u64) -> bool {
        self.taken_slot != time && self.planes.slots.map.free.has(self.beam.h(time))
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
        if self.watcher.is_some() && !self.planes.slots.map.free.has(h) {
            self.take_slot(
                if SlotMap::is_refresh(h) { SlotOwner::Refresh } else { SlotOwner::Bitplane },
                time,
            );
        }
    }

    #[inline(always)]
    pub(super) fn dma_read(&mut self, address: u32, owner: SlotOwner, time: u64) -> u16 {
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
            self.plan_devices(time);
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
                self.plan_devices(time);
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
}
