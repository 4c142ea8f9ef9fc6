//! What the 68000 sees of the machine around it.

use super::{Cpu, Exception};

/// The function code that goes with a bus cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    /// The processor is in supervisor mode.
    pub supervisor: bool,
    /// The cycle reads the instruction stream or a PC-relative operand.
    pub program: bool,
}

impl Space {
    /// The value on the pins FC2 to FC0.
    pub fn function_code(self) -> u16 {
        u16::from(self.supervisor) << 2 | if self.program { 2 } else { 1 }
    }
}

/// The processor's pins. The bus keeps the time: a read or write takes four clocks and whatever wait
/// the bus adds, and [`idle`](Bus::idle) reports the clocks between them.
///
/// Addresses have 24 bits, and those of words are even.
pub trait Bus {
    /// Reads a word of the instruction stream.
    fn fetch(&mut self, address: u32, space: Space) -> u16 {
        self.read_word(address, space)
    }

    /// Reads a word of an operand.
    fn read_word(&mut self, address: u32, space: Space) -> u16;

    /// Reads a byte.
    fn read_byte(&mut self, address: u32, space: Space) -> u8;

    /// Writes a word.
    fn write_word(&mut self, address: u32, value: u16, space: Space);

    /// Writes a byte, which the 68000 puts on both halves of the data bus.
    fn write_byte(&mut self, address: u32, value: u8, space: Space);

    /// Lets an even number of clocks pass with the bus free.
    fn idle(&mut self, clocks: u32);

    /// The level on the interrupt pins. It is sampled once an instruction, just before the bus cycle
    /// in which the processor decides what comes next, and every few clocks during STOP.
    fn interrupt_level(&mut self) -> u8 {
        0
    }

    /// The interrupt acknowledge cycle. The processor then takes the level's autovector.
    fn acknowledge(&mut self, _level: u8) {
        self.idle(4);
    }

    /// The four clocks of an access to an odd address, which never reaches memory.
    fn aborted_cycle(&mut self, _address: u32, _write: bool, _space: Space) {
        self.idle(4);
    }

    /// Offers the machine a line-A opcode, before any clock has passed. To claim it, do its work,
    /// continue the program with [`Cpu::jump`] or [`Cpu::start_at`], and return true.
    fn line_a(&mut self, _cpu: &mut Cpu) -> bool {
        false
    }

    /// Tells of an exception or interrupt that is about to be taken. Nothing is stacked yet.
    fn exception(&mut self, _cpu: &Cpu, _exception: Exception) {}
}
