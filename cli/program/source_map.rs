//! From an address in a loaded program back to the source that produced it.

use std::ops::Range;
use std::path::PathBuf;

pub struct SourceFile {
    pub path: PathBuf,
    /// Empty when an executable names a file that cannot be read.
    pub text: String,
}

/// A statement in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// An index into [`SourceMap::files`].
    pub file: usize,
    /// Counted from 1.
    pub line: u32,
    /// The statement's bytes in the file's text, without label and comment where these are known.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Instruction,
    /// `dc`, `dcb`, `incbin`.
    Data,
    /// `ds` and alignment.
    Space,
    /// Line debug information does not say.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub addresses: Range<u32>,
    pub content: Content,
    pub place: Place,
    /// The macro calls that led here, innermost first.
    pub expanded_from: Vec<Place>,
}

#[derive(Default)]
pub struct SourceMap {
    pub files: Vec<SourceFile>,
    /// In order of address.
    pub statements: Vec<Statement>,
}

impl SourceMap {
    pub fn at(&self, address: u32) -> Option<&Statement> {
        let index = self.statements.partition_point(|statement| statement.addresses.end <= address);
        self.statements.get(index).filter(|statement| statement.addresses.contains(&address))
    }

    /// The whole line, with its label and comment.
    pub fn line_text(&self, place: &Place) -> &str {
        let text = &self.files[place.file].text;
        let start = text[..place.span.start].rfind('\n').map_or(0, |newline| newline + 1);
        text[start..].lines().next().unwrap_or_default()
    }

    /// As `file:line`.
    pub fn name(&self, place: &Place) -> String {
        format!("{}:{}", self.files[place.file].path.display(), place.line)
    }
}
