//! Finishing the relocated hunks as an executable, an object or a raw image.

use super::layout::Layout;
use super::section::{Global, Section, Sections, Target, elf_hash};
use super::{Format, LinkError, Options, Output, Strip};
use crate::{
    DebugBlock, Definition, DefinitionKind, Executable, Hunk, Kind, Line, LineTable, MAX_SIZE, Name, Symbol,
    Unit,
};

pub fn output(
    mut hunks: Vec<Hunk>,
    sections: &Sections,
    layout: &Layout,
    options: &Options,
) -> Result<Output, LinkError> {
    if let Format::Raw(_) = options.format {
        return raw(&hunks, sections, layout).map(Output::Raw);
    }
    for (index, (hunk, group)) in hunks.iter_mut().zip(&layout.groups).enumerate() {
        let members = layout.members(group, sections);
        let placed = members.clone().map(|(section, offset)| (section, group.address.wrapping_add(offset)));
        let (constants, labels): (Vec<_>, Vec<_>) =
            globals(placed, options.strip).partition(|global| global.constant);
        if let Format::Executable = options.format {
            hunk.symbols
                .extend(labels.iter().map(|label| Symbol { name: label.name.clone(), offset: label.value }));
            let provided =
                layout.provided.iter().filter(|symbol| symbol.group == Some(index) && !options.strip.symbols);
            hunk.symbols.extend(provided.map(|symbol| Symbol {
                name: symbol.name.clone(),
                offset: group.address.wrapping_add(symbol.value),
            }));
            if !options.keep_zeros && group.kind != Kind::Bss {
                let stored = layout.stored_size(group, sections).max(1).min(group.size);
                hunk.data.resize(stored.next_multiple_of(4) as usize, 0);
            }
        } else {
            hunk.definitions.extend(labels.iter().chain(&constants).map(definition));
        }
        hunk.symbols.reserve(members.clone().map(|(section, _)| section.hunk.symbols.len()).sum());
        for (section, offset) in members {
            if !options.strip.locals && !options.strip.symbols {
                hunk.symbols.extend(
                    locals(section, sections).map(|symbol| moved(symbol, group.address.wrapping_add(offset))),
                );
            }
            if !options.strip.debug {
                hunk.debug.extend(section.hunk.line_tables().map(|table| rebased(table, offset)));
            }
        }
    }
    Ok(match &options.format {
        Format::Object { name } => Output::Object(Unit { name: name.clone(), hunks }),
        _ => Output::Executable(Executable { hunks }),
    })
}

fn moved(symbol: &Symbol, offset: u32) -> Symbol {
    Symbol { name: symbol.name.clone(), offset: symbol.offset.wrapping_add(offset) }
}

fn rebased(table: &LineTable, base: u32) -> DebugBlock {
    let lines = table.lines.iter().map(|&line| Line { offset: line.offset.wrapping_add(table.base), ..line });
    DebugBlock::Lines(LineTable { file: table.file.clone(), base, lines: lines.collect() })
}

fn definition(global: &Global) -> Definition {
    let kind = if global.constant { DefinitionKind::Absolute } else { DefinitionKind::Label };
    Definition { name: global.name.clone(), kind, value: global.value }
}

/// vlink keeps each object's symbols in a hash table of 32 chains, and lists them from there.
fn in_table_order<T>(symbols: impl Iterator<Item = T>, name: fn(&T) -> &Name) -> impl Iterator<Item = T> {
    let mut symbols: Vec<_> = symbols.map(|symbol| (elf_hash(name(&symbol)) % 32, symbol)).collect();
    symbols.sort_by_key(|&(chain, _)| chain);
    symbols.into_iter().map(|(_, symbol)| symbol)
}

/// The exported symbols of a group's members, with labels counted from the group's start.
fn globals<'s, 'a: 's>(
    members: impl Iterator<Item = (&'s Section<'a>, u32)>,
    strip: Strip,
) -> impl Iterator<Item = Global<'a>> {
    members.filter(move |_| !strip.symbols).flat_map(|(section, offset)| {
        in_table_order(section.globals.iter(), |global| global.name).map(move |&global| Global {
            value: global.value.wrapping_add(if global.constant { 0 } else { offset }),
            ..global
        })
    })
}

/// The labels that a section does not export.
pub fn locals<'a>(section: &Section<'a>, sections: &Sections) -> impl Iterator<Item = &'a Symbol> {
    let exported = |symbol: &Symbol| match sections.globals.get(&*symbol.name) {
        Some(&Target::Label(id, _)) => sections.list[id].object == section.object,
        _ => false,
    };
    in_table_order(section.hunk.symbols.iter().filter(move |symbol| !exported(symbol)), |symbol| &symbol.name)
}

/// Everything from the lowest load address to the highest, with zeros between.
fn raw(hunks: &[Hunk], sections: &Sections, layout: &Layout) -> Result<Vec<u8>, LinkError> {
    let mut matters: Vec<bool> = layout
        .groups
        .iter()
        .map(|group| layout.members(group, sections).any(|(section, _)| section.has_contents()))
        .collect();
    layout.provided.iter().filter_map(|symbol| symbol.group).for_each(|group| matters[group] = true);
    let loaded = layout.groups.iter().zip(hunks).zip(matters).filter(|&(_, matters)| matters);
    let mut loaded: Vec<_> =
        loaded.filter_map(|((group, hunk), _)| Some((group.load_address?, group, hunk))).collect();
    loaded.sort_by_key(|&(address, ..)| address);
    let Some(&(start, mut previous, _)) = loaded.first() else { return Ok(Vec::new()) };
    let mut image = Vec::new();
    for (address, group, hunk) in loaded {
        let offset = address - start;
        if (offset as usize) < image.len() {
            if group.size == 0 {
                continue;
            }
            return Err(LinkError::Overlap(previous.name.clone(), group.name.clone(), address));
        }
        let end = offset.checked_add(group.size).filter(|&end| end <= MAX_SIZE).ok_or(LinkError::TooLarge)?;
        image.resize(offset as usize, 0);
        image.extend_from_slice(&hunk.data);
        image.resize(end as usize, 0);
        previous = group;
    }
    Ok(image)
}
