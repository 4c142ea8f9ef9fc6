//! Carries out commands on a session.

use hunker_assembler::{Diagnostic, Sources, Span};
use hunker_emu::observe::{Check, Pause};

use super::assertions::Assertions;
use super::{Command, Comparison, Goal, Goldens, Trigger, show};
use crate::failure::{Failure, Outcome};
use crate::report;
use crate::session::{Action, History, Session, Traps};

/// More failures than this in one scenario say nothing new.
pub const MAX_FAULTS: usize = 20;

/// Whoever runs the commands, and hears what comes of them.
pub trait Audience {
    /// Whether it looks at every frame's picture.
    fn needs_pictures(&self) -> bool {
        false
    }

    /// The machine has come to rest, at the start of a new frame or not.
    fn observe(&mut self, session: &mut Session, new_frame: bool) -> Outcome;

    /// Adds what else should end a run.
    fn set_traps(&mut self, _session: &Session, _traps: &mut Traps) {}

    /// Whether the command must be given up here.
    fn interrupts(&mut self, _session: &Session, _pause: Option<Pause>) -> Outcome<bool> {
        Ok(false)
    }

    /// Findings of these checks are of no interest.
    fn allow(&mut self, checks: &[Check]);

    fn print(&mut self, line: &str) -> Outcome;

    /// An assertion has failed.
    fn fail(&mut self, fault: Diagnostic) -> Outcome;

    /// Whether a snapshot passes even if it differs.
    fn accepts_any_picture(&self) -> bool {
        false
    }

    /// A snapshot has been held against its golden frame.
    fn compared(&mut self, _comparison: Comparison) {}
}

/// Why a command did not run to its end.
pub enum Halt {
    /// It cannot, for this reason.
    Fault(Box<Diagnostic>),
    /// What it waited for did not come.
    TimedOut(Box<Diagnostic>),
    /// The program runs no further; [`Session::stop`] says why.
    Stopped,
    /// The audience asked.
    Interrupted,
    /// The host failed.
    Failure(Failure),
}

impl From<Box<Diagnostic>> for Halt {
    fn from(fault: Box<Diagnostic>) -> Self {
        Self::Fault(fault)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

pub struct Interpreter<A> {
    pub session: Session,
    pub audience: A,
    pub history: Option<History>,
    pub goldens: Goldens,
    pub(super) assertions: Assertions,
    /// How many frames will run after this command before a picture is needed.
    pub unseen_frames: u64,
    /// The clock at which `until` last arrived at an instruction.
    arrived: Option<u64>,
}

impl<A: Audience> Interpreter<A> {
    pub fn new(session: Session, audience: A, goldens: Goldens) -> Self {
        let (history, assertions) = Default::default();
        Self { session, audience, history, goldens, assertions, unseen_frames: 0, arrived: None }
    }

    /// Runs a whole scenario. Its `allow` and `budget` lines hold from the start, wherever they stand.
    pub fn play(&mut self, commands: &[(Span, Command)]) -> Result<(), Halt> {
        let is_declaration = |command: &Command| matches!(command, Command::Allow(_) | Command::Budget(_));
        let mut order: Vec<_> = commands.iter().zip(self.unseen_after(commands)).collect();
        order.sort_by_key(|((_, command), _)| !is_declaration(command));
        let last_unseen = self.unseen_frames;
        let played = order.into_iter().try_for_each(|((span, command), unseen)| {
            self.unseen_frames = unseen;
            self.execute(command, *span).map_err(|halt| match halt {
                Halt::Stopped if self.session.has_returned() => self.returned_early(*span),
                other => other,
            })
        });
        self.unseen_frames = last_unseen;
        self.check_budgets()?;
        played?;
        Ok(self.check_all_were_tested()?)
    }

    /// For each command, how many frames pass after it before a picture is needed.
    fn unseen_after(&self, commands: &[(Span, Command)]) -> Vec<u64> {
        let mut unseen = self.unseen_frames;
        let backwards = commands.iter().rev().map(|(_, command)| {
            let after = if command.needs_picture() { 0 } else { unseen };
            unseen = after.saturating_add(command.frames());
            after
        });
        backwards.collect::<Vec<_>>().into_iter().rev().collect()
    }

    pub fn execute(&mut self, command: &Command, span: Span) -> Result<(), Halt> {
        match command {
            Command::Frames(count) => self.run_frames(*count)?,
            Command::Until { trigger, within } => self.until(trigger, *within, span)?,
            Command::Step(count) => self.run(Goal::Steps(*count))?,
            Command::Act(action) => self.act(*action),
            Command::Press { input, frames } => {
                self.act(Action::Hold(*input));
                let ran = self.run_frames(*frames);
                self.act(Action::Release(*input));
                ran?;
            }
            Command::Set { target, value } => self.act(target.assignment(value, &self.session)?),
            Command::Expect(condition) => self.expect(condition)?,
            Command::Always(condition) => self.assertions.add_invariant(condition),
            Command::Print(value) => {
                let number = value.evaluate(&self.session)?;
                self.audience.print(&format!("{} = {}", value.text(), show(number)))?;
            }
            Command::Snapshot(name) => self.snapshot(name, span)?,
            Command::Budget(budget) => self.add_budget(*budget, span),
            Command::Allow(checks) => self.audience.allow(checks),
        }
        Ok(())
    }

    /// Why a command halted, for the terminal. `sources` holds the command.
    pub fn explain(&self, halt: Halt, sources: &Sources) -> Outcome<String> {
        Ok(match halt {
            Halt::Fault(fault) => report::render(sources, &fault),
            Halt::TimedOut(fault) => report::render(sources, &fault) + &self.session.describe_position(),
            Halt::Stopped => self.session.describe_stop(),
            Halt::Interrupted => String::new(),
            Halt::Failure(failure) => return Err(failure),
        })
    }

    pub fn run_frames(&mut self, count: u64) -> Result<(), Halt> {
        self.run(Goal::Frame(self.session.now().frame + count))
    }

    fn act(&mut self, action: Action) {
        match &mut self.history {
            Some(history) => history.act(&mut self.session, action),
            None => action.apply(&mut self.session.machine),
        }
    }

    fn until(&mut self, trigger: &Trigger, within: u64, span: Span) -> Result<(), Halt> {
        let deadline = self.session.now().frame + within;
        let is_place = matches!(trigger, Trigger::Instruction(_));
        // The same `until LABEL` again means the next time round.
        if is_place && self.arrived == Some(self.session.now().clock) {
            self.run(Goal::Steps(1))?;
        }
        self.run(Goal::Trigger(trigger, deadline))?;
        if !trigger.holds(&self.session, &mut Traps::default())? {
            return Err(self.never_came(trigger, within, span));
        }
        self.arrived = is_place.then(|| self.session.now().clock);
        Ok(())
    }

    fn never_came(&self, trigger: &Trigger, within: u64, span: Span) -> Halt {
        let fault = |message: String| Diagnostic::error("until", message).at(span);
        let fault = match trigger {
            Trigger::Instruction(address) => fault(format!(
                "`{}` was not reached within {within} frames",
                self.session.program.describe(*address)
            )),
            Trigger::Condition(condition) => condition.explain(
                fault(format!("`{}` did not hold within {within} frames", condition.text())),
                &self.session,
            ),
        };
        Halt::TimedOut(fault.into())
    }

    fn returned_early(&self, span: Span) -> Halt {
        let (status, frame) = (self.session.machine.cpu().registers[0] as i32, self.session.now().frame);
        let fault =
            Diagnostic::error("returned", format_args!("the program returned {status} in frame {frame}"));
        Halt::Fault(
            fault.at(span).labelled("so this cannot finish").help("`until returned` runs to its end").into(),
        )
    }
}
