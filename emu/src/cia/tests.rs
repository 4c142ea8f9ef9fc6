use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SDR: u32 = 0xbf_ec01;
const ICR: u32 = 0xbf_ed01;
const CRA: u32 = 0xbf_ee01;
const MILLISECOND: u64 = 3547;

/// Follows the keyboard for some milliseconds, and returns the raw codes that arrive.
fn receive(cias: &mut Cias, milliseconds: std::ops::Range<u64>, acknowledges: bool) -> Vec<u8> {
    let mut codes = Vec::new();
    for now in milliseconds.map(|time| time * MILLISECOND) {
        if cias.read(ICR, now, &Ports::default()) & 8 != 0 {
            codes.push(!(cias.read(SDR, now, &Ports::default()) as u8).rotate_right(1));
            if acknowledges {
                acknowledge(cias, now);
            }
        }
    }
    codes
}

fn acknowledge(cias: &mut Cias, now: u64) {
    cias.write(CRA, 0x40, now);
    cias.write(CRA, 0x00, now + 300);
}

fn typing(events: &[(&str, bool)]) -> Cias {
    let mut cias = Cias::default();
    for (name, held) in events {
        cias.set_input(name.parse().unwrap(), *held, 0);
    }
    cias
}

#[test]
fn keys_arrive_in_order_and_once_each() {
    let mut cias = typing(&[("key.ctrl", true), ("key.ctrl", true), ("key.r", true), ("key.ctrl", false)]);
    assert_eq!(receive(&mut cias, 0..20, true), [0x63, 0x13, 0xe3]);
}

#[test]
fn caps_lock_reports_its_light() {
    let mut cias = typing(&[true, false, true, false].map(|held| ("key.capslock", held)));
    assert_eq!(receive(&mut cias, 0..20, true), [0x62, 0xe2]);
}

#[test]
fn without_a_handshake_the_keyboard_loses_sync_and_repeats_the_key() {
    let mut cias = typing(&[("key.esc", true), ("key.esc", false)]);
    assert_eq!(receive(&mut cias, 0..200, false), [0x45]);
    acknowledge(&mut cias, 200 * MILLISECOND);
    assert_eq!(receive(&mut cias, 201..220, true), [0xf9, 0x45, 0xc5]);
}

#[test]
fn a_byte_shifts_out_in_sixteen_underflows() {
    let mut cias = Cias::default();
    for (address, value) in [(0xbf_e401, 9), (0xbf_e501, 0), (CRA, 0x51), (SDR, 0xaa)] {
        cias.write(address, value, 0);
    }
    let mut has_gone =
        |underflows: u64| cias.read(ICR, (10 * underflows + 5) * TICK, &Ports::default()) & 8 != 0;
    assert_eq!([has_gone(15), has_gone(16), has_gone(40)], [false, true, false]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// One pair runs only when it asks to or is accessed; its twin on every colour clock.
    #[test]
    fn catching_up_equals_ticking(
        accesses in prop::collection::vec((1..400u64, 0..32u32, prop_oneof![0..4u8, any::<u8>()], any::<bool>()), 200),
    ) {
        let (mut lazy, mut eager, mut now, ports) = (Cias::default(), Cias::default(), 0, Ports::default());
        for (wait, register, value, is_write) in accesses {
            let address = [0xbf_e001, 0xbf_d000][register as usize / 16] | (register % 16) << 8;
            for _ in 0..wait {
                now += 1;
                eager.run_to(now);
                if now >= lazy.next_event() {
                    lazy.run_to(now);
                }
                prop_assert_eq!(lazy.pins(), eager.pins());
            }
            if is_write {
                [&mut lazy, &mut eager].into_iter().for_each(|cias| cias.write(address, u16::from_be_bytes([value; 2]), now));
            } else {
                prop_assert_eq!(lazy.read(address, now, &ports), eager.read(address, now, &ports));
            }
        }
    }
}
