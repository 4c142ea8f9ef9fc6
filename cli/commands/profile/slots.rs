//! One frame's DMA slots as a picture: a row for each line, a column for each colour clock.

use hunker_emu::agnus::LINE_CLOCKS;
use hunker_emu::observe::{SlotMap, SlotOwner};

use super::lettering;
use crate::media::{Image, Rgb};

const PAPER: Rgb = [0x10, 0x10, 0x14];
const INK: Rgb = [0xe0, 0xe0, 0xe0];
/// Colours that stay apart for the colour-blind.
const OWNERS: [(Option<SlotOwner>, &str, Rgb); 8] = [
    (Some(SlotOwner::Bitplane), "bitplanes", [0x00, 0x72, 0xb2]),
    (Some(SlotOwner::Sprite), "sprites", [0xcc, 0x79, 0xa7]),
    (Some(SlotOwner::Copper), "copper", [0xf0, 0xe4, 0x42]),
    (Some(SlotOwner::Blitter), "blitter", [0xd5, 0x5e, 0x00]),
    (Some(SlotOwner::Audio), "audio", [0xff, 0xff, 0xff]),
    (Some(SlotOwner::Cpu), "CPU", [0x00, 0x54, 0x3e]),
    (Some(SlotOwner::Refresh), "refresh", [0x80, 0x80, 0x80]),
    (None, "free", [0x20, 0x20, 0x26]),
];

/// Pixels across and down for one slot.
const SLOT: (usize, usize) = (3, 2);
/// Pixels to each of the font's.
const DOT: usize = 2;
/// Where slot 0 of line 0 is.
const ORIGIN: (usize, usize) = (40, 40);
const LEGEND_WIDTH: usize = 170;
/// Lines, and colour clocks, between two numbers on an axis.
const TICK: usize = 32;

pub fn picture(slots: &SlotMap, frame: u64) -> Image {
    let right = ORIGIN.0 + LINE_CLOCKS * SLOT.0;
    let (width, height) = (right + LEGEND_WIDTH, ORIGIN.1 + slots.lines().len() * SLOT.1 + 10);
    let mut canvas = Canvas(Image { width, height, pixels: vec![PAPER; width * height] });
    canvas.write((ORIGIN.0, 6), &format!("frame {frame}    colour clocks across    lines down"));
    for clock in (0..LINE_CLOCKS).step_by(TICK) {
        canvas.write((ORIGIN.0 + clock * SLOT.0, ORIGIN.1 - 14), &clock.to_string());
    }
    let mut counts = [0; OWNERS.len()];
    for (line, owners) in slots.lines().enumerate() {
        let y = ORIGIN.1 + line * SLOT.1;
        if line % TICK == 0 {
            canvas.write((8, y), &format!("{line:3}"));
        }
        for (clock, owner) in owners.iter().enumerate() {
            let index = OWNERS.iter().position(|(known, ..)| known == owner).unwrap_or(OWNERS.len() - 1);
            counts[index] += 1;
            canvas.fill((ORIGIN.0 + clock * SLOT.0, y), SLOT, OWNERS[index].2);
        }
    }
    let all: u32 = counts.iter().sum();
    for (row, ((_, name, colour), count)) in OWNERS.iter().zip(counts).enumerate() {
        let y = ORIGIN.1 + 22 * row;
        canvas.fill((right + 12, y), (14, 14), *colour);
        canvas.write(
            (right + 34, y + 2),
            &format!("{name:9}{:5.1}%", 100.0 * f64::from(count) / f64::from(all)),
        );
    }
    canvas.0
}

struct Canvas(Image);

impl Canvas {
    fn fill(&mut self, (x, y): (usize, usize), (width, height): (usize, usize), colour: Rgb) {
        for row in self.0.pixels.chunks_mut(self.0.width).skip(y).take(height) {
            row.iter_mut().skip(x).take(width).for_each(|pixel| *pixel = colour);
        }
    }

    fn write(&mut self, (x, y): (usize, usize), text: &str) {
        for (column, row) in lettering::pixels(text) {
            self.fill((x + column * DOT, y + row * DOT), (DOT, DOT), INK);
        }
    }
}
