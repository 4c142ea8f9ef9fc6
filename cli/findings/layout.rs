//! Divides a program into the buffers that the checks hold DMA to.

use std::ops::Range;

use hunker_emu::observe::{Buffer, Contents};

use crate::program::{Content, Label, Program};

/// Symbols alone do not show a guard, so up to two high-resolution rows of zeros are taken for one.
const UNSEEN_GUARD: u32 = 160;

pub fn buffers(program: &Program) -> Vec<Buffer> {
    let hunks = program.hunks.iter().zip(&program.executable.hunks);
    hunks.flat_map(|(memory, hunk)| buffers_of(program, memory, &hunk.data)).collect()
}

fn buffers_of(program: &Program, hunk: &Range<u32>, data: &[u8]) -> Vec<Buffer> {
    let is_code = |address| program.sources.at(address).is_some_and(|it| it.content == Content::Instruction);
    // A local label names a buffer of its own after a routine, but only a part of one after data.
    let divides = |label: &&Label| {
        !label.is_local()
            || !is_code(label.address)
                && program.label_before(label.address).is_none_or(|parent| is_code(parent.address))
    };
    let labels = program.symbols.labels().iter().filter(|label| hunk.contains(&label.address));
    let statements = program.sources.statements.iter().filter(|it| hunk.contains(&it.addresses.start));
    let mut in_code = false;
    let changes = statements.filter(|statement| {
        let is_code = statement.content == Content::Instruction;
        statement.content != Content::Padding && is_code != std::mem::replace(&mut in_code, is_code)
    });
    let last = (1..=4).find_map(|back| program.sources.at(hunk.end.checked_sub(back)?));
    let end = last.map_or(hunk.end, |last| last.addresses.end.clamp(hunk.start, hunk.end));
    let mut edges = vec![hunk.start, end];
    edges.extend(labels.filter(divides).map(|label| label.address));
    edges.extend(changes.map(|statement| statement.addresses.start));
    edges.retain(|&edge| edge <= end);
    edges.sort_unstable();
    edges.dedup();
    // The zeros with which the buffer before ends.
    let mut zeros = 0;
    let buffer = |&[start, end]: &[u32; 2]| {
        let [from, to] = [start, end].map(|edge| data.len().min((edge - hunk.start) as usize));
        let last_set = data[from..to].iter().rposition(|&byte| byte != 0);
        let contents = match last_set {
            _ if is_code(start) => Contents::Code,
            Some(_) => Contents::Data,
            None => Contents::Space,
        };
        let margin = margin_before(program, hunk, start).unwrap_or(UNSEEN_GUARD.min(zeros));
        zeros = end - start - last_set.map_or(0, |last| last as u32 + 1);
        Buffer { memory: start..end, contents, margin }
    };
    edges.array_windows().map(buffer).collect()
}

/// The guard before a buffer: space that has no label of its own. None if there is no telling.
fn margin_before(program: &Program, hunk: &Range<u32>, address: u32) -> Option<u32> {
    let Some(last) = address.checked_sub(1).filter(|last| hunk.contains(last)) else { return Some(0) };
    let is_guard = |start| program.symbols.at(start).is_none();
    match program.sources.at(last) {
        Some(it)
            if matches!(it.content, Content::Space | Content::Unknown) && is_guard(it.addresses.start) =>
        {
            Some(it.addresses.len() as u32)
        }
        Some(_) => Some(0),
        None => program.label_before(last).is_none().then_some(address - hunk.start),
    }
}
