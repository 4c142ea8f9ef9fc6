//! The assembler's view of the file system.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use hunker_assembler::{Files, limits};

use crate::failure::{Failure, Outcome};
use crate::files;

const STANDARD_INPUT: &str = "stdin";

pub struct Disk<'a> {
    /// What relative paths start from.
    base: &'a Path,
    piped: Option<Vec<u8>>,
}

impl<'a> Disk<'a> {
    pub fn new(base: &'a Path) -> Self {
        Self { base, piped: None }
    }

    /// Makes standard input the next file to be read, and gives its name.
    pub fn use_standard_input(&mut self, any_flags: bool) -> Outcome<&'static Path> {
        let mut text = Vec::new();
        if any_flags && !io::stdin().is_terminal() {
            let read = io::stdin().take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut text);
            read.map_err(|error| Failure::file("read", STANDARD_INPUT.as_ref(), error))?;
        }
        if text.is_empty() {
            return Err(Failure::Usage("no source file is named; see `hunker asm --help`".into()));
        }
        self.piped = Some(text);
        Ok(STANDARD_INPUT.as_ref())
    }
}

impl Files for Disk<'_> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.piped.take().map_or_else(|| files::read_bytes(&self.base.join(path)), Ok)
    }

    fn names_in(&mut self, folder: &Path) -> Vec<OsString> {
        files::names_in(&self.base.join(folder))
    }
}
