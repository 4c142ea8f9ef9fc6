//! Agnus: the beam counters and all DMA.
//!
//! The chip bus has one slot on each colour clock. Refresh, audio, sprites and bitplanes have slots of
//! their own; the copper may use the even ones that are left, then the blitter any, then the CPU.
//! The parts here know their own rules and nothing of one another. The board runs them in that order.

pub(crate) mod beam;
pub(crate) mod blitter;
pub(crate) mod copper;
mod line;
pub(crate) mod planes;
pub(crate) mod slots;
pub(crate) mod sprites;
pub(crate) mod vacancies;

pub use beam::Position;
pub use line::{Line, Loads, Write};

/// Colour clocks in a line.
pub const LINE_CLOCKS: usize = 227;
