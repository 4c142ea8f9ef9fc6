//! The instruction set: one table, from which instructions are chosen, encoded and decoded.
//!
//! `Instruction::parse` reads the operands and picks a row of the table. Each pass then evaluates
//! them into an operation, lets `optimize` rewrite that, and measures it. The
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

pub(crate) use code::{Code, Fixup, FixupKind};
pub use cpus::Cpus;
pub use decode::{Disassembled, Site, disassemble};
pub(crate) use instruction::{Instruction, Place};
pub(crate) use mnemonic::{Mnemonic, Variant};
pub use notation::Namer;
pub(crate) use operand::Size;
pub use problem::{At, Leniency, PROBLEMS, Problem, ProblemKind, Quantity, Translation};
pub use register::Register;
pub(crate) use register::RegisterList;
pub use target::Target;
