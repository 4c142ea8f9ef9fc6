//! The shift registers, which turn plane words into one byte of plane bits for each dot.
//!
//! A write to `BPL1DAT` hands over the words of all planes. The odd and the even planes each take
//! theirs when the pixel counter's low bits next equal their delay in `BPLCON1`, and then shift out
//! sixteen bits and zeros after them. Words that are replaced before that moment are lost.

use super::RIGHT;
use super::scene::{Mode, Scene};
use crate::agnus::Loads;

/// One byte for each dot of a line, with room for a word that starts at the very end.
pub type Dots = [u8; 2 * (RIGHT + 32)];

/// Pixels from the bus cycle of a write to `BPLCON0` or `BPLCON1` to the first load that it affects.
const MODE_DELAY: isize = 2;

/// The bits of a byte, highest first, each in a byte of its own.
static SPREAD: [u64; 256] = {
    let (mut table, mut index) = ([0; 256], 0);
    while index < 256 * 8 {
        table[index / 8] |= ((index as u64 / 8) >> (7 - index % 8) & 1) << (8 * (index % 8));
        index += 1;
    }
    table
};

/// Fills `planes` with the line's plane bits, at `scene.scale()` dots a pixel.
pub fn shift_out(scene: &Scene, loads: &Loads, planes: &mut Dots) {
    let mut even = [0; size_of::<Dots>()];
    planes.fill(0);
    shift_playfield::<0>(scene, loads, planes);
    if scene.planes() > 1 {
        shift_playfield::<1>(scene, loads, &mut even);
        let used = RIGHT * scene.scale();
        planes[..used].iter_mut().zip(&even).for_each(|(odd, even)| *odd |= even);
    }
}

/// Shifts out plane `FIRST`, counted from 0, and every second one after it.
fn shift_playfield<const FIRST: usize>(scene: &Scene, loads: &Loads, dots: &mut Dots) {
    let (at, scale) = (loads.at(), scene.scale());
    let words = [0, 2, 4].map(|plane| loads.words(FIRST + plane));
    let mut next = 0;
    for (span, mode) in scene.spans(MODE_DELAY) {
        let delay = usize::from(mode.bplcon1 >> (4 * FIRST) & 15);
        while let Some(&h) = at.get(next) {
            let clock = matching_clock((usize::from(h) + 1).max(span.start / 2), delay, mode);
            if 2 * clock >= span.end {
                break;
            }
            if at.get(next + 1).is_none_or(|&replaced| clock <= replaced.into()) {
                let mut halves = [0; 2];
                for (plane, words) in (FIRST..mode.planes()).step_by(2).zip(words) {
                    let [left, right] =
                        words[next].to_be_bytes().map(|byte| SPREAD[usize::from(byte)] << plane);
                    halves = [halves[0] | left, halves[1] | right];
                }
                let start = (2 * clock + 1 + delay % 2) * scale;
                put(
                    &mut dots[start..],
                    halves.map(u64::to_le_bytes).as_flattened(),
                    scale > 1 && !mode.is_hires(),
                );
            }
            next += 1;
        }
    }
}

/// The first colour clock from `ready` on at which the counter matches a playfield's delay.
#[inline]
fn matching_clock(ready: usize, delay: usize, mode: Mode) -> usize {
    let period = if mode.is_hires() { 4 } else { 8 };
    ready + ((delay / 2).wrapping_sub(ready) & (period - 1))
}

#[inline]
fn put(dots: &mut [u8], pixels: &[u8], doubled: bool) {
    if doubled {
        dots.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(pair, &pixel)| *pair = [pixel; 2]);
    } else {
        dots[..pixels.len()].copy_from_slice(pixels);
    }
}
