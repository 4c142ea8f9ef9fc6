//! A cycle-exact Amiga 500 that needs no ROM. [`Machine`] is the way in.
//!
//! | Part | Where |
//! |---|---|
//! | The 68000, which knows only a bus | [`cpu`] |
//! | That bus: one clock, its events, and who gets each slot | `board` |
//! | Addresses and RAM; the table of custom registers | [`memory`], [`registers`] |
//! | The beam, bitplane and sprite DMA, the copper and the blitter | [`agnus`] |
//! | Pixels and collisions | [`denise`] |
//! | Interrupts, sound and the serial port; timers and the keyboard; controllers | [`paula`], [`cia`], [`input`] |
//! | The loader and the libraries | [`os`] |
//! | Getting through polling loops quickly | `idle` |
//! | Checks, breakpoints, coverage and the profile | [`observe`] |
//!
//! The crate sees no source text, and touches no file, clock or terminal.
//!
//! ```
//! use hunker_emu::Machine;
//! use hunker_hunk::{Executable, Hunk};
//!
//! // move.w #$0f80,$dff180 ; bra.s *
//! let data = vec![0x33, 0xfc, 0x0f, 0x80, 0x00, 0xdf, 0xf1, 0x80, 0x60, 0xfe];
//! let program = Executable { hunks: vec![Hunk { size: 10, data, ..Hunk::default() }] };
//!
//! let mut machine = Machine::new(&program, Default::default(), Default::default())?;
//! machine.run_frame()?;
//! assert_eq!(machine.picture().pixel(100, 100), Some(0xf80));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

pub mod agnus;
mod board;
pub mod cia;
pub mod cpu;
pub mod denise;
mod idle;
pub mod input;
mod machine;
pub mod memory;
pub mod observe;
pub mod os;
pub mod paula;
mod ranges;
pub mod registers;
mod short;

pub use machine::{Machine, Reached, StartError};

/// The time of something that is not due.
const NEVER: u64 = u64::MAX;
