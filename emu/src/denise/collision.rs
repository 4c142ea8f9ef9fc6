//! Collision detection, for `CLXDAT`.

use super::scene::{Mode, Scene, overlap};
use super::shifter::Dots;
use super::sprites::SpriteLayer;

const ODD_PLANES: u8 = 0b01_0101;
const EVEN_PLANES: u8 = 0b10_1010;

/// The bit of `CLXDAT` for odd planes on even planes.
const PLAYFIELDS: u16 = 1;
/// The bit of `CLXDAT` for the first pair of sprites on the odd planes; the other pairs follow.
const FIRST_ON_ODD: u16 = 1;
const FIRST_ON_EVEN: u16 = 5;

/// The bits of `CLXDAT` for each set of sprite pairs that meet.
const AMONG_PAIRS: [u16; 16] = {
    const MEETINGS: [usize; 6] = [0b0011, 0b0101, 0b1001, 0b0110, 0b1010, 0b1100];
    let (mut table, mut index) = ([0; 16], 0);
    while index < 16 * 6 {
        let (pairs, meeting) = (index / 6, index % 6);
        if pairs & MEETINGS[meeting] == MEETINGS[meeting] {
            table[pairs] |= 1 << (9 + meeting);
        }
        index += 1;
    }
    table
};

/// What `CLXCON` asks for.
#[derive(Clone, Copy)]
struct Rules {
    enabled_planes: u8,
    match_values: u8,
    /// The bits of a sprite dot that count: those of even sprites, and of the odd ones enabled.
    enabled_sprites: u16,
    is_dual: bool,
}

impl Rules {
    fn of(mode: Mode) -> Self {
        let odd_sprites: u16 =
            (0..4).map(|pair| ((mode.clxcon >> (12 + pair) & 1) * 0xc) << (4 * pair)).sum();
        Self {
            enabled_planes: (mode.clxcon >> 6) as u8 & 63,
            match_values: mode.clxcon as u8 & 63,
            enabled_sprites: 0x3333 | odd_sprites,
            is_dual: mode.is_dual(),
        }
    }

    #[inline]
    fn mismatch(self, planes: u8) -> u8 {
        (planes ^ self.match_values) & self.enabled_planes
    }

    #[inline]
    fn sprites_on(self, planes: u8, sprite_bits: u16) -> u16 {
        let bits = sprite_bits & self.enabled_sprites;
        let pairs: u16 = (0..4).map(|pair| u16::from(bits >> (4 * pair) & 15 != 0) << pair).sum();
        let even = self.mismatch(planes) & EVEN_PLANES == 0;
        // With one playfield, the odd planes match only where the even ones do too.
        let odd = self.mismatch(planes) & ODD_PLANES == 0 && (even || self.is_dual);
        let playfields = u16::from(odd) << FIRST_ON_ODD | u16::from(even) << FIRST_ON_EVEN;
        AMONG_PAIRS[usize::from(pairs)] | (pairs * playfields)
    }
}

/// Whether a line could set a bit that `clxdat` lacks.
#[inline]
pub fn can_add_to(clxdat: u16, scene: &Scene) -> bool {
    !scene.stamps.is_empty() || clxdat & PLAYFIELDS == 0 && !scene.open.is_empty()
}

/// The collisions of one line.
pub fn detect(scene: &Scene, planes: &Dots, sprites: &SpriteLayer) -> u16 {
    let (scale, mut found) = (scene.scale(), 0);
    for (span, mode) in scene.spans() {
        let rules = Rules::of(mode);
        for shown in scene.open.iter().map(|open| overlap(open, &span)) {
            let dots = &planes[shown.start * scale..shown.end * scale];
            if dots.iter().fold(false, |any, &planes| any | (rules.mismatch(planes) == 0)) {
                found |= PLAYFIELDS;
            }
            for x in sprites.covered.iter().flat_map(|covered| overlap(covered, &shown)) {
                for &planes in &planes[x * scale..(x + 1) * scale] {
                    found |= rules.sprites_on(planes, sprites.dots[x].bits);
                }
            }
        }
    }
    found
}
