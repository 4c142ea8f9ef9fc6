//! Listings: each line beside the bytes that it gave, laid out as vasm lays them out.

use core::fmt::NumBuffer;
use std::io::Write;
use std::ops::Range;

use crate::assembly::{Assembly, Piece, PieceKind, Symbol, SymbolValue};
use crate::source::{Cause, Span};

/// Gives the cycles of the machine code that it is handed, as text.
pub type Cycles<'a> = &'a dyn Fn(&[u8]) -> Option<String>;

/// What a listing shows.
#[derive(Clone, Copy)]
pub struct ListingOptions<'a> {
    /// `-Lbpl`
    pub bytes_per_line: usize,
    /// Off with `-Lni`: the lines of included files.
    pub includes: bool,
    /// Off with `-Lns`: the symbols.
    pub symbols: bool,
    /// `-Lall`: equates that nothing uses.
    pub unused_equates: bool,
    /// `-Llo`: only labels among the symbols by value.
    pub labels_only: bool,
    /// Adds a column for each instruction's cycles.
    pub cycles: Option<Cycles<'a>>,
}

impl Default for ListingOptions<'_> {
    fn default() -> Self {
        Self {
            bytes_per_line: 8,
            includes: true,
            symbols: true,
            unused_equates: false,
            labels_only: false,
            cycles: None,
        }
    }
}

#[derive(Debug)]
struct Row {
    line: Span,
    /// For a line with macro arguments in it, its place in [`Transcript::expansions`].
    expansion: Option<Range<u32>>,
    /// Its bytes, and the size of the unit that a block of space repeats.
    piece: Option<(Piece, u8)>,
}

/// The lines that were read, if a listing is wanted.
#[derive(Debug, Default)]
pub(crate) struct Transcript {
    wanted: bool,
    recording: bool,
    rows: Vec<Row>,
    expansions: Vec<u8>,
}

impl Transcript {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, recording: wanted, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, line: Span, expanded: Option<&[u8]>) {
        if self.recording {
            let start = self.expansions.len() as u32;
            self.expansions.extend_from_slice(expanded.unwrap_or_default());
            self.rows.push(Row {
                line,
                expansion: expanded.map(|_| start..self.expansions.len() as u32),
                piece: None,
            });
        }
    }

    /// `nolist` hides its own line too.
    pub fn set_paused(&mut self, paused: bool) {
        self.rows.pop_if(|_| paused && self.recording);
        self.recording = self.wanted && !paused;
    }

    pub fn last_row(&self) -> Option<u32> {
        self.recording.then(|| self.rows.len().checked_sub(1)).flatten().map(|row| row as u32)
    }

    pub fn fill_row(&mut self, row: Option<u32>, piece: Piece, unit: u8) {
        if let Some(row) = row.and_then(|row| self.rows.get_mut(row as usize)) {
            row.piece = Some((piece, unit));
        }
    }
}

/// `00:00000000 `
const ADDRESS_WIDTH: usize = 12;
const CYCLES_WIDTH: usize = 8;
/// Of an `incbin`, no more is shown.
const MOST_BYTES: u32 = 1024;

impl Assembly {
    /// The listing. It has lines only if [`Options::listing`](crate::Options::listing) was set.
    pub fn listing(&self, options: &ListingOptions) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.transcript.rows.len() * 80);
        // Writing to memory cannot fail.
        let _ = self.write_listing(&mut out, options);
        out
    }

    fn write_listing(&self, out: &mut Vec<u8>, options: &ListingOptions) -> std::io::Result<()> {
        writeln!(out, "Sections:")?;
        for (number, (hunk, start)) in self.hunks.iter().zip(&self.addresses).enumerate() {
            writeln!(out, "{number:02X}: \"{}\" ({start:X}-{:X})", hunk.name, start.wrapping_add(hunk.size))?;
        }
        writeln!(out)?;
        let (mut shown_file, mut number) = (None, 0);
        for row in &self.transcript.rows {
            if !options.includes && self.sources.chain(row.line).any(|(cause, _)| cause == Cause::Include) {
                continue;
            }
            let file = self.sources.file(row.line);
            let mark = match self.sources.chain(row.line).next() {
                Some((Cause::Macro, _)) => b'M',
                Some((Cause::Repeat, _)) => b'R',
                _ => b':',
            };
            let index = Some(self.sources.file_index(row.line));
            if mark == b':' && std::mem::replace(&mut shown_file, index) != index {
                writeln!(out, "\nSource: \"{}\"", file.path.display())?;
            }
            number = file.line_number_near(row.line.start, number);
            self.write_row(out, row, (number, mark), options);
        }
        if options.symbols { self.write_symbols(out, options) } else { Ok(()) }
    }

    fn write_row(&self, out: &mut Vec<u8>, row: &Row, (number, mark): (u32, u8), options: &ListingOptions) {
        const ZEROS: [u8; 12] = [0; 12];
        let per_line = options.bytes_per_line.max(1);
        let (mut bytes, mut cycles) = (&[][..], None);
        if let Some((piece, unit)) = row.piece {
            let most = if piece.kind == PieceKind::Space { unit.into() } else { MOST_BYTES };
            let length = piece.length.min(most) as usize;
            let data = self
                .hunks
                .get(piece.hunk as usize)
                .and_then(|hunk| hunk.data.get(piece.offset as usize..)?.get(..length));
            bytes = data.unwrap_or(&ZEROS[..length.min(ZEROS.len())]);
            cycles = options
                .cycles
                .filter(|_| piece.kind == PieceKind::Instruction)
                .and_then(|cycles| cycles(bytes));
        }
        let write_bytes = |out: &mut Vec<u8>, skipped: usize| {
            let Some((piece, _)) = row.piece else { return };
            let address = self.addresses[piece.hunk as usize].wrapping_add(piece.offset + skipped as u32);
            write_hex(out, &piece.hunk.to_be_bytes()[if piece.hunk > 0xff { 2 } else { 3 }..]);
            out.push(b':');
            write_hex(out, &address.to_be_bytes());
            out.push(b' ');
            write_hex(out, &bytes[skipped..bytes.len().min(skipped + per_line)]);
        };
        let start = out.len();
        write_bytes(out, 0);
        out.resize(out.len().max(start + ADDRESS_WIDTH + 2 * per_line), b' ');
        if options.cycles.is_some() {
            write_right(out, cycles.unwrap_or_default().as_bytes(), CYCLES_WIDTH);
        }
        out.push(b'\t');
        write_right(out, number.format_into(&mut NumBuffer::new()).as_bytes(), 6);
        out.extend([mark, b' ']);
        out.extend_from_slice(match &row.expansion {
            Some(range) => &self.transcript.expansions[range.start as usize..range.end as usize],
            None => self.sources.text(row.line),
        });
        out.push(b'\n');
        for skipped in (per_line..bytes.len()).step_by(per_line) {
            write_bytes(out, skipped);
            out.push(b'\n');
        }
        if row.piece.is_some_and(|(piece, _)| piece.length as usize > bytes.len()) {
            write_bytes(out, bytes.len());
            out.extend(b"*\n");
        }
    }

    fn write_symbols(&self, out: &mut Vec<u8>, options: &ListingOptions) -> std::io::Result<()> {
        let is_shown = |symbol: &&Symbol| {
            symbol.parent.is_none() && (symbol.is_label || symbol.is_used || options.unused_equates)
        };
        let number = |symbol: &Symbol| match symbol.value {
            SymbolValue::Address { offset, .. } => offset,
            SymbolValue::Number(number) => number as u32,
        };
        let mut symbols: Vec<&Symbol> = self.symbols.iter().filter(is_shown).collect();
        symbols.sort_unstable_by_key(|&symbol| &symbol.name);
        writeln!(out, "\n\nSymbols by name:")?;
        for symbol in &symbols {
            write!(out, "{:31} ", symbol.name)?;
            match symbol.value {
                SymbolValue::Address { hunk, offset } => writeln!(out, "{hunk:02X}:{offset:08X}")?,
                SymbolValue::Number(number) => {
                    writeln!(out, " {}:{number:08X}", if symbol.is_label { 'A' } else { 'E' })?
                }
            }
        }
        symbols.retain(|symbol| symbol.is_label || !options.labels_only);
        symbols.sort_by_key(|symbol| number(symbol));
        writeln!(out, "\nSymbols by value:")?;
        symbols.iter().try_for_each(|symbol| writeln!(out, "{:08X} {}", number(symbol), symbol.name))
    }
}

fn write_hex(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend(
        bytes
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .map(|digit| b"0123456789ABCDEF"[usize::from(digit)]),
    );
}

fn write_right(out: &mut Vec<u8>, text: &[u8], width: usize) {
    out.resize(out.len() + width.saturating_sub(text.len()), b' ');
    out.extend_from_slice(text);
}
