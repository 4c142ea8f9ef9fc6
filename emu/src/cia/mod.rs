//! The two 8520 CIAs as the A500 wires them, and the keyboard behind CIA-A.
//!
//! They run on the E clock, one tick in five colour clocks. Every method takes the time in colour
//! clocks, counted from the start of a line, and catches up to it; [`Cias::next_event`] says when an
//! interrupt pin may next change unasked.
//!
//! ```
//! use hunker_emu::{cia::Cias, input::Ports};
//!
//! let mut cias = Cias::default();
//! cias.write(0xbfee01, 0x01, 0); // CRA: start timer A, which holds $ffff
//! assert_eq!(cias.read(0xbfe501, 5 * 0x1000, &Ports::default()) & 0xff, 0xf0);
//! ```

mod chip;
mod keyboard;
#[cfg(test)]
mod tests;
mod timer;
mod tod;

use chip::Cia;
pub(crate) use chip::{ICR_SET, ICR_SOURCES};
use keyboard::Keyboard;

use crate::NEVER;
use crate::agnus::LINE_CLOCKS;
use crate::input::{Input, Ports, Switch};

/// Colour clocks in one tick of the E clock.
pub(crate) const TICK: u64 = 5;
/// Where in a tick time 0 falls.
const PHASE: u64 = 2;
/// Colour clocks that the CPU needs, at the least, to fall in with the E clock.
const SYNC_DELAY: u64 = 2;

const LINE: u64 = LINE_CLOCKS as u64;
/// Colour clocks from the start of a line until CIA-B's TOD counts it.
const HSYNC_DELAY: u64 = 0x5c;
/// Colour clocks from the start of a frame until CIA-A's TOD counts it.
const VSYNC_DELAY: u64 = 5 * LINE + 0xb5;

/// Each chip answers when its address line is low: CIA-A on the low byte, CIA-B on the high.
const NOT_A: u32 = 1 << 12;
const NOT_B: u32 = 1 << 13;

/// CIA-A's port A.
const OVERLAY: u8 = 1 << 0;
const LED_DIM: u8 = 1 << 1;
const FIRE_SHIFT: usize = 6;

/// The outputs that reach Paula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pins {
    /// Since when CIA-A and CIA-B have been interrupting, if they are.
    pub interrupts: [Option<u64>; 2],
    /// The power LED is bright and the audio filter is on.
    pub led: bool,
}

/// Both chips and the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cias {
    a: Cia,
    b: Cia,
    keyboard: Keyboard,
    /// When CIA-A's TOD next counts.
    vsync: u64,
    /// When CIA-B's TOD next counts.
    hsync: u64,
    /// Kept, since the machine asks for it far more often than it changes.
    next_event: u64,
}

impl Default for Cias {
    fn default() -> Self {
        let a = Cia::with_port_a(OVERLAY | LED_DIM, LED_DIM);
        Self {
            a,
            b: Cia::default(),
            keyboard: Keyboard::default(),
            vsync: VSYNC_DELAY,
            hsync: HSYNC_DELAY,
            next_event: NEVER,
        }
    }
}

impl Cias {
    /// When an access that the CPU begins now takes place: just after a tick.
    pub fn access_time(&self, now: u64) -> u64 {
        time_of(tick_at(now + SYNC_DELAY + TICK - 1)) + 1
    }

    /// Reads the word at an address in $a00000-$bfffff.
    pub fn read(&mut self, address: u32, now: u64, ports: &Ports) -> u16 {
        self.catch_up(now);
        let word = self.peek(address, ports);
        for cia in self.selected(address).into_iter().flatten() {
            cia.after_read(register(address));
        }
        self.plan();
        word
    }

    /// What a read would have given when the chips last ran, with none of its side effects.
    pub fn peek(&self, address: u32, ports: &Ports) -> u16 {
        let fire = |port: usize| u8::from(ports.is_held(port, Switch::Fire)) << (FIRE_SHIFT + port);
        let low = if address & NOT_A == 0 { self.a.peek(register(address), fire(0) | fire(1)) } else { 0xff };
        let high = if address & NOT_B == 0 { self.b.peek(register(address), 0) } else { 0xff };
        u16::from_be_bytes([high, low])
    }

    /// Writes the word on the data bus. The 68000 puts a byte on both of its halves.
    pub fn write(&mut self, address: u32, word: u16, now: u64) {
        self.catch_up(now);
        for (cia, byte) in self.selected(address).into_iter().zip(word.to_le_bytes()) {
            if let Some(cia) = cia {
                cia.write(register(address), byte);
            }
        }
        self.keyboard.set_handshake(self.a.drives_serial_pin(), now);
        self.plan();
    }

    /// Presses or releases a key. Other inputs are not the keyboard's business, and are ignored.
    pub fn set_input(&mut self, input: Input, held: bool, now: u64) {
        if let Input::Key(key) = input {
            self.catch_up(now);
            self.keyboard.set_key(key, held, now);
            self.plan();
        }
    }

    /// The beam is at the start of line 0.
    pub fn start_frame(&mut self, now: u64) {
        self.catch_up(now);
        self.vsync = now + VSYNC_DELAY;
        self.plan();
    }

    /// The outputs, for [`Paula::connect`](crate::paula::Paula::connect).
    #[inline]
    pub fn pins(&self) -> Pins {
        let interrupts = [&self.a, &self.b].map(|cia| cia.interrupting_since().map(time_of));
        Pins { interrupts, led: self.a.port_a() & LED_DIM == 0 }
    }

    /// No interrupt pin changes unasked before this time.
    pub fn next_event(&self) -> u64 {
        self.next_event
    }

    /// Catches up.
    pub fn run_to(&mut self, now: u64) {
        self.catch_up(now);
        if now >= self.next_event {
            self.plan();
        }
    }

    fn plan(&mut self) {
        self.next_event = self.next_flag(self.a.armed(), self.b.armed());
    }

    fn catch_up(&mut self, now: u64) {
        loop {
            let alarm = self.next_line_alarm();
            let at = now.min(self.vsync).min(alarm).min(self.keyboard.next_event());
            self.a.run_to(tick_at(at));
            self.b.run_to(tick_at(at));
            if let Some(late) = at.checked_sub(self.hsync) {
                let lines = late / LINE + 1;
                self.hsync += lines * LINE;
                self.b.count_tod(lines);
            }
            if at == self.vsync {
                self.vsync = NEVER;
                self.a.count_tod(1);
            }
            if let Some(bit) = self.keyboard.clock_out(at) {
                self.a.clock_in(bit);
            }
            if at == now {
                return;
            }
        }
    }

    /// The earliest that one of these ICR flags, of CIA-A and of CIA-B, could come up.
    fn next_flag(&self, of_a: u8, of_b: u8) -> u64 {
        let timers = time_of(self.a.next_timer_flag(of_a).min(self.b.next_timer_flag(of_b)));
        let vsync = if of_a & chip::ALARM == 0 { NEVER } else { self.vsync };
        let hsync = if of_b & chip::ALARM == 0 { NEVER } else { self.next_line_alarm() };
        let keyboard = if of_a == 0 { NEVER } else { self.keyboard.next_event() };
        timers.min(vsync).min(hsync).min(keyboard)
    }

    fn next_line_alarm(&self) -> u64 {
        self.b.tod.pulses_to_alarm().map_or(NEVER, |lines| self.hsync + (lines - 1) * LINE)
    }

    fn selected(&mut self, address: u32) -> [Option<&mut Cia>; 2] {
        [(address & NOT_A == 0).then_some(&mut self.a), (address & NOT_B == 0).then_some(&mut self.b)]
    }
}

fn register(address: u32) -> u8 {
    (address >> 8 & 0xf) as u8
}

fn tick_at(time: u64) -> u64 {
    (time + PHASE) / TICK
}

fn time_of(tick: u64) -> u64 {
    tick.checked_mul(TICK).map_or(NEVER, |time| time.saturating_sub(PHASE))
}
