//! What a waiting CPU may know about the time until the next event.

use std::ops::Range;

use super::Board;
use super::bus::REGISTER_BITS;
use crate::agnus::LINE_CLOCKS;
use crate::agnus::beam::{COUNTER_LEAD, LINE_LAG};
use crate::cpu::{Bus, Cpu, Request, Space};
use crate::memory::Region;
use crate::observe::Observer;
use crate::registers::dmacon::{BLTPRI, BZERO};
use crate::registers::*;

/// The colour clock from which the CPU reads the next line's number.
const LINE_NUMBER_STEPS: u8 = LINE_CLOCKS as u8 - COUNTER_LEAD + LINE_LAG;
/// The address bits that choose a CIA's register. With none set it is port A, which has the buttons.
const CIA_REGISTER_BITS: u32 = 0xf00;
/// Colour clocks in one cycle of the CIAs' clock.
const E_CLOCK: u64 = 5;

/// A stretch of time in which no event happens and nothing that the CPU polls changes.
#[derive(Clone, Copy)]
pub struct Calm {
    pub until: u64,
    pub conditions: Conditions,
}

/// All that decides when the CPU's bus cycles get their slots in a [`Calm`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Conditions {
    slot_map: u64,
    /// The first and the last colour clock, the phase of the E clock, and the blitter's appetite.
    rest: u64,
}

impl Board {
    /// The bits of the answer to a request that change only at events or with the line number. None if
    /// making the request again and again has any effect.
    pub fn steady_bits(&self, request: Request) -> Option<u16> {
        let (address, is_byte) = match request {
            Request::Fetch(address) | Request::ReadWord(address) => (address, false),
            Request::ReadByte(address) => (address, true),
            Request::Idle(_) | Request::InterruptLevel => return Some(0),
            Request::Write | Request::Exception(_) => return None,
        };
        match (self.memory.region(address), (address & REGISTER_BITS) as u16) {
            (Region::Chip | Region::Slow | Region::Fast | Region::Rom, _) => Some(u16::MAX),
            _ if matches!(request, Request::Fetch(_)) => None,
            (Region::Custom, VHPOSR) if !is_byte || address & 1 == 1 => Some(0xff00),
            (Region::Custom, DMACONR | VPOSR | VHPOSR | JOY0DAT | JOY1DAT | POTGOR | INTENAR | INTREQR) => {
                Some(u16::MAX)
            }
            (Region::Cia, _) if address & CIA_REGISTER_BITS == 0 => Some(u16::MAX),
            _ => None,
        }
    }

    /// The answer that a request would get now, in no time and with no effect.
    #[inline]
    pub fn foresee(&self, request: Request) -> u16 {
        match request {
            Request::Fetch(address) | Request::ReadWord(address) => self.peek(address),
            Request::ReadByte(address) => self.peek(address).to_be_bytes()[address as usize & 1].into(),
            _ => 0,
        }
    }

    /// Carries out a request that has [steady bits](Self::steady_bits).
    #[inline]
    pub fn serve(&mut self, request: Request) -> u16 {
        let space = Space { supervisor: false, program: false };
        match request {
            Request::Fetch(address) => return self.fetch(address, space),
            Request::ReadWord(address) => return self.read_word(address, space),
            Request::ReadByte(address) => return self.read_byte(address, space).into(),
            Request::InterruptLevel => return self.interrupt_level().into(),
            Request::Idle(clocks) => self.idle(clocks),
            Request::Write | Request::Exception(_) => {}
        }
        0
    }

    /// Whether the steps of the CPU in this code may go unreported.
    pub fn may_skip(&self, code: &Range<u32>) -> bool {
        self.watcher.as_ref().is_none_or(|watcher| watcher.may_skip(code.clone()))
    }

    /// Moves a stopped CPU on to the last time that it looks at its interrupt pins before an event.
    pub fn sleep(&mut self, cpu: &Cpu) {
        if !cpu.accepts_interrupt(self.paula.level()) && self.may_skip(&(cpu.pc()..cpu.pc().wrapping_add(2)))
        {
            self.now = self.now.max(self.timetable.next().saturating_sub(1));
        }
    }

    /// The calm ahead, if it lasts `shortest` clocks for a loop in `code` that reads some bits of `polled`.
    #[inline]
    pub fn calm(
        &mut self,
        shortest: u64,
        code: &Range<u32>,
        polled: impl Iterator<Item = (Request, u16)>,
    ) -> Option<Calm> {
        let until = self.timetable.next().min(self.beam.time(LINE_NUMBER_STEPS));
        if self.now + shortest >= until {
            return None;
        }
        let (mut e_phase, mut blitter) = (0, 0);
        for (request, bits) in polled {
            let (address, bits) = match request {
                Request::ReadByte(address) if address & 1 == 0 => (address, bits << 8),
                Request::ReadByte(address) | Request::ReadWord(address) => (address, bits),
                _ => continue,
            };
            match self.memory.region(address) {
                Region::Cia => e_phase = self.now % E_CLOCK,
                _ if !self.blitter.is_active() => {}
                Region::Chip if self.blitter.may_write(address, &self.memory) => return None,
                Region::Custom if address & REGISTER_BITS == DMACONR.into() && bits & BZERO != 0 => {
                    (!self.blitter.is_zero()).then_some(())?;
                }
                _ => {}
            }
        }
        if self.blitter.is_active() {
            // The last instruction and its prefetch reach past the loop's end.
            if self.blitter.may_write_in(&(code.start..code.end.wrapping_add(4)), &self.memory) {
                return None;
            }
            self.coast_until(self.now);
            if self.blitter_coasts() {
                let is_ahead = self.blitter.clock - self.now;
                blitter = u64::from(self.blitter.appetite()) << 16
                    | u64::from(self.dmacon & BLTPRI)
                    | is_ahead << 1
                    | 1;
            }
        }
        let rest = blitter << 24
            | e_phase << 16
            | u64::from(self.beam.h(until)) << 8
            | u64::from(self.beam.h(self.now));
        Some(Calm { until, conditions: Conditions { slot_map: self.planes.slots.map.id, rest } })
    }

    /// How many cycles the blitter has had by now.
    pub fn blit_cycles(&mut self) -> u32 {
        self.coast_until(self.now);
        self.blitter.elapsed()
    }

    /// Passes through a calm, with the effects that the CPU's cycles have had in one like it.
    #[inline]
    pub fn leap(&mut self, clocks: u8, blit_cycles: u8, last_fetch: u16) {
        self.now += u64::from(clocks);
        self.data_bus = last_fetch;
        if self.blitter.is_active() {
            self.blitter.coast(blit_cycles.into());
            self.blitter.clock = self.now;
        }
    }
}
