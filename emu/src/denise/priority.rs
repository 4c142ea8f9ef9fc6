//! Chooses the colour register of each dot from the playfields, the sprites and the border.

use super::scene::{Mode, Scene, overlap};
use super::shifter::Dots;
use super::sprites::SpriteLayer;

/// Marks a dot that is not the playfield's, so that hold-and-modify passes under it.
pub const SPRITE: u8 = 0x40;
pub const BORDER: u8 = 0x80;

/// Pixels from the bus cycle of a write to `BPLCON0` or `BPLCON2` to the first that it affects.
pub const MODE_DELAY: isize = 2;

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

fn show_playfields(mode: Mode, planes: &[u8], registers: &mut [u8]) {
    let [first_is_valid, second_is_valid] = priority_codes(mode).map(|code| code <= BEHIND_SPRITES);
    let dots = registers.iter_mut().zip(planes);
    if mode.is_dual() {
        let second_in_front = mode.bplcon2 & PF2PRI != 0;
        // A playfield with a forbidden code still covers the other, but in the background colour.
        let masks = [first_is_valid, second_is_valid].map(|valid| if valid { 0xff } else { 0 });
        for (register, &planes) in dots {
            let [first, second] = split(planes);
            let second_shows = (second != 0) & (second_in_front | (first == 0));
            *register = if second_shows { (8 + second) & masks[1] } else { first & masks[0] };
        }
    } else if second_is_valid || mode.holds_and_modifies() {
        registers.copy_from_slice(planes);
    } else {
        // With a forbidden code, the fifth plane hides the four below it.
        dots.for_each(|(register, &planes)| {
            *register = if planes & PLANE_5 != 0 { planes & !15 } else { planes }
        });
    }
}

#[inline]
fn hides(mode: Mode, planes: u8, pair: u16) -> bool {
    let [first_code, second_code] = priority_codes(mode);
    let [first, second] = if mode.is_dual() { split(planes) } else { [0, planes] };
    first != 0 && pair >= first_code || second != 0 && pair >= second_code
}

/// Fills `registers` for the whole line.
pub fn resolve(scene: &Scene, planes: &Dots, sprites: &SpriteLayer, registers: &mut Dots) {
    let scale = scene.scale();
    registers.fill(BORDER);
    for (span, mode) in scene.spans(MODE_DELAY) {
        for shown in scene.open.iter().map(|open| overlap(open, &span)) {
            let dots = shown.start * scale..shown.end * scale;
            show_playfields(mode, &planes[dots.clone()], &mut registers[dots]);
            for x in sprites.covered.iter().flat_map(|covered| overlap(covered, &shown)) {
                let Some((pair, register)) = sprites.dots[x].front() else { continue };
                for dot in (x * scale..(x + 1) * scale).filter(|&dot| !hides(mode, planes[dot], pair)) {
                    registers[dot] = SPRITE | register;
                }
            }
        }
    }
}
