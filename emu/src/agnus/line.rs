//! What Agnus hands to Denise: everything that reached her during one line.

use super::LINE_CLOCKS;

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
    words: [[u16; LINE_CLOCKS]; 6],
}

impl Loads {
    /// The colour clock of each write, in order.
    pub fn at(&self) -> &[u8] {
        &self.at[..self.count]
    }

    /// The word of one plane, counted from 0, at each write.
    pub fn words(&self, plane: usize) -> &[u16] {
        &self.words[plane][..self.count]
    }

    /// Adds a write. A line has room for one on each colour clock.
    pub fn push(&mut self, h: u8, latches: [u16; 6]) {
        let Some(at) = self.at.get_mut(self.count) else { return };
        *at = h;
        for (words, latch) in self.words.iter_mut().zip(latches) {
            words[self.count] = latch;
        }
        self.count += 1;
    }

    /// Adds several writes, and gives each plane's words for the caller to fill in.
    #[inline]
    pub(super) fn extend(&mut self, at: &[u8]) -> Option<impl Iterator<Item = &mut [u16]>> {
        let added = self.count..self.count + at.len();
        self.at.get_mut(added.clone())?.copy_from_slice(at);
        self.count = added.end;
        Some(self.words.iter_mut().map(move |words| &mut words[added.clone()]))
    }
}

impl Default for Loads {
    fn default() -> Self {
        Self { count: 0, at: [0; LINE_CLOCKS], words: [[0; LINE_CLOCKS]; 6] }
    }
}

impl PartialEq for Loads {
    fn eq(&self, other: &Self) -> bool {
        self.at() == other.at() && (0..6).all(|plane| self.words(plane) == other.words(plane))
    }
}

impl Eq for Loads {}
