//! `hunker asm`.

mod command;
mod diagnostics;
mod docs;
mod random;
mod recorded;
mod saved;

use crate::project::{Project, Run};

/// Assembles `case.s` to `out`.
fn assemble(flags: &str, source: impl AsRef<[u8]>) -> (Project, Run) {
    let project = Project::new().with("case.s", source);
    let run = project.hunker(&format!("asm {flags} -o out case.s"));
    (project, run)
}

#[track_caller]
fn bytes(flags: &str, source: impl AsRef<[u8]>) -> String {
    let (project, run) = assemble(flags, source);
    run.succeeds();
    hex(&project.read("out"))
}

/// What vasm makes of the project's `case.s`, unless it refuses.
fn vasm_bytes(vasm: &std::path::Path, project: &Project, flags: &str) -> Option<String> {
    let run =
        Run::of(&mut project.command(vasm, &format!("-quiet {} -o peer case.s", flags.replace("-lax", ""))));
    (run.status == 0).then(|| hex(&project.read("peer")))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file of cases, each `=== title [flags]` and then its text.
fn cases(file: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    file.split("\n=== ").skip(1).map(|case| {
        let (heading, text) = case.split_once('\n').unwrap();
        let (title, flags) = heading.split_once(" [").unwrap_or((heading, "-Fbin"));
        (title, flags.trim_end_matches(']'), text)
    })
}
