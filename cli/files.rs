//! Reading inputs, and writing outputs whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::failure::{Failure, Outcome};

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    fs::read(path).map_err(|error| Failure::file("read", path, error))
}

/// Refuses an output path that is one of the inputs, under any name or link.
pub fn protect_inputs(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Outcome {
    if !output.is_file() {
        return Ok(());
    }
    match inputs.into_iter().find(|input| same_file::is_same_file(output, input).unwrap_or(false)) {
        Some(input) => Err(Failure::input(
            "output-is-input",
            format_args!(
                "writing `{}` would overwrite the input `{}`",
                output.display(),
                input.as_ref().display()
            ),
        )),
        None => Ok(()),
    }
}

/// Replaces the file in one step. Devices such as `/dev/null` are written directly.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    replace(path, bytes).map_err(|error| Failure::file("write", path, error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
