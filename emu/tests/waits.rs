//! Skipping a wait must change nothing: random polling loops, among interrupts, copper lists and blits,
//! run frame by frame exactly as they do instruction by instruction.

use hunker_emu::registers::*;
use hunker_emu::{Machine, Reached};
use hunker_hunk::{Executable, Hunk, Kind};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const CUSTOM: u32 = 0xdf_f000;
const LEVEL_3_VECTOR: u32 = 0x6c;
const FLAG: u32 = 0x8000;
const HANDLER: u32 = 0x3000;
const COPPER_LIST: u32 = 0x4000;
const CODE: u32 = 0x5000;
const LOG: u32 = 0x2_0000;

/// With a5 at the custom chips and a4 at the flag.
const READS: &[&[u16]] = &[
    &[0x202d, VPOSR],             // move.l VPOSR(a5),d0
    &[0x302d, VHPOSR],            // move.w VHPOSR(a5),d0
    &[0x122d, VHPOSR],            // move.b VHPOSR(a5),d1
    &[0x0c2d, 0x80, VHPOSR],      // cmp.b #$80,VHPOSR(a5)
    &[0x082d, 0, VPOSR + 1],      // btst #0,VPOSR+1(a5)
    &[0x082d, 6, DMACONR],        // btst #6,DMACONR(a5)
    &[0x322d, DMACONR],           // move.w DMACONR(a5),d1
    &[0x302d, INTREQR],           // move.w INTREQR(a5),d0
    &[0x0839, 6, 0x00bf, 0xe001], // btst #6,$bfe001
    &[0x4a54],                    // tst.w (a4)
    &[0xc2ad, VPOSR],             // and.l VPOSR(a5),d1
];
/// Waits as people write them, which leave the horizontal counter in a register.
const BEAM_WAITS: &[&[u16]] = &[
    &[0x302d, VHPOSR, 0x0800, 15],            // move.w VHPOSR(a5),d0 ; btst #15,d0
    &[0x202d, VPOSR, 0x2200, 0xc082, 0xb083], // move.l VPOSR(a5),d0 ; move.l d0,d1 ; and.l d2,d0 ; cmp.l d3,d0
    &[0x302d, VHPOSR, 0x4a54, 0x3200, 0x0800, 14], // move.w VHPOSR(a5),d0 ; tst.w (a4) ; move.w d0,d1 ; btst #14,d0
];
/// Loops that hold readings of the horizontal counter from two passes, or from two places in one.
const BEAM_COPIES: &[&[u16]] = &[
    // move.w VHPOSR(a5),d0 ; nop ; nop ; nop ; nop ; move.w d0,d1
    &[0x302d, VHPOSR, 0x4e71, 0x4e71, 0x4e71, 0x4e71, 0x3200],
    // move.l VPOSR(a5),d0 ; tst.w (a4) ; tst.w (a4) ; move.l d0,d1
    &[0x202d, VPOSR, 0x4a54, 0x4a54, 0x2200],
    // move.w VHPOSR(a5),d0 ; move.b VHPOSR+1(a5),d1
    &[0x302d, VHPOSR, 0x122d, VHPOSR + 1],
];

const WORK: &[&[u16]] = &[
    &[0x0280, 0x0001, 0xff00], // and.l #$1ff00,d0
    &[0xc082],                 // and.l d2,d0
    &[0xe088],                 // lsr.l #8,d0
    &[0xe040],                 // asr.w #8,d0
    &[0xe348],                 // lsl.w #1,d0
    &[0x4840],                 // swap d0
    &[0x0c40, 0x0090],         // cmp.w #$90,d0
    &[0xb083],                 // cmp.l d3,d0
    &[0x0800, 13],             // btst #13,d0
    &[0x0700],                 // btst d3,d0
    &[0x2202],                 // move.l d2,d1
    &[0x2200],                 // move.l d0,d1
    &[0x7200],                 // moveq #0,d1
    &[0x4a01],                 // tst.b d1
    &[0x5244],                 // addq.w #1,d4
    &[0x6702, 0x4e71],         // beq.s *+4 ; nop
];
/// `movem.w d0-d1,(a6)`, `addq.l #4,a6` and `move.w VHPOSR(a5),(a6)+`
const LOG_STATE: [u16; 5] = [0x4896, 0x0003, 0x588e, 0x3ced, VHPOSR];

#[derive(Clone, Debug)]
struct Program {
    /// Each loop's instructions, and the condition on which it goes round.
    loops: Vec<(Vec<&'static [u16]>, u16)>,
    copper: Vec<[u16; 4]>,
    registers: Vec<(u16, u16)>,
    bltsize: u16,
    blit_to: u32,
}

fn any_program() -> impl Strategy<Value = Program> {
    let part = (select(READS), prop::collection::vec(select(WORK), 0..3))
        .prop_map(|(read, work)| [vec![read], work].concat());
    let body = prop_oneof![
        2 => prop::collection::vec(part, 0..3).prop_map(|parts| parts.concat()),
        1 => select(BEAM_WAITS).prop_map(|wait| vec![wait]),
    ];
    let loops = prop::collection::vec((body, select(&[0, 2, 5, 6, 6, 6, 7, 7, 11, 13][..])), 1..3);
    let moves = [
        (COLOR00, 0xf00),
        (COLOR01, 0x0f0),
        (DMACON, 0x8021),
        (DMACON, 0x0101),
        (BLTSIZE, 0x0104),
        (INTENA, 0x8080),
        (INTREQ, 0x8010),
        (INTREQ, 0x8020),
        (BPLCON0, 0x6200),
        (BPLCON0, 0x1200),
        (DMACON, 0x8400),
    ];
    let copper =
        prop::collection::vec((0..0x6000u16, select(moves.to_vec())), 0..100).prop_map(|mut list| {
            list.sort_unstable();
            list.into_iter().map(|(beam, (register, value))| [beam | 1, 0xfffe, register, value]).collect()
        });
    let registers = (0..7u16, 0..16u16, 0..8u16).prop_map(|(planes, channels, interrupts)| {
        vec![(BPLCON0, planes << 12), (BLTCON0, channels << 8 | 0x0f), (INTENA, 0xc000 | interrupts << 4)]
    });
    let blit_to = select(&[0x6_0000, 0x6_0000, FLAG - 0x800, CODE + 16][..]);
    (loops, copper, registers, 0x41..0x2000u16, blit_to).prop_map(
        |(loops, copper, registers, bltsize, blit_to)| Program { loops, copper, registers, bltsize, blit_to },
    )
}

fn poke(machine: &mut Machine, address: u32, words: &[u16]) {
    machine.poke(address, &words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>());
}

fn halves(long: u32) -> [u16; 2] {
    [(long >> 16) as u16, long as u16]
}

fn branch_back(code: &mut Vec<u16>, condition: u16, to: usize) {
    code.extend([0x6000 | condition << 8, (2 * (to as i32 - code.len() as i32 - 1)) as u16]);
}

fn load(program: &Program) -> Machine {
    let executable = Executable { hunks: vec![Hunk::new("", Kind::Code, vec![0; 4])] };
    let mut machine = Machine::new(&executable, Default::default(), Default::default()).unwrap();
    // move.l #blit_to,BLTDPTH(a5) ; move.w #bltsize,BLTSIZE(a5)
    let mut code =
        [&[0x2b7c][..], &halves(program.blit_to), &[BLTDPTH, 0x3b7c, program.bltsize, BLTSIZE]].concat();
    for (body, condition) in &program.loops {
        let start = code.len();
        code.extend(body.concat());
        branch_back(&mut code, *condition, start);
        code.extend(LOG_STATE);
    }
    branch_back(&mut code, 0, 0);
    poke(&mut machine, CODE, &code);
    // move.w (sp),(a6)+ ; not.w (a4) ; move.w #$f0,INTREQ(a5) ; rte
    poke(&mut machine, HANDLER, &[&LOG_STATE[..], &[0x3cd7, 0x4654, 0x3b7c, 0xf0, INTREQ, 0x4e73]].concat());
    poke(&mut machine, LEVEL_3_VECTOR, [halves(HANDLER); 2].as_flattened());
    poke(&mut machine, COPPER_LIST, &[program.copper.as_flattened(), &[0xffff, 0xfffe]].concat());
    let start = [
        (COPCON, 2),
        (AUD0LEN, 40),
        (AUD0PER, 200),
        (COP1LCL, COPPER_LIST as u16),
        (BPL1PTH, 7),
        (COPJMP1, 0),
        (DMACON, 0x83c0),
    ];
    for &(register, value) in program.registers.iter().chain(&start) {
        poke(&mut machine, CUSTOM + u32::from(register), &[value]);
    }
    let registers = &mut machine.cpu_mut().registers;
    [registers[2], registers[3], registers[12], registers[13], registers[14]] =
        [0x1ff00, 0x1_2c00, FLAG, CUSTOM, LOG];
    machine.set_pc(CODE);
    machine
}

fn assert_skipping_changes_nothing(mut skipping: Machine) {
    let mut stepping = skipping.clone();
    for frame in 0..3 {
        // A blit can run on over the code, and crash it.
        let stepped = std::iter::repeat_with(|| stepping.step()).find(|end| *end != Ok(Reached::Instruction));
        assert_eq!(Some(skipping.run_frame()), stepped);
        assert_eq!((skipping.now(), skipping.cpu()), (stepping.now(), stepping.cpu()), "frame {frame}");
        for machine in [&mut skipping, &mut stepping] {
            machine.set_input("lmb".parse().unwrap(), frame == 1);
        }
    }
    assert_eq!(skipping.picture(), stepping.picture());
    assert!(skipping.memory() == stepping.memory(), "the logs differ");
}

/// The copper interrupts every third line at one place. So the way there is soon known and is leapt,
/// and the handler logs registers that were never loaded by the bus.
#[test]
fn an_interrupt_just_after_a_leap_finds_the_beam_readings_in_their_registers() {
    for &body in BEAM_COPIES {
        for h in (0x80..0xa0).step_by(2) {
            let copper = (3..0xff).step_by(3).map(|v| [v << 8 | h | 1, 0xfffe, INTREQ, 0x8010]).collect();
            let (loops, registers) = (vec![(vec![body], 0)], vec![(INTENA, 0xc010)]);
            assert_skipping_changes_nothing(load(&Program {
                loops,
                copper,
                registers,
                bltsize: 0x41,
                blit_to: 0,
            }));
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 80, rng_seed: RngSeed::Fixed(68), failure_persistence: None, ..Config::default() })]

    #[test]
    fn polling_loops_skip_exactly(program in any_program()) {
        assert_skipping_changes_nothing(load(&program));
    }

    #[test]
    fn stop_skips_exactly(program in any_program(), mask in 0..4u16) {
        let mut machine = load(&Program { loops: vec![(vec![&[0x4e72, 0x2000]], 6)], ..program });
        poke(&mut machine, CODE + 16, &[0x2000 | mask << 8]);
        machine.cpu_mut().set_sr(0x2000);
        assert_skipping_changes_nothing(machine);
    }
}
