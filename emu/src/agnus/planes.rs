//! Bitplane DMA.
//!
//! Words are fetched as late as possible, which is mostly a whole line at its end. Whoever is about to
//! change a register here, or memory that [`Planes::may_read`], calls [`Planes::fetch_until`] first.

use std::ops::Range;

use super::Loads;
use super::beam::Beam;
use super::slots::{Controls, SlotMap, Slots};
use crate::memory::Memory;
use crate::registers::{self, *};

/// OCS Agnus has no flip-flops for the low two bits of `DDFSTRT` and `DDFSTOP`.
const DDF_MASK: u8 = 0xfc;

#[derive(Clone, Debug, Default)]
pub struct Planes {
    pub slots: Slots,
    controls: Controls,
    pub dma_on: bool,
    first_line: u16,
    stop_line: u16,
    in_window: bool,
    pointers: [u32; 6],
    /// Of the odd planes and the even.
    modulos: [i16; 2],
    latches: [u16; 6],
    /// How many of the map's fetches have been made.
    fetched: usize,
}

impl Planes {
    #[inline]
    pub fn start_line(&mut self, beam: &Beam) {
        self.compare_window(beam);
        self.slots.start_line(self.controls);
        self.fetched = 0;
    }

    #[inline]
    fn compare_window(&mut self, beam: &Beam) {
        self.in_window |= beam.v == self.first_line;
        self.in_window &= beam.v != self.stop_line && !beam.is_on_last_line();
        self.controls.enabled = self.in_window && self.dma_on;
    }

    /// A register takes a value at colour clock `h`, up to which the fetches have been made.
    pub fn write(&mut self, offset: u16, value: u16, h: u8) {
        match offset {
            BPL1PTH..=BPL6PTL => {
                let plane = usize::from(offset - BPL1PTH) / 4;
                // A fetch in the clock before writes its stepped pointer back over the new one.
                let last = self.slots.map.fetches[..self.fetched].last();
                if !last.is_some_and(|fetch| usize::from(fetch.plane) == plane && fetch.h + 1 == h) {
                    registers::set_pointer_half(&mut self.pointers[plane], offset, value);
                }
            }
            BPL1MOD | BPL2MOD => self.modulos[usize::from(offset == BPL2MOD)] = value as i16 & !1,
            DIWSTRT => self.first_line = value >> 8,
            DIWSTOP => self.stop_line = registers::window_stop_line(value),
            DDFSTRT => self.controls.ddfstrt = value as u8 & DDF_MASK,
            DDFSTOP => self.controls.ddfstop = value as u8 & DDF_MASK,

            BPLCON0 => {
                self.controls.hires = value & bplcon0::HIRES != 0;
                self.controls.planes = match (bplcon0::planes(value), self.controls.hires) {
                    (5.., true) => 0,
                    (7, false) => 4,
                    (planes, _) => planes as u8,
                };
            }
            _ => {}
        }
    }

    pub fn suspend_ddfstrt(&mut self) {
        self.controls.ddfstrt = u8::MAX;
    }

    /// Must follow any change to the registers, which then holds from colour clock `h` on.
    pub fn replan(&mut self, beam: &Beam, h: u8) {
        self.compare_window(beam);
        self.slots.change(h, self.controls);
    }

    /// A word arrives in `BPLxDAT`. Plane 1's sends all six on their way to the screen.
    #[inline]
    pub fn latch(&mut self, plane: usize, word: u16, h: u8, loads: &mut Loads) {
        self.latches[plane] = word;
        if plane == 0 {
            loads.push(h, self.latches);
        }
    }

    /// Whether a fetch before colour clock `h` has yet to be made.
    #[inline]
    pub fn is_behind(&self, h: u8) -> bool {
        self.slots.map.fetches.get(self.fetched).is_some_and(|fetch| fetch.h < h)
    }

    /// Whether a fetch that is still to be made on this line could read one of these addresses.
    #[inline]
    pub fn may_read(&self, addresses: Range<u32>, memory: &Memory) -> bool {
        let map = &*self.slots.map;
        let Some(loads) = &map.even_loads else { return self.fetched < map.fetches.len() };
        let row = |pointer: u32| pointer..pointer.wrapping_add(2 * loads.len() as u32);
        self.pointers.iter().take(map.planes).any(|&pointer| memory.chip_overlaps(&row(pointer), &addresses))
    }

    /// Makes the fetches before colour clock `h`, and reports runs of them as plane, address and words.
    pub fn fetch_until(
        &mut self,
        h: u8,
        memory: &Memory,
        loads: &mut Loads,
        mut report: impl FnMut(usize, u32, u32),
    ) {
        let SlotMap { fetches, even_loads, planes, .. } = &*self.slots.map;
        let all_due = self.fetched == 0 && fetches.last().is_some_and(|last| last.h < h);
        if let Some(at) = even_loads.as_ref().filter(|_| all_due && loads.at().is_empty()) {
            loads.set_times(at);
            let (fetched, held) = self.latches.split_at_mut(*planes);
            for (plane, &mut latch) in (*planes..).zip(held) {
                loads.fill(plane, latch);
            }
            for (plane, (pointer, latch)) in self.pointers.iter_mut().zip(fetched).enumerate() {
                let (row, words) = (loads.words_mut(plane), at.len() as u32);
                memory.chip_words(*pointer, row);
                *latch = row.last().map_or(0, |&word| u16::from_be_bytes(word));
                report(plane, *pointer, words);
                *pointer =
                    pointer.wrapping_add(2 * words).wrapping_add_signed(self.modulos[plane % 2].into());
            }
            self.fetched = fetches.len();
        }
        while let Some(&fetch) = self.slots.map.fetches.get(self.fetched).filter(|fetch| fetch.h < h) {
            let plane = usize::from(fetch.plane);
            let (address, modulo) =
                (self.pointers[plane], if fetch.adds_modulo { self.modulos[plane % 2] } else { 0 });
            self.latch(plane, memory.chip_word(address), fetch.h, loads);
            report(plane, address, 1);
            self.pointers[plane] = address.wrapping_add_signed(2 + i32::from(modulo));
            self.fetched += 1;
        }
    }
}
