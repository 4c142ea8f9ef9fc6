//! What Agnus hands to Denise: everything that reached her during one line.

use super::LINE_CLOCKS;
use crate::short;

/// One line's traffic on the register bus, from colour clock 0 to 226.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The line's number.
    pub v: u16,
    /// Writes to Denise's registers other than `BPLxDAT`, by the CPU, copper or sprite DMA, in order.
    pub writes: Vec<Write>,
    /// The plane words.
    pub loads: Loads,
}

impl Line {
    /// Empties the record for line `v`.
    pub(crate) fn begin(&mut self, v: u16) {
        (self.v, self.loads.count) = (v, 0);
        self.writes.clear();
    }
}

/// A write to a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    /// The colour clock of the bus cycle.
    pub h: u8,
    /// The offset from `$dff000`.
    pub register: u16,
    /// The word written.
    pub value: u16,
}

/// The writes to `BPL1DAT`, by DMA or not, each with what all six `BPLxDAT` latches then held.
#[derive(Clone, Debug)]
pub struct Loads {
    count: usize,
    at: [u8; LINE_CLOCKS],
    words: [[[u8; 2]; LINE_CLOCKS]; 6],
    /// For each plane, the word that fills its whole list, if that is known.
    filled_with: [Option<u16>; 6],
}

impl Loads {
    /// The colour clock of each write, in order.
    #[inline]
    pub fn at(&self) -> &[u8] {
        &self.at[..self.count]
    }

    /// The word of one plane, counted from 0, at each write, high byte first.
    #[inline]
    pub fn words(&self, plane: usize) -> &[[u8; 2]] {
        &self.words[plane][..self.count]
    }

    /// Adds a write. A line has room for one on each colour clock.
    pub fn push(&mut self, h: u8, latches: [u16; 6]) {
        let Some(at) = self.at.get_mut(self.count) else { return };
        *at = h;
        for (words, latch) in self.words.iter_mut().zip(latches) {
            words[self.count] = latch.to_be_bytes();
        }
        (self.count, self.filled_with) = (self.count + 1, [None; 6]);
    }

    /// Starts afresh with these writes, whose words the caller then gives for each plane.
    #[inline]
    pub(super) fn set_times(&mut self, at: &[u8]) {
        self.count = at.len();
        short::copy::<16>(&mut self.at[..at.len()], at);
    }

    #[inline]
    pub(super) fn words_mut(&mut self, plane: usize) -> &mut [[u8; 2]] {
        self.filled_with[plane] = None;
        &mut self.words[plane][..self.count]
    }

    /// Gives a plane the same word at each write.
    #[inline]
    pub(super) fn fill(&mut self, plane: usize, word: u16) {
        if self.filled_with[plane].replace(word) != Some(word) {
            self.words[plane].fill(word.to_be_bytes());
        }
    }
}

impl Default for Loads {
    fn default() -> Self {
        Self { count: 0, at: [0; LINE_CLOCKS], words: [[[0; 2]; LINE_CLOCKS]; 6], filled_with: [None; 6] }
    }
}

impl PartialEq for Loads {
    fn eq(&self, other: &Self) -> bool {
        self.at() == other.at() && (0..6).all(|plane| self.words(plane) == other.words(plane))
    }
}

impl Eq for Loads {}
