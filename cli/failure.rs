//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input, shown as `error[name]: message`. Exit status 1.
    Input { name: &'static str, message: String },
    /// A wrong command line. Exit status 2.
    Usage(String),
    /// Everything has been said already; only the exit status is left.
    Status(u8),
}

impl Failure {
    /// Diagnostics or test results are already on the terminal.
    pub const REPORTED: Self = Self::Status(1);

    pub fn input(name: &'static str, message: impl Display) -> Self {
        Self::Input { name, message: message.to_string() }
    }

    /// `verb` completes "cannot ... PATH".
    pub fn file(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::input("file", format_args!("cannot {verb} `{}`: {cause}", path.display()))
    }

    /// What stands in `error[name]`.
    pub fn name(&self) -> &'static str {
        if let Self::Input { name, .. } = self { name } else { "usage" }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Input { message, .. } | Self::Usage(message) => message,
            Self::Status(_) => "",
        }
    }

    /// Whether there is no point in going on with other work.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Status(_))
    }

    pub fn report(self) -> ExitCode {
        // Nothing more can be said when standard error itself is closed.
        let _ = write!(io::stderr(), "{self}");
        ExitCode::from(match self {
            Self::Input { .. } => 1,
            Self::Usage(_) => 2,
            Self::Status(status) => status,
        })
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Status(_) => Ok(()),
            _ => writeln!(f, "error[{}]: {}", self.name(), self.message()),
        }
    }
}

/// An error from writing to standard output. A reader that has gone away, as `head` does, is no fault.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Status(141),
            _ => Self::input("output", format_args!("cannot write the output: {error}")),
        }
    }
}
