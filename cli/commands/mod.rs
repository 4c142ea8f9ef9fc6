//! One module for each command.

pub mod adf;
pub mod asm;
mod debug;
pub mod diff;
pub mod dump;
mod install;
pub mod link;
mod new;
pub mod profile;
pub mod run;
mod test;

use std::ffi::OsString;
use std::path::PathBuf;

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
    /// Step through a program, forwards and backwards
    Debug(debug::Args),
    /// Show where the cycles and the DMA slots went
    Profile(profile::Args),
    /// Show what a hunk file holds
    Dump(dump::Args),
    /// Compare two hunk files, or our output with vasm's
    Diff(diff::Args),
    /// Make a bootable disk image
    Adf(adf::Args),
    /// Create a small working game, with a scenario and a CI workflow
    New(new::Args),
    /// Create the links `vasmm68k_mot` and `vlink`, so that Makefiles use hunker
    Links {
        /// Where to put them [default: beside hunker]
        folder: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write it into this folder instead, with a page for each command
        folder: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Asm { arguments } => asm::run(&arguments),
            Self::Link { arguments } => link::run(&arguments),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Debug(args) => debug::run(args),
            Self::Profile(args) => profile::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Adf(args) => adf::run(args),
            Self::New(args) => new::run(args),
            Self::Links { folder } => install::links(folder),
            Self::Completions { shell } => install::completions(shell),
            Self::Man { folder } => install::manual(folder),
        }
    }
}
