//! One call into the operating system: its arguments, its result and the way back to the program.

use super::list::field;
use super::{Os, Stop, kernel};
use crate::cpu::{Cpu, SP};
use crate::memory::{ADDRESS_MASK, Memory};
use crate::registers::CUSTOM;

/// A string that has no end is cut here.
const LONGEST_STRING: usize = 0x8000;
/// The kernel's `Spend` loop turns once for this many bytes, about as fast as a 68000 copies.
const BYTES_PER_TURN: u32 = 8;

pub(super) struct Call<'a> {
    pub os: &'a mut Os,
    pub cpu: &'a mut Cpu,
    pub memory: &'a mut Memory,
    /// Frames since the start.
    pub frame: u64,
    /// Where the CPU goes on, with the caller's return address on its stack.
    pub resume_at: u32,
    /// Hardware registers to write on the way.
    writes: Vec<(u32, u16)>,
    /// Bytes handled, for which the program is charged time.
    work: u32,
}

impl<'a> Call<'a> {
    pub fn new(os: &'a mut Os, cpu: &'a mut Cpu, memory: &'a mut Memory, frame: u64) -> Self {
        Self { os, cpu, memory, frame, resume_at: kernel::routine("Return"), writes: Vec::new(), work: 0 }
    }

    pub fn d(&self, number: usize) -> u32 {
        self.cpu.registers[number]
    }

    pub fn a(&self, number: usize) -> u32 {
        self.cpu.registers[8 + number]
    }

    /// The calling instruction: exactly if it is the usual `jsr offset(an)`, else its last word.
    pub fn caller(&self) -> u32 {
        const JSR_DISPLACED: u16 = 0x4ea8;
        let next = self.memory.long(self.cpu.registers[SP]);
        let size = if self.memory.word(next.wrapping_sub(4)) & !7 == JSR_DISPLACED { 4 } else { 2 };
        next.wrapping_sub(size) & ADDRESS_MASK
    }

    pub fn unsupported(&self, library: &'static str, function: String) -> Stop {
        Stop::Unsupported { library, function, caller: self.caller() }
    }

    pub fn byte(&self, structure: u32, offset: u32) -> u8 {
        self.memory.byte(field(structure, offset))
    }

    pub fn word(&self, structure: u32, offset: u32) -> u16 {
        self.memory.word(field(structure, offset))
    }

    pub fn long(&self, structure: u32, offset: u32) -> u32 {
        self.memory.long(field(structure, offset))
    }

    /// Changes a field and returns what it held.
    pub fn replace_byte(&mut self, structure: u32, offset: u32, value: u8) -> u8 {
        let old = self.byte(structure, offset);
        self.memory.set_byte(field(structure, offset), value);
        old
    }

    /// Changes a field and returns what it held.
    pub fn replace_long(&mut self, structure: u32, offset: u32, value: u32) -> u32 {
        let old = self.long(structure, offset);
        self.memory.set_long(field(structure, offset), value);
        old
    }

    /// No more bytes than there are addresses.
    pub fn bytes(&mut self, address: u32, length: u32) -> Vec<u8> {
        let length = length.min(ADDRESS_MASK);
        self.charge(length as usize);
        (0..length).map(|offset| self.byte(address, offset)).collect()
    }

    /// The bytes before the next zero.
    pub fn string(&mut self, address: u32) -> Vec<u8> {
        let bytes = (0..).map(|offset| self.byte(address, offset));
        let string: Vec<u8> = bytes.take_while(|&byte| byte != 0).take(LONGEST_STRING).collect();
        self.charge(string.len());
        string
    }

    pub fn store(&mut self, address: u32, bytes: &[u8]) {
        self.charge(bytes.len());
        self.memory.set_bytes(address, bytes);
    }

    /// Makes the call take as long as copying this many bytes.
    pub fn charge(&mut self, bytes: usize) {
        self.work = self.work.saturating_add(bytes as u32);
    }

    pub fn write_custom(&mut self, offset: u16, value: u16) {
        self.writes.push((CUSTOM + u32::from(offset), value));
    }

    pub fn write_cia(&mut self, address: u32, value: u8) {
        self.writes.push((address & !1, u16::from_be_bytes([value; 2])));
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.cpu.registers[SP] = self.cpu.registers[SP].wrapping_sub(bytes.len() as u32);
        self.memory.set_bytes(self.cpu.registers[SP], bytes);
    }

    /// Stacks what the kernel must do before the call resumes, and returns where it begins.
    pub fn finish(mut self) -> u32 {
        if self.work >= BYTES_PER_TURN {
            self.detour("Spend", &(self.work / BYTES_PER_TURN).to_be_bytes());
        }
        let mut stacked = Vec::new();
        for (address, value) in std::mem::take(&mut self.writes) {
            stacked.extend((address | !ADDRESS_MASK).to_be_bytes().into_iter().chain(value.to_be_bytes()));
        }
        if !stacked.is_empty() {
            self.detour("WriteChips", &stacked);
        }
        self.resume_at
    }

    fn detour(&mut self, routine: &str, arguments: &[u8]) {
        if self.resume_at != kernel::routine("Return") {
            self.push(&self.resume_at.to_be_bytes());
        }
        self.push(arguments);
        self.resume_at = kernel::routine(routine);
    }
}
