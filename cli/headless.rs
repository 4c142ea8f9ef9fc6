//! A run with no window, for a number of frames or under a script, that speaks to the terminal.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hunker_assembler::{Diagnostic, Sources, Span};
use hunker_emu::observe::Check;

use crate::failure::{Failure, Outcome};
use crate::findings::Reporter;
use crate::program::{BuildLog, Setup};
use crate::report;
use crate::scenario::{Audience, Command, Goal, Goldens, Halt, Interpreter, Script};
use crate::session::{News, Session};

/// What a command does with each frame of a run.
pub trait Onlooker {
    fn needs_pictures(&self) -> bool {
        false
    }

    fn frame_finished(&mut self, session: &mut Session) -> Outcome;
}

/// A run that is ready to start.
pub struct Headless {
    pub session: Session,
    /// Every file that the run stands on.
    pub inputs: Vec<PathBuf>,
    sources: Sources,
    commands: Vec<(Span, Command)>,
    goldens: Goldens,
}

/// A run that is over.
pub struct Ended {
    pub session: Session,
    failed: bool,
}

struct Terminal<'a> {
    sources: &'a Sources,
    onlooker: &'a mut dyn Onlooker,
    news: News,
    failed: bool,
}

impl Headless {
    /// If the setup names no program, the script's `program` line does.
    pub fn prepare(setup: &Setup, script_path: Option<&Path>) -> Outcome<Self> {
        let mut sources = Sources::default();
        let script = script_path.map(|path| Script::read(path, &mut sources)).transpose()?;
        let mut chosen = match &script {
            Some(script) if setup.spec.files.is_empty() => {
                script.setup().map_err(|error| report::refuse(&sources, &[*error]))?
            }
            _ => setup.clone(),
        };
        chosen.writable = setup.writable;
        let session = BuildLog::aloud(|log| Session::start(&chosen, log))?;
        let commands = script.as_ref().map(|script| script.commands(&session.program)).transpose();
        let commands = commands.map_err(|errors| report::refuse(&sources, &errors))?.unwrap_or_default();
        let inputs = session.program.inputs.iter().cloned().chain(script_path.map(PathBuf::from)).collect();
        let goldens = Goldens::beside(script.as_ref().map_or(Path::new(""), Script::folder));
        Ok(Self { session, inputs, sources, commands, goldens })
    }

    /// Plays the script, and then goes on to the start of `last_frame` if that is still to come.
    pub fn play(self, last_frame: u64, onlooker: &mut dyn Onlooker) -> Outcome<Ended> {
        let Self { mut session, sources, commands, goldens, .. } = self;
        if session.machine.watcher().is_none() && commands.iter().any(|(_, command)| command.needs_watcher())
        {
            session.watch(false);
        }
        let terminal = Terminal { sources: &sources, onlooker, news: News::default(), failed: false };
        let mut interpreter = Interpreter::new(session, terminal, goldens);
        let ran = interpreter.play(&commands).and_then(|()| interpreter.run(Goal::Frame(last_frame)));
        interpreter.session.conclude();
        interpreter.audience.observe(&mut interpreter.session, false)?;
        if let Some(halt) = ran.err().filter(|halt| !matches!(halt, Halt::Stopped)) {
            report::say(&interpreter.explain(halt, &sources)?);
            interpreter.audience.failed = true;
        }
        let Session { program, machine, stop, .. } = &interpreter.session;
        if stop.is_none() && !interpreter.audience.failed && machine.watcher().is_some() {
            Reporter::new(program).stuck(machine).iter().for_each(|stuck| report::say(stuck));
        }
        Ok(Ended { session: interpreter.session, failed: interpreter.audience.failed })
    }
}

impl Ended {
    pub fn outcome(&self) -> Outcome {
        let ending = self.session.ending();
        if self.failed { Err(Failure::REPORTED) } else { ending }
    }
}

impl Audience for Terminal<'_> {
    fn needs_pictures(&self) -> bool {
        self.onlooker.needs_pictures()
    }

    fn observe(&mut self, session: &mut Session, new_frame: bool) -> Outcome {
        self.news.tell(session)?;
        if new_frame { self.onlooker.frame_finished(session) } else { Ok(()) }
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
