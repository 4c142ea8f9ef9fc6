//! Live sound: a short queue between the machine, which fills it by the frame, and the device.

#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "native.rs")]
mod device;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Samples gathered before sound starts or resumes, to ride out a late frame: about 50 ms.
const CUSHION: usize = 2_400;
/// The two clocks drift apart. Past this, the queue is cut back so that sound keeps up with the picture.
const MOST_QUEUED: usize = 4 * CUSHION;

pub struct Speaker {
    queue: Shared,
    device: device::Device,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    samples: VecDeque<[i16; 2]>,
    flowing: bool,
}

impl Speaker {
    /// The default device, if there is one.
    pub fn open() -> Option<Self> {
        let queue = Shared::default();
        Some(Self { device: device::Device::open(queue.clone())?, queue })
    }

    pub fn rate(&self) -> u32 {
        self.device.rate
    }

    pub fn play(&self, samples: &[[i16; 2]]) {
        self.queue.lock().push(samples);
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue {
    fn push(&mut self, samples: &[[i16; 2]]) {
        self.samples.extend(samples);
        if self.samples.len() > MOST_QUEUED {
            self.samples.drain(..self.samples.len() - CUSHION);
        }
    }

    /// Left and right, or silence while the cushion fills.
    fn next(&mut self) -> [i16; 2] {
        self.flowing = self.samples.len() >= if self.flowing { 1 } else { CUSHION };
        self.samples.pop_front_if(|_| self.flowing).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_waits_for_its_cushion_and_never_lags_far() {
        let mut queue = Queue::default();
        queue.push(&[[1, 1]; CUSHION - 1]);
        assert_eq!(queue.next(), [0, 0]);
        queue.push(&[[1, 1]]);
        assert!((0..CUSHION).all(|_| queue.next() == [1, 1]));
        assert_eq!(queue.next(), [0, 0]);
        (0..100).for_each(|_| queue.push(&[[2, 2]; 882]));
        assert!(queue.samples.len() <= MOST_QUEUED);
    }
}
