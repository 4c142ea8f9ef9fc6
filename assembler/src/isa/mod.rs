//! The instruction set: one table, from which instructions are chosen, encoded and decoded.
//!
//! [`Instruction::parse`] reads the operands and picks a row of the table. Each pass then evaluates
//! them into an operation, lets [`optimize`](crate::optimize) rewrite that, and measures it. The
//! last pass encodes it.

mod code;
mod cpus;
mod decode;
mod encode;
pub(crate) mod form;
mod instruction;
mod mnemonic;
mod notation;
pub(crate) mod operand;
pub(crate) mod operation;
mod problem;
pub(crate) mod register;
mod select;
mod table;
pub(crate) mod target;
#[cfg(test)]
mod tests;

pub use crate::optimize::Relaxer;
pub use code::{Code, Fixup, FixupKind};
pub use cpus::Cpus;
pub use decode::{Disassembled, Site, disassemble};
pub use instruction::{Instruction, Length, Place};
pub use mnemonic::Mnemonic;
pub(crate) use mnemonic::Variant;
pub use notation::Namer;
pub use operand::Size;
pub use problem::{At, Leniency, PROBLEMS, Problem, ProblemKind, Quantity, Translation};
pub use register::{Register, RegisterList};
pub use target::Target;
