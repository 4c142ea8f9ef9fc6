//! Line debug information.

use hunker_hunk::{DebugBlock, Hunk, Kind, Line, LineTable};
use rustc_hash::FxHashMap;

use super::Placed;
use crate::assembly::PieceKind;
use crate::expr::{Address, Base, SectionId};
use crate::parse::Assembler;
use crate::source::{Span, path_from};
use crate::symbols::Definition;

impl Assembler<'_> {
    /// The lines that `debug` named, by section.
    pub(super) fn stated_lines(&self) -> FxHashMap<SectionId, Vec<Line>> {
        let mut lines = FxHashMap::<_, Vec<_>>::default();
        for &(label, number) in &self.extras.debug_lines {
            if let Definition::Label(Address { base: Base::Section(section), offset }) =
                self.symbols.entry(label).definition
            {
                lines.entry(section).or_default().push(Line { number, offset: offset as u32 });
            }
        }
        lines
    }

    pub(super) fn add_lines(&self, hunk: &mut Hunk, placed: &[Placed], stated: &[Line]) {
        let mut tables = Vec::new();
        let folder = &self.options.debug_folder;
        if self.options.line_debug {
            let (mut file, mut name, mut number) = (usize::MAX, Vec::new(), 0);
            let has_bytes =
                |piece: &&Placed| matches!(piece.mark.kind, PieceKind::Instruction | PieceKind::Data);
            for piece in placed.iter().filter(|piece| hunk.kind != Kind::Bss || !has_bytes(piece)) {
                let span = self.debugged(piece.mark.span);
                let source = self.sources.file(span);
                if std::mem::replace(&mut file, self.sources.file_index(span)) != file {
                    name = folder.join(&source.path).into_os_string().into_encoded_bytes();
                }
                number = source.line_number_near(span.start, number);
                add_line(&mut tables, &name, number, piece.offset);
            }
        } else if let Some(name) = &self.extras.debug_source {
            let name = folder.join(path_from(name));
            for line in stated {
                add_line(&mut tables, name.as_os_str().as_encoded_bytes(), line.number, line.offset);
            }
        }
        hunk.debug.extend(tables.into_iter().map(DebugBlock::Lines));
    }

    /// The line that a debugger is to show for a statement.
    fn debugged(&self, mut span: Span) -> Span {
        while let origin = self.sources.origin(span.origin)
            && let Some((_, caller)) = origin.caller.filter(|_| origin.hidden)
        {
            span = caller;
        }
        span
    }
}

/// Each change of file starts a table, and a line that follows itself gets no second entry.
fn add_line(tables: &mut Vec<LineTable>, file: &[u8], number: u32, offset: u32) {
    match tables.last_mut() {
        Some(table) if *table.file == *file => {
            if table.lines.last().is_none_or(|last| last.number != number) {
                table.lines.push(Line { number, offset: offset - table.base });
            }
        }
        _ => tables.push(LineTable {
            file: file.into(),
            base: offset,
            lines: vec![Line { number, offset: 0 }],
        }),
    }
}
