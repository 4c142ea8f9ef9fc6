//! The 68000.

mod bus;

pub use bus::{Bus, Space};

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

/// The processor's whole state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cpu {
    /// D0 to D7, then A0 to A7. A7 is the stack pointer of the current mode.
    pub registers: [u32; 16],
    other_sp: u32,
    sr: u16,
    pc: u32,
    queue: [u16; 2],
    state: State,
}

impl Cpu {
    /// Runs one instruction, or takes one pending interrupt or trace, or waits a moment in STOP.
    pub fn step<B: Bus>(&mut self, bus: &mut B) {
        bus.idle(4);
    }

    /// Continues at `pc`, where the two words `prefetched` stand, in no time.
    pub fn start_at(&mut self, pc: u32, prefetched: [u16; 2]) {
        (self.pc, self.queue, self.state) = (pc, prefetched, State::Running);
    }

    /// Continues at `target` as JMP does: two fetches, or an address error.
    pub fn jump<B: Bus>(&mut self, _bus: &mut B, target: u32) {
        self.pc = target;
    }

    /// The address of the next instruction. Inside a [`Bus`] hook, that of the one being executed.
    pub fn pc(&self) -> u32 {
        self.pc
    }

    /// The first word of the instruction at [`pc`](Self::pc).
    pub fn opcode(&self) -> u16 {
        self.queue[0]
    }

    /// Whether the next [`step`](Self::step) executes the instruction at [`pc`](Self::pc).
    pub fn executes_next(&self) -> bool {
        self.state == State::Running
    }

    /// Whether the processor runs, waits or has given up.
    pub fn state(&self) -> State {
        self.state
    }

    /// The status register.
    pub fn sr(&self) -> u16 {
        self.sr
    }

    /// Sets the status register, and changes stacks if the mode changes.
    pub fn set_sr(&mut self, sr: u16) {
        self.sr = sr;
    }

    /// The user stack pointer.
    pub fn usp(&self) -> u32 {
        self.other_sp
    }

    /// The supervisor stack pointer.
    pub fn ssp(&self) -> u32 {
        self.other_sp
    }

    /// Sets both stack pointers.
    pub fn set_stacks(&mut self, usp: u32, ssp: u32) {
        (self.registers[15], self.other_sp) = (usp, ssp);
    }
}
