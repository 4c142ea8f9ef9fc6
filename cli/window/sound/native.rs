//! macOS and Windows: the system's own sound, whose mixers take floating-point samples.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{OutputCallbackInfo, Sample, Stream, StreamConfig};

use super::Shared;

pub struct Device {
    pub rate: u32,
    _stream: Stream,
}

impl Device {
    pub(super) fn open(queue: Shared) -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let config: StreamConfig = device.default_output_config().ok()?.into();
        let (rate, channels) = (config.sample_rate, usize::from(config.channels).max(1));
        let fill = move |samples: &mut [f32], _: &OutputCallbackInfo| {
            let mut queue = queue.lock();
            samples.fill(0.0);
            for frame in samples.chunks_mut(channels) {
                frame.iter_mut().zip(queue.next()).for_each(|(slot, sample)| *slot = sample.to_sample());
            }
        };
        let stream = device.build_output_stream(config, fill, drop, None).ok()?;
        stream.play().ok()?;
        Some(Self { rate, _stream: stream })
    }
}
