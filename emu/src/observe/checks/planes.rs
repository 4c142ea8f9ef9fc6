//! What bitplane DMA fetches between one setting of a pointer and the next.

use std::ops::Range;

use super::bounds::{Transfer, Verdict};
use super::log::Log;
use super::shadow::Shadow;
use crate::observe::clock::LINE;
use crate::observe::context::Context;
use crate::observe::layout::encloses;
use crate::observe::{Dma, Fault, Finding};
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
}

impl Plane {
    #[inline]
    pub fn fetch(&mut self, memory: Range<u32>, now: u64) {
        if self.fetched.is_empty() {
            (self.fetched, self.started) = (memory, now - now % LINE);
        } else {
            self.fetched = self.fetched.start.min(memory.start)..self.fetched.end.max(memory.end);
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
        let transfer = Transfer { memory, slack: PREFETCH, gap: modulo.max(0) as u32 };
        let mut suspect = |fault| log.suspect(Finding::new(context, fault, pointer.set_at, self.started));
        // A scroller may add `x / 8` as it is, and leave the odd byte to BPLCON1.
        if let Some(fault) = pointer.odd().filter(|_| shadow.value(BPLCON1) == 0) {
            suspect(fault);
        }
        if let Some(fault) = pointer.not_chip(&context.layout) {
            suspect(fault);
        } else if !encloses(&self.usual, &transfer.core()) {
            let dma = pointer.dma;
            match transfer.judge(&context.layout) {
                Verdict::Within(buffer) if !stale => self.usual = buffer,
                _ if stale => _ = suspect(Fault::NotReloaded { dma, start: pointer.target }),
                Verdict::Leaves(buffer) => {
                    _ = suspect(Fault::Overrun { dma, memory: transfer.memory, buffer })
                }
                Verdict::Within(_) => {}
            }
        }
    }
}
