//! The steps that instructions are made of: fetches, reads, writes and jumps.

use super::alu::{Long, Size, Word};
use super::{Bus, Cpu, SP, Space};

/// The 68000 has 24 address lines.
const ADDRESS_LINES: u32 = 0x00ff_ffff;

/// The instruction ended early, and its exception has been taken.
pub struct Aborted;

/// The result of a step that can end its instruction.
pub type Outcome<T = ()> = Result<T, Aborted>;

/// The processor with its bus, for the length of one instruction.
///
/// Steps that can cause an address error take `lead`: how far the microcode's program counter, which
/// the exception stacks, is from the word fetched last.
pub struct Core<'a, B> {
    pub cpu: &'a mut Cpu,
    pub bus: &'a mut B,
}

impl<B: Bus> Core<'_, B> {
    #[inline]
    pub fn data_space(&self) -> Space {
        Space { supervisor: self.cpu.is_supervisor(), program: false }
    }

    #[inline]
    pub fn program_space(&self) -> Space {
        Space { program: true, ..self.data_space() }
    }

    #[inline]
    pub fn idle(&mut self, clocks: u32) {
        self.bus.idle(clocks);
    }

    /// Fetches the word at `address` into the end of the queue.
    #[inline]
    pub fn refill_from(&mut self, address: u32) {
        self.cpu.cursor = address;
        self.cpu.irc = self.bus.fetch(address & ADDRESS_LINES, self.program_space());
    }

    /// Takes the next word of the instruction from the queue, and fetches another.
    #[inline]
    pub fn extension(&mut self) -> u16 {
        let word = self.cpu.irc;
        self.refill_from(self.cpu.cursor.wrapping_add(2));
        word
    }

    /// An extension word as a signed offset.
    #[inline]
    pub fn displacement(&mut self) -> u32 {
        Word::extend(self.extension().into())
    }

    #[inline]
    pub fn immediate<S: Size>(&mut self) -> u32 {
        let first = u32::from(self.extension());
        if S::IS_LONG { first << 16 | u32::from(self.extension()) } else { first & S::MASK }
    }

    /// Decides whether an interrupt follows this instruction.
    #[inline]
    pub fn sample_interrupts(&mut self) {
        self.cpu.sampled_level = self.bus.interrupt_level();
    }

    /// The fetch that every instruction has, which moves the next opcode up.
    #[inline]
    pub fn prefetch_only(&mut self) {
        self.cpu.ir = self.extension();
    }

    /// Most instructions sample the interrupt pins with that fetch.
    #[inline]
    pub fn prefetch(&mut self) {
        self.sample_interrupts();
        self.prefetch_only();
    }

    /// The prefetch, then internal work.
    #[inline]
    pub fn prefetch_and_idle(&mut self, clocks: u32) {
        self.prefetch();
        if clocks != 0 {
            self.idle(clocks);
        }
    }

    /// Takes an address error if code cannot be fetched from `target`.
    #[inline]
    pub fn check_target(&mut self, target: u32, stacked_pc: u32) -> Outcome {
        if target & 1 == 0 {
            return Ok(());
        }
        Err(self.address_error(target, false, self.program_space(), stacked_pc))
    }

    /// Fills the queue from `target`.
    #[inline]
    pub fn jump(&mut self, target: u32) -> Outcome {
        self.check_target(target, self.cpu.pc.wrapping_add(2))?;
        self.refill_from(target);
        self.prefetch();
        Ok(())
    }

    #[inline]
    fn check_operand<S: Size>(&mut self, address: u32, write: bool, space: Space, lead: i32) -> Outcome {
        if S::IS_BYTE || address & 1 == 0 {
            return Ok(());
        }
        Err(self.address_error(address, write, space, self.cpu.cursor.wrapping_add_signed(lead)))
    }

    #[inline]
    pub fn read_word(&mut self, address: u32, space: Space) -> u16 {
        self.bus.read_word(address & ADDRESS_LINES, space)
    }

    #[inline]
    pub fn write_word(&mut self, address: u32, value: u16) {
        self.bus.write_word(address & ADDRESS_LINES, value, self.data_space());
    }

    /// Reads an operand, upper word first.
    #[inline]
    pub fn read_in<S: Size>(&mut self, space: Space, address: u32, lead: i32) -> Outcome<u32> {
        self.check_operand::<S>(address, false, space, lead)?;
        if S::IS_BYTE {
            return Ok(self.bus.read_byte(address & ADDRESS_LINES, space).into());
        }
        let first = u32::from(self.read_word(address, space));
        Ok(if S::IS_LONG {
            first << 16 | u32::from(self.read_word(address.wrapping_add(2), space))
        } else {
            first
        })
    }

    /// Reads an operand in data space.
    #[inline]
    pub fn read<S: Size>(&mut self, address: u32, lead: i32) -> Outcome<u32> {
        self.read_in::<S>(self.data_space(), address, lead)
    }

    /// Writes an operand, upper word first.
    #[inline]
    pub fn write<S: Size>(&mut self, address: u32, value: u32, lead: i32) -> Outcome {
        self.check_operand::<S>(address, true, self.data_space(), lead)?;
        if S::IS_BYTE {
            self.bus.write_byte(address & ADDRESS_LINES, value as u8, self.data_space());
        } else if S::IS_LONG {
            self.write_word(address, (value >> 16) as u16);
            self.write_word(address.wrapping_add(2), value as u16);
        } else {
            self.write_word(address, value as u16);
        }
        Ok(())
    }

    /// Writes an operand, and samples the interrupt pins with its last cycle.
    #[inline]
    pub fn write_sampling<S: Size>(&mut self, address: u32, value: u32, lead: i32) -> Outcome {
        if !S::IS_LONG {
            self.sample_interrupts();
            return self.write::<S>(address, value, lead);
        }
        self.write::<Word>(address, value >> 16, lead)?;
        self.sample_interrupts();
        self.write::<Word>(address.wrapping_add(2), value, lead)
    }

    /// Writes an operand, lower word first.
    #[inline]
    pub fn write_downwards<S: Size>(&mut self, address: u32, value: u32, lead: i32) -> Outcome {
        if !S::IS_LONG {
            return self.write::<S>(address, value, lead);
        }
        self.write::<Word>(address.wrapping_add(2), value, lead)?;
        self.write_word(address, (value >> 16) as u16);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, value: u32) -> Outcome {
        self.cpu.registers[SP] = self.cpu.registers[SP].wrapping_sub(4);
        self.write::<Long>(self.cpu.registers[SP], value, 0)
    }

    #[inline]
    pub fn pop<S: Size>(&mut self) -> Outcome<u32> {
        let value = self.read::<S>(self.cpu.registers[SP], 0)?;
        self.cpu.registers[SP] = self.cpu.registers[SP].wrapping_add(S::BYTES);
        Ok(value)
    }
}
