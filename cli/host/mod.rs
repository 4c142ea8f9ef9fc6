//! The one host folder that an emulated program may see.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hunker_emu::os::{Entry, FileError, Files, LARGEST_FILE};

use crate::files;

/// A folder and what lies below it. No name and no link leads out of it.
#[derive(Debug)]
pub struct Folder {
    /// With every link resolved.
    root: PathBuf,
    is_writable: bool,
    /// What the program was built from, which it may never replace.
    sources: Vec<PathBuf>,
}

impl Folder {
    /// The folder that holds the first of a program's sources, or nothing if it cannot be found.
    pub fn beside(sources: &[PathBuf], is_writable: bool) -> Option<Arc<dyn Files>> {
        let root = std::path::absolute(sources.first()?).ok()?.parent()?.canonicalize().ok()?;
        Some(Arc::new(Self { root, is_writable, sources: sources.to_vec() }))
    }

    /// Follows names that exist. They are matched against each folder's listing, never handed to
    /// the host as a path, so `..`, drive letters and device names find nothing.
    fn find(&self, path: &[String]) -> Result<PathBuf, FileError> {
        path.iter().try_fold(self.root.clone(), |folder, name| {
            let target = entry(&folder, name).and_then(|path| path.canonicalize().ok());
            target.filter(|target| target.starts_with(&self.root)).ok_or(FileError::NotFound)
        })
    }

    /// The file that a write would replace or create.
    fn target(&self, path: &[String]) -> Result<PathBuf, FileError> {
        let (name, folder) = path.split_last().ok_or(FileError::WrongType)?;
        let folder = self.find(folder)?;
        // Hidden names are where tools keep what they run, as in `.git/hooks`.
        let is_plain = |name: &String| !name.starts_with('.') && !name.contains(['\\', ':']);
        if !self.is_writable || !path.iter().all(is_plain) {
            return Err(FileError::WriteProtected);
        }
        if entry(&folder, name).is_none() {
            return Ok(folder.join(name));
        }
        let file = Some(self.find(path)?).filter(|file| file.is_file()).ok_or(FileError::WrongType)?;
        files::protect_inputs(&file, &self.sources).map_err(|_| FileError::WriteProtected)?;
        Ok(file)
    }
}

/// The entry of this name, or else the first that differs from it only in case.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = name.to_lowercase();
    let names = fs::read_dir(folder).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let found = names
        .filter(|other| other.to_lowercase() == wanted)
        .min_by_key(|other| (other != name, other.clone()));
    Some(folder.join(found?))
}

impl Files for Folder {
    fn read(&self, path: &[String]) -> Result<Entry, FileError> {
        let path = self.find(path)?;
        match fs::metadata(&path).map_err(|_| FileError::NotFound)? {
            metadata if metadata.is_dir() => Ok(Entry::Folder),
            metadata if !metadata.is_file() => Err(FileError::WrongType),
            metadata if metadata.len() > LARGEST_FILE as u64 => Err(FileError::NoFreeStore),
            _ => fs::read(path).map(Entry::File).map_err(|_| FileError::NotFound),
        }
    }

    fn may_write(&self, path: &[String]) -> Result<(), FileError> {
        self.target(path).map(drop)
    }

    fn write(&self, path: &[String], bytes: &[u8]) -> Result<(), FileError> {
        files::write(&self.target(path)?, bytes).map_err(|_| FileError::DiskFull)
    }
}
