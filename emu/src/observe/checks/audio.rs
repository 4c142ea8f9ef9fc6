//! What audio DMA plays.

use std::ops::Range;

use super::log::Log;
use super::shadow::{Pointer, Shadow};
use crate::observe::context::Context;
use crate::observe::{Dma, Fault, Finding};
use crate::registers::{AUD0LEN, AUD0VOL};

#[derive(Clone, Debug, Default)]
pub(super) struct Voice {
    /// From the word that the channel will fetch next to the end of what it may.
    ahead: Range<u32>,
    /// What is wrong with the block that it plays, to be reported once that can be heard.
    fault: Option<Finding>,
}

impl Voice {
    #[inline]
    pub fn goes_on(&mut self, address: u32) -> bool {
        std::mem::replace(&mut self.ahead.start, address.wrapping_add(2)) == address
            && address < self.ahead.end
    }

    /// The channel has started on a block, or is past the part of one that is right.
    #[inline(never)]
    pub fn examine(
        &mut self,
        context: &Context,
        log: &mut Log,
        shadow: &Shadow,
        channel: usize,
        at: u32,
        now: u64,
    ) {
        let registers = 16 * channel as u16;
        if let Some(pointer) = shadow.pointer(Dma::Audio(channel)).filter(|pointer| pointer.leads_to(at)) {
            let length = shadow.get(AUD0LEN + registers);
            let words = u32::from(length.value.wrapping_sub(1)) + 1;
            let length_set_at = length.by.map_or(pointer.set_at, |by| by.address());
            self.begin(context, pointer, at..at.saturating_add(2 * words), length_set_at, now);
        } else if at < self.ahead.end {
            // Nothing is known of a block whose location has been replaced already.
            (self.fault, self.ahead.end) = (None, u32::MAX);
        }
        if at >= self.ahead.end
            && shadow.value(AUD0VOL + registers) & 0x7f != 0
            && let Some(finding) = self.fault.take()
        {
            log.report(finding);
        }
    }

    fn begin(
        &mut self,
        context: &Context,
        pointer: Pointer,
        block: Range<u32>,
        length_set_at: u32,
        now: u64,
    ) {
        let layout = &context.layout;
        let (start, bytes) = (pointer.target, block.end - block.start);
        let buffer = layout.buffer(start).or_else(|| layout.nearest(start)).map(|buffer| buffer.memory);
        // A sample of an odd length is rounded up to a word.
        let room = buffer.as_ref().filter(|it| it.contains(&start)).map_or(0, |it| it.end + 2 - start);
        // Replayers park a channel on one word of anything.
        (self.fault, self.ahead.end) = if bytes <= 2 {
            (None, u32::MAX)
        } else if let Some(fault) = pointer.not_chip(layout).or_else(|| pointer.odd()) {
            (Some(Finding::new(context, fault, pointer.set_at, now)), 0)
        } else if bytes > room {
            let fault = Fault::Overrun { dma: pointer.dma, memory: start..start + bytes, buffer };
            let finding = Finding::new(context, fault, length_set_at, now).related_to(pointer.set_at);
            (Some(finding), block.start.saturating_add(room))
        } else {
            (None, u32::MAX)
        };
    }
}
