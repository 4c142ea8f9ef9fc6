//! What a polling loop is known to do. It is asked on every line, so it is kept small enough to stay
//! in the host's cache.

use rustc_hash::FxHashMap;

use super::pass::{Pass, Readings};
use crate::board::{Conditions, Passage, Traffic};

/// More entries than this, and a loop's memory of readings or of stretches starts afresh.
const MOST_ENTRIES: usize = 1 << 13;

/// Whether the loop goes on, by the steady bits that it reads.
#[derive(Default)]
pub struct Verdicts {
    /// The readings that it goes on with, in the order in which they first came, and will again.
    approved: Vec<Readings>,
    expected: usize,
    /// The place of each there, or `None` if it ends the loop.
    places: FxHashMap<Readings, Option<usize>>,
}

impl Verdicts {
    #[inline]
    pub fn repeats_on(&mut self, pass: &Pass, readings: Readings) -> bool {
        let is_expected = self.approved.get(self.expected) == Some(&readings);
        let place = if is_expected { Some(self.expected) } else { self.look_up(pass, readings) };
        place.map(|place| self.expected = place + 1).is_some()
    }

    #[inline(never)]
    fn look_up(&mut self, pass: &Pass, readings: Readings) -> Option<usize> {
        if self.places.len() == MOST_ENTRIES {
            *self = Self::default();
        }
        *self.places.entry(readings).or_insert_with(|| {
            pass.repeats_on(readings).then(|| {
                self.approved.push(readings);
                self.approved.len() - 1
            })
        })
    }
}

/// As many cycles as fit into a calm.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub passage: Passage,
    /// The number of the cycle after them.
    pub next: u8,
    /// Colour clocks from the start of that cycle's instruction to the end of the stretch.
    pub into_instruction: u8,
    /// The drifting bits of the last two readings, those of the earlier in the high byte of each word.
    pub drift: Readings,
}

/// Stands for some [`Conditions`] and the number of a first cycle, until the next is asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

/// The stretches met so far. Those that are too short to leap are `None`.
#[derive(Default)]
pub struct Stretches {
    traffic_numbers: FxHashMap<Traffic, u16>,
    last_traffic: Option<(Traffic, u16)>,
    pub known: FxHashMap<Key, Option<Stretch>>,
}

impl Stretches {
    #[inline]
    pub fn key(&mut self, first: u8, Conditions { traffic, timing }: &Conditions) -> Key {
        let number = match &self.last_traffic {
            Some((last, number)) if last == traffic && self.known.len() < MOST_ENTRIES => *number,
            _ => self.number(traffic),
        };
        let start = u64::from(number) << 8 | u64::from(first);
        Key(timing.iter().fold(start, |key, &byte| key << 8 | u64::from(byte)))
    }

    fn number(&mut self, traffic: &Traffic) -> u16 {
        if self.known.len().max(self.traffic_numbers.len()) >= MOST_ENTRIES {
            self.known.clear();
            self.traffic_numbers.clear();
        }
        let unused = self.traffic_numbers.len() as u16;
        let number = *self.traffic_numbers.entry(*traffic).or_insert(unused);
        self.last_traffic = Some((*traffic, number));
        number
    }
}
