//! The scenario language, which tests, `run --script` and the debugger all speak.
//!
//! A [`Script`] is read line by line into [`Command`]s, which an [`Interpreter`] carries out on a
//! session. Whoever asked is its [`Audience`].

mod assertions;
mod command;
mod golden;
mod interpreter;
mod parse;
mod phrase;
mod running;
mod script;
mod value;

pub use command::{Command, Verb};
pub use golden::{Comparison, Goldens, Mismatch};
pub use interpreter::{Audience, Halt, Interpreter, MAX_FAULTS};
pub use parse::{Parser, VERBS};
pub use phrase::Phrase;
pub use running::{Goal, Trigger};
pub use script::{Script, tidy};
pub use value::{BUILT_INS, Value, show};

/// The most frames that one command may run: five and a half hours.
pub const MAX_FRAMES: u32 = 1_000_000;
/// How long `until` waits unless it is told: a minute.
pub const DEFAULT_WAIT: u64 = 3000;

pub type Parsed<T> = Result<T, Box<hunker_assembler::Diagnostic>>;
