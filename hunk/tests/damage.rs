//! Files and scripts that are whole, cut short and damaged at random.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these into a long fuzzing run.

use std::assert_matches;

use hunker_hunk::link::{self, Collect, Format, Merge, Object, Options, Script};
use hunker_hunk::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const SCRIPT: &str = "/* all that is understood */ ENTRY(start) OUTPUT_ARCH(m68k)
    MEMORY { rom (rx) : ORIGIN = 0x400, LENGTH = 64K  ram : org = $20000, len = 1M }
    SECTIONS {
        . = 16; base = MAX(ORIGIN(ram), 2) + -(~3 << 1) / 2;
        text : { KEEP(*(c?de)) . = ALIGN(16); . += 4; end = .; } > rom
        data ALIGN(8) : AT(LOADADDR(text) + SIZEOF(text)) { PROVIDE(outside = ADDR(text)); *.o(d*a) } > ram
        rest (NOLOAD) : { *(*) } > ram AT> rom
        ASSERT(end <= LENGTH(rom) && end != 0, \"too long\")
    }";

fn unit() -> Unit {
    let relocation = |kind, offset, target| Relocation { kind, offset, target };
    let reference = |name: &str, common_size, offset| Reference {
        name: name.into(),
        kind: RelocationKind::Absolute32,
        common_size,
        offsets: vec![offset],
    };
    let lines = LineTable { file: "main.s".into(), base: 0, lines: vec![Line { number: 7, offset: 0 }] };
    let code = Hunk {
        relocations: vec![
            relocation(RelocationKind::Absolute32, 0, 1),
            relocation(RelocationKind::Relative32, 4, 2),
        ],
        references: vec![reference("outside", None, 8), reference("shared", Some(6), 12)],
        definitions: vec![Definition { name: "start".into(), kind: DefinitionKind::Label, value: 0 }],
        symbols: vec![Symbol { name: "start".into(), offset: 0 }],
        debug: vec![DebugBlock::Lines(lines), DebugBlock::Other(b"1234".into())],
        ..Hunk::new("code", Kind::Code, vec![0; 16])
    };
    let data = Hunk { memory: Memory::CHIP, ..Hunk::new("data", Kind::Data, vec![1; 8]) };
    let bss = Hunk { memory: Memory(0x1_0004), size: 40, ..Hunk::new("bss", Kind::Bss, Vec::new()) };
    Unit { name: "main".into(), hunks: vec![code, data, bss] }
}

fn program() -> Executable {
    let finished =
        |hunk| Hunk { name: Name::default(), references: Vec::new(), definitions: Vec::new(), ..hunk };
    Executable { hunks: unit().hunks.into_iter().map(finished).collect() }
}

/// An indexed library whose one member has the label `f` and the constant `k`, which is -2.
fn library() -> Vec<u8> {
    let hunks = [0x3fa, 4, 0x3e9, 1, 0x4e75_4e71, 0x3f2, 0x3fb, 9].map(u32::to_be_bytes);
    let index = [1, 0, 1, 0, 1, 0x3e9, 0, 2, 3, 2, 1, 5, 0xfffe, 0xff42].map(u16::to_be_bytes);
    [hunks.as_flattened(), b"\0\x06\0m\0f\0k", index.as_flattened()].concat()
}

fn samples() -> [Vec<u8>; 4] {
    let long = WriteOptions { short_relocations: false, ..WriteOptions::default() };
    let short = WriteOptions::default();
    [
        write_unit(&unit(), short),
        write_executable(&program(), short),
        write_executable(&program(), long),
        library(),
    ]
}

#[test]
fn what_is_written_reads_back_the_same() {
    let [object, short, long, _] = samples();
    assert_eq!(read(&object), Ok(File::Units(vec![unit()])));
    assert_eq!(read_executable(&short), Ok(program()));
    assert_eq!(read_executable(&long), Ok(program()));
    assert_eq!(read_executable(&object), Err(ReadError::NotLinked));
}

#[test]
fn an_index_gives_a_library_its_names_and_symbols() {
    let Ok(File::Library(units)) = read(&library()) else { panic!("{:?}", read(&library())) };
    let symbols: Vec<_> =
        units[0].hunks[0].definitions.iter().map(|d| (d.name.to_string(), d.value as i32)).collect();
    assert_eq!(units[0].name, "m");
    assert_eq!(symbols, [("f".into(), 2), ("k".into(), -2)]);
}

#[test]
fn every_truncation_is_refused_with_its_place() {
    for file in samples() {
        for length in 1..file.len() {
            let message = read(&file[..length]).unwrap_err().to_string();
            assert!(
                message.contains("truncated") && message.contains(&format!("at byte {length},")),
                "{message}"
            );
        }
    }
}

#[test]
fn a_huge_size_is_refused_before_memory_is_asked_for() {
    let file = [0x3f3, 0, 1, 0, 0, 0x3fff_ffff, 0x3eb, 1, 0x3f2].map(u32::to_be_bytes);
    assert_matches!(read(file.as_flattened()), Err(ReadError::Damaged { problem: Problem::TooLarge, .. }));
}

#[test]
fn the_sample_script_places_every_section() {
    let options =
        Options { format: Format::Raw(Script::parse(SCRIPT.as_bytes()).unwrap()), ..Options::default() };
    let linked = link::link(&[Object::new("main.o", &unit())], &options).unwrap();
    assert_eq!(linked.warnings, []);
    assert_eq!(linked.output.into_bytes(false).len(), 16 + 4 + 8);
}

/// Overwrites, inserts or removes bytes.
fn damaged(mut bytes: Vec<u8>, edits: &[(Index, u8, u8)], alphabet: &[u8]) -> Vec<u8> {
    for &(at, byte, how) in edits {
        let at = at.index(bytes.len());
        let byte = alphabet.get(usize::from(byte) % (2 * alphabet.len())).copied().unwrap_or(byte);
        match how % 16 {
            0 => bytes.insert(at, byte),
            1 => _ = bytes.remove(at),
            _ => bytes[at] = byte,
        }
    }
    bytes
}

/// Links in every way, for the sake of panics. Huge outputs are slow, and no more telling.
fn link_and_write(units: &[Unit], script: Script, flags: [bool; 8]) -> Result<(), TestCaseError> {
    if units.iter().flat_map(|unit| &unit.hunks).any(|hunk| hunk.size > 1 << 20) {
        return Ok(());
    }
    let objects: Vec<_> = units.iter().map(|unit| Object::new("main.o", unit)).collect();
    let [code, data, by_kind, relative, all, keep_order, keep_zeros, unused] = flags;
    for format in [Format::Executable, Format::Object { name: "out".into() }, Format::Raw(script)] {
        let is_raw = matches!(format, Format::Raw(_));
        let options = Options {
            format,
            constants: vec![("outside".into(), 4)],
            merge: Merge { code, data, by_kind, relative, all },
            collect: if unused { Collect::Unused } else { Collect::Nothing },
            keep_order,
            keep_zeros,
            map: true,
            ..Options::default()
        };
        match link::link(&objects, &options) {
            Ok(linked) if !is_raw => prop_assert!(read(&linked.output.into_bytes(code)).is_ok()),
            Ok(_) => {}
            Err(errors) => prop_assert!(errors.iter().all(|error| !error.to_string().is_empty())),
        }
    }
    Ok(())
}

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1985);
    }
    config
}

fn edits() -> impl Strategy<Value = Vec<(Index, u8, u8)>> {
    prop::collection::vec(any::<(Index, u8, u8)>(), 1..5)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn damaged_files_are_refused_or_usable(sample in 0..4usize, edits in edits(), flags: [bool; 8]) {
        let alphabet = [0, 1, 2, 4, 0x80, 0x82, 0x86, 0xff, 0xe7, 0xe9, 0xeb, 0xed, 0xef, 0xf2, 0xf7, 0xf8];
        match read(&damaged(samples()[sample].clone(), &edits, &alphabet)) {
            Ok(File::Executable(program)) => prop_assert!(program.load(&vec![0xffff_fff0; program.hunks.len()]).is_ok()),
            Ok(File::Units(units) | File::Library(units)) => link_and_write(&units, Script::default(), flags)?,
            Err(_) => {}
        }
    }

    #[test]
    fn damaged_scripts_are_refused_or_usable(edits in edits(), flags: [bool; 8]) {
        if let Ok(script) = Script::parse(&damaged(SCRIPT.into(), &edits, b"0123456789 .*-(){};<>/M")) {
            link_and_write(&[unit()], script, flags)?;
        }
    }
}
