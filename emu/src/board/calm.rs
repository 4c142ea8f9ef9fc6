//! What a waiting CPU may know about the time until the next event.

use std::ops::Range;

use super::Board;
use super::bus::{CIA_REGISTER_BITS, REGISTER_BITS};
use crate::agnus::LINE_CLOCKS;
use crate::agnus::beam::{COUNTER_LEAD, LINE_LAG};
use crate::cia;
use crate::cpu::{Bus, Cpu, Request, Space};
use crate::memory::Region;
use crate::observe::Observer;
use crate::registers::dmacon::{BLTPRI, BZERO};
use crate::registers::*;

/// The colour clock from which the CPU reads the next line's number.
pub(super) const LINE_NUMBER_STEPS: u8 = LINE_CLOCKS as u8 - COUNTER_LEAD + LINE_LAG;

/// What a loop reads that has a bearing on a [`Calm`].
#[derive(Default)]
pub struct Polls {
    cia: bool,
    bzero: bool,
    /// `DMACONR` or one of Paula's registers, which a delayed write or an audio slot can change.
    pub(super) status: bool,
    chip_ram: Vec<u32>,
}

/// A stretch of time in which no event is due.
#[derive(Clone, Copy)]
pub struct Calm {
    pub until: u64,
    /// Nothing that the CPU polls changes before this time, which is no later.
    pub steady_until: u64,
    pub conditions: Conditions,
    start: u64,
    blit_cycles: u32,
}

/// What the CPU's cycles in a [`Calm`] do to the board.
#[derive(Clone, Copy)]
pub struct Passage {
    clocks: u8,
    blit_cycles: u8,
    data_bus: u16,
}

/// All that decides when the CPU's bus cycles get their slots in a [`Calm`].
#[derive(Clone, Copy)]
pub struct Conditions {
    pub traffic: Traffic,
    /// The first and the last colour clock, the phase of the E clock, and the blitter's appetite.
    pub timing: [u8; 5],
}

/// The slots of a line that DMA other than the blitter's takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Traffic {
    /// Which map, and whether the copper streams.
    slot_map: u64,
    taken: [u64; 4],
}

/// The address that a request reads, and where some bits of its answer lie in that word.
fn word_read(request: Request, bits: u16) -> Option<(u32, u16)> {
    match request {
        Request::ReadByte(address) if address & 1 == 0 => Some((address, bits << 8)),
        Request::Fetch(address) | Request::ReadWord(address) | Request::ReadByte(address) => {
            Some((address, bits))
        }
        _ => None,
    }
}

impl Board {
    /// The bits of the answer to a request that can change between events, other than with the line
    /// number. None if making the request again and again has any effect.
    pub fn drifting_bits(&self, request: Request) -> Option<u16> {
        let Some((address, bits)) = word_read(request, u16::MAX) else {
            return matches!(request, Request::Idle(_) | Request::InterruptLevel).then_some(0);
        };
        match (self.memory.region(address), (address & REGISTER_BITS) as u16) {
            (Region::Chip | Region::Slow | Region::Fast | Region::Rom, _) => Some(0),
            _ if matches!(request, Request::Fetch(_)) => None,
            (Region::Custom, VHPOSR) => Some(bits & 0xff),
            (Region::Custom, DMACONR | VPOSR | JOY0DAT | JOY1DAT | POTGOR | INTENAR | INTREQR) => Some(0),
            (Region::Cia, _) if address & CIA_REGISTER_BITS == 0 => Some(0),
            _ => None,
        }
    }

    /// Notes that a loop looks at these bits of the answer to a read.
    pub fn add_poll(&self, polls: &mut Polls, request: Request, bits: u16) {
        let Some((address, bits)) = word_read(request, bits) else { return };
        match self.memory.region(address) {
            Region::Cia => polls.cia = true,
            Region::Chip => polls.chip_ram.push(address),
            Region::Custom => {
                let register = (address & REGISTER_BITS) as u16;
                polls.status |= matches!(register, DMACONR | ADKCONR..=INTREQR);
                polls.bzero |= register == DMACONR && bits & BZERO != 0;
            }
            _ => {}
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

    /// Carries out a request that has no effect.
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
    #[inline]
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

    #[inline]
    fn calm_end(&self) -> u64 {
        self.timetable.next().min(self.beam.time(LINE_NUMBER_STEPS))
    }

    /// A quick test of whether to ask for a [`calm`](Self::calm).
    #[inline]
    pub fn may_be_calm_for(&self, clocks: u64, polls: &Polls) -> bool {
        self.now + clocks < self.calm_end()
            || self.now + clocks < self.beam.time(LINE_NUMBER_STEPS)
                && self.may_lead(polls)
                && self.is_quiet()
    }

    /// The calm ahead for a loop in `code` that only an event can end, unless the blitter could change what the loop reads.
    #[inline]
    pub fn calm(&mut self, code: &Range<u32>, polls: &Polls) -> Option<Calm> {
        if self.now >= self.lead.until {
            self.lead.taken = [0; 4];
        }
        if self.timetable.next() < self.beam.time(LINE_NUMBER_STEPS) && self.may_lead(polls) {
            self.take_lead();
        }
        let mut blitter = 0;
        if self.blitter.is_active() {
            // The last instruction and its prefetch reach past the loop's end.
            if self.blitter.may_write_in(&(code.start..code.end.wrapping_add(4)), &self.memory)
                || polls.chip_ram.iter().any(|&address| self.blitter.may_write(address, &self.memory))
                || polls.bzero && self.blitter.is_zero()
            {
                return None;
            }
            self.coast_until(self.now);
            if self.blitter_coasts() {
                let (is_ahead, has_priority) = (self.blitter.clock > self.now, self.dmacon & BLTPRI != 0);
                blitter = self.blitter.appetite() << 3
                    | u16::from(has_priority) << 2
                    | u16::from(is_ahead) << 1
                    | 1;
            }
        }
        let (start, until, [low, high]) = (self.now, self.timetable.next(), blitter.to_le_bytes());
        let e_phase = if polls.cia { start % cia::TICK } else { 0 };
        let slot_map = 2 * self.planes.slots.map.id + u64::from(self.stream.is_some());
        let conditions = Conditions {
            traffic: Traffic { slot_map, taken: self.lead.taken },
            timing: [self.beam.h(start), self.beam.h(until), e_phase as u8, low, high],
        };
        Some(Calm {
            until,
            steady_until: self.calm_end(),
            conditions,
            start,
            blit_cycles: self.blitter.elapsed(),
        })
    }

    /// What has happened since the start of a calm that has not ended.
    pub fn passage_in(&mut self, calm: &Calm) -> Passage {
        self.coast_until(self.now);
        let (clocks, blit_cycles) = (self.now - calm.start, self.blitter.elapsed() - calm.blit_cycles);
        Passage { clocks: clocks as u8, blit_cycles: blit_cycles as u8, data_bus: self.data_bus }
    }

    /// Has the effects that the CPU's cycles had in a calm with the same conditions.
    #[inline]
    pub fn leap(&mut self, passage: Passage) {
        (self.now, self.data_bus) = (self.now + u64::from(passage.clocks), passage.data_bus);
        if self.blitter.is_active() {
            self.blitter.coast(passage.blit_cycles.into());
            self.blitter.clock = self.now;
        }
    }
}
