//! The blocks of one hunk, from its name to `HUNK_END`.

use super::Problem;
use super::cursor::{Cursor, Result};
use crate::format::*;
use crate::{
    DebugBlock, Definition, Hunk, Kind, Line, LineTable, MAX_SIZE, Memory, Reference, Relocation,
    RelocationKind, Symbol,
};

/// What an executable's header says about a hunk.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub size: u32,
    pub memory: Memory,
}

/// Bytes of memory that the file's hunks may still ask for.
pub struct Budget(u32);

impl Budget {
    pub fn new() -> Self {
        Self(MAX_SIZE)
    }

    pub fn spend(&mut self, longs: u32, input: &Cursor) -> Result<u32> {
        let size = longs.saturating_mul(4);
        self.0 = self.0.checked_sub(size).ok_or_else(|| input.error(Problem::TooLarge))?;
        Ok(size)
    }
}

/// The memory flags in the top bits of `long`, or in the long word after it.
pub fn memory(long: u32, input: &mut Cursor) -> Result<Memory> {
    Ok(match long & HUNKF_EXTENDED {
        HUNKF_CHIP => Memory::CHIP,
        HUNKF_FAST => Memory::FAST,
        HUNKF_EXTENDED => {
            input.needs_kickstart2 = true;
            Memory(input.long()?)
        }
        _ => Memory::ANY,
    })
}

/// Reads the hunk of a program, which has an `allocation`, or of a unit, which spends from the `budget`.
pub fn read(input: &mut Cursor, allocation: Option<Allocation>, budget: &mut Budget) -> Result<Hunk> {
    let mut reader = Reader { input, hunk: Hunk::default(), allocation };
    reader.contents(budget)?;
    while reader.block()? {}
    Ok(reader.hunk)
}

struct Reader<'a, 'file> {
    input: &'a mut Cursor<'file>,
    hunk: Hunk,
    allocation: Option<Allocation>,
}

impl Reader<'_, '_> {
    /// Everything up to and including the code, data or BSS block.
    fn contents(&mut self, budget: &mut Budget) -> Result<()> {
        let long = loop {
            self.input.within = "the start";
            let long = self.input.long()?;
            match KINDS.meaning(long & !HUNKF_EXTENDED) {
                Some(kind) => {
                    self.hunk.kind = kind;
                    break long;
                }
                None => self.optional_block(long)?,
            }
        };
        self.input.within = "the contents";
        let memory = if self.allocation.is_none() { memory(long, self.input)? } else { Memory::ANY };
        let length = self.input.long()?;
        let longs = length & !HUNKF_EXTENDED;
        if self.hunk.kind != Kind::Bss {
            self.hunk.data = self.input.longs(longs)?.to_vec();
        }
        let Allocation { size, memory } = match self.allocation {
            Some(allocation) => allocation,
            // Some assemblers put the flags on the length instead of the id.
            None => Allocation {
                size: budget.spend(longs, self.input)?,
                memory: Memory(memory.0 | (length & HUNKF_EXTENDED) >> 29),
            },
        };
        let stored = self.hunk.data.len() as u64;
        if stored > size.into() {
            return Err(self.input.error(Problem::Overfull { stored, size }));
        }
        self.input.needs_kickstart2 |= self.hunk.kind != Kind::Bss && stored < size.into();
        (self.hunk.size, self.hunk.memory) = (size, memory);
        Ok(())
    }

    /// Reads a block that follows the contents. Returns whether the hunk goes on.
    fn block(&mut self) -> Result<bool> {
        let in_program = self.allocation.is_some();
        // The loader lets the next hunk's contents stand for `HUNK_END`, and packers save the four bytes.
        if in_program && self.input.peek().is_some_and(|id| KINDS.meaning(id & !HUNKF_EXTENDED).is_some()) {
            return Ok(false);
        }
        self.input.within = "the end";
        let long = self.input.long()?;
        match long & !HUNKF_EXTENDED {
            HUNK_END => return Ok(false),
            HUNK_RELOC32SHORT => self.relocations(RelocationKind::Absolute32, true)?,
            HUNK_DREL32 if in_program => self.relocations(RelocationKind::Absolute32, true)?,
            HUNK_RELRELOC32 if in_program => self.relocations(RelocationKind::Relative32, true)?,
            HUNK_RELOC32 => self.relocations(RelocationKind::Absolute32, false)?,
            HUNK_EXT if !in_program => self.externals()?,
            HUNK_SYMBOL => self.symbols()?,
            id => match RELOCATIONS.meaning(id) {
                Some(kind) if !in_program => self.relocations(kind, false)?,
                _ => self.optional_block(long)?,
            },
        }
        Ok(true)
    }

    /// The blocks that may stand on either side of the contents.
    fn optional_block(&mut self, long: u32) -> Result<()> {
        let start = self.input.position() - 4;
        match long & !HUNKF_EXTENDED {
            HUNK_NAME => {
                self.input.within = "the name";
                self.hunk.name = self.input.counted_name()?;
            }
            HUNK_DEBUG => {
                self.input.within = "the debug information";
                let block = self.input.counted_block()?;
                let other = || DebugBlock::Other(block.rest().to_vec());
                self.hunk.debug.push(line_table(block.clone()).map_or_else(other, DebugBlock::Lines));
            }
            HUNK_OVERLAY => return Err(self.input.error_at(start, Problem::Unsupported("overlays"))),
            id if id & !0xfff == HUNKF_ADVISORY => _ = self.input.counted_block()?,
            _ => return Err(self.input.error_at(start, Problem::UnexpectedBlock(long))),
        }
        Ok(())
    }

    fn relocations(&mut self, kind: RelocationKind, short: bool) -> Result<()> {
        self.input.within = "the relocations";
        self.input.needs_kickstart2 |= short;
        let number = |input: &mut Cursor| if short { input.word().map(u32::from) } else { input.long() };
        while let count @ 1.. = number(self.input)? {
            let target = number(self.input)?;
            self.hunk.relocations.reserve((count as usize).min(self.input.rest().len() / 2));
            for _ in 0..count {
                let offset = number(self.input)?;
                self.check_field(kind, offset)?;
                self.hunk.relocations.push(Relocation { kind, offset, target });
            }
        }
        self.input.align()
    }

    fn check_field(&mut self, kind: RelocationKind, offset: u32) -> Result<()> {
        let end = offset.saturating_add(kind.width());
        if end as usize <= self.hunk.data.len() {
            return Ok(());
        }
        if end > self.hunk.size || self.hunk.kind == Kind::Bss {
            return Err(self.input.error(Problem::FieldOutside(offset)));
        }
        // The field is among the zeros that an executable leaves out.
        self.hunk.data.resize(end.next_multiple_of(4) as usize, 0);
        Ok(())
    }

    fn externals(&mut self) -> Result<()> {
        self.input.within = "the external symbols";
        while let head @ 1.. = self.input.long()? {
            let (tag, start) = (head >> 24, self.input.position() - 4);
            let name = self.input.name(head & 0xff_ffff)?;
            if let Some(kind) = DEFINITIONS.meaning(tag) {
                self.hunk.definitions.push(Definition { name, kind, value: self.input.long()? });
                continue;
            }
            let (kind, common_size) = match (REFERENCES.meaning(tag), COMMON_REFERENCES.meaning(tag)) {
                (Some(kind), _) => (kind, None),
                (_, Some(kind)) => (kind, Some(self.input.long()?)),
                _ => return Err(self.input.error_at(start, Problem::UnknownExternal(tag))),
            };
            let count = self.input.long()?;
            let offsets: Vec<u32> = self.input.numbers(count)?.collect();
            offsets.iter().try_for_each(|&offset| self.check_field(kind, offset))?;
            self.hunk.references.push(Reference { name, kind, common_size, offsets });
        }
        Ok(())
    }

    fn symbols(&mut self) -> Result<()> {
        self.input.within = "the symbols";
        while let head @ 1.. = self.input.long()? {
            let name = self.input.name(head & 0xff_ffff)?;
            self.hunk.symbols.push(Symbol { name, offset: self.input.long()? });
        }
        Ok(())
    }
}

fn line_table(mut block: Cursor) -> Option<LineTable> {
    let base = block.long().ok()?;
    if block.long().ok()?.to_be_bytes() != LINE_TAG {
        return None;
    }
    let file = block.counted_name().ok()?;
    let mut lines = Vec::with_capacity(block.rest().len() / 8);
    while !block.is_empty() {
        lines.push(Line { number: block.long().ok()?, offset: block.long().ok()? });
    }
    Some(LineTable { file, base, lines })
}
