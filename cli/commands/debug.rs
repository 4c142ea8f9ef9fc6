//! `hunker debug`: a prompt, or commands from standard input.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use hunker_assembler::Sources;

use crate::debugger::{self, Debugger};
use crate::failure::{Failure, Outcome};
use crate::program::Setup;
use crate::report;
use crate::scenario::Script;

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true).help("A source, an executable, or a scenario to play first")))]
pub struct Args {
    /// Do not look for faults
    #[arg(long)]
    no_checks: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args) -> Outcome {
    let mut debugger = match args.setup.spec.files.as_slice() {
        [path] if Script::is_named(path) => after_scenario(path, !args.no_checks)?,
        _ => Debugger::start(args.setup, !args.no_checks)?,
    };
    if io::stdin().is_terminal() {
        return debugger::prompt(&mut debugger);
    }
    for line in io::stdin().lock().split(b'\n') {
        let line = line.map_err(|error| Failure::file("read", Path::new("standard input"), error))?;
        if debugger.enter(&String::from_utf8_lossy(&line))?.is_break() {
            break;
        }
    }
    if debugger.has_failed() { Err(Failure::REPORTED) } else { Ok(()) }
}

fn after_scenario(path: &Path, checks: bool) -> Outcome<Debugger> {
    let mut sources = Sources::default();
    let script = Script::read(path, &mut sources)?;
    let setup = script.setup().map_err(|error| report::refuse(&sources, &[*error]))?;
    let mut debugger = Debugger::start(setup, checks)?;
    debugger.play(&script, sources)?;
    Ok(debugger)
}
