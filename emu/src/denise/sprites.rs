//! The eight sprites: when each starts, and the bits that they put on a line.
//!
//! Writing `SPRxDATA` arms a sprite and writing `SPRxCTL` disarms it. An armed sprite loads its shift
//! registers whenever the pixel counter equals its HSTART, which can happen several times in a line.

use std::ops::Range;

use super::RIGHT;
use super::window::COUNTER;
use crate::registers::sprite::{self, ATTACH};
use crate::registers::{SPR0CTL, SPR0DATA, SPR0POS};

/// Pixels from the bus cycle of a write to the first HSTART that it affects.
const POSITION_DELAY: usize = 2;
const DATA_DELAY: usize = 1;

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
    #[inline]
    pub fn to_words(self) -> [u16; 4] {
        [self.x, u16::from_le_bytes([self.sprite, self.attached.into()]), self.data, self.datb]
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
        for number in 0..self.armed.bit_width() as usize {
            self.count_to(number, COUNTER.end, stamps);
        }
        self.reached = [0; 8];
    }

    #[inline]
    fn count_to(&mut self, number: usize, end: usize, stamps: &mut Vec<Stamp>) {
        let Sprite { pos, ctl, data, datb } = self.sprites[number];
        let (hstart, end) = (sprite::hstart(pos, ctl), end.min(COUNTER.end) as u16);
        let start = std::mem::replace(&mut self.reached[number], end);
        if self.armed >> number & 1 != 0 && (start..end).contains(&hstart) {
            let attached = self.sprites[number | 1].ctl & ATTACH != 0;
            stamps.push(Stamp { x: hstart + 1, sprite: number as u8, attached, data, datb });
        }
    }
}

/// The bits of a sprite dot that belong to the first pair; the other pairs follow.
pub const PAIR: u16 = 0xf;

/// The pair that is in front in a dot that is not empty, and its colour register.
#[inline]
pub fn front(bits: u16, attached: u8) -> (u16, u8) {
    let pair = bits.trailing_zeros() as u8 / 4 % 4;
    let bits = (bits >> (4 * pair) & PAIR) as u8;
    let alone = 4 * pair + if bits & 3 != 0 { bits & 3 } else { bits >> 2 };
    (pair.into(), 16 + if attached >> pair & 1 != 0 { bits } else { alone })
}

const LAYER_DOTS: usize = 2 * (RIGHT + WIDTH);

/// The sprites' dots across a line.
#[derive(Clone, Debug)]
pub struct SpriteLayer {
    /// Two bits for each sprite, sprite 0 lowest.
    pub bits: [u16; LAYER_DOTS],
    /// One bit for each pair that is attached.
    pub attached: [u8; LAYER_DOTS],
    /// The dots that sprites cover, in order and apart.
    pub covered: Vec<Range<usize>>,
}

impl Default for SpriteLayer {
    fn default() -> Self {
        Self { bits: [0; _], attached: [0; _], covered: Vec::new() }
    }
}

/// Each of the low eight bits twice.
fn doubled(bits: u16) -> u16 {
    (0..8).map(|bit| ((bits >> bit & 1) * 3) << (2 * bit)).sum()
}

impl SpriteLayer {
    /// Lays out a line's sprites at `scale` dots a pixel.
    pub fn fill(&mut self, stamps: &[Stamp], scale: usize) {
        for range in self.covered.drain(..) {
            self.bits[range.clone()].fill(0);
            self.attached[range].fill(0);
        }
        for &stamp in stamps {
            let (start, words) = (usize::from(stamp.x) * scale, [stamp.data, stamp.datb]);
            if scale == 1 {
                self.put(stamp, start, words);
            } else {
                self.put(stamp, start, words.map(|word| doubled(word >> 8)));
                self.put(stamp, start + WIDTH, words.map(doubled));
            }
            self.covered.push(start..start + WIDTH * scale);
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

    #[inline]
    fn put(&mut self, stamp: Stamp, start: usize, [data, datb]: [u16; 2]) {
        let low = 1 << (2 * stamp.sprite);
        for (dot, bits) in self.bits[start..start + WIDTH].iter_mut().enumerate() {
            let bit = |word: u16, bit: u16| if word & 0x8000 >> dot != 0 { bit } else { 0 };
            *bits = *bits & !(3 * low) | bit(data, low) | bit(datb, 2 * low);
        }
        for attached in &mut self.attached[start..start + WIDTH] {
            *attached |= u8::from(stamp.attached) << (stamp.sprite / 2);
        }
    }
}
