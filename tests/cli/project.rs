//! A scratch folder in which to run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const HUNKER: &str = env!("CARGO_BIN_EXE_hunker");

pub struct Project(tempfile::TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs `hunker` with the arguments, split as a shell would split them.
    pub fn hunker(&self, arguments: &str) -> Run {
        self.piping(arguments, "")
    }

    pub fn piping(&self, arguments: &str, stdin: &str) -> Run {
        let mut input = tempfile::NamedTempFile::new().unwrap();
        std::io::Write::write_all(&mut input, stdin.as_bytes()).unwrap();
        Run::of(self.command(HUNKER, arguments).stdin(input.reopen().unwrap()))
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("ended by a signal"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Exit status 1, with these words on standard error.
    #[track_caller]
    pub fn fails_with(self, words: &str) -> Self {
        assert_eq!(self.status, 1, "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(words), "no `{words}` in:\n{}", self.stderr);
        self
    }
}

/// A path inside the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The path in an environment variable such as `VASM`. Says so when the test must skip.
pub fn peer(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    path.or_else(|| skipped(&format!("{variable} is not set")))
}

/// Outside material that the repository does not hold, from `HUNKER_SHARED` or `../shared`.
pub fn shared(path: &str) -> Option<PathBuf> {
    let root = std::env::var_os("HUNKER_SHARED").map_or_else(|| repository("../shared"), PathBuf::from);
    Some(root.join(path)).filter(|path| path.exists()).or_else(|| skipped(&format!("no shared/{path}")))
}

fn skipped<T>(reason: &str) -> Option<T> {
    // Written past the harness's capture, so that a passing run shows it too.
    let line = format!("skipped {}: {reason}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    None
}
