//! Linker scripts: the part of GNU ld's language that places sections in a raw binary.

mod expression;
mod layout;
mod parse;
mod scanner;

use expression::Expression;

use super::section::{SectionId, Sections};
use crate::Name;

/// Where sections go when the user gives no script.
const DEFAULT: &str = "SECTIONS {
    .text : { *(.text CODE text) *(.rodata*) }
    .data : { *(.data DATA data) }
    .bss : { *(.bss BSS bss) *(COMMON) }
}";

/// A parsed linker script.
#[derive(Clone, Debug)]
pub struct Script {
    entry: Option<Name>,
    statements: Vec<Located<Statement>>,
}

/// What is wrong with a script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ScriptError {
    /// Counted from 1.
    pub line: u32,
    /// The cause.
    pub message: String,
}

/// With its line.
type Located<T> = (u32, T);

#[derive(Clone, Debug)]
enum Statement {
    Region {
        name: Name,
        origin: Expression,
        length: Expression,
    },
    /// `. = value`
    Move(Expression),
    /// `name = value`. Within `PROVIDE` it gives way to an object's definition.
    Assign {
        name: Name,
        value: Expression,
        weak: bool,
    },
    Assert {
        condition: Expression,
        message: Name,
    },
    Output(Box<OutputSection>),
    Input(Pattern),
}

#[derive(Clone, Debug, Default)]
struct OutputSection {
    name: Name,
    address: Option<Expression>,
    load_address: Option<Expression>,
    no_load: bool,
    body: Vec<Located<Statement>>,
    region: Option<Name>,
    load_region: Option<Name>,
}

/// `file(section section...)`
#[derive(Clone, Debug)]
struct Pattern {
    file: Name,
    sections: Vec<Name>,
    keep: bool,
}

impl Default for Script {
    fn default() -> Self {
        Self::parse(DEFAULT.as_bytes()).unwrap_or(Self { entry: None, statements: Vec::new() })
    }
}

impl Script {
    pub(super) fn entry(&self) -> Option<&Name> {
        self.entry.as_ref()
    }

    /// Whether a `KEEP` names the section.
    pub(super) fn keeps(&self, sections: &Sections, id: SectionId) -> bool {
        fn any_keeps(statements: &[Located<Statement>], sections: &Sections, id: SectionId) -> bool {
            statements.iter().any(|(_, statement)| match statement {
                Statement::Output(output) => any_keeps(&output.body, sections, id),
                Statement::Input(pattern) => pattern.keep && pattern.matches(sections, id),
                _ => false,
            })
        }
        any_keeps(&self.statements, sections, id)
    }
}

impl Pattern {
    fn matches(&self, sections: &Sections, id: SectionId) -> bool {
        let section = &sections.list[id];
        let path = sections.objects[section.object].file;
        let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        [path, file_name].iter().any(|file| wildcard(&self.file, file.as_bytes()))
            && self.sections.iter().any(|pattern| wildcard(pattern, &section.hunk.name))
    }
}

/// `*` matches any run of bytes and `?` any one.
fn wildcard(pattern: &[u8], text: &[u8]) -> bool {
    let fits = |part: &[u8], text: &[u8]| {
        part.len() == text.len()
            && part.iter().zip(text).all(|(&wanted, &byte)| wanted == b'?' || wanted == byte)
    };
    let mut parts = pattern.split(|&byte| byte == b'*');
    let head = parts.next().unwrap_or_default();
    let Some(tail) = parts.next_back() else { return fits(head, text) };
    let Some(middle) = text.len().checked_sub(tail.len()).and_then(|end| text.get(head.len()..end)) else {
        return false;
    };
    fits(head, &text[..head.len()])
        && fits(tail, &text[text.len() - tail.len()..])
        && parts
            .filter(|part| !part.is_empty())
            .try_fold(middle, |rest, part| {
                rest.windows(part.len())
                    .position(|window| fits(part, window))
                    .map(|at| &rest[at + part.len()..])
            })
            .is_some()
}
