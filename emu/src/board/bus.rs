//! The CPU's bus: who answers at each address, and how long the CPU waits for them.
//!
//! A bus cycle is two colour clocks. For chip RAM, slow RAM and the custom registers the second of them
//! must be a free slot of the chip bus, and the data moves in that slot.

use super::Board;
use crate::NEVER;
use crate::cpu::{Bus, Cpu, Exception, Space};
use crate::memory::Region;
use crate::observe::{Observer, SlotOwner, Writer};
use crate::os;

/// The address bits that choose a custom register.
pub(super) const REGISTER_BITS: u32 = 0x1fe;
/// The address bits that choose a CIA's register. With none set it is port A, which has the buttons
/// and does not change with time.
pub(super) const CIA_REGISTER_BITS: u32 = 0xf00;

impl Board {
    /// Spends a bus cycle on the chip bus, and gives the time of its slot.
    #[inline(always)]
    fn chip_cycle(&mut self) -> u64 {
        self.calm_cycle().unwrap_or_else(|| {
            let slot = self.contend(self.now + 1);
            self.now = slot + 1;
            slot
        })
    }

    /// The same, if the slot map alone decides.
    #[inline(always)]
    fn calm_cycle(&mut self) -> Option<u64> {
        let asked = self.now + 1;
        if asked >= self.calm_until {
            return None;
        }
        let slot = asked + self.vacancies().wait(self.beam.h(asked));
        (slot < self.calm_until).then(|| {
            self.now = slot + 1;
            slot
        })
    }

    /// Finds the CPU's slot among events and a running blitter.
    #[inline(never)]
    fn contend(&mut self, asked: u64) -> u64 {
        // This much needs no call, and so no host register saved.
        if (self.lead.until..self.timetable.next()).contains(&asked)
            && let Some(slot) = self.grant_before_event(asked, asked)
        {
            return slot;
        }
        self.contend_with_events(asked)
    }

    #[inline(never)]
    fn contend_with_events(&mut self, asked: u64) -> u64 {
        self.catch_up();
        let mut time = asked;
        while time < self.lead.until {
            if self.was_free(time) {
                return time;
            }
            time += 1;
        }
        loop {
            if time < self.timetable.next()
                && let Some(slot) = self.grant_before_event(asked, time)
            {
                return slot;
            }
            // Every slot until then goes to a bitplane or to the blitter.
            time = self.timetable.next();
            self.cpu_asked = asked;
            self.run_events(time);
            self.cpu_asked = NEVER;
            if self.is_free(time) {
                self.take_slot(SlotOwner::Cpu, time);
                return time;
            }
            time += 1;
        }
    }

    /// Spends a bus cycle on the E clock, and gives the time at which a CIA sees it.
    fn cia_cycle(&mut self) -> u64 {
        let time = self.cias.access_time(self.now + 1);
        self.now = time;
        self.catch_up();
        self.now += 1;
        time
    }

    #[inline(always)]
    fn read(&mut self, address: u32) -> u16 {
        let Some(place) = self.memory.place_on_chip_bus(address) else { return self.read_elsewhere(address) };
        self.chip_cycle();
        if self.memory.is_chip(place) && self.blitter.may_write(address, &self.memory) {
            self.settle_blit();
        }
        self.memory.word_at(place)
    }

    #[inline(never)]
    fn fetch_generally(&mut self, address: u32) -> u16 {
        self.data_bus = self.read(address);
        self.data_bus
    }

    #[inline(never)]
    fn read_elsewhere(&mut self, address: u32) -> u16 {
        match self.memory.region(address) {
            Region::Custom => {
                let time = self.chip_cycle();
                self.read_custom((address & REGISTER_BITS) as u16, time)
            }
            Region::Cia => {
                let time = self.cia_cycle();
                if address & CIA_REGISTER_BITS == 0 {
                    return self.cias.peek(address, &self.ports);
                }
                let word = self.cias.read(address, time, &self.ports);
                self.devices_changed(time);
                word
            }
            _ => {
                self.now += 2;
                self.peek(address)
            }
        }
    }

    /// The word that holds an address, read in no time and with no side effects.
    #[inline]
    pub fn peek(&self, address: u32) -> u16 {
        match self.memory.region(address) {
            Region::Chip | Region::Slow | Region::Fast => self.memory.aligned_word(address),
            Region::Custom => self.peek_custom((address & REGISTER_BITS) as u16, self.now),
            Region::Cia => self.cias.peek(address, &self.ports),
            Region::Rom => os::rom_word(address & !1),
            Region::Unmapped => self.data_bus,
        }
    }

    /// Spends the bus cycle of a write. Registers take the word here; true if RAM is to take it.
    #[inline(always)]
    fn begin_write(&mut self, address: u32, word: u16) -> bool {
        match self.memory.region(address) {
            Region::Chip => {
                let time = self.chip_cycle();
                if self.stream.as_ref().is_some_and(|stream| self.memory.chip_holds(&stream.source, address))
                {
                    self.end_stream(time);
                    self.reschedule();
                }
                if self.blitter.may_touch(address, &self.memory) {
                    self.settle_blit();
                }
                let (h, written) = (self.beam.h(time), address & !1..(address & !1) + 2);
                if self.planes.is_behind(h) && self.planes.may_read(written, &self.memory) {
                    self.fetch_planes(h);
                }
            }
            Region::Slow => _ = self.chip_cycle(),
            Region::Fast | Region::Rom | Region::Unmapped => self.now += 2,
            Region::Custom => {
                let time = self.chip_cycle();
                self.write_register(address, word, time);
                return false;
            }
            Region::Cia => {
                let time = self.cia_cycle();
                self.write_register(address, word, time);
                return false;
            }
        }
        true
    }

    /// Writes a custom register or a CIA, as the CPU would at this time.
    #[inline(never)]
    pub fn write_register(&mut self, address: u32, word: u16, time: u64) {
        if self.memory.region(address) == Region::Cia {
            self.cias.write(address, word, time);
            self.devices_changed(time);
        } else {
            self.end_stream(time);
            self.write_custom((address & REGISTER_BITS) as u16, word, Writer::Cpu, time);
            self.reschedule();
        }
    }
}

impl Bus for Board {
    #[inline(never)]
    fn fetch(&mut self, address: u32, _: Space) -> u16 {
        // Most fetches need only this, which makes no call and so saves no host register.
        if let Some(place) = self.memory.place_on_chip_bus(address)
            && self.calm_cycle().is_some()
        {
            self.data_bus = self.memory.word_at(place);
            return self.data_bus;
        }
        self.fetch_generally(address)
    }

    #[inline(never)]
    fn read_word(&mut self, address: u32, _: Space) -> u16 {
        let (word, now) = (self.read(address), self.now);
        self.tell(|watcher| watcher.read(address, now));
        word
    }

    #[inline(never)]
    fn read_byte(&mut self, address: u32, _: Space) -> u8 {
        let (word, now) = (self.read(address), self.now);
        self.tell(|watcher| watcher.read(address, now));
        word.to_be_bytes()[address as usize & 1]
    }

    #[inline(never)]
    fn write_word(&mut self, address: u32, value: u16, _: Space) {
        if self.begin_write(address, value) {
            self.memory.set_aligned_word(address, value);
        }
        let now = self.now;
        self.tell(|watcher| watcher.wrote(address, 2, now));
    }

    #[inline(never)]
    fn write_byte(&mut self, address: u32, value: u8, _: Space) {
        if self.begin_write(address, u16::from_be_bytes([value; 2])) {
            self.memory.set_byte(address, value);
        }
        let now = self.now;
        self.tell(|watcher| watcher.wrote(address, 1, now));
    }

    #[inline]
    fn idle(&mut self, clocks: u32) {
        self.now += u64::from(clocks / 2);
    }

    #[inline]
    fn interrupt_level(&mut self) -> u8 {
        self.catch_up();
        self.paula.level()
    }

    fn line_a(&mut self, cpu: &mut Cpu) -> bool {
        if !os::in_rom(cpu.pc()) {
            return false;
        }
        self.settle();
        let chipset =
            os::Chipset { paula: &self.paula, cop1lc: self.copper.locations[0], frame: self.beam.frame };
        match self.os.service(cpu, &mut self.memory, chipset) {
            Ok(target) => cpu.jump(self, target),
            Err(stop) => self.stop = Some(stop),
        }
        if let Some(watcher) = &mut self.watcher {
            watcher.os_called(&self.os);
        }
        true
    }

    fn exception(&mut self, cpu: &Cpu, exception: Exception) {
        self.os.note_exception(cpu, exception);
        self.tell(|watcher| watcher.exception((exception.vector_address() / 4) as u8));
    }
}
