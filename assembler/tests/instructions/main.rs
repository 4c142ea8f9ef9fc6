//! Instructions against vasm: which lines are legal, and the bytes and relocations of each.
//!
//! What vasm made of every suite is kept in `recorded/`. With `VASM` set to its path it runs live,
//! and then `RECORD=1` rewrites the recordings, `ALL_FLAGS=1` tries every other CPU and switch,
//! which takes minutes, and `SEEDS=N` sets the number of random programs.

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

/// Holds the lines to the recording of this name, made with the first set of flags. With vasm at
/// hand, it holds them to vasm itself.
fn check(name: &str, flag_sets: &[&str], lines: &[String]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/instructions/recorded").join(name);
    let report = match vasm() {
        Some(vasm) => {
            let live = outcome::of_vasm(&vasm, flag_sets[0], lines);
            if std::env::var_os("RECORD").is_some() {
                std::fs::write(&path, outcome::pack(&live)).unwrap();
            }
            assert!(std::fs::read(path).unwrap() == outcome::pack(&live), "the recording is out of date");
            let others = flag_sets[1..].iter().filter(|_| std::env::var_os("ALL_FLAGS").is_some());
            let others =
                others.map(|flags| differences(flags, lines, &outcome::of_vasm(&vasm, flags, lines)));
            differences(flag_sets[0], lines, &live) + &others.collect::<String>()
        }
        None => {
            let recorded = outcome::unpack(&std::fs::read(path).unwrap(), lines.len());
            let sampled = |(index, line): (usize, &String)| {
                if recorded[index].is_some() || index % SAMPLE == 0 { line.clone() } else { String::new() }
            };
            differences(flag_sets[0], &lines.iter().enumerate().map(sampled).collect::<Vec<_>>(), &recorded)
        }
    };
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
        !line.is_empty() && ours != expected && !suites::differs_on_purpose(line, flags)
    });
    let all: Vec<_> = differing
        .map(|(line, (ours, vasm))| format!("  {line}: {}, vasm {}\n", show(ours), show(vasm)))
        .collect();
    let sample: String = all.iter().step_by(all.len() / 12 + 1).map(String::as_str).collect();
    if all.is_empty() {
        sample
    } else {
        format!("{} of {} lines differ with `{flags}`:\n{sample}", all.len(), lines.len())
    }
}

#[test]
fn every_68000_combination() {
    check("68000", &["", "-m68010", "-m68020", "-devpac", "-phxass"], &suites::lines(suites::OF_68000));
}

#[test]
fn every_68000_combination_unoptimised() {
    check("68000-no-opt", &["-no-opt"], &suites::lines(suites::OF_68000));
}

#[test]
fn later_instructions() {
    let cpus = ["-m68020 -m68851", "", "-m68010", "-m68030", "-m68040", "-m68060", "-m68020up -no-opt"];
    check("68020", &cpus, &suites::lines(suites::LATER));
}

#[test]
fn floating_point() {
    check(
        "fpu",
        &["-m68040", "-m68020 -m68882", "-m68881 -no-opt", "-m68060"],
        &suites::lines(suites::FLOATING_POINT),
    );
}

#[test]
fn addressing_modes_at_their_bounds() {
    let sets = [
        "-m68020",
        "",
        "-no-opt",
        "-m68020 -no-opt",
        "-m68020 -opt-o2- -opt-o8-",
        "-m68020 -opt-o9- -opt-a-",
        "-devpac",
    ];
    check("modes", &sets, &suites::lines(suites::ADDRESSES));
}

#[test]
fn default_optimisations_at_their_bounds() {
    let switches = "-opt-o1- -opt-o2- -opt-o3- -opt-o4- -opt-o5- -opt-o7- -opt-o10- -opt-o11- -opt-o12- -opt-og- -opt-a- \
                    -opt-allbra -opt-brajmp -opt-speed -opt-size -sc -devpac -phxass -no-typechk -no-opt -m68020";
    check(
        "bounds",
        &[""].into_iter().chain(switches.split(' ')).collect::<Vec<_>>(),
        &suites::lines(suites::OPTIMISABLE),
    );
}

#[test]
fn further_optimisations_at_their_bounds() {
    let others = [
        "-m68040",
        "",
        "-m68010 -opt-speed -opt-size",
        "-m68020 -opt-jbra -opt-allbra -opt-brajmp",
        "-m68030 -opt-speed -opt-og-",
        "-m68030 -opt-size -opt-o4- -opt-o5- -opt-o3-",
        "-m68060 -opt-speed -opt-size",
    ];
    let all = "-opt-clr -opt-div -opt-lsl -opt-movem -opt-mul -opt-nmoveq -opt-pea -opt-st";
    let sets = others.map(|flags| format!("{all} {flags}"));
    check("switches", &sets.each_ref().map(String::as_str), &suites::lines(suites::OPTIMISABLE));
}

#[test]
fn movem_split_for_speed() {
    check("split", &["-m68040 -opt-speed -opt-movem"], &suites::lines(suites::SPLIT_ON_68040));
}

#[test]
fn random_programs() {
    for seed in 0..4 {
        check(&format!("program-{seed}"), &[""], &programs::random(seed));
    }
    let Some(vasm) = vasm() else {
        return writeln!(std::io::stderr(), "skipped live comparisons of instructions: VASM is not set")
            .unwrap();
    };
    for seed in 4..std::env::var("SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        let (flags, lines) = (["", "-m68020", "-opt-allbra"][usize::from(seed % 3)], programs::random(seed));
        let live = outcome::of_vasm(&vasm, flags, &lines);
        // vasm gives up on some programs, in which a jump never comes to rest.
        if live.iter().any(Option::is_some) {
            let report = differences(flags, &lines, &live);
            assert!(report.is_empty(), "seed {seed}: {report}");
        }
    }
}
