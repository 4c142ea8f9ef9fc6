//! From the model to bytes.
//!
//! Lists are written in the model's order, except that relocations are grouped by kind and target, and
//! references to one symbol in one way are joined where the first of them stands.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::format::*;
use crate::{DebugBlock, Executable, Hunk, Kind, Memory, Reference, Relocation, RelocationKind, Unit};

/// Choices among encodings. The default is vasm's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteOptions {
    /// Only what Kickstart 1.x and its linkers know: no short relocations, no memory flags but chip and
    /// fast, and narrow absolute references written as relative ones.
    pub kickstart1: bool,
    /// In an executable, 16-bit relocation tables wherever the offsets fit.
    pub short_relocations: bool,
    /// The word that fills code of even length up to a long word.
    pub code_padding: u16,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { kickstart1: false, short_relocations: true, code_padding: 0x4e71 }
    }
}

/// Encodes a program. Only a hunk's `data` is stored; Kickstart 1.x does not clear the rest of its `size`.
pub fn write_executable(executable: &Executable, options: WriteOptions) -> Vec<u8> {
    Writer::new(options, Dialect::Vasm).executable(executable)
}

/// Encodes an object file. A library is several of these, one after another.
pub fn write_unit(unit: &Unit, options: WriteOptions) -> Vec<u8> {
    Writer::new(options, Dialect::Vasm).unit(unit)
}

/// Whose habits to follow where the format leaves a choice.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Vasm,
    Vlink,
}

const VLINK_ORDER: [RelocationKind; 8] = {
    use RelocationKind::*;
    [Absolute32, Relative32, Relative16, Relative8, Base32, Base16, Base8, Absolute16]
};

fn kind_id(kind: Kind) -> u32 {
    KINDS.code(kind).unwrap_or(HUNK_CODE)
}

/// The offsets of one kind's relocations, by target.
type Block = BTreeMap<u32, Vec<u32>>;

/// Targets with their offsets, in runs no longer than the loader's 16-bit counter allows.
fn runs(block: &Block, longest: usize) -> impl Iterator<Item = (u32, &[u32])> {
    block.iter().flat_map(move |(&target, offsets)| offsets.chunks(longest).map(move |run| (target, run)))
}

pub struct Writer {
    bytes: Vec<u8>,
    options: WriteOptions,
    dialect: Dialect,
}

impl Writer {
    pub fn new(options: WriteOptions, dialect: Dialect) -> Self {
        Self { bytes: Vec::new(), options, dialect }
    }

    pub fn executable(mut self, executable: &Executable) -> Vec<u8> {
        let placeholder = [Hunk::default()];
        let hunks = if executable.hunks.is_empty() { &placeholder[..] } else { &executable.hunks };
        self.reserve(hunks);
        let count = hunks.len() as u32;
        self.longs([HUNK_HEADER, 0, count, 0, count - 1]);
        for hunk in hunks {
            self.with_memory(hunk.size.div_ceil(4), hunk.memory);
        }
        for hunk in hunks {
            self.long(kind_id(hunk.kind));
            self.contents(hunk, hunk.data.len() as u32);
            self.executable_relocations(&hunk.relocations);
            self.finish_hunk(hunk);
        }
        self.bytes
    }

    pub fn unit(mut self, unit: &Unit) -> Vec<u8> {
        self.reserve(&unit.hunks);
        self.long(HUNK_UNIT);
        self.name(0, &unit.name);
        if unit.hunks.is_empty() {
            self.longs([HUNK_CODE, 0, HUNK_END]);
        }
        for hunk in &unit.hunks {
            if !hunk.name.is_empty() || self.dialect == Dialect::Vlink {
                self.long(HUNK_NAME);
                self.name(0, &hunk.name);
            }
            self.with_memory(kind_id(hunk.kind), hunk.memory);
            self.contents(hunk, hunk.size);
            for (kind, block) in self.blocks(&hunk.relocations) {
                self.long_relocations(kind, &block);
            }
            self.externals(hunk);
            self.finish_hunk(hunk);
        }
        self.bytes
    }

    fn reserve(&mut self, hunks: &[Hunk]) {
        let room = |hunk: &Hunk| hunk.data.len() + 4 * hunk.relocations.len() + 24 * hunk.symbols.len() + 64;
        self.bytes.reserve(hunks.iter().map(room).sum());
    }

    fn blocks(&self, relocations: &[Relocation]) -> Vec<(RelocationKind, Block)> {
        let mut blocks = BTreeMap::<_, Block>::new();
        for run in relocations.chunk_by(|a, b| (a.kind, a.target) == (b.kind, b.target)) {
            let offsets = blocks.entry(run[0].kind).or_default().entry(run[0].target).or_default();
            offsets.extend(run.iter().map(|relocation| relocation.offset));
        }
        let mut blocks = Vec::from_iter(blocks);
        if self.dialect == Dialect::Vlink {
            blocks.sort_by_key(|(kind, _)| VLINK_ORDER.iter().position(|other| other == kind));
        }
        blocks
    }

    fn word(&mut self, word: u16) {
        self.bytes.extend(word.to_be_bytes());
    }

    fn long(&mut self, long: u32) {
        self.bytes.extend(long.to_be_bytes());
    }

    fn longs(&mut self, longs: impl IntoIterator<Item = u32>) {
        longs.into_iter().for_each(|long| self.long(long));
    }

    fn align(&mut self) {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    /// A length in long words, with `tag` in its top byte, and then the padded bytes.
    fn name(&mut self, tag: u32, name: &[u8]) {
        self.long(tag << 24 | name.len().div_ceil(4) as u32);
        self.bytes.extend_from_slice(name);
        self.align();
    }

    fn with_memory(&mut self, long: u32, memory: Memory) {
        // The loader always asks for public memory.
        match Memory(memory.0 & !MEMF_PUBLIC) {
            Memory::CHIP => self.long(long | HUNKF_CHIP),
            Memory::FAST => self.long(long | HUNKF_FAST),
            Memory::ANY => self.long(long),
            _ if self.options.kickstart1 => self.long(long),
            _ => self.longs([long | HUNKF_EXTENDED, memory.0]),
        }
    }

    fn contents(&mut self, hunk: &Hunk, stored: u32) {
        if hunk.kind == Kind::Bss {
            return self.long(hunk.size.div_ceil(4));
        }
        self.long(stored.div_ceil(4));
        let end = self.bytes.len() + stored as usize;
        self.bytes.extend_from_slice(&hunk.data);
        self.bytes.resize(end, 0);
        if hunk.kind == Kind::Code && stored % 4 == 2 {
            self.word(self.options.code_padding);
        }
        self.align();
    }

    fn executable_relocations(&mut self, relocations: &[Relocation]) {
        let short_absolute = self.options.short_relocations && !self.options.kickstart1;
        for (kind, mut block) in self.blocks(relocations) {
            match kind {
                RelocationKind::Absolute32 if short_absolute => {
                    self.short_relocations(HUNK_DREL32, &mut block)
                }
                // The loader reads this block as 16-bit words, whatever an object file holds.
                RelocationKind::Relative32 => self.short_relocations(HUNK_RELRELOC32, &mut block),
                _ => {}
            }
            self.long_relocations(kind, &block);
        }
    }

    /// Writes those that fit in 16 bits, and leaves the rest in the block.
    fn short_relocations(&mut self, id: u32, block: &mut Block) {
        let near = block
            .range_mut(..=0xffff)
            .map(|(&target, offsets)| (target, offsets.extract_if(.., |offset| *offset <= 0xffff).collect()));
        let near: Block = near.collect();
        if runs(&near, 1).next().is_none() {
            return;
        }
        self.long(id);
        for (target, run) in runs(&near, 0xffff) {
            [run.len() as u32, target].iter().chain(run).for_each(|&number| self.word(number as u16));
        }
        self.word(0);
        self.align();
    }

    fn long_relocations(&mut self, kind: RelocationKind, block: &Block) {
        let Some(id) = runs(block, 1).next().and(RELOCATIONS.code(kind)) else { return };
        self.long(id);
        for (target, run) in runs(block, 0x1_0000) {
            self.longs([run.len() as u32, target].iter().chain(run).copied());
        }
        self.long(0);
    }

    fn reference_type(&self, reference: &Reference) -> u32 {
        let kind = match reference.kind {
            RelocationKind::Absolute16 if self.options.kickstart1 => RelocationKind::Relative16,
            RelocationKind::Absolute8 if self.options.kickstart1 => RelocationKind::Relative8,
            kind => kind,
        };
        let common = reference.common_size.and(COMMON_REFERENCES.code(kind));
        common.or(REFERENCES.code(kind)).unwrap_or_default()
    }

    fn externals(&mut self, hunk: &Hunk) {
        if hunk.references.is_empty() && hunk.definitions.is_empty() {
            return;
        }
        let mut joined: Vec<(u32, &Reference, Vec<u32>)> = Vec::new();
        let mut places = FxHashMap::default();
        for reference in &hunk.references {
            let tag = self.reference_type(reference);
            let place = *places.entry((tag, &reference.name)).or_insert_with(|| {
                joined.push((tag, reference, Vec::new()));
                joined.len() - 1
            });
            joined[place].2.extend(&reference.offsets);
        }
        self.long(HUNK_EXT);
        for (tag, reference, offsets) in joined {
            self.name(tag, &reference.name);
            self.longs(COMMON_REFERENCES.meaning(tag).and(reference.common_size));
            self.long(offsets.len() as u32);
            self.longs(offsets);
        }
        for definition in &hunk.definitions {
            self.name(DEFINITIONS.code(definition.kind).unwrap_or_default(), &definition.name);
            self.long(definition.value);
        }
        self.long(0);
    }

    fn finish_hunk(&mut self, hunk: &Hunk) {
        if !hunk.symbols.is_empty() {
            self.long(HUNK_SYMBOL);
            for symbol in hunk.symbols.iter().filter(|symbol| !symbol.name.is_empty()) {
                self.name(0, &symbol.name);
                self.long(symbol.offset);
            }
            self.long(0);
        }
        for block in &hunk.debug {
            self.long(HUNK_DEBUG);
            match block {
                DebugBlock::Other(bytes) => self.name(0, bytes),
                DebugBlock::Lines(table) => {
                    let length = 3 + table.file.len().div_ceil(4) + 2 * table.lines.len();
                    self.longs([length as u32, table.base, u32::from_be_bytes(LINE_TAG)]);
                    self.name(0, &table.file);
                    self.longs(table.lines.iter().flat_map(|line| [line.number, line.offset]));
                }
            }
        }
        self.long(HUNK_END);
    }
}
