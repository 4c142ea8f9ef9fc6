//! The cycles that the blitter spends on each word, or on each pixel of a line.

use std::sync::LazyLock;

use super::datapath::{EFE, IFE, LINE, USEA, USEB, USEC, USED};

/// Every sequence's length divides this.
const PERIOD: usize = 12;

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
    pub len: u32,
    pub draws_line: bool,
    /// Whether it has a cycle for A, B, C and D.
    pub channels: [bool; 4],
    /// The sequence, repeated.
    cycles: [Cycle; PERIOD],
    /// From each of those cycles on, how many in a row take their slots. 255 stands for all.
    runs: [u8; PERIOD],
    /// From each of those cycles on, one bit for each of a whole period that takes its slot.
    patterns: [u16; PERIOD],
}

/// Area, fill and line mode, each for every choice of channels.
static SEQUENCES: LazyLock<[[Sequence; 16]; 3]> = LazyLock::new(|| {
    [0, IFE, LINE]
        .map(|bltcon1| std::array::from_fn(|channels| Sequence::new(channels as u16 * USED, bltcon1)))
});

impl Sequence {
    pub fn of(bltcon0: u16, bltcon1: u16) -> &'static Self {
        let mode = if bltcon1 & LINE != 0 { 2 } else { usize::from(bltcon1 & (IFE | EFE) != 0) };
        &SEQUENCES[mode][usize::from(bltcon0 / USED % 16)]
    }

    fn new(bltcon0: u16, bltcon1: u16) -> Self {
        use Cycle::*;
        let [a, b, c, d] = [USEA, USEB, USEC, USED].map(|channel| bltcon0 & channel != 0);
        let or_idle = |used, cycle| Some(if used { cycle } else { Idle });
        let draws_line = bltcon1 == LINE;
        let once = if draws_line {
            [Some(Idle), b.then_some(B), or_idle(c, C), Some(Idle), b.then_some(Hold), or_idle(c, D)]
        } else {
            // The result is worked out during C's cycle or D's; filling cannot share D's.
            let works_alone = !c && (!d || bltcon1 == IFE);
            [or_idle(a, A), b.then_some(B), c.then_some(C), d.then_some(D), works_alone.then_some(Idle), None]
        };
        let once: Vec<Cycle> = once.into_iter().flatten().collect();
        let takes_from = |first| once.iter().cycle().skip(first).take(PERIOD).map(|&cycle| cycle != Idle);
        Self {
            len: once.len() as u32,
            draws_line,
            channels: [A, B, C, D].map(|cycle| once.contains(&cycle)),
            cycles: std::array::from_fn(|count| once[count % once.len()]),
            runs: std::array::from_fn(|first| {
                takes_from(first).position(|takes| !takes).map_or(u8::MAX, |run| run as u8)
            }),
            patterns: std::array::from_fn(|first| {
                takes_from(first).fold(0, |bits, takes| bits << 1 | u16::from(takes))
            }),
        }
    }

    /// The cycle that follows this many.
    #[inline]
    pub fn cycle(&self, count: u32) -> Cycle {
        self.cycles[count as usize % PERIOD]
    }

    /// After this many cycles, how many in a row take their slots. 255 stands for all.
    #[inline]
    pub fn run(&self, count: u32) -> u8 {
        self.runs[count as usize % PERIOD]
    }

    /// Equal after two counts, even of two sequences, only if the same slots are taken from then on.
    #[inline]
    pub fn pattern(&self, count: u32) -> u16 {
        self.patterns[count as usize % PERIOD]
    }
}
