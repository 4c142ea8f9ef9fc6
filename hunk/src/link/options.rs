//! What to link to, and how.

use super::Script;
use crate::{Memory, Name};

/// The linker's settings. The default is vlink's.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What to make.
    pub format: Format,
    /// The first address of a raw binary, unless its script gives one. In hunks, it is added to the symbols.
    pub start: u32,
    /// The symbol at which the program must start.
    pub entry: Option<Name>,
    /// Symbols to link from libraries even if nothing uses them.
    pub wanted: Vec<Name>,
    /// Constants that the objects may use.
    pub constants: Vec<(Name, u32)>,
    /// New memory requirements for input sections, by name.
    pub memory: Vec<(Name, Memory)>,
    /// Which sections to join, beyond those of one name.
    pub merge: Merge,
    /// Which sections to drop.
    pub collect: Collect,
    /// What to leave out.
    pub strip: Strip,
    /// Keep the input's order, rather than code, then data, then BSS.
    pub keep_order: bool,
    /// Store the zeros at the end of a hunk. Kickstart 1.x does not clear what is left out.
    pub keep_zeros: bool,
    /// Describe the layout in [`Linked::map`](super::Linked::map).
    pub map: bool,
}

/// What to make.
#[derive(Clone, Debug, Default)]
pub enum Format {
    /// An AmigaDOS program.
    #[default]
    Executable,
    /// An object for another link, in which symbols may stay undefined.
    Object {
        /// The unit's name.
        name: Name,
    },
    /// Bytes for fixed addresses.
    Raw(Script),
}

/// Which sections to join in an executable, beyond those of one name, kind and memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Merge {
    /// All code.
    pub code: bool,
    /// All data and BSS.
    pub data: bool,
    /// Those of one kind.
    pub by_kind: bool,
    /// Those with PC-relative references between them.
    pub relative: bool,
    /// Everything.
    pub all: bool,
}

/// Which sections to drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Collect {
    /// None.
    #[default]
    Nothing,
    /// Empty ones that nothing refers to.
    Empty,
    /// All that cannot be reached from the entry point.
    Unused,
}

/// What to leave out of the output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strip {
    /// Source lines.
    pub debug: bool,
    /// Labels that are not exported.
    pub locals: bool,
    /// All symbols.
    pub symbols: bool,
}

/// A number as scripts and flags write it: decimal, octal after `0`, or hexadecimal after `0x` or `$`.
pub fn parse_number(text: &str) -> Option<u32> {
    let radices = [("0x", 16), ("0X", 16), ("$", 16), ("0", 8), ("", 10)];
    let (digits, radix) = radices.iter().find_map(|&(prefix, radix)| {
        text.strip_prefix(prefix).filter(|digits| !digits.is_empty()).map(|digits| (digits, radix))
    })?;
    u32::from_str_radix(digits, radix).ok()
}
