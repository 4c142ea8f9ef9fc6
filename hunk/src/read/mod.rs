//! From bytes to the model. What comes out is sound: every field and every target hunk exists.

mod cursor;
mod error;
mod hunk;
mod library;

use cursor::{Cursor, Result};
pub use error::{Problem, ReadError};
use hunk::{Allocation, Budget};

use crate::format::*;
use crate::{Executable, File, Hunk, Unit};

/// Whether the bytes start as an executable, object file or library does. No text starts so.
pub fn is_hunk_file(bytes: &[u8]) -> bool {
    matches!(Cursor::new(bytes).peek(), Some(HUNK_HEADER | HUNK_UNIT | HUNK_LIB))
}

/// Decodes an executable, an object file or a library.
pub fn read(bytes: &[u8]) -> Result<File> {
    let mut input = Cursor::new(bytes);
    match input.peek() {
        Some(HUNK_HEADER) => executable(&mut input).map(File::Executable),
        Some(HUNK_UNIT) => units(&mut input).map(File::Units),
        Some(HUNK_LIB) => units(&mut input).map(File::Library),
        None if bytes.is_empty() => Err(ReadError::Empty),
        None if HUNK_HEADER.to_be_bytes().starts_with(bytes) => {
            Err(input.error_at(bytes.len(), Problem::Truncated))
        }
        _ => Err(ReadError::NotHunkFile),
    }
}

/// Decodes a program that is ready to run.
pub fn read_executable(bytes: &[u8]) -> Result<Executable> {
    match read(bytes)? {
        File::Executable(executable) => Ok(executable),
        File::Units(_) | File::Library(_) => Err(ReadError::NotLinked),
    }
}

/// Whether this is a program that Kickstart 1.x loads whole: one with long relocations, plain memory
/// flags, and every byte of its code and data stored.
pub fn suits_kickstart1(bytes: &[u8]) -> bool {
    let mut input = Cursor::new(bytes);
    input.peek() == Some(HUNK_HEADER) && executable(&mut input).is_ok() && !input.needs_kickstart2
}

/// Like the loader, stops after the header's last hunk: programs keep debug blocks and data there.
fn executable(input: &mut Cursor) -> Result<Executable> {
    input.long()?;
    if input.long()? != 0 {
        return Err(input.error_at(4, Problem::Unsupported("resident library lists")));
    }
    let (table_size, first, last) = (input.long()?, input.long()?, input.long()?);
    if first != 0 || last >= table_size {
        return Err(input.error_at(12, Problem::BadRange(first, last)));
    }
    let mut budget = Budget::new();
    let mut allocations = Vec::new();
    for _ in first..=last {
        let long = input.long()?;
        let size = budget.spend(long & !HUNKF_EXTENDED, input)?;
        allocations.push(Allocation { size, memory: hunk::memory(long, input)? });
    }
    let mut hunks = Vec::new();
    for allocation in allocations {
        input.hunk = Some(hunks.len());
        hunks.push(hunk::read(input, Some(allocation), &mut budget)?);
    }
    check_targets(&hunks, input)?;
    if input.peek() == Some(HUNK_OVERLAY) {
        return Err(input.error(Problem::Unsupported("overlays")));
    }
    Ok(Executable { hunks })
}

fn units(input: &mut Cursor) -> Result<Vec<Unit>> {
    let mut budget = Budget::new();
    let mut units = Vec::new();
    while !input.is_empty() {
        input.within = "a unit's header";
        match input.long()? {
            HUNK_UNIT => units.push(unit(input, &mut budget)?),
            HUNK_LIB => library::read(input, &mut budget, &mut units)?,
            id => return Err(input.error_at(input.position() - 4, Problem::UnexpectedBlock(id))),
        }
    }
    Ok(units)
}

fn unit(input: &mut Cursor, budget: &mut Budget) -> Result<Unit> {
    let mut unit = Unit { name: input.counted_name()?, hunks: Vec::new() };
    let at_next_unit = |input: &Cursor| matches!(input.peek(), Some(HUNK_UNIT | HUNK_LIB));
    // A file that ends right after a unit's name was cut short.
    while !at_next_unit(input) && (unit.hunks.is_empty() || !input.is_empty()) {
        input.hunk = Some(unit.hunks.len());
        if input.peek() == Some(HUNK_END) {
            input.long()?;
            if input.is_empty() {
                break;
            }
        } else {
            unit.hunks.push(hunk::read(input, None, budget)?);
        }
    }
    check_targets(&unit.hunks, input)?;
    Ok(unit)
}

/// Closes a program or unit.
fn check_targets(hunks: &[Hunk], input: &mut Cursor) -> Result<()> {
    input.within = "the relocations";
    for (index, hunk) in hunks.iter().enumerate() {
        input.hunk = Some(index);
        if let Some(stray) = hunk.relocations.iter().find(|to| to.target as usize >= hunks.len()) {
            return Err(input.error(Problem::MissingHunk(stray.target)));
        }
    }
    input.hunk = None;
    Ok(())
}
