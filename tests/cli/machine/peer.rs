//! Random chipset programs give the picture, the memory and the readings that vAmiga gives.

use std::io::Cursor;

use hunker_emu::memory::RamSizes;
use hunker_hunk::{WriteOptions, write_executable};
use xxhash_rust::xxh3::Xxh3;

use super::random::Feature::{self, *};
use super::random::{DATA, LOG, Random};
use super::{executable, machine};
use crate::project::{Project, Run, peer};

/// A line for each program: its name and the digest of what vAmiga 4.5 made of it.
const RECORDED: &str = include_str!("vamiga.txt");
const LAST_FRAME: u64 = 5;

const MIXES: [&[Feature]; 7] =
    [&[Planes], &[Windows], &[Sprites], &[Copper], &[Blits], &[CopperBlits], &[Interrupts, Blits]];

/// `run` gives the RGB bytes of the last frame and all of chip RAM.
fn digests(mut run: impl FnMut(&str) -> (Vec<u8>, Vec<u8>)) -> String {
    let programs = MIXES.iter().flat_map(|&features| (0..4).map(move |seed| (features, seed)));
    let lines = programs.map(|(features, seed)| {
        let (picture, ram) = run(&Random::new(seed, features).program());
        let mut digest = Xxh3::new();
        digest.update(&picture);
        for range in [DATA, LOG] {
            digest.update(&ram[range.start as usize..range.end as usize]);
        }
        format!("{features:?} {seed} {:016x}\n", digest.digest())
    });
    lines.collect()
}

#[test]
fn we_give_what_vamiga_gave() {
    let ours = digests(|source| {
        let mut machine = machine(&executable(source), RamSizes::default());
        while machine.frame() <= LAST_FRAME {
            machine.run_frame().unwrap();
        }
        (machine.picture().to_rgb(), (0..LOG.end).map(|address| machine.memory().byte(address)).collect())
    });
    assert!(ours == RECORDED, "we give:\n{ours}");
}

#[test]
fn vamiga_gives_what_was_recorded() {
    let (Some(driver), Some(rom)) = (peer("VAMIGA"), peer("VAMIGA_ROM")) else { return };
    let theirs = digests(|source| {
        let project = Project::new().with(
            "program",
            write_executable(
                &executable(source),
                WriteOptions { short_relocations: false, ..WriteOptions::default() },
            ),
        );
        let arguments =
            format!("program --frames {LAST_FRAME} --shots {LAST_FRAME} --out shot --ram ram --rom");
        Run::of(project.command(&driver, &arguments).arg(&rom)).succeeds();
        let png = Cursor::new(project.read(&format!("shot_f{LAST_FRAME:04}.png")));
        let mut reader = png::Decoder::new(png).read_info().unwrap();
        let mut picture = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut picture).unwrap();
        (picture, project.read("ram"))
    });
    assert!(theirs == RECORDED, "vAmiga gives:\n{theirs}");
}
