//! Labels and source lines by hunk and offset, gathered before it is known where the hunks will lie.

use std::ops::Range;
use std::path::Path;

use hunker_assembler::{Assembly, PieceKind, Sources, Span, SymbolValue};
use hunker_hunk::link::Placement;
use hunker_hunk::{Hunk, LineTable};
use rustc_hash::FxHashMap;

use super::{Content, Label, SourceMap, Statement, Symbols};
use crate::files;

/// Line numbers past this are not believed.
const MAX_LINE: u32 = 10_000_000;

/// Addresses here are offsets into the hunk whose index stands beside them.
#[derive(Default)]
pub struct DebugInfo {
    files: Sources,
    labels: Vec<(usize, Label)>,
    /// Symbols that are no labels, some of which move with a hunk.
    values: Vec<(Option<usize>, String, u32)>,
    statements: Vec<(usize, Statement)>,
}

impl DebugInfo {
    /// Takes what is known of one file. `placements` says where each of its hunks went in the program.
    pub fn add(
        &mut self,
        assembly: Option<Assembly>,
        hunks: &[Hunk],
        placements: &[Option<Placement>],
        path: &Path,
    ) {
        match assembly {
            Some(assembly) => self.add_assembly(assembly, placements),
            None => self.add_hunks(hunks, placements, files::folder_of(path)),
        }
    }

    fn add_assembly(&mut self, assembly: Assembly, placements: &[Option<Placement>]) {
        let place = |hunk: u32, offset: u32| {
            let placement = (*placements.get(hunk as usize)?)?;
            Some((placement.hunk, placement.offset.wrapping_add(offset)))
        };
        for symbol in assembly.symbols {
            let local_from = symbol.parent.as_ref().map(String::len);
            let name = symbol.parent.unwrap_or_default() + &symbol.name;
            match symbol.value {
                SymbolValue::Number(number) => self.values.push((None, name, number as u32)),
                SymbolValue::Address { hunk, offset } => match place(hunk, offset) {
                    Some((hunk, address)) if symbol.is_label => {
                        self.labels.push((hunk, Label { name, address, local_from }))
                    }
                    placed => self.values.extend(placed.map(|(hunk, offset)| (Some(hunk), name, offset))),
                },
            }
        }
        let moved = self.files.append(assembly.sources);
        self.statements.extend(assembly.pieces.iter().filter_map(|piece| {
            let (hunk, start) = place(piece.hunk, piece.offset)?;
            let content = match piece.kind {
                PieceKind::Instruction => Content::Instruction,
                PieceKind::Data => Content::Data,
                PieceKind::Space => Content::Space,
                PieceKind::Padding => Content::Padding,
            };
            Some((
                hunk,
                Statement { addresses: start..start + piece.length, content, span: moved(piece.span) },
            ))
        }));
    }

    /// Takes the symbols and line tables of a file's hunks. Its sources are looked for from `folder`.
    fn add_hunks(&mut self, hunks: &[Hunk], placements: &[Option<Placement>], folder: &Path) {
        let mut line_spans = FxHashMap::default();
        for (hunk, placement) in hunks.iter().zip(placements).filter_map(|(hunk, at)| Some((hunk, (*at)?))) {
            for symbol in hunk.symbols.iter().filter(|symbol| symbol.offset <= hunk.size) {
                let (name, address) = (symbol.name.to_string(), placement.offset + symbol.offset);
                self.labels.push((placement.hunk, Label { name, address, local_from: None }));
            }
            let mut starts = Vec::new();
            for table in hunk.line_tables() {
                let spans =
                    line_spans.entry(&table.file).or_insert_with(|| self.read_lines(table, hunks, folder));
                starts.extend(table.lines.iter().filter_map(|line| {
                    let span = *spans.get((line.number as usize).checked_sub(1)?)?;
                    Some((table.base.checked_add(line.offset).filter(|&start| start < hunk.size)?, span))
                }));
            }
            starts.sort_by_key(|&(start, _)| start);
            let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([hunk.size]);
            for (&(start, span), end) in starts.iter().zip(ends).filter(|((start, _), end)| start < end) {
                let addresses = placement.offset + start..placement.offset + end;
                self.statements
                    .push((placement.hunk, Statement { addresses, content: Content::Unknown, span }));
            }
        }
    }

    /// The span of each line of a table's file. A file that is gone is all blank, so that its name and
    /// line numbers still show.
    fn read_lines(&mut self, table: &LineTable, hunks: &[Hunk], folder: &Path) -> Vec<Span> {
        let name = table.file.to_string();
        let path = [folder.join(&name), name.into()].into_iter().find(|path| path.is_file());
        let text = path.as_ref().and_then(|path| files::read_text(path).ok()).unwrap_or_else(|| {
            let tables = hunks.iter().flat_map(Hunk::line_tables).filter(|other| other.file == table.file);
            let numbers = tables.flat_map(|table| &table.lines).map(|line| line.number);
            "\n".repeat(numbers.filter(|&number| number <= MAX_LINE).max().unwrap_or(0) as usize)
        });
        let whole = self.files.add(path.unwrap_or_else(|| table.file.to_string().into()), text.as_bytes());
        files::line_ranges(&text).map(|range| whole.part(files::trimmed(&text, range))).collect()
    }

    /// The same by address, for hunks that lie at `hunks`.
    pub fn at(self, hunks: &[Range<u32>]) -> (Symbols, SourceMap) {
        let address = |hunk: usize, offset: u32| hunks[hunk].start.wrapping_add(offset);
        let labels = self
            .labels
            .into_iter()
            .map(|(hunk, label)| Label { address: address(hunk, label.address), ..label });
        let values = self
            .values
            .into_iter()
            .map(|(hunk, name, value)| (name, hunk.map_or(value, |hunk| address(hunk, value))));
        let statements = self.statements.into_iter().map(|(hunk, statement)| {
            let Range { start, end } = statement.addresses;
            Statement { addresses: address(hunk, start)..address(hunk, end), ..statement }
        });
        let mut statements: Vec<Statement> = statements.collect();
        statements.sort_by_key(|statement| statement.addresses.start);
        (Symbols::new(labels.collect(), values.collect()), SourceMap { files: self.files, statements })
    }
}
