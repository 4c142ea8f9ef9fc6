//! Effective addresses: the twelve modes, and the bus cycles that find and read an operand.

use super::alu::{Long, Size, Word};
use super::pipeline::{Core, Outcome};
use super::{A0, Bus, SP};

/// The addressing modes, in the order of their encodings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    DataRegister,
    AddressRegister,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displaced,
    Indexed,
    AbsoluteWord,
    AbsoluteLong,
    PcDisplaced,
    PcIndexed,
    Immediate,
    Invalid,
}

/// The six bits of an opcode that name an operand: mode, then register.
#[derive(Clone, Copy)]
pub struct Operand(u16);

impl Operand {
    /// The operand in an opcode's lowest bits.
    #[inline]
    pub fn of(opcode: u16) -> Self {
        Self(opcode & 0o77)
    }

    /// The destination of MOVE, whose register comes before its mode.
    #[inline]
    pub fn move_destination(opcode: u16) -> Self {
        Self(opcode >> 3 & 0o70 | opcode >> 9 & 7)
    }

    #[inline]
    pub fn mode(self) -> Mode {
        use Mode::*;
        const WITH_REGISTER: [Mode; 7] =
            [DataRegister, AddressRegister, Indirect, PostIncrement, PreDecrement, Displaced, Indexed];
        const WITHOUT_REGISTER: [Mode; 5] = [AbsoluteWord, AbsoluteLong, PcDisplaced, PcIndexed, Immediate];
        const BY_FIELD: [Mode; 64] = {
            let (mut modes, mut field) = ([Invalid; 64], 0);
            while field < 0o75 {
                modes[field] =
                    if field < 0o70 { WITH_REGISTER[field / 8] } else { WITHOUT_REGISTER[field % 8] };
                field += 1;
            }
            modes
        };
        BY_FIELD[usize::from(self.0 & 0o77)]
    }

    /// The index of the register that is the operand itself.
    #[inline]
    pub fn direct(self) -> Option<usize> {
        (self.0 < 0o20).then_some(self.0.into())
    }

    #[inline]
    pub fn is_in_memory(self) -> bool {
        self.direct().is_none() && self.mode() != Mode::Immediate
    }

    #[inline]
    pub fn is_pc_relative(self) -> bool {
        matches!(self.mode(), Mode::PcDisplaced | Mode::PcIndexed)
    }

    #[inline]
    pub fn is_indexed(self) -> bool {
        matches!(self.mode(), Mode::Indexed | Mode::PcIndexed)
    }

    /// The index of the address register that the mode is based on.
    #[inline]
    pub fn base(self) -> usize {
        A0 + usize::from(self.0 & 7)
    }
}

/// How far an access moves an address register. The stack pointer stays even.
#[inline]
pub fn stride<S: Size>(register: usize) -> u32 {
    if S::IS_BYTE && register == SP { 2 } else { S::BYTES }
}

/// The bit of an index word that takes the whole index register, not its lower word.
const LONG_INDEX: u16 = 0x0800;

impl<B: Bus> Core<'_, B> {
    /// The operand in the opcode's lowest six bits.
    #[inline]
    pub fn operand(&self) -> Operand {
        Operand::of(self.cpu.ird)
    }

    /// The number in bits 9 to 11 of the opcode, usually a register's.
    #[inline]
    pub fn upper_field(&self) -> usize {
        usize::from(self.cpu.ird >> 9 & 7)
    }

    /// The number in bits 0 to 2 of the opcode.
    #[inline]
    pub fn lower_field(&self) -> usize {
        usize::from(self.cpu.ird & 7)
    }

    /// The constant from 1 to 8 in bits 9 to 11.
    #[inline]
    pub fn quick(&self) -> u32 {
        (self.upper_field() as u32 + 7) % 8 + 1
    }

    #[inline]
    pub fn register<S: Size>(&self, index: usize) -> u32 {
        self.cpu.registers[index] & S::MASK
    }

    /// Replaces the lower part of a register.
    #[inline]
    pub fn set_register<S: Size>(&mut self, index: usize, value: u32) {
        self.cpu.registers[index] = self.cpu.registers[index] & !S::MASK | value & S::MASK;
    }

    /// Adds to a whole register, and returns its new value.
    #[inline]
    pub fn advance(&mut self, index: usize, by: u32) -> u32 {
        self.cpu.registers[index] = self.cpu.registers[index].wrapping_add(by);
        self.cpu.registers[index]
    }

    /// The address that a mode with one extension word gives, while that word is still in the queue.
    #[inline]
    pub fn queued_address(&self, operand: Operand) -> u32 {
        let word = self.cpu.irc;
        let base = match operand.mode() {
            Mode::AbsoluteWord => 0,
            Mode::PcDisplaced | Mode::PcIndexed => self.cpu.cursor,
            _ => self.cpu.registers[operand.base()],
        };
        if !operand.is_indexed() {
            return base.wrapping_add(Word::extend(word.into()));
        }
        let index = self.cpu.registers[usize::from(word >> 12)];
        let index = if word & LONG_INDEX == 0 { Word::extend(index) } else { index };
        base.wrapping_add(index).wrapping_add_signed((word as i8).into())
    }

    /// Works out the address of an operand in memory, changing no register.
    #[inline]
    pub fn address(&mut self, operand: Operand) -> u32 {
        match operand.mode() {
            Mode::Indirect | Mode::PostIncrement | Mode::PreDecrement => self.cpu.registers[operand.base()],
            Mode::AbsoluteLong => self.immediate::<Long>(),
            _ => {
                if operand.is_indexed() {
                    self.idle(2);
                }
                let address = self.queued_address(operand);
                self.extension();
                address
            }
        }
    }

    /// Finds and reads an operand in memory. Returns its address and value.
    fn load_from_memory<S: Size>(&mut self, operand: Operand) -> Outcome<(u32, u32)> {
        let (base, mode) = (operand.base(), operand.mode());
        let (address, lead) = match mode {
            Mode::PostIncrement => {
                let address = self.cpu.registers[base];
                // Only a long read is under way before the register changes.
                if !S::IS_LONG || address & 1 == 0 {
                    self.advance(base, stride::<S>(base));
                }
                (address, 0)
            }
            Mode::PreDecrement => {
                self.idle(2);
                (self.advance(base, stride::<S>(base).wrapping_neg()), if S::IS_LONG { 0 } else { 2 })
            }
            Mode::Indirect | Mode::AbsoluteWord | Mode::AbsoluteLong => (self.address(operand), 0),
            _ => (self.address(operand), -2),
        };
        let space = if operand.is_pc_relative() { self.program_space() } else { self.data_space() };
        Ok((address, self.read_in::<S>(space, address, lead)?))
    }

    /// Reads a source operand.
    #[inline]
    pub fn load<S: Size>(&mut self, operand: Operand) -> Outcome<u32> {
        match operand.direct() {
            Some(index) => Ok(self.register::<S>(index)),
            None if operand.mode() == Mode::Immediate => Ok(self.immediate::<S>()),
            None => Ok(self.load_from_memory::<S>(operand)?.1),
        }
    }

    /// Ends an instruction by changing the opcode's operand: read, prefetch, write. A data register
    /// takes `register_clocks` after the prefetch in place of the two accesses.
    #[inline]
    pub fn modify<S: Size>(
        &mut self,
        register_clocks: u32,
        change: impl FnOnce(&mut Self, u32) -> u32,
    ) -> Outcome {
        let operand = self.operand();
        if let Some(index) = operand.direct() {
            let result = change(self, self.register::<S>(index));
            self.set_register::<S>(index, result);
            self.prefetch_and_idle(register_clocks);
            return Ok(());
        }
        let (address, value) = self.load_from_memory::<S>(operand)?;
        let result = change(self, value);
        self.prefetch();
        self.write_downwards::<S>(address, result, 0)
    }

    /// Reads the opcode's operand in memory and writes it back changed, without giving up the bus.
    pub fn modify_indivisibly<S: Size>(&mut self, change: impl FnOnce(&mut Self, u32) -> u32) -> Outcome {
        let (address, value) = self.load_from_memory::<S>(self.operand())?;
        let result = change(self, value);
        self.idle(2);
        self.write::<S>(address, result, 0)
    }
}
