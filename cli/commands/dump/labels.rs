//! Names for the places that a unit's code and data point at.

use std::collections::BTreeMap;

use hunker_assembler::isa::Register;
use hunker_hunk::{DefinitionKind, Hunk, Name};
use rustc_hash::FxHashSet;

/// The labels of one hunk, by offset.
#[derive(Default)]
pub struct Labels(BTreeMap<u32, Vec<Label>>);

pub struct Label {
    pub name: String,
    /// Whether the file has it as a symbol.
    pub is_symbol: bool,
}

impl Labels {
    /// The hunk's own symbols, but for those that are `taken` or that a source cannot spell.
    pub fn of(hunk: &Hunk, taken: &mut FxHashSet<String>) -> Self {
        let exports = hunk
            .definitions
            .iter()
            .filter(|it| it.kind == DefinitionKind::Label)
            .map(|it| (&it.name, it.value));
        let mut labels = Self::default();
        for (name, offset) in hunk.symbols.iter().map(|it| (&it.name, it.offset)).chain(exports) {
            if offset <= hunk.size && is_spellable(name) && taken.insert(name.to_string()) {
                labels.0.entry(offset).or_default().push(Label { name: name.to_string(), is_symbol: true });
            }
        }
        labels
    }

    /// Makes up a label for a place that has none.
    pub fn ensure(&mut self, hunk: usize, offset: u32, taken: &FxHashSet<String>) {
        self.0.entry(offset).or_insert_with(|| {
            let mut name = format!("h{hunk}_{offset:04x}");
            while taken.contains(&name) {
                name.push('_');
            }
            vec![Label { name, is_symbol: false }]
        });
    }

    pub fn offsets(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }

    pub fn within(&self, offsets: impl std::ops::RangeBounds<u32>) -> impl Iterator<Item = (u32, &Label)> {
        self.0.range(offsets).flat_map(|(&offset, labels)| labels.iter().map(move |label| (offset, label)))
    }

    /// A place as the label at or before it, and the distance from there.
    pub fn place(&self, offset: i32) -> Option<String> {
        let (&at, labels) = self.0.range(..=offset.max(0) as u32).next_back()?;
        Some(plus(&labels.first()?.name, offset.wrapping_sub(at as i32)))
    }

    /// The same, counting only the file's own symbols.
    pub fn symbol_before(&self, offset: u32) -> Option<String> {
        let mut before = self.0.range(..=offset).rev();
        before.find_map(|(&at, labels)| {
            Some(plus(&labels.iter().find(|it| it.is_symbol)?.name, (offset - at) as i32))
        })
    }
}

/// `name`, `name+2` or `name-2`.
pub fn plus(name: &str, distance: i32) -> String {
    if distance == 0 { name.into() } else { format!("{name}{distance:+}") }
}

pub fn is_spellable(name: &Name) -> bool {
    let is_word = matches!(name[..], [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'@', ref rest @ ..]
        if rest.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    is_word && !Register::is_reserved(name)
}
