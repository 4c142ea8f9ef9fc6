//! One pass of a polling loop, learnt from a dry run.

use std::ops::Range;

use super::flow::{self, Flow, Masks};
use crate::board::{Board, Polls};
use crate::cpu::{Cpu, Request};

/// None that a wait may have makes sixteen requests, so a byte can number the cycles.
const MOST_INSTRUCTIONS: usize = 16;

/// The words or bytes that a pass reads, 16 bits for each, the first lowest.
pub type Readings = u64;

/// Why a loop is not a wait.
pub enum Refusal {
    /// This pass leaves it.
    Ends,
    /// Its passes change something, or differ from one another.
    Works,
}

/// One request of the processor's.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub request: Request,
    /// For a fetch, the word. For a read, the place of its lowest bit in [`Readings`].
    pub detail: u16,
    /// The address and opcode of its instruction.
    pub pc: u32,
    pub opcode: u16,
    pub ends_instruction: bool,
}

#[derive(Default)]
pub struct Pass {
    pub code: Range<u32>,
    pub cycles: Vec<Cycle>,
    pub reads: Vec<Request>,
    /// The bits read that could change the course of the loop.
    pub steady: Readings,
    /// The bits read that come from the horizontal counter: the low byte of a word, or none of it.
    pub drifting: Readings,
    pub polls: Polls,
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

impl Cycle {
    /// Its answer in a pass with these readings and no interrupt.
    pub fn answer(&self, readings: Readings) -> u16 {
        match self.request {
            Request::Fetch(_) => self.detail,
            Request::ReadWord(_) | Request::ReadByte(_) => (readings >> self.detail) as u16,
            _ => 0,
        }
    }
}

impl Pass {
    /// Runs the loop once from its start, where `cpu` is, on what the machine now holds.
    pub fn rehearse(cpu: &Cpu, board: &Board, code: Range<u32>) -> Result<Self, Refusal> {
        let mut pass = Self { code, entry: cpu.clone(), ..Self::default() };
        let (mut cpu, mut flow) = (cpu.clone(), Flow::default());
        for _ in 0..MOST_INSTRUCTIONS {
            pass.add_instruction(&mut cpu, board, &mut flow).ok_or(Refusal::Works)?;
            if cpu.pc() == pass.code.start {
                pass.constants = flow.constants().ok_or(Refusal::Works)?;
                // Code that has been overwritten since it was fetched runs differently the next time.
                return if cpu.prefetched() == pass.entry.prefetched() {
                    Ok(pass)
                } else {
                    Err(Refusal::Ends)
                };
            } else if !pass.code.contains(&cpu.pc()) {
                return Err(Refusal::Ends);
            }
        }
        Err(Refusal::Works)
    }

    fn add_instruction(&mut self, cpu: &mut Cpu, board: &Board, flow: &mut Flow) -> Option<()> {
        let (pc, [opcode, extension], registers) = (cpu.pc(), cpu.prefetched(), cpu.registers);
        let mut requests = Vec::new();
        cpu.step_dry(&mut |request| {
            requests.push(request);
            board.foresee(request)
        });
        let drifting =
            requests.iter().map(|&request| board.drifting_bits(request)).collect::<Option<Vec<_>>>()?;
        let drifting_bits = drifting.iter().fold(0, |all, &bits| all | u32::from(bits));
        let extensions = [extension, board.foresee(Request::Fetch(pc.wrapping_add(4)))];
        flow.follow(&flow::Instruction { opcode, extensions, registers, drifting_bits })?;
        for (request, drifting) in requests.into_iter().zip(drifting) {
            let detail = match request {
                Request::ReadWord(_) => self.add_read(board, request, u16::MAX, drifting)?,
                Request::ReadByte(_) => self.add_read(board, request, flow.bits_read as u16, drifting)?,
                _ => board.foresee(request),
            };
            self.clocks += u64::from(request.clocks() / 2);
            self.cycles.push(Cycle { request, detail, pc, opcode, ends_instruction: false });
        }
        self.cycles.last_mut().map(|cycle| cycle.ends_instruction = true)
    }

    /// Gives the read its place in [`Readings`], if there is room.
    fn add_read(&mut self, board: &Board, request: Request, used: u16, drifting: u16) -> Option<u16> {
        let place = 16 * self.reads.len() as u32;
        self.steady |= Readings::from(used & !drifting).checked_shl(place)?;
        self.drifting |= Readings::from(drifting) << place;
        self.reads.push(request);
        board.add_poll(&mut self.polls, request, used);
        Some(place as u16)
    }

    /// Whether this is still the loop that `cpu` is about to go round.
    pub fn fits(&self, cpu: &Cpu, board: &Board, code: &Range<u32>) -> bool {
        let changes =
            registers_and_flags(cpu).zip(registers_and_flags(&self.entry)).map(|(now, then)| now ^ then);
        let mut fetches = self.cycles.iter().filter(|cycle| matches!(cycle.request, Request::Fetch(_)));
        self.code == *code
            && cpu.prefetched() == self.entry.prefetched()
            && changes.zip(self.constants).all(|(changed, constant)| changed & constant == 0)
            && fetches.all(|cycle| board.foresee(cycle.request) == cycle.detail)
    }

    /// The steady bits that a pass would read now.
    #[inline]
    pub fn foresee(&self, board: &Board) -> Readings {
        self.reads.iter().rev().fold(0, |all, &read| all << 16 | Readings::from(board.foresee(read)))
            & self.steady
    }

    /// Whether a pass that reads these values makes the same requests and comes round again.
    pub fn repeats_on(&self, readings: Readings) -> bool {
        let (mut cpu, mut cycles, mut is_same) = (self.entry.clone(), self.cycles.iter(), true);
        while is_same && cycles.len() > 0 {
            cpu.step_dry(&mut |request| {
                let cycle = cycles.next().filter(|cycle| cycle.request == request);
                is_same &= cycle.is_some();
                cycle.map_or(0, |cycle| cycle.answer(readings))
            });
        }
        is_same && cpu.pc() == self.code.start
    }
}
