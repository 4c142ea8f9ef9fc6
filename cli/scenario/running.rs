//! The one loop in which commands let the machine run.

use super::{Audience, Halt, Interpreter, Parsed, Value};
use crate::session::{Session, Traps};

/// Something to wait for.
#[derive(Clone)]
pub enum Trigger {
    Instruction(u32),
    Condition(Value),
}

impl Trigger {
    /// Whether it holds now. Adds the traps that catch the next moment at which that may change.
    pub fn holds(&self, session: &Session, traps: &mut Traps) -> Parsed<bool> {
        match self {
            Self::Instruction(address) => {
                traps.instructions.push(*address);
                Ok(session.is_at(*address))
            }
            Self::Condition(condition) => Ok(condition.evaluate_watching(session, traps)? != 0),
        }
    }
}

/// Where a run ends.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Frame(u64),
    Steps(u64),
    /// Or at the start of that frame, whichever comes first.
    Trigger(&'a Trigger, u64),
    /// When at most this many calls are left, or at the start of that frame.
    Depth(usize, u64),
}

impl Goal<'_> {
    fn is_reached(&mut self, session: &Session, traps: &mut Traps) -> Parsed<bool> {
        let frame = session.now().frame;
        Ok(match self {
            Self::Frame(last) => frame >= *last,
            Self::Steps(0) => true,
            Self::Steps(left) => {
                (*left, traps.every_instruction) = (*left - 1, true);
                false
            }
            Self::Trigger(trigger, deadline) => trigger.holds(session, traps)? || frame >= *deadline,
            Self::Depth(depth, deadline) => {
                traps.depth = Some(*depth);
                session.calls().len() <= *depth || frame >= *deadline
            }
        })
    }
}

impl<A: Audience> Interpreter<A> {
    pub fn run(&mut self, mut goal: Goal) -> Result<(), Halt> {
        let mut interrupted = false;
        loop {
            let mut traps = Traps::default();
            if goal.is_reached(&self.session, &mut traps)? {
                return Ok(());
            } else if self.session.stop.is_some() {
                return Err(Halt::Stopped);
            } else if interrupted {
                return Err(Halt::Interrupted);
            }
            let frame = self.session.now().frame;
            let certain_frames = if let Goal::Frame(last) = goal { last - frame } else { 0 };
            let is_seen = self.unseen_frames.saturating_add(certain_frames) <= 1;
            self.session
                .machine
                .set_drawing(is_seen || self.audience.needs_pictures() || self.assertions.need_pictures());
            self.audience.set_traps(&self.session, &mut traps);

            let pause = self.session.advance(&traps);

            let new_frame = self.session.now().frame != frame;
            self.audience.observe(&mut self.session, new_frame)?;
            if new_frame {
                self.history.iter_mut().for_each(|history| history.frame_started(&self.session));
                self.check_invariants()?;
            }
            interrupted = self.audience.interrupts(&self.session, pause)?;
        }
    }
}
