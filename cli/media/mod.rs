//! Pictures and sound as files.

mod animation;
mod image;

use std::io::Cursor;

pub use animation::Animation;
pub use image::{Image, Rgb};

use crate::failure::{Failure, Outcome};

pub const SAMPLE_RATE: u32 = 44_100;

/// A 16-bit stereo WAV file at [`SAMPLE_RATE`].
pub fn wav(samples: &[[i16; 2]]) -> Outcome<Vec<u8>> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let encode = || {
        let mut file = Cursor::new(Vec::new());
        let mut wav = hound::WavWriter::new(&mut file, spec)?;
        let mut writer = wav.get_i16_writer(2 * samples.len() as u32);
        samples.as_flattened().iter().for_each(|&sample| writer.write_sample(sample));
        writer.flush()?;
        wav.finalize()?;
        Ok(file.into_inner())
    };
    encode().map_err(|error: hound::Error| Failure::input("output", error))
}
