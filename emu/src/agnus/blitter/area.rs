//! Area mode: copying, combining and filling rectangles.

use std::ops::Range;

use super::datapath::*;
use super::sequence::Cycle;
use crate::memory::Memory;

/// Which of A, B, C and D are in use.
const CLEAR: [bool; 4] = [false, false, false, true];
const COPY: [bool; 4] = [true, false, false, true];
const ALL: [bool; 4] = [true; 4];

/// Minterms.
const JUST_A: u8 = 0xf0;
const COOKIE_CUT: u8 = 0xca;

impl Datapath {
    /// Moves one cycle's data. True if that took the bus.
    #[inline(always)]
    pub(super) fn area_cycle(&mut self, cycle: Cycle, memory: &mut Memory) -> bool {
        match cycle {
            Cycle::A => self.words[A] = self.read(A, memory),
            Cycle::B => {
                let word = self.read(B, memory);
                self.load_b(word);
            }
            Cycle::C => self.words[C] = self.read(C, memory),
            Cycle::D => return self.write_result(memory),
            Cycle::Idle | Cycle::Hold => return false,
        }
        true
    }

    /// The same cycles, a word at a time.
    pub(super) fn copy_words(&mut self, words: u32, channels: [bool; 4], memory: &mut Memory) {
        // The usual blits each get a loop that is compiled for their channels and their minterms.
        let is_plain = self.bltcon1 & (DESC | IFE | EFE) == 0;
        match (channels, is_plain.then_some(self.bltcon0 as u8)) {
            (CLEAR, Some(0)) => self.run_words(words, CLEAR, Some(0), memory),
            (COPY, Some(JUST_A)) => self.run_words(words, COPY, Some(JUST_A), memory),
            (COPY, _) => self.run_words(words, COPY, None, memory),
            (ALL, Some(COOKIE_CUT)) => self.run_words(words, ALL, Some(COOKIE_CUT), memory),
            (ALL, _) => self.run_words(words, ALL, None, memory),
            _ => self.run_words(words, channels, None, memory),
        }
    }

    /// Works on a copy, which can live in the host's registers. `plain` gives the minterms of a blit that
    /// ascends and does not fill.
    #[inline(always)]
    fn run_words(&mut self, words: u32, channels: [bool; 4], plain: Option<u8>, memory: &mut Memory) {
        let mut data = *self;
        if let Some(minterms) = plain {
            // This changes nothing, but tells the compiler.
            data.bltcon0 = data.bltcon0 & 0xff00 | u16::from(minterms);
            data.bltcon1 &= !(DESC | IFE | EFE);
        }
        for _ in 0..words {
            let mut run = |channel: usize, cycle| channels[channel] && data.area_cycle(cycle, memory);
            _ = [run(A, Cycle::A), run(B, Cycle::B), run(C, Cycle::C), run(D, Cycle::D)];
            data.finish_word(channels[D]);
        }
        *self = data;
    }

    #[inline(always)]
    fn read(&mut self, channel: usize, memory: &Memory) -> u16 {
        memory.chip_word(self.advance(channel, self.column + 1 == self.width))
    }

    /// True if a result was waiting.
    #[inline(always)]
    pub(super) fn write_result(&mut self, memory: &mut Memory) -> bool {
        let Some((word, ends_row)) = self.result.take() else { return false };
        memory.set_chip_word(self.advance(D, ends_row), word);
        true
    }

    /// Steps a pointer, and gives what it was.
    #[inline(always)]
    fn advance(&mut self, channel: usize, ends_row: bool) -> u32 {
        let address = self.pointers[channel];
        let step = 2 + if ends_row { i32::from(self.modulos[channel]) } else { 0 };
        self.pointers[channel] =
            address.wrapping_add_signed(if self.bltcon1 & DESC == 0 { step } else { -step });
        address
    }

    /// Works out the result of the words just read.
    #[inline(always)]
    pub(super) fn finish_word(&mut self, writes: bool) {
        let ends_row = self.column + 1 == self.width;
        let mask =
            if self.column == 0 { self.bltafwm } else { !0 } & if ends_row { self.bltalwm } else { !0 };
        let a = self.shift(A, self.words[A] & mask, self.bltcon0 >> SHIFT);
        let mut word = self.combine(a, self.shifted_b, self.words[C]);
        if self.bltcon1 & (IFE | EFE) != 0 {
            word = self.fill(word);
        }
        self.ones |= word;
        self.result = writes.then_some((word, ends_row));
        self.column += 1;
        if ends_row {
            (self.column, self.carry) = (0, self.bltcon1 & FCI != 0);
        }
    }

    /// From the right, each set bit turns filling on or off. Inclusive fill keeps the bit that turns it off.
    #[inline(always)]
    fn fill(&mut self, word: u16) -> u16 {
        let parity = [1, 2, 4, 8].iter().fold(word, |parity, by| parity ^ parity << by);
        let filled = if self.carry { !parity } else { parity };
        self.carry = filled >> 15 != 0;
        if self.bltcon1 & EFE == 0 { filled | word } else { filled }
    }

    /// The addresses that each channel could touch in its next `words` words.
    pub(super) fn area_reach(&self, words: u32) -> [Range<u32>; 4] {
        let rows = (words / self.width + 1) as i32;
        std::array::from_fn(|channel| {
            let (pointer, modulos) = (self.pointers[channel], rows * i32::from(self.modulos[channel]));
            let (back, ahead) = (modulos.min(0), 2 * words as i32 + modulos.max(0));
            let (low, high) = if self.bltcon1 & DESC == 0 { (back, ahead) } else { (-ahead, -back) };
            pointer.wrapping_add_signed(low)..pointer.wrapping_add_signed(high + 2)
        })
    }
}
