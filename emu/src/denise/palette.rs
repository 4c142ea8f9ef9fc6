//! Turns colour registers into colours: plainly, at half brightness, or by hold-and-modify.

use std::ops::Range;

use super::picture::Dot;
use super::priority::{BORDER, SPRITE, dual_register};
use super::scene::{ColourChange, Mode, Scene, overlap};
use super::shifter::Dots;
use super::{LEFT, RIGHT};
use crate::agnus::LINE_CLOCKS;

/// The position at which Agnus starts her next line.
const TAIL_START: usize = 2 * LINE_CLOCKS;
const TAIL_PIXELS: usize = RIGHT - TAIL_START;

/// Stands in place of a register for a colour that hold-and-modify made.
const MODIFIED: u8 = 0xff;

/// The 32 colours, then each at half its brightness.
struct Palette([u16; 64]);

impl Palette {
    fn new(colours: &[u16; 32]) -> Self {
        let mut palette = [0; 64];
        palette[..32].copy_from_slice(colours);
        palette[32..].copy_from_slice(&colours.map(halved));
        Self(palette)
    }

    fn change(&mut self, ColourChange { register, colour, .. }: ColourChange) {
        let register = usize::from(register % 32);
        (self.0[register], self.0[32 + register]) = (colour, halved(colour));
    }

    #[inline]
    fn colour(&self, register: u8) -> u16 {
        self.0[usize::from(register % 64)]
    }

    fn look_up(&self, registers: &[u8], dots: &mut [Dot]) {
        for (dot, &register) in dots.iter_mut().zip(registers) {
            *dot = self.colour(register).to_le_bytes();
        }
    }

    /// The two highest planes say whether the other four are a register, or the blue, red or green of
    /// the colour that is otherwise held from the dot before.
    fn hold_and_modify(
        &self,
        mode: Mode,
        held: &mut u16,
        planes: &[u8],
        registers: &mut [u8],
        dots: &mut [Dot],
    ) {
        const KEPT: [u16; 4] = [0, 0xff0, 0x0ff, 0xf0f];
        const GUN: [u16; 4] = [0, 0x001, 0x100, 0x010];
        for ((dot, register), &planes) in dots.iter_mut().zip(registers).zip(planes) {
            let planes = if *register == BORDER { 0 } else { planes };
            let low = if mode.is_dual() { dual_register(mode, planes) } else { planes & 15 };
            let control = usize::from(planes >> 4 & 3);
            let from_register = if control == 0 { self.colour(low) } else { 0 };
            *held = *held & KEPT[control] | (u16::from(low) * GUN[control]) | from_register;
            *dot = if *register & SPRITE != 0 { self.colour(*register) } else { *held }.to_le_bytes();
            if control != 0 && *register & SPRITE == 0 {
                *register = MODIFIED;
            }
        }
    }
}

fn halved(colour: u16) -> u16 {
    colour >> 1 & 0x777
}

/// Calls `paint` for each stretch of `range` that has no change of colour in it.
#[inline]
fn for_each_stretch(scene: &Scene, range: Range<usize>, mut paint: impl FnMut(Range<usize>, &Palette)) {
    let (mut palette, mut start) = (Palette::new(&scene.colours), range.start);
    for &change in scene.colour_changes.iter().take_while(|change| usize::from(change.x) < range.end) {
        if usize::from(change.x) > start {
            paint(start..change.x.into(), &palette);
            start = change.x.into();
        }
        palette.change(change);
    }
    paint(start..range.end, &palette);
}

/// Paints a row that is all border.
pub fn paint_border(scene: &Scene, row: &mut [Dot]) -> Tail {
    for_each_stretch(scene, LEFT..RIGHT, |stretch, palette| {
        row[stretch.start - LEFT..stretch.end - LEFT].fill(palette.colour(0).to_le_bytes());
    });
    Tail::default()
}

/// Paints a row, at `scene.scale()` dots a pixel.
pub fn paint(scene: &Scene, planes: &Dots, registers: &mut Dots, row: &mut [Dot]) -> Tail {
    let (scale, mut held) = (scene.scale(), scene.colours[0]);
    for (span, mode) in scene.spans() {
        if mode.holds_and_modifies() && scene.open.first().is_some_and(|open| open.start < LEFT) {
            // The colour that enters the picture was made further left.
            for_each_stretch(scene, overlap(&span, &(0..LEFT)), |stretch, palette| {
                let (from, unseen) =
                    (stretch.start * scale..stretch.end * scale, &mut [Dot::default(); 2 * LEFT]);
                palette.hold_and_modify(mode, &mut held, &planes[from.clone()], &mut registers[from], unseen);
            });
        }
        for_each_stretch(scene, overlap(&span, &(LEFT..RIGHT)), |stretch, palette| {
            let from = stretch.start * scale..stretch.end * scale;
            let dots = &mut row[from.start - LEFT * scale..from.end - LEFT * scale];
            if mode.holds_and_modifies() {
                palette.hold_and_modify(mode, &mut held, &planes[from.clone()], &mut registers[from], dots);
            } else {
                palette.look_up(&registers[from], dots);
                held = dots.last().map_or(held, |&dot| u16::from_le_bytes(dot));
            }
        });
    }
    let mut tail = Tail::default();
    tail.0[..TAIL_PIXELS * scale].copy_from_slice(&registers[TAIL_START * scale..RIGHT * scale]);
    tail
}

/// The colour registers of the dots that a row shows after Agnus has begun the next line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tail([u8; 2 * TAIL_PIXELS]);

impl Tail {
    /// Whether the start of `scene` changes a colour in time for the row above.
    pub fn is_recoloured_by(scene: &Scene) -> bool {
        scene.colour_changes.first().is_some_and(|change| usize::from(change.x) < TAIL_PIXELS)
    }

    /// Paints the end of `row` in the colours that the next line, `scene`, starts with.
    pub fn repaint(&self, scene: &Scene, row: &mut [Dot]) {
        let scale = row.len() / (RIGHT - LEFT);
        let tail = &mut row[(TAIL_START - LEFT) * scale..];
        for_each_stretch(scene, 0..TAIL_PIXELS, |stretch, palette| {
            for dot in (stretch.start * scale..stretch.end * scale).filter(|&dot| self.0[dot] != MODIFIED) {
                tail[dot] = palette.colour(self.0[dot]).to_le_bytes();
            }
        });
    }
}
