//! What every part of the watcher may look at.

use super::calls::CallStack;
use super::clock::Clock;
use super::{Author, Layout, Step, Writer};

#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    pub layout: Layout,
    pub calls: CallStack,
    pub clock: Clock,
    /// The CPU as the instruction that is running began.
    pub cpu: Step,
    /// The instruction that the copper fetched last.
    pub copper: u32,
}

impl Context {
    pub fn cpu_author(&self) -> Author {
        Author::Cpu { pc: self.cpu.pc }
    }

    /// Whether the CPU is outside the operating system.
    pub fn runs_program(&self) -> bool {
        !self.layout.is_system(self.cpu.pc)
    }

    /// Whether an access is to the top of the stack, as calls and saved registers are.
    pub fn is_stack_traffic(&self, address: u32) -> bool {
        /// `movem` saves up to sixteen registers.
        const MOST_PUSHED: u32 = 64;
        address.abs_diff(self.cpu.sp) <= MOST_PUSHED && (address < self.cpu.sp || self.cpu.pops())
    }

    /// Sprite DMA has no author: it runs no instructions.
    pub fn author(&self, writer: Writer) -> Option<Author> {
        match writer {
            Writer::Cpu => Some(self.cpu_author()),
            Writer::Copper => Some(Author::Copper { address: self.copper }),
            Writer::SpriteDma(_) => None,
        }
    }
}
