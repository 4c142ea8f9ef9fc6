//! One module for each command.

pub mod adf;
pub mod asm;
pub mod diff;
pub mod dump;
pub mod link;
pub mod profile;
pub mod run;
mod test;

use std::ffi::OsString;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Assemble a source file; takes vasm's flags
    Asm { arguments: Vec<OsString> },
    /// Link object files and libraries; takes vlink's flags
    Link { arguments: Vec<OsString> },
    /// Play a program in a window, or run it headless
    Run(run::Args),
    /// Run scenarios and check what they assert
    Test(test::Args),
    /// Show where the cycles and the DMA slots went
    Profile(profile::Args),
    /// Show what a hunk file holds
    Dump(dump::Args),
    /// Compare two hunk files, or our output with vasm's
    Diff(diff::Args),
    /// Make a bootable disk image
    Adf(adf::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Asm { arguments } => asm::run(&arguments),
            Self::Link { arguments } => link::run(&arguments),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Profile(args) => profile::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Adf(args) => adf::run(args),
        }
    }
}
