//! The custom registers as they were written, before the chips dropped any bits, and by whom.

use std::ops::Range;

use crate::observe::{Author, Dma};
use crate::registers::{
    AUD0LCH, BLTAPTH, BLTBPTH, BLTCPTH, BLTDPTH, BPL1PTH, COP1LCH, DIWSTOP, DIWSTRT, ENTRY_VALUES, SPR0PTH,
    window_stop_line,
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Written {
    pub value: u16,
    /// The program's instruction that wrote it. None if the system did, or nobody.
    pub by: Option<Author>,
}

#[derive(Clone, Debug)]
pub(super) struct Shadow(Box<[Written; 256]>);

/// A DMA pointer that the program has set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub dma: Dma,
    pub target: u32,
    /// The instruction that set its low word.
    pub set_at: u32,
}

impl Pointer {
    /// Whether DMA that follows it starts at this address. Agnus ignores the bits that she lacks.
    pub fn leads_to(self, address: u32) -> bool {
        const CHIP_BITS: u32 = 0x7_fffe;
        (self.target ^ address) & CHIP_BITS == 0
    }
}

impl Default for Shadow {
    fn default() -> Self {
        let mut shadow = Self(Box::new([Written::default(); 256]));
        for (offset, value) in ENTRY_VALUES {
            shadow.set(offset, Written { value, by: None });
        }
        shadow
    }
}

impl Shadow {
    pub fn get(&self, offset: u16) -> Written {
        self.0[usize::from(offset >> 1) & 0xff]
    }

    pub fn set(&mut self, offset: u16, written: Written) {
        self.0[usize::from(offset >> 1) & 0xff] = written;
    }

    pub fn value(&self, offset: u16) -> u16 {
        self.get(offset).value
    }

    /// The lines and the horizontal positions of the display window.
    pub fn window(&self) -> (Range<u16>, Range<u16>) {
        let (start, stop) = (self.value(DIWSTRT), self.value(DIWSTOP));
        (start >> 8..window_stop_line(stop), start & 0xff..stop & 0xff | 0x100)
    }

    pub fn pointer(&self, dma: Dma) -> Option<Pointer> {
        let (high, low) = (self.get(dma.pointer_register()), self.get(dma.pointer_register() + 2));
        let target = (u32::from(high.value) << 16 | u32::from(low.value)) & crate::memory::ADDRESS_MASK;
        Some(Pointer { dma, target, set_at: low.by?.address() })
    }
}

impl Dma {
    /// The offset of the register that holds the high word of its pointer.
    pub fn pointer_register(self) -> u16 {
        match self {
            Self::Blitter(channel) => [BLTAPTH, BLTBPTH, BLTCPTH, BLTDPTH][channel & 3],
            Self::Plane(plane) => BPL1PTH + 4 * plane as u16,
            Self::Sprite(sprite) => SPR0PTH + 4 * sprite as u16,
            Self::Audio(channel) => AUD0LCH + 16 * channel as u16,
            Self::Copper(list) => COP1LCH + 4 * list as u16,
        }
    }
}
