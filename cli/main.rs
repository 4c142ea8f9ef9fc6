//! The `hunker` command: the only crate that touches files, the clock and the terminal.

mod commands;
mod coverage;
mod debugger;
mod failure;
mod files;
mod findings;
mod headless;
mod host;
mod interrupt;
mod media;
mod program;
mod report;
mod scenario;
mod session;
mod window;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

/// Assemble, link, run and verify Amiga programs.
#[derive(Parser)]
#[command(name = "hunker", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Names that the binary answers to through a link, with the command that each stands for.
const ALIASES: [(&str, &str); 2] = [("vasmm68k_mot", "asm"), ("vlink", "link")];

/// The commands that take a source, and so the assembler's flags.
const BUILDERS: [&str; 4] = ["run", "debug", "profile", "adf"];

fn main() -> ExitCode {
    let outcome = match arguments().as_slice() {
        // These two read their peers' flags, which clap would take for bundles of short options.
        [_, name, rest @ ..] if name == "asm" => commands::asm::run(rest),
        [_, name, rest @ ..] if name == "link" => commands::link::run(rest),
        all @ [_, name, ..] if BUILDERS.iter().any(|builder| name == builder) => {
            Cli::parse_from(program::mark_assembler_flags(all.to_vec())).command.run()
        }
        all => Cli::parse_from(all).command.run(),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let called_as = arguments.first().and_then(|path| Path::new(path).file_stem());
    if let Some((_, command)) = ALIASES.iter().find(|(alias, _)| called_as == Some(alias.as_ref())) {
        arguments.insert(1, command.into());
    }
    arguments
}
