//! A Motorola-syntax 680x0 assembler that writes the same bytes as vasm.

pub mod expr;
pub mod isa;
pub mod optimize;
pub mod syntax;
