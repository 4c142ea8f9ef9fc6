//! From an address in a loaded program back to the source that produced it.

use std::ops::Range;

use hunker_assembler::{Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Instruction,
    /// `dc` and `incbin`.
    Data,
    /// `ds` and `dcb`.
    Space,
    /// Alignment.
    Padding,
    /// Line debug information does not say.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub addresses: Range<u32>,
    pub content: Content,
    pub span: Span,
}

#[derive(Default)]
pub struct SourceMap {
    pub files: Sources,
    /// In order of address.
    pub statements: Vec<Statement>,
}

impl SourceMap {
    pub fn at(&self, address: u32) -> Option<&Statement> {
        let index = self.statements.partition_point(|statement| statement.addresses.end <= address);
        self.statements.get(index).filter(|statement| statement.addresses.contains(&address))
    }

    /// As `file:line`.
    pub fn name(&self, span: Span) -> String {
        let location = self.files.locate(span);
        format!("{}:{}", location.path.display(), location.line)
    }
}
