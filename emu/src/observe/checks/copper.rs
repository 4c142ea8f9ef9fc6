//! Where the copper runs.
//!
//! Lists are full of labels for the CPU to patch, so passing a label means nothing. A list has run
//! past its end when the copper meets code, leaves the section, or fetches what is no instruction.

use std::ops::Range;

use super::log::Log;
use super::shadow::{Pointer, Shadow};
use crate::observe::context::Context;
use crate::observe::{Contents, Dma, Fault, Finding};
use crate::registers::{BLTCON0, CDANG, COP1LCH, COPCON, DMACONR, INTREQR};

#[derive(Clone, Debug, Default)]
pub(super) struct Copper {
    /// The program's list that is running. None while it is the system's, or has gone astray.
    list: Option<Pointer>,
    /// The program started it, whether or not it has gone astray.
    pub is_own: bool,
    next: u32,
    /// The buffer that it is in.
    buffer: Range<u32>,
    /// The last move that made sense. Pixels pass for waits and skips, but seldom for these.
    last_move: u32,
}

impl Copper {
    /// Whether the last instruction is one that the program meant the copper to run.
    pub fn runs_program(&self) -> bool {
        self.list.is_some()
    }

    pub fn restart(&mut self) {
        self.next = u32::MAX;
    }

    #[inline]
    pub fn fetched(
        &mut self,
        context: &Context,
        log: &mut Log,
        shadow: &Shadow,
        at: u32,
        first: u16,
        now: u64,
    ) {
        let is_usual = first & 1 != 0 || (COP1LCH..0x200).contains(&first);
        let goes_on = std::mem::replace(&mut self.next, at.wrapping_add(4)) == at;
        if !goes_on {
            self.jumped(context, log, shadow, at, now);
        }
        if let Some(list) = self.list.filter(|_| !is_usual || !self.buffer.contains(&at))
            && let Some((fault, blamed)) = self.examine(context, shadow, list, at, first)
        {
            log.suspect(Finding::new(context, fault, blamed, now).related_to(list.set_at));
            self.list = None;
        }
        if first & 1 == 0 {
            self.last_move = at;
        }
    }

    #[inline(never)]
    fn jumped(&mut self, context: &Context, log: &mut Log, shadow: &Shadow, at: u32, now: u64) {
        let layout = &context.layout;
        let lists = [0, 1].into_iter().filter_map(|list| shadow.pointer(Dma::Copper(list)));
        let mut lists = lists.filter(|list| list.leads_to(at) && !layout.is_system(list.target));
        (self.list, self.last_move) = (lists.next(), at);
        self.is_own = self.list.is_some();
        let Some(list) = self.list else { return };
        self.buffer = layout.buffer(at).map_or(0..0, |buffer| buffer.memory);
        let unowned = || {
            let buffer = layout.nearest(at).map(|buffer| buffer.memory);
            self.buffer.is_empty().then_some(Fault::Overrun {
                dma: list.dma,
                memory: list.target..list.target + 4,
                buffer,
            })
        };
        if let Some(fault) = list.not_chip(layout).or_else(|| list.odd()).or_else(unowned) {
            log.suspect(Finding::new(context, fault, list.set_at, now));
            self.list = None;
        }
    }

    /// The fault and the address to blame, if the copper should not have come to this instruction.
    #[inline(never)]
    fn examine(
        &mut self,
        context: &Context,
        shadow: &Shadow,
        list: Pointer,
        at: u32,
        first: u16,
    ) -> Option<(Fault, u32)> {
        let last_move = self.last_move;
        let list_end = || context.layout.buffer(last_move).map_or(at, |buffer| buffer.memory.end);
        let endless = |end: u32| {
            let end = end.min(list_end());
            let fault = Fault::Endless { dma: list.dma, start: list.target, reached: end };
            Some((fault, end.saturating_sub(2).max(list.target)))
        };
        if !self.buffer.contains(&at) {
            match context.layout.buffer(at).filter(|buffer| buffer.contents != Contents::Code) {
                Some(buffer) => self.buffer = buffer.memory,
                None => return endless(self.buffer.end.min(at)),
            }
        }
        // Some lists name registers by the low word of their address, from $f000.
        match if first >> 9 == 0x78 { first & 0x1ff } else { first } {
            _ if first & 1 != 0 => None,
            COP1LCH..0x200 => None,
            BLTCON0..COP1LCH if shadow.value(COPCON) & CDANG != 0 => None,
            register @ BLTCON0..COP1LCH => Some((Fault::CopperBarred { register }, at)),
            _ if at == self.buffer.start || at >= list_end() => endless(at),
            register @ DMACONR..=INTREQR => Some((Fault::WritesReadOnly { register }, at)),
            _ => Some((Fault::Endless { dma: list.dma, start: list.target, reached: at }, at)),
        }
    }
}
