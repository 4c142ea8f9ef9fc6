//! What the machine tells an observer.
//!
//! Every `now` counts colour clocks on the machine's one clock. It is the time at which the thing
//! happened, however late a chip that runs lazily reports it. Events of one chip come in order, and
//! all that a register write can affect is reported before that write.

use std::ops::Range;

use crate::agnus::Line;
use crate::os::Os;

/// Watches the machine without changing it. `()` watches nothing and costs nothing.
pub trait Observer {
    /// The CPU has finished one instruction, or has entered an interrupt handler, or has waited in
    /// `stop`. Returns true to end the run here.
    #[inline]
    fn stepped(&mut self, _step: Step) -> bool {
        false
    }

    /// The CPU begins an exception or interrupt, as part of the step that is reported next.
    #[inline]
    fn exception(&mut self, _vector: u8) {}

    /// The CPU read one or two bytes of data, at any address. Prefetches are not reported.
    #[inline]
    fn read(&mut self, _address: u32, _bytes: u32, _now: u64) {}

    /// The CPU wrote one or two bytes, at any address.
    #[inline]
    fn wrote(&mut self, _address: u32, _bytes: u32, _now: u64) {}

    /// Whether passes of a polling loop in this code may go unreported. The first two passes and the
    /// last are always reported.
    #[inline]
    fn may_skip(&self, _code: Range<u32>) -> bool {
        true
    }

    /// The beam is at the start of line 0 of this frame.
    #[inline]
    fn frame_started(&mut self, _frame: u64, _now: u64) {}

    /// The line that began at `now` is over.
    #[inline]
    fn line_finished(&mut self, _line: &Line, _now: u64) {}

    /// The custom register at this offset from `$dff000` is about to take a value.
    #[inline]
    fn register_written(&mut self, _offset: u16, _value: u16, _writer: Writer, _now: u64) {}

    /// The copper has fetched both words of the instruction at this address.
    #[inline]
    fn copper_fetched(&mut self, _address: u32, _words: [u16; 2], _now: u64) {}

    /// Bitplane DMA has fetched consecutive words for one plane, counted from 0. They are a whole
    /// line's or any part of it; `now` is any time on that line.
    #[inline]
    fn plane_fetched(&mut self, _plane: usize, _address: u32, _words: u32, _now: u64) {}

    /// An audio channel has taken its location and length, and starts on that block.
    #[inline]
    fn audio_started(&mut self, _channel: usize, _address: u32, _words: u32, _now: u64) {}

    /// `bltsize` has been written, and the write reported.
    #[inline]
    fn blit_started(&mut self, _blit: &Blit, _now: u64) {}

    /// In line mode only: the blitter has written the word at this address.
    #[inline]
    fn line_plotted(&mut self, _address: u32) {}

    /// The blitter's busy flag has cleared.
    #[inline]
    fn blit_finished(&mut self, _now: u64) {}

    /// In stepped mode only: the chip bus was taken for the colour clock at `now`.
    #[inline]
    fn slot_used(&mut self, _owner: SlotOwner, _now: u64) {}

    /// The operating system has served a call, which may have allocated or freed memory.
    #[inline]
    fn os_called(&mut self, _os: &Os) {}
}

impl Observer for () {}

/// The CPU between two instructions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// The address of the next instruction.
    pub pc: u32,
    /// Its first word.
    pub opcode: u16,
    /// False if an interrupt comes first, or the CPU is stopped.
    pub executes: bool,
    /// `a7`.
    pub sp: u32,
    /// Whether `a7` is the supervisor's.
    pub supervisor: bool,
    /// The time.
    pub now: u64,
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
