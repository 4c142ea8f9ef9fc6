//! Paula: interrupts, sound, the serial port, the extra mouse buttons and an idle disk port.
//!
//! Nothing here is ticked. Every method takes the time in colour clocks and catches up to it, and
//! [`Paula::next_event`] says when Paula next does something unasked.
//!
//! ```
//! use hunker_emu::paula::{Interrupt, Paula};
//!
//! let mut paula = Paula::default();
//! paula.write(0x09a, 0xc020, 0); // INTENA: the master switch and VERTB
//! paula.request(Interrupt::Vertb, 100);
//! paula.run_to(110);
//! assert_eq!(paula.level(), 3);
//! ```

mod audio;
mod channel;
mod interrupts;
mod mixer;
mod serial;
#[cfg(test)]
mod tests;

use audio::Audio;
pub use interrupts::Interrupt;
use interrupts::Interrupts;
use serial::Serial;

use crate::cia::Pins;
use crate::input::{Ports, Switch};
use crate::registers::dmacon::DMAEN;
use crate::registers::*;

/// Colour clocks in a second, on a PAL machine.
pub const CLOCKS_PER_SECOND: u64 = 3_546_895;

/// A register whose top bit says whether a write sets or clears the bits given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct SetClear {
    bits: u16,
    /// The bits that any write has named.
    named: u16,
}

impl SetClear {
    fn write(&mut self, value: u16) {
        self.bits = set_or_clear(self.bits, value);
        self.named |= value & !SETCLR;
    }

    fn has(self, bits: u16) -> bool {
        self.bits & bits == bits
    }
}

/// The chip's whole state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paula {
    interrupts: Interrupts,
    audio: Audio,
    serial: Serial,
    dmacon: SetClear,
    potgo: u16,
    dsklen: u16,
}

impl Paula {
    /// What the register at this offset from $dff000 held when Paula last ran.
    pub fn peek(&self, offset: u16, ports: &Ports) -> u16 {
        match offset {
            ADKCONR => self.audio.adkcon.bits,
            POTGOR => self.potgor(ports),
            SERDATR => self.serial.status(self.interrupts.is_requested(Interrupt::Rbf)),
            DSKBYTR => self.dskbytr(),
            INTENAR => self.interrupts.intena.bits,
            INTREQR => self.interrupts.intreq.bits,
            _ => 0,
        }
    }

    /// Writes the register at this offset from $dff000. Paula keeps her own copy of DMACON.
    pub fn write(&mut self, offset: u16, value: u16, now: u64) {
        self.run_to(now);
        match offset {
            DSKLEN => self.dsklen = value,
            SERDAT => self.serial.send(value, now, &mut self.interrupts),
            SERPER => self.serial.serper = value,
            POTGO => self.potgo = value,
            DMACON => {
                self.dmacon.write(value);
                self.audio.set_dma(if self.dmacon.has(DMAEN) { self.dmacon.bits } else { 0 });
            }
            INTENA => self.interrupts.write_intena(value, now),
            INTREQ => self.interrupts.write_intreq(value, now),
            ADKCON => self.audio.write_adkcon(value, now),
            AUD0LCH..=AUD3DAT => self.audio.write(offset - AUD0LCH, value, now, &mut self.interrupts),
            _ => {}
        }
    }

    /// Sets a bit in INTREQ at the time given, which may lie ahead.
    pub fn request(&mut self, interrupt: Interrupt, at: u64) {
        self.interrupts.request(interrupt, at);
    }

    /// Takes note of the CIAs' outputs.
    #[inline]
    pub fn connect(&mut self, pins: Pins, now: u64) {
        self.interrupts.hold(Interrupt::Ports, pins.interrupts[0]);
        self.interrupts.hold(Interrupt::Exter, pins.interrupts[1]);
        if pins.led != self.audio.is_filtered {
            self.run_to(now);
            self.audio.set_filter(pins.led, now);
        }
    }

    /// The interrupt level on the CPU's pins when Paula last ran.
    pub fn level(&self) -> u8 {
        self.interrupts.level
    }

    /// No register or pin changes unasked before this time.
    pub fn next_event(&self) -> u64 {
        self.interrupts.next_event().min(self.audio.next_event()).min(self.serial.next_event())
    }

    /// Catches up.
    pub fn run_to(&mut self, now: u64) {
        self.audio.run_to(now, &mut self.interrupts);
        self.serial.run_to(now, &mut self.interrupts);
        self.interrupts.run_to(now);
    }

    /// Whether any audio channel has its DMA on or a word to come. If not, no line needs [`Self::audio_requests`].
    pub fn uses_audio_dma(&self) -> bool {
        self.audio.uses_dma()
    }

    /// Hands Agnus one bit for each channel that wants a word in the line that starts now.
    pub fn audio_requests(&mut self, now: u64) -> u8 {
        if !self.uses_audio_dma() {
            return 0;
        }
        self.audio.run_to(now, &mut self.interrupts);
        self.audio.take_requests()
    }

    /// Where a channel's next word comes from.
    pub fn audio_address(&self, channel: usize) -> u32 {
        self.audio.channel(channel).pointer
    }

    /// Delivers the word that Agnus fetched from [`Self::audio_address`].
    pub fn audio_data(&mut self, channel: usize, word: u16, now: u64) {
        self.audio.run_to(now, &mut self.interrupts);
        self.audio.deliver(channel, word, now, &mut self.interrupts);
    }

    /// How many times a channel's output has stepped to another sample at a volume above zero.
    /// It grows only while the channel can be heard, whether or not sound is recorded.
    pub fn audible_samples(&self, channel: usize) -> u64 {
        self.audio.channel(channel).audible_samples
    }

    /// Starts to mix sound at this many samples a second.
    pub fn record_sound(&mut self, rate: u32) {
        self.audio.record(rate);
    }

    /// The left and right samples mixed since the last call.
    pub fn take_samples(&mut self, now: u64) -> Vec<[i16; 2]> {
        self.run_to(now);
        self.audio.take_samples(now)
    }

    /// The bytes written to the serial port since the last call.
    pub fn take_serial(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.serial.sent)
    }

    /// The bits of DMACON and of INTENA that have been neither set nor cleared so far.
    pub fn untouched(&self) -> (u16, u16) {
        (!self.dmacon.named, !self.interrupts.intena.named)
    }

    /// Each of the four pot pins is pulled up, unless a button or POTGO pulls it down.
    fn potgor(&self, ports: &Ports) -> u16 {
        const PINS: [(u16, usize, Switch); 4] = [
            (1 << 8, 0, Switch::Fire3),
            (1 << 10, 0, Switch::Fire2),
            (1 << 12, 1, Switch::Fire3),
            (1 << 14, 1, Switch::Fire2),
        ];
        let driven_low = self.potgo >> 1 & !self.potgo;
        let open = PINS.into_iter().filter(|&(_, port, switch)| !ports.is_held(port, switch));
        open.fold(0, |bits, (pin, ..)| bits | pin) & !driven_low
    }

    /// With no disk turning, only the bits that echo DSKLEN can be set.
    fn dskbytr(&self) -> u16 {
        const DSKEN: u16 = 1 << 4;
        const LEN_DMAEN: u16 = 1 << 15;
        const LEN_WRITE: u16 = 1 << 14;
        let echoed = if self.dmacon.has(DMAEN | DSKEN) { LEN_DMAEN | LEN_WRITE } else { LEN_WRITE };
        (self.dsklen & echoed) >> 1
    }
}
