//! `frame-sync`: waits for the beam that let the main loop through more than once in a frame.
//!
//! A wait is an instruction that reads the beam counters again and again with nothing written in
//! between; it has been passed when the program next writes something, or counts in a register as the
//! wait itself does not. A loop that follows the beam down the screen passes its wait many times too,
//! but is held up on a different line each time. A main loop is held up once, for long, and then slips
//! through while the condition still holds, or again 256 lines later if it looks at only eight bits.
//! Polling INTREQR is a wait for the beam too, if line 0 ends it.

use super::log::Log;
use crate::observe::clock::LINE;
use crate::observe::context::Context;
use crate::observe::{Call, Fault, Finding, Moment};
use crate::registers::{INTREQR, VHPOSR};

/// A wait this long is for the frame, and no mere delay.
const LONG_WAIT: u64 = 8 * LINE;
/// The counters are read a few clocks ahead of the beam.
const LEAD: u64 = 4;
const MOST_WAITS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct FrameSync {
    waits: Vec<Wait>,
    /// A bit for each wait that has been read since the last write.
    open: u64,
    /// A bit for each wait that has been read since the last count.
    uncounted: u64,
    /// A bit for each wait that has gone round without counting.
    plain: u64,
    /// How many interrupts were being handled at those reads. What deeper ones write does not count.
    interrupts: u16,
    /// When any wait last held the program up.
    held_until: u64,
}

#[derive(Clone, Debug, Default)]
struct Wait {
    pc: u32,
    path: u32,
    calls: Vec<Call>,
    /// The register that it reads first.
    register: u16,
    arrived: u64,
    last_read: u64,
    /// The last read of the pass before.
    passed: u64,
    frame: Tally,
}

/// The passes in one frame.
#[derive(Clone, Debug, Default)]
struct Tally {
    passes: u32,
    first: Moment,
    last_line: u16,
    /// The line on which it first ended a hold-up.
    released: Option<u16>,
    waited_long: bool,
    /// It has held the program up for unrelated lines.
    follows_beam: bool,
    /// When it was passed for the second time.
    again: u64,
}

impl FrameSync {
    pub fn beam_read(&mut self, context: &Context, register: u16, now: u64) {
        let (pc, path) = (context.cpu.pc, context.calls.path());
        let known = self.waits.iter().position(|wait| wait.pc == pc && wait.path == path);
        let index = known.unwrap_or(self.waits.len());
        if known.is_none() && index < MOST_WAITS && context.runs_program() {
            self.waits.push(Wait {
                pc,
                path,
                calls: context.calls.calls().to_vec(),
                register,
                ..Wait::default()
            });
        }
        let Some(wait) = self.waits.get_mut(index).filter(|wait| wait.register == register) else { return };
        if self.open >> index & 1 == 0 {
            wait.arrived = now;
        } else {
            self.held_until = now;
            self.plain |= self.uncounted & 1 << index;
        }
        self.uncounted |= 1 << index;
        wait.last_read = now;
        self.open |= 1 << index;
        self.interrupts = context.calls.interrupts();
    }

    #[inline]
    pub fn wrote(&mut self, context: &Context, log: &mut Log, address: u32) {
        if self.open != 0
            && context.cpu.executes
            && context.calls.interrupts() <= self.interrupts
            && !context.is_stack_traffic(address)
        {
            self.pass_open_waits(context, log);
        }
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.open & self.uncounted != 0
    }

    pub fn counted(&mut self, context: &Context, log: &mut Log) {
        if context.calls.interrupts() <= self.interrupts {
            self.uncounted = 0;
            if self.open & self.plain != 0 {
                self.pass_open_waits(context, log);
            }
        }
    }

    #[inline(never)]
    fn pass_open_waits(&mut self, context: &Context, log: &mut Log) {
        let open = std::mem::take(&mut self.open);
        for (_, wait) in self.waits.iter_mut().enumerate().filter(|(index, _)| open >> index & 1 != 0) {
            wait.pass(context, log, self.held_until);
        }
    }
}

impl Wait {
    fn pass(&mut self, context: &Context, log: &mut Log, held_until: u64) {
        let at = context.clock.moment(self.last_read + LEAD);
        if self.frame.passes == 0 || at.frame != self.frame.first.frame {
            self.judge(context, log);
            self.frame = Tally { first: at, ..Tally::default() };
        }
        let tally = &mut self.frame;
        tally.passes += 1;
        tally.last_line = at.line;
        if self.last_read > self.arrived {
            tally.waited_long |= self.last_read - self.arrived >= LONG_WAIT;
            // A long read of both counters can be torn at line 256, but that is rare and passes.
            let wraps = |line: u16| at.line == line + 256 && self.register == VHPOSR;
            tally.follows_beam |= tally.released.is_some_and(|line| !wraps(line));
            tally.released.get_or_insert(at.line);
        } else if tally.passes > 1 {
            // Another wait paces this loop.
            tally.follows_beam |= held_until > self.passed;
        }
        self.passed = self.last_read;
        if tally.passes == 2 {
            tally.again = self.last_read + LEAD;
        }
    }

    fn judge(&self, context: &Context, log: &mut Log) {
        let Tally { passes, first, last_line, waited_long, follows_beam, again, .. } = self.frame;
        let is_for_beam = self.register != INTREQR || self.frame.released == Some(0);
        if passes > 1 && waited_long && !follows_beam && is_for_beam {
            let fault = Fault::FrameSync { passes, first: first.line, last: last_line };
            log.report(Finding { calls: self.calls.clone(), ..Finding::new(context, fault, self.pc, again) });
        }
    }
}
