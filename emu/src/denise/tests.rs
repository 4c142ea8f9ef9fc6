use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::agnus::Write;
use crate::registers::*;

/// The colour clock on which the first word of a standard line arrives.
const FIRST_LOAD: u8 = 0x3f;
/// A line inside the picture.
const V: u16 = 100;

/// A line whose planes each repeat one word, twenty times from the standard start.
fn line(writes: &[(u8, u16, u16)], words: [u16; 6]) -> Line {
    let writes = writes.iter().map(|&(h, register, value)| Write { h, register, value }).collect();
    let mut line = Line { v: V, writes, ..Line::default() };
    (0..20).for_each(|word| line.loads.push(FIRST_LOAD + 8 * word, words));
    line
}

/// A chip in which each colour register holds its own number, and these registers are set.
fn chip(registers: &[(u16, u16)]) -> Denise {
    let colours = (0..32).map(|number| (COLOR00 + 2 * number, number));
    let writes =
        colours.chain(registers.iter().copied()).map(|(register, value)| Write { h: 9, register, value });
    let mut denise = Denise::default();
    denise.draw_line(&Line { v: V - 1, writes: writes.collect(), ..Line::default() });
    denise
}

/// The colours from position `x` on.
fn colours<const N: usize>(denise: &Denise, x: usize) -> [u16; N] {
    let picture = denise.picture_so_far();
    std::array::from_fn(|n| picture.pixel(x + n - LEFT, usize::from(V) - TOP).unwrap())
}

fn drawn<const N: usize>(registers: &[(u16, u16)], words: [u16; 6], x: usize) -> [u16; N] {
    let mut denise = chip(registers);
    denise.draw_line(&line(&[], words));
    colours(&denise, x)
}

#[test]
fn odd_and_even_planes_scroll_apart() {
    let registers = [(BPLCON0, 0x2200), (BPLCON1, 0x0031)];
    assert_eq!(drawn(&registers, [0x8000, 0x8000, 0xffff, 0, 0, 0], 0x81), [0, 1, 0, 2, 0]);
}

#[test]
fn the_sixth_plane_halves_the_brightness() {
    let registers = [(BPLCON0, 0x6200), (COLOR01, 0xf84)];
    assert_eq!(drawn(&registers, [0xc000, 0, 0, 0, 0, 0x4000], 0x81), [0xf84, 0x742]);
}

#[test]
fn hold_and_modify_changes_one_gun_a_pixel() {
    let words = [0xf000, 0x7000, 0, 0, 0x5000, 0x3000];
    assert_eq!(drawn(&[(BPLCON0, 0x6a00), (COLOR01, 0xabc)], words, 0x81), [0xabc, 0xab3, 0x3b3, 0x333]);
}

#[test]
fn either_playfield_can_be_in_front() {
    let words = [0xa000, 0x6000, 0, 0, 0, 0];
    assert_eq!(drawn(&[(BPLCON0, 0x2600)], words, 0x81), [1, 9, 1, 0]);
    assert_eq!(drawn(&[(BPLCON0, 0x2600), (BPLCON2, 0x40)], words, 0x81), [1, 9, 9, 0]);
}

#[test]
fn a_sprite_shows_where_no_playfield_hides_it() {
    let sprite = |bplcon2| [(BPLCON0, 0x1200), (BPLCON2, bplcon2), (SPR2POS, 0x40), (SPR2DATA, 0xc000)];
    assert_eq!(drawn(&sprite(0x10), [0x8000; 6], 0x81), [21, 21, 0]);
    assert_eq!(drawn(&sprite(0x08), [0x8000; 6], 0x81), [1, 21, 0]);
}

#[test]
fn the_next_line_colours_the_end_of_a_row() {
    let mut denise = chip(&[]);
    denise.draw_line(&line(&[], [0; 6]));
    denise.draw_line(&Line { v: V + 1, ..line(&[(4, COLOR00, 0xf00)], [0; 6]) });
    assert_eq!(colours(&denise, 0x1cd), [0, 0xf00, 0xf00, 0xf00]);
}

#[test]
fn one_hires_line_doubles_the_picture() {
    let mut denise = chip(&[(BPLCON0, 0x9200)]);
    denise.draw_line(&line(&[], [0xaaaa; 6]));
    denise.end_frame();
    let (picture, x, y) = (denise.picture(), 2 * (0x81 - LEFT), 2 * (usize::from(V) - TOP));
    assert_eq!((picture.width(), picture.height()), (768, 572));
    assert_eq!([picture.pixel(x, y + 1), picture.pixel(x + 1, y + 1)], [Some(1), Some(0)]);
}

#[test]
fn odd_sprites_collide_only_when_enabled() {
    for (clxcon, expected) in [(0x00c3, 0x8000), (0x10c3, 0x8200)] {
        let sprites = [(SPR1POS, 0x50), (SPR1DATA, 1), (SPR2POS, 0x50), (SPR2DATA, 1)];
        let mut denise = chip(&[&sprites[..], &[(BPLCON0, 0x1200), (CLXCON, clxcon)]].concat());
        denise.draw_line(&line(&[], [0; 6]));
        assert_eq!([denise.take_clxdat(), denise.take_clxdat()], [expected, 0x8000]);
    }
}

/// Any line at all: writes to every register at any time, and words that arrive at any time.
fn any_line() -> impl Strategy<Value = Line> {
    let register = prop_oneof![
        prop::sample::select(&[BPLCON0, BPLCON1, BPLCON2, DIWSTRT, DIWSTOP, CLXCON, COLOR00][..]),
        (SPR0POS / 2..=COLOR31 / 2).prop_map(|word| 2 * word),
    ];
    let h = prop_oneof![0..6u8, 0..227u8];
    let writes = prop::collection::vec((h, register, any::<u16>()), 0..6);
    let gaps = prop::collection::vec((prop_oneof![Just(8), Just(4), 1..40u16], any::<[u16; 6]>()), 0..50);
    (writes, gaps).prop_map(|(mut writes, gaps)| {
        writes.sort_unstable();
        let (mut line, mut h) = (Line { loads: Default::default(), ..line(&writes, [0; 6]) }, 0);
        for (gap, words) in gaps {
            h += gap;
            if h < 227 {
                line.loads.push(h as u8, words);
            }
        }
        line
    })
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(68), failure_persistence: None, ..Config::default() })]

    /// Frames are made of the same few lines, so that rows often stand from one frame to the next.
    #[test]
    fn neither_reusing_rows_nor_not_drawing_changes_anything(
        lines in prop::collection::vec(any_line(), 2),
        frames in prop::collection::vec(any::<[bool; 3]>(), 8),
    ) {
        let (mut reusing, mut blind) = (chip(&[]), chip(&[]));
        blind.set_drawing(false);
        for frame in frames {
            let mut fresh = Denise { registers: reusing.registers.clone(), ..Denise::default() };
            for denise in [&mut reusing, &mut fresh, &mut blind] {
                for (v, second) in (V - 1..).zip(frame) {
                    denise.draw_line(&Line { v, ..lines[usize::from(second)].clone() });
                }
                denise.end_frame();
            }
            prop_assert_eq!(reusing.picture(), fresh.picture());
            prop_assert_eq!([reusing.take_clxdat(), blind.take_clxdat()], [fresh.clxdat(); 2]);
        }
    }
}
