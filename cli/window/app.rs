//! The event loop: keys, mouse and clock in, pictures out.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::window::WindowId;

use super::controls::{self, Command};
use super::player::Player;
use super::screen::Screen;
use super::watch::Watch;
use crate::failure::{Failure, Outcome};
use crate::program::BuildLog;
use crate::{interrupt, report};

/// 313 lines of 227 colour clocks at 3,546,895 Hz, so that sound is made as fast as it is played.
const FRAME: Duration = Duration::from_nanos(313 * 227 * 1_000_000_000 / 3_546_895);
/// A host that falls further behind than this plays slower instead of catching up.
const MOST_LAG: Duration = Duration::from_millis(100);
/// Time for an editor to finish saving.
const SETTLE: Duration = Duration::from_millis(60);
const FAST_FORWARD_FRAMES: u32 = 8;
const REWIND_FRAMES: u64 = 2;

pub struct App<'p, 'a> {
    player: &'p mut Player<'a>,
    screen: Option<Screen>,
    watch: Option<Watch>,
    pub outcome: Outcome,
    next_frame: Instant,
    rebuild_at: Option<Instant>,
    build_failed: bool,
    paused: bool,
    /// Rewind or fast forward, while its key is down.
    winding: Option<Command>,
    /// The cursor keys and space are the Amiga's own.
    keyboard: bool,
    cursor: Option<PhysicalPosition<f64>>,
}

/// Shows a failure that is no reason to stop playing.
fn tell(outcome: Outcome) {
    outcome.unwrap_or_else(|failure: Failure| report::say(&failure.to_string()));
}

impl<'p, 'a> App<'p, 'a> {
    pub fn new(player: &'p mut Player<'a>, watch: Option<Watch>, keyboard: bool) -> Self {
        Self {
            player,
            screen: None,
            watch,
            outcome: Ok(()),
            next_frame: Instant::now(),
            rebuild_at: None,
            build_failed: false,
            paused: false,
            winding: None,
            keyboard,
            cursor: None,
        }
    }

    fn exit_on_failure(&mut self, events: &ActiveEventLoop, outcome: Outcome) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }

    fn key(&mut self, event: &KeyEvent) -> Outcome {
        let (PhysicalKey::Code(key), pressed) = (event.physical_key, event.state.is_pressed()) else {
            return Ok(());
        };
        match controls::command(key) {
            Some(Command::Step) if pressed => {
                self.paused = true;
                self.player.advance(false)?;
            }
            _ if event.repeat => {}
            Some(command @ (Command::Rewind | Command::FastForward)) => {
                self.winding = pressed.then_some(command)
            }
            Some(Command::Pause) if pressed => self.paused = !self.paused,
            Some(Command::Screenshot) if pressed => tell(self.player.screenshot()),
            Some(Command::SwitchCursorKeys) if pressed => {
                self.keyboard = !self.keyboard;
                self.player.release_all();
            }
            Some(_) => {}
            None => {
                let input =
                    controls::joystick(key).filter(|_| !self.keyboard).or_else(|| controls::amiga_key(key));
                input.into_iter().for_each(|input| self.player.set_input(input, pressed));
            }
        }
        Ok(())
    }

    fn rebuild(&mut self) {
        let mut log = BuildLog::default();
        let built = self.player.restart(&mut log);
        report::say(&log.messages);
        self.build_failed = built.is_err();
        tell(built);
        report::say(if self.build_failed { "the last good build keeps running\n" } else { "restarted\n" });
        self.watch.iter_mut().for_each(|watch| tell(watch.add(&log.inputs)));
    }

    fn tick(&mut self) -> Outcome {
        match self.winding {
            Some(Command::Rewind) => self.player.rewind(REWIND_FRAMES),
            Some(_) => (0..FAST_FORWARD_FRAMES).try_for_each(|_| self.player.advance(false))?,
            None if self.paused => {}
            None => self.player.advance(true)?,
        }
        Ok(())
    }

    fn title(&self) -> String {
        let paused = format!("paused at frame {}", self.player.frame());
        let states = [
            (self.build_failed, "build failed: see the terminal"),
            (self.player.session.stop.is_some(), "ended"),
            (self.paused, &paused),
            (self.keyboard, "keyboard"),
            (self.screen.as_ref().is_some_and(|screen| screen.captured), "the middle button frees the mouse"),
        ];
        let states: String =
            states.iter().filter(|(holds, _)| *holds).map(|(_, state)| format!(" [{state}]")).collect();
        format!("{}{states} - hunker", self.player.name())
    }
}

impl ApplicationHandler<PathBuf> for App<'_, '_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = Screen::open(events).map(|screen| self.screen = Some(screen));
        self.next_frame = Instant::now();
        self.exit_on_failure(events, opened);
    }

    /// A file has changed.
    fn user_event(&mut self, _: &ActiveEventLoop, path: PathBuf) {
        if self.watch.as_ref().is_some_and(|watch| watch.is_input(&path)) {
            self.rebuild_at = Some(Instant::now() + SETTLE);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        let mut outcome = Ok(());
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => outcome = screen.show(self.player.picture()),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => outcome = self.key(&event),
            WindowEvent::Focused(false) => {
                screen.capture(false);
                self.winding = None;
                self.player.release_all();
            }
            WindowEvent::MouseInput { button: MouseButton::Middle, state, .. } if state.is_pressed() => {
                screen.capture(!screen.captured);
            }
            WindowEvent::MouseInput { button, state, .. } => {
                controls::mouse(button)
                    .into_iter()
                    .for_each(|input| self.player.set_input(input, state.is_pressed()));
            }
            WindowEvent::CursorMoved { position, .. } => {
                if let Some(last) = self.cursor.replace(position).filter(|_| !screen.captured) {
                    let scale = screen.scale();
                    self.player.move_mouse((position.x - last.x) / scale, (position.y - last.y) / scale);
                }
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            _ => {}
        }
        self.exit_on_failure(events, outcome);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (
            DeviceEvent::MouseMotion { delta: (right, down) },
            Some(screen @ Screen { captured: true, .. }),
        ) = (event, &self.screen)
        {
            self.player.move_mouse(right / screen.scale(), down / screen.scale());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if self.rebuild_at.take_if(|time| *time <= now).is_some() {
            self.rebuild();
        }
        if self.next_frame <= now && !events.exiting() {
            self.next_frame = if now - self.next_frame > MOST_LAG { now } else { self.next_frame } + FRAME;
            let outcome = self.tick();
            self.exit_on_failure(events, outcome);
            let title = self.title();
            if let Some(screen) = &mut self.screen {
                screen.set_title(title);
                screen.window.request_redraw();
            }
        }
        if interrupt::take() || self.player.session.has_returned() && self.watch.is_none() {
            events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }
}
