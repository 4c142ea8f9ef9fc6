//! macOS and Windows: the system's own way to show pixels.

use std::error::Error;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::PhysicalSize;
use winit::window::Window;

pub struct Canvas(Surface<Rc<Window>, Rc<Window>>);

impl Canvas {
    pub fn new(window: &Rc<Window>) -> Result<Self, Box<dyn Error>> {
        Ok(Self(Surface::new(&Context::new(window.clone())?, window.clone())?))
    }

    pub fn draw(
        &mut self,
        size: PhysicalSize<u32>,
        paint: impl FnOnce(&mut [u32]),
    ) -> Result<(), Box<dyn Error>> {
        self.0.resize(size.width.try_into()?, size.height.try_into()?)?;
        let mut pixels = self.0.buffer_mut()?;
        paint(&mut pixels);
        Ok(pixels.present()?)
    }
}
