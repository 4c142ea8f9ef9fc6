//! Turns colour registers into colours: plainly, at half brightness, or by hold-and-modify.

use std::ops::Range;

use super::picture::Dot;
use super::priority::SPRITE;
use super::scene::{ColourChange, Scene, overlap};
use super::shifter::Dots;
use super::{LEFT, RIGHT};
use crate::agnus::LINE_CLOCKS;

/// The position at which Agnus starts her next line.
const TAIL_START: usize = 2 * LINE_CLOCKS;
const TAIL_PIXELS: usize = RIGHT - TAIL_START;

/// Stands in place of a register for a colour that hold-and-modify made.
const MODIFIED: u8 = 0xff;

/// By the six bits of hold-and-modify: the part of the colour that stays, and the gun that is new.
const HELD_GUNS: [u16; 64] = modifications().0;
const NEW_GUN: [u16; 64] = modifications().1;

const fn modifications() -> ([u16; 64], [u16; 64]) {
    let (mut held, mut new, mut code) = ([0; 64], [0; 64], 16);
    while code < 64 {
        let gun = [0, 8, 4][code / 16 - 1];
        (held[code], new[code]) = (!(15 << gun), (code as u16 % 16) << gun);
        code += 1;
    }
    (held, new)
}

/// The 32 colours, then each at half its brightness.
struct Palette([u16; 64]);

impl Palette {
    fn new(colours: &[u16; 32]) -> Self {
        let mut palette = [0; 64];
        palette[..32].copy_from_slice(colours);
        palette[32..].copy_from_slice(&colours.map(halved));
        Self(palette)
    }

    #[inline]
    fn change(&mut self, ColourChange { register, colour, .. }: ColourChange) {
        let register = usize::from(register % 32);
        (self.0[register], self.0[32 + register]) = (colour, halved(colour));
    }

    #[inline]
    fn colour(&self, register: u8) -> u16 {
        self.0[usize::from(register % 64)]
    }

    #[inline(always)]
    fn look_up(&self, registers: &[u8], dots: &mut [Dot]) {
        // A copper that never pauses changes a colour every eight pixels.
        if registers.len() == 8 {
            self.look_up_blocks::<8>(registers, dots);
        } else {
            let (registers, dots) = self.look_up_blocks::<16>(registers, dots);
            self.look_up_blocks::<1>(registers, dots);
        }
    }

    /// Gives back what does not fill a block.
    #[inline(always)]
    fn look_up_blocks<'a, const N: usize>(
        &self,
        registers: &'a [u8],
        dots: &'a mut [Dot],
    ) -> (&'a [u8], &'a mut [Dot]) {
        let dot = |register: u8| self.colour(register).to_le_bytes();
        let ((blocks, rest), (dot_blocks, dots)) = (registers.as_chunks::<N>(), dots.as_chunks_mut::<N>());
        for (dots, block) in dot_blocks.iter_mut().zip(blocks) {
            // Most of most pictures is flat colour.
            if *block == [block[0]; N] {
                *dots = [dot(block[0]); N];
            } else {
                dots.iter_mut().zip(block).for_each(|(place, &register)| *place = dot(register));
            }
        }
        (rest, dots)
    }

    /// The two highest planes say whether the other four are a register, or the blue, red or green of
    /// the colour that is otherwise held from the dot before.
    #[inline(never)]
    fn hold_and_modify(&self, mut held: u16, planes: &[u8], dots: &mut [Dot]) -> u16 {
        let mut new_bits = NEW_GUN;
        new_bits[..16].copy_from_slice(&self.0[..16]);
        for (dot, code) in dots.iter_mut().zip(planes.iter().map(|&planes| usize::from(planes % 64))) {
            held = held & HELD_GUNS[code] | new_bits[code];
            *dot = held.to_le_bytes();
        }
        held
    }

    fn paint_sprites(&self, registers: &[u8], dots: &mut [Dot]) {
        for (dot, &register) in dots.iter_mut().zip(registers).filter(|&(_, register)| register & SPRITE != 0)
        {
            *dot = self.colour(register).to_le_bytes();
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
    let mut changes = scene.colour_changes.iter();
    while start < range.end {
        let change = changes.next();
        let end = change.map_or(range.end, |change| range.end.min(change.x.into()));
        if end > start {
            paint(start..end, &palette);
            start = end;
        }
        if let Some(&change) = change {
            palette.change(change);
        }
    }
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
    let dots_of = |pixels: &Range<usize>| pixels.start * scale..pixels.end * scale;
    for (span, mode) in scene.spans() {
        if mode.holds_and_modifies() && scene.open.first().is_some_and(|open| open.start < LEFT) {
            // The colour that enters the picture was made further left.
            for_each_stretch(scene, overlap(&span, &(0..LEFT)), |stretch, palette| {
                held = palette.hold_and_modify(
                    held,
                    &planes[dots_of(&stretch)],
                    &mut [Dot::default(); 2 * LEFT],
                );
            });
        }
        let span = overlap(&span, &(LEFT..RIGHT));
        let in_row = |pixels: &Range<usize>| dots_of(&(pixels.start - LEFT..pixels.end - LEFT));
        if !mode.holds_and_modifies() {
            let registers = &registers[dots_of(&(LEFT..RIGHT))][..row.len()];
            for_each_stretch(scene, span.clone(), |stretch, palette| {
                palette.look_up(&registers[in_row(&stretch)], &mut row[in_row(&stretch)]);
            });
            let painted = row.get(in_row(&span)).unwrap_or_default();
            held = painted.last().map_or(held, |&dot| u16::from_le_bytes(dot));
            continue;
        }
        for_each_stretch(scene, span, |stretch, palette| {
            let (from, dots) = (dots_of(&stretch), &mut row[in_row(&stretch)]);
            held = palette.hold_and_modify(held, &planes[from.clone()], dots);
            if !scene.stamps.is_empty() {
                palette.paint_sprites(&registers[from], dots);
            }
            for dot in dots_of(&overlap(&stretch, &(TAIL_START..RIGHT))) {
                if planes[dot] >= 16 && registers[dot] & SPRITE == 0 {
                    registers[dot] = MODIFIED;
                }
            }
        });
    }
    let mut tail = Tail::default();
    tail.0[..TAIL_PIXELS * scale].copy_from_slice(&registers[dots_of(&(TAIL_START..RIGHT))]);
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
