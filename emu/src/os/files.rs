//! The files that a program has open, and the trait through which they come from outside.
//!
//! A file is read whole when it is opened and written whole when it is closed. In between it is
//! shared memory, so a copy of the machine costs nothing and sees no later change on the host.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

/// The most bytes in one file, and in all open files together.
pub const LARGEST_FILE: usize = 64 << 20;
const MOST_HANDLES: usize = 256;

/// Why a file cannot be had. The values are the numbers that dos's IoErr gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// Too many files are open, or they are too large.
    #[error("not enough memory")]
    NoFreeStore = 103,
    /// There is no such file within reach.
    #[error("object not found")]
    NotFound = 205,
    /// The handle is not open.
    #[error("invalid lock")]
    InvalidHandle = 211,
    /// A folder is where a file should be, or the reverse.
    #[error("object is not of required type")]
    WrongType = 212,
    /// Writing is not allowed.
    #[error("disk is write-protected")]
    WriteProtected = 214,
    /// The position lies outside the file.
    #[error("seek failure")]
    Seek = 219,
    /// The host could not take the bytes.
    #[error("disk is full")]
    DiskFull = 221,
}

/// What a path leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A file, with its contents.
    File(Vec<u8>),
    /// A folder.
    Folder,
}

/// The one folder that a program sees. A path is the names that lead down from it, as the program
/// spelt them: to AmigaDOS their case does not matter, and `..` is a name like any other.
pub trait Files: Debug + Send + Sync {
    /// Reads a file of up to [`LARGEST_FILE`] bytes, or finds a folder.
    fn read(&self, path: &[String]) -> Result<Entry, FileError>;

    /// Says whether [`write`](Self::write) would be allowed, and changes nothing.
    fn may_write(&self, path: &[String]) -> Result<(), FileError>;

    /// Creates or replaces a file.
    fn write(&self, path: &[String], bytes: &[u8]) -> Result<(), FileError>;
}

/// What a file handle or a lock stands for.
#[derive(Clone, Debug)]
pub(super) enum Handle {
    Console,
    Nil,
    Folder(Vec<String>),
    File(File),
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub path: Vec<String>,
    pub bytes: Arc<Vec<u8>>,
    pub position: usize,
    is_changed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct OpenFiles {
    /// The lock on the current folder, or 0 for the program's own.
    pub current: u32,
    /// Closing a changed file only pretends to save it.
    pub is_rehearsal: bool,
    host: Option<Arc<dyn Files>>,
    handles: BTreeMap<u32, Handle>,
}

/// The handle of the program's input and output. Handles are BPTRs into the zeros of low memory.
pub(super) const CONSOLE: u32 = 0x200;

impl OpenFiles {
    pub fn new(host: Option<Arc<dyn Files>>) -> Self {
        Self { current: 0, is_rehearsal: false, host, handles: BTreeMap::from([(CONSOLE, Handle::Console)]) }
    }

    pub fn get(&mut self, handle: u32) -> Result<&mut Handle, FileError> {
        self.handles.get_mut(&handle).ok_or(FileError::InvalidHandle)
    }

    pub fn add(&mut self, handle: Handle) -> Result<u32, FileError> {
        let size = if let Handle::File(file) = &handle { file.bytes.len() } else { 0 };
        let unused = (CONSOLE..).take(MOST_HANDLES).find(|number| !self.handles.contains_key(number));
        let number = unused.filter(|_| size <= self.room()).ok_or(FileError::NoFreeStore)?;
        self.handles.insert(number, handle);
        Ok(number)
    }

    /// An existing file or folder.
    pub fn find(&self, name: &[u8]) -> Result<Handle, FileError> {
        let path = self.path(name)?;
        Ok(match self.host.as_ref().ok_or(FileError::NotFound)?.read(&path)? {
            Entry::File(bytes) => {
                Handle::File(File { path, bytes: bytes.into(), position: 0, is_changed: false })
            }
            Entry::Folder => Handle::Folder(path),
        })
    }

    /// An empty file, which takes the name when it is closed.
    pub fn create(&self, name: &[u8]) -> Result<Handle, FileError> {
        let path = self.path(name)?;
        self.writer()?.may_write(&path)?;
        Ok(Handle::File(File { path, bytes: Arc::default(), position: 0, is_changed: true }))
    }

    pub fn write(&mut self, handle: u32, data: &[u8]) -> Result<(), FileError> {
        let (room, host) = (self.room(), self.writer().cloned());
        let Handle::File(file) = self.get(handle)? else { return Err(FileError::WrongType) };
        if !file.is_changed {
            host?.may_write(&file.path)?;
        }
        let end = file.position + data.len();
        if end > file.bytes.len() + room {
            return Err(FileError::DiskFull);
        }
        let replaced = file.position..end.min(file.bytes.len());
        Arc::make_mut(&mut file.bytes).splice(replaced, data.iter().copied());
        (file.position, file.is_changed) = (end, true);
        Ok(())
    }

    pub fn close(&mut self, handle: u32) -> Result<(), FileError> {
        if handle == CONSOLE {
            return Ok(());
        }
        match self.handles.remove(&handle).ok_or(FileError::InvalidHandle)? {
            Handle::File(file) if file.is_changed && !self.is_rehearsal => {
                self.writer()?.write(&file.path, &file.bytes)
            }
            _ => Ok(()),
        }
    }

    /// Saves what a program that has ended left open. There is nobody left to tell of a failure.
    pub fn close_all(&mut self) {
        for handle in self.handles.keys().copied().collect::<Vec<u32>>() {
            let _ = self.close(handle);
        }
    }

    fn writer(&self) -> Result<&Arc<dyn Files>, FileError> {
        self.host.as_ref().ok_or(FileError::WriteProtected)
    }

    fn room(&self) -> usize {
        let size = |handle: &Handle| if let Handle::File(file) = handle { file.bytes.len() } else { 0 };
        LARGEST_FILE.saturating_sub(self.handles.values().map(size).sum())
    }

    /// Every volume is the program's folder. A slash with no name before it means the folder above.
    fn path(&self, name: &[u8]) -> Result<Vec<String>, FileError> {
        let name: String = name.iter().copied().map(char::from).collect();
        let (mut path, rest) = match (name.split_once(':'), self.handles.get(&self.current)) {
            (Some((_, rest)), _) => (Vec::new(), rest),
            (None, Some(Handle::Folder(current))) => (current.clone(), name.as_str()),
            (None, _) => (Vec::new(), name.as_str()),
        };
        for part in rest.split_terminator('/') {
            if part.is_empty() {
                path.pop().ok_or(FileError::NotFound)?;
            } else {
                path.push(part.to_owned());
            }
        }
        Ok(path)
    }
}
