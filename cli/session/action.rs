//! What a user can do to a running machine. A run is a function of its program and these.

use std::fmt;

use hunker_emu::Machine;
use hunker_emu::input::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// 0 to 7 are the data registers, 8 to 15 the address registers.
    Register(usize),
    Pc,
    Sr,
    Memory {
        address: u32,
        bytes: usize,
    },
}

impl Target {
    pub fn read(self, machine: &Machine) -> u32 {
        match self {
            Self::Register(number) => machine.cpu().registers[number],
            Self::Pc => machine.cpu().pc(),
            Self::Sr => machine.cpu().sr().into(),
            Self::Memory { address, bytes } => machine.peek_long(address) >> (32 - 8 * bytes),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Hold(Input),
    Release(Input),
    Mouse(i32, i32),
    Set(Target, u32),
}

impl Action {
    pub fn apply(self, machine: &mut Machine) {
        match self {
            Self::Hold(input) => machine.set_input(input, true),
            Self::Release(input) => machine.set_input(input, false),
            Self::Mouse(right, down) => machine.move_mouse(right, down),
            Self::Set(Target::Register(number), value) => machine.cpu_mut().registers[number] = value,
            Self::Set(Target::Pc, value) => machine.set_pc(value),
            Self::Set(Target::Sr, value) => machine.cpu_mut().set_sr(value as u16),
            Self::Set(Target::Memory { address, bytes }, value) => {
                machine.poke(address, &value.to_be_bytes()[4 - bytes..]);
            }
        }
    }
}

/// As a line of a scenario.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hold(input) => write!(f, "hold {input}"),
            Self::Release(input) => write!(f, "release {input}"),
            Self::Mouse(right, down) => write!(f, "mouse {right} {down}"),
            Self::Set(target, value) => write!(f, "set {target} = ${value:x}"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Register(number) => write!(f, "{}{}", ["d", "a"][number / 8], number % 8),
            Self::Pc => f.write_str("pc"),
            Self::Sr => f.write_str("sr"),
            Self::Memory { address, bytes } => {
                write!(f, "{}(${address:x})", ["byte", "word", "long"][bytes / 2])
            }
        }
    }
}
