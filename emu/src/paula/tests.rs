use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::agnus::LINE_CLOCKS;

const RATE: u32 = 48_000;

/// Plays Agnus's part in one colour clock.
fn serve(paula: &mut Paula, requests: &mut u8, now: u64, memory: impl Fn(u32) -> u16) {
    match now % LINE_CLOCKS as u64 {
        0 => *requests = paula.audio_requests(now),
        slot @ (13 | 15 | 17 | 19) if *requests >> ((slot - 13) / 2) & 1 != 0 => {
            let channel = (slot as usize - 13) / 2;
            paula.audio_data(channel, memory(paula.audio_address(channel)), now);
        }
        _ => {}
    }
}

/// A tenth of a second of the left side, after the filters have settled. Address 0 holds one cycle
/// of a square wave, and every other word holds its own address.
fn left_side(writes: &[(u16, u16)], led: bool) -> Vec<i16> {
    let (mut paula, mut requests) = (Paula::default(), 0);
    paula.record_sound(RATE);
    paula.connect(Pins { interrupts: [None; 2], led }, 0);
    for &(offset, value) in writes {
        paula.write(offset, value, 0);
    }
    let end = CLOCKS_PER_SECOND / 5;
    for now in 0..end {
        serve(&mut paula, &mut requests, now, |address| if address == 0 { 0x7f81 } else { address as u16 });
    }
    paula.take_samples(end).iter().skip(RATE as usize / 10).map(|[left, _]| *left).collect()
}

fn loudness(samples: &[i16]) -> f64 {
    (samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
}

fn cycles(samples: &[i16]) -> usize {
    samples.array_windows().filter(|&&[before, after]| before < 0 && after >= 0).count()
}

fn tone(period: u16, volume: u16) -> [(u16, u16); 4] {
    [(AUD3LEN, 1), (AUD3PER, period), (AUD3VOL, volume), (DMACON, 0x8208)]
}

/// Channel 2 hands channel 3 this word again and again.
fn modulated(adkcon: u16, word: u16) -> Vec<i16> {
    let modulator =
        [(ADKCON, 0x8000 | adkcon), (AUD2LCL, word), (AUD2LEN, 1), (AUD2PER, 500), (DMACON, 0x8004)];
    left_side(&[&modulator[..], &tone(1000, 64)].concat(), false)
}

#[test]
fn volume_is_linear_and_stops_at_64() {
    let [quarter, full, beyond] =
        [16, 64, 100].map(|volume| loudness(&left_side(&tone(1000, volume), false)));
    assert!((full / quarter - 4.0).abs() < 0.01 && beyond == full, "{quarter} {full} {beyond}");
}

#[test]
fn the_led_filter_takes_twelve_decibels_an_octave() {
    let loss = |period| {
        loudness(&left_side(&tone(period, 64), true)) / loudness(&left_side(&tone(period, 64), false))
    };
    let [at_200_hz, at_the_corner, an_octave_up] = [8867, 542, 271].map(loss);
    assert!(at_200_hz > 0.98, "{at_200_hz}");
    assert!((at_the_corner - 0.69).abs() < 0.04, "{at_the_corner}");
    assert!((an_octave_up - 0.25).abs() < 0.03, "{an_octave_up}");
}

#[test]
fn a_channel_modulates_the_next_ones_volume_or_period() {
    let plain = |period, volume| left_side(&tone(period, volume), false);
    assert!((loudness(&modulated(0x04, 16)) / loudness(&plain(1000, 16)) - 1.0).abs() < 0.01);
    assert!(cycles(&modulated(0x40, 2000)).abs_diff(cycles(&plain(2000, 64))) <= 1);
}

#[test]
fn only_a_channel_that_can_be_heard_counts_as_audible() {
    let audible = |volume, word| {
        let (mut paula, mut requests) = (Paula::default(), 0);
        tone(200, volume).into_iter().for_each(|(offset, value)| paula.write(offset, value, 0));
        (0..5000).for_each(|now| serve(&mut paula, &mut requests, now, |_| word));
        paula.audible_samples(3) > 0
    };
    assert_eq!([audible(1, 0x7f81), audible(0, 0x7f81), audible(64, 0)], [true, false, false]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// One chip runs only when it asks to or is accessed; its twin on every colour clock.
    #[test]
    fn catching_up_equals_ticking(writes in prop::collection::vec((1..400u64, register_write()), 150)) {
        let (mut twins, mut now) = ([(Paula::default(), 0), (Paula::default(), 0)], 0);
        twins.iter_mut().for_each(|(paula, _)| paula.record_sound(RATE));
        for (wait, (offset, value)) in writes {
            for _ in 0..wait {
                now += 1;
                for (is_eager, (paula, requests)) in [false, true].into_iter().zip(&mut twins) {
                    serve(paula, requests, now, |address| (address as u16).wrapping_mul(25173) >> 7);
                    if is_eager || now >= paula.next_event() {
                        paula.run_to(now);
                    }
                }
                let [lazy, eager] = twins.each_ref().map(|(paula, _)| {
                    (paula.level(), [INTREQR, SERDATR].map(|offset| paula.peek(offset, &Ports::default())))
                });
                prop_assert_eq!(lazy, eager);
            }
            twins.iter_mut().for_each(|(paula, _)| paula.write(offset, value, now));
        }
        let [lazy, eager] = twins.map(|(mut paula, _)| paula.take_samples(now));
        prop_assert_eq!(lazy, eager);
    }
}

fn register_write() -> impl Strategy<Value = (u16, u16)> {
    prop_oneof![
        (prop::sample::select(&[DMACON, INTENA, INTREQ, ADKCON, SERDAT][..]), any::<u16>()),
        (AUD0LCH / 2..=AUD3DAT / 2, prop_oneof![0..4u16, 0..500u16])
            .prop_map(|(word, value)| (2 * word, value)),
    ]
}
