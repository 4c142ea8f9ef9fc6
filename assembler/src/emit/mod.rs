//! From sections that are laid out to the finished [`Assembly`].

pub(crate) mod binary;
mod bytes;
mod jump_tables;
mod lines;
mod relocations;
mod symbols;

use std::path::Path;

use hunker_hunk::{Hunk, Kind as SectionKind};

use crate::assembly::{Assembly, Piece};
use crate::diagnostic::{Kind, Outcome, quoted};
use crate::expr::SectionId;
use crate::options::{DebugSymbols, Format};
use crate::parse::Assembler;
use crate::section::{Content, Mark, Section};
use crate::{layout, limits};

/// A mark with the bytes that turned out to follow it.
#[derive(Clone, Copy)]
struct Placed {
    mark: Mark,
    offset: u32,
    length: u32,
}

/// The hunks so far.
#[derive(Default)]
struct Output {
    hunks: Vec<Hunk>,
    /// For each section, its hunk, unless it is left out.
    hunk_of: Vec<Option<u32>>,
    addresses: Vec<u32>,
    pieces: Vec<Piece>,
}

impl Output {
    fn hunk_of(&self, section: SectionId) -> Option<u32> {
        self.hunk_of[section.0 as usize]
    }
}

impl Assembler<'_> {
    pub(crate) fn finish(mut self, path: &Path) -> Assembly {
        let mut assembly = Assembly::default();
        if !self.log.stopped()
            && !self.gave_up
            && let Err(diagnostic) = self.complete(&mut assembly)
        {
            self.report(*diagnostic);
        }
        let file_name = || path.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
        if self.log.errors() > 0 {
            assembly.hunks.clear();
        }
        Assembly {
            diagnostics: self.log.finish(&self.sources),
            sources: self.sources,
            files_read: self.finder.read,
            output_name: self.extras.output_name,
            format: self.options.format,
            unit_name: self.extras.unit_name.unwrap_or_else(file_name).into(),
            encoding: self.options.hunk_encoding,
            transcript: self.transcript,
            ..assembly
        }
    }

    fn complete(&mut self, assembly: &mut Assembly) -> Outcome {
        for (id, error) in self.symbols.fold_formulas(&mut self.arena) {
            self.report(self.unevaluable(error, self.symbols.entry(id).span));
        }
        self.make_room_for_declarations();
        let mut sections = std::mem::take(&mut self.sections.all);
        let most = self.options.most_passes;
        layout::settle(&mut sections, &mut self.symbols, &self.arena, most).map_err(|index| {
            let message = format!(
                "sizes in section {} still change after {most} passes",
                quoted(&sections[index].name)
            );
            Kind::Unsettled
                .at(sections[index].span, message)
                .help("does the size of a block depend on itself?")
        })?;
        self.check_size(&sections)?;
        assembly.printed = self.deliver_messages(sections.is_empty());
        self.check_order(&sections);

        let mut output = Output::default();
        let mut hunks = 0..;
        output.hunk_of =
            sections.iter().map(|section| self.is_kept(section).then(|| hunks.next()).flatten()).collect();
        let mut stated_lines = self.stated_lines();
        for (index, section) in sections.into_iter().enumerate() {
            for warning in jump_tables::shortened(&section) {
                self.report(warning);
            }
            let address = section.start().here.offset as u32;
            let (mut hunk, placed) = self.fill(section, &output.hunk_of);
            let Some(number) = output.hunk_of[index] else { continue };
            if self.options.debug_symbols != DebugSymbols::None {
                let stated = stated_lines.remove(&SectionId(index as u32)).unwrap_or_default();
                self.add_lines(&mut hunk, &placed, &stated);
            }
            for Placed { mark, offset, length } in placed.into_iter().filter(|placed| placed.length > 0) {
                let piece = Piece { hunk: number, offset, length, kind: mark.kind, span: mark.span };
                self.transcript.fill_row(mark.row, piece, mark.unit);
                output.pieces.extend(self.options.debug_info.then_some(piece));
            }
            output.hunks.push(hunk);
            output.addresses.push(address);
        }
        self.add_symbols(&mut output);
        if self.options.debug_info || self.options.listing {
            assembly.symbols = self.public_symbols(&output);
        }
        (assembly.hunks, assembly.addresses, assembly.pieces) =
            (output.hunks, output.addresses, output.pieces);
        Ok(())
    }

    fn is_kept(&self, section: &Section) -> bool {
        let always = self.options.keep_empty_sections || self.options.format == Format::Binary;
        section.takes_room() && (section.size() > 0 || section.has_labels || always)
    }

    /// Comes before any space is filled in.
    fn check_size(&self, sections: &[Section]) -> Outcome {
        let mut total = 0;
        for section in sections.iter().filter(|section| section.takes_room()) {
            total += section.bytes.len() as i64;
            let mut span = section.span;
            for item in &section.items {
                if let Content::Space(space) = &item.content {
                    span = space.span;
                }
                if item.size < 0 {
                    let message = format_args!("this would go back by {} bytes", item.size.unsigned_abs());
                    return Kind::DataRange.at(span, message).fail();
                }
                total += i64::from(item.size);
                if total > limits::PROGRAM_BYTES.into() {
                    break;
                }
            }
            if total > limits::PROGRAM_BYTES.into() {
                let message = format_args!(
                    "this makes the program too large: the limit is {} bytes",
                    limits::PROGRAM_BYTES
                );
                return Kind::Limit.at(span, message).fail();
            }
        }
        if self.options.format == Format::Binary { binary::check(sections) } else { Ok(()) }
    }

    /// AmigaDOS starts a program at the first byte of its first hunk.
    fn check_order(&mut self, sections: &[Section]) {
        let mut kept = sections.iter().filter(|section| self.is_kept(section));
        let (Some(first), Some(code)) = (kept.next(), kept.find(|section| section.has_instructions)) else {
            return;
        };
        let kind = match first.kind {
            _ if self.options.format != Format::Executable || first.has_instructions => return,
            SectionKind::Code => return,
            SectionKind::Data => Kind::DataFirst,
            SectionKind::Bss => Kind::BssFirst,
        };
        let message = format_args!("this {} section comes first, so AmigaDOS would run it", first.kind);
        let diagnostic = kind.at(first.span, message).related(code.span, "the code is here");
        self.report(diagnostic.help("open the code section before it"));
    }
}
