//! Everything but the CPU, on one clock.
//!
//! The CPU drives time. Before each of its bus cycles, the [`Event`]s that are due by then happen in
//! order. Between events nothing changes that the CPU could notice, and so nothing is stepped.

mod blitter;
mod bus;
mod calm;
mod copper;
mod custom;
mod delayed;
mod dma;
mod lead;
mod stream;
mod timetable;

pub use calm::{Calm, Conditions, Passage, Polls, Traffic};
use delayed::{Change, Delayed};
use lead::Lead;
use stream::Stream;
use timetable::{Event, Timetable};

use crate::NEVER;
use crate::agnus::beam::Beam;
use crate::agnus::blitter::Blitter;
use crate::agnus::copper::{Copper, Step};
use crate::agnus::planes::Planes;
use crate::agnus::sprites::Sprites;
use crate::agnus::{LINE_CLOCKS, Line, Position};
use crate::cia::Cias;
use crate::denise::Denise;
use crate::input::Ports;
use crate::memory::Memory;
use crate::observe::{Observer, Watcher};
use crate::os::{Os, Stop};
use crate::paula::{Interrupt, Paula};
use crate::registers::*;

/// Where the beam is at a program's first instruction.
const ENTRY: Position = Position { v: 1, h: 19 };
/// Where the sprite channels then point: at zeros, which end a sprite.
const NO_SPRITE: u16 = 0x1000;

#[derive(Clone)]
pub struct Board {
    /// The CPU's time, in colour clocks. No event later than this has happened, but for a [`Lead`].
    pub now: u64,
    pub memory: Memory,
    pub beam: Beam,
    pub copper: Copper,
    pub denise: Denise,
    pub paula: Paula,
    pub cias: Cias,
    pub ports: Ports,
    pub os: Os,
    /// Why the program can go no further.
    pub stop: Option<Stop>,
    pub watcher: Option<Box<Watcher>>,
    timetable: Timetable,
    /// Until this time, the slot map alone decides when the CPU gets the bus.
    calm_until: u64,
    lead: Lead,
    stream: Option<Stream>,
    /// No short cuts: every colour clock is an event, at which all the chips catch up.
    pub stepped: bool,
    dmacon: u16,
    planes: Planes,
    sprites: Sprites,
    blitter: Blitter,
    line: Line,
    /// The audio and sprite slots still wanted on this line, one bit each.
    wanted_slots: u32,
    /// Register writes on their way, the earliest last.
    delayed: Vec<Delayed>,
    /// The last slot that was taken although the slot map has it free.
    taken_slot: u64,
    /// When the CPU first asked for the slot that it is waiting for.
    cpu_asked: u64,
    /// The word that the CPU fetched last, which lingers on the data bus.
    data_bus: u16,
    /// The word last written to each custom register.
    written: [u16; 256],
}

impl Board {
    pub fn new(memory: Memory, os: Os) -> Self {
        let beam = Beam::on_line(ENTRY.v);
        let mut board = Self {
            now: beam.time(ENTRY.h),
            memory,
            copper: Copper::default(),
            denise: Denise::default(),
            paula: Paula::default(),
            cias: Cias::default(),
            ports: Ports::default(),
            os,
            stop: None,
            watcher: None,
            timetable: Timetable::default(),
            calm_until: 0,
            lead: Lead::default(),
            stream: None,
            stepped: false,
            dmacon: 0,
            planes: Planes::default(),
            sprites: Sprites::default(),
            blitter: Blitter::default(),
            line: Line::default(),
            wanted_slots: 0,
            delayed: Vec::new(),
            taken_slot: 0,
            cpu_asked: NEVER,
            data_bus: 0,
            written: [0; 256],
            beam,
        };
        let sprite_pointers = (SPR0PTL..=SPR7PTL).step_by(4).map(|offset| (offset, NO_SPRITE));
        for (offset, value) in ENTRY_VALUES.into_iter().chain(sprite_pointers) {
            board.written[usize::from(offset / 2)] = value;
            board.apply(Change::Register(offset, value), board.now);
        }
        board.line.begin(ENTRY.v);
        board.restart_copper(board.now + 1);
        board.timetable.set(Event::Line, board.beam.line_end());
        board.devices_changed(board.now);
        board
    }

    pub fn set_stepped(&mut self, stepped: bool) {
        self.settle();
        (self.stepped, self.planes.slots.caching) = (stepped, !stepped);
        self.timetable.set(Event::Tick, if stepped { self.now + 1 } else { NEVER });
        self.survey_blit();
        self.reschedule();
    }

    /// Tells the watcher, if there is one.
    #[inline]
    fn tell(&mut self, news: impl FnOnce(&mut Watcher)) {
        if let Some(watcher) = &mut self.watcher {
            news(watcher);
        }
    }

    /// Lets everything happen that is due by the CPU's time.
    #[inline]
    pub fn catch_up(&mut self) {
        if self.now >= self.timetable.next() {
            self.run_events(self.now);
        }
    }

    /// Also finishes the work that was put off, so that memory and registers can be looked at.
    pub fn settle(&mut self) {
        self.catch_up();
        self.coast_until(self.now + 1);
        self.end_stream(self.now + 1);
        self.settle_blit();
        self.fetch_planes(self.beam.h(self.now) + 1);
        self.run_devices(self.now);
    }

    /// Within one colour clock, events happen in the order of the priority that their DMA has.
    #[inline(never)]
    fn run_events(&mut self, until: u64) {
        while self.timetable.next() <= until {
            let time = self.timetable.next();
            self.coast_until(time);
            self.end_stream(time);
            if self.timetable.is_any_rare_due(time) {
                self.run_events_before_dma(time);
            }
            if self.timetable.is_due(Event::FixedSlot, time) {
                self.run_fixed_slot(time);
            }
            if self.timetable.is_due(Event::Copper, time) {
                self.run_copper(time);
            }
            if self.blitter.is_active() {
                self.run_blitter(time);
            }
            if self.timetable.is_any_rare_due(time) {
                self.run_events_after_dma(time);
            }
            self.reschedule();
        }
    }

    #[inline(never)]
    fn run_events_before_dma(&mut self, time: u64) {
        if self.timetable.is_due(Event::Line, time) {
            self.next_line(time);
        }
        if self.timetable.is_due(Event::Register, time) {
            self.deliver_changes(time);
        }
    }

    #[inline(never)]
    fn run_events_after_dma(&mut self, time: u64) {
        if self.timetable.is_due(Event::Tick, time) {
            self.report_mapped_slot(time);
            self.fetch_planes(self.beam.h(time) + 1);
            self.timetable.set(Event::Tick, time + 1);
        }
        self.run_devices(time);
    }

    /// Must follow any change to the timetable or to the blitter.
    #[inline]
    fn reschedule(&mut self) {
        self.timetable.set(Event::Blitter, self.blitter_due());
        self.timetable.refresh();
        self.calm_until = if self.blitter.is_active() { 0 } else { self.timetable.next() };
    }

    fn next_line(&mut self, time: u64) {
        self.settle_blit();
        self.fetch_planes(LINE_CLOCKS as u8);
        self.denise.draw_line(&self.line);
        if let Some(watcher) = &mut self.watcher {
            watcher.line_finished(&self.line, self.beam.line_start);
        }

        self.beam.next_line();
        self.timetable.set(Event::Line, self.beam.line_end());
        self.line.begin(self.beam.v);
        if self.beam.v == 0 {
            self.next_frame(time);
        }
        self.hasten_window(time);
        self.planes.start_line(&self.beam);
        self.sprites.start_line(&self.beam, self.dma_is_on(dmacon::SPREN));
        self.plan_fixed_slots(time);
        if self.copper.step == Step::AwaitBeam {
            self.schedule_copper(time);
        }
        self.survey_blit();
    }

    fn next_frame(&mut self, time: u64) {
        self.denise.end_frame();
        self.restart_copper(time);
        self.cias.start_frame(time);
        // Paula learns of it from the strobe in the refresh slot that ends the line before.
        self.paula.request(Interrupt::Vertb, time - 1);
        self.devices_changed(time);
        let frame = self.beam.frame;
        self.tell(|watcher| watcher.frame_started(frame, time));
    }

    fn run_devices(&mut self, time: u64) {
        self.cias.run_to(time);
        self.paula.connect(self.cias.pins(), time);
        self.paula.run_to(time);
        self.schedule_devices(time + 1);
    }

    /// Must follow anything that is done to Paula or the CIAs.
    pub fn devices_changed(&mut self, time: u64) {
        self.paula.connect(self.cias.pins(), time);
        self.schedule_devices(time);
    }

    fn schedule_devices(&mut self, earliest: u64) {
        self.plan_devices(earliest);
        self.reschedule();
    }

    /// The caller reschedules afterwards.
    fn plan_devices(&mut self, earliest: u64) {
        self.timetable.set(Event::Devices, self.paula.next_event().min(self.cias.next_event()).max(earliest));
    }

    #[inline]
    fn dma_is_on(&self, channel: u16) -> bool {
        dmacon::enables(self.dmacon, channel)
    }
}
