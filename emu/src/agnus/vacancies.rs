//! A set of a line's slots, in the forms that answer the bus's questions with one look-up.

use super::LINE_CLOCKS;

/// The slots that are open to someone. Tables run past the end of the line, where none is.
#[derive(Debug)]
pub struct Vacancies {
    wait: [u8; 256],
    before: [u8; 256],
    slots: [u8; 256],
}

impl Vacancies {
    pub fn new(is_open: impl Fn(u8) -> bool) -> Self {
        let (mut before, mut slots) = ([0; 256], [LINE_CLOCKS as u8; 256]);
        let mut count = 0;
        for (h, before) in (0..=u8::MAX).zip(&mut before) {
            *before = count;
            if usize::from(h) < LINE_CLOCKS && is_open(h) {
                slots[usize::from(count)] = h;
                count += 1;
            }
        }
        let wait = std::array::from_fn(|h| slots[usize::from(before[h])].saturating_sub(h as u8));
        Self { wait, before, slots }
    }

    /// Colour clocks until the next open slot, or until the line ends.
    #[inline]
    pub fn wait(&self, h: u8) -> u64 {
        self.wait[usize::from(h)].into()
    }

    #[inline]
    pub fn has(&self, h: u8) -> bool {
        self.wait(h) == 0
    }

    /// How many open slots come before this colour clock.
    #[inline]
    pub fn before(&self, h: u8) -> u8 {
        self.before[usize::from(h)]
    }

    /// The colour clock of the open slot that has this many before it, or of the end of the line.
    #[inline]
    pub fn nth(&self, count: u8) -> u8 {
        self.slots[usize::from(count)]
    }
}
