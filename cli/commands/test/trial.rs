//! Running one scenario as a test, with everything that it says kept for the report.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hunker_assembler::{Diagnostic, Sources, Span, readable};
use hunker_emu::observe::Check;

use super::Args;
use crate::coverage::Coverage;
use crate::failure::{Failure, Outcome};
use crate::program::BuildLog;
use crate::scenario::{Audience, Command, Comparison, Goldens, Interpreter, MAX_FAULTS, Mismatch, Script};
use crate::session::{News, Session};
use crate::{findings, report};

/// More of a program's own output than this is cut.
const MAX_OUTPUT: usize = 1 << 20;

#[derive(Default)]
pub struct Verdict {
    pub path: PathBuf,
    pub frames: u64,
    pub duration: Duration,
    /// Why it failed, each reason rendered for the terminal.
    pub faults: Vec<String>,
    /// The assembler's, if the program was built.
    pub warnings: String,
    /// From `print`, and from the program itself.
    pub output: String,
    /// The golden frames that were met.
    pub matches: Vec<PathBuf>,
    pub mismatches: Vec<Mismatch>,
    pub coverage: Coverage,
    pub inputs: Vec<PathBuf>,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

pub struct Trial<'a> {
    pub path: &'a Path,
    pub args: &'a Args,
}

struct Examiner<'a> {
    sources: &'a Sources,
    verdict: &'a mut Verdict,
    news: News,
    update: bool,
    /// Failed assertions past [`MAX_FAULTS`].
    untold: usize,
}

impl Trial<'_> {
    pub fn run(self) -> Verdict {
        let started = Instant::now();
        let mut verdict = Verdict { path: self.path.to_owned(), ..Verdict::default() };
        if let Err(failure) = self.examine(&mut verdict) {
            verdict.faults.push(std::mem::take(&mut verdict.warnings) + &failure.to_string());
        }
        Verdict { duration: started.elapsed(), ..verdict }
    }

    fn examine(&self, verdict: &mut Verdict) -> Outcome {
        let mut sources = Sources::default();
        let script = Script::read(self.path, &mut sources)?;
        let refuse = |errors: &[Diagnostic], verdict: &mut Verdict| {
            verdict.faults.extend(errors.iter().map(|error| report::render(&sources, error)));
            Ok(())
        };
        let setup = match script.setup() {
            Ok(setup) => setup,
            Err(error) => return refuse(&[*error], verdict),
        };
        let mut log = BuildLog::default();
        let started = Session::start(&setup, &mut log);
        (verdict.warnings, verdict.inputs) = (log.messages, log.inputs);
        let mut session = match started {
            Err(Failure::Status(_)) => return started.map(drop),
            Err(failure) => return refuse(&[script.program_error(&failure)], verdict),
            Ok(session) => session,
        };
        let commands = match script.commands(&session.program) {
            Ok(commands) if commands.iter().any(|(_, command)| command.asserts()) => commands,
            Ok(_) => {
                let error = script.error("this scenario asserts nothing");
                return refuse(
                    &[error.help("add an `expect`, `always`, `until`, `snapshot` or `budget`")],
                    verdict,
                );
            }
            Err(errors) => return refuse(&errors, verdict),
        };
        self.prepare(&mut session, &commands);

        let examiner = Examiner {
            sources: &sources,
            verdict,
            news: News::default(),
            update: self.args.update,
            untold: 0,
        };
        let mut interpreter = Interpreter::new(session, examiner, Goldens::beside(script.folder()));
        interpreter.unseen_frames = u64::MAX;
        let halt =
            interpreter.play(&commands).err().map(|halt| interpreter.explain(halt, &sources)).transpose()?;
        interpreter.session.conclude();
        interpreter.audience.observe(&mut interpreter.session, false)?;
        let Interpreter { session, audience: Examiner { verdict, untold, .. }, .. } = interpreter;
        verdict.faults.extend((untold > 0).then(|| format!("and {untold} more failed assertions\n")));
        verdict.faults.extend(halt);
        verdict.frames = session.now().frame;
        if let Some(watcher) = session.machine.watcher().filter(|_| self.args.lcov.is_some()) {
            verdict.coverage.add(&session.program, watcher);
        }
        Ok(())
    }

    fn prepare(&self, session: &mut Session, commands: &[(Span, Command)]) {
        let is_allowed = |check: &Check| {
            commands
                .iter()
                .any(|(_, command)| matches!(command, Command::Allow(checks) if checks.contains(check)))
        };
        let checks = !self.args.no_checks && !Check::ALL.iter().all(is_allowed);
        let watcher = findings::watcher(&session.program, &session.machine, checks);
        session.machine.watch(if self.args.lcov.is_some() { watcher.with_coverage() } else { watcher });
        session.machine.set_stepped(self.args.stepped);
    }
}

impl Audience for Examiner<'_> {
    fn observe(&mut self, session: &mut Session, _new_frame: bool) -> Outcome {
        let output = session.take_output();
        if self.verdict.output.len() < MAX_OUTPUT {
            self.verdict.output += &readable(&output);
        }
        self.verdict.faults.extend(self.news.take(session));
        Ok(())
    }

    fn allow(&mut self, checks: &[Check]) {
        self.news.allowed.extend(checks);
    }

    fn print(&mut self, line: &str) -> Outcome {
        self.verdict.output.extend([line, "\n"]);
        Ok(())
    }

    fn fail(&mut self, fault: Diagnostic) -> Outcome {
        match self.verdict.faults.len() {
            ..MAX_FAULTS => self.verdict.faults.push(report::render(self.sources, &fault)),
            _ => self.untold += 1,
        }
        Ok(())
    }

    fn accepts_any_picture(&self) -> bool {
        self.update
    }

    fn compared(&mut self, comparison: Comparison) {
        match comparison {
            Comparison::Same(golden) => self.verdict.matches.push(golden),
            Comparison::Different(mismatch) => self.verdict.mismatches.push(mismatch),
        }
    }
}
