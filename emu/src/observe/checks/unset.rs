//! `unset-register`: what the picture depends on and the program left as the system had it.

use super::log::{LASTING_FRAMES, Log};
use super::shadow::Shadow;
use super::sprites::Sprites;
use crate::agnus::Line;
use crate::agnus::blitter::A;
use crate::observe::context::Context;
use crate::observe::{Blit, Dma, Fault, Finding};
use crate::registers::bplcon0::{self, DBLPF, HOMOD};
use crate::registers::{
    BLTAFWM, BLTALWM, BLTAMOD, BLTBMOD, BLTCMOD, BLTCON0, BLTCON1, BLTDMOD, BLTSIZE, BPL1MOD, BPL2MOD,
    BPLCON0, BPLCON1, BPLCON2, COLOR00, DDFSTOP, DDFSTRT, DIWSTOP, DIWSTRT,
};

/// After the first frames, pixels are looked at on one line in this many, another one in each frame.
const SAMPLING: u64 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Unset {
    /// A bit for each register that the program has written, or that has been reported.
    settled: [u64; 4],
    /// When this frame first had a bitplane or a sprite to show.
    shown_at: Option<u64>,
    /// How many frames have had one, up to 255.
    pub frames_shown: u8,
    /// A bit for each plane that this frame has fetched.
    planes: u8,
    /// A bit for each colour register that a pixel has used.
    colours: u32,
    /// A playfield has had a pixel set.
    has_ink: bool,
    /// Two things have been on top of each other.
    has_overlap: bool,
    /// The DMACON writes that turned on bitplanes and sprites.
    pub planes_enabled_at: Option<u32>,
    pub sprites_enabled_at: Option<u32>,
}

impl Unset {
    #[inline]
    pub fn settle(&mut self, register: u16) {
        self.settled[usize::from(register >> 7) & 3] |= 1 << (register >> 1 & 63);
    }

    fn is_settled(&self, register: u16) -> bool {
        self.settled[usize::from(register >> 7) & 3] >> (register >> 1 & 63) & 1 != 0
    }

    pub fn plane_fetched(&mut self, plane: usize) {
        self.planes |= 1 << plane;
    }

    /// A line with a bitplane or an armed sprite has ended.
    #[inline]
    pub fn line_shown(
        &mut self,
        context: &Context,
        shadow: &Shadow,
        sprites: &Sprites,
        line: &Line,
        now: u64,
    ) {
        self.shown_at.get_or_insert(now);
        let is_sampled = (u64::from(line.v) + 5 * context.clock.frame).is_multiple_of(SAMPLING);
        if is_sampled || self.frames_shown < LASTING_FRAMES {
            self.look_at(shadow, sprites, line);
        }
    }

    #[inline(never)]
    fn look_at(&mut self, shadow: &Shadow, sprites: &Sprites, line: &Line) {
        let (mode, loads) = (shadow.value(BPLCON0), &line.loads);
        if loads.at().is_empty() {
            return;
        }
        let depth = bplcon0::planes(mode).min(6);
        // The colour registers are the first half of the last word.
        let wanted = !(self.settled[3] as u32 | self.colours);
        let planes: [_; 6] = std::array::from_fn(|plane| loads.words(plane));
        let playfield_colours = u32::MAX >> (32 - (1 << (depth + usize::from(mode & DBLPF != 0)).min(5)));
        // Odd and even planes that scroll apart do not meet as they were fetched.
        let scroll = shadow.value(BPLCON1);
        let is_skewed = mode & DBLPF == 0 && depth > 1 && (scroll ^ scroll >> 4) & 0xf != 0;
        let playfield_colours = if is_skewed { 0 } else { playfield_colours };
        let columns = shadow.window().1;
        let is_curious = wanted & playfield_colours != 0 || !self.has_ink && !self.is_settled(BPLCON1);
        let may_overlap = !self.has_overlap && !self.is_settled(BPLCON2);
        for (index, &h) in loads.at().iter().enumerate().take_while(|_| is_curious || may_overlap) {
            let words = planes.map(|words| u16::from_be_bytes(words[index]));
            let ink = words[..depth].iter().fold(0, |ink, word| ink | word);
            // Only words that lie wholly in the window are sure to show.
            let left = 2 * u16::from(h) + 3;
            if ink == 0 || left < columns.start || left + 16 + (scroll & 0xf) > columns.end {
                continue;
            }
            self.has_ink = true;
            let mut showing = (0..8).filter(|sprite| sprites.showing >> sprite & 1 != 0);
            self.has_overlap |= may_overlap
                && (mode & DBLPF != 0 && depth > 1
                    || showing.any(|sprite| sprites.appearance(sprite).0.abs_diff(2 * u16::from(h)) < 12));
            self.colours |= playfield(mode, &words[..depth], wanted & playfield_colours);
        }
        let shows = |sprite: &usize| {
            sprites.showing >> sprite & 1 != 0 && columns.contains(&sprites.appearance(*sprite).0)
        };
        for sprite in (0..8).filter(shows).take_while(|_| wanted >> 16 != 0) {
            let ((_, even, _), (_, odd, attached)) =
                (sprites.appearance(sprite & 6), sprites.appearance(sprite | 1));
            self.colours |= match attached {
                true => (values(&[even[0], even[1], odd[0], odd[1]], wanted >> 16) & !1) << 16,
                false => (values(&[even, odd][sprite & 1], 0b1110)) << (16 + sprite / 2 * 4),
            };
        }
    }

    pub fn blit_started(&mut self, context: &Context, log: &mut Log, shadow: &Shadow, blit: &Blit, now: u64) {
        let Some(author) = shadow.get(BLTSIZE).by.filter(|_| !blit.is_line()) else { return };
        let channels = (0..4).filter(|&channel| blit.uses(channel));
        let pointers = channels.clone().map(|channel| Dma::Blitter(channel).pointer_register());
        let modulos = channels.filter(|_| blit.height > 1).map(|it| [BLTAMOD, BLTBMOD, BLTCMOD, BLTDMOD][it]);
        let masks = [BLTAFWM, BLTALWM].into_iter().filter(|_| blit.uses(A));
        let needed = [BLTCON0, BLTCON1].into_iter().chain(masks).chain(pointers).chain(modulos);
        if let Some(registers) = self.missing(needed) {
            registers.iter().for_each(|&register| self.settle(register));
            log.report(Finding::by(context, Fault::Unset { registers }, author, now));
        }
    }

    pub fn frame_finished(&mut self, context: &Context, log: &mut Log, shadow: &Shadow, sprites: &Sprites) {
        let planes = std::mem::take(&mut self.planes);
        let Some(now) = self.shown_at.take() else { return };
        self.frames_shown = self.frames_shown.saturating_add(1);
        let mode_set_at = shadow.get(BPLCON0).by.map(|by| by.address());
        let Self { planes_enabled_at, sprites_enabled_at, .. } = *self;
        let Some(display_at) = planes_enabled_at.or(mode_set_at).or(sprites_enabled_at) else { return };
        let needs = |needed: bool, register: u16| needed.then_some(register);
        let display = [
            Some(DIWSTRT),
            Some(DIWSTOP),
            needs(planes != 0, DDFSTRT),
            needs(planes != 0, DDFSTOP),
            Some(BPLCON0),
            needs(self.has_ink, BPLCON1),
            needs(self.has_overlap, BPLCON2),
            needs(planes != 0, BPL1MOD),
            needs(planes > 1, BPL2MOD),
        ];
        let ones = |bits: u32| (0..32).filter(move |bit| bits >> bit & 1 != 0);
        let plane_pointers = ones(planes.into()).map(|plane| Dma::Plane(plane).pointer_register());
        let sprite_pointers =
            ones(sprites.fetched.into()).map(|sprite| Dma::Sprite(sprite).pointer_register());
        let colours = ones(self.colours | u32::from(planes != 0)).map(|colour| COLOR00 + 2 * colour as u16);
        let groups = [
            (self.missing(display.into_iter().flatten().chain(plane_pointers)), display_at),
            (self.missing(sprite_pointers), sprites_enabled_at.unwrap_or(display_at)),
            (self.missing(colours), mode_set_at.unwrap_or(display_at)),
        ];
        for (registers, blamed) in groups {
            if let Some(registers) = registers
                && log.suspect(Finding::new(
                    context,
                    Fault::Unset { registers: registers.clone() },
                    blamed,
                    now,
                ))
            {
                registers.iter().for_each(|&register| self.settle(register));
            }
        }
    }

    fn missing(&self, needed: impl Iterator<Item = u16>) -> Option<Vec<u16>> {
        let missing: Vec<u16> = needed.filter(|&register| !self.is_settled(register)).collect();
        (!missing.is_empty()).then_some(missing)
    }
}

/// Which of the `wanted` colour registers sixteen pixels of a playfield use, as a bit for each.
fn playfield(mode: u16, words: &[u16], wanted: u32) -> u32 {
    let word = |plane: usize| words.get(plane).copied().unwrap_or(0);
    if mode & DBLPF != 0 {
        values(&[0, 2, 4].map(word), wanted) | (values(&[1, 3, 5].map(word), wanted >> 8) & !1) << 8
    } else if mode & HOMOD != 0 {
        // A pixel with either of the top planes set modifies the one before it.
        values(&[word(0), word(1), word(2), word(3), word(4) | word(5)], wanted & 0xffff)
    } else {
        values(&words[..words.len().min(5)], wanted)
    }
}

/// Which of the `wanted` values occur among sixteen pixels of up to five planes, as a bit for each.
fn values(planes: &[u16], wanted: u32) -> u32 {
    let occurs = |value: &u32| {
        let matching = |(plane, &word): (usize, &u16)| if value >> plane & 1 != 0 { word } else { !word };
        planes.iter().enumerate().map(matching).fold(u16::MAX, |pixels, word| pixels & word) != 0
    };
    (0..1 << planes.len())
        .filter(|value| wanted >> value & 1 != 0)
        .filter(occurs)
        .map(|value| 1 << value)
        .sum()
}
