//! The sections so far, and adding to the current one.

use hunker_hunk::Kind as SectionKind;
use rustc_hash::FxHashMap;

use crate::assembly::PieceKind;
use crate::diagnostic::{Kind, Outcome};
use crate::expr::{SectionId, SymbolId};
use crate::fields::Statement;
use crate::options::{Format, Options};
use crate::parse::Assembler;
use crate::section::{Content, Item, Mark, Placement, Section, padding};
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Sections {
    pub all: Vec<Section>,
    pub current: Option<usize>,
    /// What `pushsection` has saved.
    pub saved: Vec<Option<usize>>,
    /// The bytes that `incbin` has read.
    pub binary_bytes: u64,
    /// The `dc` operands that wait for the layout.
    pub waiting_values: usize,
    /// How many sections `org` has opened, which is part of their names.
    fixed: usize,
    last_offsets: Option<usize>,
    named: FxHashMap<(Vec<u8>, SectionKind), usize>,
    /// The label of this line, which moves along with an alignment on the same line.
    line_label: Option<SymbolId>,
    /// Whether this line has made a mark, whose span is not known until its end.
    marked: bool,
}

impl Sections {
    pub fn current(&self) -> Option<&Section> {
        self.current.map(|index| &self.all[index])
    }

    /// Bytes and labels that come before any `section` directive start a section of their own.
    #[inline]
    pub fn current_or_default(&mut self, options: &Options, line: Span) -> &mut Section {
        let index = match self.current {
            Some(index) => index,
            None => self.open_default(options, line),
        };
        &mut self.all[index]
    }

    #[cold]
    fn open_default(&mut self, options: &Options, line: Span) -> usize {
        if options.format == Format::Binary && !options.target.position_independent() {
            self.open_fixed(options.start, line)
        } else {
            self.open(b"CODE", SectionKind::Code, line)
        }
    }

    /// Switches to the section of that name and kind, which may be new.
    pub fn open(&mut self, name: &[u8], kind: SectionKind, line: Span) -> usize {
        let new = self.all.len();
        let index = *self.named.entry((name.into(), kind)).or_insert(new);
        if index == new {
            self.add(name, kind, Placement::Relocatable, line);
        }
        *self.current.insert(index)
    }

    pub fn open_fixed(&mut self, address: i32, line: Span) -> usize {
        self.fixed += 1;
        let name = format!("org{:04}:{address:x}", self.fixed);
        self.add(name.as_bytes(), SectionKind::Code, Placement::Fixed(address), line)
    }

    /// With no `start`, this goes on with the last `offset` section.
    pub fn open_offsets(&mut self, start: Option<i32>, line: Span) {
        let index = self.last_offsets.filter(|_| start.is_none()).unwrap_or_else(|| {
            self.add(b"offset", SectionKind::Bss, Placement::Offsets(start.unwrap_or(0)), line)
        });
        (self.current, self.last_offsets) = (Some(index), Some(index));
    }

    fn add(&mut self, name: &[u8], kind: SectionKind, placement: Placement, line: Span) -> usize {
        self.all.push(Section::new(SectionId(self.all.len() as u32), name, kind, placement, line));
        *self.current.insert(self.all.len() - 1)
    }

    #[inline]
    pub(super) fn start_line(&mut self) {
        self.line_label = None;
    }

    #[inline]
    pub(super) fn finish_line(&mut self, statement: impl FnOnce() -> Span) {
        if std::mem::take(&mut self.marked)
            && let Some(mark) = self.current.and_then(|index| self.all[index].marks.last_mut())
        {
            mark.span = statement();
        }
    }
}

impl Assembler<'_> {
    #[inline]
    pub(crate) fn section(&mut self) -> &mut Section {
        self.sections.current_or_default(&self.options, self.line.whole)
    }

    pub(crate) fn place_label(&mut self, id: SymbolId) {
        let section = self.section();
        section.push(Content::Label(id), 0);
        section.has_labels = true;
        let here = section.counter.here;
        self.symbols.place(id, here);
    }

    pub(super) fn place_line_label(&mut self, id: SymbolId) {
        self.place_label(id);
        self.sections.line_label = Some(id);
    }

    /// Says whether that takes a byte, as things stand.
    #[inline]
    pub(crate) fn align_to_word(&mut self) -> bool {
        let section = self.section();
        let is_odd = section.counter.here.offset % 2 != 0;
        if is_odd || !section.parity_known {
            self.align(2, 0);
        }
        is_odd
    }

    /// A label on the same line ends up after the padding, which is then all zeros.
    pub(crate) fn align(&mut self, multiple: u32, fill: u16) {
        let line_label = self.sections.line_label.take();
        let section = self.section();
        let is_line_label =
            |item: &mut Item| matches!(item.content, Content::Label(id) if Some(id) == line_label);
        let moved = section.items.pop_if(is_line_label).and(line_label);
        let fill = if moved.is_some() { 0 } else { fill };
        section.push(Content::Align { multiple, fill }, padding(section.counter.here.offset, multiple));
        section.parity_known = multiple.is_multiple_of(2) || multiple == 1 && section.parity_known;
        if let Some(label) = moved {
            self.place_label(label);
        }
    }

    /// Notes that the bytes from here on come from this statement, if anyone will ask.
    #[inline]
    pub(crate) fn open_piece(&mut self, kind: PieceKind, unit: u8) {
        if self.options.wants_pieces() {
            let mark = Mark { span: self.line.whole, kind, unit, row: self.transcript.last_row() };
            let section = self.section();
            section.push(Content::Mark(section.marks.len() as u32), 0);
            section.marks.push(mark);
            self.sections.marked = true;
        }
    }

    /// Refuses a statement that gave values to bytes which the output has no room for.
    #[inline]
    pub(crate) fn check_stored(&mut self, statement: &Statement) -> Outcome {
        let section = self.section();
        if section.kind != SectionKind::Bss || section.placement != Placement::Relocatable {
            return Ok(());
        }
        let opened = section.span;
        if self.options.format == Format::Binary {
            return Ok(());
        }
        Kind::DataInBss
            .at(self.line.span(statement.so_far()), "a bss section holds only zeros, so this would be lost")
            .related(opened, "the section starts here")
            .help("move it to a data section, or reserve space with `ds`")
            .fail()
    }
}
