//! An operating system just large enough for a program to start, take the hardware and give it back.
//!
//! [`Os::boot`] lays out exec's structures in slow RAM and loads the program. Library functions are
//! Rust, reached through gates in a small ROM (see `kernel`); `library` lists them all. There is one
//! task, and a function that is not there ends the run with a [`Stop`] that names it.
//!
//! A program starts with all DMA and interrupts off, so one that uses only the hardware meets no
//! trace of the system. Its first library call turns on what a booted Amiga would have had on,
//! except where the program has already said otherwise.

#[cfg(test)]
pub(crate) mod bench;
mod boot;
mod call;
mod files;
mod format;
mod heap;
mod kernel;
mod layout;
mod library;
mod list;
mod offsets;
mod stop;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use call::Call;
use files::OpenFiles;
pub use files::{Entry, FileError, Files, LARGEST_FILE};
use heap::Heap;
pub(crate) use heap::{Block, Owner};
pub use kernel::{in_rom, rom_word};
use layout::Layout;
pub use library::supported_calls;
pub use stop::{BootError, Stop};

use crate::cpu::{Cpu, Exception};
use crate::memory::{ADDRESS_MASK, Memory};
use crate::paula::Paula;

/// What a program is started with.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The command line after the program's name.
    pub arguments: String,
    /// The files that it may open, if any.
    pub files: Option<Arc<dyn Files>>,
}

/// What the operating system needs to know of the hardware.
#[derive(Clone, Copy, Debug)]
pub struct Chipset<'a> {
    /// For the bits of DMACON and INTENA that the program has named.
    pub paula: &'a Paula,
    /// 0 until a copper list is installed.
    pub cop1lc: u32,
    /// Frames since the start.
    pub frame: u64,
}

/// The state of the operating system, apart from what lies in the machine's memory.
#[derive(Clone, Debug)]
pub struct Os {
    heap: Heap,
    layout: Layout,
    hunks: Vec<Range<u32>>,
    files: OpenFiles,
    output: Vec<u8>,
    /// What RawDoFmt has yet to hand over, last character first.
    formatted: Vec<u8>,
    /// What to say if the latest exception finds no handler.
    fault: Option<Stop>,
    is_awake: bool,
}

impl Os {
    /// Where each hunk of the program lies.
    pub fn hunks(&self) -> &[Range<u32>] {
        &self.hunks
    }

    /// The blocks in use that hold any of these addresses, in order.
    pub(crate) fn blocks_in(&self, addresses: Range<u32>) -> impl Iterator<Item = &Block> {
        self.heap.blocks_in(addresses)
    }

    /// A range that encloses every block that the last call made or freed, if there is one.
    pub(crate) fn changed_hands(&self) -> Option<Range<u32>> {
        self.heap.changed.clone()
    }

    /// What the program has written to its console since the last call, in ISO 8859-1.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// From now on no file is saved, for a copy of the machine that only looks ahead.
    pub fn rehearse(&mut self) {
        self.files.is_rehearsal = true;
    }

    /// The CPU is about to take an exception.
    pub fn note_exception(&mut self, cpu: &Cpu, exception: Exception) {
        if !matches!(exception, Exception::Interrupt(_)) {
            self.fault =
                Some(Stop::Exception { exception, pc: cpu.pc() & ADDRESS_MASK, opcode: cpu.opcode() });
        }
    }

    /// The CPU has met a line-A opcode [in ROM](in_rom). Returns where it goes on.
    pub fn service(&mut self, cpu: &mut Cpu, memory: &mut Memory, chipset: Chipset) -> Result<u32, Stop> {
        let address = cpu.pc() & ADDRESS_MASK;
        self.heap.changed = None;
        let mut call = Call::new(self, cpu, memory, chipset.frame);
        if let Some(function) = library::function_at(address) {
            if !std::mem::replace(&mut call.os.is_awake, true) {
                boot::wake(&mut call, chipset);
            }
            function.run(&mut call)?;
        } else {
            library::run_hook(address, &mut call)?;
        }
        Ok(call.finish())
    }
}
