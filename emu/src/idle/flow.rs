//! Follows bits through one pass of a loop, to prove that its passes are all alike.
//!
//! Two things must hold. No pass may use what the pass before it left in a register, so that the
//! processor's state follows from the values read last. And no bit of the horizontal beam counter,
//! which differs on every pass, may reach a branch, so that the loop can end only when a slower bit
//! changes. Only the few instructions that polling loops are made of are understood.

use std::ops::BitOr;

/// An instruction of the loop, as it was about to run.
pub struct Instruction {
    pub opcode: u16,
    pub extensions: [u16; 2],
    pub registers: [u32; 16],
    /// The bits of its operand in memory that come from the horizontal counter.
    pub drifting_bits: u32,
}

impl Instruction {
    fn immediate(&self, size: u32) -> u32 {
        let [first, second] = self.extensions.map(u32::from);
        if size == u32::MAX { first << 16 | second } else { first & size }
    }
}

/// The flags are followed as a seventeenth register.
const FLAGS: usize = 16;
const ZERO_FLAG: u32 = 0b0100;
const ALL_FLAGS: u32 = 0b1111;

/// One mask for each register, and one for the flags.
pub type Masks = [u32; 17];

/// What is known of a value.
#[derive(Clone, Copy, Default)]
struct Bits {
    /// Bits that are set in this pass or could be in another.
    possible: u32,
    /// Bits that depend on something read.
    varying: u32,
    /// Bits that depend on the horizontal counter.
    drifting: u32,
}

impl Bits {
    fn constant(value: u32) -> Self {
        Self { possible: value, ..Self::default() }
    }

    fn map(self, change: impl Fn(u32) -> u32) -> Self {
        Self {
            possible: change(self.possible),
            varying: change(self.varying),
            drifting: change(self.drifting),
        }
    }

    /// A value of which every bit depends on every bit of this one.
    fn mixed(self) -> Self {
        self.map(|bits| if bits == 0 { 0 } else { u32::MAX })
    }
}

impl BitOr for Bits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            possible: self.possible | other.possible,
            varying: self.varying | other.varying,
            drifting: self.drifting | other.drifting,
        }
    }
}

/// What is known so far in a pass.
#[derive(Default)]
pub struct Flow {
    registers: [Bits; 17],
    written: Masks,
    /// Bits that were used before the pass had written them.
    inherited: Masks,
    /// The bits of the last operand in memory that were looked at.
    pub bits_read: u32,
}

/// The bits that an operand of each size has, by the usual size field.
const SIZES: [u32; 3] = [0xff, 0xffff, u32::MAX];

impl Flow {
    /// At the end of a pass: the bits that it uses but does not write, unless it does both to some.
    pub fn constants(&self) -> Option<Masks> {
        let is_carried = |(inherited, written): (&u32, u32)| inherited & written != 0;
        (!self.inherited.iter().zip(self.written).any(is_carried)).then_some(self.inherited)
    }

    /// Takes in the next instruction, unless it makes one pass unlike another.
    pub fn follow(&mut self, instruction: &Instruction) -> Option<()> {
        let opcode = usize::from(instruction.opcode);
        let (upper, lower) = (opcode >> 9 & 7, opcode & 7);
        let size = SIZES.get(opcode >> 6 & 3).copied();
        let on_data_register = opcode & 0o70 == 0;
        match (opcode >> 12, opcode >> 8 & 15) {
            // ANDI, CMPI, BTST #n and BTST Dn
            (0x0, 0x2) if on_data_register => {
                self.and(instruction, lower, Bits::constant(instruction.immediate(size?)), size?)
            }
            (0x0, 0xc) => {
                let value = self.operand(instruction, size?)?;
                self.set_flags(value, ALL_FLAGS);
            }
            (0x0, 0x8) if size == Some(0xff) => self.test_bit(instruction, instruction.immediate(0xff))?,
            (0x0, kind) if kind & 1 == 1 && size == Some(0xff) && opcode & 0o70 != 0o10 => {
                let number = self.fixed(instruction, upper, 0x1f)?;
                self.test_bit(instruction, number)?;
            }
            // MOVE to a data register, and MOVEQ
            (line @ 1..=3, _) if opcode & 0o700 == 0 => {
                let size = SIZES[[0, 2, 1][line - 1]];
                let value = self.operand(instruction, size)?;
                self.set_result(upper, value, size);
            }
            (0x7, _) => self.set_result(upper, Bits::default(), u32::MAX),
            // CLR, SWAP, TST and NOP
            (0x4, 0x2) if on_data_register => self.set_result(lower, Bits::default(), size?),
            (0x4, 0x8) if opcode & 0o370 == 0o100 => {
                let value = self.register(instruction, lower, u32::MAX);
                self.set_result(lower, value.map(|bits| bits.rotate_left(16)), u32::MAX);
            }
            (0x4, 0xa) => {
                let value = self.operand(instruction, size?)?;
                self.set_flags(value, ALL_FLAGS);
            }
            _ if opcode == 0x4e71 => {}
            // BRA, BNE and BEQ, then the other branches but BSR
            (0x6, 0x0) => {}
            (0x6, 0x6 | 0x7) => {
                return (self.register(instruction, FLAGS, ZERO_FLAG).drifting == 0).then_some(());
            }
            (0x6, 0x2..) => {
                return (self.register(instruction, FLAGS, ALL_FLAGS).drifting == 0).then_some(());
            }
            // CMP and AND to a data register
            (0xb, kind) if kind & 1 == 0 => {
                let value = self.operand(instruction, size?)? | self.register(instruction, upper, size?);
                self.set_flags(value, ALL_FLAGS);
            }
            (0xc, kind) if kind & 1 == 0 => {
                let mask = self.operand(instruction, size?)?;
                self.and(instruction, upper, mask, size?);
            }
            // Shifts by a constant
            (0xe, _) if opcode & 0x30 == 0 => self.shift(instruction, (upper as u32 + 7) % 8 + 1, size?),
            _ => return None,
        }
        Some(())
    }

    fn register(&mut self, instruction: &Instruction, index: usize, mask: u32) -> Bits {
        self.inherited[index] |= mask & !self.written[index];
        let (known, value) = (self.registers[index], instruction.registers.get(index).copied().unwrap_or(0));
        Bits { possible: value | known.varying, ..known }.map(|bits| bits & mask)
    }

    /// The value of some bits of a register, if they are the same in every pass.
    fn fixed(&mut self, instruction: &Instruction, index: usize, mask: u32) -> Option<u32> {
        let bits = self.register(instruction, index, mask);
        (bits.varying == 0).then_some(bits.possible)
    }

    /// The operand in the opcode's lowest bits.
    fn operand(&mut self, instruction: &Instruction, mask: u32) -> Option<Bits> {
        self.bits_read = mask;
        let read = Bits { possible: mask, varying: mask, drifting: instruction.drifting_bits & mask };
        match usize::from(instruction.opcode & 0o77) {
            index @ ..0o20 => Some(self.register(instruction, index, mask)),
            // (An) and d(An)
            field @ (0o20..0o30 | 0o50..0o60) => {
                self.fixed(instruction, 8 + field % 8, u32::MAX).map(|_| read)
            }
            // Absolute and PC-relative
            0o70..=0o72 => Some(read),
            0o74 => Some(Bits::constant(instruction.immediate(mask))),
            _ => None,
        }
    }

    fn set(&mut self, index: usize, value: Bits, mask: u32) {
        self.written[index] |= mask;
        self.registers[index] =
            self.registers[index].map(|bits| bits & !mask) | value.map(|bits| bits & mask);
    }

    fn set_flags(&mut self, from: Bits, flags: u32) {
        self.set(FLAGS, from.mixed(), flags);
    }

    fn set_result(&mut self, index: usize, value: Bits, mask: u32) {
        self.set(index, value, mask);
        self.set_flags(value, ALL_FLAGS);
    }

    fn and(&mut self, instruction: &Instruction, index: usize, mask: Bits, size: u32) {
        let value = self.register(instruction, index, size & mask.possible);
        let result = value | mask.map(|bits| bits & value.possible);
        // The bits that a constant mask lets through stay as they were.
        self.set(index, result, size & !(mask.possible & !mask.varying));
        self.set_flags(result, ALL_FLAGS);
    }

    fn test_bit(&mut self, instruction: &Instruction, number: u32) -> Option<()> {
        let bit = 1 << (number % if instruction.opcode & 0o70 == 0 { 32 } else { 8 });
        let value = self.operand(instruction, bit)?;
        self.set_flags(value, ZERO_FLAG);
        Some(())
    }

    fn shift(&mut self, instruction: &Instruction, count: u32, size: u32) {
        const LEFT: u16 = 0x0100;
        const LOGICAL: u16 = 0x0008;
        let index = usize::from(instruction.opcode & 7);
        let value = self.register(instruction, index, size);
        let shifted = value.map(|bits| match instruction.opcode & (LEFT | LOGICAL) {
            LEFT.. => bits << count,
            0 if bits > size / 2 => bits >> count | !(size >> count),
            _ => bits >> count,
        });
        self.set(index, shifted, size);
        self.set_flags(shifted.map(|bits| bits & size), ZERO_FLAG);
        self.set_flags(value, ALL_FLAGS & !ZERO_FLAG);
    }
}
