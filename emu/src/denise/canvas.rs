//! The rows of the frame being drawn, each with the scene that it was drawn from.

use super::palette::{self, Tail};
use super::picture::{Dot, Picture};
use super::record::Record;
use super::scene::Scene;
use super::shifter::{self, Dots};
use super::sprites::SpriteLayer;
use super::{collision, priority};
use crate::agnus::Loads;

#[derive(Clone, Debug, Default)]
struct Row {
    record: Record,
    /// Its line changes a colour in time for the row above.
    recolours_above: bool,
    collisions: u16,
    /// Empty until the row is first drawn.
    dots: Vec<Dot>,
    tail: Tail,
    /// The dots differ from the finished picture's.
    changed: bool,
}

#[derive(Clone, Debug)]
pub struct Canvas {
    /// One more than the picture has: the line below it ends its last row.
    rows: Vec<Row>,
    planes: Dots,
    registers: Dots,
    sprites: SpriteLayer,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            rows: vec![Row::default(); Picture::HEIGHT + 1],
            planes: [0; _],
            registers: [0; _],
            sprites: SpriteLayer::default(),
        }
    }
}

impl Canvas {
    /// Brings row `y` up to date, and returns its collisions.
    #[inline]
    pub fn draw(&mut self, y: usize, scene: &Scene, loads: &Loads) -> u16 {
        let Some(row) = self.rows.get(y) else { return 0 };
        let (stands, recoloured_above) = (row.record.is_of(scene, loads), row.recolours_above);
        if let Some(above) = self.rows[..y].last_mut()
            && (!stands || above.changed)
            && (recoloured_above || Tail::is_recoloured_by(scene))
            && !above.dots.is_empty()
        {
            above.tail.repaint(scene, &mut above.dots);
            above.changed = true;
        }
        if !stands {
            self.redraw(y, scene, loads);
        }
        self.rows[y].collisions
    }

    #[inline(never)]
    fn redraw(&mut self, y: usize, scene: &Scene, loads: &Loads) {
        let collisions = if scene.open.is_empty() { 0 } else { self.collide(scene, loads) };
        let row = &mut self.rows[y];
        row.dots.resize(Picture::WIDTH * scene.scale(), Dot::default());
        row.tail = if scene.open.is_empty() {
            palette::paint_border(scene, &mut row.dots)
        } else {
            priority::resolve(scene, &mut self.planes, &self.sprites, &mut self.registers);
            palette::paint(scene, &self.planes, &mut self.registers, &mut row.dots)
        };
        (row.collisions, row.changed, row.recolours_above) =
            (collisions, true, Tail::is_recoloured_by(scene));
        row.record.set(scene, loads);
    }

    /// Lays out a line's planes and sprites, and returns their collisions.
    pub fn collide(&mut self, scene: &Scene, loads: &Loads) -> u16 {
        shifter::shift_out(scene, loads, &mut self.planes);
        self.sprites.fill(&scene.stamps, scene.scale());
        collision::detect(scene, &self.planes, &self.sprites)
    }

    /// Copies the rows that have changed since the last time into `picture`.
    pub fn publish(&mut self, picture: &mut Picture) {
        picture.hires = false;
        for (y, row) in self.rows[..Picture::HEIGHT].iter_mut().enumerate() {
            picture.hires |= row.dots.len() > Picture::WIDTH;
            if std::mem::take(&mut row.changed) {
                picture.set_row(y, &row.dots);
            }
        }
    }
}
