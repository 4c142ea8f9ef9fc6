//! Running processes, and what they cost.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait4::Wait4;

use crate::row::{Outcome, Trouble};

/// A process to run.
#[derive(Clone)]
pub struct Job {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
    status: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// User and system time, summed over threads.
    pub cpu: Duration,
    /// Peak resident bytes. Linux counts this program's few megabytes as every child's least.
    pub memory: u64,
}

impl Job {
    pub fn new(program: &Path, folder: &Path) -> Self {
        Self { program: program.into(), arguments: Vec::new(), folder: folder.into(), status: 0 }
    }

    /// Adds arguments that hold no blanks.
    pub fn words(self, words: &str) -> Self {
        self.args(words.split_whitespace())
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }

    pub fn within(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// For a job that is meant to end in exit status 1.
    pub fn failing(self) -> Self {
        Self { status: 1, ..self }
    }

    pub fn run(&self) -> Outcome<Cost> {
        self.run_into(Stdio::null())
    }

    /// Runs, with standard output going to a file.
    pub fn save(&self, path: &Path) -> Outcome<Cost> {
        self.run_into(File::create(path)?.into())
    }

    fn run_into(&self, stdout: Stdio) -> Outcome<Cost> {
        let stderr = tempfile::NamedTempFile::new()?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.folder);
        let used = command.stdin(Stdio::null()).stdout(stdout).stderr(stderr.reopen()?).spawn()?.wait4()?;
        if used.status.code() != Some(self.status) {
            let said = fs::read(stderr.path())?;
            let said = String::from_utf8_lossy(&said);
            let first = said.lines().find(|line| !line.is_empty()).unwrap_or_default();
            return Err(Trouble::Failed(format!(
                "{} ended with {}: {first}",
                self.program.display(),
                used.status
            )));
        }
        Ok(Cost { cpu: used.rusage.utime + used.rusage.stime, memory: used.rusage.maxrss })
    }
}

/// The cost of each side's jobs: its best of several rounds. The sides take turns, so that a busy
/// spell on the machine falls on both.
pub fn race(sides: [&[Job]; 2], patience: Duration) -> Outcome<[Cost; 2]> {
    const MOST_ROUNDS: usize = 100;
    let mut best = [Cost { cpu: Duration::MAX, memory: 0 }; 2];
    let mut spent = Duration::ZERO;
    for _ in 0..MOST_ROUNDS {
        for (jobs, best) in sides.iter().zip(&mut best) {
            let mut round = Cost::default();
            for job in *jobs {
                let cost = job.run()?;
                round = Cost { cpu: round.cpu + cost.cpu, memory: round.memory.max(cost.memory) };
            }
            spent += round.cpu;
            *best = Cost { cpu: best.cpu.min(round.cpu), memory: best.memory.max(round.memory) };
        }
        if spent > patience {
            break;
        }
    }
    Ok(best)
}
