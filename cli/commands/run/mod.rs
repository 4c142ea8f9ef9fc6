//! `hunker run`: in a window, or headless for a number of frames or under a script.

mod recorder;

use std::path::PathBuf;

use recorder::{Outputs, Recorder};

use crate::failure::Outcome;
use crate::headless::Headless;
use crate::program::Setup;
use crate::scenario::MAX_FRAMES;
use crate::window;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("headless").args(["frames", "script"]).multiple(true))]
pub struct Args {
    /// Run headless, to the start of frame N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    frames: Option<u32>,
    /// Run headless under a scenario. Without a PROGRAM, its `program` line says what to run
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Do not look for faults
    #[arg(long)]
    no_checks: bool,
    /// Take no short cuts: far slower, with the same results
    #[arg(long, requires = "headless")]
    stepped: bool,
    /// Let the program write files in its own folder
    #[arg(long)]
    allow_write: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    window: window::Options,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(mut args: Args) -> Outcome {
    args.setup.writable = args.allow_write;
    if args.frames.is_none() && args.script.is_none() {
        return window::play(&args.window, &args.setup, !args.no_checks);
    }
    let mut run = Headless::prepare(&args.setup, args.script.as_deref())?;
    run.session.machine.set_stepped(args.stepped);
    if !args.no_checks {
        run.session.watch(true);
    }
    let mut recorder = Recorder::new(&args.outputs, &mut run.session, &run.inputs)?;
    let mut ended = run.play(args.frames.unwrap_or(0).into(), &mut recorder)?;
    recorder.finish(&mut ended.session)?;
    ended.outcome()
}
