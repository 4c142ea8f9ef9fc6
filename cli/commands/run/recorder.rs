//! The files that a headless run leaves: pictures, sound and hashes.

use std::fmt::Write;
use std::path::PathBuf;

use crate::failure::{Failure, Outcome};
use crate::files;
use crate::headless::Onlooker;
use crate::media::{self, Animation, Image};
use crate::session::Session;

/// An hour. Recordings stay in memory until they are whole.
const MAX_RECORDED_FRAMES: u64 = 180_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Headless output")]
#[group(requires = "headless", multiple = true)]
pub struct Outputs {
    /// Write the last finished frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Write the run as an animation
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Write the run's sound
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write a hash of each frame, one to a line
    #[arg(long, value_name = "FILE")]
    hashes: Option<PathBuf>,
}

pub struct Recorder<'a> {
    outputs: &'a Outputs,
    animation: Option<Animation>,
    samples: Vec<[i16; 2]>,
    hashes: String,
}

impl<'a> Recorder<'a> {
    /// Refuses, before the run, the outputs that could not be written after it.
    pub fn new(outputs: &'a Outputs, session: &mut Session, inputs: &[PathBuf]) -> Outcome<Self> {
        let paths = [&outputs.png, &outputs.gif, &outputs.wav, &outputs.hashes];
        files::check_outputs(paths.into_iter().flatten(), inputs)?;
        if outputs.wav.is_some() {
            session.machine.record_sound(media::SAMPLE_RATE);
        }
        let animation = outputs.gif.as_ref().map(|_| Animation::new()).transpose()?;
        Ok(Self { outputs, animation, samples: Vec::new(), hashes: String::new() })
    }

    pub fn finish(mut self, session: &mut Session) -> Outcome {
        self.samples.extend(session.machine.take_samples());
        if let Some(path) = &self.outputs.png {
            files::write(path, &Image::from(session.machine.picture()).to_png())?;
        }
        if let Some((path, animation)) = self.outputs.gif.as_ref().zip(self.animation) {
            files::write(path, &animation.finish()?)?;
        }
        if let Some(path) = &self.outputs.wav {
            files::write(path, &media::wav(&self.samples)?)?;
        }
        self.outputs.hashes.as_ref().map_or(Ok(()), |path| files::write(path, self.hashes.as_bytes()))
    }
}

impl Onlooker for Recorder<'_> {
    /// Any frame may turn out to be the last, if the program ends early.
    fn needs_pictures(&self) -> bool {
        self.outputs.png.is_some() || self.outputs.gif.is_some() || self.outputs.hashes.is_some()
    }

    fn frame_finished(&mut self, session: &mut Session) -> Outcome {
        let frame = session.now().frame - 1;
        if frame >= MAX_RECORDED_FRAMES && (self.outputs.gif.is_some() || self.outputs.wav.is_some()) {
            let message = format!("--gif and --wav have a limit of {MAX_RECORDED_FRAMES} frames");
            return Err(Failure::input("limit", message));
        }
        self.samples.extend(session.machine.take_samples());
        if self.outputs.hashes.is_some() {
            let _ = writeln!(self.hashes, "{:016x}", session.machine.picture().digest());
        }
        self.animation.as_mut().map_or(Ok(()), |animation| animation.add(session.machine.picture()))
    }
}
