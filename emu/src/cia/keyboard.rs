//! The keyboard's own processor, as appendix G of the Hardware Reference Manual describes it.
//!
//! It clocks each code into CIA-A's shift register, inverted and with the up/down bit last, and
//! waits for the Amiga to pulse the data line. If no pulse comes within 143 ms it clocks out single
//! bits until one does, reports "lost sync" and sends the code again.

use std::collections::VecDeque;

use crate::NEVER;
use crate::input::Key;
use crate::paula::CLOCKS_PER_SECOND;

const BIT_TIME: u64 = CLOCKS_PER_SECOND * 60 / 1_000_000;
/// From a key or a handshake to the first bit.
const LEAD_TIME: u64 = CLOCKS_PER_SECOND * 200 / 1_000_000;
const TIMEOUT: u64 = CLOCKS_PER_SECOND * 143 / 1000;

const RELEASED: u8 = 0x80;
const LOST_SYNC: u8 = 0xf9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    /// This many bits of the first code have gone.
    Sending(u8),
    AwaitingHandshake,
    Resynchronising,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Keyboard {
    state: State,
    /// When the next bit goes, unless the state is idle.
    due: u64,
    /// Codes not yet acknowledged, oldest first.
    codes: VecDeque<u8>,
    /// One bit for each raw code.
    held: u128,
    is_caps_locked: bool,
    is_data_pulled_low: bool,
}

impl Keyboard {
    pub fn set_key(&mut self, key: Key, held: bool, now: u64) {
        let bit = 1 << key.code();
        if held == (self.held & bit != 0) {
            return;
        }
        self.held ^= bit;
        let mut is_down = held;
        // Caps Lock reports its light, and only when pressed.
        if key == Key::CAPS_LOCK {
            if !held {
                return;
            }
            self.is_caps_locked = !self.is_caps_locked;
            is_down = self.is_caps_locked;
        }
        self.codes.push_back(if is_down { key.code() } else { key.code() | RELEASED });
        if self.state == State::Idle {
            self.send_next(now);
        }
    }

    /// Follows the data line. The end of a pulse is the handshake.
    pub fn set_handshake(&mut self, is_pulled_low: bool, now: u64) {
        let was_pulled_low = std::mem::replace(&mut self.is_data_pulled_low, is_pulled_low);
        if is_pulled_low || !was_pulled_low {
            return;
        }
        match self.state {
            State::Idle => return,
            State::AwaitingHandshake => drop(self.codes.pop_front()),
            State::Resynchronising if self.codes.front() != Some(&LOST_SYNC) => {
                self.codes.push_front(LOST_SYNC)
            }
            // The pulse emptied the shift register, so a code under way begins again.
            State::Resynchronising | State::Sending(_) => {}
        }
        self.send_next(now);
    }

    pub fn next_event(&self) -> u64 {
        if self.state == State::Idle { NEVER } else { self.due }
    }

    /// The level of the data line, if a bit is clocked out now.
    pub fn clock_out(&mut self, now: u64) -> Option<bool> {
        if now < self.next_event() {
            return None;
        }
        let code = *self.codes.front()?;
        let (state, wait, bit) = match self.state {
            State::Sending(7) => (State::AwaitingHandshake, TIMEOUT, code & RELEASED),
            State::Sending(sent) => (State::Sending(sent + 1), BIT_TIME, code & 0x40 >> sent),
            _ => (State::Resynchronising, TIMEOUT, 1),
        };
        (self.state, self.due) = (state, now + wait);
        Some(bit == 0)
    }

    fn send_next(&mut self, now: u64) {
        self.state = if self.codes.is_empty() { State::Idle } else { State::Sending(0) };
        self.due = now + LEAD_TIME;
    }
}
