//! Commands timed against themselves, on an input and on one ten times as large.

use std::fs;
use std::path::PathBuf;

use crate::emulation::script;
use crate::inputs::{Bench, example};
use crate::job::Job;
use crate::row::{Contest, Outcome, Row};
use crate::toolchain::{EXECUTABLE, KINDS, objects};

pub fn rows() -> Vec<Row> {
    let assembling = KINDS.map(|kind| {
        row(&format!("asm: {kind}"), 100_000, "lines", move |bench, lines| {
            Ok(bench.hunker("asm -quiet -o out").words(EXECUTABLE).arg(bench.workload(kind, lines)?))
        })
    });
    let rest = [
        row("asm: errors", 2_000, "of them", errors),
        row("link", 200, "objects", |bench, count| {
            Ok(bench.hunker("link -bamigahunk -o out").args(objects(bench, count)?))
        }),
        row("dump", 10_000, "lines", |bench, lines| Ok(bench.hunker("dump").arg(code(bench, lines)?))),
        row("diff", 10_000, "lines", diff),
        row("adf", 80_000, "bytes", |bench, bytes| {
            let source = bench.write("filler.s", format!("\trts\n\tdcb.b {bytes},1\n"))?;
            Ok(bench.hunker("adf -o out.adf").arg(bench.executable(&format!("{bytes}"), &[source])?))
        }),
        row("run: checks on", 200, "frames", |bench, frames| signal(bench, frames, "run")),
        row("run: --gif", 200, "frames", |bench, frames| signal(bench, frames, "run --gif out.gif")),
        row("run: --wav", 200, "frames", |bench, frames| signal(bench, frames, "run --wav out.wav")),
        row("profile", 200, "frames", |bench, frames| signal(bench, frames, "profile")),
        row("test: coverage", 200, "frames", coverage),
    ];
    assembling.into_iter().chain(rest).collect()
}

fn row(work: &str, size: u32, unit: &str, job: impl Fn(&Bench, u32) -> Outcome<Job> + 'static) -> Row {
    let count = if size < 1000 { size.to_string() } else { format!("{},000", size / 1000) };
    Row::new(format!("grow {work}, {count} {unit}"), move |bench| {
        Ok(Contest::Growth { small: job(bench, size)?, large: job(bench, 10 * size)? })
    })
}

/// Half are unknown symbols, each with a near name to suggest, and half are illegal operands.
fn errors(bench: &Bench, count: u32) -> Outcome<Job> {
    let pair = |n| format!("sprite_{n}:\tmove.w\tsprit_{n},d0\n\tmove.b\ta0,d1\n");
    let source = bench.write(&format!("{count}.s"), (0..count / 2).map(pair).collect::<String>())?;
    Ok(bench.hunker("asm -quiet -maxerrors=0 -o out").arg(source).failing())
}

fn code(bench: &Bench, lines: u32) -> Outcome<PathBuf> {
    bench.executable(&format!("{lines}"), &[bench.workload("code", lines)?])
}

/// One more instruction at the start moves everything after it.
fn diff(bench: &Bench, lines: u32) -> Outcome<Job> {
    let source = fs::read_to_string(bench.workload("code", lines)?)?;
    let edited = bench.write("edited.s", source.replacen("\trts\n", "\tnop\n\trts\n", 1))?;
    let edited = bench.executable(&format!("{lines}-edited"), &[edited])?;
    Ok(bench.hunker("diff").arg(code(bench, lines)?).arg(edited).failing())
}

fn signal(bench: &Bench, frames: u32, command: &str) -> Outcome<Job> {
    let script = bench.write(&format!("{frames}"), script(frames))?;
    Ok(bench.hunker(command).arg(example("signal/12-game/signal.asm")).arg("--script").arg(script))
}

fn coverage(bench: &Bench, frames: u32) -> Outcome<Job> {
    let program = example("signal/12-game/signal.asm");
    let scenario =
        format!("program \"{}\"\n{}expect word(high_score) > 0\n", program.display(), script(frames));
    Ok(bench.hunker("test --lcov out.info").arg(bench.write(&format!("{frames}.scenario"), scenario)?))
}
