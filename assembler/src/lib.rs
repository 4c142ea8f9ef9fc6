//! A Motorola-syntax 680x0 assembler that writes the same bytes as vasm.
//!
//! | Phase | Where |
//! |---|---|
//! | Files to text, and places in it | `source` |
//! | Includes, macros, repeats and conditions choose the next line | `expand` |
//! | A line to label, operation and operands | `fields` |
//! | Operands to expressions and addressing modes | [`syntax`], [`expr`] |
//! | Statements to sections and symbols, read once | `parse`, `directive`, [`isa`] |
//! | Sizes and addresses, in vasm's passes | `layout`, `optimize` |
//! | Bytes, relocations, symbols and lines | `emit`, `listing` |
//!
//! The crate touches no file: it asks its caller's [`Files`].
//!
//! ```
//! use hunker_assembler::{Format, Options, assemble};
//!
//! let mut files = [("wait.s", "wait:\tbtst #6,$bfe001\n\tbne wait\n\trts\n")];
//! let options = Options { format: Format::Binary, ..Options::default() };
//! let assembly = assemble("wait.s".as_ref(), &options, &mut files);
//! assert_eq!(assembly.diagnostics, []);
//! assert_eq!(assembly.to_bytes(), [0x08, 0x39, 0, 6, 0, 0xbf, 0xe0, 1, 0x66, 0xf6, 0x4e, 0x75]);
//! ```

#![deny(missing_docs)]

mod assembly;
mod datum;
mod diagnostic;
mod directive;
mod emit;
mod expand;
pub mod expr;
mod fields;
pub mod isa;
mod layout;
pub mod limits;
mod listing;
mod name_hash;
mod optimize;
mod options;
mod parse;
mod section;
mod source;
mod symbols;
pub mod syntax;

use std::path::Path;

pub use assembly::{Assembly, Piece, PieceKind, Symbol, SymbolValue};
pub use diagnostic::{Diagnostic, Fix, Kind, Level, Severity, nearest, readable};
pub use directive::Directive;
pub use listing::{Cycles, ListingOptions};
pub use options::{DebugSymbols, Format, Manner, Options, Warnings};
pub use source::{Cause, Files, Location, SourceFile, Sources, Span, find_in_any_case};

/// Assembles the source at `path`. Whether that worked is for [`Assembly::failed`] to say.
pub fn assemble(path: &Path, options: &Options, files: &mut dyn Files) -> Assembly {
    let mut assembler = parse::Assembler::new(path, options, files);
    assembler.read(path);
    assembler.finish(path)
}
