//! The 68000, exact in its prefetch and in the order and timing of its bus cycles.
//!
//! [`Cpu`] is plain state, and [`Cpu::step`] runs one instruction against a [`Bus`], which keeps the
//! time. The processor reads two words ahead: when an instruction starts, its opcode and the word
//! after it are already inside, and each word that it uses up is replaced by a fetch. So a handler in
//! `instructions` reads as its bus sequence: operand reads, the prefetch, writes and idle clocks.
//!
//! An Amiga cannot raise interrupt level 7 or a bus error, so the edge trigger of the one and the
//! exception of the other are left out.

mod alu;
mod bus;
mod decode;
mod dry;
mod exception;
mod instructions;
mod operand;
mod pipeline;
#[cfg(test)]
mod tests;
mod timing;

use alu::Flags;
pub use bus::{Bus, Space};
pub(crate) use dry::Request;
pub use exception::Exception;
use pipeline::{Core, Outcome};
pub use timing::instruction_cycles;

/// The index of A0 in [`Cpu::registers`].
const A0: usize = 8;
/// The index of A7.
pub(crate) const SP: usize = 15;

const TRACE: u16 = 0x8000;
pub(crate) const SUPERVISOR: u16 = 0x2000;
const INTERRUPT_MASK: u16 = 0x0700;

/// How often a stopped processor looks at its interrupt pins, in clocks.
const STOP_POLL_CLOCKS: u32 = 2;

/// Whether the processor executes instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// It does.
    #[default]
    Running,
    /// STOP waits for an interrupt.
    Stopped,
    /// An address error came while another was being stacked. Only a reset would help.
    Halted,
}

/// The processor's whole state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cpu {
    /// D0 to D7, then A0 to A7. A7 is the stack pointer of the current mode.
    pub registers: [u32; 16],
    other_sp: u32,
    /// The upper byte of the status register, in its place.
    system: u16,
    flags: Flags,
    /// The address of the opcode in `ird`.
    pc: u32,
    /// The address of the word in `irc`.
    cursor: u32,
    /// The opcode being executed.
    ird: u16,
    /// The opcode to execute next.
    ir: u16,
    /// The word fetched last.
    irc: u16,
    sampled_level: u8,
    trace_due: bool,
    state: State,
}

impl Cpu {
    /// Runs one instruction, or takes one pending interrupt or trace, or waits a moment in STOP.
    #[inline]
    pub fn step<B: Bus>(&mut self, bus: &mut B) {
        // An aborted instruction has already gone to its exception handler.
        let _ = if self.executes_next() {
            self.trace_due = self.is_tracing();
            decode::execute(Core { cpu: self, bus })
        } else {
            self.attend(bus)
        };
        self.begin_next_instruction();
    }

    /// Does what comes before the next instruction.
    #[cold]
    fn attend<B: Bus>(&mut self, bus: &mut B) -> Outcome {
        // STOP leaves the prefetch queue, and so the program counter, on itself.
        let resume_at = self.pc.wrapping_add(if self.state == State::Stopped { 4 } else { 0 });
        if self.state != State::Halted {
            if std::mem::take(&mut self.trace_due) {
                return Core { cpu: self, bus }.raise(Exception::Trace, 4, resume_at);
            }
            if self.has_stopped_in_user_mode() {
                return Core { cpu: self, bus }.refuse(Exception::PrivilegeViolation);
            }
            if self.accepts_interrupt(self.sampled_level) {
                if self.state == State::Stopped {
                    bus.idle(STOP_POLL_CLOCKS);
                }
                return Core { cpu: self, bus }.interrupt(resume_at);
            }
            self.sampled_level = bus.interrupt_level();
        }
        bus.idle(STOP_POLL_CLOCKS);
        Ok(())
    }

    #[inline]
    fn begin_next_instruction(&mut self) {
        (self.pc, self.ird) = (self.cursor.wrapping_sub(2), self.ir);
    }

    /// Continues at `pc`, where the two words `prefetched` stand, in no time.
    pub fn start_at(&mut self, pc: u32, prefetched: [u16; 2]) {
        [self.ir, self.irc] = prefetched;
        (self.cursor, self.state) = (pc.wrapping_add(2), State::Running);
        self.begin_next_instruction();
    }

    /// Continues at `target` as JMP does: two fetches, or an address error.
    pub fn jump<B: Bus>(&mut self, bus: &mut B, target: u32) {
        self.state = State::Running;
        let _ = Core { cpu: self, bus }.jump(target);
        self.begin_next_instruction();
    }

    /// The address of the next instruction. In STOP and inside a [`Bus`] hook, that of the current one.
    #[inline]
    pub fn pc(&self) -> u32 {
        self.pc
    }

    /// The first word of the instruction at [`pc`](Self::pc).
    #[inline]
    pub fn opcode(&self) -> u16 {
        self.ird
    }

    /// The two words at [`pc`](Self::pc), as they were when they were fetched.
    #[inline]
    pub fn prefetched(&self) -> [u16; 2] {
        [self.ir, self.irc]
    }

    /// Whether the next [`step`](Self::step) executes the instruction at [`pc`](Self::pc).
    #[inline]
    pub fn executes_next(&self) -> bool {
        (self.state == State::Running) & !self.trace_due & !self.accepts_interrupt(self.sampled_level)
    }

    /// Whether nothing but a new interrupt, if that, will make the processor do anything.
    pub fn is_asleep(&self) -> bool {
        self.state != State::Running
            && !self.trace_due
            && !self.accepts_interrupt(self.sampled_level)
            && !self.has_stopped_in_user_mode()
    }

    /// STOP waits by decoding itself again and again, so one that left supervisor mode is then refused.
    fn has_stopped_in_user_mode(&self) -> bool {
        self.state == State::Stopped && !self.is_supervisor()
    }

    /// Whether the interrupt mask lets this level through.
    #[inline]
    pub fn accepts_interrupt(&self, level: u8) -> bool {
        u16::from(level) << 8 > self.system & INTERRUPT_MASK
    }

    /// Whether the processor runs, waits or has given up.
    #[inline]
    pub fn state(&self) -> State {
        self.state
    }

    /// Whether the processor is in supervisor mode.
    #[inline]
    pub fn is_supervisor(&self) -> bool {
        self.system & SUPERVISOR != 0
    }

    /// Whether each instruction is followed by a trace exception.
    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.system & TRACE != 0
    }

    /// The status register.
    #[inline]
    pub fn sr(&self) -> u16 {
        self.system | self.flags.ccr()
    }

    /// Sets the status register, and changes stacks if the mode changes.
    pub fn set_sr(&mut self, sr: u16) {
        if (sr ^ self.system) & SUPERVISOR != 0 {
            std::mem::swap(&mut self.registers[SP], &mut self.other_sp);
        }
        self.system = sr & (TRACE | SUPERVISOR | INTERRUPT_MASK);
        self.flags = Flags::from_ccr(sr);
    }

    /// The user stack pointer.
    pub fn usp(&self) -> u32 {
        if self.is_supervisor() { self.other_sp } else { self.registers[SP] }
    }

    /// The supervisor stack pointer.
    pub fn ssp(&self) -> u32 {
        if self.is_supervisor() { self.registers[SP] } else { self.other_sp }
    }

    /// Sets both stack pointers.
    pub fn set_stacks(&mut self, usp: u32, ssp: u32) {
        (self.registers[SP], self.other_sp) = if self.is_supervisor() { (ssp, usp) } else { (usp, ssp) };
    }
}
