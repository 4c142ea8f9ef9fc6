//! A program running on a machine: what `run`, `test`, `debug`, `profile` and the window all drive.

mod action;
mod history;
mod news;
mod traps;

use std::sync::Arc;

pub use action::{Action, Target};
pub use history::History;
use hunker_emu::Machine;
use hunker_emu::observe::{Call, Finding, Pause, Watcher};
use hunker_emu::os::Stop;
pub use news::News;
pub use traps::Traps;

use crate::failure::{Failure, Outcome};
use crate::findings::{self, Reporter};
use crate::program::{BuildLog, Program, Setup};
use crate::report;

pub const SOUND_CHANNELS: usize = 4;

/// A moment between two instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub frame: u64,
    pub clock: u64,
}

impl Point {
    /// Sorts just before the frame's first instruction boundary.
    pub fn start_of(frame: u64) -> Self {
        Self { frame, clock: 0 }
    }
}

/// A clone is a snapshot.
#[derive(Clone)]
pub struct Session {
    pub program: Arc<Program>,
    pub machine: Machine,
    /// Why the program runs no further.
    pub stop: Option<Stop>,
    /// Each channel's count of audible samples at the last two frame starts.
    audible: [[u64; SOUND_CHANNELS]; 2],
}

impl Session {
    /// Builds and loads the program. Nothing watches it yet.
    pub fn start(setup: &Setup, log: &mut BuildLog) -> Outcome<Self> {
        let (program, machine) = Program::load(setup, log)?;
        Ok(Self { program: Arc::new(program), machine, stop: None, audible: Default::default() })
    }

    /// Follows calls and traps from here on, and with `checks` looks for faults too.
    pub fn watch(&mut self, checks: bool) {
        self.machine.watch(findings::watcher(&self.program, &self.machine, checks));
    }

    pub fn now(&self) -> Point {
        Point { frame: self.machine.frame(), clock: self.machine.now() }
    }

    pub fn findings(&self) -> &[Finding] {
        self.machine.watcher().map_or(&[], Watcher::findings)
    }

    /// The run is over: adds the faults that it has shown too briefly for the checks to be sure.
    pub fn conclude(&mut self) {
        findings::conclude(&mut self.machine, self.stop.as_ref());
    }

    /// The calls that have not returned, outermost first.
    pub fn calls(&self) -> &[Call] {
        self.machine.watcher().map_or(&[], Watcher::calls)
    }

    /// The program's own status if it has returned. If it has crashed, says so and fails.
    pub fn ending(&self) -> Outcome {
        match self.stop {
            None | Some(Stop::Exit { status: 0 }) => Ok(()),
            Some(Stop::Exit { status }) => Err(Failure::Status(u8::try_from(status).unwrap_or(u8::MAX))),
            Some(_) => {
                report::say(&self.describe_stop());
                Err(Failure::REPORTED)
            }
        }
    }

    /// Why the program runs no further, for the terminal.
    pub fn describe_stop(&self) -> String {
        let reporter = Reporter::new(&self.program);
        self.stop.iter().map(|stop| reporter.stop(stop, &self.watcher())).collect()
    }

    /// Where the program is, for the terminal.
    pub fn describe_position(&self) -> String {
        Reporter::new(&self.program).spinning(&self.watcher())
    }

    /// The machine's watcher, or else one that knows only the present.
    fn watcher(&self) -> Watcher {
        self.machine.watcher().cloned().unwrap_or_else(|| {
            let mut session = self.clone();
            session.watch(false);
            session.machine.watcher().cloned().unwrap_or_default()
        })
    }

    /// Runs to the start of the next frame, a trap or the program's end, whichever comes first.
    pub fn advance(&mut self, traps: &Traps) -> Option<Pause> {
        let frame = self.machine.frame();
        self.machine.watcher_mut().into_iter().for_each(|watcher| traps.arm(watcher));
        let reached = if traps.every_instruction { self.machine.step() } else { self.machine.run_frame() };
        self.stop = reached.err();
        if self.machine.frame() != frame {
            let audible = std::array::from_fn(|channel| self.machine.paula().audible_samples(channel));
            self.audible = [self.audible[1], audible];
        }
        let watcher = self.machine.watcher_mut()?;
        traps.disarm(watcher);
        watcher.take_pause()
    }

    /// Whether the instruction at this address runs next.
    pub fn is_at(&self, address: u32) -> bool {
        self.machine.cpu().pc() == address && self.machine.cpu().executes_next()
    }

    pub fn has_returned(&self) -> bool {
        matches!(self.stop, Some(Stop::Exit { .. }))
    }

    /// Whether the channel could be heard during the last finished frame.
    pub fn sounded(&self, channel: usize) -> bool {
        self.audible[0][channel] != self.audible[1][channel]
    }

    /// What the program has written to its console and the serial port since the last call.
    pub fn take_output(&mut self) -> Vec<u8> {
        [self.machine.os_mut().take_output(), self.machine.take_serial()].concat()
    }
}
