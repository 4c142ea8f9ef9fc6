//! Which slots of a line go to refresh and to bitplanes.
//!
//! Bitplanes are fetched in units of eight colour clocks. A run of units begins when the beam equals
//! `DDFSTRT`, and the unit after the beam has equalled `DDFSTOP` is the last, in which the modulos are
//! added. Hard limits keep a run from starting before $18 and stop it at $d8. Since these are tests
//! for equality, made on every clock, a register that changes in mid-line can miss its moment. So the
//! [`Sequencer`] is stepped clock by clock, and the [`SlotMap`] that results is cached.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::LINE_CLOCKS;
use super::copper::WASTED_SLOT;
use super::vacancies::Vacancies;

const REFRESH: [u8; 4] = [0x01, 0x03, 0x05, 0xe2];
const HARD_START: u8 = 0x18;
const HARD_STOP: u8 = 0xd8;

/// The plane that each clock of a unit fetches, counted from 1. No machine has a seventh.
const LORES_UNIT: [u8; 8] = [7, 4, 6, 2, 7, 3, 5, 1];
const HIRES_UNIT: [u8; 8] = [4, 2, 3, 1, 4, 2, 3, 1];

/// More different maps than this, and the cache starts afresh.
const CACHE_SIZE: usize = 1024;

/// The registers that the sequencer looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Controls {
    pub ddfstrt: u8,
    pub ddfstop: u8,
    pub planes: u8,
    pub hires: bool,
    /// Bitplane DMA is on and the beam is on a line of the display window.
    pub enabled: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Run {
    #[default]
    Off,
    On,
    Stopping,
    LastUnit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Sequencer {
    run: Run,
    /// Pairs of colour clocks into the unit.
    pair: u8,
    /// The hard start has been passed since the last run ended.
    may_start: bool,
}

/// One bitplane slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fetch {
    pub h: u8,
    /// Counted from 0.
    pub plane: u8,
    pub adds_modulo: bool,
}

impl Sequencer {
    fn clock(&mut self, h: u8, controls: Controls) -> Option<Fetch> {
        self.may_start |= h == HARD_START;
        if !controls.enabled {
            (self.run, self.pair) = (Run::Off, 0);
        } else if self.run == Run::Off && h == controls.ddfstrt && self.may_start {
            self.run = Run::On;
        } else if self.run == Run::On && (h == controls.ddfstop || h == HARD_STOP) {
            self.run = Run::Stopping;
        }
        let cycle = self.pair * 2 + h % 2;
        match self.run {
            Run::Stopping if cycle == 0 => self.run = Run::LastUnit,
            Run::LastUnit if cycle == 0 => *self = Self::default(),
            _ => {}
        }
        if self.run == Run::Off {
            return None;
        }
        self.pair = (self.pair + h % 2) % 4;
        let plane = if controls.hires { HIRES_UNIT } else { LORES_UNIT }[usize::from(cycle)];
        let adds_modulo = self.run == Run::LastUnit && (!controls.hires || cycle >= 4);
        (plane <= controls.planes).then_some(Fetch { h, plane: plane - 1, adds_modulo })
    }
}

/// What a [`SlotMap`] follows from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Origin {
    /// The `id` of the map that held until `from`, or 0 at the start of a line.
    earlier: u64,
    from: u8,
    sequencer: Sequencer,
    controls: Controls,
}

/// The slots of one line, if no register changes in the rest of it.
#[derive(Debug)]
pub struct SlotMap {
    /// No other map has the same.
    pub id: u64,
    pub fetches: Vec<Fetch>,
    /// The colour clocks of plane 1's fetches, if every plane that is fetched at all has one word
    /// before each of them and then adds its modulo. Such a line can be fetched a plane at a time.
    pub even_loads: Option<Vec<u8>>,
    /// How many planes are fetched.
    pub planes: usize,
    /// When the first run begins. Sprites have no slots from then on.
    pub run_start: u8,
    /// The slots that neither refresh nor a bitplane has.
    pub free: Vacancies,
    /// Those that a copper takes which never pauses, unless a bitplane would push it into an odd one.
    pub copper: Option<Vacancies>,
    /// Those that it leaves.
    pub beside_copper: Vacancies,
    origin: Origin,
    at_end: Sequencer,
}

impl SlotMap {
    fn new(id: u64, origin: Origin, earlier: Option<&SlotMap>) -> Self {
        let Origin { from, mut sequencer, controls, .. } = origin;
        let mut fetches = earlier.map_or_default(|map| map.fetches.clone());
        fetches.retain(|fetch| fetch.h < from);
        let mut run_start = earlier.map(|map| map.run_start).filter(|&h| h < from);
        for h in from..LINE_CLOCKS as u8 {
            fetches.extend(sequencer.clock(h, controls));
            run_start = run_start.or((sequencer.run != Run::Off).then_some(h));
        }

        if sequencer.run != Run::Off {
            // The end of the line cuts the last unit short.
            sequencer = Sequencer::default();
        }

        let mut taken = [false; LINE_CLOCKS];
        for h in fetches.iter().map(|fetch| fetch.h).chain(REFRESH) {
            taken[usize::from(h)] = true;
        }
        let free = Vacancies::new(|h| !taken[usize::from(h)]);
        let is_coppers = |h: u8| h.is_multiple_of(2) && h < WASTED_SLOT;
        let keeps_phase = (0..WASTED_SLOT).step_by(2).all(|h| free.has(h) || !free.has(h + 1));
        let copper = keeps_phase.then(|| Vacancies::new(|h| free.has(h) && is_coppers(h)));
        let beside_copper = Vacancies::new(|h| free.has(h) && !is_coppers(h));

        let planes = fetches.iter().map(|fetch| usize::from(fetch.plane) + 1).max().unwrap_or(0);
        let (even_loads, run_start) = (even_loads(&fetches, planes), run_start.unwrap_or(u8::MAX));
        Self {
            id,
            fetches,
            even_loads,
            planes,
            run_start,
            free,
            copper,
            beside_copper,
            origin,
            at_end: sequencer,
        }
    }

    pub fn is_refresh(h: u8) -> bool {
        REFRESH.contains(&h)
    }

    fn sequencer_at(&self, h: u8) -> Sequencer {
        let mut sequencer = self.origin.sequencer;
        for h in self.origin.from..h {
            sequencer.clock(h, self.origin.controls);
        }
        sequencer
    }
}

fn even_loads(fetches: &[Fetch], planes: usize) -> Option<Vec<u8>> {
    let last = *fetches.last()?;
    let loads = fetches.split_inclusive(|fetch| fetch.plane == 0).map(|group| {
        let load = *group.last()?;
        let fetched = group.iter().fold(0u8, |fetched, fetch| fetched | 1 << fetch.plane);
        let is_whole = load.plane == 0 && group.len() == planes && fetched == (1 << planes) - 1;
        (is_whole && group.iter().all(|fetch| fetch.adds_modulo == (load == last))).then_some(load.h)
    });
    loads.collect()
}

/// The map of the current line, and those seen before.
#[derive(Clone, Debug)]
pub struct Slots {
    pub map: Arc<SlotMap>,
    /// Whether a map may be used again.
    pub caching: bool,
    cache: FxHashMap<Origin, Arc<SlotMap>>,
    maps_made: u64,
}

impl Default for Slots {
    fn default() -> Self {
        let map = Arc::new(SlotMap::new(1, Origin::default(), None));
        Self { map, caching: true, cache: FxHashMap::default(), maps_made: 1 }
    }
}

impl Slots {
    #[inline]
    pub fn start_line(&mut self, controls: Controls) {
        let origin = Origin { earlier: 0, from: 0, sequencer: self.map.at_end, controls };
        if origin != self.map.origin || !self.caching {
            self.select(origin);
        }
    }

    /// New controls hold from colour clock `h` on.
    pub fn change(&mut self, h: u8, controls: Controls) {
        if controls != self.map.origin.controls {
            // The earlier map settles the sequencer's state, so the key needs none.
            self.select(Origin { earlier: self.map.id, from: h, sequencer: Sequencer::default(), controls });
        }
    }

    fn select(&mut self, key: Origin) {
        if let Some(map) = self.cache.get(&key).filter(|_| self.caching) {
            self.map = Arc::clone(map);
            return;
        }
        let earlier = (key.earlier != 0).then_some(&*self.map);
        let sequencer = earlier.map_or(key.sequencer, |map| map.sequencer_at(key.from));
        self.maps_made += 1;
        self.map = Arc::new(SlotMap::new(self.maps_made, Origin { sequencer, ..key }, earlier));
        if self.cache.len() == CACHE_SIZE {
            self.cache.clear();
        }
        self.cache.insert(key, Arc::clone(&self.map));
    }
}
