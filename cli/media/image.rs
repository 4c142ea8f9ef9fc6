//! Still pictures, to and from PNG.

use std::io::Cursor;

use hunker_emu::denise::Picture;

/// No frame is wider or higher, so a larger file is refused before it is unpacked.
const MAX_SIDE: u32 = 4096;

pub type Rgb = [u8; 3];

#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Rgb>,
}

impl From<&Picture> for Image {
    fn from(picture: &Picture) -> Self {
        Self {
            width: picture.width(),
            height: picture.height(),
            pixels: picture.to_rgb().as_chunks().0.to_vec(),
        }
    }
}

impl Image {
    /// Reads a PNG of any colour type. What is transparent shows black.
    pub fn from_png(bytes: &[u8]) -> Result<Self, png::DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        let length = reader.output_buffer_size().filter(|_| width.max(height) <= MAX_SIDE);
        let mut samples = vec![0; length.ok_or(png::DecodingError::LimitsExceeded)?];
        let info = reader.next_frame(&mut samples)?;
        let over_black = |rgb: Rgb, alpha: u8| rgb.map(|gun| (u16::from(gun) * u16::from(alpha) / 255) as u8);
        let pixels =
            samples[..info.buffer_size()].chunks_exact(info.color_type.samples()).map(|pixel| match *pixel {
                [red, green, blue] => [red, green, blue],
                [red, green, blue, alpha] => over_black([red, green, blue], alpha),
                [grey, alpha] => over_black([grey; 3], alpha),
                _ => [pixel[0]; 3],
            });
        Ok(Self { width: info.width as usize, height: info.height as usize, pixels: pixels.collect() })
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Pictures of few colours pack smaller, and sooner, unfiltered.
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("an image has as many pixels as its size says");
        file
    }
}
