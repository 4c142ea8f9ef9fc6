//! One of a CIA's two 16-bit timers.
//!
//! Counts and loads pass through a short pipeline before they reach the counter, so a timer starts
//! and stops a little after it is told to. An underflow is seen as the counter reaches zero with
//! another count behind it; the reload swallows that count, which makes the period latch + 1.

use crate::NEVER;

/// Bits that CRA and CRB share.
const START: u8 = 1 << 0;
const DRIVES_PORT: u8 = 1 << 1;
const TOGGLES: u8 = 1 << 2;
const ONE_SHOT: u8 = 1 << 3;
const LOAD: u8 = 1 << 4;

/// Stages of the count pipeline, which shifts left on every tick.
const COUNT_ENTERING: u8 = 0b001;
const COUNT_NEXT: u8 = 0b010;
const COUNT_NOW: u8 = 0b100;
const COUNTING: u8 = 0b111;

/// Stages of the load pipeline.
const LOAD_NEXT: u8 = 0b001;
const LOAD_NOW: u8 = 0b010;
const JUST_LOADED: u8 = 0b100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Timer {
    pub counter: u16,
    pub control: u8,
    /// As it was a tick ago: one-shot mode takes that long to end.
    last_control: u8,
    latch: u16,
    /// The timer counts the E clock, not pulses.
    is_clocked: bool,
    counts: u8,
    loads: u8,
    toggle: bool,
    has_just_underflowed: bool,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            counter: 0xffff,
            control: 0,
            last_control: 0,
            latch: 0xffff,
            is_clocked: true,
            counts: 0,
            loads: 0,
            toggle: false,
            has_just_underflowed: false,
        }
    }
}

impl Timer {
    pub fn write_low(&mut self, value: u8) {
        self.set_latch(self.latch & 0xff00 | u16::from(value));
    }

    /// Loads a stopped timer. A one-shot timer loads and starts, running or not.
    pub fn write_high(&mut self, value: u8) {
        self.set_latch(self.latch & 0x00ff | u16::from(value) << 8);
        if self.control & ONE_SHOT != 0 {
            self.write_control(self.control | START | LOAD, self.is_clocked);
        } else if self.control & START == 0 {
            self.loads |= LOAD_NEXT;
        }
    }

    pub fn write_control(&mut self, value: u8, is_clocked: bool) {
        self.toggle |= value & !self.control & START != 0;
        (self.control, self.is_clocked) = (value & !LOAD, is_clocked);
        self.counts = self.counts & !COUNT_ENTERING | self.feed();
        if value & LOAD != 0 {
            self.loads |= LOAD_NEXT;
        }
    }

    /// A count from the other timer or from the CNT pin.
    pub fn pulse(&mut self) {
        if self.control & START != 0 {
            self.counts |= COUNT_ENTERING;
        }
    }

    /// Port B's pins, with this timer's output on `pin` if it is switched there.
    pub fn drive(&self, pins: u8, pin: u8) -> u8 {
        let is_high = if self.control & TOGGLES == 0 { self.has_just_underflowed } else { self.toggle };
        match (self.control & DRIVES_PORT != 0, is_high) {
            (false, _) => pins,
            (true, false) => pins & !pin,
            (true, true) => pins | pin,
        }
    }

    /// Runs one tick, and says whether the timer underflowed.
    pub fn step(&mut self) -> bool {
        if self.counts & COUNT_NOW != 0 {
            self.counter = self.counter.wrapping_sub(1);
        }
        let underflows = self.counter == 0 && self.counts & COUNT_NEXT != 0;
        if underflows {
            self.toggle = !self.toggle;
            self.loads |= LOAD_NOW;
            if (self.control | self.last_control) & ONE_SHOT != 0 {
                self.control &= !START;
                self.counts = 0;
            }
        }
        if self.loads & LOAD_NOW != 0 {
            self.counter = self.latch;
            self.counts &= !COUNT_NEXT;
        }
        self.counts = self.counts << 1 & COUNTING | self.feed();
        self.loads = self.loads << 1 & (LOAD_NOW | JUST_LOADED);
        self.last_control = self.control;
        self.has_just_underflowed = underflows;
        underflows
    }

    /// For how many ticks nothing but counting happens.
    pub fn quiet_ticks(&self) -> u64 {
        match (self.counts, self.feed(), self.loads) {
            (0, 0, 0) => NEVER,
            (COUNTING, COUNT_ENTERING, 0) => u64::from(self.counter.saturating_sub(1)),
            _ => 0,
        }
    }

    /// Runs no more than [`Self::quiet_ticks`] at once.
    pub fn skip(&mut self, ticks: u64) {
        self.last_control = self.control;
        if self.counts == COUNTING {
            self.counter -= ticks as u16;
        }
    }

    /// A write in the tick of a load goes straight through to the counter.
    fn set_latch(&mut self, latch: u16) {
        self.latch = latch;
        if self.loads & JUST_LOADED != 0 {
            self.counter = latch;
        }
    }

    fn feed(&self) -> u8 {
        if self.is_clocked && self.control & START != 0 { COUNT_ENTERING } else { 0 }
    }
}
