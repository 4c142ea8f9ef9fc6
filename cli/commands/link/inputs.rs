//! Finding and reading the objects and libraries.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hunker_hunk::link::Object;
use hunker_hunk::{File, Unit};

use super::flags::{Input, Request};
use crate::failure::{Failure, Outcome};
use crate::files;

pub struct Inputs {
    files: Vec<InputFile>,
    /// Lists of files, and the linker script.
    texts: Vec<PathBuf>,
}

struct InputFile {
    path: PathBuf,
    title: String,
    size: u64,
    units: Vec<Unit>,
    library: bool,
}

impl Inputs {
    pub fn objects(&self) -> Vec<Object<'_>> {
        let objects = self.files.iter().flat_map(|file| {
            file.units.iter().map(|unit| Object { file: &file.title, unit, on_demand: file.library })
        });
        objects.collect()
    }

    /// The inputs that one of these outputs could be. Only a file of the same size need be opened to see.
    pub fn suspects(&self, outputs: &[&PathBuf]) -> Vec<&PathBuf> {
        let sizes: Vec<u64> =
            outputs.iter().filter_map(|output| Some(output.metadata().ok()?.len())).collect();
        let files = self.files.iter().filter(|file| sizes.contains(&file.size));
        files.map(|file| &file.path).chain(&self.texts).collect()
    }
}

pub fn read(request: &Request) -> Outcome<Inputs> {
    let (mut paths, mut texts) = (Vec::new(), Vec::from_iter(request.script.clone()));
    for input in &request.inputs {
        match input {
            Input::File(path) => paths.push(path.clone()),
            Input::Library(name) => paths.push(find_library(name, &request.library_folders)?),
            Input::List(path) => {
                paths.extend(listed(&files::read_text(path)?));
                texts.push(path.clone());
            }
        }
    }
    if paths.is_empty() {
        return Err(Failure::Usage("name the object files to link; `hunker link -h` lists the flags".into()));
    }
    Ok(Inputs { files: paths.into_iter().map(read_file).collect::<Outcome<_>>()?, texts })
}

/// Names between blanks, or in double quotes.
fn listed(text: &str) -> impl Iterator<Item = PathBuf> {
    let names = text.split('"').enumerate().flat_map(|(index, part)| {
        let quoted = index % 2 == 1;
        part.split(move |character: char| !quoted && character.is_whitespace())
    });
    names.filter(|name| !name.is_empty()).map(PathBuf::from)
}

fn find_library(name: &OsStr, folders: &[PathBuf]) -> Outcome<PathBuf> {
    let mut file = name.to_owned();
    file.push(".lib");
    let folders = folders.iter().map(PathBuf::as_path).chain([Path::new("")]);
    folders.map(|folder| folder.join(&file)).find(|path| path.is_file()).ok_or_else(|| {
        Failure::file("find", file.as_ref(), "it is neither in a folder named by `-L` nor in the current one")
    })
}

/// Whether the file's units are linked only on demand. Without an index, only its name says so.
pub fn is_library(path: &Path, file: &File) -> bool {
    matches!(file, File::Library(_))
        || path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("lib"))
}

fn read_file(path: PathBuf) -> Outcome<InputFile> {
    let title = path.display().to_string();
    let refuse = |why: &dyn std::fmt::Display| Failure::input("bad-object", format_args!("`{title}`: {why}"));
    let bytes = files::read(&path)?;
    let file = hunker_hunk::read(&bytes).map_err(|error| refuse(&error))?;
    let library = is_library(&path, &file);
    match file {
        File::Units(units) | File::Library(units) => {
            Ok(InputFile { path, title, size: bytes.len() as u64, units, library })
        }
        File::Executable(_) => {
            Err(refuse(&"this is a finished program; assemble it with `-Fhunk` to link it"))
        }
    }
}
