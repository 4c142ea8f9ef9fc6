//! A session under a player's control, one frame at a time.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use hunker_emu::denise::Picture;
use hunker_emu::input::Input;

use super::sound::Speaker;
use crate::failure::{Failure, Outcome};
use crate::media::Image;
use crate::program::{BuildLog, Setup};
use crate::session::{Action, History, News, Point, Session, Traps};
use crate::{files, report};

pub struct Player<'a> {
    setup: &'a Setup,
    checks: bool,
    pub session: Session,
    pub history: History,
    news: News,
    speaker: Option<Speaker>,
    /// Presses and releases that the machine has not seen yet.
    pending: VecDeque<(Input, bool)>,
    /// What the player holds, as far as `pending` has been taken.
    held: Vec<Input>,
    /// What the machine takes to be held, which is something else after a rewind or a restart.
    seen: Vec<Input>,
    /// Mouse motion that has not made a whole count yet.
    motion: [f64; 2],
}

fn load(setup: &Setup, checks: bool, log: &mut BuildLog) -> Outcome<Session> {
    let mut session = Session::start(setup, log)?;
    if checks {
        session.watch(true);
    }
    Ok(session)
}

fn note(held: &mut Vec<Input>, input: Input, pressed: bool) {
    held.retain(|&other| other != input);
    held.extend(pressed.then_some(input));
}

impl<'a> Player<'a> {
    pub fn start(setup: &'a Setup, checks: bool) -> Outcome<Self> {
        let session = BuildLog::aloud(|log| load(setup, checks, log))?;
        Ok(Self {
            setup,
            checks,
            history: History::new(&session),
            session,
            news: News::default(),
            speaker: None,
            pending: VecDeque::new(),
            held: Vec::new(),
            seen: Vec::new(),
            motion: [0.0; 2],
        })
    }

    /// Builds the program again and starts it. If that fails, the old one plays on.
    pub fn restart(&mut self, log: &mut BuildLog) -> Outcome {
        self.session = load(self.setup, self.checks, log)?;
        self.begin();
        Ok(())
    }

    /// To be called before the first frame.
    pub fn connect(&mut self, speaker: Speaker) {
        self.speaker = Some(speaker);
        self.begin();
    }

    fn begin(&mut self) {
        self.speaker.iter().for_each(|speaker| self.session.machine.record_sound(speaker.rate()));
        (self.history, self.news, self.seen) = (History::new(&self.session), News::default(), Vec::new());
    }

    /// Every file that the program was built from, the main one first.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.session.program.inputs
    }

    pub fn name(&self) -> String {
        self.inputs().first().and_then(|path| path.file_stem()).unwrap_or_default().display().to_string()
    }

    pub fn picture(&self) -> &Picture {
        self.session.machine.picture()
    }

    pub fn frame(&self) -> u64 {
        self.session.now().frame
    }

    pub fn set_input(&mut self, input: Input, pressed: bool) {
        self.pending.push_back((input, pressed));
    }

    pub fn release_all(&mut self) {
        self.pending.clear();
        self.held.clear();
    }

    pub fn move_mouse(&mut self, right: f64, down: f64) {
        self.motion = [self.motion[0] + right, self.motion[1] + down];
    }

    /// Runs one frame, unless the program has ended.
    pub fn advance(&mut self, audible: bool) -> Outcome {
        if self.session.stop.is_some() {
            return Ok(());
        }
        self.deliver_input();
        self.session.advance(&Traps::default());
        let samples = self.session.machine.take_samples();
        self.speaker.iter().filter(|_| audible).for_each(|speaker| speaker.play(&samples));
        self.news.tell(&mut self.session)?;
        match self.session.stop {
            None => self.history.frame_started(&self.session),
            Some(_) if self.session.has_returned() => {}
            Some(_) => report::say(&self.session.describe_stop()),
        }
        Ok(())
    }

    fn deliver_input(&mut self) {
        // An input changes once a frame at most, so that the program sees even the shortest tap.
        let mut changed = Vec::new();
        while let Some((input, pressed)) = self.pending.pop_front_if(|(input, _)| !changed.contains(input)) {
            changed.push(input);
            note(&mut self.held, input, pressed);
        }
        let releases =
            self.seen.iter().filter(|input| !self.held.contains(input)).map(|&input| Action::Release(input));
        let holds =
            self.held.iter().filter(|input| !self.seen.contains(input)).map(|&input| Action::Hold(input));
        // A program reads the mouse counters once a frame, and they wrap at 256.
        let counts = std::mem::take(&mut self.motion)
            .map(|motion| (motion.fract(), motion.clamp(-127.0, 127.0) as i32));
        self.motion = counts.map(|(rest, _)| rest);
        let mouse =
            Some(Action::Mouse(counts[0].1, counts[1].1)).filter(|&action| action != Action::Mouse(0, 0));
        releases.chain(holds).chain(mouse).for_each(|action| self.history.act(&mut self.session, action));
        self.seen.clone_from(&self.held);
    }

    pub fn rewind(&mut self, frames: u64) {
        let to = Point::start_of(self.frame().saturating_sub(frames));
        self.history.rewind(&mut self.session, to);
        self.session.machine.take_samples();
        self.seen.clear();
        for (_, action) in self.history.actions() {
            if let Action::Hold(input) | Action::Release(input) = *action {
                note(&mut self.seen, input, matches!(action, Action::Hold(_)));
            }
        }
    }

    pub fn save_picture(&self, path: &Path) -> Outcome {
        files::write(path, &Image::from(self.picture()).to_png())
    }

    /// Saves the picture in the current folder, under a name that is not taken.
    pub fn screenshot(&self) -> Outcome {
        let mut names = (1..).map(|number| PathBuf::from(format!("{}-{number:03}.png", self.name())));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        self.save_picture(&path).map(|()| report::say(&format!("saved {}\n", path.display())))
    }

    /// The program's own status if it has returned. A crash was told when it happened.
    pub fn ending(&self) -> Outcome {
        if self.session.stop.is_some() && !self.session.has_returned() {
            return Err(Failure::REPORTED);
        }
        self.session.ending()
    }
}
