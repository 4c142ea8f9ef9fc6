//! The machine: against results recorded from vAmiga, and against itself with no short cuts.

mod peer;
mod random;
mod short_cuts;

use hunker_assembler::{Options, assemble};
use hunker_emu::Machine;
use hunker_emu::memory::RamSizes;
use hunker_emu::os::Launch;
use hunker_hunk::Executable;

use crate::project::{HUNKER, Project, Run, repository};

fn executable(source: &str) -> Executable {
    let common = include_str!("../../probes/common.i");
    let assembly =
        assemble("main.s".as_ref(), &Options::default(), &mut [("main.s", source), ("common.i", common)]);
    assert!(!assembly.failed(), "{:?}", assembly.diagnostics);
    assembly.executable()
}

fn machine(executable: &Executable, ram: RamSizes) -> Machine {
    Machine::new(executable, Launch::default(), ram).unwrap()
}

/// Runs a few lines, with a5 at the custom chips, for some frames.
fn after(frames: u64, ram: RamSizes, lines: &str) -> Machine {
    let mut machine =
        machine(&executable(&format!(" section main,code_c\n lea $dff000,a5\n{lines}\n bra.s *\n")), ram);
    while machine.frame() < frames {
        machine.run_frame().unwrap();
    }
    machine
}

#[test]
fn the_probes_give_what_was_recorded() {
    let run = Run::of(Project::new().command(HUNKER, "test").arg(repository("tests/probes")));
    run.succeeds();
}

#[test]
fn interlace_alternates_long_and_short_frames() {
    let mut machine = after(1, RamSizes::default(), " move.w #$0204,$100(a5)");
    let lines = [(); 4].map(|()| {
        let start = machine.now() / 227;
        machine.run_frame().unwrap();
        machine.now() / 227 - start
    });
    assert_eq!(lines, [312, 313, 312, 313]);
}

#[test]
fn chip_ram_repeats_unless_there_is_more_of_it() {
    let blit_to_second_bank = " move.w #$8240,$96(a5)
 move.l #$01ff0000,$40(a5)
 move.l #$82000,$54(a5)
 move.w #$41,$58(a5)";
    let words = |chip| {
        let machine = after(1, RamSizes { chip, ..RamSizes::default() }, blit_to_second_bank);
        [0x2000, 0x8_2000].map(|address| machine.peek_word(address))
    };
    assert_eq!(words(512 << 10), [0xffff, 0xffff]);
    assert_eq!(words(1024 << 10), [0, 0xffff]);
}

#[test]
fn only_fast_ram_is_free_of_dma() {
    // Counts passes of 18 CPU cycles for a frame, under four planes of high resolution.
    let passes = |address: u32| {
        let lines = format!(
            " move.w #$c200,$100(a5)\n move.w #$8300,$96(a5)\n lea {address},a0\n move.l #$528160fc,(a0)\n jmp (a0)"
        );
        after(1, RamSizes { fast: 1 << 20, ..RamSizes::default() }, &lines).cpu().registers[1]
    };
    let [chip, slow, fast] = [0x4_0000, 0xc4_0000, 0x24_0000].map(passes);
    assert!(fast.abs_diff(312 * 454 / 18) < 10, "{fast}");
    assert!(chip == slow && chip < fast / 2, "{chip} {slow} {fast}");
}

#[test]
fn planes_stay_on_when_the_cpu_switches_them_on_just_after_the_copper_has_switched_them_off() {
    for h in (0x41..0x61).step_by(2) {
        let lines = format!(
            " move.w #$1200,$100(a5)
 move.w #$fff,$182(a5)
 move.w #-40,$108(a5)
 move.l #copper,$e0(a5)
 move.l #copper,$80(a5)
 move.w #$8380,d0
.on: move.w d0,$96(a5)
 bra.s .on
copper: dc.w $2000+{h},$fffe,$96,$0100,$ffff,$fffe"
        );
        assert_eq!(after(1, RamSizes::default(), &lines).picture().pixel(48 + 2, 100), Some(0xfff), "{h:#x}");
    }
}

/// One white plane, under this copper list.
fn white_plane_at(x: usize, y: usize, list: &str) -> bool {
    let lines = format!(
        " move.w #$1200,$100(a5)
 move.w #$fff,$182(a5)
 move.w #-40,$108(a5)
 move.l #copper,$80(a5)
 move.l #ones,$e0(a5)
 move.w #$8380,$96(a5)
 bra.s *
ones: dcb.b 40,$ff
copper: dc.w {list},$ffff,$fffe"
    );
    after(4, RamSizes::default(), &lines).picture().pixel(x, y) == Some(0xfff)
}

#[test]
fn the_last_line_of_the_window_can_be_moved_until_late_in_the_line_before() {
    let goes_on = |wait| white_plane_at(100, 150, &format!("$90,$80c1,{wait},$fffe,$90,$2cc1"));
    assert_eq!(["$7fdd", "$7fdf"].map(goes_on), [true, false]);
}

#[test]
fn edges_that_no_line_reaches_open_the_window_in_the_vertical_blank() {
    assert!(white_plane_at(100, 100, "$8e,$2c01,$90,$2cff"));
    assert!(!white_plane_at(100, 100, "$8e,$2c01,$90,$2cc1"));
}
