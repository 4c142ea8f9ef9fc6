//! No short cut changes anything: a stepped machine and an ordinary one stay equal, frame by frame.

use std::fs;

use hunker_emu::Machine;
use hunker_emu::memory::RamSizes;
use hunker_emu::observe::{Layout, Watcher};
use hunker_hunk::Executable;

use super::random::{Feature, Random};
use super::{executable, machine};
use crate::project::repository;

/// How many random programs to try. `HUNKER_SEEDS` asks for more.
fn seeds(usually: u64) -> std::ops::Range<u64> {
    0..std::env::var("HUNKER_SEEDS").map_or(usually, |count| count.parse().unwrap())
}

/// Also holds that watching changes nothing.
fn stays_equal(name: &str, executable: &Executable, frames: impl IntoIterator<Item = bool>) {
    let mut plain = machine(executable, RamSizes::default());
    plain.record_sound(8000);
    let mut watched = plain.clone();
    watched.watch(Watcher::new(Layout::new(plain.os(), executable, Vec::new())).with_checks());
    let mut stepped = watched.clone();
    for is_stepped in frames {
        stepped.set_stepped(is_stepped);
        let place = format!("{name}, frame {}", stepped.frame());
        let (end, samples) = (stepped.run_frame(), stepped.take_samples());
        for other in [&mut plain, &mut watched] {
            assert_eq!(other.run_frame(), end, "{place}");
            assert_eq!((other.now(), other.cpu()), (stepped.now(), stepped.cpu()), "{place}");
            assert_eq!(registers(other), registers(&stepped), "{place}");
            assert!(other.memory() == stepped.memory(), "{place}: memory differs");
            assert!(other.picture() == stepped.picture(), "{place}: the picture differs");
            assert!(other.take_samples() == samples, "{place}: the sound differs");
        }
        assert_eq!(watched.watcher().unwrap().findings(), stepped.watcher().unwrap().findings(), "{place}");
    }
}

fn registers(machine: &Machine) -> Vec<u16> {
    (0..0x200).step_by(2).map(|offset| machine.custom(offset)).collect()
}

#[test]
fn on_the_probes() {
    for entry in fs::read_dir(repository("tests/probes")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "asm") {
            // Stepping is slow, and many probes spend their first frames drawing a test card.
            let frames = (0..16).map(|frame| frame % 5 == 0);
            stays_equal(
                &path.display().to_string(),
                &executable(&fs::read_to_string(&path).unwrap()),
                frames,
            );
        }
    }
}

#[test]
fn on_random_chipset_programs() {
    use Feature::*;
    let all = [Planes, Windows, Sprites, Copper, Blits, Interrupts, CopperBlits, Anything];
    for seed in seeds(30) {
        let features = &all[..all.len() - seed as usize % 3];
        stays_equal(&format!("seed {seed}"), &executable(&Random::new(seed, features).program()), [true; 3]);
    }
}

/// Every exception goes on at the next word, and the address registers point at things that matter.
#[test]
fn on_random_bytes() {
    const START: &str = " section main,code_c
 move.l #super,$80.w
 trap #0
resume: lea $7000.w,sp
 lea $dff000,a0
 lea $dff080,a1
 lea $bfe001,a2
 lea $dff100,a3
 move.w #$83ef,$96(a0)
 addq.w #6,next
 move.w next(pc),d0
 and.w #$ffe,d0
 jmp noise(pc,d0.w)
super: lea $8.w,a0
 moveq #61,d0
.set: move.l #resume,(a0)+
 dbf d0,.set
 bra.s resume
next: dc.w 0
noise:
";
    for seed in seeds(15) {
        let mut random = Random::new(seed, &[]);
        let noise: String = (0..0x800).map(|_| format!(" dc.w {}\n", random.word())).collect();
        stays_equal(&format!("seed {seed}"), &executable(&(START.to_owned() + &noise)), [true; 3]);
    }
}

#[test]
fn when_the_cpu_writes_the_list_under_the_copper() {
    // The CPU counts in one MOVE of a long run, which the copper makes again and again.
    let source = " section main,code_c
 move.l #copper,$dff080
 move.w #$8280,$dff096
 lea value,a0
.count: addq.w #1,(a0)
 bra.s .count
copper: dcb.l 20,$01800000
 dc.w $180
value: dc.w 0
 dcb.l 20,$01800000
 dc.w $88,0";
    stays_equal("counting", &executable(source), [true]);
}
