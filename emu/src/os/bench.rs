//! A booted system whose exec.library a test calls with no machine around it.

use hunker_hunk::{Executable, Hunk, Kind};

use super::{Chipset, Launch, Os, Stop};
use crate::cpu::Cpu;
use crate::memory::Memory;
use crate::paula::Paula;

// How far below ExecBase each function's entry is.
pub const ALLOC_MEM: u32 = 198;
pub const ALLOC_ABS: u32 = 204;
pub const FREE_MEM: u32 = 210;
pub const AVAIL_MEM: u32 = 216;
pub const ALLOC_SIGNAL: u32 = 330;
pub const CREATE_MSG_PORT: u32 = 666;
pub const CREATE_POOL: u32 = 696;
pub const DELETE_POOL: u32 = 702;
pub const ALLOC_POOLED: u32 = 708;

pub struct Bench {
    /// Two small hunks at the start of the chip RAM that is handed out.
    pub program: Executable,
    pub os: Os,
    memory: Memory,
    cpu: Cpu,
}

impl Bench {
    pub fn new() -> Self {
        let hunk = Hunk { memory: hunker_hunk::Memory::CHIP, ..Hunk::new("", Kind::Code, vec![0; 36]) };
        let program = Executable { hunks: vec![hunk; 2] };
        let (mut memory, mut cpu) = (Memory::default(), Cpu::default());
        let os = Os::boot(&program, &Launch::default(), &mut memory, &mut cpu).unwrap();
        Self { program, os, memory, cpu }
    }

    /// Takes d0 and d1, then a0 and a1, and returns d0.
    pub fn call(&mut self, entry: u32, data: [u32; 2], addresses: [u32; 2]) -> Result<u32, Stop> {
        let mut cpu = self.cpu.clone();
        cpu.registers[..2].copy_from_slice(&data);
        cpu.registers[8..10].copy_from_slice(&addresses);
        cpu.start_at(self.memory.long(self.os.layout.exec - entry + 2), [0; 2]);
        self.os.service(
            &mut cpu,
            &mut self.memory,
            Chipset { paula: &Paula::default(), cop1lc: 0, frame: 0 },
        )?;
        Ok(cpu.registers[0])
    }
}
