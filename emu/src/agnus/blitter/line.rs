//! Line mode.
//!
//! A holds the pixel, and its shift is the pixel's place in the word at C's pointer. B holds the
//! texture, and its shift picks the bit. A's pointer is Bresenham's error term, stepped by B's modulo
//! while it is negative and by A's while it is not.

use std::ops::Range;

use super::datapath::*;
use super::sequence::Cycle;
use crate::memory::Memory;

const ONE_SHIFT: u16 = 1 << SHIFT;

impl Datapath {
    /// Moves one cycle's data. True if that took the bus.
    pub(super) fn line_cycle(
        &mut self,
        cycle: Cycle,
        ends_pixel: bool,
        memory: &mut Memory,
        plotted: &mut impl FnMut(u32),
    ) -> bool {
        match cycle {
            Cycle::B => {
                self.words[B] = memory.chip_word(self.pointers[B]);
                self.add(B, self.modulos[B].into());
            }
            Cycle::C => self.words[C] = memory.chip_word(self.pointers[C]),
            _ if ends_pixel => {
                let (address, word) = (self.pointers[D], self.pixel());
                if cycle == Cycle::D && !(self.bltcon1 & SING != 0 && self.carry) {
                    memory.set_chip_word(address, word);
                    plotted(address);
                }
                self.next_pixel();
            }
            _ => {}
        }
        cycle != Cycle::Idle
    }

    fn pixel(&mut self) -> u16 {
        let dot = (self.words[A] & self.bltafwm) >> (self.bltcon0 >> SHIFT);
        self.shifted_b = (self.words[B] >> (self.bltcon1 >> SHIFT) & 1).wrapping_neg();
        let word = self.combine(dot, self.shifted_b, self.words[C]);
        self.ones |= word;
        word
    }

    fn next_pixel(&mut self) {
        let [negative, mostly_across, sometimes_back, always_back] =
            [SIGN, SUD, SUL, AUL].map(|bit| self.bltcon1 & bit != 0);
        self.carry = true;
        if !negative {
            self.step(!mostly_across, sometimes_back);
        }
        self.step(mostly_across, always_back);
        if self.bltcon0 & USEA != 0 {
            self.add(A, self.modulos[if negative { B } else { A }].into());
        }
        let sign = if (self.pointers[A] as i16) < 0 { SIGN } else { 0 };
        self.bltcon1 = self.bltcon1.wrapping_sub(ONE_SHIFT) & !SIGN | sign;
        // Only the first pixel goes where D was pointed.
        self.pointers[D] = self.pointers[C];
    }

    /// Moves one pixel across or down; `back` makes that left or up.
    fn step(&mut self, across: bool, back: bool) {
        let direction = if back { -1 } else { 1 };
        if across {
            let left_word;
            (self.bltcon0, left_word) = if back {
                self.bltcon0.overflowing_sub(ONE_SHIFT)
            } else {
                self.bltcon0.overflowing_add(ONE_SHIFT)
            };
            self.add(C, if left_word { 2 * direction } else { 0 });
        } else {
            self.add(C, direction * i32::from(self.modulos[C]));
            self.carry = false;
        }
    }

    fn add(&mut self, channel: usize, bytes: i32) {
        self.pointers[channel] = self.pointers[channel].wrapping_add_signed(bytes);
    }

    /// The addresses that each channel could touch in its next `pixels` pixels.
    pub(super) fn line_reach(&self, pixels: u32) -> [Range<u32>; 4] {
        let around = |channel: usize| {
            let radius = pixels * (u32::from(self.modulos[channel].unsigned_abs()) + 2);
            self.pointers[channel].wrapping_sub(radius)..self.pointers[channel].wrapping_add(radius)
        };
        [
            0..0,
            around(B),
            around(C),
            if self.pointers[C] == self.pointers[D] { around(C) } else { 0..u32::MAX },
        ]
    }
}
