//! Hands each event to the parts of the watcher that want it.

use std::ops::Range;

use super::{Pause, Watcher};
use crate::agnus::Line;
use crate::memory::ADDRESS_MASK;
use crate::observe::checks::Checks;
use crate::observe::{Author, Blit, Observer, SlotOwner, Step, Writer};
use crate::os::Os;
use crate::ranges::overlap;
use crate::registers::{BLTSIZE, CUSTOM};

impl Observer for Watcher {
    #[inline]
    fn stepped(&mut self, step: Step) -> bool {
        if step.sp == self.context.cpu.sp
            && self.quiet.contains(&step.pc)
            && !(self.watches_counting && step.counts())
        {
            self.context.cpu = step;
            return false;
        }
        self.attend(step)
    }

    fn exception(&mut self, vector: u8) {
        self.exception = Some(vector);
        self.alert();
    }

    #[inline]
    fn read(&mut self, address: u32, now: u64) {
        if let Some(checks) = self.checks.as_mut().filter(|_| address & !0x1ff == CUSTOM) {
            checks.register_read(&self.context, address as u16 & 0x1fe, now);
            self.watches_counting = checks.watches_counting();
        }
        if let Some(profile) = &mut self.profile {
            profile.read(address, &self.context);
        }
    }

    #[inline]
    fn wrote(&mut self, address: u32, bytes: u32, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.wrote(&self.context, address, now);
        }
        if let Some(profile) = &mut self.profile {
            profile.wrote(address, &self.context);
        }
        if !self.watchpoints.is_empty() {
            self.watch_write(address..address + bytes, self.context.cpu_author(), now);
        }
    }

    fn may_skip(&self, code: Range<u32>) -> bool {
        self.profile.is_none()
            && !self.pausing
            && self.findings_seen.is_none_or(|seen| seen == self.findings().len())
            && !self.breakpoints.iter().any(|at| code.contains(at))
    }

    fn frame_started(&mut self, frame: u64, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.frame_finished(&self.context);
        }
        if let Some(profile) = &mut self.profile {
            profile.frame_finished(now, &self.context);
        }
        (self.context.clock.frame, self.context.clock.frame_start) = (frame, now);
    }

    #[inline]
    fn line_finished(&mut self, line: &Line, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.line_finished(&self.context, line, now);
        }
    }

    #[inline]
    fn register_written(&mut self, offset: u16, value: u16, writer: Writer, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.register_written(&self.context, offset, value, writer, now);
        }
        if (offset == BLTSIZE || !self.watchpoints.is_empty())
            && let Some(author) = self.context.author(writer)
        {
            let address = CUSTOM + u32::from(offset);
            self.watch_write(address..address + 2, author, now);
            if offset == BLTSIZE {
                self.blit_site = author.address();
            }
        }
    }

    #[inline]
    fn copper_fetched(&mut self, address: u32, words: [u16; 2], now: u64) {
        let address = address & ADDRESS_MASK;
        if let Some(checks) = &mut self.checks {
            checks.copper_fetched(&self.context, address, words, now);
        }
        self.context.copper = address;
    }

    #[inline]
    fn plane_fetched(&mut self, plane: usize, address: u32, words: u32, now: u64) {
        if let Some(checks) = &mut self.checks {
            let address = address & ADDRESS_MASK;
            checks.plane_fetched(plane, address..address + 2 * words, now);
        }
    }

    #[inline]
    fn audio_fetched(&mut self, channel: usize, address: u32, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.audio_fetched(&self.context, channel, address, now);
        }
    }

    fn blit_started(&mut self, blit: &Blit, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.blit_started(&self.context, blit, now);
        }
        self.blit = *blit;
    }

    #[inline]
    fn line_plotted(&mut self, address: u32) {
        let address = address & ADDRESS_MASK;
        if let Some(checks) = &mut self.checks {
            checks.line_plotted(address);
        }
        self.plotted = self.plotted.or_else(|| self.first_watched(&(address..address + 2)));
    }

    fn blit_finished(&mut self, now: u64) {
        if let Some(checks) = &mut self.checks {
            checks.blit_finished(&self.context);
        }
        let written = self
            .watchpoints
            .first()
            .and_then(|_| self.blit.rows_written().find_map(|row| self.first_watched(&row)));
        if let Some(address) = self.plotted.take().or(written) {
            self.watch_write(address..address + 1, Author::Blitter { pc: self.blit_site }, now);
        }
    }

    fn slot_used(&mut self, owner: SlotOwner, now: u64) {
        if let Some(slots) = &mut self.slots {
            slots.record(owner, self.context.clock.moment(now));
        }
    }

    fn os_called(&mut self, os: &Os) {
        if self.context.layout.refresh(os)
            && let Some(checks) = &mut self.checks
        {
            checks.forget_areas();
        }
    }
}

impl Watcher {
    fn watch_write(&mut self, memory: Range<u32>, by: Author, now: u64) {
        if let Some(address) = self.first_watched(&memory) {
            self.pause(Pause::Write { address, by, at: self.context.clock.moment(now) });
        }
    }

    fn first_watched(&self, memory: &Range<u32>) -> Option<u32> {
        let watched = self.watchpoints.iter().find(|watched| overlap(watched, memory) > 0)?;
        Some(watched.start.max(memory.start))
    }

    #[inline(never)]
    fn attend(&mut self, step: Step) -> bool {
        let step = Step { pc: step.pc & ADDRESS_MASK, ..step };
        let (before, exception) = (self.context.cpu, self.exception.take());
        if let Some(checks) = &mut self.checks {
            if step.sp != before.sp {
                checks.stack_moved(&self.context, &step);
            }
            if !self.code.contains(&step.pc) {
                checks.left_area(&self.context, &self.code, &step);
            }
        }
        if !self.code.contains(&step.pc) {
            self.follow_jump(&step);
        }
        if step.sp != before.sp {
            self.context.calls.follow(&before, &step, exception);
        }
        self.context.cpu = step;
        if let Some(checks) = self.checks.as_mut().filter(|_| self.watches_counting && step.counts()) {
            checks.counted(&self.context);
            self.watches_counting = checks.watches_counting();
        }
        if !self.quiet.contains(&step.pc) {
            self.look_around(&before);
        }
        self.time_routines(before.pc);
        if self.depth.take_if(|depth| self.context.calls.calls().len() <= *depth).is_some() {
            self.pause(Pause::Returned);
        }
        std::mem::take(&mut self.pausing)
    }

    /// The CPU goes on outside the area in which it was running.
    fn follow_jump(&mut self, next: &Step) {
        let jump = self.context.cpu;
        if jump.executes && self.context.runs_program() && (jump.is_jmp() || jump.is_jsr()) {
            self.tail_call = jump.is_jmp().then_some(jump.pc);
        }
        // Code in nobody's memory was put there by a loader. That is one finding, not one for all it does.
        let is_loaded = next.opcode != 0 && !self.code.is_empty() && next.pc.abs_diff(jump.pc) > 16;
        if is_loaded && self.context.layout.take_over(next.pc) {
            self.checks.iter_mut().for_each(Checks::forget_areas);
        }
    }

    /// Does what only steps outside the quiet code need, and finds the quiet code around this one.
    fn look_around(&mut self, before: &Step) {
        let Step { pc, executes, .. } = self.context.cpu;
        if !self.code.contains(&pc) {
            self.code = self.context.layout.area(pc).map_or(0..0, |area| area.memory.clone());
        }
        if let Some(coverage) = self.coverage.as_mut().filter(|_| before.executes) {
            coverage.mark(before.pc);
        }
        if let Some(profile) = &mut self.profile {
            profile.stepped(before, &self.context);
        }
        let found = self.findings().len();
        if self.findings_seen.is_some_and(|seen| seen < found) {
            self.findings_seen = Some(found);
            self.pause(Pause::Finding);
        }
        if executes && self.breakpoints.contains(&pc) {
            self.pause(Pause::Breakpoint(pc));
        }
        if self.coverage.is_none() && self.profile.is_none() && self.findings_seen.is_none() {
            self.quiet = self.marks().fold(self.code.clone(), |quiet, mark| match mark < pc {
                true => quiet.start.max(mark + 1)..quiet.end,
                false => quiet.start..quiet.end.min(mark),
            });
        }
    }
}
