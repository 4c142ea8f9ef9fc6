//! `hunker run`: in a window, or headless for a number of frames or under a script.

mod recorder;

use std::io::{self, Write};
use std::path::PathBuf;

use hunker_assembler::{Diagnostic, Sources};
use hunker_emu::observe::Check;
use hunker_emu::os::Stop;
use recorder::{Outputs, Recorder};

use crate::failure::{Failure, Outcome};
use crate::program::{BuildLog, Setup};
use crate::report;
use crate::scenario::{Audience, Goldens, Halt, Interpreter, MAX_FRAMES, Script};
use crate::session::{News, Session};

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
    #[arg(long)]
    stepped: bool,
    /// Let the program write files in its own folder
    #[arg(long)]
    allow_write: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    setup: Setup,
}

/// The audience of a headless run: the terminal, and the files being recorded.
struct Terminal<'a> {
    sources: &'a Sources,
    recorder: Recorder<'a>,
    news: News,
    failed: bool,
}

pub fn run(args: Args) -> Outcome {
    let mut sources = Sources::default();
    let script = args.script.as_deref().map(|path| Script::read(path, &mut sources)).transpose()?;
    let mut setup = match &script {
        Some(script) if args.setup.spec.files.is_empty() => script.setup().map_err(|error| report::refuse(&sources, &[*error]))?,
        _ => args.setup.clone(),
    };
    setup.writable = args.allow_write;
    let mut session = BuildLog::aloud(|log| Session::start(&setup, log))?;
    session.machine.set_stepped(args.stepped);
    let commands = script.as_ref().map(|script| script.commands(&session.program)).transpose();
    let commands = commands.map_err(|errors| report::refuse(&sources, &errors))?.unwrap_or_default();
    if !args.no_checks || commands.iter().any(|(_, command)| command.needs_watcher()) {
        session.watch(!args.no_checks);
    }

    let recorder = Recorder::new(&args.outputs, &mut session, args.script.as_deref())?;
    let terminal = Terminal { sources: &sources, recorder, news: News::default(), failed: false };
    let goldens = Goldens::beside(script.as_ref().map_or(&setup.spec.base, Script::folder));
    let mut interpreter = Interpreter::new(session, terminal, goldens);
    let ran = interpreter.play(&commands).and_then(|()| {
        let left = u64::from(args.frames.unwrap_or(0)).saturating_sub(interpreter.session.now().frame);
        interpreter.run_frames(left)
    });
    match ran {
        Ok(()) | Err(Halt::Stopped) => {}
        Err(halt) => {
            report::say(&interpreter.explain(halt, &sources)?);
            interpreter.audience.failed = true;
        }
    }
    let Interpreter { mut session, audience, .. } = interpreter;
    audience.recorder.finish(&mut session)?;
    ending(&session).and(if audience.failed { Err(Failure::REPORTED) } else { Ok(()) })
}

/// The program's own status if it has returned, and a failure if it has crashed.
pub fn ending(session: &Session) -> Outcome {
    match session.stop {
        None | Some(Stop::Exit { status: 0 }) => Ok(()),
        Some(Stop::Exit { status }) => Err(Failure::Status(u8::try_from(status).unwrap_or(u8::MAX))),
        Some(_) => {
            report::say(&session.describe_stop());
            Err(Failure::REPORTED)
        }
    }
}

impl Audience for Terminal<'_> {
    fn needs_pictures(&self) -> bool {
        self.recorder.needs_pictures()
    }

    fn observe(&mut self, session: &mut Session, new_frame: bool) -> Outcome {
        self.news.tell(session)?;
        if new_frame { self.recorder.frame_finished(session) } else { Ok(()) }
    }

    fn allow(&mut self, checks: &[Check]) {
        self.news.allowed.extend(checks);
    }

    fn print(&mut self, line: &str) -> Outcome {
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    fn fail(&mut self, fault: Diagnostic) -> Outcome {
        report::print(self.sources, &[fault]);
        self.failed = true;
        Ok(())
    }
}
