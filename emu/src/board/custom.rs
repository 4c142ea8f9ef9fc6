//! Takes reads and writes of the custom registers to the chips that listen.

use super::Board;
use crate::agnus::Write;
use crate::agnus::copper::Step;
use crate::observe::{Observer, Writer};
use crate::registers::dmacon::{BBUSY, BZERO};
use crate::registers::{self, *};

/// From this colour clock on, the sprite comparators already see the next line's number.
const SPRITE_LINE_STEP: u8 = 0xdf;

impl Board {
    /// What a readable register holds, or the word last written to any other. Has no side effects.
    #[inline]
    pub fn peek_custom(&self, offset: u16, time: u64) -> u16 {
        match offset {
            VPOSR | VHPOSR => self.beam.counters(time)[usize::from(offset == VHPOSR)],
            _ => self.peek_status(offset),
        }
    }

    #[inline(never)]
    fn peek_status(&self, offset: u16) -> u16 {
        match offset {
            DMACONR => {
                let bit = |is_set, bit| if is_set { bit } else { 0 };
                self.dmacon | bit(self.blitter.is_busy(), BBUSY) | bit(self.blitter.is_zero(), BZERO)
            }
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
                // The chips have no read/write pin: the address alone makes this a write, of a stale word.
                self.end_stream(time);
                self.store_custom(offset, self.data_bus, Writer::Cpu, time);
                self.reschedule();
                return self.data_bus;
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
                self.write_delayed(DMACON, value, time);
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
            BPLCON0 | DIWSTRT | DIWSTOP => {
                self.write_denise(offset, value, time);
                self.write_delayed(offset, value, time);
            }
            _ => self.write_delayed(offset, value, time),
        }
    }
}
