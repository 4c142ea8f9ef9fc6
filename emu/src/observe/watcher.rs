//! The one observer, which holds all the others.

use std::ops::Range;

use super::checks::Checks;
use super::context::Context;
use super::layout::overlap;
use super::stopwatch::Stopwatch;
use super::{
    Author, Blit, Call, Coverage, Finding, Layout, Moment, Observer, Profile, SlotMap, SlotOwner, Step,
    Timing, Writer,
};
use crate::agnus::Line;
use crate::memory::ADDRESS_MASK;
use crate::os::Os;
use crate::registers::{BLTSIZE, CUSTOM};

/// Why the watcher has ended a run early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The instruction at this breakpoint is next.
    Breakpoint(u32),
    /// Watched memory was written. A blit is reported when it is done.
    Write {
        /// The first watched address written.
        address: u32,
        /// The instruction behind it.
        by: Author,
        /// When.
        at: Moment,
    },
    /// The checks have a new finding.
    Finding,
    /// The call stack is as short as [`Watcher::pause_at_depth`] asked.
    Returned,
}

/// Everything that can watch a run. A clone goes on from the same moment.
#[derive(Clone, Debug, Default)]
pub struct Watcher {
    context: Context,
    /// Code in which a step that leaves the stack alone needs no attention. Whatever wants to see the
    /// next step empties it.
    quiet: Range<u32>,
    /// The area that the CPU was last seen running in.
    code: Range<u32>,
    exception: Option<u8>,
    checks: Option<Checks>,
    coverage: Option<Coverage>,
    profile: Option<Box<Profile>>,
    slots: Option<SlotMap>,
    stopwatches: Vec<Stopwatch>,
    breakpoints: Vec<u32>,
    watchpoints: Vec<Range<u32>>,
    /// The latest blit, and the instruction that started it.
    blit: (Blit, u32),
    /// The first watched address that it has written, if it draws a line.
    plotted: Option<u32>,
    depth: Option<usize>,
    /// How many findings have paused the run, if they do.
    findings_seen: Option<usize>,
    pause: Option<Pause>,
    /// The run has yet to stop for `pause`.
    pausing: bool,
}

impl Watcher {
    /// Follows the call stack, and nothing else so far.
    pub fn new(layout: Layout) -> Self {
        Self { context: Context { layout, ..Context::default() }, ..Self::default() }
    }

    /// Runs the checks too. They must see the program from its start.
    pub fn with_checks(self) -> Self {
        Self { checks: Some(Checks::default()), ..self }
    }

    /// Notes which instructions run.
    pub fn with_coverage(self) -> Self {
        Self { coverage: Some(Coverage::default()), ..self }
    }

    /// Counts where the cycles go.
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile: Some(Box::new(profile)), ..self }
    }

    /// Tells where the CPU stands, when it did not get there by running.
    pub fn resume(&mut self, step: Step) {
        self.context.cpu = Step { pc: step.pc & ADDRESS_MASK, ..step };
        self.time_routines(step.pc);
        self.alert();
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u32 {
        self.context.cpu.pc
    }

    /// The time at which that instruction begins.
    pub fn moment(&self) -> Moment {
        self.context.clock.moment(self.context.cpu.now)
    }

    /// The frame and beam position at a colour clock.
    pub fn moment_at(&self, clock: u64) -> Moment {
        self.context.clock.moment(clock)
    }

    /// Whether something that DMA does could pause the run.
    pub(crate) fn watches_dma(&self) -> bool {
        self.findings_seen.is_some() || !self.watchpoints.is_empty()
    }

    /// The calls that have not returned, outermost first.
    pub fn calls(&self) -> &[Call] {
        self.context.calls.calls()
    }

    /// Who owns which memory now.
    pub fn layout(&self) -> &Layout {
        &self.context.layout
    }

    /// What the checks have found, each fault once. The list only grows.
    pub fn findings(&self) -> &[Finding] {
        self.checks.as_ref().map_or(&[], Checks::findings)
    }

    /// The instructions that have run, if they are being noted.
    pub fn coverage(&self) -> Option<&Coverage> {
        self.coverage.as_ref()
    }

    /// Where the cycles of the finished frames went, if they are being counted.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_deref()
    }

    /// Adds the frame so far to the profile, for a run that ends within it.
    pub fn profile_unfinished_frame(&mut self) {
        if let Some(profile) = &mut self.profile {
            profile.frame_finished(self.context.cpu.now, &self.context);
        }
    }

    /// Records who uses the chip bus in one frame, during which the machine must run stepped.
    pub fn record_slots(&mut self, frame: u64) {
        self.slots = Some(SlotMap::of_frame(frame));
    }

    /// What [`record_slots`](Self::record_slots) has recorded.
    pub fn slots(&self) -> Option<&SlotMap> {
        self.slots.as_ref()
    }

    /// Times each call of the routine at this address from now on.
    pub fn time_routine(&mut self, routine: u32) {
        if self.stopwatches.iter().all(|stopwatch| stopwatch.routine != routine) {
            self.stopwatches.push(Stopwatch::new(routine));
            self.resume(self.context.cpu);
        }
    }

    /// The longest call of a timed routine, counting one that is still running.
    pub fn longest_call(&self, routine: u32) -> Option<Timing> {
        self.stopwatches.iter().find(|stopwatch| stopwatch.routine == routine)?.longest(self.context.cpu.now)
    }

    /// Pauses whenever the instruction at this address becomes the next.
    pub fn add_breakpoint(&mut self, address: u32) {
        self.breakpoints.push(address);
        self.alert();
    }

    /// Undoes one [`add_breakpoint`](Self::add_breakpoint).
    pub fn remove_breakpoint(&mut self, address: u32) {
        remove_one(&mut self.breakpoints, &address);
    }

    /// Pauses after the CPU, the blitter or the copper writes any of this memory.
    pub fn add_watchpoint(&mut self, memory: Range<u32>) {
        self.watchpoints.push(memory);
    }

    /// Undoes one [`add_watchpoint`](Self::add_watchpoint).
    pub fn remove_watchpoint(&mut self, memory: &Range<u32>) {
        remove_one(&mut self.watchpoints, memory);
    }

    /// Pauses once, when at most this many [calls](Self::calls) are left.
    pub fn pause_at_depth(&mut self, depth: Option<usize>) {
        self.depth = depth;
        self.alert();
    }

    /// Whether each new finding pauses the run.
    pub fn pause_on_findings(&mut self, pause: bool) {
        self.findings_seen = pause.then(|| self.findings().len());
        self.alert();
    }

    /// Why the run last paused.
    pub fn take_pause(&mut self) -> Option<Pause> {
        self.pause.take()
    }

    fn alert(&mut self) {
        self.quiet = 0..0;
    }

    /// The first reason in a step is the one given.
    fn pause(&mut self, pause: Pause) {
        if !self.pausing {
            (self.pause, self.pausing) = (Some(pause), true);
            self.alert();
        }
    }

    fn time_routines(&mut self, from: u32) {
        for stopwatch in &mut self.stopwatches {
            stopwatch.follow(from, &self.context);
        }
    }

    /// The addresses at which arriving matters.
    fn marks(&self) -> impl Iterator<Item = u32> {
        self.breakpoints.iter().copied().chain(self.stopwatches.iter().map(|stopwatch| stopwatch.routine))
    }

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
        if step.sp != before.sp {
            self.context.calls.follow(&before, &step, exception);
        }
        self.context.cpu = step;
        if !self.quiet.contains(&step.pc) {
            self.look_around(&before);
        }
        self.time_routines(before.pc);
        if self.depth.take_if(|depth| self.context.calls.calls().len() <= *depth).is_some() {
            self.pause(Pause::Returned);
        }
        std::mem::take(&mut self.pausing)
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

fn remove_one<T: PartialEq>(list: &mut Vec<T>, item: &T) {
    if let Some(index) = list.iter().position(|other| other == item) {
        list.remove(index);
    }
}

impl Observer for Watcher {
    #[inline]
    fn stepped(&mut self, step: Step) -> bool {
        if step.sp == self.context.cpu.sp && self.quiet.contains(&step.pc) {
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
    fn read(&mut self, address: u32, _bytes: u32, now: u64) {
        if let Some(checks) = self.checks.as_mut().filter(|_| address & !0x1ff == CUSTOM) {
            checks.register_read(&self.context, address as u16 & 0x1fe, now);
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
                self.blit.1 = author.address();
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
        self.blit.0 = *blit;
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
        let (blit, pc) = self.blit;
        let written = self
            .watchpoints
            .first()
            .and_then(|_| blit.rows_written().find_map(|row| self.first_watched(&row)));
        if let Some(address) = self.plotted.take().or(written) {
            self.watch_write(address..address + 1, Author::Blitter { pc }, now);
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
