//! Loading a program, and the state in which it finds the machine.

use std::ops::Range;

use hunker_hunk::Executable;

use super::call::Call;
use super::files::OpenFiles;
use super::heap::{Heap, MEMF_CHIP, MEMF_FAST, Owner};
use super::layout::{self, COPINIT, Layout, SUPERVISOR_STACK, USER_STACK};
use super::{BootError, Chipset, Launch, Os, kernel, offsets};
use crate::cia::ICR_SET;
use crate::cpu::Cpu;
use crate::memory::Memory;
use crate::registers::{COP1LCH, COP1LCL, COP2LCH, COP2LCL, COPJMP1, DMACON, INTENA, SETCLR};

/// Before each hunk: its size with the header, and a BPTR to the next header's second half.
const HUNK_HEADER: u32 = 8;
const LONGEST_ARGUMENTS: usize = 4096;

impl Os {
    /// Fills zeroed memory with the system and the program, and sets the CPU at the first instruction.
    pub fn boot(
        program: &Executable,
        launch: &Launch,
        memory: &mut Memory,
        cpu: &mut Cpu,
    ) -> Result<Self, BootError> {
        let mut arguments: Vec<u8> =
            launch.arguments.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect();
        if arguments.len() > LONGEST_ARGUMENTS {
            return Err(BootError::LongArguments(LONGEST_ARGUMENTS));
        }
        arguments.push(b'\n');

        let mut heap = Heap::new(memory);
        let layout = Layout::build(memory, &mut heap, &arguments);
        let hunks = load(program, memory, &mut heap)?;
        let entry = hunks.first().filter(|hunk| !hunk.is_empty()).ok_or(BootError::Empty)?.start;
        layout.set_segments(memory, (entry - 4) / 4);

        // As from the shell: a return address, and above it the size of the stack.
        let usp = USER_STACK.end - 4;
        memory.set_long(usp, kernel::routine("ProgramEnd"));
        memory.set_long(usp + 4, USER_STACK.end - USER_STACK.start);
        *cpu = Cpu::default();
        cpu.registers[0] = arguments.len() as u32;
        cpu.registers[8] = layout.arguments;
        cpu.set_stacks(usp, SUPERVISOR_STACK.end);
        cpu.start_at(entry, [memory.word(entry), memory.word(entry + 2)]);

        let files = OpenFiles::new(launch.files.clone());
        Ok(Self {
            heap,
            layout,
            hunks,
            files,
            output: Vec::new(),
            formatted: Vec::new(),
            fault: None,
            is_awake: false,
        })
    }
}

fn load(program: &Executable, memory: &mut Memory, heap: &mut Heap) -> Result<Vec<Range<u32>>, BootError> {
    let mut hunks: Vec<Range<u32>> = Vec::new();
    for (index, hunk) in program.hunks.iter().enumerate() {
        let size = hunk.size.max(hunk.data.len() as u32).saturating_add(3) & !3;
        let (requirements, kind) = match hunk.memory {
            memory if memory.is_chip() => (MEMF_CHIP, "chip"),
            memory if memory.is_fast() => (MEMF_FAST, "slow or fast"),
            _ => (0, "any"),
        };
        let Some(header) = heap.allocate(size.saturating_add(HUNK_HEADER), requirements, Owner::Hunk(index))
        else {
            let free = heap.largest(requirements).saturating_sub(HUNK_HEADER);
            return Err(BootError::NoRoom { hunk: index, size, kind, free });
        };
        memory.set_long(header, size + HUNK_HEADER);
        if let Some(previous) = hunks.last() {
            memory.set_long(previous.start - 4, (header + 4) / 4);
        }
        hunks.push(header + HUNK_HEADER..header + HUNK_HEADER + size);
    }
    let addresses: Vec<u32> = hunks.iter().map(|hunk| hunk.start).collect();
    for (data, address) in program.load(&addresses)?.iter().zip(addresses) {
        memory.set_bytes(address, data);
    }
    Ok(hunks)
}

/// Turns on what a booted Amiga has on, where the program has not decided for itself.
pub(super) fn wake(call: &mut Call, chipset: Chipset) {
    /// Everything but audio.
    const SYSTEM_DMA: u16 = 0x03f0;
    /// The master switch, EXTER, VERTB, PORTS and SOFT.
    const SYSTEM_INTERRUPTS: u16 = 0x602c;
    const CIAA_ICR: u32 = 0xbf_ed01;
    const TOD_LOW_BYTES: [u32; 2] = [0xbf_e801, 0xbf_d800];

    if chipset.cop1lc == 0 {
        let lists =
            [(COP1LCH, 0), (COP1LCL, COPINIT), (COP2LCH, 0), (COP2LCL, layout::EMPTY_LIST), (COPJMP1, 0)];
        for (register, value) in lists {
            call.write_custom(register, value as u16);
        }
    }
    for address in TOD_LOW_BYTES {
        call.write_cia(address, 0);
    }
    call.write_cia(CIAA_ICR, ICR_SET | offsets::cia::KEYBOARD);
    let (dmacon, intena) = chipset.paula.untouched();
    call.write_custom(DMACON, SETCLR | SYSTEM_DMA & dmacon);
    call.write_custom(INTENA, SETCLR | SYSTEM_INTERRUPTS & intena);
}
