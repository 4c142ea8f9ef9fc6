//! Finding the files that `include` and `incbin` name.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::limits;

/// Where the assembler gets its files.
pub trait Files {
    /// The whole contents of a file.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder, so that a file can be found in another case, as it is on an Amiga.
    fn names_in(&mut self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }
}

/// Files in memory, each a path and its text.
impl<const N: usize> Files for [(&str, &str); N] {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// A file that a name led to.
pub(crate) struct Found {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether vasm would have found it. If not, the name may lead elsewhere from another folder.
    pub is_exact: bool,
}

/// The include path, and a record of what was read through it.
pub(crate) struct Finder<'a> {
    files: &'a mut dyn Files,
    /// The main source's folder, unless that is the working folder.
    source_folder: Option<PathBuf>,
    folders: Vec<PathBuf>,
    pub read: Vec<PathBuf>,
}

impl<'a> Finder<'a> {
    pub fn new(files: &'a mut dyn Files, source_folder: Option<&Path>, folders: &[PathBuf]) -> Self {
        Self {
            files,
            source_folder: source_folder.filter(|folder| !folder.is_empty()).map(Into::into),
            folders: std::iter::once(PathBuf::new()).chain(folders.iter().cloned()).collect(),
            read: Vec::new(),
        }
    }

    /// Says how many there are now.
    pub fn add_folder(&mut self, folder: PathBuf) -> usize {
        if !self.folders.iter().any(|known| known.as_os_str() == folder.as_os_str()) {
            self.folders.push(folder);
        }
        self.folders.len()
    }

    /// Every folder that is searched, in order.
    pub fn folders(&self) -> Vec<PathBuf> {
        let both = |folder: &PathBuf| {
            let beside_source = self.source_folder.as_ref().filter(|_| folder.is_relative());
            [Some(folder.clone()), beside_source.map(|source| source.join(folder))]
        };
        self.folders.iter().flat_map(both).flatten().collect()
    }

    pub fn open(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path)?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(io::Error::other(format!("it is past the limit of {} bytes", limits::FILE_BYTES)));
        }
        if !self.read.iter().any(|known| known.as_os_str() == path.as_os_str()) {
            self.read.push(path.into());
        }
        Ok(bytes)
    }

    /// Looks where vasm would. Only if that fails is the name read as AmigaDOS would read it.
    pub fn find(&mut self, name: &Path, beside: &Path) -> io::Result<Found> {
        let mut failure = io::Error::from(io::ErrorKind::NotFound);
        let mut folders = self.folders();
        for path in folders.iter().map(|folder| folder.join(name)) {
            match self.open(&path) {
                Ok(bytes) => return Ok(Found { path, bytes, is_exact: true }),
                Err(error) if failure.kind() == io::ErrorKind::NotFound && path_exists(&error) => {
                    failure = error
                }
                Err(_) => {}
            }
        }
        folders.push(beside.into());
        for name in amiga_readings(name) {
            for folder in folders.iter().flat_map(|folder| amiga_readings(folder)) {
                if let Some(path) =
                    find_in_any_case(&folder.join(&name), |folder| self.files.names_in(folder))
                    && let Ok(bytes) = self.open(&path)
                {
                    return Ok(Found { path, bytes, is_exact: false });
                }
            }
        }
        Err(failure)
    }
}

/// The path of a file whose name, and whose folders' names, may be in another case.
pub fn find_in_any_case(path: &Path, mut names_in: impl FnMut(&Path) -> Vec<OsString>) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |folder, part| {
        let Component::Normal(wanted) = part else { return Some(folder.join(part)) };
        let alike = names_in(&folder).into_iter().filter(|name| name.eq_ignore_ascii_case(wanted));
        Some(folder.join(alike.min_by_key(|name| (name != wanted, name.clone()))?))
    })
}

fn path_exists(error: &io::Error) -> bool {
    !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// `volume:file` is a folder of that name, or any folder on the include path. `/file` is `../file`.
fn amiga_readings(path: &Path) -> Vec<PathBuf> {
    let text = path.to_string_lossy();
    let within = text.trim_start_matches('/');
    let others = match text.split_once(':') {
        Some((volume, rest)) => vec![Path::new(volume).join(rest), rest.into()],
        None if within.len() < text.len() => vec![("../".repeat(text.len() - within.len()) + within).into()],
        None => Vec::new(),
    };
    std::iter::once(path.into()).chain(others).collect()
}

/// A path as a source spells it, where a backslash separates folders too.
pub(crate) fn path_from(name: &[u8]) -> PathBuf {
    let bytes: Vec<u8> = name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
    cfg_select! {
        unix => <OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into(),
        _ => crate::diagnostic::readable(&bytes).into(),
    }
}
