//! Instructions against vasm: which lines are legal, and the bytes and relocations of each.
//!
//! What vasm made of every suite is kept in `recorded/`. With `VASM` set to its path it runs live,
//! and with `RECORD=1` as well the recordings are rewritten.

mod outcome;
mod programs;
mod suites;

use std::io::Write;
use std::path::{Path, PathBuf};

use outcome::Outcome;

/// Without vasm, only one in this many of the lines that it refused is tried.
const SAMPLE: usize = 13;

fn vasm() -> Option<PathBuf> {
    std::env::var_os("VASM").map(PathBuf::from)
}

/// Holds the lines to vasm's recording of this name, or to vasm itself.
fn check(name: &str, flags: &str, lines: &[String]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/instructions/recorded").join(name);
    let Some(vasm) = vasm() else {
        let recorded = outcome::unpack(&std::fs::read(path).unwrap(), lines.len());
        let sampled = |(index, line): (usize, &String)| {
            if recorded[index].is_some() || index % SAMPLE == 0 { line.clone() } else { String::new() }
        };
        return compare(flags, &lines.iter().enumerate().map(sampled).collect::<Vec<_>>(), &recorded);
    };
    let live = outcome::of_vasm(&vasm, flags, lines);
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(&path, outcome::pack(&live)).unwrap();
    }
    compare(flags, lines, &live);
    assert!(std::fs::read(path).unwrap() == outcome::pack(&live), "the recording `{name}` is out of date");
}

/// Holds lines that have no recording to vasm, under each set of flags.
fn check_live(flag_sets: &[&str], lines: &[String]) {
    let Some(vasm) = vasm() else {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        return writeln!(std::io::stderr(), "skipped {test}: VASM is not set").unwrap();
    };
    let reports = flag_sets.iter().map(|flags| differences(flags, lines, &outcome::of_vasm(&vasm, flags, lines)));
    let report: String = reports.collect();
    assert!(report.is_empty(), "{report}");
}

fn compare(flags: &str, lines: &[String], expected: &[Outcome]) {
    let report = differences(flags, lines, expected);
    assert!(report.is_empty(), "{report}");
}

fn differences(flags: &str, lines: &[String], expected: &[Outcome]) -> String {
    assert!(expected.iter().any(Option::is_some), "vasm refuses every line");
    let ours = outcome::of_hunker(flags, lines);
    let show = |outcome: &Outcome| match outcome {
        Some(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
        None => "refused".to_owned(),
    };
    let differing = lines.iter().zip(ours.iter().zip(expected)).filter(|(line, (ours, expected))| {
        !line.is_empty() && ours != expected && !(expected.is_none() && suites::is_deliberately_accepted(line))
    });
    let all: Vec<_> = differing.map(|(line, (ours, vasm))| format!("  {line}: {}, vasm {}\n", show(ours), show(vasm))).collect();
    let sample: String = all.iter().step_by(all.len() / 25 + 1).map(String::as_str).collect();
    if all.is_empty() { sample } else { format!("{} of {} lines differ with `{flags}`:\n{sample}", all.len(), lines.len()) }
}

#[test]
fn every_68000_combination() {
    check("68000", "", &suites::combinations(suites::OF_68000));
}

#[test]
fn every_68000_combination_unoptimised() {
    check("68000-no-opt", "-no-opt", &suites::combinations(suites::OF_68000));
}

#[test]
fn the_68000_combinations_on_later_cpus() {
    check_live(&["-m68010", "-m68020", "-m68060", "-devpac", "-phxass"], &suites::combinations(suites::OF_68000));
}

#[test]
fn later_instructions() {
    let lines = suites::later();
    check("68020", "-m68020 -m68851", &lines);
    check_live(&["", "-m68010", "-m68030", "-m68040", "-m68060", "-m68020up -no-opt"], &lines);
}

#[test]
fn floating_point() {
    let lines = suites::floating_point();
    check("68040-fpu", "-m68040", &lines);
    check_live(&["-m68020 -m68882", "-m68881 -no-opt", "-m68060"], &lines);
}

#[test]
fn addressing_modes_at_their_bounds() {
    let lines = suites::addresses();
    check("68020-modes", "-m68020", &lines);
    check_live(&["", "-no-opt", "-m68020 -no-opt", "-m68020 -opt-o2- -opt-o8-", "-m68020 -opt-o9- -opt-a-", "-devpac"], &lines);
}

#[test]
fn optimisations_at_their_bounds() {
    const ALL: &str = "-opt-clr -opt-div -opt-lsl -opt-movem -opt-mul -opt-nmoveq -opt-pea -opt-st";
    let lines = suites::optimisable();
    check("68000-bounds", "", &lines);
    check("68040-bounds", &format!("-m68040 -opt-speed {ALL}"), &lines);
    let mut sets: Vec<String> = "o1- o2- o3- o4- o5- o7- o10- o11- o12- og- a- allbra brajmp speed size"
        .split(' ')
        .flat_map(|switch| [format!("-opt-{switch}"), format!("-m68020 {ALL} -opt-{switch}")])
        .collect();
    sets.extend(ALL.split(' ').flat_map(|switch| [switch.to_owned(), format!("-m68020 -opt-o- -opt-os+ {switch}")]));
    sets.extend(["68000", "68010", "68030", "68060"].map(|cpu| format!("-m{cpu} {ALL} -opt-speed -opt-size")));
    sets.extend(["-sc", "-m68020 -opt-jbra", "-devpac", "-phxass", "-no-typechk", "-no-opt"].map(String::from));
    check_live(&sets.iter().map(String::as_str).collect::<Vec<_>>(), &lines);
}

#[test]
fn random_programs() {
    check("program", "", &programs::random(0));
    let seeds = std::env::var("SEEDS").map_or(if vasm().is_some() { 10 } else { 1 }, |seeds| seeds.parse().unwrap());
    for seed in 1..=seeds {
        println!("seed {seed}");
        check_live(&["", "-m68020", "-opt-allbra"], &programs::random(seed));
    }
}
