//! The blitter.
//!
//! A blit is two cycles of start-up, the same short [`Sequence`] of cycles for every word, and two
//! cycles that flush the last word out. Each cycle needs a free slot, even one that leaves it unused.
//!
//! Timing and data are kept apart. For most of a blit the timing is mere counting of free slots, which
//! is called coasting here. The data follows in bulk, when [`Blitter::settle`] is called by whoever
//! is about to look at what the blit [may write](Blitter::may_write), or to change what it may read.

mod area;
mod datapath;
mod line;
mod sequence;

use std::ops::Range;

use datapath::Datapath;
pub(crate) use datapath::{A, B, C, D, DESC, LINE, SHIFT, USEA};
use sequence::Sequence;

use super::LINE_CLOCKS;
use crate::memory::Memory;
use crate::observe::Blit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Finished,
    Requesting,
    Starting,
    Working,
    /// `BBUSY` is clear, but the last word is still in the pipeline. This cycle needs no slot.
    Draining,
    Flushing,
}

#[derive(Clone, Debug, Default)]
pub struct Blitter {
    pub stage: Stage,
    /// The first slot that has not been offered to the blitter.
    pub clock: u64,
    /// Each cycle's data must move at that cycle's time, since bitplane DMA is reading it.
    pub in_step: bool,
    data: Datapath,
    sequence: Sequence,
    /// Working cycles: in the whole blit, those that have had their slot, and those whose data has moved.
    total: u32,
    elapsed: u32,
    settled: u32,
    /// The values of `elapsed` at which the blitter may coast.
    coasting: Range<u32>,
    /// How far into its word the data is.
    phase: u32,
    /// What each channel may read or write before the line ends.
    reach: [Range<u32>; 4],
}

impl Blitter {
    /// Any register but `BLTSIZE`.
    pub fn write(&mut self, offset: u16, value: u16) {
        self.data.write(offset, value);
        if matches!(self.stage, Stage::Requesting | Stage::Starting) {
            self.choose_sequence();
        }
    }

    fn choose_sequence(&mut self) {
        self.sequence = *Sequence::of(self.data.bltcon0, self.data.bltcon1);
    }

    /// `BLTSIZE` is written. The first slot on offer will be the one at `clock`.
    pub fn start(&mut self, bltsize: u16, clock: u64) -> Blit {
        (self.stage, self.clock) = (Stage::Requesting, clock);
        (self.total, self.elapsed, self.settled, self.phase, self.coasting) = (0, 0, 0, 0, 0..0);
        self.choose_sequence();
        self.data.set_size(bltsize)
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.stage != Stage::Finished
    }

    /// `BBUSY`.
    #[inline]
    pub fn is_busy(&self) -> bool {
        matches!(self.stage, Stage::Requesting | Stage::Starting | Stage::Working)
    }

    /// `BZERO`, as far as the data has settled. Within a blit it can only become false.
    pub fn is_zero(&self) -> bool {
        self.data.is_zero()
    }

    #[inline]
    pub fn is_coasting(&self) -> bool {
        !self.in_step && self.coasting.contains(&self.elapsed)
    }

    /// How many more cycles the blitter can coast for.
    #[inline]
    pub fn coasting_cycles(&self) -> u32 {
        if self.is_coasting() { self.coasting.end - self.elapsed } else { 0 }
    }

    /// Coasts over this many free slots.
    #[inline]
    pub fn coast(&mut self, slots: u32) {
        self.elapsed += slots;
    }

    /// How many slots in a row a coasting blitter takes after this many more. 255 stands for all.
    #[inline]
    pub fn run_after(&self, slots: u32) -> u8 {
        self.sequence.run(self.elapsed + slots)
    }

    /// Whether the next cycle has to wait for a free slot.
    pub fn needs_slot(&self) -> bool {
        match self.stage {
            Stage::Draining => false,
            Stage::Flushing => self.sequence.draws_line || self.sequence.channels[D],
            _ => true,
        }
    }

    /// Runs one cycle of a settled blitter, data and all. True if it took the bus.
    pub fn cycle(&mut self, memory: &mut Memory, plotted: &mut impl FnMut(u32)) -> bool {
        match self.stage {
            Stage::Finished => {}
            Stage::Requesting => self.stage = Stage::Starting,
            Stage::Starting => self.begin(),
            Stage::Working => {
                self.elapsed += 1;
                if self.elapsed == self.total {
                    self.stage = Stage::Draining;
                }
                return self.settle_cycle(memory, plotted);
            }
            Stage::Draining => self.stage = Stage::Flushing,
            Stage::Flushing => {
                self.stage = Stage::Finished;
                return self.data.write_result(memory);
            }
        }
        false
    }

    fn begin(&mut self) {
        self.stage = Stage::Working;
        self.total = self.data.begin(self.sequence.draws_line) * self.sequence.len;
        // The first word has no result to write, and the last cycle changes the stage.
        self.coasting = self.sequence.len..self.total - 1;
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.settled == self.elapsed
    }

    /// Moves the data of all the cycles that have had their slot.
    pub fn settle(&mut self, memory: &mut Memory, plotted: &mut impl FnMut(u32)) {
        while !self.is_settled() {
            let (length, behind) = (self.sequence.len, self.elapsed - self.settled);
            if self.phase == 0 && behind >= length && !self.sequence.draws_line {
                self.data.copy_words(behind / length, self.sequence.channels, memory);
                self.settled += behind / length * length;
            } else {
                self.settle_cycle(memory, plotted);
            }
        }
    }

    #[inline]
    fn settle_cycle(&mut self, memory: &mut Memory, plotted: &mut impl FnMut(u32)) -> bool {
        let (cycle, ends_word) = (self.sequence.cycle(self.phase), self.phase + 1 == self.sequence.len);
        (self.settled, self.phase) = (self.settled + 1, if ends_word { 0 } else { self.phase + 1 });
        if self.sequence.draws_line {
            return self.data.line_cycle(cycle, ends_word, memory, plotted);
        }
        let took_bus = self.data.area_cycle(cycle, memory);
        if ends_word {
            self.data.finish_word(self.sequence.channels[D]);
        }
        took_bus
    }

    /// Works out what a settled blitter may touch within one line's time, and gives what it may write.
    pub fn survey(&mut self) -> Range<u32> {
        let cycles = if self.total == 0 {
            LINE_CLOCKS as u32
        } else {
            (self.total - self.settled).min(LINE_CLOCKS as u32)
        };
        // One word may be under way, and one waiting to be written.
        let words = cycles / self.sequence.len + 2;
        self.reach =
            if self.sequence.draws_line { self.data.line_reach(words) } else { self.data.area_reach(words) };
        for (reach, is_used) in self.reach.iter_mut().zip(self.sequence.channels) {
            reach.end = if is_used { reach.end } else { reach.start };
        }
        self.reach[D].clone()
    }

    /// How many working cycles have had their slot.
    #[inline]
    pub fn elapsed(&self) -> u32 {
        self.elapsed
    }

    /// Which of the slots offered next a coasting blitter takes, as a pattern that repeats.
    #[inline]
    pub fn appetite(&self) -> u16 {
        self.sequence.pattern(self.elapsed)
    }

    /// Whether a write to any of these addresses may be among those that have not settled.
    #[inline]
    pub fn may_write_in(&self, addresses: &Range<u32>, memory: &Memory) -> bool {
        self.is_active() && memory.chip_overlaps(&self.reach[D], addresses)
    }

    /// Whether a write to this address may be among those that have not settled.
    #[inline]
    pub fn may_write(&self, address: u32, memory: &Memory) -> bool {
        self.is_active() && memory.chip_holds(&self.reach[D], address)
    }

    /// Whether a read or a write of this address may be among those that have not settled.
    #[inline]
    pub fn may_touch(&self, address: u32, memory: &Memory) -> bool {
        self.is_active() && self.reach.iter().any(|reach| memory.chip_holds(reach, address))
    }
}
