//! A run as an animated GIF, in which each frame holds only what changed.

use std::ops::Range;

use gif::{DisposalMethod, Encoder, Frame};
use hunker_emu::denise::Picture;

use crate::failure::{Failure, Outcome};

/// GIF counts hundredths of a second.
const FRAME_DELAY: u16 = 2;
/// The palette index of a pixel that stays as it was.
const UNCHANGED: u8 = 0;
/// Stands for a colour before the first frame: no 12-bit colour equals it.
const NO_COLOUR: u16 = u16::MAX;

type Error = Box<dyn std::error::Error>;

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    /// 2 from the first hires picture on, else 1.
    scale: usize,
    /// The colours on show after `waiting`.
    canvas: Vec<u16>,
    digest: Option<u64>,
    /// The latest change. It is written once it is known how long it shows.
    waiting: Option<Frame<'static>>,
}

impl Animation {
    pub fn new() -> Outcome<Self> {
        Self::at_scale(1).map_err(failure)
    }

    pub fn add(&mut self, picture: &Picture) -> Outcome {
        self.try_add(picture).map_err(failure)
    }

    pub fn finish(self) -> Outcome<Vec<u8>> {
        self.into_bytes().map_err(failure)
    }

    fn at_scale(scale: usize) -> Result<Self, Error> {
        let (width, height) = (Picture::WIDTH * scale, Picture::HEIGHT * scale);
        let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, scale, canvas: vec![NO_COLOUR; width * height], digest: None, waiting: None })
    }

    fn try_add(&mut self, picture: &Picture) -> Result<(), Error> {
        if picture.is_hires() && self.scale == 1 {
            self.enlarge()?;
        }
        let repeated = self.digest.replace(picture.digest()) == Some(picture.digest());
        if let Some(frame) =
            self.waiting.as_mut().filter(|frame| repeated && frame.delay < u16::MAX - FRAME_DELAY)
        {
            frame.delay += FRAME_DELAY;
            return Ok(());
        }
        let mut colours = Vec::with_capacity(self.canvas.len());
        (0..picture.height()).for_each(|y| colours.extend(picture.row(y)));
        if colours.len() < self.canvas.len() {
            colours = doubled(&colours, Picture::WIDTH);
        }
        let change = self.change_to(&colours);
        self.canvas = colours;
        if let Some(frame) = self.waiting.replace(change) {
            self.encoder.write_frame(&frame)?;
        }
        Ok(())
    }

    /// A GIF has one size, so the frames so far are written again at the hires size.
    fn enlarge(&mut self) -> Result<(), Error> {
        let small = std::mem::replace(self, Self::at_scale(2)?);
        if small.waiting.is_none() {
            return Ok(());
        }
        for frame in gif::DecodeOptions::new().read_info(small.into_bytes()?.as_slice())? {
            let frame = frame?;
            self.encoder.write_frame(&Frame {
                buffer: doubled(&frame.buffer, frame.width.into()).into(),
                left: 2 * frame.left,
                top: 2 * frame.top,
                width: 2 * frame.width,
                height: 2 * frame.height,
                ..frame
            })?;
        }
        Ok(())
    }

    fn change_to(&self, colours: &[u16]) -> Frame<'static> {
        let width = Picture::WIDTH * self.scale;
        let (columns, rows) = changed_area(&self.canvas, colours, width).unwrap_or((0..1, 0..1));
        let mut patch = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            let span = y * width + columns.start..y * width + columns.end;
            let pairs = self.canvas[span.clone()].iter().zip(&colours[span]);
            patch.extend(pairs.map(|(&old, &new)| if old == new { NO_COLOUR } else { new }));
        }
        let (width, height) = (columns.len() as u16, rows.len() as u16);
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            delay: FRAME_DELAY,
            dispose: DisposalMethod::Keep,
            ..exact(&patch, width, height).unwrap_or_else(|| approximate(&patch, width, height))
        }
    }

    fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        if self.digest.is_none() {
            self.try_add(&Picture::default())?;
        }
        self.waiting.iter().try_for_each(|frame| self.encoder.write_frame(frame))?;
        Ok(self.encoder.into_inner()?)
    }
}

fn failure(error: Error) -> Failure {
    Failure::input("output", format_args!("cannot encode the GIF: {error}"))
}

/// The columns and rows within which two pictures differ.
fn changed_area(old: &[u16], new: &[u16], width: usize) -> Option<(Range<usize>, Range<usize>)> {
    let rows = old.chunks(width).zip(new.chunks(width)).enumerate().filter(|(_, (old, new))| old != new);
    rows.filter_map(|(y, (old, new))| {
        let differs = |x: &usize| old[*x] != new[*x];
        Some(((0..width).find(differs)?..(0..width).rfind(differs)? + 1, y..y + 1))
    })
    .reduce(|(a, above), (b, below)| (a.start.min(b.start)..a.end.max(b.end), above.start..below.end))
}

/// The patch in its own colours, if they fit one palette.
fn exact(patch: &[u16], width: u16, height: u16) -> Option<Frame<'static>> {
    let mut palette = vec![[0; 3]];
    let mut indices = [UNCHANGED; 1 << 12];
    let mut pixels = Vec::with_capacity(patch.len());
    for &colour in patch {
        pixels.push(match indices.get_mut(usize::from(colour)) {
            Some(index) if *index == UNCHANGED => {
                *index = u8::try_from(palette.len()).ok()?;
                palette.push(Picture::rgb(colour));
                *index
            }
            Some(index) => *index,
            None => UNCHANGED,
        });
    }
    Some(Frame::from_palette_pixels(width, height, pixels, palette.into_flattened(), Some(UNCHANGED)))
}

fn approximate(patch: &[u16], width: u16, height: u16) -> Frame<'static> {
    let rgba = |&colour: &u16| match (colour, Picture::rgb(colour)) {
        (NO_COLOUR, _) => [0; 4],
        (_, [red, green, blue]) => [red, green, blue, u8::MAX],
    };
    Frame::from_rgba_speed(width, height, &mut patch.iter().flat_map(rgba).collect::<Vec<u8>>(), 20)
}

fn doubled<T: Copy>(pixels: &[T], width: usize) -> Vec<T> {
    pixels.chunks(width).flat_map(|row| [row, row]).flatten().flat_map(|&pixel| [pixel, pixel]).collect()
}
