//! Times the calls of one routine, interrupts and all.

use super::Moment;
use super::clock::CYCLES_PER_CLOCK;
use super::context::Context;

/// How long a call took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// CPU cycles from the start of its first instruction to the end of its return.
    pub cycles: u64,
    /// When it began.
    pub at: Moment,
    /// The instruction that led to it.
    pub site: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Stopwatch {
    pub routine: u32,
    running: Option<Lap>,
    longest: Option<Timing>,
}

#[derive(Clone, Copy, Debug)]
struct Lap {
    started: u64,
    at: Moment,
    site: u32,
    depth: usize,
}

impl Stopwatch {
    pub fn new(routine: u32) -> Self {
        Self { routine, running: None, longest: None }
    }

    /// A routine that is branched to or fallen into is timed too, up to the return that ends it.
    pub fn follow(&mut self, from: u32, context: &Context) {
        let (cpu, depth) = (&context.cpu, context.calls.calls().len());
        if self.running.is_some_and(|lap| depth < lap.depth) {
            self.longest = self.longest(cpu.now);
            self.running = None;
        }
        if cpu.pc == self.routine && self.running.is_none() {
            self.running =
                Some(Lap { started: cpu.now, at: context.clock.moment(cpu.now), site: from, depth });
        }
    }

    pub fn longest(&self, now: u64) -> Option<Timing> {
        let running = self.running.map(|Lap { started, at, site, .. }| Timing {
            cycles: now.saturating_sub(started) * CYCLES_PER_CLOCK,
            at,
            site,
        });
        running.into_iter().chain(self.longest).max_by_key(|timing| timing.cycles)
    }
}
