//! The symbols that the linker itself defines in an executable, for compilers' start-up code.

use super::layout::{Group, Layout, Provided};
use super::section::{Sections, Target, elf_hash};
use crate::{Kind, Name};

/// How far into its hunk the small data base points, so that signed 16-bit offsets reach 64K.
pub const BASE_OFFSET: u32 = 0x7ffe;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// Addresses in the small data hunk.
    Base,
    DataStart,
    BssStart,
    /// Sizes of its stored part and of the rest.
    DataBytes,
    BssBytes,
    BssLongs,
    /// The size of a hunk of this kind.
    Size(Kind),
    Zero,
}

/// Comes with any symbol from which to load the base register.
const ELF_BASE: (&str, Value) = ("_SDA_BASE_", Value::Base);

const SYMBOLS: [(&str, Value); 15] = [
    ("_LinkerDB", Value::Base),
    ("__BSSBAS", Value::BssStart),
    ("__DATA_BAS", Value::DataStart),
    ("_DATA_BAS_", Value::DataStart),
    ELF_BASE,
    ("_DATA_LEN_", Value::DataBytes),
    ("__DATA_LEN", Value::DataBytes),
    ("_BSS_LEN_", Value::BssBytes),
    ("__BSS_LEN", Value::BssBytes),
    ("__BSSLEN", Value::BssLongs),
    ("__RESIDENT", Value::Zero),
    ("___machtype", Value::Zero),
    ("___text_size", Value::Size(Kind::Code)),
    ("___data_size", Value::Size(Kind::Data)),
    ("___bss_size", Value::Size(Kind::Bss)),
];

/// Defines those that are used.
pub fn provide(layout: &mut Layout, sections: &Sections) {
    let references =
        sections.list.iter().flat_map(|section| section.hunk.references.iter().zip(&section.targets));
    let unknown =
        references.filter(|(_, target)| **target == Target::Unknown).map(|(reference, _)| &reference.name);
    let mut used = Vec::new();
    for &symbol in unknown.filter_map(|name: &Name| SYMBOLS.iter().find(|(known, _)| name == known)) {
        let base = matches!(symbol.1, Value::Base | Value::DataStart).then_some(ELF_BASE);
        for symbol in [symbol].into_iter().chain(base) {
            if !used.contains(&symbol) {
                used.push(symbol);
            }
        }
    }
    used.sort_by_key(|(name, _)| elf_hash(name.as_bytes()) % 16);

    let of_kind = |kind| move |group: &Group| group.kind == kind && group.size > 0;
    let first = |kind| layout.groups.iter().position(of_kind(kind));
    let last = |kind| layout.groups.iter().rposition(of_kind(kind));
    let marked = sections.kept().filter(|(_, section)| section.small_data);
    let marked = marked
        .filter_map(|(id, _)| layout.placements[id])
        .map(|placement| placement.hunk)
        .filter(|&at| layout.groups[at].size > 0)
        .min();
    let small_data = marked.or(last(Kind::Data)).or(first(Kind::Bss)).or(first(Kind::Code)).unwrap_or(0);
    layout.small_data = small_data;
    let Some(group) = layout.groups.get(small_data).filter(|_| !used.is_empty()) else { return };
    let stored = layout.stored_size(group, sections).next_multiple_of(4).min(group.size);

    let define = |(name, value): (&str, Value)| {
        let (group, value) = match value {
            Value::Base => (Some(small_data), BASE_OFFSET),
            Value::DataStart => (Some(small_data), 0),
            Value::BssStart => (Some(small_data), stored),
            Value::DataBytes => (None, stored),
            Value::BssBytes => (None, group.size - stored),
            Value::BssLongs => (None, (group.size - stored).div_ceil(4)),
            Value::Size(kind) => {
                (None, layout.groups.iter().find(|group| group.kind == kind).map_or(0, |group| group.size))
            }
            Value::Zero => (None, 0),
        };
        Provided { name: name.into(), group, value }
    };
    layout.provided = used.into_iter().map(define).collect();
}
