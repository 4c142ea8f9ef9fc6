//! Puts a polling loop's cycles on the bus, and leaps where their timing is known.

use rustc_hash::FxHashMap;

use super::pass::{Instruction, Pass, Readings};
use crate::board::{Board, Calm, Conditions};
use crate::cpu::{Bus, Cpu, Request};
use crate::observe::{Observer, Step};

/// More entries than this, and a loop's memory of values or of stretches starts afresh.
const MOST_ENTRIES: usize = 1 << 14;

/// As many whole instructions as fit into a [`Calm`], which is shorter than a line.
#[derive(Clone, Copy, Default)]
struct Stretch {
    instructions: u8,
    /// The number of the instruction after them.
    next: u8,
    clocks: u8,
    blit_cycles: u8,
    last_fetch: u16,
    /// What the last two reads of the horizontal counter gave, the latest first.
    counts: [u8; 2],
}

/// A polling loop, and what is known of it.
pub struct Wait {
    pub pass: Pass,
    /// Whether the loop goes on, by what it reads.
    repeats: FxHashMap<Readings, bool>,
    /// The last readings that it was found to go on with.
    current: Readings,
    /// By the number of the first instruction.
    stretches: FxHashMap<(usize, Conditions), Stretch>,
}

/// How far a replay has come.
struct Progress<'a> {
    /// As it was at the start of the loop.
    cpu: &'a Cpu,
    frame: u64,
    /// The number of the instruction that has run last, and of the one that runs next.
    last: usize,
    next: usize,
    /// How many have run.
    count: usize,
}

impl Wait {
    pub fn new(pass: Pass) -> Self {
        let current = pass.readings(|cycle| cycle.latest);
        Self { pass, repeats: FxHashMap::default(), current, stretches: FxHashMap::default() }
    }

    /// Runs the loop from its start until something ends the wait. False if it ends before it begins.
    pub fn run(&mut self, cpu: &mut Cpu, board: &mut Board) -> bool {
        if !self.goes_on_with(self.pass.readings(|cycle| board.foresee(cycle.request))) {
            return false;
        }
        self.pass.forget_answers();
        self.pass.assume(self.current, [0; 2]);
        let mut progress = Progress { cpu, frame: board.beam.frame, last: 0, next: 0, count: 0 };
        while self.replay_instruction(&mut progress, board) && self.cross_calm(&mut progress, board) {}
        let Progress { last, count, .. } = progress;
        self.pass.bring_up(cpu, last, count > self.pass.instructions.len());
        true
    }

    #[inline]
    fn goes_on_with(&mut self, readings: Readings) -> bool {
        if readings != self.current {
            if self.repeats.len() == MOST_ENTRIES {
                self.repeats.clear();
            }
            if !*self.repeats.entry(readings).or_insert_with(|| self.pass.repeats_on(readings)) {
                return false;
            }
            self.current = readings;
        }
        true
    }

    /// Makes the next instruction's bus cycles. False if the wait ends with it.
    #[inline]
    fn replay_instruction(&mut self, progress: &mut Progress, board: &mut Board) -> bool {
        let (mut reading_changed, mut disturbed) = (false, false);
        for cycle in &mut self.pass.cycles[self.pass.instructions[progress.next].cycles.clone()] {
            let answer = board.serve(cycle.request);
            let changed = (answer ^ cycle.latest) & cycle.steady != 0;
            (cycle.earlier, cycle.latest) = (cycle.latest, answer);
            match cycle.request {
                Request::InterruptLevel => disturbed |= progress.cpu.accepts_interrupt(answer as u8),
                Request::Fetch(_) => disturbed |= changed,
                _ => reading_changed |= changed,
            }
        }
        progress.count += 1;
        progress.last = progress.next;
        progress.next = if progress.last + 1 == self.pass.instructions.len() { 0 } else { progress.last + 1 };
        board.catch_up();
        !disturbed
            && board.beam.frame == progress.frame
            && (!reading_changed || self.goes_on_with(self.pass.readings(|cycle| cycle.latest)))
            && self.report(progress, board)
    }

    /// Tells the watcher which instruction is next. False if it wants to see every step from here.
    #[inline]
    fn report(&self, progress: &Progress, board: &mut Board) -> bool {
        let Some(watcher) = &mut board.watcher else { return true };
        let &Instruction { pc, opcode, .. } = &self.pass.instructions[progress.next];
        let (sp, supervisor) = (progress.cpu.registers[15], progress.cpu.is_supervisor());
        watcher.may_skip(self.pass.code.clone())
            && !watcher.stepped(Step { pc, opcode, executes: true, sp, supervisor, now: board.now })
    }

    /// Leaps to just before the next event, or goes there and notes the way. False if the wait ends.
    #[inline]
    fn cross_calm(&mut self, progress: &mut Progress, board: &mut Board) -> bool {
        // A leap must cover two passes, to replace all the answers that are kept.
        let polled = self.pass.reads().map(|cycle| (cycle.request, cycle.steady));
        let Some(calm) = board.calm(2 * self.pass.clocks, &self.pass.code, polled) else { return true };
        let readings = self.pass.readings(|cycle| board.foresee(cycle.request));
        // With two new values, the pass under way would meet a mixture that has not been tried.
        let changes = readings ^ self.pass.readings(|cycle| cycle.latest);
        if changes.unbounded_shr(changes.trailing_zeros() & !15) > u16::MAX.into()
            || progress.cpu.accepts_interrupt(board.interrupt_level())
            || !self.goes_on_with(readings)
        {
            return true;
        }
        match self.stretches.get(&(progress.next, calm.conditions)) {
            Some(&stretch) if usize::from(stretch.instructions) >= 2 * self.pass.instructions.len() => {
                self.leap(stretch, progress, board);
                true
            }
            Some(_) => true,
            None => self.learn(calm, progress, board),
        }
    }

    #[inline]
    fn leap(&mut self, stretch: Stretch, progress: &mut Progress, board: &mut Board) {
        self.pass.assume(self.current, stretch.counts);
        (progress.next, progress.count) =
            (stretch.next.into(), progress.count + usize::from(stretch.instructions));
        board.leap(stretch.clocks, stretch.blit_cycles, stretch.last_fetch);
        self.report(progress, board);
    }

    #[inline(never)]
    fn learn(&mut self, calm: Calm, progress: &mut Progress, board: &mut Board) -> bool {
        let (first, count, start, blit_cycles) =
            (progress.next, progress.count, board.now, board.blit_cycles());
        let mut stretch = Stretch::default();
        while self.replay_instruction(progress, board) {
            if board.now >= calm.until {
                if self.stretches.len() == MOST_ENTRIES {
                    self.stretches.clear();
                }
                self.stretches.insert((first, calm.conditions), stretch);
                return true;
            }
            stretch = Stretch {
                instructions: (progress.count - count) as u8,
                next: progress.next as u8,
                clocks: (board.now - start) as u8,
                blit_cycles: (board.blit_cycles() - blit_cycles) as u8,
                last_fetch: self.pass.instructions[progress.last].last_fetch,
                counts: self.pass.counts(),
            };
        }
        false
    }
}
