//! Collision detection, for `CLXDAT`.

use super::scene::{Mode, Scene, overlap};
use super::shifter::Dots;
use super::sprites::{PAIR, SpriteLayer};

const ODD_PLANES: u8 = 0b01_0101;
const EVEN_PLANES: u8 = 0b10_1010;

/// The bit of `CLXDAT` for odd planes on even planes.
const PLAYFIELDS: u16 = 1;
/// Where the bits start for the four pairs of sprites on the odd planes, and on the even planes.
const ON_ODD: u16 = 1;
const ON_EVEN: u16 = 5;
/// Where the bits start for each pair on the pairs after it.
const ON_PAIR: [u16; 3] = [9, 12, 14];

/// One bit for each pair that has any bit in a sprite dot.
fn pairs_in(bits: u16) -> u16 {
    (0..4).map(|pair| u16::from(bits >> (4 * pair) & PAIR != 0) << pair).sum()
}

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

    /// The collisions of the sprites on some dots.
    fn sprites_on(self, planes: &[u8], sprite_dots: &[u16]) -> u16 {
        // With one playfield, the odd planes match only where the even ones do too.
        let odd_planes = if self.is_dual { ODD_PLANES } else { ODD_PLANES | EVEN_PLANES };
        let (mut on_odd, mut on_even, mut on_pair) = (0, 0, [0; 3]);
        for (&planes, &bits) in planes.iter().zip(sprite_dots) {
            let bits = bits & self.enabled_sprites;
            let bits_if = |meets: bool| if meets { bits } else { 0 };
            on_odd |= bits_if(self.mismatch(planes) & odd_planes == 0);
            on_even |= bits_if(self.mismatch(planes) & EVEN_PLANES == 0);
            for (pair, on_pair) in on_pair.iter_mut().enumerate() {
                *on_pair |= bits_if(bits & PAIR << (4 * pair) != 0);
            }
        }
        let among_pairs: u16 =
            (0..3).map(|pair| pairs_in(on_pair[pair]) >> (pair + 1) << ON_PAIR[pair]).sum();
        pairs_in(on_odd) << ON_ODD | pairs_in(on_even) << ON_EVEN | among_pairs
    }
}

/// Whether a line could set a bit that `clxdat` lacks.
#[inline]
pub fn can_add_to(clxdat: u16, scene: &Scene) -> bool {
    !scene.stamps.is_empty() || clxdat & PLAYFIELDS == 0 && !scene.open.is_empty()
}

/// The collisions of one line.
pub fn detect(scene: &Scene, planes: &Dots, sprites: &SpriteLayer) -> u16 {
    let mut found = 0;
    for (shown, mode) in scene.shown() {
        let rules = Rules::of(mode);
        let any_match =
            |dots: &[u8]| dots.iter().fold(false, |any, &planes| any | (rules.mismatch(planes) == 0));
        if rules.enabled_planes == 0 && !shown.is_empty() || any_match(&planes[shown.clone()]) {
            found |= PLAYFIELDS;
        }
        for covered in sprites.covered.iter().map(|covered| overlap(covered, &shown)) {
            found |= rules.sprites_on(&planes[covered.clone()], &sprites.bits[covered]);
        }
    }
    found
}
