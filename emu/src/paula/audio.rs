//! The four audio channels together: their registers, their order in time and their way to the mixer.

use std::hint::select_unpredictable;

use super::SetClear;
use super::channel::{Channel, Modulation};
use super::interrupts::{Interrupt, Interrupts};
use super::mixer::Mixer;
use crate::NEVER;
use crate::registers::set_pointer_half;

/// Offsets within a channel's sixteen bytes of registers.
const LCH: u16 = 0x0;
const LCL: u16 = 0x2;
const LEN: u16 = 0x4;
const PER: u16 = 0x6;
const VOL: u16 = 0x8;
const DAT: u16 = 0xa;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Audio {
    pub adkcon: SetClear,
    /// The power LED is bright, which switches the steep filter in.
    pub is_filtered: bool,
    channels: [Channel; 4],
    /// How far the channels have run.
    now: u64,
    mixer: Option<Box<Mixer>>,
}

impl Default for Audio {
    fn default() -> Self {
        let channels = [Interrupt::Aud0, Interrupt::Aud1, Interrupt::Aud2, Interrupt::Aud3].map(Channel::new);
        Self { adkcon: SetClear::default(), is_filtered: false, channels, now: 0, mixer: None }
    }
}

impl Audio {
    pub fn channel(&self, index: usize) -> &Channel {
        &self.channels[index & 3]
    }

    /// Writes the register at this offset from AUD0LCH.
    pub fn write(&mut self, offset: u16, value: u16, now: u64, interrupts: &mut Interrupts) {
        let index = usize::from(offset >> 4 & 3);
        let channel = &mut self.channels[index];
        let mut modulation = None;
        match offset & 0xf {
            LCH | LCL => set_pointer_half(&mut channel.location, offset, value),
            LEN => channel.length = value,
            PER => channel.period = value,
            VOL => channel.volume = value,
            DAT => modulation = channel.receive(value, now, interrupts),
            _ => {}
        }
        self.propagate(index, modulation, now);
    }

    pub fn write_adkcon(&mut self, value: u16, now: u64) {
        self.adkcon.write(value);
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.modulates_volume = self.adkcon.has(0x01 << index);
            channel.modulates_period = self.adkcon.has(0x10 << index);
        }
        self.mix(now);
    }

    /// Takes one bit for each channel.
    pub fn set_dma(&mut self, enabled: u16) {
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.set_dma(enabled >> index & 1 != 0);
        }
    }

    pub fn uses_dma(&self) -> bool {
        self.channels.iter().any(|channel| channel.has_dma | channel.wants_word)
    }

    pub fn take_requests(&mut self) -> u8 {
        self.channels
            .iter_mut()
            .rev()
            .fold(0, |requests, channel| requests << 1 | u8::from(std::mem::take(&mut channel.wants_word)))
    }

    /// A word comes by DMA, even if the channel was switched off since it asked.
    pub fn deliver(&mut self, index: usize, word: u16, now: u64, interrupts: &mut Interrupts) {
        let channel = &mut self.channels[index & 3];
        channel.advance_pointer();
        let modulation = channel.receive(word, now, interrupts);
        self.propagate(index & 3, modulation, now);
    }

    pub fn next_event(&self) -> u64 {
        self.channels.iter().map(Channel::next_event).fold(NEVER, u64::min)
    }

    pub fn run_to(&mut self, now: u64, interrupts: &mut Interrupts) {
        self.now = now;
        loop {
            let dues = [0, 1, 2, 3].map(|index| (self.channels[index].due, index));
            let (at, index) = dues
                .into_iter()
                .fold((NEVER, 0), |first, other| select_unpredictable(other.0 < first.0, other, first));
            if at > now {
                return;
            }
            let modulation = self.channels[index].end_period(interrupts);
            self.propagate(index, modulation, at);
        }
    }

    pub fn record(&mut self, rate: u32) {
        self.mixer = Some(Box::new(Mixer::new(rate, self.now)));
    }

    pub fn set_filter(&mut self, is_on: bool, now: u64) {
        if let Some(mixer) = &mut self.mixer {
            mixer.finish(now, self.is_filtered);
        }
        self.is_filtered = is_on;
    }

    pub fn take_samples(&mut self, now: u64) -> Vec<[i16; 2]> {
        self.mixer.as_mut().map_or_default(|mixer| {
            mixer.finish(now, self.is_filtered);
            std::mem::take(&mut mixer.samples)
        })
    }

    /// Passes on what a channel has just done, to its neighbour and to the mixer.
    fn propagate(&mut self, index: usize, modulation: Option<Modulation>, now: u64) {
        match (modulation, self.channels.get_mut(index + 1)) {
            (Some(Modulation::Volume(volume)), Some(next)) => next.volume = volume,
            (Some(Modulation::Period(period)), Some(next)) => next.period = period,
            _ => {}
        }
        self.mix(now);
    }

    /// Channels 0 and 3 are wired to the left, 1 and 2 to the right.
    fn mix(&mut self, now: u64) {
        if let Some(mixer) = &mut self.mixer {
            let outputs = self.channels.each_ref().map(Channel::output);
            mixer.set([outputs[0] + outputs[3], outputs[1] + outputs[2]], now);
        }
    }
}
