//! What to assemble for, and how to read the source.

use std::path::PathBuf;

use hunker_hunk::WriteOptions;

use crate::isa::Target;
use crate::limits;

/// The 68000's `nop`.
const NOP: u16 = 0x4e71;

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// `-Fhunkexe`: a program that AmigaDOS can load.
    #[default]
    Executable,
    /// `-Fhunk`: an object file for the linker.
    Object,
    /// `-Fbin`: the bytes alone.
    Binary,
}

/// Whose directives are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// All of vasm's.
    #[default]
    Vasm,
    /// `-devpac`
    Devpac,
    /// `-phxass`
    PhxAss,
}

/// Which labels go into the output for debuggers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugSymbols {
    /// `-nosym`
    None,
    /// All but local labels.
    #[default]
    Global,
    /// `-dbg-local`: local labels too.
    Local,
    /// `-dbg-globloc`: local labels too, as `global$.local`.
    Qualified,
}

/// What becomes of warnings and errors.
#[derive(Clone, Debug)]
pub struct Warnings {
    /// Off with `-w`.
    pub shown: bool,
    /// `-nowarn`: names, and vasm's numbers.
    pub hidden: Vec<String>,
    /// `-wfail`: a warning is an error.
    pub fail: bool,
    /// `-maxerrors`: where to stop, or 0 for never.
    pub most_errors: usize,
}

impl Warnings {
    pub(crate) fn hides(&self, name: &str, vasm_number: Option<u16>) -> bool {
        let matches =
            |hidden: &String| hidden == name || vasm_number.is_some_and(|n| hidden.parse() == Ok(n));
        !self.shown || self.hidden.iter().any(matches)
    }
}

/// Everything that vasm's flags choose. The default is `-Fhunkexe` and no other flag.
#[derive(Clone, Debug)]
pub struct Options {
    /// The kind of file to write.
    pub format: Format,
    /// The CPU and the optimisations, until the source changes them.
    pub target: Target,
    /// Whose directives are known. Set it with [`imitate`](Self::imitate).
    pub manner: Manner,
    /// `-lax`: take vasm's reading of every line that vasm accepts.
    pub lax: bool,
    /// `-D`: names and the expressions that they stand for.
    pub defines: Vec<(String, String)>,
    /// `-I`
    pub include_folders: Vec<PathBuf>,
    /// Off with `-nocompdir`: whether includes are looked for beside the main source.
    pub search_source_folder: bool,
    /// `-ignore-mult-inc`
    pub include_once: bool,
    /// `-nocase`
    pub ignore_case: bool,
    /// `-ldots`
    pub dots_in_names: bool,
    /// `-spaces`: blanks do not end the operands.
    pub spaces: bool,
    /// `-esc`: a backslash in a string starts an escape sequence.
    pub escapes: bool,
    /// `-unsshift`
    pub unsigned_shift: bool,
    /// `-align`: words and long words of data start at even addresses.
    pub align_data: bool,
    /// Off with `-noialign`: whether instructions start at even addresses.
    pub align_instructions: bool,
    /// `-allmp`: `\a` to `\z` are macro arguments 10 to 35.
    pub letter_arguments: bool,
    /// The first character of local labels: `.`, or `_` with `-localu`, or none with `-nolocpfx`.
    pub local_prefix: Option<u8>,
    /// `-chklabels`
    pub check_labels: bool,
    /// `-regsymredef`
    pub redefine_registers: bool,
    /// `-x`: in an object file, an undefined symbol is an error unless `xref` names it.
    pub explicit_imports: bool,
    /// `-cnop`: what `cnop` fills code with.
    pub cnop_fill: u16,
    /// `-start`: where a raw binary starts if it has no `org` or `section`.
    pub start: i32,
    /// How hunk files are encoded.
    pub hunk_encoding: WriteOptions,
    /// Which labels go into the output.
    pub debug_symbols: DebugSymbols,
    /// `-linedebug`
    pub line_debug: bool,
    /// What paths in line debug information are joined to: the working folder, to make them absolute.
    pub debug_folder: PathBuf,
    /// Off with `-no-msrcdebug`: whether line debug information points into macros.
    pub debug_macros: bool,
    /// `-databss`: leave zeros at the end of a section out of an executable.
    pub trim_zeros: bool,
    /// `-keepempty`
    pub keep_empty_sections: bool,
    /// Fill in [`Assembly::symbols`](crate::Assembly::symbols) and `pieces`.
    pub debug_info: bool,
    /// Keep what [`Assembly::listing`](crate::Assembly::listing) needs.
    pub listing: bool,
    /// What becomes of warnings and errors.
    pub warnings: Warnings,
    /// `-maxmacrecurs`
    pub most_nesting: usize,
    /// `-maxpasses`
    pub most_passes: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::default(),
            target: Target::default(),
            manner: Manner::default(),
            lax: false,
            defines: Vec::new(),
            include_folders: Vec::new(),
            search_source_folder: true,
            include_once: false,
            ignore_case: false,
            dots_in_names: false,
            spaces: false,
            escapes: false,
            unsigned_shift: false,
            align_data: false,
            align_instructions: true,
            letter_arguments: false,
            local_prefix: Some(b'.'),
            check_labels: false,
            redefine_registers: false,
            explicit_imports: false,
            cnop_fill: NOP,
            start: 0,
            hunk_encoding: WriteOptions::default(),
            debug_symbols: DebugSymbols::default(),
            line_debug: false,
            debug_folder: PathBuf::new(),
            debug_macros: true,
            trim_zeros: false,
            keep_empty_sections: false,
            debug_info: false,
            listing: false,
            warnings: Warnings { shown: true, hidden: Vec::new(), fail: false, most_errors: limits::ERRORS },
            most_nesting: limits::NESTING,
            most_passes: limits::PASSES,
        }
    }
}

impl Options {
    /// Reads sources as another assembler does: `-devpac` or `-phxass`.
    pub fn imitate(&mut self, manner: Manner) {
        self.manner = manner;
        match manner {
            Manner::Vasm => return,
            Manner::Devpac => {
                self.target.flag("-devpac");
                (self.align_data, self.unsigned_shift, self.escapes) = (true, true, false);
                (self.cnop_fill, self.debug_symbols) = (0, DebugSymbols::None);
            }
            Manner::PhxAss => {
                self.target.flag("-phxass");
                (self.spaces, self.escapes) = (true, true);
            }
        }
        (self.dots_in_names, self.letter_arguments) = (true, true);
    }

    /// Whether each statement's place in the output must be recorded.
    pub(crate) fn wants_pieces(&self) -> bool {
        self.debug_info || self.listing || self.trim_zeros || self.line_debug
    }
}
