//! What the machine tells an observer.
//!
//! Every `now` counts colour clocks on the machine's one clock. It is the time at which the thing
//! happened, however late a chip that runs lazily reports it. Events of one chip come in order, and
//! all that a register write can affect is reported before that write.

use std::ops::Range;

use super::Step;
use crate::agnus::Line;
use crate::os::Os;

/// Watches the machine without changing it.
pub trait Observer {
    /// The CPU has finished one instruction, or has entered an interrupt handler, or has waited in
    /// `stop`. Returns true to end the run here.
    fn stepped(&mut self, step: Step) -> bool;

    /// The CPU begins an exception or interrupt, as part of the step that is reported next.
    fn exception(&mut self, vector: u8);

    /// The CPU read one or two bytes of data, at any address. Prefetches are not reported.
    fn read(&mut self, address: u32, now: u64);

    /// The CPU wrote one or two bytes, at any address.
    fn wrote(&mut self, address: u32, bytes: u32, now: u64);

    /// Whether passes of a polling loop in this code may go unreported. The first two passes and the
    /// last are always reported.
    fn may_skip(&self, code: Range<u32>) -> bool;

    /// The beam is at the start of line 0 of this frame.
    fn frame_started(&mut self, frame: u64, now: u64);

    /// The line that began at `now` is over.
    fn line_finished(&mut self, line: &Line, now: u64);

    /// The custom register at this offset from `$dff000` is about to take a value.
    fn register_written(&mut self, offset: u16, value: u16, writer: Writer, now: u64);

    /// The copper has fetched both words of the instruction at this address.
    fn copper_fetched(&mut self, address: u32, words: [u16; 2], now: u64);

    /// Bitplane DMA has fetched consecutive words for one plane, counted from 0. They are a whole
    /// line's or any part of it; `now` is any time on that line.
    fn plane_fetched(&mut self, plane: usize, address: u32, words: u32, now: u64);

    /// Audio DMA has fetched the word at this address.
    fn audio_fetched(&mut self, channel: usize, address: u32, now: u64);

    /// `bltsize` has been written, and the write reported.
    fn blit_started(&mut self, blit: &Blit, now: u64);

    /// In line mode only: the blitter has written the word at this address.
    fn line_plotted(&mut self, address: u32);

    /// The blitter's busy flag has cleared.
    fn blit_finished(&mut self, now: u64);

    /// In stepped mode only: the chip bus was taken for the colour clock at `now`.
    fn slot_used(&mut self, owner: SlotOwner, now: u64);

    /// The operating system has served a call, which may have allocated or freed memory.
    fn os_called(&mut self, os: &Os);
}

/// Who writes a custom register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// The instruction that is running.
    Cpu,
    /// The `move` that the copper fetched last.
    Copper,
    /// Sprite DMA, filling `sprxpos`, `sprxctl`, `sprxdata` or `sprxdatb` from this address.
    SpriteDma(u32),
}

/// The blitter's registers as a blit starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blit {
    /// Channels, minterm and the shift of A.
    pub bltcon0: u16,
    /// Modes and the shift of B.
    pub bltcon1: u16,
    /// Of channels A, B, C and D.
    pub pointers: [u32; 4],
    /// Of channels A, B, C and D.
    pub modulos: [i16; 4],
    /// In words, 1 to 64.
    pub width: u32,
    /// In rows, 1 to 1024.
    pub height: u32,
}

/// Who had the chip bus for one colour clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotOwner {
    /// Memory refresh.
    Refresh,
    /// An audio channel.
    Audio,
    /// A sprite.
    Sprite,
    /// A bitplane.
    Bitplane,
    /// The copper.
    Copper,
    /// The blitter.
    Blitter,
    /// The 68000.
    Cpu,
}
