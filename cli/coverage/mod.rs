//! Line coverage, gathered over any number of runs and written as lcov.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hunker_assembler::Cause;
use hunker_emu::observe::Watcher;
use hunker_hunk::Kind;

use crate::program::{Content, Program, Statement};

/// For each line that holds an instruction, the number of runs in which it ran.
#[derive(Default)]
pub struct Coverage(BTreeMap<PathBuf, BTreeMap<u32, u32>>);

impl Coverage {
    /// Adds one run. A macro's lines and the line that calls it both count.
    pub fn add(&mut self, program: &Program, watcher: &Watcher) {
        let Some(coverage) = watcher.coverage() else { return };
        let files = &program.sources.files;
        let mut lines = vec![BTreeMap::<u32, u32>::new(); files.files().len()];
        for statement in program.sources.statements.iter().filter(|it| is_instruction(program, it)) {
            let has_run = statement.addresses.clone().step_by(2).any(|address| coverage.has_run(address));
            let calls = files.chain(statement.span).filter(|(cause, _)| *cause == Cause::Macro);
            for span in calls.map(|(_, call)| call).chain([statement.span]) {
                let line = files.file(span).line_number(span.start);
                *lines[files.file_index(span)].entry(line).or_default() |= u32::from(has_run);
            }
        }
        for (file, lines) in files.files().iter().zip(lines).filter(|(_, lines)| !lines.is_empty()) {
            self.merge(Self([(file.path.clone(), lines)].into()));
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (path, lines) in other.0 {
            let known = self.0.entry(path).or_default();
            for (line, runs) in lines {
                *known.entry(line).or_default() += runs;
            }
        }
    }

    pub fn lcov(&self) -> String {
        let record = |(path, lines): (&PathBuf, &BTreeMap<u32, u32>)| {
            let counts: String = lines.iter().map(|(line, runs)| format!("DA:{line},{runs}\n")).collect();
            let hit = lines.values().filter(|&&runs| runs > 0).count();
            format!("TN:\nSF:{}\n{counts}LF:{}\nLH:{hit}\nend_of_record\n", path.display(), lines.len())
        };
        self.0.iter().map(record).collect()
    }
}

/// Line debug information does not tell code from data, so there all of a code hunk counts.
fn is_instruction(program: &Program, statement: &Statement) -> bool {
    let mut hunks = program.hunks.iter().zip(&program.executable.hunks);
    statement.content == Content::Instruction
        || statement.content == Content::Unknown
            && hunks
                .any(|(memory, hunk)| hunk.kind == Kind::Code && memory.contains(&statement.addresses.start))
}
