//! Grouping sections into hunks.
//!
//! For code, then data, then BSS: each section that some group accepts joins the first such group, the
//! first of the rest starts a new one, and so on. Groups that turn out to belong together are then chained.

use rustc_hash::FxHashMap;

use super::section::{Field, Group, Layout, Section, SectionId, Sections};
use super::{Format, LinkError, Merge, Options, Placement};
use crate::{Kind, MAX_SIZE, Memory, Origin};

/// What a group and a section are matched by.
#[derive(Clone, Copy)]
struct Traits<'a> {
    name: &'a [u8],
    role: Role,
    kind: Kind,
    memory: Memory,
    small_data: bool,
}

/// What a section's name means.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Joins those of its name and kind.
    Named,
    /// Joins any named section of its kind.
    Unnamed,
    /// Unnamed and empty, and there only to carry constants: joins anything.
    Placeholder,
    /// Holds common symbols: joins any BSS.
    Common,
    /// `__MERGED`, as compilers call the data and BSS that share one hunk.
    Merged,
    /// `_NOMERGE`.
    Apart,
}

impl Traits<'_> {
    fn memory_suits(self, other: Self) -> bool {
        self.memory == other.memory || self.memory == Memory::ANY || other.memory == Memory::ANY
    }

    fn is_code(self) -> bool {
        self.kind == Kind::Code
    }
}

struct Merger<'s, 'a> {
    sections: &'s Sections<'a>,
    executable: bool,
    merge: Merge,
    /// For each section, those that it has PC-relative references to or from, if they are to be merged.
    neighbours: Vec<Vec<SectionId>>,
    groups: Vec<(Traits<'a>, Vec<SectionId>)>,
    by_name: FxHashMap<&'a [u8], Vec<usize>>,
    /// The group of each section that has one.
    homes: Vec<Option<usize>>,
}

pub fn merge(sections: &Sections, options: &Options) -> Result<Layout, LinkError> {
    let mut merger = Merger::new(sections, options);
    let mut order: Vec<_> = sections.kept().map(|(id, _)| id).collect();
    let pass = |id: &SectionId| (!options.keep_order).then_some(sections.list[*id].hunk.kind);
    order.sort_by_key(pass);
    order.chunk_by(|a, b| pass(a) == pass(b)).for_each(|ids| merger.place(ids));
    merger.chain();
    merger.lay_out(options.start)
}

impl<'s, 'a> Merger<'s, 'a> {
    fn new(sections: &'s Sections<'a>, options: &Options) -> Self {
        let executable = matches!(options.format, Format::Executable);
        let merge = if executable { options.merge } else { Merge::default() };
        let mut neighbours = vec![Vec::new(); sections.list.len()];
        for (from, section) in sections.kept().filter(|_| merge.relative) {
            let relative = section.fields.iter().filter(|field| field.kind.origin() == Origin::Field);
            for to in relative.filter_map(Field::section) {
                neighbours[from].push(to);
                neighbours[to].push(from);
            }
        }
        let homes = vec![None; sections.list.len()];
        Self {
            sections,
            executable,
            merge,
            neighbours,
            groups: Vec::new(),
            by_name: FxHashMap::default(),
            homes,
        }
    }

    fn place(&mut self, ids: &[SectionId]) {
        // Most sections can only ever join a group of their own name, and need not be asked again and again.
        let (mut strangers, plain): (Vec<_>, Vec<_>) =
            ids.iter().partition(|&&id| self.may_join_strangers(id));
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        plain.into_iter().for_each(|id| namesakes.entry(self.traits(id).name).or_default().push(id));
        for &id in ids {
            if self.settle(id) {
                continue;
            }
            let new = self.traits(id);
            self.by_name.entry(new.name).or_default().push(self.groups.len());
            self.groups.push((new, Vec::new()));
            self.join(id, self.groups.len() - 1);
            let mut waiting = [&strangers[..], namesakes.get(new.name).map_or(&[], Vec::as_slice)].concat();
            waiting.sort();
            waiting.into_iter().for_each(|id| _ = self.settle(id));
            strangers.retain(|&id| self.homes[id].is_none());
        }
    }

    /// Whether the section has a group, or has now joined one.
    fn settle(&mut self, id: SectionId) -> bool {
        self.homes[id].is_some() || self.home_for(id).map(|home| self.join(id, home)).is_some()
    }

    fn join(&mut self, id: SectionId, home: usize) {
        let new = self.traits(id);
        let (group, members) = &mut self.groups[home];
        if new.role != Role::Placeholder || new.kind == group.kind {
            group.kind = group.kind.min(new.kind);
            group.memory.0 |= new.memory.0;
        }
        group.small_data |= new.small_data;
        if new.role == Role::Merged {
            group.role = Role::Merged;
        }
        members.push(id);
        self.homes[id] = Some(home);
    }

    fn traits(&self, id: SectionId) -> Traits<'a> {
        let Section { hunk, memory, small_data, size, index, .. } = self.sections.list[id];
        let role = match &*hunk.name {
            b"" if size == 0 => Role::Placeholder,
            b"" => Role::Unnamed,
            _ if !self.executable => Role::Named,
            _ if index.is_none() => Role::Common,
            b"__MERGED" => Role::Merged,
            b"_NOMERGE" => Role::Apart,
            _ => Role::Named,
        };
        Traits { name: &hunk.name, role, kind: hunk.kind, memory, small_data: small_data && self.executable }
    }

    /// Whether anything but its name can tie the section to a group.
    fn has_ties(&self, id: SectionId) -> bool {
        let (new, Merge { code, data, by_kind, all, .. }) = (self.traits(id), self.merge);
        let small_model = if new.is_code() { code } else { data };
        let by_contents = new.small_data || new.role == Role::Merged || !self.neighbours[id].is_empty();
        new.role != Role::Apart && (small_model || by_kind || all || by_contents)
    }

    fn may_join_strangers(&self, id: SectionId) -> bool {
        self.has_ties(id) || !matches!(self.traits(id).role, Role::Named | Role::Apart)
    }

    /// The first group other than its own that the options or its contents tie the section to.
    fn tied_to(&self, id: SectionId) -> Option<usize> {
        let new = Some(id).filter(|&id| self.has_ties(id)).map(|id| self.traits(id))?;
        let small_model = if new.is_code() { self.merge.code } else { self.merge.data };

        let open = |&at: &usize| {
            let (group, members) = &self.groups[at];
            Some(at) != self.homes[id] && !members.is_empty() && group.memory_suits(new)
        };
        let by_rule = (0..self.groups.len()).filter(open).find(|&at| {
            let group = self.groups[at].0;
            let named = self.named(new, group);
            small_model && group.is_code() == new.is_code()
                || self.merge.all
                || named && self.merge.by_kind && group.kind == new.kind
                || named && new.small_data && group.small_data
                || new.role == Role::Merged && group.role == Role::Merged
        });
        self.neighbours[id].iter().filter_map(|&other| self.homes[other]).filter(open).chain(by_rule).min()
    }

    /// In an executable, two sections with no name have nothing in common.
    fn named(&self, section: Traits, group: Traits) -> bool {
        !(self.executable && section.name.is_empty() && group.name.is_empty())
    }

    fn home_for(&self, id: SectionId) -> Option<usize> {
        let new = self.traits(id);
        let first = |accepts: &dyn Fn(Traits) -> bool| {
            self.groups.iter().position(|&(group, _)| group.memory_suits(new) && accepts(group))
        };
        let by_name = match new.role {
            Role::Apart => None,
            Role::Placeholder => first(&|group| self.named(new, group)),
            Role::Common => first(&|group| group.kind == new.kind),
            Role::Unnamed => first(&|group| group.kind == new.kind && self.named(new, group)),
            Role::Named | Role::Merged => self
                .by_name
                .get(new.name)
                .into_iter()
                .flatten()
                .copied()
                .find(|&at| self.groups[at].0.kind == new.kind && self.groups[at].0.memory_suits(new)),
        };
        by_name.into_iter().chain(self.tied_to(id)).min()
    }

    fn chain(&mut self) {
        for home in 0..self.groups.len() {
            let mut next = 0;
            while let Some(&id) = self.groups[home].1.get(next) {
                match self.tied_to(id) {
                    Some(other) => std::mem::take(&mut self.groups[other].1)
                        .into_iter()
                        .for_each(|id| self.join(id, home)),
                    None => next += 1,
                }
            }
        }
    }

    fn lay_out(self, address: u32) -> Result<Layout, LinkError> {
        let list = &self.sections.list;
        let filled = |members: &[SectionId]| members.iter().any(|&id| list[id].has_contents());
        let count = self.groups.iter().filter(|(_, members)| filled(members)).count();
        let mut used = vec![false; list.len()];
        let fields = self.sections.kept().flat_map(|(_, section)| &section.fields);
        fields.filter_map(Field::section).for_each(|id| used[id] = true);

        let mut layout = Layout::new(self.sections);
        for (at, (Traits { name, kind, memory, .. }, mut members)) in self.groups.into_iter().enumerate() {
            // A group with nothing in it vanishes, and the hunk that takes its number stands in for its address.
            if !filled(&members) && at < count {
                members
                    .into_iter()
                    .for_each(|id| layout.placements[id] = Some(Placement { hunk: at, offset: 0 }));
            } else if filled(&members) || members.iter().any(|&id| used[id]) {
                members.sort_by_key(|&id| list[id].hunk.kind == Kind::Bss);
                layout.groups.push(Group { name: name.into(), kind, memory, address, ..Group::default() });
                members.into_iter().try_for_each(|id| layout.append(id, &list[id]))?;
            }
        }
        let total: u64 = layout.groups.iter().map(|group| u64::from(group.size)).sum();
        if total > MAX_SIZE.into() { Err(LinkError::TooLarge) } else { Ok(layout) }
    }
}
