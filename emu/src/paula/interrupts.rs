//! The interrupt controller: fourteen sources, folded into six levels for the CPU.

use std::collections::VecDeque;

use super::SetClear;
use crate::NEVER;
use crate::registers::{INTEN, SETCLR};

/// A source of interrupts. Its value is its bit in INTENA and INTREQ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// The serial transmit buffer is empty.
    Tbe = 0,
    /// CIA-A.
    Ports = 3,
    /// The vertical blank has begun.
    Vertb = 5,
    /// The blitter has finished.
    Blit = 6,
    /// Audio channel 0 can take its next block.
    Aud0 = 7,
    /// Audio channel 1 can take its next block.
    Aud1 = 8,
    /// Audio channel 2 can take its next block.
    Aud2 = 9,
    /// Audio channel 3 can take its next block.
    Aud3 = 10,
    /// The serial receive buffer is full.
    Rbf = 11,
    /// CIA-B.
    Exter = 13,
}

impl Interrupt {
    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The CPU level of each bit. Bit 14 is the master switch in INTENA, yet requests level 6 in INTREQ.
const LEVELS: [u8; 15] = [1, 1, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6];

/// Colour clocks from a change in INTENA or INTREQ until the CPU can see the new level.
const LEVEL_DELAY: u64 = 3;
/// The same for a request from a CIA, which shows in INTREQ a clock after it took effect.
const PIN_LEVEL_DELAY: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    Intena(u16),
    Intreq(u16),
    Pin(Interrupt),
    Level(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Interrupts {
    pub intena: SetClear,
    pub intreq: SetClear,
    /// What the CPU sees.
    pub level: u8,
    /// What the CPU will see once every change under way has reached it.
    coming_level: u8,
    /// Requests that a CIA holds up, so that they cannot be cleared.
    held: u16,
    /// Changes under way, earliest first.
    changes: VecDeque<(u64, Change)>,
}

impl Interrupts {
    pub fn write_intena(&mut self, value: u16, now: u64) {
        self.schedule(now, Change::Intena(value));
    }

    pub fn write_intreq(&mut self, value: u16, now: u64) {
        let value = if value & SETCLR == 0 { value & !self.held } else { value };
        self.schedule(now, Change::Intreq(value));
    }

    pub fn request(&mut self, interrupt: Interrupt, at: u64) {
        self.schedule(at, Change::Intreq(SETCLR | interrupt.bit()));
    }

    /// Follows an interrupt pin, which has been active since the time given or is not active.
    pub fn hold(&mut self, interrupt: Interrupt, since: Option<u64>) {
        match since {
            Some(_) if self.held & interrupt.bit() != 0 => {}
            Some(since) => {
                self.held |= interrupt.bit();
                self.schedule(since, Change::Pin(interrupt));
            }
            None => self.held &= !interrupt.bit(),
        }
    }

    pub fn is_requested(&self, interrupt: Interrupt) -> bool {
        self.intreq.has(interrupt.bit())
    }

    pub fn next_event(&self) -> u64 {
        self.changes.front().map_or(NEVER, |&(at, _)| at)
    }

    pub fn run_to(&mut self, now: u64) {
        while let Some((at, change)) = self.changes.pop_front_if(|(at, _)| *at <= now) {
            match change {
                Change::Intena(value) => self.intena.write(value),
                Change::Intreq(value) => self.intreq.write(value),
                Change::Pin(interrupt) => self.intreq.write(SETCLR | interrupt.bit()),
                Change::Level(level) => self.level = level,
            }
            let level = self.requested_level();
            if level != self.coming_level {
                self.coming_level = level;
                let delay = if matches!(change, Change::Pin(_)) { PIN_LEVEL_DELAY } else { LEVEL_DELAY };
                // Levels reach the CPU in the order in which they arose.
                let last = self.changes.iter().rfind(|(_, change)| matches!(change, Change::Level(_)));
                self.schedule(last.map_or(0, |&(at, _)| at).max(at + delay), Change::Level(level));
            }
        }
    }

    fn requested_level(&self) -> u8 {
        let active = if self.intena.has(INTEN) { self.intena.bits & self.intreq.bits } else { 0 };
        active.highest_one().map_or(0, |bit| LEVELS[bit as usize])
    }

    fn schedule(&mut self, at: u64, change: Change) {
        let place = self.changes.partition_point(|&(other, _)| other <= at);
        self.changes.insert(place, (at, change));
    }
}
