//! The eight sprites: when each starts, and the bits that they put on a line.
//!
//! Writing `SPRxDATA` arms a sprite and writing `SPRxCTL` disarms it. An armed sprite loads its shift
//! registers whenever the pixel counter equals its HSTART, which can happen several times in a line.

use std::ops::Range;

use super::RIGHT;
use super::window::COUNTER;
use crate::registers::{SPR0CTL, SPR0DATA, SPR0POS};

/// Pixels from the bus cycle of a write to the first HSTART that it affects.
const POSITION_DELAY: usize = 2;
const DATA_DELAY: usize = 1;

/// The bit of an odd sprite's `SPRxCTL` that joins it to the sprite before.
const ATTACH: u16 = 0x0080;
const WIDTH: usize = 16;

/// One load of a sprite's shift registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    x: u16,
    sprite: u8,
    attached: bool,
    data: u16,
    datb: u16,
}

impl Stamp {
    pub fn range(self) -> Range<usize> {
        usize::from(self.x)..usize::from(self.x) + WIDTH
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Sprite {
    pos: u16,
    ctl: u16,
    data: u16,
    datb: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sprites {
    sprites: [Sprite; 8],
    /// One bit for each sprite.
    armed: u8,
    /// How far each sprite has been compared with the counter in this line.
    reached: [u16; 8],
}

impl Sprites {
    pub fn write(&mut self, x: usize, register: u16, value: u16, stamps: &mut Vec<Stamp>) {
        let number = usize::from((register - SPR0POS) / 8 % 8);
        let register = SPR0POS + register % 8;
        self.count_to(number, x + if register < SPR0DATA { POSITION_DELAY } else { DATA_DELAY }, stamps);
        let sprite = &mut self.sprites[number];
        match register {
            SPR0POS => sprite.pos = value,
            SPR0CTL => (sprite.ctl, self.armed) = (value, self.armed & !(1 << number)),
            SPR0DATA => (sprite.data, self.armed) = (value, self.armed | 1 << number),
            _ => sprite.datb = value,
        }
    }

    #[inline]
    pub fn end_line(&mut self, stamps: &mut Vec<Stamp>) {
        for number in 0..8 - self.armed.leading_zeros() as usize {
            self.count_to(number, COUNTER.end, stamps);
        }
        self.reached = [0; 8];
    }

    #[inline]
    fn count_to(&mut self, number: usize, end: usize, stamps: &mut Vec<Stamp>) {
        let Sprite { pos, ctl, data, datb } = self.sprites[number];
        let (hstart, end) = ((pos & 0xff) << 1 | ctl & 1, end.min(COUNTER.end) as u16);
        let start = std::mem::replace(&mut self.reached[number], end);
        if self.armed >> number & 1 != 0 && (start..end).contains(&hstart) {
            let attached = self.sprites[number | 1].ctl & ATTACH != 0;
            stamps.push(Stamp { x: hstart + 1, sprite: number as u8, attached, data, datb });
        }
    }
}

/// What the sprites show at one position.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpriteDot {
    /// Two bits for each sprite, sprite 0 lowest.
    pub bits: u16,
    /// One bit for each pair.
    attached: u8,
}

impl SpriteDot {
    /// The pair that is in front, and its colour register.
    #[inline]
    pub fn front(self) -> Option<(u16, u8)> {
        let pair = self.bits.trailing_zeros() as u8 / 4;
        let bits = (self.bits.checked_shr(4 * u32::from(pair))? & 15) as u8;
        let colour = match bits {
            _ if self.attached >> pair & 1 != 0 => bits,
            _ if bits & 3 != 0 => 4 * pair + (bits & 3),
            _ => 4 * pair + (bits >> 2),
        };
        Some((pair.into(), 16 + colour))
    }
}

/// The sprites' pixels across a line.
#[derive(Clone, Debug)]
pub struct SpriteLayer {
    pub dots: [SpriteDot; RIGHT + WIDTH],
    /// The stretches that sprites cover, in order and apart.
    pub covered: Vec<Range<usize>>,
}

impl Default for SpriteLayer {
    fn default() -> Self {
        Self { dots: [SpriteDot::default(); RIGHT + WIDTH], covered: Vec::new() }
    }
}

impl SpriteLayer {
    pub fn fill(&mut self, stamps: &[Stamp]) {
        for range in self.covered.drain(..) {
            self.dots[range].fill(SpriteDot::default());
        }
        for stamp in stamps {
            let (shift, attached) = (2 * stamp.sprite, u8::from(stamp.attached) << (stamp.sprite / 2));
            for (dot, bit) in self.dots[stamp.range()].iter_mut().zip((0..WIDTH).rev()) {
                let bits = stamp.data >> bit & 1 | (stamp.datb >> bit & 1) << 1;
                *dot = SpriteDot {
                    bits: dot.bits & !(3 << shift) | bits << shift,
                    attached: dot.attached | attached,
                };
            }
            self.covered.push(stamp.range());
        }
        self.covered.sort_unstable_by_key(|range| range.start);
        self.covered.dedup_by(|next, range| {
            let joins = next.start <= range.end;
            if joins {
                range.end = next.end;
            }
            joins
        });
    }
}
