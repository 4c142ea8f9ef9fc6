//! What audio DMA plays.

use std::ops::Range;

use super::log::Log;
use super::shadow::Shadow;
use crate::observe::context::Context;
use crate::observe::{Check, Dma, Fault, Finding};
use crate::registers::{AUD0LEN, AUD0VOL};

pub(super) fn started(
    context: &Context,
    log: &mut Log,
    shadow: &Shadow,
    channel: usize,
    memory: Range<u32>,
    now: u64,
) {
    let registers = 16 * channel as u16;
    // Replayers park a channel on one word of anything, or let it run on in silence.
    let is_parked = memory.len() <= 2 || shadow.value(AUD0VOL + registers) & 0x7f == 0;
    let Some(pointer) = shadow.pointer(Dma::Audio(channel)).filter(|_| !is_parked) else { return };
    let layout = &context.layout;
    let length_set_at = shadow.get(AUD0LEN + registers).by.map_or(pointer.set_at, |by| by.address());
    if let Some(fault) = pointer.not_chip(layout).or_else(|| pointer.odd()) {
        log.report(Finding::new(context, fault, pointer.set_at, now));
    } else if !log.has(Check::DmaOverrun, length_set_at) {
        let buffer = layout.buffer(memory.start).or_else(|| layout.nearest(memory.start)).map(|it| it.memory);
        // A sample of an odd length is rounded up to a word.
        let holds_it = |buffer: &Range<u32>| buffer.contains(&memory.start) && memory.end <= buffer.end + 2;
        if !buffer.as_ref().is_some_and(holds_it) {
            let fault = Fault::Overrun { dma: pointer.dma, memory, buffer };
            log.report(Finding::new(context, fault, length_set_at, now).related_to(pointer.set_at));
        }
    }
}
