//! Denise's registers, and what a line's writes make of them.

use std::ops::Range;

use super::RIGHT;
use super::sprites::{Sprites, Stamp};
use super::window::Window;
use crate::agnus::{Line, Write};
use crate::registers::*;

/// Pixels from the bus cycle of a write to `BPLCON2` to the first that it affects.
const PRIORITY_DELAY: usize = 4;

/// The position that the beam has when a bus cycle on colour clock `h` takes place.
pub fn position(h: u8) -> usize {
    2 * usize::from(h)
}

/// The registers that say how plane words become pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub bplcon0: u16,
    pub bplcon1: u16,
    pub bplcon2: u16,
    pub clxcon: u16,
}

impl Default for Mode {
    fn default() -> Self {
        Self { bplcon0: 0x0200, bplcon1: 0, bplcon2: 0, clxcon: 0 }
    }
}

impl Mode {
    #[inline]
    pub fn to_words(self) -> [u16; 4] {
        [self.bplcon0, self.bplcon1, self.bplcon2, self.clxcon]
    }

    pub fn is_hires(self) -> bool {
        self.bplcon0 & bplcon0::HIRES != 0
    }

    pub fn is_dual(self) -> bool {
        self.bplcon0 & bplcon0::DBLPF != 0
    }

    pub fn holds_and_modifies(self) -> bool {
        self.bplcon0 & (bplcon0::HOMOD | bplcon0::HIRES) == bplcon0::HOMOD
    }

    /// Asked for seven planes, Denise shows the six that she has.
    pub fn planes(self) -> usize {
        bplcon0::planes(self.bplcon0).min(6)
    }
}

/// A colour register's new value, and the position from which it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColourChange {
    pub x: u16,
    pub register: u16,
    pub colour: u16,
}

/// Everything but the plane words that decides a line's pixels and collisions.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub colours: [u16; 32],
    pub colour_changes: Vec<ColourChange>,
    pub mode: Mode,
    pub mode_changes: Vec<(usize, Mode)>,
    /// Where planes and sprites show: inside the window, once `BPL1DAT` has been written.
    pub open: Vec<Range<usize>>,
    pub stamps: Vec<Stamp>,
    /// The next line has this scene too, if it has no writes and its border ends here.
    lasts_with: Option<usize>,
}

impl Scene {
    /// Cuts the line where the mode changes.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, Mode)> {
        self.mode_changes.iter().copied().chain([(RIGHT, self.mode)]).scan(
            (0, self.mode),
            |(start, mode), (end, next)| {
                Some((std::mem::replace(start, end)..end, std::mem::replace(mode, next)))
            },
        )
    }

    /// The dots on which planes and sprites show, cut where the mode changes.
    pub fn shown(&self) -> impl Iterator<Item = (Range<usize>, Mode)> {
        let scale = self.scale();
        self.spans().flat_map(move |(span, mode)| {
            let pixels = self.open.iter().map(move |open| overlap(open, &span));
            pixels.map(move |pixels| (pixels.start * scale..pixels.end * scale, mode))
        })
    }

    /// Each mode that the line has.
    pub fn modes(&self) -> impl Iterator<Item = Mode> {
        std::iter::once(self.mode).chain(self.mode_changes.iter().map(|&(_, mode)| mode))
    }

    /// The most planes that the line shows.
    #[inline]
    pub fn planes(&self) -> usize {
        if self.open.is_empty() { 0 } else { self.modes().map(Mode::planes).fold(0, usize::max) }
    }

    /// How many dots the line needs for each lores pixel.
    #[inline]
    pub fn scale(&self) -> usize {
        1 + usize::from(!self.open.is_empty() && self.modes().any(Mode::is_hires))
    }
}

/// The part of `range` that is also in `other`.
#[inline]
pub fn overlap(range: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    let start = range.start.max(other.start);
    start..range.end.min(other.end).max(start)
}

/// The registers as they are between lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    colours: [u16; 32],
    mode: Mode,
    window: Window,
    sprites: Sprites,
}

impl Registers {
    pub fn begin_frame(&mut self, scene: &mut Scene) {
        self.window.begin_frame();
        scene.lasts_with = None;
    }

    /// Applies a line's writes, and makes `scene`, which describes the line before, describe this one.
    #[inline]
    pub fn play(&mut self, line: &Line, scene: &mut Scene) {
        let border_end = Window::border_end(line.loads.at());
        if !line.writes.is_empty() || scene.lasts_with != Some(border_end) {
            self.describe(&line.writes, border_end, scene);
        }
    }

    fn describe(&mut self, writes: &[Write], border_end: usize, scene: &mut Scene) {
        let was_open = self.window.is_open();
        (scene.colours, scene.mode) = (self.colours, self.mode);
        scene.colour_changes.clear();
        scene.mode_changes.clear();
        scene.open.clear();
        scene.stamps.clear();
        self.window.begin_line(border_end);
        for &write in writes {
            self.write(write, scene);
        }
        self.window.end_line(&mut scene.open);
        self.sprites.end_line(&mut scene.stamps);
        if scene.open.is_empty() {
            scene.stamps.clear();
        }
        scene.lasts_with = (writes.is_empty() && self.window.is_open() == was_open).then_some(border_end);
    }

    #[inline]
    fn write(&mut self, Write { h, register, value }: Write, scene: &mut Scene) {
        let (x, mut mode) = (position(h), self.mode);
        match register {
            COLOR00..=COLOR31 => {
                let change =
                    ColourChange { x: x as u16, register: (register - COLOR00) / 2, colour: value & 0xfff };
                self.colours[usize::from(change.register)] = change.colour;
                return scene.colour_changes.push(change);
            }
            SPR0POS..=SPR7DATB => return self.sprites.write(x, register, value, &mut scene.stamps),
            DIWSTRT | DIWSTOP => self.window.write(x, register, value, &mut scene.open),
            BPLCON0 => mode.bplcon0 = value,
            BPLCON1 => mode.bplcon1 = value,
            BPLCON2 => mode.bplcon2 = value,
            CLXCON => mode.clxcon = value,
            _ => {}
        }
        if mode != self.mode {
            self.mode = mode;
            let x = if register == BPLCON2 { x + PRIORITY_DELAY } else { x };
            let earliest = scene.mode_changes.last().map_or(0, |&(x, _)| x);
            scene.mode_changes.push((x.max(earliest), mode));
        }
    }
}
