//! Indexed libraries.
//!
//! `HUNK_LIB` holds hunks with no unit headers, names or definitions. `HUNK_INDEX` follows, in 16-bit
//! words: a string table, and for each unit its name, where its hunks start, and their names and symbols.

use super::cursor::{Cursor, Result, until_nul};
use super::hunk::{self, Budget};
use super::{Problem, check_targets};
use crate::format::{DEFINITIONS, HUNK_INDEX};
use crate::{Definition, Name, Unit};

/// Reads what follows a `HUNK_LIB` id.
pub fn read(input: &mut Cursor, budget: &mut Budget, units: &mut Vec<Unit>) -> Result<()> {
    input.within = "the library";
    let mut hunks = input.counted_block()?;
    let start = hunks.position();
    input.within = "the library's index";
    match input.long()? {
        HUNK_INDEX => {}
        id => return Err(input.error(Problem::UnexpectedBlock(id))),
    }
    let mut entries = input.counted_block()?;
    let length = entries.word()?;
    let mut index = Index { strings: entries.bytes(length.into())?, entries };
    // Two bytes may be left, as padding.
    while index.entries.rest().len() > 2 {
        let mut unit = Unit { name: index.name()?, hunks: Vec::new() };
        // Units stand in the index's order, so no byte of the file is read twice.
        let gap = (start + 4 * usize::from(index.entries.word()?)).checked_sub(hunks.position());
        gap.and_then(|gap| hunks.bytes(gap as u64).ok()).ok_or_else(|| index.mismatch())?;
        for number in 0..index.entries.word()? {
            hunks.hunk = Some(number.into());
            let mut hunk = hunk::read(&mut hunks, None, budget)?;
            hunk.name = index.name()?;
            let _size_and_type = index.entries.long()?;
            let references = index.entries.word()?;
            index.entries.bytes(2 * u64::from(references))?;
            let listed = (0..index.entries.word()?).map(|_| index.definition()).collect::<Result<_>>()?;
            if hunk.definitions.is_empty() {
                hunk.definitions = listed;
            }
            unit.hunks.push(hunk);
        }
        check_targets(&unit.hunks, &mut hunks)?;
        units.push(unit);
    }
    Ok(())
}

struct Index<'a> {
    strings: &'a [u8],
    entries: Cursor<'a>,
}

impl Index<'_> {
    /// Longer than any compiler's, and short enough that an index cannot ask for gigabytes of copies.
    const LONGEST_NAME: usize = 1024;

    fn mismatch(&self) -> super::ReadError {
        self.entries.error(Problem::BadIndex)
    }

    fn name(&mut self) -> Result<Name> {
        let offset = self.entries.word()?;
        let name = self.strings.get(offset.into()..).map(until_nul);
        name.filter(|name| name.len() <= Self::LONGEST_NAME).ok_or_else(|| self.mismatch())
    }

    /// The type word holds bits 16 to 23 of the value in its high byte, and a flag for negative values.
    fn definition(&mut self) -> Result<Definition> {
        const NEGATIVE: u8 = 0x40;
        let name = self.name()?;
        let [middle, low] = self.entries.word()?.to_be_bytes();
        let [high, tag] = self.entries.word()?.to_be_bytes();
        let sign = if tag & NEGATIVE == 0 { 0 } else { 0xff };
        let kind = DEFINITIONS.meaning((tag & !NEGATIVE).into()).ok_or_else(|| self.mismatch())?;
        Ok(Definition { name, kind, value: u32::from_be_bytes([sign, high, middle, low]) })
    }
}
