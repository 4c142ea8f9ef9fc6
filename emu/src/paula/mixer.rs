//! From the channels' stepped output to samples, through the A500's analogue filters.
//!
//! A step can fall on any colour clock. Sampling the steps directly would fold their harmonics back
//! as noise, so each is spread over a few samples as a band-limited step.

use std::collections::VecDeque;
use std::f64::consts::{PI, SQRT_2, TAU};
use std::sync::LazyLock;

use super::CLOCKS_PER_SECOND;

/// Corner frequencies in hertz, from the parts on the board.
const COUPLING_CAPACITOR: f64 = 5.2;
const FIXED_FILTER: f64 = 4420.0;
const LED_FILTER: f64 = 3275.0;

/// Two channels at full volume come to three quarters of the 16-bit range, which leaves the
/// filters room to overshoot.
const GAIN: f64 = 1.5;

/// Samples that a step is spread over.
const TAPS: usize = 12;
/// Positions that a step can take between two samples.
const PHASES: usize = 128;

/// The rise from each sample to the next for a step of 1: a windowed sinc at each phase.
static RISES: LazyLock<[[f64; TAPS]; PHASES]> = LazyLock::new(|| {
    std::array::from_fn(|phase| {
        let rises: [f64; TAPS] = std::array::from_fn(|tap| {
            let x = (tap + 1) as f64 - (TAPS / 2) as f64 - (phase as f64 + 0.5) / PHASES as f64;
            let hann_window = 1.0 + (TAU * x / TAPS as f64).cos();
            (0.8 * PI * x).sin() / x * hann_window
        });
        let sum: f64 = rises.iter().sum();
        rises.map(|rise| rise / sum)
    })
});

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mixer {
    pub samples: Vec<[i16; 2]>,
    rate: u64,
    /// The number of the first unfinished sample, counted from time 0.
    next_sample: u64,
    /// How far each unfinished sample lies above the one before it.
    rises: VecDeque<[f64; 2]>,
    levels: [i32; 2],
    sides: [Side; 2],
}

impl Mixer {
    pub fn new(rate: u32, now: u64) -> Self {
        let (rate, side) = (u64::from(rate), Side::new(f64::from(rate)));
        let next_sample = now * rate / CLOCKS_PER_SECOND;
        Self {
            samples: Vec::new(),
            rate,
            next_sample,
            rises: VecDeque::new(),
            levels: [0; 2],
            sides: [side; 2],
        }
    }

    /// The left and right outputs take these levels now.
    pub fn set(&mut self, levels: [i32; 2], now: u64) {
        if levels == self.levels {
            return;
        }
        let steps = [0, 1].map(|side| f64::from(levels[side] - self.levels[side]));
        self.levels = levels;
        let first = (now * self.rate / CLOCKS_PER_SECOND).saturating_sub(self.next_sample) as usize;
        let phase = (now * self.rate % CLOCKS_PER_SECOND * PHASES as u64 / CLOCKS_PER_SECOND) as usize;
        self.rises.resize(self.rises.len().max(first + TAPS), [0.0; 2]);
        for ([left, right], share) in self.rises.range_mut(first..).zip(RISES[phase]) {
            *left += steps[0] * share;
            *right += steps[1] * share;
        }
    }

    /// Turns everything before now into samples.
    pub fn finish(&mut self, now: u64, has_led_filter: bool) {
        while self.next_sample < now * self.rate / CLOCKS_PER_SECOND {
            let rises = self.rises.pop_front().unwrap_or_default();
            self.samples.push([0, 1].map(|side| self.sides[side].next(rises[side], has_led_filter)));
            self.next_sample += 1;
        }
    }
}

/// The path from one side's converters to its socket.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Side {
    level: f64,
    fixed: Filter,
    led: Filter,
    offset: Filter,
}

impl Side {
    fn new(rate: f64) -> Self {
        Self {
            level: 0.0,
            fixed: Filter::one_pole(FIXED_FILTER / rate),
            led: Filter::butterworth(LED_FILTER / rate),
            offset: Filter::one_pole(COUPLING_CAPACITOR / rate),
        }
    }

    fn next(&mut self, rise: f64, has_led_filter: bool) -> i16 {
        self.level += rise;
        let soft = self.fixed.next(self.level);
        let softer = self.led.next(soft);
        let signal = if has_led_filter { softer } else { soft };
        ((signal - self.offset.next(signal)) * GAIN).round() as i16
    }
}

/// A low-pass filter of up to two poles. Corners are given as a share of the sample rate.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Filter {
    feedback: [f64; 2],
    outputs: [f64; 2],
}

impl Filter {
    fn one_pole(corner: f64) -> Self {
        Self { feedback: [(-TAU * corner).exp(), 0.0], outputs: [0.0; 2] }
    }

    fn butterworth(corner: f64) -> Self {
        let angle = TAU * corner / SQRT_2;
        let radius = (-angle).exp();
        Self { feedback: [2.0 * radius * angle.cos(), -radius * radius], outputs: [0.0; 2] }
    }

    fn next(&mut self, input: f64) -> f64 {
        let ([a, b], [last, before]) = (self.feedback, self.outputs);
        let output = (1.0 - a - b) * input + a * last + b * before;
        // A filter left to die away would reach subnormal numbers, which are slow.
        self.outputs = [if output.abs() < 1e-9 { 0.0 } else { output }, last];
        output
    }
}
