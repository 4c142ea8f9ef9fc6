//! Takes reads and writes of the custom registers to the chips that listen.

use super::Board;
use super::timetable::{Event, NEVER};
use crate::agnus::Write;
use crate::agnus::copper::Step;
use crate::observe::{Observer, Writer};
use crate::registers::dmacon::{BBUSY, BPLEN, BZERO, COPEN, WRITABLE};
use crate::registers::{self, *};

/// What the CPU reads when no chip drives the bus.
const UNDRIVEN: u16 = 0xffff;
/// From this colour clock on, the sprite comparators already see the next line's number.
const SPRITE_LINE_STEP: u8 = 0xdf;

/// Colour clocks from a write on the bus until Agnus's register holds it.
const REGISTER_DELAY: u64 = 2;

/// A write that has not yet reached the DMA logic.
#[derive(Clone, Copy, Debug)]
pub struct Delayed {
    due: u64,
    change: Change,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// A register takes a value.
    Register(u16, u16),
    /// The bitplane sequencer learns whether its DMA is on.
    PlaneDma(bool),
    /// `DDFSTRT` matches nothing during the clock in which it changes.
    DdfstrtChanging,
}

/// Colour clocks from a write on the bus until the bitplane sequencer responds to it.
fn display_delay(offset: u16) -> u64 {
    match offset {
        BPLCON0 => 4,
        DDFSTRT | DDFSTOP => 5,
        DIWSTRT | DIWSTOP => 6,
        _ => REGISTER_DELAY,
    }
}

impl Board {
    /// What a readable register holds, or the word last written to any other. Has no side effects.
    pub fn peek_custom(&self, offset: u16, time: u64) -> u16 {
        match offset {
            DMACONR => {
                let bit = |is_set, bit| if is_set { bit } else { 0 };
                self.dmacon | bit(self.blitter.is_busy(), BBUSY) | bit(self.blitter.is_zero(), BZERO)
            }
            VPOSR => self.beam.counters(time)[0],
            VHPOSR => self.beam.counters(time)[1],
            JOY0DAT | JOY1DAT => self.ports.joydat(usize::from(offset == JOY1DAT)),
            CLXDAT => self.denise.clxdat(),
            ADKCONR..=INTREQR => self.paula.peek(offset, &self.ports),
            _ => self.written[usize::from(offset / 2) & 0xff],
        }
    }

    pub(super) fn read_custom(&mut self, offset: u16, time: u64) -> u16 {
        match offset {
            DMACONR if self.blitter.is_zero() => self.settle_blit(),
            CLXDAT => return self.denise.take_clxdat(),
            ADKCONR..=INTREQR => self.run_devices(time),
            BLTDDAT..DSKPTH => {}
            _ => {
                // The chips have no read/write pin: the address alone makes this a write.
                self.store_custom(offset, self.data_bus, Writer::Cpu, time);
                self.reschedule();
                return UNDRIVEN;
            }
        }
        self.peek_custom(offset, time)
    }

    /// The caller reschedules afterwards.
    #[inline]
    pub(super) fn write_custom(&mut self, offset: u16, value: u16, writer: Writer, time: u64) {
        if self.watcher.is_some() {
            self.report_write(offset, value, writer, time);
        }
        self.store_custom(offset, value, writer, time);
    }

    #[inline(never)]
    fn report_write(&mut self, offset: u16, value: u16, writer: Writer, time: u64) {
        if let DIWSTRT..=DMACON | BPL1PTH..=BPL2MOD = offset {
            self.fetch_planes(self.beam.h(time));
        } else if let BLTCON0..=BLTADAT = offset {
            self.settle_blit();
        }
        self.tell(|watcher| watcher.register_written(offset, value, writer, time));
    }

    #[inline(always)]
    fn store_custom(&mut self, offset: u16, value: u16, writer: Writer, time: u64) {
        self.written[usize::from(offset / 2) & 0xff] = value;
        match registers::at(offset).map(|register| (register.unit, register.access)) {
            Some((Unit::Denise, Access::Write)) => self.write_denise(offset, value, time),
            None | Some((_, Access::Read)) => {}
            Some((unit, _)) => self.write_unit(unit, offset, value, writer, time),
        }
    }

    #[inline]
    fn write_denise(&mut self, register: u16, value: u16, time: u64) {
        self.line.writes.push(Write { h: self.beam.h(time), register, value });
    }

    #[inline(never)]
    fn write_unit(&mut self, unit: Unit, offset: u16, value: u16, writer: Writer, time: u64) {
        match (unit, offset) {
            (Unit::Agnus, DMACON) => {
                self.delay(Change::Register(DMACON, value), time + REGISTER_DELAY);
                self.write_paula(DMACON, value, time);
            }
            (Unit::Agnus, VPOSW) => self.beam.write_vposw(value),
            (Unit::Display, _) => self.write_display(offset, value, writer, time),
            (Unit::Copper, COPJMP1 | COPJMP2) if writer == Writer::Cpu => {
                self.copper.jump(usize::from(offset == COPJMP2), Step::Request);
                self.schedule_copper(time + 1);
            }
            (Unit::Copper, _) => self.copper.write(offset, value),
            (Unit::Blitter, _) => self.write_blitter(offset, value, time),

            (Unit::Paula, _) => self.write_paula(offset, value, time),
            (Unit::Ports, _) => self.ports.joytest(value),
            (Unit::Agnus | Unit::Denise | Unit::Absent, _) => {}
        }
    }

    fn write_paula(&mut self, offset: u16, value: u16, time: u64) {
        self.paula.write(offset, value, time);
        self.devices_changed(time);
    }

    fn set_dmacon(&mut self, value: u16, time: u64) {
        let [copper_was_on, planes_were_on] = [COPEN, BPLEN].map(|channel| self.dma_is_on(channel));
        self.dmacon = registers::set_or_clear(self.dmacon, value) & WRITABLE;
        if self.dma_is_on(COPEN) != copper_was_on {
            self.copper.dormant &= copper_was_on;
            self.schedule_copper(time);
        }
        self.plan_sprite_slots(time - 1);
        let planes_on = self.dma_is_on(BPLEN);
        if planes_on != planes_were_on {
            // A run of fetches starts sooner than it stops, and so a start can overtake a stop.
            self.delayed.retain(|delayed| !matches!(delayed.change, Change::PlaneDma(_)));
            self.delay(Change::PlaneDma(planes_on), time + if planes_on { 1 } else { 3 });
        }
    }

    fn write_blitter(&mut self, offset: u16, value: u16, time: u64) {
        self.settle_blit();
        if offset == BLTSIZE {
            let blit = self.blitter.start(value, time + REGISTER_DELAY);
            self.tell(|watcher| watcher.blit_started(&blit, time));
        } else {
            self.blitter.write(offset, value);
        }
        self.survey_blit();
    }

    fn write_display(&mut self, offset: u16, value: u16, writer: Writer, time: u64) {
        let h = self.beam.h(time);
        match offset {
            SPR0POS..=SPR7DATB => {
                self.write_denise(offset, value, time);
                self.sprites.write_control(offset, value, self.beam.v + u16::from(h >= SPRITE_LINE_STEP));
                if !matches!(writer, Writer::SpriteDma(_)) {
                    self.plan_sprite_slots(time);
                }
            }
            BPL1DAT..=BPL6DAT => {
                self.fetch_planes(h);
                self.planes.latch(usize::from(offset - BPL1DAT) / 2, value, h, &mut self.line.loads);
            }
            _ => {
                let due = time + display_delay(offset);
                match offset {
                    BPLCON0 | DIWSTRT | DIWSTOP => self.write_denise(offset, value, time),
                    DDFSTRT => self.delay(Change::DdfstrtChanging, due - 1),
                    _ => {}
                }
                self.delay(Change::Register(offset, value), due);
            }
        }
    }

    fn delay(&mut self, change: Change, due: u64) {
        let place = self.delayed.partition_point(|other| other.due > due);
        self.delayed.insert(place, Delayed { due, change });
        self.schedule_changes();
    }

    fn schedule_changes(&mut self) {
        self.timetable.set(Event::Register, self.delayed.last().map_or(NEVER, |delayed| delayed.due));
    }

    pub(super) fn deliver_changes(&mut self, time: u64) {
        while let Some(delayed) = self.delayed.pop_if(|delayed| delayed.due <= time) {
            self.apply(delayed.change, time);
        }
        self.schedule_changes();
    }

    pub(super) fn apply(&mut self, change: Change, time: u64) {
        match change {
            Change::Register(DMACON, value) => return self.set_dmacon(value, time),
            Change::Register(offset @ SPR0PTH..=SPR7PTL, value) => {
                return self.sprites.write_pointer(offset, value, time);
            }
            Change::Register(BPLCON0, value) => self.beam.interlaced = value & bplcon0::LACE != 0,
            _ => {}
        }
        let h = self.beam.h(time);
        self.settle_blit();
        self.fetch_planes(h);
        match change {
            Change::Register(offset, value) => self.planes.write(offset, value, h),
            Change::PlaneDma(on) => self.planes.dma_on = on,
            Change::DdfstrtChanging => self.planes.suspend_ddfstrt(),
        }
        self.planes.replan(&self.beam, h);
        self.survey_blit();
    }
}
