//! What a hunk file holds, apart from how it is encoded.

use std::fmt;

use crate::Name;

/// The most memory, in bytes, that the hunks of one file or one link may ask for together.
pub const MAX_SIZE: u32 = 1 << 30;

/// A whole hunk file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum File {
    /// A program that AmigaDOS can load.
    Executable(Executable),
    /// An object file, or a library that is several of them one after another.
    Units(Vec<Unit>),
    /// A library with an index (`HUNK_LIB`).
    Library(Vec<Unit>),
}

/// A program. It starts at the first byte of its first hunk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Executable {
    /// Names, references and definitions are not part of an executable.
    pub hunks: Vec<Hunk>,
}

/// What one source file assembles to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    /// Usually the source's file name.
    pub name: Name,
    /// Relocations count hunks within the unit.
    pub hunks: Vec<Hunk>,
}

/// A piece of a program that is loaded into one block of memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk {
    /// The section's name.
    pub name: Name,
    /// What it holds.
    pub kind: Kind,
    /// Where it must be loaded.
    pub memory: Memory,
    /// Bytes in memory. Files round this up to a multiple of four.
    pub size: u32,
    /// The first bytes; the rest, up to `size`, are zero. Empty for BSS.
    pub data: Vec<u8>,
    /// Fields that depend on where a hunk of the same unit or program lands.
    pub relocations: Vec<Relocation>,
    /// Fields that depend on a symbol of another unit.
    pub references: Vec<Reference>,
    /// Symbols that other units may use.
    pub definitions: Vec<Definition>,
    /// Labels, for debuggers.
    pub symbols: Vec<Symbol>,
    /// Source lines, and other tools' debug blocks.
    pub debug: Vec<DebugBlock>,
}

impl Hunk {
    /// A hunk of just these bytes, for any memory.
    pub fn new(name: impl Into<Name>, kind: Kind, data: Vec<u8>) -> Self {
        Self { name: name.into(), kind, size: data.len() as u32, data, ..Self::default() }
    }

    /// The line tables among the debug blocks.
    pub fn line_tables(&self) -> impl Iterator<Item = &LineTable> {
        self.debug.iter().filter_map(|block| match block {
            DebugBlock::Lines(table) => Some(table),
            DebugBlock::Other(_) => None,
        })
    }

    /// The file and line that produced the byte at `offset`.
    pub fn source_line(&self, offset: u32) -> Option<(&Name, u32)> {
        self.line_tables()
            .flat_map(|table| {
                let start = |line: &Line| table.base.wrapping_add(line.offset);
                table.lines.iter().map(move |line| (start(line), &table.file, line.number))
            })
            .filter(|&(start, ..)| start <= offset)
            .max_by_key(|&(start, ..)| start)
            .map(|(_, file, number)| (file, number))
    }
}

/// What a hunk holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Instructions.
    #[default]
    Code,
    /// Initialised data.
    Data,
    /// Zeros that take no room in the file.
    Bss,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Code => "code",
            Self::Data => "data",
            Self::Bss => "bss",
        })
    }
}

/// The requirements that the loader hands to exec's `AllocMem`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory(pub u32);

impl Memory {
    /// Wherever there is room.
    pub const ANY: Self = Self(0);
    /// `MEMF_CHIP`: within reach of DMA.
    pub const CHIP: Self = Self(2);
    /// `MEMF_FAST`: anywhere but chip memory.
    pub const FAST: Self = Self(4);

    /// Whether chip memory is required.
    pub const fn is_chip(self) -> bool {
        self.0 & Self::CHIP.0 != 0
    }

    /// Whether fast memory is required.
    pub const fn is_fast(self) -> bool {
        self.0 & Self::FAST.0 != 0
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ANY => f.pad("any"),
            Self::CHIP => f.pad("chip"),
            Self::FAST => f.pad("fast"),
            Self(flags) => f.pad(&format!("${flags:x}")),
        }
    }
}

/// A field to which a hunk's address is added. The field holds the offset into that hunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// How the field is computed.
    pub kind: RelocationKind,
    /// Where the field is.
    pub offset: u32,
    /// The index of the hunk that it points into.
    pub target: u32,
}

/// How a field is computed. Files list relocations in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RelocationKind {
    /// A 32-bit address.
    Absolute32,
    /// An 8-bit distance from the field.
    Relative8,
    /// A 16-bit distance from the field.
    Relative16,
    /// A 32-bit distance from the field.
    Relative32,
    /// An 8-bit distance from the small data base.
    Base8,
    /// A 16-bit distance from the small data base.
    Base16,
    /// A 32-bit distance from the small data base.
    Base32,
    /// A 16-bit address or constant.
    Absolute16,
    /// An 8-bit constant. Only references have an encoding for it.
    Absolute8,
}

/// What a field's value is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Address zero.
    Zero,
    /// The field itself.
    Field,
    /// The small data base, `_LinkerDB`.
    Base,
}

impl RelocationKind {
    /// The field's size in bytes.
    pub const fn width(self) -> u32 {
        match self {
            Self::Absolute8 | Self::Relative8 | Self::Base8 => 1,
            Self::Absolute16 | Self::Relative16 | Self::Base16 => 2,
            Self::Absolute32 | Self::Relative32 | Self::Base32 => 4,
        }
    }

    /// What the field's value is measured from.
    pub const fn origin(self) -> Origin {
        match self {
            Self::Absolute8 | Self::Absolute16 | Self::Absolute32 => Origin::Zero,
            Self::Relative8 | Self::Relative16 | Self::Relative32 => Origin::Field,
            Self::Base8 | Self::Base16 | Self::Base32 => Origin::Base,
        }
    }

    /// The signed value of the field at `offset`, if it lies within `data`.
    pub fn get(self, data: &[u8], offset: u32) -> Option<i32> {
        let (&high, low) = data.get(offset as usize..)?.get(..self.width() as usize)?.split_first()?;
        Some(low.iter().fold(i32::from(high as i8), |value, &byte| value << 8 | i32::from(byte)))
    }

    /// Stores the low bytes of `value` in the field at `offset`, if it lies within `data`.
    pub fn set(self, data: &mut [u8], offset: u32, value: i32) -> Option<()> {
        let width = self.width() as usize;
        data.get_mut(offset as usize..)?.get_mut(..width)?.copy_from_slice(&value.to_be_bytes()[4 - width..]);
        Some(())
    }
}

impl fmt::Display for RelocationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = match self.origin() {
            Origin::Zero => "absolute",
            Origin::Field => "PC-relative",
            Origin::Base => "base-relative",
        };
        f.pad(&format!("{}-bit {origin}", self.width() * 8))
    }
}

/// Fields to which another unit's symbol is added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The symbol.
    pub name: Name,
    /// How the fields are computed.
    pub kind: RelocationKind,
    /// For a common symbol, the bytes to set aside if no unit defines it. Such fields are 32 bits wide.
    pub common_size: Option<u32>,
    /// Where the fields are.
    pub offsets: Vec<u32>,
}

/// A symbol that other units may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The symbol.
    pub name: Name,
    /// What `value` means.
    pub kind: DefinitionKind,
    /// An offset, a constant or a size.
    pub value: u32,
}

/// What a definition's value means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// An offset into the hunk.
    Label,
    /// A constant.
    Absolute,
    /// The size of a common block.
    Common,
}

/// A label, for debuggers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The label.
    pub name: Name,
    /// Its offset into the hunk.
    pub offset: u32,
}

/// One `HUNK_DEBUG` block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DebugBlock {
    /// Source lines, in SAS/C's `LINE` format.
    Lines(LineTable),
    /// Any other format, as it stands.
    Other(Vec<u8>),
}

/// The lines of one source file that produced bytes of a hunk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineTable {
    /// The source file's path.
    pub file: Name,
    /// Added to every line's offset.
    pub base: u32,
    /// Usually in order of offset.
    pub lines: Vec<Line>,
}

/// Where a source line's bytes start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: u32,
    /// From the table's base.
    pub offset: u32,
}
