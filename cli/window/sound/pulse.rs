//! Linux: PulseAudio's protocol, which PipeWire speaks too. It needs no system library.

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client, PlaybackStream};

use super::Shared;
use crate::media::SAMPLE_RATE;

/// The server's buffer, in bytes: 50 ms, where its default is two seconds.
const LATENCY: u32 = SAMPLE_RATE / 20 * 4;

pub struct Device {
    pub rate: u32,
    _connection: (Client, PlaybackStream),
}

impl Device {
    pub(super) fn open(queue: Shared) -> Option<Self> {
        let client = Client::from_env(c"hunker").ok()?;
        let parameters = PlaybackStreamParams {
            sample_spec: SampleSpec { format: SampleFormat::S16Le, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: ChannelMap::stereo(),
            buffer_attr: BufferAttr { target_length: LATENCY, ..BufferAttr::default() },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            ..PlaybackStreamParams::default()
        };
        let fill = move |bytes: &mut [u8]| {
            let (frames, mut queue) = (bytes.as_chunks_mut::<4>().0, queue.lock());
            frames
                .iter_mut()
                .for_each(|frame| frame.copy_from_slice(queue.next().map(i16::to_le_bytes).as_flattened()));
            size_of_val(frames)
        };
        let stream =
            pollster::block_on(client.create_playback_stream(parameters, fill.as_playback_source())).ok()?;
        Some(Self { rate: SAMPLE_RATE, _connection: (client, stream) })
    }
}
