//! The one observer, which holds all the others.

mod observing;

use std::ops::Range;

use super::checks::Checks;
use super::context::Context;
use super::stopwatch::Stopwatch;
use super::{Author, Blit, Call, Coverage, Finding, Layout, Moment, Profile, SlotMap, Step, Timing};
use crate::memory::ADDRESS_MASK;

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
    /// The `jmp` by which the program last left its code, unless it has left by a `jsr` since.
    tail_call: Option<u32>,
    exception: Option<u8>,
    /// The checks may want to hear of the next instruction that counts.
    watches_counting: bool,
    checks: Option<Checks>,
    coverage: Option<Coverage>,
    profile: Option<Box<Profile>>,
    slots: Option<SlotMap>,
    stopwatches: Vec<Stopwatch>,
    breakpoints: Vec<u32>,
    watchpoints: Vec<Range<u32>>,
    /// The latest blit, and the instruction that started it.
    blit: Blit,
    blit_site: u32,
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

    /// The instruction that entered the system, if that was a jump and so left no return address.
    pub fn tail_call(&self) -> Option<u32> {
        self.tail_call
    }

    /// What the checks have found, each fault once. The list only grows.
    pub fn findings(&self) -> &[Finding] {
        self.checks.as_ref().map_or(&[], Checks::findings)
    }

    /// The program has returned, so what was wrong for all of a short display counts.
    pub fn returned(&mut self) {
        self.checks.iter_mut().for_each(Checks::returned);
    }

    /// Takes over what a copy that ran on has found of the time before now. That can take it
    /// [`FRAMES_TO_BE_SURE`](super::FRAMES_TO_BE_SURE).
    pub fn learn_from(&mut self, later: &Self) {
        let end = self.moment();
        if let (Some(checks), Some(later)) = (&mut self.checks, &later.checks) {
            checks.learn_from(later, end);
        }
    }

    /// Whether the checks run.
    pub fn has_checks(&self) -> bool {
        self.checks.is_some()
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
}

fn remove_one<T: PartialEq>(list: &mut Vec<T>, item: &T) {
    if let Some(index) = list.iter().position(|other| other == item) {
        list.remove(index);
    }
}
