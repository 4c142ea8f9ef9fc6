//! Cutting a hunk into instructions and data.
//!
//! What the CPU can be seen to reach from the start of the hunk is surely code. The rest of a code
//! hunk may be an interrupt handler or a table, so it is read as instructions wherever they fit
//! between the places that something points at.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hunker_assembler::isa::{Cpus, Disassembled, Site, disassemble};
use hunker_hunk::{Hunk, Kind, Name, Origin, RelocationKind};

/// The most bytes in one line of numbers, and of text.
const ROW: usize = 16;
const TEXT_ROW: usize = 48;
/// The fewest characters that are taken for text.
const SHORTEST_TEXT: usize = 4;

/// A field that the loader or the linker completes.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub kind: RelocationKind,
    pub target: Target<'a>,
    /// What it holds in the file.
    pub addend: i32,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Hunk(usize),
    Import(&'a Name),
}

/// A hunk's fields, by offset.
pub type Fields<'a> = BTreeMap<u32, Field<'a>>;

pub fn fields_of(hunk: &Hunk) -> Fields<'_> {
    let relocations =
        hunk.relocations.iter().map(|it| (it.offset, it.kind, Target::Hunk(it.target as usize)));
    let references = hunk
        .references
        .iter()
        .flat_map(|it| it.offsets.iter().map(move |&offset| (offset, it.kind, Target::Import(&it.name))));
    let field = |(offset, kind, target): (u32, RelocationKind, _)| {
        Some((offset, Field { kind, target, addend: kind.get(&hunk.data, offset)? }))
    };
    relocations.chain(references).filter_map(field).collect()
}

/// One line of the disassembly.
pub struct Item {
    pub range: Range<u32>,
    pub content: Content,
}

pub enum Content {
    Instruction(Box<Disassembled>),
    /// A field that is not part of an instruction.
    Field,
    Text,
    Numbers,
    Zeros,
    /// Zeros that the file does not store.
    Unstored,
}

pub struct Cutter<'a> {
    pub hunk: &'a Hunk,
    pub index: usize,
    pub fields: &'a Fields<'a>,
    pub cpus: Cpus,
    /// Where symbols are. Nothing may lie across one.
    pub symbols: BTreeSet<u32>,
    /// Where something points. Only sure code may lie across one.
    pub targets: BTreeSet<u32>,
}

impl Cutter<'_> {
    pub fn cut(mut self) -> Vec<Item> {
        let mut sure = self.trace();
        self.targets.extend(self.symbols.iter().chain(sure.keys()));
        let (mut items, mut start) = (Vec::new(), 0);
        while start < self.hunk.size {
            let (length, content) = match sure.remove(&start) {
                Some(instruction) => (instruction.length, Content::Instruction(instruction)),
                None => self.guess(start),
            };
            items.push(Item { range: start..start + length as u32, content });
            start += length as u32;
        }
        items
    }

    /// The instructions that can be reached from the start of the hunk.
    fn trace(&mut self) -> BTreeMap<u32, Box<Disassembled>> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![0]);
        while let Some(start) = pending.pop() {
            if found.contains_key(&start) {
                continue;
            }
            let Some(instruction) = self.instruction(start, self.next(&self.symbols, start)) else {
                continue;
            };
            for site in instruction.sites() {
                let Some(target) = self.local_target(start, site) else { continue };
                self.targets.insert(target);
                pending.extend(instruction.jumps().then_some(target));
            }
            pending.extend(instruction.goes_on().then_some(start + instruction.length as u32));
            found.insert(start, instruction);
        }
        found
    }

    fn local_target(&self, start: u32, site: Site) -> Option<u32> {
        match self.fields.get(&(start + u32::from(site.offset))) {
            Some(&Field { target: Target::Hunk(hunk), addend, .. }) if hunk == self.index => {
                Some(addend as u32)
            }
            Some(_) => None,
            None => site.target,
        }
    }

    fn guess(&self, start: u32) -> (usize, Content) {
        let end = self.next(&self.targets, start);
        let stored = self.hunk.data.len() as u32;
        if start >= stored {
            let content = if self.hunk.kind == Kind::Bss { Content::Zeros } else { Content::Unstored };
            return ((end - start) as usize, content);
        }
        let next_field = self.fields.range(start..).next();
        if let Some((_, field)) = next_field.filter(|&(&offset, _)| offset == start) {
            return (field.kind.width() as usize, Content::Field);
        }
        let plain_end = next_field.map_or(end, |(&offset, _)| offset.min(end)).min(stored);
        let bytes = &self.hunk.data[start as usize..plain_end as usize];
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        let text = text_length(bytes);
        let is_labelled = self.hunk.kind != Kind::Code || self.targets.contains(&start);
        if zeros >= ROW {
            (if zeros == bytes.len() { zeros } else { zeros & !1 }, Content::Zeros)
        } else if text > 0 && is_labelled {
            (text, Content::Text)
        } else if let Some(instruction) = self.instruction(start, end).filter(|_| zeros < 4) {
            (instruction.length, Content::Instruction(instruction))
        } else if start % 2 == 1 {
            (1, Content::Numbers)
        } else {
            (
                bytes.len().min(if self.hunk.kind == Kind::Code { zeros.max(2) & !1 } else { ROW }),
                Content::Numbers,
            )
        }
    }

    /// The instruction at `start`, if it ends by `end` and its text would give the same bytes and fields.
    fn instruction(&self, start: u32, end: u32) -> Option<Box<Disassembled>> {
        let bytes = self.hunk.data.get(start as usize..self.hunk.data.len().min(end as usize))?;
        let is_code = self.hunk.kind == Kind::Code && start.is_multiple_of(2);
        let instruction = is_code.then(|| disassemble(bytes, start, self.cpus))??;
        let bytes = &bytes[..instruction.length];
        for (offset, field) in self.fields.range(start..start + bytes.len() as u32) {
            let site = instruction.sites().find(|site| start + u32::from(site.offset) == *offset)?;
            let fits = match field.kind.origin() {
                Origin::Zero => site.target.is_none(),
                Origin::Field => site.target.is_some(),
                Origin::Base => site.base.is_some(),
            };
            (fits && u32::from(site.width) == field.kind.width()).then_some(())?;
        }
        instruction.assembles_to(bytes, self.cpus).then(|| Box::new(instruction))
    }

    /// The first of these offsets after `start`, or the end of the hunk.
    fn next(&self, offsets: &BTreeSet<u32>, start: u32) -> u32 {
        offsets
            .range(start.saturating_add(1)..)
            .next()
            .map_or(self.hunk.size, |&next| next.min(self.hunk.size))
    }
}

/// Whether a byte can stand between double quotes, whatever the flags.
pub fn is_quotable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')
}

/// The length of a line of text with its terminator, or 0 if the bytes start with none.
fn text_length(bytes: &[u8]) -> usize {
    let letters = bytes.iter().take(TEXT_ROW).take_while(|&&byte| is_quotable(byte)).count();
    match bytes.get(letters) {
        _ if letters == TEXT_ROW => letters,
        Some(0 | b'\n') if letters >= SHORTEST_TEXT => letters + 1,
        _ => 0,
    }
}
