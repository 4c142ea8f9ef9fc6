//! What makes a scenario fail: `expect`, `always`, `snapshot` and `budget`.

use hunker_assembler::{Diagnostic, Span};
use hunker_emu::observe::{CYCLES_PER_LINE, Timing};

use super::command::Budget;
use super::{Audience, Comparison, Halt, Interpreter, Value};
use crate::failure::Outcome;
use crate::media::Image;

/// The assertions that stay in force. One that has failed is dropped, so that it is reported once.
#[derive(Default)]
pub struct Assertions {
    invariants: Vec<Value>,
    /// How many of the invariants have seen the end of a frame.
    tested: usize,
    budgets: Vec<(Budget, Span)>,
}

impl Assertions {
    pub fn add_invariant(&mut self, condition: &Value) {
        self.invariants.push(condition.clone());
    }

    pub fn need_pictures(&self) -> bool {
        self.invariants.iter().any(Value::reads_pixels)
    }
}

impl<A: Audience> Interpreter<A> {
    pub(super) fn expect(&mut self, condition: &Value) -> Result<(), Halt> {
        let when = format!("in frame {}", self.session.now().frame);
        self.assert("expect", condition, &when).map(drop)
    }

    pub(super) fn check_invariants(&mut self) -> Result<(), Halt> {
        for condition in std::mem::take(&mut self.assertions.invariants) {
            if self.assert(
                "always",
                &condition,
                &format!("at the end of frame {}", self.session.now().frame - 1),
            )? {
                self.assertions.invariants.push(condition);
            }
        }
        self.assertions.tested = self.assertions.invariants.len();
        Ok(())
    }

    fn assert(&mut self, name: &'static str, condition: &Value, when: &str) -> Result<bool, Halt> {
        let holds = condition.evaluate(&self.session)? != 0;
        if !holds {
            let fault = Diagnostic::error(name, format_args!("`{}` is false {when}", condition.text()));
            self.audience.fail(condition.explain(fault.at(condition.span()), &self.session))?;
        }
        Ok(holds)
    }

    pub(super) fn snapshot(&mut self, name: &str, span: Span) -> Result<(), Halt> {
        let Some(frame) = self.session.now().frame.checked_sub(1) else {
            let fault = Diagnostic::error("snapshot", "no frame has finished yet").at(span);
            return Err(Halt::Fault(fault.help("put `frames 1` or more before it").into()));
        };
        let comparison = self.goldens.compare(name, Image::from(self.session.machine.picture()));
        if let Comparison::Different(mismatch) = &comparison
            && !self.audience.accepts_any_picture()
        {
            let message = format!("frame {frame} does not match `{}`", mismatch.golden.display());
            let fault = Diagnostic::error("snapshot", message).at(span).note(&mismatch.reason);
            let fault = match mismatch.write_evidence() {
                Ok(paths) => {
                    paths.iter().fold(fault, |fault, path| fault.note(format_args!("see {}", path.display())))
                }
                Err(failure) => fault.note(failure.message()),
            };
            self.audience.fail(fault.help("if the frame is right, `hunker test --update` records it"))?;
        }
        self.audience.compared(comparison);
        Ok(())
    }

    pub(super) fn add_budget(&mut self, budget: Budget, span: Span) {
        self.session
            .machine
            .watcher_mut()
            .into_iter()
            .for_each(|watcher| watcher.time_routine(budget.routine));
        self.assertions.budgets.push((budget, span));
    }

    pub fn check_budgets(&mut self) -> Outcome {
        for (budget, span) in std::mem::take(&mut self.assertions.budgets) {
            match self.longest_call(budget).filter(|call| call.cycles > budget.cycles) {
                Some(call) => self.audience.fail(self.over_budget(budget, call).at(span))?,
                None => self.assertions.budgets.push((budget, span)),
            }
        }
        Ok(())
    }

    /// An assertion that was never put to the test must not pass.
    pub(super) fn check_all_were_tested(&mut self) -> Outcome {
        for condition in &self.assertions.invariants[self.assertions.tested..] {
            let fault = Diagnostic::error("always", "no frame ends after this, so it was never tested");
            self.audience.fail(fault.at(condition.span()).help("move it up, or use `expect`"))?;
        }
        for &(budget, span) in &self.assertions.budgets {
            if self.longest_call(budget).is_none() {
                let routine = self.session.program.describe(budget.routine);
                self.audience.fail(
                    Diagnostic::error("budget", format_args!("`{routine}` was never called")).at(span),
                )?;
            }
        }
        Ok(())
    }

    fn longest_call(&self, budget: Budget) -> Option<Timing> {
        self.session.machine.watcher()?.longest_call(budget.routine)
    }

    fn over_budget(&self, budget: Budget, call: Timing) -> Diagnostic {
        let program = &self.session.program;
        let time =
            |cycles: u64| format!("{cycles} cycles ({:.1} lines)", cycles as f64 / CYCLES_PER_LINE as f64);
        let message = format!("`{}` took {}", program.describe(budget.routine), time(call.cycles));
        Diagnostic::error("budget", message)
            .labelled(format_args!("it may take {}", time(budget.cycles)))
            .note(format_args!(
                "called from {} in frame {}, on line {}",
                program.locate(call.site),
                call.at.frame,
                call.at.line
            ))
    }
}
