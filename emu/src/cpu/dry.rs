//! A bus with no machine behind it, for trying instructions out.

use super::{Bus, Cpu, Exception, Space};

/// One thing that the processor asks of its bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Fetch(u32),
    ReadWord(u32),
    ReadByte(u32),
    Write,
    Idle(u32),
    InterruptLevel,
    Exception(Exception),
}

impl Request {
    /// How long it takes on a free bus.
    pub fn clocks(self) -> u32 {
        match self {
            Self::Idle(clocks) => clocks,
            Self::InterruptLevel | Self::Exception(_) => 0,
            _ => 4,
        }
    }
}

pub(super) struct DryBus<'a>(&'a mut dyn FnMut(Request) -> u16);

impl Cpu {
    /// Takes one step in which `answer` stands for the whole machine.
    pub(crate) fn step_dry(&mut self, answer: &mut dyn FnMut(Request) -> u16) {
        self.step(&mut DryBus(answer));
    }
}

impl Bus for DryBus<'_> {
    fn fetch(&mut self, address: u32, _: Space) -> u16 {
        self.0(Request::Fetch(address))
    }

    fn read_word(&mut self, address: u32, _: Space) -> u16 {
        self.0(Request::ReadWord(address))
    }

    fn read_byte(&mut self, address: u32, _: Space) -> u8 {
        self.0(Request::ReadByte(address)) as u8
    }

    fn write_word(&mut self, _: u32, _: u16, _: Space) {
        self.0(Request::Write);
    }

    fn write_byte(&mut self, _: u32, _: u8, _: Space) {
        self.0(Request::Write);
    }

    fn idle(&mut self, clocks: u32) {
        self.0(Request::Idle(clocks));
    }

    fn interrupt_level(&mut self) -> u8 {
        self.0(Request::InterruptLevel) as u8
    }

    fn exception(&mut self, _: &Cpu, exception: Exception) {
        self.0(Request::Exception(exception));
    }
}
