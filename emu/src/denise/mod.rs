//! Denise: turns plane words, sprites and colours into pixels, and detects collisions.
//!
//! Nothing that Denise does reaches the bus except `CLXDAT`, so she works a line at a time. The
//! register writes of a [`Line`] are played into a `Scene`: all that the line's pixels depend on, and
//! nothing else. If the same line had the same scene when it was last drawn, its row and its collisions
//! stand. Otherwise the scene goes through the stages of the chip, each in spans between the writes
//! that concern it: `shifter`, `collision`, `priority` and `palette`.
//!
//! Horizontal positions are in the units of `DIWSTRT`: lores pixels, two to a colour clock. Denise's
//! line ends after Agnus's does, so the last pixels of a row take colours written on the next line.

mod canvas;
mod collision;
mod palette;
mod picture;
mod priority;
mod record;
mod scene;
mod shifter;
mod sprites;
#[cfg(test)]
mod tests;
mod window;

use canvas::Canvas;
pub use picture::Picture;
use scene::{Registers, Scene};

use crate::agnus::Line;

/// The first line that is not blanked.
const TOP: usize = 26;
/// The position of the picture's first pixel.
const LEFT: usize = 0x51;
/// The position after the picture's last pixel.
const RIGHT: usize = LEFT + Picture::WIDTH;

/// The bit of `CLXDAT` that is not connected, and reads as set.
const UNUSED_COLLISION: u16 = 0x8000;

/// The video chip.
#[derive(Clone, Debug, Default)]
pub struct Denise {
    registers: Registers,
    clxdat: u16,
    unwatched: bool,
    scene: Scene,
    canvas: Canvas,
    finished: Picture,
}

impl Denise {
    /// Takes in a finished line.
    pub fn draw_line(&mut self, line: &Line) {
        self.registers.play(line, &mut self.scene);
        let Some(y) = usize::from(line.v).checked_sub(TOP) else { return };
        if !self.unwatched {
            self.clxdat |= self.canvas.draw(y, &self.scene, &line.loads);
        } else if collision::can_add_to(self.clxdat, &self.scene) {
            self.clxdat |= self.canvas.collide(&self.scene, &line.loads);
        }
    }

    /// Makes the frame that has been drawn the finished picture.
    pub fn end_frame(&mut self) {
        self.registers.begin_frame(&mut self.scene);
        if !self.unwatched {
            self.canvas.publish(&mut self.finished);
        }
    }

    /// Switches drawing on or off. While it is off the picture stays as it was; collisions still count.
    pub fn set_drawing(&mut self, drawing: bool) {
        self.unwatched = !drawing;
    }

    /// The collisions of the lines that have ended since `CLXDAT` was last read.
    pub fn clxdat(&self) -> u16 {
        self.clxdat | UNUSED_COLLISION
    }

    /// Reads `CLXDAT`, which clears it.
    pub fn take_clxdat(&mut self) -> u16 {
        std::mem::take(&mut self.clxdat) | UNUSED_COLLISION
    }

    /// The last frame that was drawn to its end.
    pub fn picture(&self) -> &Picture {
        &self.finished
    }

    /// The frame being drawn. Below the beam it shows the frame before.
    pub fn picture_so_far(&self) -> Picture {
        let mut picture = self.finished.clone();
        self.canvas.clone().publish(&mut picture);
        picture
    }
}

/// Two chips are equal when a program and a viewer cannot tell them apart.
impl PartialEq for Denise {
    fn eq(&self, other: &Self) -> bool {
        (&self.registers, self.clxdat, &self.finished) == (&other.registers, other.clxdat, &other.finished)
    }
}

impl Eq for Denise {}
