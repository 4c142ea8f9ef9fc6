//! Where the cycles go, by routine and by source line. Every cycle of every frame is counted once.

mod slots;
mod waiting;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
pub use slots::SlotMap;
use waiting::{Activity, LoopFinder};

use super::clock::{CYCLES_PER_CLOCK, FRAME};
use super::context::Context;
use super::{Moment, Step};

/// CPU cycles over all the finished frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Cycles of work.
    pub working: u64,
    /// Cycles spent polling or stopped.
    pub waiting: u64,
    /// The most cycles of work in one frame.
    pub worst: u64,
    /// That frame.
    pub worst_frame: u64,
    /// The last frame with work in it, and how much.
    latest: (u64, u64),
}

/// What one routine cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoutineCost {
    /// Its own instructions.
    pub own: Cost,
    /// With those of the routines that it calls, but not the interrupts.
    pub whole: Cost,
    /// How often it was called.
    pub calls: u64,
}

/// Work that went on for longer than a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overrun {
    /// When it began.
    pub at: Moment,
    /// How long it went on.
    pub cycles: u64,
}

/// A routine as reached through one chain of calls. Interrupt handlers start chains of their own.
#[derive(Clone, Debug)]
struct Node {
    parent: Option<usize>,
    routine: u32,
    cost: Cost,
}

/// One instruction in one node.
#[derive(Clone, Debug)]
struct Sample {
    node: usize,
    line: u32,
    activity: Activity,
    /// In this frame.
    cycles: u64,
}

/// The cycles of a run.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The code of each source line, in order, with the address that stands for the line.
    source: Arc<[(Range<u32>, u32)]>,
    /// What comes before this frame is forgotten.
    first_frame: u64,
    nodes: Vec<Node>,
    node_index: FxHashMap<(Option<usize>, u32), usize>,
    /// The node of the entry point, then that of each call.
    stack: Vec<usize>,
    samples: Vec<Sample>,
    sample_index: FxHashMap<(usize, u32), usize>,
    /// The samples that have cycles in this frame.
    touched: Vec<usize>,
    /// The sample that the time since `counted` goes to.
    current: Option<usize>,
    counted: u64,
    /// The finder for the main program, then one for each interrupt being handled.
    loops: Vec<LoopFinder>,
    /// When the program was last idle, if it ever was.
    idle_at: Option<u64>,
    total: Cost,
    frames: u64,
    before_entry: u64,
    lines: FxHashMap<u32, Cost>,
    routines: FxHashMap<u32, RoutineCost>,
    overruns: Vec<Overrun>,
}

impl Cost {
    /// Working and waiting.
    pub fn cycles(&self) -> u64 {
        self.working + self.waiting
    }

    fn add(&mut self, cycles: u64, activity: Activity, frame: u64) {
        if activity != Activity::Working {
            return self.waiting += cycles;
        }
        self.working += cycles;
        self.latest = (frame, cycles + if self.latest.0 == frame { self.latest.1 } else { 0 });
        if self.latest.1 > self.worst {
            (self.worst_frame, self.worst) = self.latest;
        }
    }
}

impl Profile {
    /// `source` gives the code of each source line and an address to stand for it, which several
    /// ranges may share. An instruction outside them all stands for itself. Counting starts with
    /// `first_frame`.
    pub fn new(mut source: Vec<(Range<u32>, u32)>, first_frame: u64) -> Self {
        source.sort_by_key(|(code, _)| code.start);
        Self { source: source.into(), first_frame, ..Self::default() }
    }

    /// How many frames have been counted.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The whole program.
    pub fn total(&self) -> Cost {
        self.total
    }

    /// The cycles of frame 0 before the program's first instruction.
    pub fn before_entry(&self) -> u64 {
        self.before_entry
    }

    /// Each routine, by the address of its first instruction.
    pub fn routines(&self) -> BTreeMap<u32, RoutineCost> {
        self.routines.iter().map(|(&routine, &cost)| (routine, cost)).collect()
    }

    /// Each source line, by the address that stands for it.
    pub fn lines(&self) -> BTreeMap<u32, Cost> {
        self.lines.iter().map(|(&line, &cost)| (line, cost)).collect()
    }

    /// Each chain of routines, outermost first, with the cost of the last one's own instructions.
    pub fn stacks(&self) -> impl Iterator<Item = (Vec<u32>, Cost)> {
        self.nodes.iter().enumerate().map(|(index, node)| {
            let mut chain: Vec<u32> = ancestry(&self.nodes, index).collect();
            chain.reverse();
            (chain, node.cost)
        })
    }

    /// Each time that more than a frame passed from one wait to the next. Waiting for the blitter
    /// does not count, nor does the start-up before the first wait.
    pub fn overruns(&self) -> &[Overrun] {
        &self.overruns
    }

    /// The work since the last wait, if that is more than a frame.
    pub fn unfinished_overrun(&self) -> Option<u64> {
        let clocks = self.counted.saturating_sub(self.idle_at.unwrap_or(0));
        (clocks > FRAME).then_some(clocks * CYCLES_PER_CLOCK)
    }

    pub(super) fn read(&mut self, address: u32, context: &Context) {
        self.finder(address, context).into_iter().for_each(|finder| finder.read(address));
    }

    pub(super) fn wrote(&mut self, address: u32, context: &Context) {
        self.finder(address, context).into_iter().for_each(LoopFinder::wrote);
    }

    /// The finder that an access matters to. Calls and interrupts use the stack, and prove no work.
    fn finder(&mut self, address: u32, context: &Context) -> Option<&mut LoopFinder> {
        self.loops.last_mut().filter(|_| context.cpu.executes && !context.is_stack_traffic(address))
    }

    /// The CPU has gone from `before` to where `context` has it.
    pub(super) fn stepped(&mut self, before: &Step, context: &Context) {
        let after = &context.cpu;
        let sample = self.current.unwrap_or_else(|| self.enter(before));
        let is_interrupt = self.follow_calls(context);
        // Taking an interrupt is part of its cost.
        let sample = if is_interrupt { self.sample(after.pc) } else { sample };
        self.count(sample, after.now);
        // Returning from an interrupt is no part of the loop that it broke into.
        let depth = usize::from(context.calls.interrupts());
        let has_returned = depth + 1 < self.loops.len();
        self.loops.resize_with(depth + 1, LoopFinder::default);
        if before.executes
            && !before.is_stop()
            && !has_returned
            && let Some((samples, activity)) = self.loops[depth].ran(sample, before, after)
        {
            samples.iter().for_each(|&sample| self.samples[sample].activity = activity);
        }
        let is_stopped = !after.executes && (before.is_stop() || !before.executes && !is_interrupt);
        if is_stopped {
            self.samples[sample].activity = Activity::Idle;
        }
        if self.samples[sample].activity == Activity::Idle {
            let since = self.idle_at.replace(after.now).unwrap_or(before.now);
            if before.now > since + FRAME {
                let cycles = (before.now - since) * CYCLES_PER_CLOCK;
                self.overruns.push(Overrun { at: context.clock.moment(since), cycles });
            }
        }
        self.current = Some(if is_stopped { sample } else { self.sample(after.pc) });
    }

    /// Starts counting, at the program's first instruction.
    fn enter(&mut self, entry: &Step) -> usize {
        (self.before_entry, self.counted) = (entry.now * CYCLES_PER_CLOCK, entry.now);
        self.push(None, entry.pc);
        self.sample(entry.pc)
    }

    /// Returns whether an interrupt handler has been entered.
    fn follow_calls(&mut self, context: &Context) -> bool {
        let calls = context.calls.calls();
        self.stack.truncate(calls.len() + 1);
        let Some(call) = calls.get(self.stack.len() - 1) else { return false };
        self.push(self.stack.last().copied().filter(|_| !call.interrupt), call.routine);
        call.interrupt
    }

    fn push(&mut self, parent: Option<usize>, routine: u32) {
        // Recursion stays in one node, or a deep one would make a chain for every level.
        let mut ancestors = std::iter::successors(parent, |&node| self.nodes[node].parent);
        let recursive = ancestors.find(|&node| self.nodes[node].routine == routine);
        let node = recursive.unwrap_or_else(|| {
            *self.node_index.entry((parent, routine)).or_insert_with(|| {
                self.nodes.push(Node { parent, routine, cost: Cost::default() });
                self.nodes.len() - 1
            })
        });
        self.stack.push(node);
        self.routines.entry(routine).or_default().calls += 1;
    }

    fn sample(&mut self, pc: u32) -> usize {
        let node = self.stack.last().copied().unwrap_or(0);
        *self.sample_index.entry((node, pc)).or_insert_with(|| {
            let next = self.source.partition_point(|(code, _)| code.end <= pc);
            let line = self.source.get(next).filter(|(code, _)| code.contains(&pc)).map_or(pc, |line| line.1);
            self.samples.push(Sample { node, line, activity: Activity::Working, cycles: 0 });
            self.samples.len() - 1
        })
    }

    fn count(&mut self, sample: usize, until: u64) {
        let clocks = until.saturating_sub(self.counted);
        self.counted += clocks;
        if self.samples[sample].cycles == 0 && clocks > 0 {
            self.touched.push(sample);
        }
        self.samples[sample].cycles += clocks * CYCLES_PER_CLOCK;
    }

    /// An instruction that runs across the start of a frame is divided between the two.
    pub(super) fn frame_finished(&mut self, now: u64, context: &Context) {
        let Some(current) = self.current else { return };
        self.count(current, now);
        let frame = context.clock.frame;
        for index in self.touched.drain(..) {
            let sample = &mut self.samples[index];
            let cycles = std::mem::take(&mut sample.cycles);
            let add = |cost: &mut Cost| cost.add(cycles, sample.activity, frame);
            add(&mut self.total);
            add(self.lines.entry(sample.line).or_default());
            add(&mut self.nodes[sample.node].cost);
            add(&mut self.routines.entry(self.nodes[sample.node].routine).or_default().own);
            for routine in ancestry(&self.nodes, sample.node) {
                add(&mut self.routines.entry(routine).or_default().whole);
            }
        }
        self.frames += 1;
        if frame < self.first_frame {
            self.forget_costs(now);
        }
    }

    fn forget_costs(&mut self, now: u64) {
        (self.total, self.frames, self.before_entry, self.idle_at) = (Cost::default(), 0, 0, Some(now));
        self.nodes.iter_mut().for_each(|node| node.cost = Cost::default());
        self.lines.clear();
        self.routines.clear();
        self.overruns.clear();
    }
}

/// The routine of a node, then its callers.
fn ancestry(nodes: &[Node], node: usize) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(node), |&node| nodes[node].parent).map(|node| nodes[node].routine)
}
