//! The whole Amiga, as its users drive it.

use hunker_hunk::Executable;

use crate::agnus::Position;
use crate::board::Board;
use crate::cpu::{Cpu, SP, State};
use crate::denise::Picture;
use crate::idle::Idle;
use crate::input::Input;
use crate::memory::{ADDRESS_MASK, Memory, RamError, RamSizes, Region};
use crate::observe::{Observer, Step, Watcher};
use crate::os::{BootError, Launch, Os, Stop};
use crate::paula::Paula;

/// Why a machine cannot be set up for a program.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// No A500 has that RAM.
    #[error(transparent)]
    Ram(#[from] RamError),
    /// The program cannot be loaded.
    #[error(transparent)]
    Boot(#[from] BootError),
}

/// Where a run came to rest, always between two instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    /// The first instruction boundary of a new frame.
    Frame,
    /// The end of the one step that was asked for.
    Instruction,
    /// Something that the watcher pauses on. A new frame may have begun in the same step.
    Pause,
}

/// How far a run is to go, unless the watcher pauses it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Frame,
    Instruction,
}

/// An Amiga 500 with a program in it. A clone is a snapshot that runs on exactly as the original would.
#[derive(Clone)]
pub struct Machine {
    cpu: Cpu,
    board: Box<Board>,
    idle: Idle,
}

impl Machine {
    /// Loads a program, and stands at its first instruction.
    pub fn new(executable: &Executable, launch: Launch, ram: RamSizes) -> Result<Self, StartError> {
        let mut memory = Memory::new(ram)?;
        let mut cpu = Cpu::default();
        let os = Os::boot(executable, &launch, &mut memory, &mut cpu)?;
        Ok(Self { cpu, board: Box::new(Board::new(memory, os)), idle: Idle::default() })
    }

    /// Runs to the start of the next frame. A [`Stop`] is final: every later run gives it again.
    pub fn run_frame(&mut self) -> Result<Reached, Stop> {
        self.run(Goal::Frame)
    }

    /// Runs one instruction, or enters one interrupt handler, or waits a moment in `stop`.
    pub fn step(&mut self) -> Result<Reached, Stop> {
        self.run(Goal::Instruction)
    }

    #[inline(always)]
    fn run(&mut self, goal: Goal) -> Result<Reached, Stop> {
        let (cpu, board) = (&mut self.cpu, &mut *self.board);
        let frame = board.beam.frame;
        let may_skip = goal != Goal::Instruction && !board.stepped;
        self.idle.start_run();
        let reached = loop {
            if let Some(stop) = &board.stop {
                return Err(stop.clone());
            }
            if may_skip {
                self.idle.step(cpu, board);
            } else {
                cpu.step(board);
            }
            board.catch_up();
            let now = board.now;
            let paused = board.watcher.as_mut().is_some_and(|watcher| watcher.stepped(next_step(cpu, now)));
            if paused {
                break Reached::Pause;
            } else if board.beam.frame != frame {
                break Reached::Frame;
            } else if goal == Goal::Instruction {
                break Reached::Instruction;
            }
        };
        board.settle();
        if cpu.state() == State::Halted {
            board.stop = Some(Stop::Halted { pc: cpu.pc() });
        }
        board.stop.clone().map_or(Ok(reached), Err)
    }

    /// Turns every short cut off, so that all the chips catch up on each colour clock. That is many
    /// times slower, and changes nothing else.
    pub fn set_stepped(&mut self, stepped: bool) {
        self.board.set_stepped(stepped);
    }

    /// Whether pictures are drawn. Collisions are detected either way.
    pub fn set_drawing(&mut self, drawing: bool) {
        self.board.denise.set_drawing(drawing);
    }

    /// From now on, tells this watcher what happens.
    pub fn watch(&mut self, watcher: Watcher) {
        self.board.watcher = Some(Box::new(watcher));
        self.resume_watcher();
    }

    fn resume_watcher(&mut self) {
        if let Some(watcher) = &mut self.board.watcher {
            watcher.resume(next_step(&self.cpu, self.board.now));
        }
    }

    /// The watcher, if there is one.
    pub fn watcher(&self) -> Option<&Watcher> {
        self.board.watcher.as_deref()
    }

    /// The watcher, if there is one.
    pub fn watcher_mut(&mut self) -> Option<&mut Watcher> {
        self.board.watcher.as_deref_mut()
    }

    /// The last frame that was drawn to its end.
    pub fn picture(&self) -> &Picture {
        self.board.denise.picture()
    }

    /// The present frame, down to the line before the beam's.
    pub fn picture_so_far(&self) -> Picture {
        self.board.denise.picture_so_far()
    }

    /// The processor.
    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    /// The processor. Use [`set_pc`](Self::set_pc) to move its program counter.
    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    /// Continues at an even address, in no time.
    pub fn set_pc(&mut self, address: u32) {
        let pc = address & !1;
        self.cpu.start_at(pc, [self.peek_word(pc), self.peek_word(pc.wrapping_add(2))]);
        self.resume_watcher();
    }

    /// All RAM.
    pub fn memory(&self) -> &Memory {
        &self.board.memory
    }

    /// The byte at any address, with none of the side effects of reading it.
    pub fn peek_byte(&self, address: u32) -> u8 {
        self.board.peek(address & ADDRESS_MASK).to_be_bytes()[address as usize & 1]
    }

    /// The word at any address, which may be odd.
    pub fn peek_word(&self, address: u32) -> u16 {
        u16::from_be_bytes([self.peek_byte(address), self.peek_byte(address.wrapping_add(1))])
    }

    /// The long word at any address, which may be odd.
    pub fn peek_long(&self, address: u32) -> u32 {
        u32::from(self.peek_word(address)) << 16 | u32::from(self.peek_word(address.wrapping_add(2)))
    }

    /// Writes RAM or registers in no time. Registers take words, or one byte as they would from the CPU.
    pub fn poke(&mut self, address: u32, bytes: &[u8]) {
        let board = &mut self.board;
        if let Region::Custom | Region::Cia = board.memory.region(address) {
            for (n, word) in (0..).zip(bytes.chunks(2)) {
                let word = u16::from_be_bytes([word[0], word[word.len() - 1]]);
                board.write_register(address.wrapping_add(2 * n), word, board.now);
            }
        } else {
            board.memory.set_bytes(address, bytes);
        }
    }

    /// The number of the present frame, from 0.
    pub fn frame(&self) -> u64 {
        self.board.beam.frame
    }

    /// Where the beam is, by the count that numbers the DMA slots.
    pub fn beam(&self) -> Position {
        self.board.beam.position(self.board.now)
    }

    /// Colour clocks since the start of frame 0.
    pub fn now(&self) -> u64 {
        self.board.now
    }

    /// CPU cycles since the start of frame 0.
    pub fn cycles(&self) -> u64 {
        2 * self.board.now
    }

    /// What a readable custom register holds, or the word last written to any other.
    pub fn custom(&self, offset: u16) -> u16 {
        self.board.peek_custom(offset, self.board.now)
    }

    /// The address of the next word that the copper will fetch.
    pub fn copper_pc(&self) -> u32 {
        self.board.copper.pc
    }

    /// Holds or releases a key, a button or a joystick direction.
    pub fn set_input(&mut self, input: Input, held: bool) {
        let board = &mut self.board;
        board.ports.set(input, held);
        board.cias.set_input(input, held, board.now);
        board.devices_changed(board.now);
    }

    /// Moves the mouse by this many counts.
    pub fn move_mouse(&mut self, right: i32, down: i32) {
        self.board.ports.move_mouse(right, down);
    }

    /// Starts to mix sound at this many samples a second.
    pub fn record_sound(&mut self, rate: u32) {
        self.board.paula.record_sound(rate);
    }

    /// The left and right samples mixed since the last call.
    pub fn take_samples(&mut self) -> Vec<[i16; 2]> {
        self.board.paula.take_samples(self.board.now)
    }

    /// The bytes sent to the serial port since the last call.
    pub fn take_serial(&mut self) -> Vec<u8> {
        self.board.paula.take_serial()
    }

    /// The sound and interrupt chip.
    pub fn paula(&self) -> &Paula {
        &self.board.paula
    }

    /// The operating system.
    pub fn os(&self) -> &Os {
        &self.board.os
    }

    /// The operating system.
    pub fn os_mut(&mut self) -> &mut Os {
        &mut self.board.os
    }
}

#[inline]
fn next_step(cpu: &Cpu, now: u64) -> Step {
    let (sp, supervisor) = (cpu.registers[SP], cpu.is_supervisor());
    Step { pc: cpu.pc(), opcode: cpu.opcode(), executes: cpu.executes_next(), sp, supervisor, now }
}
