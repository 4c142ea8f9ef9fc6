//! A loaded program's labels and constants, by name and by address.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Label {
    /// A local label carries its parent's name, as in `draw.loop`.
    pub name: String,
    pub address: u32,
    /// Where the local part of `name` starts.
    pub local_from: Option<usize>,
}

impl Label {
    pub fn is_local(&self) -> bool {
        self.local_from.is_some()
    }
}

#[derive(Default)]
pub struct Symbols {
    labels: Vec<Label>,
    /// Each name's distinct values: linked objects and local labels may share a name.
    values: FxHashMap<String, Vec<u32>>,
}

impl Symbols {
    pub fn new(mut labels: Vec<Label>, constants: Vec<(String, u32)>) -> Self {
        labels.sort_by_key(|label| label.address);
        let full_names = labels.iter().map(|label| (label.name.clone(), label.address));
        let local_names = labels
            .iter()
            .filter_map(|label| Some((label.name[label.local_from?..].to_owned(), label.address)));
        let mut values = FxHashMap::<String, Vec<u32>>::default();
        for (name, value) in full_names.chain(local_names).chain(constants) {
            let known = values.entry(name).or_default();
            if known.last() != Some(&value) {
                known.push(value);
            }
        }
        Self { labels, values }
    }

    /// In order of address.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Every value that goes by this name: none if it is unknown, several if it is ambiguous.
    pub fn values(&self, name: &str) -> &[u32] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn values_in_any_case(&self, name: &str) -> Vec<u32> {
        let matching = self.values.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name));
        matching.flat_map(|(_, values)| values).copied().collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// The label that an address goes by. Of several, the last one defined: the others end what came before.
    pub fn at(&self, address: u32) -> Option<&Label> {
        self.before(address).take_while(|label| label.address == address).min_by_key(|label| label.is_local())
    }

    /// The labels at or before `address`, nearest first.
    pub fn before(&self, address: u32) -> impl Iterator<Item = &Label> {
        self.labels[..self.labels.partition_point(|label| label.address <= address)].iter().rev()
    }
}
