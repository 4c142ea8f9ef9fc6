//! Source files, and places in them.

mod search;
mod text;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use search::{Files, find_in_any_case};
pub(crate) use search::{Finder, Found, path_from};
pub(crate) use text::tidy;

/// Bytes of a source file, as reached through one chain of includes and macro calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) origin: OriginId,
    /// The offset of the first byte in the file's text.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// A part of this span, counted from its start.
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start as u32, end: self.start + range.end as u32, ..self }
    }

    /// The offsets in the file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How assembly came to read some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// An `include` directive.
    Include,
    /// A macro call.
    Macro,
    /// A `rept` directive.
    Repeat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct OriginId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(u32);

/// One reading of a file, or of a macro or repeat block in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub file: FileId,
    pub caller: Option<(Cause, Span)>,
    /// Under `msource off`, line debug information names the caller instead.
    pub hidden: bool,
}

/// The text of one file.
#[derive(Debug)]
pub struct SourceFile {
    /// Where it was found, relative to the folder that assembly started in unless it is absolute.
    pub path: PathBuf,
    text: Arc<Vec<u8>>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The text, with `\n` for every line end. It need not be UTF-8.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_number(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A line without its line end, counted from 1. It is empty if there is no such line.
    pub fn line(&self, number: u32) -> &[u8] {
        let start = self.line_starts().get((number as usize).wrapping_sub(1));
        let rest = start.map_or_default(|&start| &self.text[start as usize..]);
        &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    /// The number of lines.
    pub fn line_count(&self) -> u32 {
        self.line_number(self.text.len().saturating_sub(1) as u32)
    }

    /// The same as [`line_number`](Self::line_number), but quick if it is soon after the line `hint`.
    #[inline]
    pub(crate) fn line_number_near(&self, offset: u32, hint: u32) -> u32 {
        let nearby = self.line_starts().get(hint as usize..).unwrap_or_default().iter().take(8);
        match nearby.take_while(|&&start| start <= offset).count() {
            later @ 1..8 => hint + later as u32,
            _ => self.line_number(offset),
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', &self.text).map(|end| end as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

/// A place as people name it. It displays as `path:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file.
    pub path: &'a Path,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

/// The files that were read. It gives meaning to the spans that came from it, and to no others.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    origins: Vec<Origin>,
}

impl Sources {
    /// Adds a text as it is, and gives the span of all of it.
    pub fn add(&mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Span {
        let file = self.add_file(path.into(), text.into());
        self.whole(file)
    }

    /// Takes over the files of other sources, and gives the way from their spans to spans of these.
    pub fn append(&mut self, other: Self) -> impl Fn(Span) -> Span + use<> {
        let (files, origins) = (self.files.len() as u32, self.origins.len() as u32);
        let moved = move |span: Span| Span { origin: OriginId(span.origin.0 + origins), ..span };
        self.files.extend(other.files);
        self.origins.extend(other.origins.into_iter().map(|origin| Origin {
            file: FileId(origin.file.0 + files),
            caller: origin.caller.map(|(cause, span)| (cause, moved(span))),
            ..origin
        }));
        moved
    }

    /// Makes the paths, which start from `base`, start from where that does.
    pub fn rebase(&mut self, base: &Path) {
        for file in &mut self.files {
            file.path = base.join(&file.path);
        }
    }

    /// Every file, in the order in which they were first read.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The index in [`files`](Self::files) of the file that holds a span.
    pub fn file_index(&self, span: Span) -> usize {
        self.origin(span.origin).file.0 as usize
    }

    /// The file that holds a span.
    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[self.file_index(span)]
    }

    /// The text of a span. In a macro, that is the text of its definition.
    pub fn text(&self, span: Span) -> &[u8] {
        self.file(span).text.get(span.range()).unwrap_or_default()
    }

    /// The whole line on which a span starts, comment and all.
    pub fn line_text(&self, span: Span) -> &[u8] {
        let file = self.file(span);
        file.line(file.line_number(span.start))
    }

    /// Where a span starts.
    pub fn locate(&self, span: Span) -> Location<'_> {
        let file = self.file(span);
        let line = file.line_number(span.start);
        let before =
            self.text(Span { start: file.line_starts()[line as usize - 1], end: span.start, ..span });
        let column = str::from_utf8(before).map_or(before.len(), |text| text.chars().count());
        Location { path: &file.path, line, column: column as u32 + 1 }
    }

    /// The macro calls, repeats and includes that led to a span, from the innermost outwards.
    pub fn chain(&self, span: Span) -> impl Iterator<Item = (Cause, Span)> {
        std::iter::successors(self.origin(span.origin).caller, |(_, at)| self.origin(at.origin).caller)
    }

    /// The outermost macro call that led to a span in its file, or else the span itself.
    pub fn outermost(&self, span: Span) -> Span {
        let expansions = self.chain(span).take_while(|(cause, _)| *cause != Cause::Include);
        expansions.filter(|(cause, _)| *cause == Cause::Macro).last().map_or(span, |(_, call)| call)
    }

    pub(crate) fn add_file(&mut self, path: PathBuf, text: Vec<u8>) -> FileId {
        self.files.push(SourceFile { path, text: Arc::new(text), line_starts: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    /// The span of all of a file, reached through nothing.
    pub(crate) fn whole(&mut self, file: FileId) -> Span {
        let origin = self.add_origin(Origin { file, caller: None, hidden: false });
        Span { origin, start: 0, end: self.by_id(file).text.len() as u32 }
    }

    pub(crate) fn add_origin(&mut self, origin: Origin) -> OriginId {
        self.origins.push(origin);
        OriginId(self.origins.len() as u32 - 1)
    }

    pub(crate) fn origin(&self, id: OriginId) -> &Origin {
        &self.origins[id.0 as usize]
    }

    pub(crate) fn id_of(&self, path: &Path) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path).map(|index| FileId(index as u32))
    }

    pub(crate) fn by_id(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub(crate) fn shared_text(&self, id: FileId) -> Arc<Vec<u8>> {
        Arc::clone(&self.by_id(id).text)
    }
}
