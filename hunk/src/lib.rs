//! Read, write, load and link AmigaDOS hunk files, and build disk images.
//!
//! | Job | Where |
//! |---|---|
//! | What a file holds | [`Hunk`], [`Executable`], [`Unit`], [`File`] |
//! | Bytes to model | [`read`], [`read_executable`] |
//! | Model to bytes | [`write_executable`], [`write_unit`] |
//! | Placing a program in memory | [`Executable::load`] |
//! | Joining objects and libraries | [`link`] |
//! | Floppy disk images | [`adf`] |
//!
//! The crate knows nothing of instructions or source text, and touches no file.
//!
//! ```
//! use hunker_hunk::{Executable, Hunk, Kind, Relocation, RelocationKind, WriteOptions};
//!
//! // jmp *
//! let mut code = Hunk::new("CODE", Kind::Code, vec![0x4e, 0xf9, 0, 0, 0, 0]);
//! code.relocations.push(Relocation { kind: RelocationKind::Absolute32, offset: 2, target: 0 });
//! let bytes = hunker_hunk::write_executable(&Executable { hunks: vec![code] }, WriteOptions::default());
//!
//! let program = hunker_hunk::read_executable(&bytes)?;
//! assert_eq!(program.load(&[0x1_0008])?[0][..6], [0x4e, 0xf9, 0, 1, 0, 8]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

pub mod adf;
mod format;
pub mod link;
mod load;
mod model;
mod name;
mod read;
mod write;

pub use load::LoadError;
pub use model::*;
pub use name::Name;
pub use read::{Problem, ReadError, is_hunk_file, read, read_executable, suits_kickstart1};
pub use write::{WriteOptions, write_executable, write_unit};
