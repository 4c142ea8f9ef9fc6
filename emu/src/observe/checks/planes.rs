//! What bitplane DMA fetches between one setting of a pointer and the next.

use std::ops::Range;

use super::bounds::{Transfer, Verdict};
use super::log::Log;
use super::shadow::Shadow;
use crate::observe::clock::LINE;
use crate::observe::context::Context;
use crate::observe::{Dma, Fault, Finding};
use crate::ranges::{encloses, hull};
use crate::registers::{BPL1MOD, BPL2MOD, BPLCON1};

/// A scrolling playfield fetches a word more than it shows, or two in high resolution.
const PREFETCH: u32 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Plane {
    /// From the lowest address fetched to the highest. Empty before the first fetch.
    fetched: Range<u32>,
    started: u64,
    /// The pointer was last set in an earlier frame, and has been fetched from since.
    stale: bool,
    /// Memory that an earlier run kept to.
    usual: Range<u32>,
    /// How much of it the last such run covered.
    usual_length: usize,
}

impl Plane {
    #[inline]
    pub fn fetch(&mut self, memory: Range<u32>, now: u64) {
        if self.fetched.is_empty() {
            (self.fetched, self.started) = (memory, now - now % LINE);
        } else {
            self.fetched = hull(&self.fetched, &memory);
        }
    }

    pub fn forget_areas(&mut self) {
        self.usual = 0..0;
    }

    pub fn has_fetched(&self) -> bool {
        !self.fetched.is_empty()
    }

    /// Judges what has been fetched, because the pointer is being set or else the frame is over.
    pub fn close(&mut self, context: &Context, log: &mut Log, shadow: &Shadow, plane: usize, reloaded: bool) {
        let memory = std::mem::take(&mut self.fetched);
        let stale = self.stale;
        self.stale = !reloaded && (stale || !memory.is_empty());
        let Some(pointer) = shadow.pointer(Dma::Plane(plane)).filter(|_| !memory.is_empty()) else { return };
        let modulo = shadow.value([BPL1MOD, BPL2MOD][plane & 1]) as i16;
        let transfer = Transfer { memory, slack: PREFETCH, writes: false, gap: modulo.max(0) as u32 };
        let finding = |fault| Finding::new(context, fault, pointer.set_at, self.started);
        let mut suspect = |fault| log.suspect(finding(fault));
        // A scroller may add `x / 8` as it is, and leave the odd byte to BPLCON1.
        if let Some(fault) = pointer.odd().filter(|_| shadow.value(BPLCON1) == 0) {
            suspect(fault);
        }
        if let Some(fault) = pointer.not_chip(&context.layout) {
            suspect(fault);
        } else if encloses(&self.usual, &transfer.core()) {
            self.usual_length = transfer.memory.len();
        } else {
            let dma = pointer.dma;
            match transfer.judge(&context.layout) {
                Verdict::Within(buffer) if !stale => {
                    (self.usual, self.usual_length) = (buffer, transfer.memory.len())
                }
                _ if stale => _ = suspect(Fault::NotReloaded { dma, start: pointer.target }),
                Verdict::Leaves(buffer) => {
                    // A plane that has been right and slides off its buffer is not being set up.
                    let has_slid = self.usual.contains(&transfer.memory.start)
                        && transfer.memory.len() == self.usual_length;
                    let fault = Fault::Overrun { dma, memory: transfer.memory, buffer };
                    _ = if has_slid { log.report(finding(fault)) } else { log.suspect(finding(fault)) };
                }
                Verdict::Within(_) => {}
            }
        }
    }
}
