//! Exceptions: what causes them, and the bus cycles that stack them.

use super::pipeline::{Aborted, Core, Outcome};
use super::{Bus, INTERRUPT_MASK, SP, SUPERVISOR, Space, State, TRACE};

/// Why the processor leaves the program for a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    /// A word was accessed, or an instruction fetched, at an odd address.
    AddressError {
        /// The odd address.
        address: u32,
        /// The access was a write.
        write: bool,
        /// The access was in program space.
        program: bool,
    },
    /// The opcode is not a 68000 instruction.
    IllegalInstruction,
    /// DIVU or DIVS by zero.
    DivideByZero,
    /// CHK found its register out of bounds.
    Chk,
    /// TRAPV found the overflow flag set.
    Trapv,
    /// A supervisor instruction in user mode.
    PrivilegeViolation,
    /// An instruction ended with the trace bit set.
    Trace,
    /// An opcode from $a000 to $afff.
    LineA,
    /// An opcode from $f000 to $ffff.
    LineF,
    /// An interrupt of this level.
    Interrupt(u8),
    /// TRAP with this number.
    Trap(u8),
}

impl Exception {
    /// Where the address of its handler is kept.
    pub fn vector_address(self) -> u32 {
        4 * match self {
            Self::AddressError { .. } => 3,
            Self::IllegalInstruction => 4,
            Self::DivideByZero => 5,
            Self::Chk => 6,
            Self::Trapv => 7,
            Self::PrivilegeViolation => 8,
            Self::Trace => 9,
            Self::LineA => 10,
            Self::LineF => 11,
            Self::Interrupt(level) => 24 + u32::from(level),
            Self::Trap(number) => 32 + u32::from(number),
        }
    }
}

/// The bit of an address error's first stacked word that marks a read.
const READ_CYCLE: u16 = 0x10;
/// The bits of that word that keep what the opcode left on the internal bus.
const OPCODE_REMAINS: u16 = 0xffe0;

impl<B: Bus> Core<'_, B> {
    /// Tells the bus and enters supervisor mode. Returns the status register to stack.
    pub fn begin_exception(&mut self, exception: Exception) -> u16 {
        self.bus.exception(self.cpu, exception);
        let sr = self.cpu.sr();
        self.cpu.set_sr(sr & !TRACE | SUPERVISOR);
        self.cpu.state = State::Running;
        sr
    }

    /// Stacks `sr` and `resume_at`, and goes to the handler.
    pub fn finish_exception(&mut self, exception: Exception, sr: u16, resume_at: u32) -> Outcome {
        let frame = self.reserve_frame(6)?;
        self.write_word(frame.wrapping_add(4), resume_at as u16);
        if let Exception::Interrupt(level) = exception {
            self.bus.acknowledge(level);
            self.idle(4);
        }
        self.write_word(frame, sr);
        self.write_word(frame.wrapping_add(2), (resume_at >> 16) as u16);
        let handler = self.read_vector(exception);
        self.check_target(handler, exception.vector_address())?;
        self.enter_handler(handler);
        Ok(())
    }

    /// Takes an exception after `clocks` of internal work.
    #[cold]
    pub fn raise(&mut self, exception: Exception, clocks: u32, resume_at: u32) -> Outcome {
        let sr = self.begin_exception(exception);
        self.idle(clocks);
        self.finish_exception(exception, sr, resume_at)
    }

    /// Takes an exception in place of the instruction, which is then not traced either.
    #[cold]
    pub fn refuse(&mut self, exception: Exception) -> Outcome {
        self.cpu.trace_due = false;
        self.raise(exception, 4, self.cpu.pc)?;
        Err(Aborted)
    }

    /// Refuses the instruction in user mode.
    pub fn require_supervisor(&mut self) -> Outcome {
        if self.cpu.is_supervisor() { Ok(()) } else { self.refuse(Exception::PrivilegeViolation) }
    }

    /// Takes the interrupt that was sampled.
    pub fn interrupt(&mut self, resume_at: u32) -> Outcome {
        let level = self.cpu.sampled_level;
        let sr = self.begin_exception(Exception::Interrupt(level));
        self.cpu.system = self.cpu.system & !INTERRUPT_MASK | u16::from(level) << 8;
        self.idle(6);
        self.finish_exception(Exception::Interrupt(level), sr, resume_at)
    }

    /// Abandons the instruction at an access to an odd address.
    #[cold]
    pub fn address_error(&mut self, address: u32, write: bool, space: Space, stacked_pc: u32) -> Aborted {
        let exception = Exception::AddressError { address, write, program: space.program };
        let sr = self.begin_exception(exception);
        self.cpu.trace_due = false;
        self.bus.aborted_cycle(address, write, space);
        self.idle(8);
        let Ok(frame) = self.reserve_frame(14) else { return Aborted };
        let access =
            self.cpu.ird & OPCODE_REMAINS | if write { 0 } else { READ_CYCLE } | space.function_code();
        for (offset, word) in [
            (12, stacked_pc as u16),
            (8, sr),
            (10, (stacked_pc >> 16) as u16),
            (6, self.cpu.ird),
            (4, address as u16),
            (0, access),
            (2, (address >> 16) as u16),
        ] {
            self.write_word(frame.wrapping_add(offset), word);
        }
        match self.read_vector(exception) {
            handler if handler & 1 == 0 => self.enter_handler(handler),
            _ => self.cpu.state = State::Halted,
        }
        Aborted
    }

    /// With an odd stack pointer, the address error that follows cannot be stacked either.
    fn reserve_frame(&mut self, bytes: u32) -> Outcome<u32> {
        if self.cpu.registers[SP] & 1 != 0 {
            self.cpu.state = State::Halted;
            return Err(Aborted);
        }
        self.cpu.registers[SP] = self.cpu.registers[SP].wrapping_sub(bytes);
        Ok(self.cpu.registers[SP])
    }

    fn read_vector(&mut self, exception: Exception) -> u32 {
        let (vector, space) = (exception.vector_address(), self.data_space());
        u32::from(self.read_word(vector, space)) << 16 | u32::from(self.read_word(vector + 2, space))
    }

    fn enter_handler(&mut self, handler: u32) {
        self.refill_from(handler);
        self.idle(2);
        self.prefetch();
    }
}
