//! Finds jump tables whose entries were shortened.

use crate::diagnostic::{Diagnostic, Kind};
use crate::section::{Content, Item, Pending, Section};

/// A table is unsized `bra` or `jmp` instructions with nothing between them, not even a label, so
/// that only a computed jump can reach the second. Two with no label before them are dead code.
pub(super) fn shortened(section: &Section) -> Vec<Diagnostic> {
    let jump = |item: &Item| match item.content {
        Content::Instruction(index) => {
            Some(&section.instructions[index as usize]).filter(|pending| pending.jump_length > 0)
        }
        _ => None,
    };
    let is_entry = |item: &Item| jump(item).is_some() || matches!(item.content, Content::Mark(_));
    let is_label = |item: &Item| matches!(item.content, Content::Label(_));
    let joins = |item: &Item, next: &Item| {
        item.after == next.after && (is_label(item) || is_entry(item)) && is_entry(next)
    };
    section
        .items
        .chunk_by(joins)
        .filter(|run| run.len() > 1)
        .filter_map(|run| {
            let mut entries = run.iter().filter_map(|item| Some((jump(item)?, item.size)));
            entries.clone().nth(if is_label(&run[0]) { 1 } else { 2 })?;
            entries.find(|(pending, size)| *size < pending.jump_length.into())
        })
        .map(|(&Pending { span, jump_length, .. }, size)| {
            let message =
                format_args!("this entry of a jump table was shortened from {jump_length} bytes to {size}");
            let help = match jump_length {
                4 => "write `bra.w` or `bra.s` for each entry",
                _ => "write `jmp (label).l` for each entry",
            };
            Kind::JumpTable.at(span, message).help(help)
        })
        .collect()
}
