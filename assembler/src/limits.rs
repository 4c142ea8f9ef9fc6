//! What the assembler refuses, so that no source can exhaust time or memory.

/// The most bytes in one source file or `incbin` file.
pub const FILE_BYTES: usize = 256 << 20;
/// The most bytes in all sections together, BSS included, and in a raw binary.
pub const PROGRAM_BYTES: u32 = 256 << 20;
/// The most bytes that `incbin` may read in all.
pub const BINARY_BYTES: u64 = 512 << 20;
/// The most `dc` operands that use labels, or symbols that are defined later.
pub const WAITING_VALUES: usize = 10_000_000;
/// The most folders on the include path.
pub const FOLDERS: usize = 1000;
/// The most sections.
pub const SECTIONS: usize = 65_535;
/// How deep includes, macro calls and repeats may nest, unless `-maxmacrecurs` says otherwise.
pub const NESTING: usize = 1000;
/// The most bytes in a line of a macro, once its arguments are in.
pub const EXPANDED_LINE_BYTES: usize = 1 << 16;
/// The most lines that macros, repeats and repeated includes may add.
pub const EXPANDED_LINES: u64 = 10_000_000;
/// The most bytes in those lines.
pub const EXPANDED_BYTES: u64 = 256 << 20;
/// The most passes over a section, unless `-maxpasses` says otherwise.
pub const PASSES: u32 = 1500;
/// The most errors that are reported, unless `-maxerrors` says otherwise.
pub const ERRORS: usize = 1000;
