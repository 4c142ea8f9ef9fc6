//! The serial port's transmitter. Nothing is ever received.

use super::interrupts::{Interrupt, Interrupts};
use crate::NEVER;

const RBF: u16 = 1 << 14;
const TBE: u16 = 1 << 13;
const TSRE: u16 = 1 << 12;
const RXD: u16 = 1 << 11;
const RATE: u16 = 0x7fff;

/// Colour clocks from the buffer emptying until INTREQ shows it.
const TBE_DELAY: u64 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Serial {
    pub serper: u16,
    pub sent: Vec<u8>,
    /// A word that waits for the shift register.
    buffer: Option<u16>,
    /// When the last stop bit will have left the shift register.
    busy_until: Option<u64>,
}

impl Serial {
    /// SERDATR.
    pub fn status(&self, has_received: bool) -> u16 {
        let flag = |is_set: bool, bit: u16| if is_set { bit } else { 0 };
        RXD | flag(has_received, RBF)
            | flag(self.buffer.is_none(), TBE)
            | flag(self.busy_until.is_none(), TSRE)
    }

    /// A write to SERDAT. The transmitter starts on set bits, so a word of zero sends nothing.
    pub fn send(&mut self, word: u16, now: u64, interrupts: &mut Interrupts) {
        if word != 0 {
            self.sent.push(word as u8);
            self.buffer = Some(word);
            if self.busy_until.is_none() {
                self.shift_next(now, interrupts);
            }
        }
    }

    pub fn next_event(&self) -> u64 {
        self.busy_until.unwrap_or(NEVER)
    }

    pub fn run_to(&mut self, now: u64, interrupts: &mut Interrupts) {
        while let Some(at) = self.busy_until.take_if(|at| *at <= now) {
            self.shift_next(at, interrupts);
        }
    }

    fn shift_next(&mut self, now: u64, interrupts: &mut Interrupts) {
        if let Some(word) = self.buffer.take() {
            let bits_with_start_bit = u64::from(word.bit_width()) + 1;
            self.busy_until = Some(now + bits_with_start_bit * (u64::from(self.serper & RATE) + 1));
            interrupts.request(Interrupt::Tbe, now + TBE_DELAY);
        }
    }
}
