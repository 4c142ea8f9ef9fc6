//! The shift registers, which turn plane words into one byte of plane bits for each dot.
//!
//! A write to `BPL1DAT` hands over the words of all planes. The odd and the even planes each take
//! theirs when the pixel counter's low bits next equal their delay in `BPLCON1`, and then shift out
//! sixteen bits and zeros after them. Words that are replaced before that moment are lost.

use std::ops::Range;

use super::RIGHT;
use super::scene::{Mode, Scene};
use crate::agnus::Loads;

/// One byte for each dot of a line, with room for a word that starts at the very end.
pub type Dots = [u8; 2 * (RIGHT + 32)];

/// A word's sixteen dots.
type WordDots = [u8; 16];

/// For each plane: the bits of a byte, highest first, each in that plane's place in a byte of its own.
static SPREAD: [[u64; 256]; 6] = {
    let (mut tables, mut index) = ([[0; 256]; 6], 0);
    while index < 6 * 256 * 8 {
        let (plane, byte, dot) = (index / (256 * 8), index / 8 % 256, index % 8);
        tables[plane][byte] |= (byte as u64 >> (7 - dot) & 1) << (8 * dot + plane);
        index += 1;
    }
    tables
};

/// Planes that shift together: plane `first`, counted from 0, and those `step` apart after it.
#[derive(Clone, Copy)]
struct Group {
    first: usize,
    step: usize,
}

const ALL: Group = Group { first: 0, step: 1 };
const ODD: Group = Group { first: 0, step: 2 };
const EVEN: Group = Group { first: 1, step: 2 };

/// Fills `planes` with the line's plane bits, at `scene.scale()` dots a pixel.
pub fn shift_out(scene: &Scene, loads: &Loads, planes: &mut Dots) {
    let end = RIGHT * scene.scale();
    planes[..end].fill(0);
    if scene.modes().all(|mode| EVEN.delay(mode) == ODD.delay(mode)) {
        return ALL.shift(scene, loads, planes);
    }
    let mut even = [0; size_of::<Dots>()];
    ODD.shift(scene, loads, planes);
    EVEN.shift(scene, loads, &mut even);
    planes[..end].iter_mut().zip(&even).for_each(|(odd, even)| *odd |= even);
}

/// How many of the first times have the next one period after them.
fn evenly_followed(at: &[u8], period: u8) -> usize {
    let is_even = |(h, next): (&u8, &u8)| next.wrapping_sub(*h) == period;
    let pairs = || at.iter().zip(&at[1..]);
    // Mostly all do, which is found sixteen at a time.
    let first = at
        .first_chunk::<17>()
        .filter(|at| at.iter().zip(&at[1..]).fold(true, |all, pair| all & is_even(pair)));
    let known = first.map_or(0, |_| 16);
    known + pairs().skip(known).take_while(|&pair| is_even(pair)).count()
}

impl Group {
    fn delay(self, mode: Mode) -> usize {
        usize::from(mode.bplcon1 >> (4 * self.first) & 15)
    }

    fn shift(self, scene: &Scene, loads: &Loads, dots: &mut Dots) {
        let (at, scale, mut next) = (loads.at(), scene.scale(), 0);
        for (span, mode) in scene.spans() {
            let (delay, period) = (self.delay(mode), if mode.is_hires() { 4 } else { 8 });
            let doubled = scale > 1 && !mode.is_hires();
            while let Some(&h) = at.get(next) {
                let ready = usize::from(h).max(span.start / 2) + 1;
                let clock = ready + ((delay / 2).wrapping_sub(ready) & (period - 1));
                let Some(room) = (span.end / 2).checked_sub(clock) else { break };
                if at.get(next + 1).is_some_and(|&replaced| clock > replaced.into()) {
                    next += 1;
                    continue;
                }
                // A word that is followed a whole period later is not replaced early, and leaves no gap.
                let followed = if doubled { 0 } else { evenly_followed(&at[next..], period as u8) };
                let run = next..next + followed.clamp(1, room / period + 1);
                let dots = &mut dots[(2 * clock + 1 + delay % 2) * scale..];
                self.spread(mode, loads, run.clone(), dots.as_chunks_mut().0);
                if doubled {
                    (0..32).rev().for_each(|dot| dots[dot] = dots[dot / 2]);
                }
                next = run.end;
            }
        }
    }

    fn spread(self, mode: Mode, loads: &Loads, run: Range<usize>, dots: &mut [WordDots]) {
        let spread = match mode.planes().saturating_sub(self.first).div_ceil(self.step) {
            0 => Self::spread_planes::<0>,
            1 => Self::spread_planes::<1>,
            2 => Self::spread_planes::<2>,
            3 => Self::spread_planes::<3>,
            4 => Self::spread_planes::<4>,
            5 => Self::spread_planes::<5>,
            _ => Self::spread_planes::<6>,
        };
        spread(self, loads, run.start, &mut dots[..run.len()]);
    }

    fn spread_planes<const COUNT: usize>(self, loads: &Loads, first_word: usize, dots: &mut [WordDots]) {
        let planes: [_; COUNT] = std::array::from_fn(|n| {
            let plane = self.first + n * self.step;
            (&loads.words(plane)[first_word..][..dots.len()], &SPREAD[plane])
        });
        for (index, dots) in dots.iter_mut().enumerate() {
            let (mut left, mut right) = (0, 0);
            for (words, spread) in planes {
                left |= spread[usize::from(words[index][0])];
                right |= spread[usize::from(words[index][1])];
            }
            *dots = (u128::from(right) << 64 | u128::from(left)).to_le_bytes();
        }
    }
}
