//! The debugger: the scenario interpreter, with breakpoints, a past to go back to, and views.

mod breakpoints;
mod chipset;
mod prompt;
mod request;
mod transcript;
mod views;

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use breakpoints::Supervisor;
use hunker_assembler::{Diagnostic, Sources};
pub use prompt::prompt;
use request::Request;
use transcript::{Mark, Transcript};

use crate::failure::Outcome;
use crate::findings::Reporter;
use crate::media::Image;
use crate::program::{BuildLog, Setup};
use crate::scenario::{Audience, Command, Goal, Goldens, Halt, Interpreter, Parser, Phrase, Script, tidy};
use crate::session::{History, Point, Session};
use crate::{files, interrupt, report};

pub struct Debugger {
    interpreter: Interpreter<Supervisor>,
    setup: Setup,
    transcript: Transcript,
    lines_entered: usize,
}

impl Debugger {
    pub fn start(setup: Setup, checks: bool) -> Outcome<Self> {
        let mut session = BuildLog::aloud(|log| Session::start(&setup, log))?;
        session.watch(checks);
        let (history, transcript) =
            (History::new(&session), Transcript::new(Mark { at: session.now(), actions: 0 }));
        let mut interpreter =
            Interpreter::new(session, Supervisor::default(), Goldens::beside(&setup.spec.home()));
        interpreter.history = Some(history);
        say(&views::position(&interpreter.session))?;
        Ok(Self { interpreter, setup, transcript, lines_entered: 0 })
    }

    /// Whether any command has failed.
    pub fn has_failed(&self) -> bool {
        self.interpreter.audience.failed
    }

    /// Plays a scenario up to its end, its first failure or its first finding.
    pub fn play(&mut self, script: &Script, sources: Sources) -> Outcome {
        let commands =
            script.commands(&self.session().program).map_err(|errors| report::refuse(&sources, &errors))?;
        self.interpreter.audience.sources = sources;
        self.interpreter.goldens = Goldens::beside(script.folder());
        let (allowances, others): (Vec<_>, Vec<_>) =
            commands.into_iter().partition(|(_, command)| matches!(command, Command::Allow(_)));
        for (span, command) in allowances.into_iter().chain(others) {
            let text = String::from_utf8_lossy(self.interpreter.audience.sources.text(span)).into_owned();
            if !self.attempt(Request::Scenario(command), Phrase { text: &text, span })? {
                break;
            }
        }
        say(&views::position(self.session()))
    }

    /// Obeys one line. Breaks if it says to quit.
    pub fn enter(&mut self, line: &str) -> Outcome<ControlFlow<()>> {
        self.lines_entered += 1;
        let text = tidy(line.trim_start_matches('\u{feff}'));
        let span =
            self.interpreter.audience.sources.add(format!("input {}", self.lines_entered), text.as_bytes());
        let Some(line) = Phrase::command(&text, span).unless_empty() else {
            return Ok(ControlFlow::Continue(()));
        };
        let before = self.session().now();
        match Request::parse(&Parser { program: &self.session().program }, line) {
            Ok(Request::Quit) => return Ok(ControlFlow::Break(())),
            Ok(request) => drop(self.attempt(request, line)?),
            Err(error) => self.interpreter.audience.fail(*error)?,
        }
        if self.session().now() != before {
            say(&views::position(self.session()))?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn session(&self) -> &Session {
        &self.interpreter.session
    }

    fn mark(&self) -> Mark {
        let actions = self.interpreter.history.as_ref().map_or(0, |history| history.actions().len());
        Mark { at: self.session().now(), actions }
    }

    /// Obeys a request and says what went wrong, if anything. Gives whether all went well.
    fn attempt(&mut self, request: Request, line: Phrase) -> Outcome<bool> {
        let is_scenario =
            matches!(&request, Request::Scenario(command) if !matches!(command, Command::Print(_)));
        let failed_before = std::mem::take(&mut self.interpreter.audience.failed);
        self.interpreter.audience.resume(&self.interpreter.session);
        let (start, _delay) = (self.mark(), interrupt::delay());
        let halt = self.obey(request, line).err();
        // Ctrl-C during a command never ends the debugger.
        interrupt::take();
        self.interpreter.check_budgets()?;
        let went_well = halt.is_none() && !self.has_failed();
        if is_scenario && went_well {
            self.transcript.add(line.text, start, self.mark());
        }
        let is_fault = |halt: &Halt| !matches!(halt, Halt::Interrupted) && !self.session().has_returned();
        self.interpreter.audience.failed |= failed_before || halt.as_ref().is_some_and(is_fault);
        match halt {
            None => {}
            Some(Halt::Failure(failure)) if failure.is_fatal() => return Err(failure),
            Some(Halt::Failure(failure)) => report::say(&failure.to_string()),
            Some(Halt::Stopped) if self.session().has_returned() => {}
            Some(halt) => report::say(&self.interpreter.explain(halt, &self.interpreter.audience.sources)?),
        }
        Ok(went_well)
    }

    fn obey(&mut self, request: Request, line: Phrase) -> Result<(), Halt> {
        let session = &self.interpreter.session;
        let (deadline, depth) = (session.now().frame + crate::scenario::DEFAULT_WAIT, session.calls().len());
        let text = match request {
            Request::Scenario(command) => return self.interpreter.execute(&command, line.span),
            Request::Continue(frames) => return self.interpreter.run_frames(frames),
            Request::Next(count) => return (0..count).try_for_each(|_| self.next(deadline)),
            Request::Finish if depth == 0 => {
                return Err(Halt::Fault(line.error("no call is running").into()));
            }
            Request::Finish => return self.interpreter.run(Goal::Depth(depth - 1, deadline)),
            Request::Back(steps) => {
                self.back(session.now(), steps);
                return Ok(());
            }
            Request::LastWrite(extent) => return self.back_to_write(extent.locate(session)?, line),
            Request::Break(place, condition) => {
                self.interpreter.audience.add_break(place, condition, line.text)
            }
            Request::Watch(extent) => self.interpreter.audience.add_watch(extent.locate(session)?, line.text),
            Request::Delete(number) => self.interpreter.audience.delete(number, line)?,
            Request::Breakpoints => self.interpreter.audience.list(),
            Request::Registers => views::registers(session),
            Request::Memory(extent) => views::memory(session, extent.locate(session)?),
            Request::Stack => session
                .machine
                .watcher()
                .map(|watcher| Reporter::new(&session.program).call_stack(watcher))
                .unwrap_or_default(),
            Request::List(place) => views::source(session, place.unwrap_or(session.machine.cpu().pc())),
            Request::Disassemble(place) => views::code(session, place.unwrap_or(session.machine.cpu().pc())),
            Request::Copper(start) => {
                chipset::copper_list(session, start.map(|start| start.evaluate(session)).transpose()?)
            }
            Request::Custom(registers) => chipset::registers(session, &registers),
            Request::Picture(path) => {
                self.write(&path, &Image::from(&session.machine.picture_so_far()).to_png())?
            }
            Request::Save(path) => {
                let commands = self
                    .interpreter
                    .history
                    .as_ref()
                    .map(|history| self.transcript.scenario(self.mark(), history));
                let scenario =
                    self.setup.program_line(files::folder_of(&path)) + &commands.unwrap_or_default();
                self.write(&path, scenario.as_bytes())?
            }
            Request::Help => request::help(),
            Request::Program | Request::Quit => String::new(),
        };
        Ok(say(&text)?)
    }

    /// One instruction, and then whatever it called or was interrupted by.
    fn next(&mut self, deadline: u64) -> Result<(), Halt> {
        let depth = self.session().calls().len();
        self.interpreter.run(Goal::Steps(1))?;
        self.interpreter.run(Goal::Depth(depth, deadline))
    }

    fn back(&mut self, from: Point, steps: u64) {
        let Interpreter { history, session, audience, .. } = &mut self.interpreter;
        if let Some(history) = history {
            history.rewind(session, history.steps_before(from, steps as usize));
            audience.news.take(session);
            self.transcript.forget_after(session.now());
        }
    }

    fn back_to_write(&mut self, memory: Range<u32>, line: Phrase) -> Result<(), Halt> {
        let history = self.interpreter.history.as_ref();
        let Some((after, author)) =
            history.and_then(|history| history.last_write(memory, self.session().now()))
        else {
            return Err(Halt::Fault(Box::new(
                Diagnostic::error("debug", "nothing has written that so far").at(line.span),
            )));
        };
        self.back(after, 1);
        Ok(say(&format!("the next step writes it, by {}\n", views::author(self.session(), author)))?)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Outcome<String> {
        files::protect_inputs(path, &self.session().program.inputs)?;
        files::write(path, bytes)?;
        Ok(format!("wrote {}\n", path.display()))
    }
}

fn say(text: &str) -> Outcome {
    Ok(io::stdout().write_all(text.as_bytes())?)
}
