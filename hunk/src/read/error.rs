//! Why a file could not be read.

use crate::MAX_SIZE;

/// Why a file could not be read. The text follows the file's name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file does not start as a hunk file does.
    #[error("not an AmigaDOS executable, object file or library")]
    NotHunkFile,
    /// A program was wanted.
    #[error("this is an object file or a library, which must be linked first with `hunker link`")]
    NotLinked,
    /// The file starts well and goes wrong.
    #[error("{problem}: at byte {offset}, in {within}{}", .hunk.map_or_default(|hunk| format!(" of hunk {hunk}")))]
    Damaged {
        /// From the start of the file.
        offset: usize,
        /// The kind of block, such as "the relocations".
        within: &'static str,
        /// The index of the hunk in its program or unit.
        hunk: Option<usize>,
        /// What is wrong.
        problem: Problem,
    },
}

/// What is wrong at one place in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// More bytes were promised.
    #[error("the file is truncated")]
    Truncated,
    /// An id that is unknown, or does not belong here.
    #[error("unexpected block ${0:x}")]
    UnexpectedBlock(u32),
    /// A `HUNK_EXT` entry of unknown type.
    #[error("unknown type {0} of external symbol")]
    UnknownExternal(u32),
    /// Parts of the format that are not read.
    #[error("{0} are not supported")]
    Unsupported(&'static str),
    /// The header's first and last hunk numbers make no sense.
    #[error("hunks {0} to {1} are not a range that can be loaded")]
    BadRange(u32, u32),
    /// The hunks ask for more than [`MAX_SIZE`].
    #[error("the hunks ask for more than {} MB of memory", MAX_SIZE >> 20)]
    TooLarge,
    /// A hunk's data exceeds the size in the header.
    #[error("{stored} bytes are stored for a hunk of {size}")]
    Overfull {
        /// Bytes in the file.
        stored: u64,
        /// Bytes by the header.
        size: u32,
    },
    /// A relocation or reference lies outside the hunk's contents.
    #[error("the field at ${0:x} is outside its hunk")]
    FieldOutside(u32),
    /// A relocation's target is past the last hunk, as when a unit is cut after a whole hunk.
    #[error("the file is truncated or damaged, as a relocation points to the missing hunk {0}")]
    MissingHunk(u32),
    /// A library's index disagrees with its hunks.
    #[error("the index does not match the library's hunks")]
    BadIndex,
}
