//! The cycles that the blitter spends on each word, or on each pixel of a line.

use super::datapath::{EFE, IFE, LINE, USEA, USEB, USEC, USED};

/// Every sequence's length divides this.
const PERIOD: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cycle {
    A,
    B,
    C,
    D,
    /// Leaves the slot to the CPU.
    #[default]
    Idle,
    /// Takes the slot, but moves no data.
    Hold,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sequence {
    cycles: [Cycle; 6],
    len: u32,
    /// One bit for each cycle of a [`PERIOD`], set if it takes the slot.
    takes: u16,
    bltcon1: u16,
}

impl Sequence {
    pub fn new(bltcon0: u16, bltcon1: u16) -> Self {
        use Cycle::*;
        let [a, b, c, d] = [USEA, USEB, USEC, USED].map(|channel| bltcon0 & channel != 0);
        let or_idle = |used, cycle| Some(if used { cycle } else { Idle });
        let cycles = if bltcon1 & LINE != 0 {
            [Some(Idle), b.then_some(B), or_idle(c, C), Some(Idle), b.then_some(Hold), or_idle(c, D)]
        } else {
            // The result is worked out during C's cycle or D's; filling cannot share D's.
            let works_alone = !c && (!d || bltcon1 & (IFE | EFE) != 0);
            [or_idle(a, A), b.then_some(B), c.then_some(C), d.then_some(D), works_alone.then_some(Idle), None]
        };
        let mut sequence = Self { bltcon1, ..Self::default() };
        for (place, cycle) in sequence.cycles.iter_mut().zip(cycles.into_iter().flatten()) {
            (*place, sequence.len) = (cycle, sequence.len + 1);
        }
        let takes = |count: u32| u16::from(sequence.cycle(sequence.phase(count)) != Idle) << count;
        Self { takes: (0..PERIOD).map(takes).sum(), ..sequence }
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// Where in the sequence a blit is after this many cycles.
    #[inline]
    pub fn phase(&self, count: u32) -> u32 {
        count % self.len
    }

    #[inline]
    pub fn cycle(&self, phase: u32) -> Cycle {
        self.cycles[phase as usize]
    }

    #[inline]
    pub fn has(&self, cycle: Cycle) -> bool {
        self.cycles.contains(&cycle)
    }

    #[inline]
    pub fn takes_slot(&self, count: u32) -> bool {
        self.takes >> (count % PERIOD) & 1 != 0
    }

    /// One bit for each cycle of a period that starts after `count` cycles, set if it takes the slot.
    #[inline]
    pub fn slots_taken_from(&self, count: u32) -> u16 {
        let takes = u32::from(self.takes);
        ((takes << PERIOD | takes) >> (count % PERIOD)) as u16 & ((1 << PERIOD) - 1)
    }

    #[inline]
    pub fn takes_every_slot(&self) -> bool {
        self.takes == (1 << PERIOD) - 1
    }

    #[inline]
    pub fn draws_line(&self) -> bool {
        self.bltcon1 & LINE != 0
    }

    /// Whether the very last cycle of the blit waits for a free slot.
    pub fn ends_with_slot(&self) -> bool {
        self.draws_line() || self.has(Cycle::D)
    }
}
