//! One pass of a polling loop, learnt from a dry run.

use std::ops::Range;

use super::flow::{self, Flow, Masks};
use crate::board::Board;
use crate::cpu::{Cpu, Request};

const MOST_INSTRUCTIONS: usize = 16;
/// Their values must fit in one [`Readings`].
const MOST_READS: usize = 4;

/// The steady bits of each word or byte that a pass reads, 16 bits for each.
pub type Readings = u64;

/// Why a loop is not a wait.
pub enum Refusal {
    /// This pass leaves it.
    Ends,
    /// Its passes change something, or differ from one another.
    Works,
}

/// A request of the processor's, and its answers in the last two passes that made it.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub request: Request,
    /// The bits of the answer that could change the course of the loop.
    pub steady: u16,
    rehearsed: u16,
    pub latest: u16,
    pub earlier: u16,
}

pub struct Instruction {
    pub pc: u32,
    pub opcode: u16,
    /// Its part of [`Pass::cycles`].
    pub cycles: Range<usize>,
    /// The word that it fetches last.
    pub last_fetch: u16,
}

pub struct Pass {
    pub code: Range<u32>,
    pub instructions: Vec<Instruction>,
    pub cycles: Vec<Cycle>,
    /// Which of the cycles read data.
    reads: Vec<usize>,
    /// Which of them reads the horizontal counter.
    drifting: Option<usize>,
    /// How long it takes on a free bus, in colour clocks.
    pub clocks: u64,
    /// The processor at the start of a pass.
    entry: Cpu,
    /// The bits of its registers that the pass depends on.
    constants: Masks,
}

/// D0 to A7, then the flags.
fn registers_and_flags(cpu: &Cpu) -> impl Iterator<Item = u32> {
    cpu.registers.into_iter().chain([cpu.sr().into()])
}

impl Pass {
    /// Runs the loop once from its start, where `cpu` is, on what the machine now holds.
    pub fn rehearse(cpu: &Cpu, board: &Board, code: Range<u32>) -> Result<Self, Refusal> {
        let (instructions, cycles, reads) = Default::default();
        let (entry, constants) = (cpu.clone(), Masks::default());
        let mut pass =
            Self { code, instructions, cycles, reads, drifting: None, clocks: 0, entry, constants };
        let (mut cpu, mut flow) = (cpu.clone(), Flow::default());
        loop {
            pass.add_instruction(&mut cpu, board, &mut flow).ok_or(Refusal::Works)?;
            if cpu.pc() == pass.code.start {
                break;
            } else if !pass.code.contains(&cpu.pc()) {
                return Err(Refusal::Ends);
            }
        }
        pass.constants = flow.constants().ok_or(Refusal::Works)?;
        pass.clocks = pass.cycles.iter().map(|cycle| u64::from(cycle.request.clocks() / 2)).sum();
        // Code that has been overwritten since it was fetched runs differently the next time.
        if cpu.prefetched() == pass.entry.prefetched() { Ok(pass) } else { Err(Refusal::Ends) }
    }

    fn add_instruction(&mut self, cpu: &mut Cpu, board: &Board, flow: &mut Flow) -> Option<()> {
        let (before, first) = (cpu.clone(), self.cycles.len());
        cpu.step_dry(&mut |request| {
            let answer = board.foresee(request);
            self.cycles.push(Cycle {
                request,
                steady: 0,
                rehearsed: answer,
                latest: answer,
                earlier: answer,
            });
            answer
        });
        let (mut drifting_bits, mut fetched) = (0, Vec::new());
        for (index, cycle) in self.cycles.iter_mut().enumerate().skip(first) {
            cycle.steady = board.steady_bits(cycle.request)?;
            match cycle.request {
                Request::Fetch(_) => fetched.push(cycle.latest),
                Request::ReadWord(_) | Request::ReadByte(_) => {
                    self.reads.push(index);
                    drifting_bits = drifting_bits << 16 | u32::from(!cycle.steady);
                    if cycle.steady != u16::MAX && self.drifting.replace(index).is_some() {
                        return None;
                    }
                }
                _ => {}
            }
        }
        let (pc, [opcode, extension]) = (before.pc(), before.prefetched());
        let extensions = [extension, *fetched.first()?];
        flow.follow(&flow::Instruction { opcode, extensions, registers: before.registers, drifting_bits })?;
        for cycle in
            self.cycles[first..].iter_mut().filter(|cycle| matches!(cycle.request, Request::ReadByte(_)))
        {
            cycle.steady &= flow.bits_read as u16;
        }
        let (cycles, last_fetch) = (first..self.cycles.len(), *fetched.last()?);
        self.instructions.push(Instruction { pc, opcode, cycles, last_fetch });
        (self.instructions.len() <= MOST_INSTRUCTIONS && self.reads.len() <= MOST_READS).then_some(())
    }

    /// Whether this is still the loop that `cpu` is about to go round.
    pub fn fits(&self, cpu: &Cpu, board: &Board, code: &Range<u32>) -> bool {
        let changes =
            registers_and_flags(cpu).zip(registers_and_flags(&self.entry)).map(|(now, then)| now ^ then);
        let mut fetches = self.cycles.iter().filter(|cycle| matches!(cycle.request, Request::Fetch(_)));
        self.code == *code
            && cpu.prefetched() == self.entry.prefetched()
            && changes.zip(self.constants).all(|(changed, constant)| changed & constant == 0)
            && fetches.all(|cycle| board.foresee(cycle.request) == cycle.rehearsed)
    }

    #[inline]
    pub fn reads(&self) -> impl DoubleEndedIterator<Item = &Cycle> {
        self.reads.iter().map(|&index| &self.cycles[index])
    }

    pub fn forget_answers(&mut self) {
        for cycle in &mut self.cycles {
            (cycle.latest, cycle.earlier) = (cycle.rehearsed, cycle.rehearsed);
        }
    }

    /// What the last two reads of the horizontal counter gave, the latest first.
    pub fn counts(&self) -> [u8; 2] {
        self.drifting
            .map_or([0; 2], |index| [self.cycles[index].latest as u8, self.cycles[index].earlier as u8])
    }

    /// Takes it that the last two passes have read these values and [counts](Self::counts).
    #[inline]
    pub fn assume(&mut self, readings: Readings, counts: [u8; 2]) {
        for (place, &index) in self.reads.iter().enumerate() {
            let counts = if self.drifting == Some(index) { counts } else { [0; 2] };
            let cycle = &mut self.cycles[index];
            [cycle.latest, cycle.earlier] =
                counts.map(|count| (readings >> (16 * place)) as u16 | u16::from(count));
        }
    }

    /// Packs an answer for each read.
    #[inline]
    pub fn readings(&self, answer: impl Fn(&Cycle) -> u16) -> Readings {
        self.reads().rev().fold(0, |readings, cycle| readings << 16 | u64::from(answer(cycle) & cycle.steady))
    }

    /// Whether a pass that reads these values runs the same instructions and comes round again.
    pub fn repeats_on(&self, mut readings: Readings) -> bool {
        let mut cpu = self.entry.clone();
        let mut answers = self.cycles.iter().map(|cycle| match cycle.request {
            Request::ReadWord(_) | Request::ReadByte(_) => {
                readings = readings.rotate_right(16);
                (readings >> 48) as u16
            }
            Request::Fetch(_) => cycle.rehearsed,
            _ => 0,
        });
        self.instructions.iter().all(|instruction| {
            let mut expected = self.cycles[instruction.cycles.clone()].iter().map(|cycle| cycle.request);
            let mut is_same = true;
            cpu.step_dry(&mut |request| {
                is_same &= expected.next() == Some(request);
                answers.next().unwrap_or(0)
            });
            is_same && expected.next().is_none()
        }) && cpu.pc() == self.code.start
    }

    /// Brings `cpu`, which stands at the start of the loop, to the end of the instruction numbered `last`.
    pub fn bring_up(&self, cpu: &mut Cpu, last: usize, has_lapped: bool) {
        let (done, to_do) = self.cycles.split_at(self.instructions[last].cycles.end);
        let lap = done.iter().map(|cycle| cycle.earlier).chain(to_do.iter().map(|cycle| cycle.latest));
        let lap_length = if has_lapped { self.cycles.len() } else { 0 };
        let mut answers = lap.take(lap_length).chain(done.iter().map(|cycle| cycle.latest)).peekable();
        while answers.peek().is_some() {
            cpu.step_dry(&mut |_| answers.next().unwrap_or(0));
        }
    }
}
