//! What the bits of the custom registers mean, where more than one part of the machine must know.

/// In a write to `DMACON`, `INTENA`, `INTREQ` or `ADKCON`: set the bits given, rather than clear them.
pub const SETCLR: u16 = 1 << 15;
/// In `INTENA`: the master switch.
pub const INTEN: u16 = 1 << 14;
/// In `COPCON`: the copper may write the blitter's registers.
pub const CDANG: u16 = 1 << 1;

/// The effect of a write to a register that has [`SETCLR`].
pub fn set_or_clear(bits: u16, value: u16) -> u16 {
    if value & SETCLR == 0 { bits & !value } else { bits | value & !SETCLR }
}

/// Replaces the half of a DMA pointer that the register at `offset` holds. Bit 0 is always clear.
pub fn set_pointer_half(pointer: &mut u32, offset: u16, value: u16) {
    *pointer = match offset & 2 {
        0 => *pointer & 0xffff | u32::from(value) << 16,
        _ => *pointer & !0xffff | u32::from(value & !1),
    };
}

/// The line after the display window's last. Its highest bit is the opposite of the one below.
#[inline]
pub fn window_stop_line(diwstop: u16) -> u16 {
    diwstop >> 8 | !diwstop >> 7 & 0x100
}

/// The bits of `DMACON` and `DMACONR`.
pub mod dmacon {
    /// The blitter is busy.
    pub const BBUSY: u16 = 1 << 14;
    /// Every word of the last blit was zero.
    pub const BZERO: u16 = 1 << 13;
    /// The blitter never yields to the CPU.
    pub const BLTPRI: u16 = 1 << 10;
    /// The master switch.
    pub const DMAEN: u16 = 1 << 9;
    /// Bitplane DMA.
    pub const BPLEN: u16 = 1 << 8;
    /// The copper.
    pub const COPEN: u16 = 1 << 7;
    /// The blitter.
    pub const BLTEN: u16 = 1 << 6;
    /// Sprite DMA.
    pub const SPREN: u16 = 1 << 5;
    /// The bits that can be written.
    pub const WRITABLE: u16 = 0x7ff;

    /// Whether this channel and the master switch are both on.
    #[inline]
    pub fn enables(dmacon: u16, channel: u16) -> bool {
        dmacon & (DMAEN | channel) == DMAEN | channel
    }
}

/// The bits of `BPLCON0`.
pub mod bplcon0 {
    /// High resolution.
    pub const HIRES: u16 = 1 << 15;
    /// Hold and modify.
    pub const HOMOD: u16 = 1 << 11;
    /// Dual playfield.
    pub const DBLPF: u16 = 1 << 10;
    /// Long and short frames alternate.
    pub const LACE: u16 = 1 << 2;

    /// The number of planes asked for, 0 to 7.
    pub fn planes(bplcon0: u16) -> usize {
        usize::from(bplcon0 >> 12 & 7)
    }
}

/// The bits of `SPRxPOS` and `SPRxCTL`.
pub mod sprite {
    use std::ops::Range;

    /// In an odd sprite's `SPRxCTL`: it is joined to the sprite before.
    pub const ATTACH: u16 = 1 << 7;
    /// In `SPRxCTL`: the highest bit of the start line.
    pub const SV8: u16 = 1 << 2;
    /// In `SPRxCTL`: the highest bit of the stop line.
    pub const EV8: u16 = 1 << 1;

    /// From its start line to its stop line.
    #[inline]
    pub fn lines(pos: u16, ctl: u16) -> Range<u16> {
        (pos >> 8 | (ctl & SV8) << 6)..(ctl >> 8 | (ctl & EV8) << 7)
    }

    /// Its horizontal position.
    #[inline]
    pub fn hstart(pos: u16, ctl: u16) -> u16 {
        (pos & 0xff) << 1 | ctl & 1
    }
}
