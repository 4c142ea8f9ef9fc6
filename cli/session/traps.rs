//! What ends a run before its frame does.

use std::ops::Range;

use hunker_emu::observe::Watcher;

/// Traps are armed for one run only, so that no snapshot holds stale ones.
#[derive(Clone, Default)]
pub struct Traps {
    pub every_instruction: bool,
    pub instructions: Vec<u32>,
    pub writes: Vec<Range<u32>>,
    /// Pause when at most this many calls are left.
    pub depth: Option<usize>,
    pub findings: bool,
}

impl Traps {
    pub fn single_step() -> Self {
        Self { every_instruction: true, ..Self::default() }
    }

    pub(super) fn arm(&self, watcher: &mut Watcher) {
        self.instructions.iter().for_each(|&address| watcher.add_breakpoint(address));
        self.writes.iter().for_each(|memory| watcher.add_watchpoint(memory.clone()));
        watcher.pause_at_depth(self.depth);
        watcher.pause_on_findings(self.findings);
    }

    pub(super) fn disarm(&self, watcher: &mut Watcher) {
        self.instructions.iter().for_each(|&address| watcher.remove_breakpoint(address));
        self.writes.iter().for_each(|memory| watcher.remove_watchpoint(memory));
    }
}
