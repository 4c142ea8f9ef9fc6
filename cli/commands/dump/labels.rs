//! Names for the places that a unit's code and data point at.

use std::collections::BTreeMap;
use std::ops::Range;

use hunker_assembler::isa::Register;
use hunker_hunk::{DefinitionKind, Hunk, Name};
use rustc_hash::FxHashSet;

/// The labels of one hunk, by offset.
#[derive(Default)]
pub struct Labels {
    symbols: BTreeMap<u32, Vec<String>>,
    /// These are local labels, which keeps them out of a new file's symbols.
    made_up: BTreeMap<u32, String>,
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
                labels.symbols.entry(offset).or_default().push(name.to_string());
            }
        }
        labels
    }

    /// Makes up a label for a place that has none. Where other hunks have symbols and this one has
    /// none, no local label would be in sight of them.
    pub fn ensure(&mut self, hunk: usize, offset: u32, is_stripped: bool, taken: &FxHashSet<String>) {
        if !self.symbols.contains_key(&offset) {
            let mut name = format!(
                "{}h{hunk}_{offset:04x}",
                if self.symbols.is_empty() && !is_stripped { "" } else { "." }
            );
            while taken.contains(&name) {
                name.push('_');
            }
            self.made_up.insert(offset, name);
        }
    }

    pub fn symbol_offsets(&self) -> impl Iterator<Item = u32> {
        self.symbols.keys().copied()
    }

    pub fn within(&self, offsets: Range<u32>) -> impl Iterator<Item = (u32, &String)> {
        let made_up = self.made_up.range(offsets.clone()).map(|(&offset, name)| (offset, name));
        made_up.chain(
            self.symbols
                .range(offsets)
                .flat_map(|(&offset, names)| names.iter().map(move |name| (offset, name))),
        )
    }

    /// A place as a label and a distance, for a statement that is at `from` if it is in this hunk.
    pub fn place(&self, offset: i32, from: Option<u32>) -> Option<String> {
        let scope = |offset: u32| self.symbols.range(..=offset).next_back().map(|(&start, _)| start);
        let inside = offset.max(0) as u32;
        let is_visible =
            |at: u32| self.symbols.is_empty() || from.is_some_and(|from| scope(from) == scope(at));
        match self.made_up.range(scope(inside).unwrap_or(0)..=inside).next_back() {
            Some((&at, name)) if is_visible(at) => Some(plus(name, offset.wrapping_sub(at as i32))),
            _ => self.by_symbol(offset),
        }
    }

    /// A place by the symbol before it, or else the one after.
    pub fn by_symbol(&self, offset: i32) -> Option<String> {
        let (&at, names) =
            self.symbols.range(..=offset.max(0) as u32).next_back().or(self.symbols.first_key_value())?;
        Some(plus(names.first()?, offset.wrapping_sub(at as i32)))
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
