//! Agnus: the beam counters and all DMA.

mod line;

pub use line::{Line, Loads, Write};

/// Colour clocks in a line.
pub const LINE_CLOCKS: usize = 227;
