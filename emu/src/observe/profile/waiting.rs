//! Tells waiting from working.
//!
//! A loop waits if two passes in a row run the same instructions, read the same addresses and write
//! nothing: only the outside world can end it. A loop that counts with `dbf`, or reads nothing, works.

use crate::observe::Step;
use crate::registers::{CUSTOM, DMACONR};

/// A longer loop is taken to be work.
const LONGEST_PASS: usize = 32;

/// What an instruction's time is spent on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Working,
    /// The frame's work is not done, but the blitter is doing it.
    WaitingForBlitter,
    Idle,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Pass {
    /// The samples of its instructions.
    samples: Vec<usize>,
    reads: Vec<u32>,
    works: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LoopFinder {
    pass: Pass,
    previous: Pass,
}

impl LoopFinder {
    pub fn read(&mut self, address: u32) {
        if !self.pass.works {
            self.pass.reads.push(address);
        }
    }

    pub fn wrote(&mut self) {
        self.pass.works = true;
    }

    /// The samples of a waiting loop and what it waits for, if this instruction closed one.
    pub fn ran(&mut self, sample: usize, before: &Step, after: &Step) -> Option<(&[usize], Activity)> {
        self.pass.works |= before.is_dbcc() || self.pass.samples.len() == LONGEST_PASS;
        if !self.pass.works {
            self.pass.samples.push(sample);
        }
        if after.pc > before.pc || after.sp != before.sp {
            return None;
        }
        let Pass { samples, reads, works } = &self.pass;
        let waits = !works && (!reads.is_empty() || samples.len() == 1) && self.pass == self.previous;
        std::mem::swap(&mut self.pass, &mut self.previous);
        self.pass.samples.clear();
        self.pass.reads.clear();
        self.pass.works = false;
        let polls_blitter =
            self.previous.reads.iter().any(|address| address & !1 == CUSTOM + u32::from(DMACONR));
        let activity = if polls_blitter { Activity::WaitingForBlitter } else { Activity::Idle };
        waits.then_some((&self.previous.samples, activity))
    }
}
