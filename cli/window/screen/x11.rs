//! Linux: pixels go to the X server over a connection of their own.
//!
//! softbuffer would do this, but its X11 part loads Xlib before `main`, which adds a millisecond to
//! every `hunker asm`.

use std::error::Error;
use std::rc::Rc;

use winit::dpi::PhysicalSize;
use winit::window::Window;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux, ImageFormat, ImageOrder};
use x11rb::rust_connection::RustConnection;

/// Room for a request's own fields.
const REQUEST_HEADER: usize = 32;

pub struct Canvas {
    server: RustConnection,
    window: u32,
    context: u32,
    depth: u8,
    pixels: Vec<u32>,
    bytes: Vec<[u8; 4]>,
}

impl Canvas {
    pub fn new(window: &Rc<Window>) -> Result<Self, Box<dyn Error>> {
        let (server, _) = RustConnection::connect(None)?;
        let (window, context) = (u64::from(window.id()).try_into()?, server.generate_id()?);
        let depth = server.get_geometry(window)?.reply()?.depth;
        if !matches!(depth, 24 | 32) {
            return Err(format!("the display has {depth}-bit colour, and 24-bit is needed").into());
        }
        server.create_gc(context, window, &CreateGCAux::new())?;
        Ok(Self { server, window, context, depth, pixels: Vec::new(), bytes: Vec::new() })
    }

    pub fn draw(
        &mut self,
        size: PhysicalSize<u32>,
        paint: impl FnOnce(&mut [u32]),
    ) -> Result<(), Box<dyn Error>> {
        let width = size.width as usize;
        self.pixels.resize(width * size.height as usize, 0);
        paint(&mut self.pixels);
        self.bytes.clear();
        match self.server.setup().image_byte_order {
            ImageOrder::MSB_FIRST => self.bytes.extend(self.pixels.iter().map(|pixel| pixel.to_be_bytes())),
            _ => self.bytes.extend(self.pixels.iter().map(|pixel| pixel.to_le_bytes())),
        }
        let rows = ((self.server.maximum_request_bytes() - REQUEST_HEADER) / (4 * width)).max(1);
        for (index, band) in self.bytes.chunks(rows * width).enumerate() {
            let (top, height) = ((index * rows) as i16, (band.len() / width) as u16);
            let (format, band) = (ImageFormat::Z_PIXMAP, band.as_flattened());
            let sent = self.server.put_image(
                format,
                self.window,
                self.context,
                width as u16,
                height,
                0,
                top,
                0,
                self.depth,
                band,
            );
            // The window may be gone already, which its own events will tell.
            sent?.ignore_error();
        }
        Ok(self.server.flush()?)
    }
}
