//! Bootable 880K floppy images. The same input gives the same bytes: no date is recorded.
//!
//! ```
//! use hunker_hunk::adf::{self, Disk};
//!
//! let mut disk = Disk::new("Demo")?;
//! disk.add_file(&["s", "startup-sequence"], b"demo\n".to_vec())?;
//! assert_eq!(disk.image()?.len(), adf::DISK_SIZE);
//! # Ok::<(), adf::DiskError>(())
//! ```

mod boot;
mod ofs;

use std::collections::BTreeMap;

pub use boot::{is_boot_block, raw_image};

const BLOCK_SIZE: usize = 512;
const BLOCKS: usize = 80 * 2 * 11;
/// The bytes of a double-density disk.
pub const DISK_SIZE: usize = BLOCKS * BLOCK_SIZE;

/// Why a disk cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiskError {
    /// AmigaDOS cannot hold the name.
    #[error(
        "`{0}` cannot be a name on a disk: it must be 1 to 30 Latin-1 characters, none of them `:` or `/`"
    )]
    BadName(String),
    /// Two things would have one path.
    #[error("`{0}` would be on the disk twice; AmigaDOS takes upper and lower case as the same")]
    Duplicate(String),
    /// The files need more blocks than there are.
    #[error(
        "the disk would overflow: {bytes} bytes of files need {needed} blocks, and it has {} (each holds {} bytes)",
        ofs::FREE_BLOCKS,
        ofs::DATA_SIZE
    )]
    Full {
        /// The files' sizes together.
        bytes: usize,
        /// Blocks, with headers and folders.
        needed: usize,
    },
    /// A raw image is larger than a disk.
    #[error("the disk would overflow: the image has {0} bytes, and a disk holds {DISK_SIZE}")]
    TooLong(usize),
    /// A raw image does not start as Kickstart requires.
    #[error(
        "a boot block starts with `DOS`, a flag byte and two long words, and its code follows at byte 12"
    )]
    NotBootBlock,
}

/// The contents of a disk in the old file system, which every Kickstart reads.
pub struct Disk {
    name: Vec<u8>,
    root: Folder,
}

/// By name in upper case, with the name as given.
type Folder = BTreeMap<Vec<u8>, (Vec<u8>, Entry)>;

enum Entry {
    File(Vec<u8>),
    Folder(Folder),
}

impl Disk {
    /// An empty disk with this volume name.
    pub fn new(name: &str) -> Result<Self, DiskError> {
        Ok(Self { name: encode(name)?, root: Folder::new() })
    }

    /// Adds a folder, and those on the way to it, unless they are there already.
    pub fn add_folder(&mut self, path: &[impl AsRef<str>]) -> Result<(), DiskError> {
        self.folder(path).map(drop)
    }

    /// Adds a file, and the folders on the way to it.
    pub fn add_file(&mut self, path: &[impl AsRef<str>], contents: Vec<u8>) -> Result<(), DiskError> {
        let (name, folders) = path.split_last().ok_or(DiskError::BadName(String::new()))?;
        let (name, folder) = (encode(name.as_ref())?, self.folder(folders)?);
        if folder.contains_key(&name.to_ascii_uppercase()) {
            return Err(duplicate(path));
        }
        folder.insert(name.to_ascii_uppercase(), (name, Entry::File(contents)));
        Ok(())
    }

    /// The bytes of an `.adf` file.
    pub fn image(&self) -> Result<Vec<u8>, DiskError> {
        let mut image = ofs::format(&self.name, &self.root)?;
        boot::install(&mut image);
        Ok(image)
    }

    fn folder(&mut self, path: &[impl AsRef<str>]) -> Result<&mut Folder, DiskError> {
        path.iter().enumerate().try_fold(&mut self.root, |folder, (depth, name)| {
            let name = encode(name.as_ref())?;
            match folder.entry(name.to_ascii_uppercase()).or_insert((name, Entry::Folder(Folder::new()))) {
                (_, Entry::Folder(inner)) => Ok(inner),
                (_, Entry::File(_)) => Err(duplicate(&path[..=depth])),
            }
        })
    }
}

fn duplicate(path: &[impl AsRef<str>]) -> DiskError {
    DiskError::Duplicate(path.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("/"))
}

fn encode(name: &str) -> Result<Vec<u8>, DiskError> {
    let latin1 = |character: char| u8::try_from(character).ok().filter(|_| !character.is_control());
    name.chars()
        .map(latin1)
        .collect::<Option<Vec<u8>>>()
        .filter(|bytes| (1..=30).contains(&bytes.len()) && !name.contains([':', '/']))
        .ok_or_else(|| DiskError::BadName(name.into()))
}
