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
    #[error("{}", describe_jump(*.address, .caller.is_some()))]
    RomJump {
        /// Where to.
        address: u32,
        /// The calling instruction, if it was a library call through a base of 0.
        caller: Option<u32>,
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
            Self::Exit { .. } => None,
            Self::RomJump { caller, .. } => caller,
            Self::Unsupported { caller, .. } | Self::Alert { caller, .. } | Self::BadFree { caller, .. } => {
                Some(caller)
            }
            Self::Exception { pc, .. } | Self::Halted { pc } => Some(pc),
        }
    }
}

fn describe_jump(address: u32, has_no_base: bool) -> String {
    if has_no_base {
        let offset = (address << 8) as i32 >> 8;
        format!(
            "a call to offset {offset} of a library whose base is 0: it was not opened, or failed to open"
        )
    } else {
        format!("the program jumped to ${address:06x}, and there is no Kickstart ROM")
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
            format!("illegal instruction ${opcode:04x}")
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
