//! The checks. This file hands each event to those that need it.

mod access;
mod audio;
mod blitter;
mod bounds;
mod copper;
mod log;
mod misuse;
mod planes;
mod shadow;
mod sprites;
mod sync;
mod unset;

use std::ops::Range;

pub use log::FRAMES_TO_BE_SURE;

use super::context::Context;
use super::{Author, Blit, Finding, Moment, Step, Writer};
use crate::agnus::Line;
use crate::memory::ADDRESS_MASK;
use crate::registers::dmacon::{BPLEN, SPREN};
use crate::registers::{
    BLTADAT, BLTCDAT, BLTCMOD, BLTCON0, BLTDMOD, BLTSIZE, BPL1PTH, BPL6PTL, COPJMP1, COPJMP2, DMACON,
    INTREQR, SETCLR, SPR0POS, SPR0PTH, SPR7DATB, SPR7PTL, VHPOSR, VPOSR,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Checks {
    log: log::Log,
    shadow: shadow::Shadow,
    access: access::Access,
    voices: [audio::Voice; 4],
    blitter: blitter::Blitter,
    copper: copper::Copper,
    planes: [planes::Plane; 6],
    sprites: sprites::Sprites,
    sync: sync::FrameSync,
    unset: unset::Unset,
}

impl Checks {
    pub fn findings(&self) -> &[Finding] {
        &self.log.findings
    }

    /// The program has returned. What was wrong for all of a short display counts.
    pub fn returned(&mut self) {
        self.log.convict(self.unset.frames_shown.max(2));
    }

    /// Takes over what a copy that ran on has found of the time before `end`.
    pub fn learn_from(&mut self, later: &Self, end: Moment) {
        let news = later.findings().iter().skip(self.findings().len());
        news.filter(|finding| finding.at < end).for_each(|finding| _ = self.log.report(finding.clone()));
    }

    /// Whether [`counted`](Self::counted) has a use.
    #[inline]
    pub fn watches_counting(&self) -> bool {
        self.sync.is_waiting()
    }

    /// The next instruction changes a count in a register.
    pub fn counted(&mut self, context: &Context) {
        self.sync.counted(context, &mut self.log);
    }

    /// Memory has changed hands.
    pub fn forget_areas(&mut self) {
        self.access.forget_areas();
        self.blitter.forget_areas();
        self.planes.iter_mut().for_each(planes::Plane::forget_areas);
    }

    #[inline]
    pub fn stack_moved(&mut self, context: &Context, next: &Step) {
        self.access.stack_moved(context, &mut self.log, next);
    }

    pub fn left_area(&mut self, context: &Context, area: &Range<u32>, next: &Step) {
        access::Access::left_area(context, &mut self.log, area, next);
    }

    #[inline]
    pub fn wrote(&mut self, context: &Context, address: u32, now: u64) {
        self.access.wrote(context, &mut self.log, address, now);
        self.sync.wrote(context, &mut self.log, address);
    }

    pub fn register_read(&mut self, context: &Context, register: u16, now: u64) {
        match register {
            VPOSR | VHPOSR => self.sync.beam_read(context, register, now),
            INTREQR if context.calls.interrupts() == 0 => self.sync.beam_read(context, register, now),
            ..=INTREQR => {}
            _ => misuse::read(context, &mut self.log, register, now),
        }
    }

    #[inline]
    pub fn register_written(
        &mut self,
        context: &Context,
        register: u16,
        value: u16,
        writer: Writer,
        now: u64,
    ) {
        let by = match writer {
            Writer::SpriteDma(address) => {
                let write = (register, value, address & ADDRESS_MASK);
                return self.sprites.fetch(context, &mut self.log, &self.shadow, write, now);
            }
            Writer::Cpu => context.author(writer).filter(|_| context.runs_program()),
            Writer::Copper => context.author(writer).filter(|_| self.copper.runs_program()),
        };
        if register <= SPR7DATB {
            self.control_written(context, register, value, by, now);
        }
        // A list that is at fault for where it lies still says what the program meant to set.
        if by.is_some() || writer == Writer::Copper && self.copper.is_own {
            self.unset.settle(register);
        }
        self.shadow.set(register, shadow::Written { value, by });
    }

    /// A register other than a colour is written, by the program or else the system.
    fn control_written(
        &mut self,
        context: &Context,
        register: u16,
        value: u16,
        by: Option<Author>,
        now: u64,
    ) {
        let log = &mut self.log;
        match (register, by) {
            (BPL1PTH..=BPL6PTL, _) => self.close_plane(context, usize::from(register - BPL1PTH) / 4, true),
            (SPR0PTH..=SPR7PTL, _) => self.sprites.pointer_set(usize::from(register - SPR0PTH) / 4),
            (COPJMP1 | COPJMP2, _) => self.copper.restart(),
            (..=INTREQR, Some(by @ Author::Cpu { .. })) => misuse::written(context, log, register, by, now),
            (BLTCON0..=BLTSIZE | BLTCMOD..=BLTDMOD | BLTCDAT..=BLTADAT, Some(by)) => {
                self.blitter.register_written(context, log, register, by, now);
            }
            (SPR0POS..=SPR7DATB, Some(by)) => self.sprites.written(register, value, by.address()),
            (DMACON, Some(by)) if value & SETCLR != 0 => {
                if value & BPLEN != 0 {
                    self.unset.planes_enabled_at = Some(by.address());
                }
                if value & SPREN != 0 {
                    self.unset.sprites_enabled_at = Some(by.address());
                }
            }
            _ => {}
        }
    }

    fn close_plane(&mut self, context: &Context, plane: usize, reloaded: bool) {
        if self.planes[plane].has_fetched() {
            self.unset.plane_fetched(plane);
        }
        self.planes[plane].close(context, &mut self.log, &self.shadow, plane, reloaded);
    }

    #[inline]
    pub fn copper_fetched(&mut self, context: &Context, address: u32, words: [u16; 2], now: u64) {
        self.copper.fetched(context, &mut self.log, &self.shadow, address, words[0], now);
    }

    #[inline]
    pub fn plane_fetched(&mut self, plane: usize, memory: Range<u32>, now: u64) {
        if let Some(plane) = self.planes.get_mut(plane) {
            plane.fetch(memory, now);
        }
    }

    #[inline]
    pub fn audio_fetched(&mut self, context: &Context, channel: usize, address: u32, now: u64) {
        if !self.voices[channel & 3].goes_on(address) {
            self.voices[channel & 3].examine(context, &mut self.log, &self.shadow, channel, address, now);
        }
    }

    pub fn blit_started(&mut self, context: &Context, blit: &Blit, now: u64) {
        self.unset.blit_started(context, &mut self.log, &self.shadow, blit, now);
        self.blitter.started(context, &mut self.log, &self.shadow, blit, now);
    }

    #[inline]
    pub fn line_plotted(&mut self, address: u32) {
        self.blitter.plotted(address);
    }

    pub fn blit_finished(&mut self, context: &Context) {
        self.blitter.finished(context, &mut self.log);
    }

    #[inline]
    pub fn line_finished(&mut self, context: &Context, line: &Line, now: u64) {
        let (has_planes, has_sprites) = (!line.loads.at().is_empty(), self.sprites.showing != 0);
        if has_planes || has_sprites {
            self.unset.line_shown(context, &self.shadow, &self.sprites, line, now);
        }
        if has_sprites && !has_planes {
            self.sprites.line_without_planes(&self.shadow, line.v, now);
        }
    }

    pub fn frame_finished(&mut self, context: &Context) {
        for plane in 0..self.planes.len() {
            self.close_plane(context, plane, false);
        }
        self.unset.frame_finished(context, &mut self.log, &self.shadow, &self.sprites);
        self.sprites.frame_finished(context, &mut self.log, self.unset.sprites_enabled_at);
        self.copper.restart();
    }
}
