//! A cycle-exact Amiga 500 that needs no ROM.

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
pub mod registers;

pub use machine::{Machine, Reached, StartError};
