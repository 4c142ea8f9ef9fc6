//! Why a program does not start, or does not go on.

use crate::cpu::Exception;

/// A program that cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BootError {
    /// There is nothing to run.
    #[error("the program has no code")]
    Empty,
    /// A hunk is larger than the RAM that is left for it.
    #[error("hunk {hunk} needs {size} bytes of {kind} RAM, and the largest free block has {free}")]
    NoRoom {
        /// The hunk's index.
        hunk: usize,
        /// Its size.
        size: u32,
        /// The kind of RAM that it asks for.
        kind: &'static str,
        /// The most that would have fitted.
        free: u32,
    },
    /// The command line is longer than the shell allows.
    #[error("the program's arguments are longer than {0} characters")]
    LongArguments(usize),
    /// A relocation cannot be applied.
    #[error(transparent)]
    Relocation(#[from] hunker_hunk::LoadError),
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The program returned, or called dos's `Exit`.
    #[error("the program ended with status {status}")]
    Exit {
        /// What it returned in d0.
        status: i32,
    },
    /// The program called a function that this operating system lacks.
    #[error("{function} of {library} is not supported")]
    Unsupported {
        /// The library, device or resource.
        library: &'static str,
        /// The function's name, or else its offset.
        function: String,
        /// The calling instruction.
        caller: u32,
    },
    /// An exception came that the program has no handler for.
    #[error("{}", describe(*.exception, *.opcode))]
    Exception {
        /// Which.
        exception: Exception,
        /// The instruction that raised it.
        pc: u32,
        /// That instruction's first word.
        opcode: u16,
    },
    /// The program called exec's `Alert` with a fatal code.
    #[error("the program raised alert ${code:08x}")]
    Alert {
        /// The number that a Guru Meditation would show.
        code: u32,
        /// The calling instruction.
        caller: u32,
    },
    /// The program freed memory that was free already, which ends in a Guru Meditation.
    #[error("{size} bytes at ${address:06x} are freed, but they are not all allocated")]
    BadFree {
        /// The start of the block.
        address: u32,
        /// Its size.
        size: u32,
        /// The calling instruction.
        caller: u32,
    },
    /// The program jumped to where Kickstart would be, perhaps to reset the machine.
    #[error("the program jumped to ${address:06x}, and there is no Kickstart ROM")]
    RomJump {
        /// Where to.
        address: u32,
    },
    /// An address error came while the CPU was stacking another.
    #[error("the CPU halted: an address error came while it was handling another")]
    Halted {
        /// The instruction that began it.
        pc: u32,
    },
}

impl Stop {
    /// The instruction to blame, if there is one.
    pub fn address(&self) -> Option<u32> {
        match *self {
            Self::Exit { .. } | Self::RomJump { .. } => None,
            Self::Unsupported { caller, .. } | Self::Alert { caller, .. } | Self::BadFree { caller, .. } => {
                Some(caller)
            }
            Self::Exception { pc, .. } | Self::Halted { pc } => Some(pc),
        }
    }
}

fn describe(exception: Exception, opcode: u16) -> String {
    match exception {
        Exception::AddressError { address, write, program } => {
            let access = if program {
                "fetch from"
            } else if write {
                "write to"
            } else {
                "read from"
            };
            format!("address error: a {access} the odd address ${address:06x}")
        }
        Exception::IllegalInstruction | Exception::LineA | Exception::LineF => {
            match later_instruction(opcode) {
                Some((name, cpu)) => format!("{name} needs a {cpu}, and this machine has a 68000"),
                None => format!("illegal instruction ${opcode:04x}"),
            }
        }
        Exception::DivideByZero => "division by zero".into(),
        Exception::Chk => "CHK found a value out of bounds".into(),
        Exception::Trapv => "TRAPV found an overflow".into(),
        Exception::PrivilegeViolation => "privilege violation: this instruction needs supervisor mode".into(),
        Exception::Trace => "a trace exception has no handler".into(),
        Exception::Interrupt(level) => format!("a level {level} interrupt has no handler"),
        Exception::Trap(number) => format!("TRAP #{number} has no handler"),
    }
}

/// Opcodes that the 68000 refuses and a later CPU runs: mask, bits, name and CPU. The first match counts.
const LATER_INSTRUCTIONS: [(u16, u16, &str, &str); 22] = [
    (0xfffe, 0x4e7a, "MOVEC", "68010"),
    (0xffff, 0x4e74, "RTD", "68010"),
    (0xffc0, 0x42c0, "MOVE from CCR", "68010"),
    (0xfff8, 0x4848, "BKPT", "68010"),
    (0xfff8, 0x49c0, "EXTB", "68020"),
    (0xfff8, 0x4808, "LINK.L", "68020"),
    (0xffc0, 0x4c00, "a 32-bit multiplication", "68020"),
    (0xffc0, 0x4c40, "a 32-bit division", "68020"),
    (0xf8c0, 0xe8c0, "a bit field instruction", "68020"),
    (0xffc0, 0x06c0, "CALLM or RTM", "68020"),
    (0xf9c0, 0x00c0, "CHK2 or CMP2", "68020"),
    (0xf9c0, 0x08c0, "CAS", "68020"),
    (0xff00, 0x0e00, "MOVES", "68010"),
    (0xf1c0, 0x4100, "CHK.L", "68020"),
    (0xf1f0, 0x8140, "PACK", "68020"),
    (0xf1f0, 0x8180, "UNPK", "68020"),
    (0xf0f8, 0x50f8, "TRAPcc", "68020"),
    (0xff78, 0x4a48, "TST of an address register", "68020"),
    (0xff3e, 0x4a3a, "TST relative to the PC", "68020"),
    (0xff3e, 0x0c3a, "CMPI relative to the PC", "68020"),
    (0xfe00, 0xf200, "a floating-point instruction", "68020 with an FPU"),
    (0xfc00, 0xf400, "a cache or MOVE16 instruction", "68040"),
];

fn later_instruction(opcode: u16) -> Option<(&'static str, &'static str)> {
    let row = LATER_INSTRUCTIONS.iter().find(|(mask, bits, ..)| opcode & mask == *bits);
    row.map(|&(_, _, name, cpu)| (name, cpu))
}
