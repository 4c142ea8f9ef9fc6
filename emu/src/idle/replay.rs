//! Puts a polling loop's cycles on the bus, and leaps where their timing is known.

use super::memo::{Key, Stretch, Stretches, Verdicts};
use super::pass::{Cycle, Pass, Readings};
use crate::board::{Board, Calm};
use crate::cpu::{Bus, Cpu, Request, SP};
use crate::observe::{Observer, Step};

/// A polling loop, and what is known of it.
pub struct Wait {
    pub pass: Pass,
    verdicts: Verdicts,
    stretches: Stretches,
}

/// A wait under way.
struct Replay<'a> {
    wait: &'a mut Wait,
    board: &'a mut Board,
    /// As it was at the start of the loop.
    cpu: &'a Cpu,
    frame: u64,
    /// The number of the cycle that comes next, and how many have been made.
    next: usize,
    made: usize,
    instruction_start: u64,
    /// What each read gave last, and the time before that.
    readings: [Readings; 2],
    /// The last steady bits that the loop was found to go on with.
    approved: Readings,
    level: u8,
    /// Fetches that did not give the word they should, as the blitter had overwritten it.
    surprises: Vec<(usize, u16)>,
    /// No leap is long enough before this time.
    plods_until: u64,
    /// The wait ends with this instruction.
    is_ending: bool,
}

impl Wait {
    pub fn new(pass: Pass) -> Self {
        Self { pass, verdicts: Verdicts::default(), stretches: Stretches::default() }
    }

    /// Runs the loop from its start until something ends the wait. False if it ends before it begins.
    pub fn run(&mut self, cpu: &mut Cpu, board: &mut Board) -> bool {
        let approved = self.pass.foresee(board);
        if !self.repeats_on(approved) {
            return false;
        }
        let mut replay = Replay {
            cpu,
            frame: board.beam.frame,
            next: 0,
            made: 0,
            instruction_start: board.now,
            readings: [approved; 2],
            approved,
            level: 0,
            surprises: Vec::new(),
            plods_until: 0,
            is_ending: false,
            wait: self,
            board,
        };
        while replay.make_cycle() && replay.cross_calm() {}
        *cpu = replay.processor();
        true
    }

    #[inline]
    fn repeats_on(&mut self, readings: Readings) -> bool {
        self.verdicts.repeats_on(&self.pass, readings)
    }
}

impl Replay<'_> {
    #[inline]
    fn goes_on_with(&mut self, steady: Readings) -> bool {
        let goes_on = steady == self.approved || self.wait.repeats_on(steady);
        if goes_on {
            self.approved = steady;
        }
        goes_on
    }

    /// Makes the next cycle on the real bus. False if the wait has ended with it.
    #[inline(always)]
    fn make_cycle(&mut self) -> bool {
        let Cycle { request, detail, ends_instruction, .. } = self.wait.pass.cycles[self.next];
        let answer = self.board.serve(request);
        match request {
            Request::Fetch(_) if answer != detail => {
                self.surprises.push((self.next, answer));
                self.is_ending = true;
            }
            Request::ReadWord(_) | Request::ReadByte(_) => {
                let ([latest, earlier], place) = (self.readings, Readings::from(u16::MAX) << detail);
                self.readings =
                    [latest & !place | Readings::from(answer) << detail, earlier & !place | latest & place];
                self.is_ending |= !self.goes_on_with(self.readings[0] & self.wait.pass.steady);
            }
            Request::InterruptLevel => {
                self.level = answer as u8;
                self.is_ending |= self.cpu.accepts_interrupt(self.level);
            }
            _ => {}
        }
        self.made += 1;
        self.next = if self.next + 1 == self.wait.pass.cycles.len() { 0 } else { self.next + 1 };
        if !ends_instruction {
            return true;
        }
        self.board.catch_up();
        self.instruction_start = self.board.now;
        !self.is_ending && self.board.beam.frame == self.frame && self.report()
    }

    /// Tells the watcher which instruction the next cycle belongs to. False if it wants every step.
    #[inline]
    fn report(&mut self) -> bool {
        let Some(watcher) = &mut self.board.watcher else { return true };
        let Cycle { pc, opcode, .. } = self.wait.pass.cycles[self.next];
        let (sp, supervisor, now) =
            (self.cpu.registers[SP], self.cpu.is_supervisor(), self.instruction_start);
        // A watcher that lets a step be skipped does not pause on it.
        watcher.may_skip(self.wait.pass.code.clone())
            && !watcher.stepped(Step { pc, opcode, executes: true, sp, supervisor, now })
    }

    /// Leaps to just before the next event, or goes there and notes the way. False if the wait ends.
    #[inline]
    fn cross_calm(&mut self) -> bool {
        // A leap must cover two passes, to replace all the readings that are kept.
        if self.board.now < self.plods_until
            || !self.board.may_be_calm_for(2 * self.wait.pass.clocks, &self.wait.pass.polls)
            || !self.is_sure_to_go_on()
        {
            return true;
        }
        let Some(calm) = self.board.calm(&self.wait.pass.code, &self.wait.pass.polls) else { return true };
        let key = self.wait.stretches.key(self.next as u8, &calm.conditions);
        match self.wait.stretches.known.get(&key) {
            Some(&Some(stretch)) => self.leap(stretch),
            Some(None) => self.plods_until = calm.until,
            None => return self.learn(calm, key),
        }
        true
    }

    /// Whether only an event or a new line number can end the wait.
    #[inline]
    fn is_sure_to_go_on(&mut self) -> bool {
        let steady = self.wait.pass.foresee(self.board);
        // With two new values, the pass under way would meet a mixture that has not been tried.
        let changes = steady ^ self.readings[0] & self.wait.pass.steady;
        changes.unbounded_shr(changes.trailing_zeros() & !15) <= u16::MAX.into()
            && !self.is_ending
            && self.board.beam.frame == self.frame
            && !self.cpu.accepts_interrupt(self.board.interrupt_level())
            && self.board.may_skip(&self.wait.pass.code)
            && self.goes_on_with(steady)
    }

    #[inline]
    fn leap(&mut self, stretch: Stretch) {
        self.level = self.board.interrupt_level();
        self.board.leap(stretch.passage);
        self.readings =
            [stretch.drift, stretch.drift >> 8].map(|drift| self.approved | drift & self.wait.pass.drifting);
        (self.next, self.made) = (stretch.next.into(), self.made + 2 * self.wait.pass.cycles.len());
        self.instruction_start = self.board.now - u64::from(stretch.into_instruction);
        self.report();
    }

    #[inline(never)]
    fn learn(&mut self, calm: Calm, key: Key) -> bool {
        let (long_enough, mut stretch) = (self.made + 2 * self.wait.pass.cycles.len(), None);
        loop {
            let reads = matches!(
                self.wait.pass.cycles[self.next].request,
                Request::ReadWord(_) | Request::ReadByte(_)
            );
            if !self.make_cycle() {
                return false;
            }
            if self.board.now >= if reads { calm.steady_until } else { calm.until } {
                self.wait.stretches.known.insert(key, stretch);
                return true;
            }
            let [latest, earlier] = self.readings.map(|readings| readings & self.wait.pass.drifting);
            stretch = (self.made >= long_enough).then(|| Stretch {
                passage: self.board.passage_in(&calm),
                next: self.next as u8,
                into_instruction: (self.board.now - self.instruction_start) as u8,
                drift: earlier << 8 | latest,
            });
        }
    }

    /// The processor as it now stands, found by running the last whole pass and the one under way dry.
    fn processor(&self) -> Cpu {
        let (cycles, [latest, earlier]) = (&self.wait.pass.cycles, self.readings);
        let (done, to_do) = cycles.split_at(if self.next == 0 { cycles.len() } else { self.next });
        let lap = done
            .iter()
            .map(|cycle| cycle.answer(earlier))
            .chain(to_do.iter().map(|cycle| cycle.answer(latest)));
        let last_pc = done.last().map(|cycle| cycle.pc);
        let this_pass = done.iter().enumerate().map(|(number, cycle)| match cycle.request {
            Request::InterruptLevel if Some(cycle.pc) == last_pc => self.level.into(),
            _ => self
                .surprises
                .iter()
                .find(|&&(at, _)| at == number)
                .map_or(cycle.answer(latest), |&(_, word)| word),
        });
        let mut answers = lap.take(self.made - done.len()).chain(this_pass).peekable();
        let mut cpu = self.cpu.clone();
        while answers.peek().is_some() {
            cpu.step_dry(&mut |_| answers.next().unwrap_or(0));
        }
        cpu
    }
}
