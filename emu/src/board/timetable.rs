//! When each kind of event is next due.

use crate::NEVER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The beam starts a line.
    Line,
    /// A write reaches a register that takes some clocks to respond.
    Register,
    /// Something changes in Paula or a CIA.
    Devices,
    /// The next colour clock, in stepped mode.
    Tick,
    /// An audio channel or a sprite uses one of its slots.
    FixedSlot,
    Copper,
    /// The earliest that the blitter could have a cycle that is more than counting.
    Blitter,
}

/// The kinds before this come at most a few times a line; the others can come on every other clock.
const FIRST_FREQUENT: usize = Event::FixedSlot as usize;

#[derive(Clone, Debug)]
pub struct Timetable {
    due: [u64; Event::Blitter as usize + 1],
    next_rare: u64,
    next: u64,
}

impl Default for Timetable {
    fn default() -> Self {
        Self { due: [NEVER; _], next_rare: NEVER, next: NEVER }
    }
}

impl Timetable {
    /// The earliest of all, as of the last [`refresh`](Self::refresh).
    #[inline]
    pub fn next(&self) -> u64 {
        self.next
    }

    #[inline]
    pub fn is_due(&self, event: Event, time: u64) -> bool {
        self.due[event as usize] <= time
    }

    /// Whether any event is due that is not a slot of DMA.
    #[inline]
    pub fn is_any_rare_due(&self, time: u64) -> bool {
        self.next_rare <= time
    }

    #[inline]
    pub fn set(&mut self, event: Event, time: u64) {
        self.due[event as usize] = time;
        if (event as usize) < FIRST_FREQUENT {
            self.next_rare = self.due[..FIRST_FREQUENT].iter().copied().fold(NEVER, u64::min);
        }
    }

    /// The earliest of the kinds that are listed before this frequent one.
    #[inline]
    pub fn next_before(&self, event: Event) -> u64 {
        self.due[FIRST_FREQUENT..event as usize].iter().copied().fold(self.next_rare, u64::min)
    }

    #[inline]
    pub fn refresh(&mut self) {
        self.next = self.due[FIRST_FREQUENT..].iter().copied().fold(self.next_rare, u64::min);
    }
}
