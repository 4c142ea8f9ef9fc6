//! Reading inputs, and writing outputs whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Outcome};
use crate::interrupt;

/// Larger than any source, object or picture, and small enough that `/dev/zero` is refused at once.
const MAX_INPUT: u64 = 512 << 20;

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    read_bytes(path).map_err(|error| Failure::file("read", path, error))
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MAX_INPUT) as usize + 1);
    if file.take(MAX_INPUT + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT {
        return Err(io::Error::other(format!("it is past the limit of {} MB", MAX_INPUT >> 20)));
    }
    Ok(bytes)
}

/// Text with or without a byte order mark.
pub fn read_text(path: &Path) -> Outcome<String> {
    let mut text = Vec::new();
    encoding_rs_io::DecodeReaderBytes::new(read(path)?.as_slice())
        .read_to_end(&mut text)
        .map_err(|error| Failure::file("read", path, error))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Where each line of a text lies, with its line end.
pub fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some(*end - line.len()..*end)
    })
}

/// The part of a text's range that is left without the blanks around it.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let part = text[range.clone()].trim_end();
    range.start + part.len() - part.trim_start().len()..range.start + part.len()
}

/// The names in a folder, or none if it cannot be read.
pub fn names_in(folder: &Path) -> Vec<OsString> {
    fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name())
        .collect()
}

/// The path itself or, if only that exists, the same in another letter case, as on an Amiga.
pub fn in_any_case(path: &Path) -> PathBuf {
    let other = if path.exists() { None } else { hunker_assembler::find_in_any_case(path, names_in) };
    other.unwrap_or_else(|| path.to_owned())
}

/// Everything at and below a path, in order of name, but for hidden files and folders.
pub fn walk(path: &Path, follow_links: bool) -> impl Iterator<Item = Outcome<DirEntry>> {
    let is_hidden =
        |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).follow_links(follow_links).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| !is_hidden(entry)).map(move |entry| {
        entry.map_err(|error| {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Failure::file("read", error.path().unwrap_or(path), cause)
        })
    })
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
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

/// Refuses outputs that would overwrite an input or each other, or that have no folder to go in.
pub fn check_outputs<'a, P: AsRef<Path> + ?Sized + 'a>(
    outputs: impl IntoIterator<Item = &'a P>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>> + Clone,
) -> Outcome {
    let mut taken = Vec::new();
    for output in outputs.into_iter().map(P::as_ref).filter(|output| !is_device(output)) {
        protect_inputs(output, inputs.clone())?;
        let folder = fs::canonicalize(Path::new(".").join(folder_of(output)));
        let place = (folder.map_err(|error| Failure::file("write", output, error))?, output.file_name());
        if output.is_dir() {
            return Err(Failure::file("write", output, "it is a folder"));
        } else if taken.contains(&place) {
            return Err(Failure::Usage(format!("`{}` is named for two outputs", output.display())));
        }
        taken.push(place);
    }
    Ok(())
}

fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|kind| !kind.is_file() && !kind.is_dir())
}

pub fn create_folder(path: &Path) -> Outcome {
    fs::create_dir_all(path).map_err(|error| Failure::file("create", path, error))
}

/// Replaces the file in one step. Devices such as `/dev/null` are written directly.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    replace(path, bytes).map_err(|error| Failure::file("write", path, error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    // A link stays a link, and the file that it leads to is replaced.
    let path = if path.is_symlink() { &fs::canonicalize(path)? } else { path };
    // Or Ctrl-C could leave the temporary file behind.
    let _delay = interrupt::delay();
    let mut file = tempfile::Builder::new()
        .prefix(".hunker")
        .make_in(path.parent().unwrap_or(Path::new(".")), |name| File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}
