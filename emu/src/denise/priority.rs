//! Chooses the colour register of each dot from the playfields, the sprites and the border.

use std::hint::select_unpredictable;

use super::RIGHT;
use super::scene::{Mode, Scene, overlap};
use super::shifter::Dots;
use super::sprites::{self, SpriteLayer};

/// Marks a sprite's dot, so that hold-and-modify can pass under it.
pub const SPRITE: u8 = 0x40;

/// The bit of `BPLCON2` that puts the second playfield in front of the first.
const PF2PRI: u16 = 0x0040;
/// The last priority code that the manual allows: the playfield is behind all sprites.
const BEHIND_SPRITES: u16 = 4;
const PLANE_5: u8 = 0x10;

/// The first pair of sprites that each playfield hides.
fn priority_codes(mode: Mode) -> [u16; 2] {
    [mode.bplcon2 & 7, mode.bplcon2 >> 3 & 7]
}

/// The three bits of each of two playfields.
#[inline]
fn split(planes: u8) -> [u8; 2] {
    [planes, planes >> 1].map(|bits| bits & 1 | bits >> 1 & 2 | bits >> 2 & 4)
}

/// Which of two playfields shows: false for the first, which includes the background.
#[inline]
fn second_shows(mode: Mode, [first, second]: [u8; 2]) -> bool {
    (second != 0) & ((mode.bplcon2 & PF2PRI != 0) | (first == 0))
}

/// The colour register of two playfields. One with a forbidden priority shows the background colour.
#[inline]
fn dual_register(mode: Mode, planes: u8) -> u8 {
    let masks = priority_codes(mode).map(|code| if code <= BEHIND_SPRITES { 0xff } else { 0 });
    let [first, second] = split(planes);
    if second_shows(mode, [first, second]) { (8 + second) & masks[1] } else { first & masks[0] }
}

fn show_playfields(mode: Mode, planes: &[u8], registers: &mut [u8]) {
    let dots = registers.iter_mut().zip(planes);
    if mode.is_dual() {
        dots.for_each(|(register, &planes)| *register = dual_register(mode, planes));
    } else if priority_codes(mode)[1] <= BEHIND_SPRITES || mode.holds_and_modifies() {
        registers.copy_from_slice(planes);
    } else {
        // With a forbidden code, the fifth plane hides the four below it.
        dots.for_each(|(register, &planes)| {
            *register = if planes & PLANE_5 != 0 { planes & !15 } else { planes }
        });
    }
}

/// A sprite competes only with the playfield that shows. A single playfield counts as the second.
#[inline]
fn hides(mode: Mode, planes: u8, pair: u16) -> bool {
    let playfield = usize::from(!mode.is_dual() || second_shows(mode, split(planes)));
    (planes != 0) & (pair >= priority_codes(mode)[playfield])
}

/// Fills `registers` for the whole line, and leaves in `planes` what hold-and-modify is to see.
pub fn resolve(scene: &Scene, planes: &mut Dots, layer: &SpriteLayer, registers: &mut Dots) {
    let end = RIGHT * scene.scale();
    registers[..end].fill(0);
    let (mut border_start, holds) = (0, scene.modes().any(Mode::holds_and_modifies));
    for (shown, mode) in scene.shown().filter(|(shown, _)| !shown.is_empty()) {
        if holds {
            planes[std::mem::replace(&mut border_start, shown.end)..shown.start].fill(0);
        }
        show_playfields(mode, &planes[shown.clone()], &mut registers[shown.clone()]);
        for covered in layer.covered.iter().map(|covered| overlap(covered, &shown)) {
            let sprite_dots = layer.bits[covered.clone()].iter().zip(&layer.attached[covered.clone()]);
            let dots = registers[covered.clone()].iter_mut().zip(&planes[covered]);
            for ((register, &planes), (&bits, &attached)) in dots.zip(sprite_dots) {
                let (pair, colour) = sprites::front(bits, attached);
                let shows = (bits != 0) & !hides(mode, planes, pair);
                *register = select_unpredictable(shows, SPRITE | colour, *register);
            }
        }
        if mode.holds_and_modifies() && mode.is_dual() {
            planes[shown]
                .iter_mut()
                .for_each(|planes| *planes = *planes & !15 | dual_register(mode, *planes));
        }
    }
    if holds {
        planes[border_start..end].fill(0);
    }
}
