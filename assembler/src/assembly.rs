//! What comes of assembling a source.

use std::path::PathBuf;

use hunker_hunk::{Executable, Hunk, Kind, Name, Unit, WriteOptions};

use crate::diagnostic::{Diagnostic, Severity};
use crate::listing::Transcript;
use crate::options::Format;
use crate::source::{Sources, Span};

/// A program, or the reasons why there is none.
#[derive(Debug, Default)]
pub struct Assembly {
    /// The source files, which every [`Span`] here refers to.
    pub sources: Sources,
    /// Errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// What `echo`, `printt` and `printv` had to say.
    pub printed: Vec<u8>,
    /// Every file that was read, binary ones too, even if assembly failed.
    pub files_read: Vec<PathBuf>,
    /// The name that an `output` directive asked for.
    pub output_name: Option<PathBuf>,
    /// The kind of file to write, which `opt l+` may have changed.
    pub format: Format,
    /// The sections. There are none if assembly failed.
    pub hunks: Vec<Hunk>,
    /// With [`Options::debug_info`](crate::Options::debug_info): every symbol, by first mention.
    pub symbols: Vec<Symbol>,
    /// With [`Options::debug_info`](crate::Options::debug_info): where each statement's bytes lie,
    /// by hunk and offset.
    pub pieces: Vec<Piece>,
    /// Each hunk's address in a raw binary, or as `org` gave it.
    pub(crate) addresses: Vec<u32>,
    pub(crate) unit_name: Name,
    pub(crate) encoding: WriteOptions,
    pub(crate) transcript: Transcript,
}

impl Assembly {
    /// Whether there were errors.
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The program, for a loader. Its code is padded as in the file, since a program can read that.
    pub fn executable(&self) -> Executable {
        let mut hunks = self.hunks.clone();
        for hunk in hunks.iter_mut().filter(|hunk| hunk.kind == Kind::Code && hunk.data.len() % 4 == 2) {
            hunk.data.extend(self.encoding.code_padding.to_be_bytes());
            hunk.size = hunk.size.max(hunk.data.len() as u32);
        }
        Executable { hunks }
    }

    /// The output file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode(self.hunks.clone())
    }

    /// The output file, made without a copy of the hunks, which it takes.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        let hunks = std::mem::take(&mut self.hunks);
        self.encode(hunks)
    }

    /// The statement that produced a byte.
    pub fn piece_at(&self, hunk: u32, offset: u32) -> Option<&Piece> {
        let after = self.pieces.partition_point(|piece| (piece.hunk, piece.offset) <= (hunk, offset));
        self.pieces[..after].last().filter(|piece| piece.hunk == hunk && offset - piece.offset < piece.length)
    }

    fn encode(&self, hunks: Vec<Hunk>) -> Vec<u8> {
        match self.format {
            Format::Executable => hunker_hunk::write_executable(&Executable { hunks }, self.encoding),
            Format::Object => {
                hunker_hunk::write_unit(&Unit { name: self.unit_name.clone(), hunks }, self.encoding)
            }
            Format::Binary => crate::emit::binary::join(&hunks, &self.addresses),
        }
    }
}

/// A label or an equate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As it was first written, such as `start`, `.loop` or `1$`.
    pub name: String,
    /// For a local symbol, the label that it follows. That is empty if there is none.
    pub parent: Option<String>,
    /// What it is worth; for a `set` symbol, at the end of the source.
    pub value: SymbolValue,
    /// Whether it marks a place, rather than being defined by `equ`, `set` or `rs`.
    pub is_label: bool,
    /// Whether any expression refers to it.
    pub is_used: bool,
    /// Where it is defined, unless that is on the command line.
    pub span: Option<Span>,
}

/// What a symbol is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolValue {
    /// A place that moves with its hunk.
    Address {
        /// An index into [`Assembly::hunks`].
        hunk: u32,
        /// From the start of the hunk.
        offset: u32,
    },
    /// A constant, or an address that `org` fixed.
    Number(i32),
}

/// The bytes that one statement produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// An index into [`Assembly::hunks`].
    pub hunk: u32,
    /// From the start of the hunk.
    pub offset: u32,
    /// In bytes, and never zero.
    pub length: u32,
    /// What the bytes are.
    pub kind: PieceKind,
    /// The statement, without its label and comment.
    pub span: Span,
}

/// What a statement's bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// One instruction, or the two or three that it was optimised into.
    Instruction,
    /// From `dc` or `incbin`.
    Data,
    /// From `ds`, `dcb` or `dx`.
    Space,
    /// From `cnop` or `rorg`.
    Padding,
}
