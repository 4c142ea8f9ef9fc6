//! Playing a program in a window.
//!
//! `player` runs the machine and knows nothing of windows; `app` feeds it the window's events and
//! the clock's ticks.

mod app;
mod controls;
mod player;
mod record;
mod screen;
mod sound;
mod watch;

use std::path::PathBuf;

use app::App;
use player::Player;
use winit::event_loop::EventLoop;

use crate::failure::{Failure, Outcome};
use crate::program::Setup;
use crate::{interrupt, report};

#[derive(clap::Args)]
#[group(id = "window", multiple = true, conflicts_with = "headless")]
#[command(next_help_heading = "Window")]
pub struct Options {
    /// Build again and restart whenever a source or an include is saved
    #[arg(long)]
    watch: bool,
    /// Save the play as a scenario that replays it exactly
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Start with the cursor keys and space on the Amiga's keyboard, not on its joystick
    #[arg(long)]
    keyboard: bool,
    /// Play no sound
    #[arg(long)]
    mute: bool,
}

pub fn play(options: &Options, setup: &Setup, checks: bool) -> Outcome {
    let mut player = Player::start(setup, checks)?;
    let recording =
        options.record.as_deref().map(|path| record::Recording::new(path, &player)).transpose()?;
    let events = EventLoop::with_user_event().build().map_err(|_| no_display())?;
    if !options.mute {
        sound::Speaker::open().into_iter().for_each(|speaker| player.connect(speaker));
    }

    // Ctrl-C closes the window, so that the recording is saved.
    let _delay = interrupt::delay();
    let proxy = events.create_proxy();
    let on_change = move |path| _ = proxy.send_event(path);
    let watch = options.watch.then(|| watch::Watch::new(player.inputs(), on_change)).transpose()?;

    report::say(&controls::summary());
    let mut app = App::new(&mut player, watch, options.keyboard);
    let ran = events.run_app(&mut app).map_err(window_failure).and(app.outcome);
    recording.map(|recording| recording.save(&player, setup)).transpose()?;
    ran.and_then(|()| player.ending())
}

fn no_display() -> Failure {
    Failure::input(
        "no-display",
        "there is no display to open a window on; run headless with `--frames N` or `--script FILE`, \
         and see the result with `--png FILE` or `--gif FILE`",
    )
}

fn window_failure(cause: impl std::fmt::Display) -> Failure {
    Failure::input("window", format_args!("cannot show the window: {cause}"))
}
