//! `hunker profile`: where the cycles and the DMA slots went.

mod lettering;
mod slots;
mod tables;

use std::io::{self, Write};
use std::path::PathBuf;

use hunker_emu::observe::{Profile, Watcher};
use rustc_hash::FxHashMap;
use tables::Tables;

use crate::failure::{Failure, Outcome};
use crate::headless::{Headless, Onlooker};
use crate::program::{Program, Setup};
use crate::scenario::MAX_FRAMES;
use crate::session::Session;
use crate::{files, findings};

#[derive(clap::Args)]
pub struct Args {
    /// Run to the start of frame N
    #[arg(long, value_name = "N", required_unless_present = "script")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    frames: Option<u32>,
    /// Leave out the frames before this one
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u64,
    /// Take the input from a scenario. Without a PROGRAM, its `program` line says what to run
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Show this many routines and source lines
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Draw who had each DMA slot in the last of the frames, as a PNG
    #[arg(long, value_name = "FILE", requires = "frames")]
    dma: Option<PathBuf>,
    /// Write the cycles of each chain of calls, for flame graph tools
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

/// Runs the machine stepped through the frame whose slots are recorded, if there is one.
struct Stepper(Option<u64>);

impl Onlooker for Stepper {
    fn frame_finished(&mut self, session: &mut Session) -> Outcome {
        // A frame begins within the last instruction of the one before.
        let frame = session.now().frame;
        session.machine.set_stepped(self.0.is_some_and(|drawn| drawn == frame || drawn == frame + 1));
        Ok(())
    }
}

pub fn run(args: Args) -> Outcome {
    let mut run = Headless::prepare(&args.setup, args.script.as_deref())?;
    files::check_outputs(args.dma.iter().chain(&args.folded), &run.inputs)?;
    let end = args.frames.map_or(0, u64::from);
    let mut stepper = Stepper(args.dma.as_ref().map(|_| end - 1));
    let Session { program, machine, .. } = &mut run.session;
    let mut watcher = findings::watcher(program, machine, false).with_profile(profile(program, args.from));
    stepper.0.into_iter().for_each(|frame| watcher.record_slots(frame));
    machine.watch(watcher);
    stepper.frame_finished(&mut run.session)?;

    let mut ended = run.play(end, &mut stepper)?;
    let session = &mut ended.session;
    if session.stop.is_some() || session.now().frame == 0 {
        session.machine.watcher_mut().into_iter().for_each(Watcher::profile_unfinished_frame);
    }
    let written = write(&args, session, stepper.0);
    ended.outcome().and(written)
}

/// All the code that one source line gives rise to, through macros or `rept`, counts as that line.
fn profile(program: &Program, first_frame: u64) -> Profile {
    let files = &program.sources.files;
    let mut first_addresses = FxHashMap::default();
    let code = program.sources.statements.iter().map(|statement| {
        let line = files.outermost(statement.span);
        let first =
            first_addresses.entry((files.file_index(line), line.start)).or_insert(statement.addresses.start);
        (statement.addresses.clone(), *first)
    });
    Profile::new(code.collect(), first_frame)
}

fn write(args: &Args, session: &Session, drawn: Option<u64>) -> Outcome {
    let watcher = session.machine.watcher();
    let Some(profile) = watcher.and_then(Watcher::profile) else { return Ok(()) };
    let frame = session.now().frame;
    let too_early =
        |what| Failure::input("profile", format_args!("the run ended in frame {frame}, before {what}"));
    if profile.frames() == 0 {
        return Err(too_early("the first frame to count"));
    }
    let tables = Tables { program: &session.program, profile, rows: args.top };
    if let Some(path) = &args.folded {
        files::write(path, tables.folded().as_bytes())?;
    }
    let is_drawn = drawn.is_none_or(|drawn| drawn < frame);
    if let (Some(path), Some(slots), Some(frame), true) =
        (&args.dma, watcher.and_then(Watcher::slots), drawn, is_drawn)
    {
        files::write(path, &slots::picture(slots, frame).to_png())?;
    }
    write!(io::stdout(), "{}", tables.report())?;
    if is_drawn { Ok(()) } else { Err(too_early("the frame to draw")) }
}
