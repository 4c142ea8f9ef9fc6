//! The window and its pixels.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "native.rs")]
mod canvas;

use std::rc::Rc;

use canvas::Canvas;
use hunker_emu::denise::Picture;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Window};

use super::window_failure;
use crate::failure::Outcome;

/// A lores picture.
const SIZE: PhysicalSize<u32> = PhysicalSize::new(384, 286);

pub struct Screen {
    pub window: Rc<Window>,
    canvas: Canvas,
    title: String,
    /// The mouse is hidden and cannot leave.
    pub captured: bool,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop) -> Outcome<Self> {
        let attributes = Window::default_attributes()
            .with_title("hunker")
            .with_inner_size(LogicalSize::new(2 * SIZE.width, 2 * SIZE.height))
            .with_min_inner_size(SIZE);
        let window = Rc::new(events.create_window(attributes).map_err(window_failure)?);
        let canvas = Canvas::new(&window).map_err(window_failure)?;
        Ok(Self { window, canvas, title: String::new(), captured: false })
    }

    /// The window's pixels across one lores pixel.
    pub fn scale(&self) -> f64 {
        scale(self.window.inner_size()).into()
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Each system has only one of the two ways to hold the mouse.
    pub fn capture(&mut self, wanted: bool) {
        let modes = if wanted {
            [CursorGrabMode::Confined, CursorGrabMode::Locked]
        } else {
            [CursorGrabMode::None; 2]
        };
        self.captured = modes.into_iter().any(|mode| self.window.set_cursor_grab(mode).is_ok()) && wanted;
        self.window.set_cursor_visible(!self.captured);
    }

    pub fn show(&mut self, picture: &Picture) -> Outcome {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        self.canvas.draw(size, |pixels| paint(picture, pixels, size)).map_err(window_failure)
    }
}

/// Whole multiples only, so that every pixel has the same size and hard edges.
fn scale(window: PhysicalSize<u32>) -> u32 {
    (window.width / SIZE.width).min(window.height / SIZE.height).max(1)
}

/// Centres the picture on black.
fn paint(picture: &Picture, pixels: &mut [u32], window: PhysicalSize<u32>) {
    let [width, height] = [SIZE.width, SIZE.height].map(|side| (side * scale(window)) as usize);
    let left = (window.width as usize).saturating_sub(width) / 2;
    let top = (window.height as usize).saturating_sub(height) / 2;
    let columns: Vec<usize> = (0..width).map(|x| x * picture.width() / width).collect();
    let (mut line, mut source) = (Vec::new(), None);
    pixels.fill(0);
    for (y, row) in pixels.chunks_exact_mut(window.width as usize).skip(top).take(height).enumerate() {
        let y = y * picture.height() / height;
        if source.replace(y) != Some(y) {
            let colours: Vec<u32> =
                picture.row(y).map(Picture::rgb).map(|[r, g, b]| u32::from_be_bytes([0, r, g, b])).collect();
            line = columns.iter().take(row.len() - left).map(|&x| colours[x]).collect();
        }
        row[left..][..line.len()].copy_from_slice(&line);
    }
}
