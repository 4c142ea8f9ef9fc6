//! The numbers of the file format, by their names in `dos/doshunks.i`.
//!
//! A file is a run of blocks. Each starts with an id and is a whole number of big-endian long words.

use crate::{DefinitionKind, Kind, RelocationKind};

pub const HUNK_UNIT: u32 = 0x3e7;
pub const HUNK_NAME: u32 = 0x3e8;
pub const HUNK_CODE: u32 = 0x3e9;
pub const HUNK_DATA: u32 = 0x3ea;
pub const HUNK_BSS: u32 = 0x3eb;
pub const HUNK_RELOC32: u32 = 0x3ec;
pub const HUNK_RELOC16: u32 = 0x3ed;
pub const HUNK_RELOC8: u32 = 0x3ee;
pub const HUNK_EXT: u32 = 0x3ef;
pub const HUNK_SYMBOL: u32 = 0x3f0;
pub const HUNK_DEBUG: u32 = 0x3f1;
pub const HUNK_END: u32 = 0x3f2;
pub const HUNK_HEADER: u32 = 0x3f3;
pub const HUNK_OVERLAY: u32 = 0x3f5;
/// In an executable this means `HUNK_RELOC32SHORT`: Kickstart 2.0 took the wrong id, and it stuck.
pub const HUNK_DREL32: u32 = 0x3f7;
pub const HUNK_DREL16: u32 = 0x3f8;
pub const HUNK_DREL8: u32 = 0x3f9;
pub const HUNK_LIB: u32 = 0x3fa;
pub const HUNK_INDEX: u32 = 0x3fb;
pub const HUNK_RELOC32SHORT: u32 = 0x3fc;
pub const HUNK_RELRELOC32: u32 = 0x3fd;
pub const HUNK_ABSRELOC16: u32 = 0x3fe;

/// On an id: a reader that does not know the block may skip it.
pub const HUNKF_ADVISORY: u32 = 1 << 29;
pub const HUNKF_CHIP: u32 = 1 << 30;
pub const HUNKF_FAST: u32 = 1 << 31;
/// With both memory bits set, the requirements follow in a long word of their own.
pub const HUNKF_EXTENDED: u32 = HUNKF_CHIP | HUNKF_FAST;

pub const MEMF_PUBLIC: u32 = 1;

/// Marks a debug block as a line table.
pub const LINE_TAG: [u8; 4] = *b"LINE";

pub const KINDS: Codes<Kind> =
    Codes(&[(HUNK_CODE, Kind::Code), (HUNK_DATA, Kind::Data), (HUNK_BSS, Kind::Bss)]);

/// The relocation blocks of an object file.
pub const RELOCATIONS: Codes<RelocationKind> = Codes(&[
    (HUNK_RELOC32, RelocationKind::Absolute32),
    (HUNK_RELOC8, RelocationKind::Relative8),
    (HUNK_RELOC16, RelocationKind::Relative16),
    (HUNK_RELRELOC32, RelocationKind::Relative32),
    (HUNK_DREL8, RelocationKind::Base8),
    (HUNK_DREL16, RelocationKind::Base16),
    (HUNK_DREL32, RelocationKind::Base32),
    (HUNK_ABSRELOC16, RelocationKind::Absolute16),
]);

/// The types of `HUNK_EXT` entries that define a symbol. Type 3, a resident library's entry, is a constant.
pub const DEFINITIONS: Codes<DefinitionKind> = Codes(&[
    (1, DefinitionKind::Label),
    (2, DefinitionKind::Absolute),
    (3, DefinitionKind::Absolute),
    (4, DefinitionKind::Common),
]);

/// The types of `HUNK_EXT` entries that use a symbol.
pub const REFERENCES: Codes<RelocationKind> = Codes(&[
    (129, RelocationKind::Absolute32),
    (131, RelocationKind::Relative16),
    (132, RelocationKind::Relative8),
    (133, RelocationKind::Base32),
    (134, RelocationKind::Base16),
    (135, RelocationKind::Base8),
    (136, RelocationKind::Relative32),
    (138, RelocationKind::Absolute16),
    (139, RelocationKind::Absolute8),
]);

/// The types of `HUNK_EXT` entries that use a common symbol. Those from 208 are vbcc's.
pub const COMMON_REFERENCES: Codes<RelocationKind> = Codes(&[
    (130, RelocationKind::Absolute32),
    (137, RelocationKind::Relative32),
    (208, RelocationKind::Base32),
    (209, RelocationKind::Base16),
    (210, RelocationKind::Base8),
]);

/// Numbers and their meanings, for reading and for writing.
pub struct Codes<T: 'static>(&'static [(u32, T)]);

impl<T: Copy + PartialEq> Codes<T> {
    pub fn meaning(&self, code: u32) -> Option<T> {
        self.0.iter().find(|entry| entry.0 == code).map(|entry| entry.1)
    }

    pub fn code(&self, meaning: T) -> Option<u32> {
        self.0.iter().find(|entry| entry.1 == meaning).map(|entry| entry.0)
    }
}
