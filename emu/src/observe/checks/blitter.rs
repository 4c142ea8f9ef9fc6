//! What a blit reads and writes, and who disturbs it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bounds::{Transfer, Verdict};
use super::log::Log;
use super::shadow::{Pointer, Shadow};
use crate::agnus::blitter::{A, B, C, D};
use crate::observe::context::Context;
use crate::observe::{Author, Blit, Call, Check, Contents, Dma, Fault, Finding};
use crate::ranges::{encloses, hull};
use crate::registers::{BLTAPTL, BLTBPTL, BLTCPTL, BLTDPTH, BLTDPTL, BLTSIZE};

#[derive(Clone, Debug, Default)]
pub(super) struct Blitter {
    /// The instruction that started the blit, until that is done or has been disturbed.
    busy: Option<u32>,
    /// For each channel, whether the instruction that set its pointer held the address as a constant.
    constant: [bool; 4],
    /// The memory that each instruction's last blit kept to, by channel.
    usual: FxHashMap<u32, [Range<u32>; 4]>,
    destination: Destination,
    line: Option<Line>,
    /// The calls that led to the line.
    calls: Vec<Call>,
}

/// How often the destination pointer has been used since it was set.
#[derive(Clone, Debug, Default)]
enum Destination {
    #[default]
    Fresh,
    Once(Range<u32>),
    More,
}

#[derive(Clone, Debug)]
struct Line {
    pointer: Pointer,
    site: u32,
    started: u64,
    plotted: Option<Range<u32>>,
}

impl Blitter {
    pub fn register_written(
        &mut self,
        context: &Context,
        log: &mut Log,
        register: u16,
        by: Author,
        now: u64,
    ) {
        if let Some(started) = self.busy.take()
            && !log.has(Check::BlitterBusy, by.address())
        {
            log.report(Finding::by(context, Fault::BlitterBusy { register }, by, now).related_to(started));
        }
        if matches!(register, BLTDPTH | BLTDPTL) {
            self.destination = Destination::Fresh;
        }
        if let Some(channel) = [BLTAPTL, BLTBPTL, BLTCPTL, BLTDPTL].iter().position(|&low| low == register) {
            let moves_immediate = context.cpu.opcode & 0xe03f == 0x203c;
            self.constant[channel] = matches!(by, Author::Cpu { .. }) && moves_immediate;
        }
    }

    pub fn started(&mut self, context: &Context, log: &mut Log, shadow: &Shadow, blit: &Blit, now: u64) {
        let Some(author) = shadow.get(BLTSIZE).by else { return };
        let site = author.address();
        self.busy = Some(site);
        if blit.is_line() {
            self.destination = Destination::More;
            // C gives a line its place in memory.
            let pointer = shadow.pointer(Dma::Blitter(C)).filter(|_| blit.uses(C));
            self.line = pointer.map(|pointer| Line { pointer, site, started: now, plotted: None });
            self.calls.clear();
            self.calls.extend(context.calls.calls().iter().filter(|_| matches!(author, Author::Cpu { .. })));
            return;
        }
        let is_first = !self.usual.contains_key(&site);
        for channel in [D, A, B, C].into_iter().filter(|&channel| blit.uses(channel)) {
            let Some(pointer) = shadow.pointer(Dma::Blitter(channel)) else { continue };
            let transfer = Transfer {
                memory: if channel == D { self.write(blit.extent(D)) } else { blit.extent(channel) },
                writes: channel == D,
                // A shifted object is read one word wider than it is, and the word masked off.
                slack: if channel == D { 0 } else { 2 },
                gap: blit.modulos[channel].max(0) as u32,
            };
            let odd = pointer.odd().filter(|_| self.is_odd_by_mistake(context, blit, pointer, is_first));
            if let Some(fault) = self.judge(context, log, site, pointer, &transfer).or(odd) {
                log.report(Finding::by(context, fault, author, now).related_to(pointer.set_at));
            }
        }
    }

    /// A second blit from one setting of the pointer goes on where the first stopped: they count as one.
    fn write(&mut self, memory: Range<u32>) -> Range<u32> {
        match std::mem::replace(&mut self.destination, Destination::More) {
            Destination::Fresh => self.destination = Destination::Once(memory.clone()),
            Destination::Once(first) => return hull(&first, &memory),
            Destination::More => {}
        }
        memory
    }

    /// `x / 8` is often added as it is, since the blitter drops bit 0 and the shift makes up for it.
    fn is_odd_by_mistake(&self, context: &Context, blit: &Blit, pointer: Pointer, is_first: bool) -> bool {
        let Dma::Blitter(channel) = pointer.dma else { return false };
        let label = context.layout.buffer(pointer.target).map_or(0, |buffer| buffer.memory.start);
        let is_fixed = self.constant[channel] || is_first && pointer.target == label + 1;
        label & 1 != 0 || is_fixed && !blit.is_shifted()
    }

    fn judge(
        &mut self,
        context: &Context,
        log: &Log,
        site: u32,
        pointer: Pointer,
        transfer: &Transfer,
    ) -> Option<Fault> {
        let (layout, Dma::Blitter(channel)) = (&context.layout, pointer.dma) else { return None };
        let usual = &mut self.usual.entry(site).or_default()[channel];
        if encloses(usual, &transfer.core()) && usual.contains(&pointer.target) || transfer.memory.is_empty()
        {
            return None;
        }
        if let Some(fault) = pointer.not_chip(layout) {
            return Some(fault);
        }
        if log.has(Check::DmaOverrun, site) {
            return None;
        }
        let is_code =
            |address| layout.buffer(address).is_some_and(|buffer| buffer.contents == Contents::Code);
        let memory = transfer.memory.clone();
        match transfer.judge(layout) {
            Verdict::Within(_) if channel == D && is_code(memory.start) => {
                Some(Fault::BlitOverCode { target: memory.start })
            }
            Verdict::Within(buffer) => {
                *usual = buffer;
                None
            }
            Verdict::Leaves(buffer) => Some(Fault::Overrun { dma: pointer.dma, memory, buffer }),
        }
    }

    #[inline]
    pub fn plotted(&mut self, address: u32) {
        if let Some(Line { plotted, .. }) = &mut self.line {
            let plotted = plotted.get_or_insert(address..address);
            *plotted = hull(plotted, &(address..address + 2));
        }
    }

    pub fn finished(&mut self, context: &Context, log: &mut Log) {
        self.busy = None;
        let Some(Line { pointer, site, started, plotted: Some(memory) }) = self.line.take() else { return };
        let pointer = Pointer { dma: Dma::Blitter(D), ..pointer };
        if let Some(fault) =
            self.judge(context, log, site, pointer, &Transfer { memory, slack: 0, writes: true, gap: 0 })
        {
            let finding = Finding::new(context, fault, site, started).related_to(pointer.set_at);
            log.report(Finding { calls: self.calls.clone(), ..finding });
        }
    }

    pub fn forget_areas(&mut self) {
        self.usual.clear();
    }
}
