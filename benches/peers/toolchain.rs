//! The assembler beside vasm, and the linker beside vlink.

use std::path::Path;
use std::{env, fs};

use crate::inputs::{Bench, example, given};
use crate::job::Job;
use crate::row::{Contest, Outcome, Row, Same};

pub const KINDS: [&str; 4] = ["code", "macros", "data", "symbols"];
pub const EXECUTABLE: &str = "-Fhunkexe -kick1hunks";

pub fn rows() -> Vec<Row> {
    let generated = KINDS.map(|kind| {
        Row::new(format!("asm: {kind}, 100,000 lines"), move |bench| {
            assemble(bench, &bench.workload(kind, 100_000)?, EXECUTABLE, 5)
        })
    });
    let large = ["", " -linedebug"]
        .map(|flag| Row::new(format!("asm: a large real source{flag}"), move |bench| large(bench, flag)));
    let rest = [
        Row::new("asm: a large real source -L", listing),
        Row::new("asm: a 2,000-line tutorial", |bench| {
            assemble(bench, &given("BENCH_TUTORIAL")?, EXECUTABLE, 2)
        }),
        Row::new("asm: Signal unit 12", |bench| {
            assemble(bench, &example("signal/12-game/signal.asm"), EXECUTABLE, 2)
        }),
        Row::new("asm: one line", |bench| assemble(bench, &bench.write("rts.s", "\trts\n")?, EXECUTABLE, 1)),
        Row::new("link: 200 objects", link),
    ];
    generated.into_iter().chain(large).chain(rest).collect()
}

fn assemble(bench: &Bench, source: &Path, flags: &str, target: u32) -> Outcome<Contest> {
    let folder = source.parent().unwrap_or(source);
    let name = source.file_name().unwrap_or_default();
    let job = |tool: Job, output| {
        vec![tool.within(folder).words(flags).words("-quiet -o").arg(bench.path(output)).arg(name)]
    };
    Ok(Contest::Peer {
        ours: job(bench.hunker("asm"), "ours"),
        theirs: job(bench.peer("VASM")?, "theirs"),
        target,
        same: Same::Bytes("ours", "theirs"),
    })
}

fn large(bench: &Bench, flag: &str) -> Outcome<Contest> {
    let flags = format!("{} {flag}", env::var("BENCH_LARGE_FLAGS").as_deref().unwrap_or("-Fhunk"));
    assemble(bench, &given("BENCH_LARGE")?, &flags, 5)
}

fn listing(bench: &Bench) -> Outcome<Contest> {
    let mut contest = large(bench, "")?;
    if let Contest::Peer { ours, theirs, .. } = &mut contest {
        for job in ours.iter_mut().chain(theirs) {
            *job = job.clone().arg("-L").arg(bench.path("listing"));
        }
    }
    Ok(contest)
}

fn link(bench: &Bench) -> Outcome<Contest> {
    let vlink = bench.peer("VLINK")?;
    let objects = objects(bench, 200)?;
    let job = |tool: Job, output| vec![tool.words("-bamigahunk -Bstatic -o").arg(output).args(&objects)];
    Ok(Contest::Peer {
        ours: job(bench.hunker("link"), "ours"),
        theirs: job(vlink, "theirs"),
        target: 2,
        same: Same::Bytes("ours", "theirs"),
    })
}

/// Assembles that many generated modules into the scratch folder, and names the objects.
pub fn objects(bench: &Bench, count: u32) -> Outcome<Vec<String>> {
    const MODULE_LINES: u32 = 500;
    let folder = fs::read_dir(bench.workload("objects", count * MODULE_LINES)?)?;
    let mut sources = folder.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    sources.sort();
    let assemble = |(n, source)| {
        let object = format!("{count}-{n}.o");
        bench.hunker("asm -quiet -Fhunk -o").arg(&object).arg(source).run()?;
        Ok(object)
    };
    sources.iter().enumerate().map(assemble).collect()
}
