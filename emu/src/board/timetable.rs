//! When each kind of event is next due.

pub const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The beam starts a line.
    Line,
    /// A write reaches a register that takes some clocks to respond.
    Register,
    /// An audio channel or a sprite uses one of its slots.
    FixedSlot,
    Copper,
    /// The earliest that the blitter could have a cycle that is more than counting.
    Blitter,
    /// Something changes in Paula or a CIA.
    Devices,
    /// The next colour clock, in stepped mode.
    Tick,
}

#[derive(Clone, Debug)]
pub struct Timetable {
    due: [u64; Event::Tick as usize + 1],
    next: u64,
}

impl Default for Timetable {
    fn default() -> Self {
        Self { due: [NEVER; _], next: NEVER }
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

    #[inline]
    pub fn set(&mut self, event: Event, time: u64) {
        self.due[event as usize] = time;
    }

    #[inline]
    pub fn refresh(&mut self) {
        self.next = self.due.into_iter().fold(NEVER, u64::min);
    }
}
