//! Seeded random object sets, linked under each flag and held to vlink's bytes.

use hunker_hunk::RelocationKind::{Absolute16, Absolute32, Base16, Relative16, Relative32};
use hunker_hunk::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::project::{Project, Run, peer};

const SCRIPT: &str = "MEMORY { disk: org = 0x4000, len = 0x8000  ram: org = 0, len = 0x80000 }
    SECTIONS {
        load : { *(.text) *(CODE) endCode = .; } > disk
        later ALIGN(512) : { *(DATA .data) } > disk
        bss (NOLOAD) : { . = endCode; *(BSS) *(.bss COMMON) } > ram;
    }";

/// The flags, and a digest of what vlink 0.17a made of all the seeds.
const RECORDED: &[(&str, u64)] = &[
    ("-bamigahunk -Bstatic -nostdlib", 0x592d_2ec7_8a2c_cb3f),
    ("-s -Rshort", 0x1a24_e238_ee22_1b23),
    ("-S -x -Rstd -Z", 0x9c4d_50dd_02bf_ab00),
    ("-sc", 0x0587_f618_7fe9_d129),
    ("-sd", 0xc9d5_3328_4135_cce2),
    ("-mtype", 0xd3db_5801_907f_ff50),
    ("-mall", 0x2be0_7df6_28b2_84b1),
    ("-mrel", 0x93b5_b6b4_3a81_1210),
    ("-k", 0x7989_bfb4_ce3c_7a23),
    ("-gc-all", 0x6cb3_eb3c_87b0_dca2),
    ("-gc-empty", 0x346f_188a_a7d9_cbbb),
    ("-hunkattr DATA=2", 0x2007_6e70_5742_df55),
    ("-L. -lextra", 0xf623_5bd8_17c1_cad1),
    ("-r", 0xb6ef_ecc1_b4b7_7366),
    ("-brawbin1 -Ttext 0x70000", 0xb8ec_4f36_3dbb_1539),
    ("-brawbin1 -T script", 0x471c_705e_63be_76ee),
];
const SEEDS: u64 = 8;

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = xxh3_64(&self.0.to_le_bytes());
        (self.0 % limit as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn name(&mut self) -> Name {
        (0..4 + self.below(12)).map(|_| self.pick(b"abcdefXYZ_019")).collect::<Vec<u8>>().into()
    }
}

fn hunk(dice: &mut Dice, kind: Kind) -> Hunk {
    let names = [["CODE", ".text"], ["DATA", ".data"], ["BSS", ".bss"]][kind as usize];
    let size = 4 * dice.below(6) as u32;
    let data = (0..if kind == Kind::Bss { 0 } else { size }).map(|_| dice.pick(&[0, 0, 0x4e])).collect();
    let memory = dice.pick(&[Memory::ANY, Memory::ANY, Memory::CHIP]);
    let mut hunk = Hunk { size, memory, ..Hunk::new(dice.pick(&names), kind, data) };
    for number in 0..=dice.below(4) as u32 {
        let (name, offset) = (dice.name(), 2 * dice.below(size as usize / 2 + 1) as u32);
        let kind = dice.pick(&[DefinitionKind::Label, DefinitionKind::Label, DefinitionKind::Absolute]);
        hunk.definitions.extend((number < 2).then(|| Definition { name: name.clone(), kind, value: offset }));
        hunk.symbols
            .extend((number >= 2 || kind == DefinitionKind::Label).then_some(Symbol { name, offset }));
        let lines = vec![Line { number: number + 1, offset }];
        hunk.debug.push(DebugBlock::Lines(LineTable { file: "some.s".into(), base: 0, lines }));
    }
    hunk
}

fn units(seed: u64, flags: &str) -> Vec<Unit> {
    let mut dice = Dice(seed);
    let mut units: Vec<Unit> =
        (0..5).map(|number| Unit { name: format!("u{number}").as_str().into(), hunks: Vec::new() }).collect();
    for unit in &mut units {
        let kinds = [Kind::Code, dice.pick(&[Kind::Code, Kind::Data]), dice.pick(&[Kind::Data, Kind::Bss])];
        unit.hunks = kinds.map(|kind| hunk(&mut dice, kind)).into();
    }
    let hunks = units.iter().flat_map(|unit| &unit.hunks);
    let exports: Vec<_> =
        hunks.flat_map(|hunk| hunk.definitions.iter().map(|export| (export.clone(), hunk.kind))).collect();
    let (raw, library) = (flags.contains("rawbin"), flags.contains("-lextra"));
    let near = if raw || flags == "-mrel" || flags == "-r" { Relative16 } else { Relative32 };
    for (index, hunk) in units.iter_mut().flat_map(|unit| &mut unit.hunks).enumerate() {
        let common_size = Some([3, 9, 4, 9, 1][index / 3]);
        for offset in (0..hunk.data.len() as u32).step_by(4) {
            let (export, home) = dice.pick(&exports);
            let (name, kind, common_size) = match dice.below(8) {
                0 => {
                    hunk.relocations.push(Relocation {
                        kind: Absolute32,
                        offset,
                        target: dice.below(3) as u32,
                    });
                    continue;
                }
                1 if export.kind == DefinitionKind::Absolute => (export.name, Absolute16, None),
                1 => (export.name, near, None),
                2 if home != Kind::Code && !raw && flags != "-k" => (export.name, Base16, None),
                3 => (export.name, Absolute32, None),
                4 if !library => (dice.pick(&["pool", "heap"]).into(), Absolute32, common_size),
                _ => continue,
            };
            kind.set(&mut hunk.data, offset, 0);
            hunk.references.push(Reference { name, kind, common_size, offsets: vec![offset] });
        }
    }
    if !raw {
        let start = &mut units[0].hunks[0];
        let offsets = vec![start.size];
        start.references.push(Reference {
            name: "_LinkerDB".into(),
            kind: Absolute32,
            common_size: None,
            offsets,
        });
        start.size += 4;
    }
    units
}

#[test]
fn random_objects_link_to_vlinks_bytes() {
    let vlink = peer("VLINK");
    let mut digests = Vec::new();
    for &(flags, _) in RECORDED {
        let mut digest = Xxh3::new();
        for seed in 0..SEEDS {
            let files: Vec<_> =
                units(seed, flags).iter().map(|unit| write_unit(unit, WriteOptions::default())).collect();
            let project = Project::new().with("a.o", &files[0]).with("b.o", &files[1]).with("script", SCRIPT);
            let project = project.with("rest.o", files[2..].concat()).with("extra.lib", files[2..].concat());
            let arguments =
                format!("-o out a.o b.o {} {flags}", if flags.contains("-lextra") { "" } else { "rest.o" });
            project.hunker(&format!("link {arguments}")).succeeds();
            let ours = project.read("out");
            if let Some(vlink) = &vlink {
                Run::of(&mut project.command(vlink, &arguments)).succeeds();
                assert!(ours == project.read("out"), "seed {seed} differs under {flags}");
            }
            digest.update(&ours);
        }
        digests.push((flags, digest.digest()));
    }
    assert!(digests == RECORDED, "{digests:x?}");
}
