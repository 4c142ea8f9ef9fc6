//! Gets through waits without interpreting them, and without changing a cycle.
//!
//! Programs spend most of their time in short loops that poll the beam, the blitter, a button or a
//! flag. One dry run of such a loop gives a [`Pass`]: its bus cycles, with a proof from `flow` that
//! every pass has the same ones for as long as the values it reads do not end it. Then `replay` puts
//! just those cycles on the real bus, and leaps over the stretches between events whose timing it has
//! met before. When a value, an interrupt or a new frame ends the wait, the processor is brought up to
//! date by running the last two passes dry, on the values that they read.

mod flow;
mod memo;
mod pass;
mod replay;

use pass::{Pass, Refusal};
use replay::Wait;
use rustc_hash::FxHashMap;

use crate::board::Board;
use crate::cpu::Cpu;

/// The longest jump backwards that may close a polling loop, in bytes.
const LONGEST_LOOP: u32 = 48;
/// More loops than this, and all are forgotten.
const MOST_LOOPS: usize = 256;
/// How many uses of one loop are told apart: a routine may wait for whichever line it is given.
const MOST_VARIANTS: usize = 8;
/// No instruction is at an odd address.
const NOWHERE: u32 = 1;

/// What has been learnt about a program's loops. It only saves time, so a copy starts with nothing.
pub struct Idle {
    last_pc: u32,
    /// Where the last short jump backwards went.
    last_lap: u32,
    /// Loops that do work, by the low bits of their addresses.
    working: [u32; 64],
    /// By their addresses.
    waits: FxHashMap<u32, Vec<Wait>>,
}

impl Default for Idle {
    fn default() -> Self {
        Self { last_pc: 0, last_lap: NOWHERE, working: [NOWHERE; _], waits: FxHashMap::default() }
    }
}

impl Clone for Idle {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Idle {
    /// Gives each loop another chance: whether it works may depend on its data.
    pub fn start_run(&mut self) {
        self.working.fill(NOWHERE);
    }

    /// Stands in for [`Cpu::step`]: takes one step, or all the steps of a wait. It ends no later than
    /// the first step of a new frame.
    #[inline]
    pub fn step(&mut self, cpu: &mut Cpu, board: &mut Board) {
        let (from, pc) = (std::mem::replace(&mut self.last_pc, cpu.pc()), cpu.pc());
        let may_wait = from.wrapping_sub(pc) <= LONGEST_LOOP && *self.working_at(pc) != pc;
        if !(may_wait && self.wait(cpu, board, from)) {
            cpu.step(board);
        }
    }

    #[inline]
    fn working_at(&mut self, pc: u32) -> &mut u32 {
        &mut self.working[pc as usize / 2 % 64]
    }

    /// Waits in the loop that has just jumped back from `last`. False if no step was taken.
    #[inline(never)]
    fn wait(&mut self, cpu: &mut Cpu, board: &mut Board, last: u32) -> bool {
        let start = cpu.pc();
        if cpu.is_asleep() {
            board.sleep(cpu);
        }
        let is_second_lap = std::mem::replace(&mut self.last_lap, start) == start;
        let code = start..last.wrapping_add(2);
        if !is_second_lap || !cpu.executes_next() || cpu.is_tracing() || !board.may_skip(&code) {
            return false;
        }
        if self.waits.len() == MOST_LOOPS {
            self.waits.clear();
        }
        let variants = self.waits.entry(start).or_default();
        if let Some(wait) = variants.iter_mut().find(|wait| wait.pass.fits(cpu, board, &code)) {
            return wait.run(cpu, board);
        }
        match Pass::rehearse(cpu, board, code) {
            Ok(pass) => {
                variants.truncate(MOST_VARIANTS - 1);
                variants.push_mut(Wait::new(pass)).run(cpu, board)
            }
            Err(Refusal::Ends) => false,
            Err(Refusal::Works) => {
                *self.working_at(start) = start;
                false
            }
        }
    }
}
