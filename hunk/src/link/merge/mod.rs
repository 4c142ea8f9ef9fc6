//! Grouping sections into hunks.
//!
//! For code, then data, then BSS, the sections are swept again and again. In each sweep, every section
//! that some group accepts joins the first such group, and the first that none accepts starts a new one.
//! Groups that turn out to belong together are then chained. This order decides the output's bytes.

mod rules;

use std::collections::BTreeSet;

use rules::{Role, Rules, Traits};
use rustc_hash::FxHashMap;

use super::layout::{Group, Layout};
use super::section::{Field, SectionId, Sections};
use super::{Format, LinkError, Merge, Options, Placement};
use crate::{Kind, MAX_SIZE, Name, Origin};

struct Draft<'a> {
    name: &'a Name,
    traits: Traits,
    members: Vec<SectionId>,
}

struct Merger<'s, 'a> {
    sections: &'s Sections<'a>,
    rules: Rules,
    /// For each section, those that it has PC-relative references to or from, if they are to be merged.
    neighbours: Vec<Vec<SectionId>>,
    groups: Vec<Draft<'a>>,
    by_name: FxHashMap<&'a Name, Vec<usize>>,
    by_traits: FxHashMap<Traits, BTreeSet<usize>>,
    /// The group of each section that has one.
    homes: Vec<Option<usize>>,
    /// The sections of this pass, and those of them that a group may have come to accept.
    /// A sweep asks only the second, which keeps thousands of sections from taking quadratic time.
    pass: Vec<SectionId>,
    hopeful: BTreeSet<SectionId>,
}

pub fn merge(sections: &Sections, options: &Options) -> Result<Layout, LinkError> {
    let mut merger = Merger::new(sections, options);
    let mut order: Vec<_> = sections.kept().map(|(id, _)| id).collect();
    let pass = |id: &SectionId| (!options.keep_order).then_some(sections.list[*id].hunk.kind);
    order.sort_by_key(pass);
    order.chunk_by(|a, b| pass(a) == pass(b)).for_each(|ids| merger.place(ids));
    while merger.chain() {}
    lay_out(merger.groups, sections, options.start)
}

impl<'s, 'a> Merger<'s, 'a> {
    fn new(sections: &'s Sections<'a>, options: &Options) -> Self {
        let executable = matches!(options.format, Format::Executable);
        let merge = if executable { options.merge } else { Merge::default() };
        let mut neighbours = vec![Vec::new(); sections.list.len()];
        for (from, section) in sections.kept().filter(|_| merge.relative) {
            for to in section
                .fields()
                .filter(|field| field.kind.origin() == Origin::Field)
                .filter_map(Field::section)
            {
                neighbours[from].push(to);
                neighbours[to].push(from);
            }
        }
        Self {
            sections,
            rules: Rules { executable, merge },
            neighbours,
            groups: Vec::new(),
            by_name: FxHashMap::default(),
            by_traits: FxHashMap::default(),
            homes: vec![None; sections.list.len()],
            pass: Vec::new(),
            hopeful: BTreeSet::new(),
        }
    }

    fn describe(&self, id: SectionId) -> (&'a Name, Traits) {
        let section = &self.sections.list[id];
        (&section.hunk.name, self.rules.traits(section))
    }

    fn place(&mut self, ids: &[SectionId]) {
        (self.pass, self.hopeful) = (ids.to_vec(), ids.iter().copied().collect());
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        ids.iter().for_each(|&id| namesakes.entry(self.describe(id).0).or_default().push(id));
        for &id in ids {
            if self.settle(id) {
                continue;
            }
            let (name, traits) = self.describe(id);
            if matches!(traits.role, Role::Named | Role::Merged) {
                self.hopeful.extend(&namesakes[name]);
            }
            self.by_name.entry(name).or_default().push(self.groups.len());
            self.groups.push(Draft { name, traits, members: Vec::new() });
            self.join(id, self.groups.len() - 1);
            let mut cursor = id;
            while let Some(&next) = self.hopeful.range(cursor + 1..).next() {
                self.hopeful.remove(&next);
                self.settle(next);
                cursor = next;
            }
        }
        self.pass.clear();
    }

    /// Whether the section has a group, or has now joined one.
    fn settle(&mut self, id: SectionId) -> bool {
        self.homes[id].is_some() || self.home_for(id).map(|home| self.join(id, home)).is_some()
    }

    fn join(&mut self, id: SectionId, home: usize) {
        let (new, group) = (self.describe(id).1, &mut self.groups[home]);
        let (before, founded) = (group.traits, group.members.is_empty());
        group.traits.absorb(new);
        group.members.push(id);
        self.homes[id] = Some(home);
        self.hopeful
            .extend(self.neighbours[id].iter().filter(|other| self.pass.binary_search(other).is_ok()));
        if founded || group.traits != before {
            self.by_traits.entry(before).and_modify(|groups| _ = groups.remove(&home));
            let alike = self.by_traits.entry(group.traits).or_insert_with(|| {
                self.hopeful.extend(&self.pass);
                BTreeSet::new()
            });
            alike.insert(home);
        }
    }

    /// The first group, other than the section's own, that the rule lets it join.
    fn first(&self, id: SectionId, rule: fn(Rules, Traits, Traits) -> bool) -> Option<usize> {
        let new = self.describe(id).1;
        let open = self
            .by_traits
            .iter()
            .filter(|&(&group, _)| group.memory_suits(new) && rule(self.rules, new, group));
        open.filter_map(|(_, groups)| groups.iter().copied().find(|&at| Some(at) != self.homes[id])).min()
    }

    fn tied_to(&self, id: SectionId) -> Option<usize> {
        let new = Some(self.describe(id).1).filter(|new| new.role != Role::Apart)?;
        let near = self.neighbours[id].iter().filter_map(|&other| self.homes[other]);
        let suits = |group: Traits| group.memory_suits(new) && self.rules.either_named(new, group);
        let near = near.filter(|&at| Some(at) != self.homes[id] && suits(self.groups[at].traits));
        near.chain(self.first(id, Rules::ties)).min()
    }

    fn home_for(&self, id: SectionId) -> Option<usize> {
        let (name, new) = self.describe(id);
        let namesakes = self.by_name.get(name).filter(|_| matches!(new.role, Role::Named | Role::Merged));
        let suits =
            |&at: &usize| self.groups[at].traits.kind == new.kind && self.groups[at].traits.memory_suits(new);
        let namesake = namesakes.and_then(|groups| groups.iter().copied().find(suits));
        [namesake, self.first(id, Rules::lodges), self.tied_to(id)].into_iter().flatten().min()
    }

    /// Gives whether any groups were joined, which may make more of them suit each other.
    fn chain(&mut self) -> bool {
        let mut changed = false;
        for home in 0..self.groups.len() {
            let mut next = 0;
            while let Some(&id) = self.groups[home].members.get(next) {
                let Some(other) = self.tied_to(id) else {
                    next += 1;
                    continue;
                };
                changed = true;
                self.by_traits
                    .entry(self.groups[other].traits)
                    .and_modify(|groups| _ = groups.remove(&other));
                std::mem::take(&mut self.groups[other].members)
                    .into_iter()
                    .for_each(|id| self.join(id, home));
            }
        }
        changed
    }
}

fn lay_out(groups: Vec<Draft>, sections: &Sections, address: u32) -> Result<Layout, LinkError> {
    let list = &sections.list;
    let filled = |members: &[SectionId]| members.iter().any(|&id| list[id].has_contents());
    let count = groups.iter().filter(|group| filled(&group.members)).count();
    let is_used = std::cell::LazyCell::new(|| {
        let mut used = vec![false; list.len()];
        sections
            .kept()
            .flat_map(|(_, section)| section.fields())
            .filter_map(Field::section)
            .for_each(|id| used[id] = true);
        used
    });

    let mut layout = Layout::new(sections);
    for (at, Draft { name, traits: Traits { kind, memory, .. }, mut members }) in
        groups.into_iter().enumerate()
    {
        // A group with nothing in it vanishes, and the hunk that takes its number stands in for its address.
        if !filled(&members) && at < count {
            members
                .into_iter()
                .for_each(|id| layout.placements[id] = Some(Placement { hunk: at, offset: 0 }));
        } else if filled(&members) || members.iter().any(|&id| is_used[id]) {
            members.sort_by_key(|&id| list[id].hunk.kind == Kind::Bss);
            layout.groups.push(Group { name: name.clone(), kind, memory, address, ..Group::default() });
            members.into_iter().try_for_each(|id| layout.append(id, &list[id]))?;
        }
    }
    let total: u64 = layout.groups.iter().map(|group| u64::from(group.size)).sum();
    if total > MAX_SIZE.into() { Err(LinkError::TooLarge) } else { Ok(layout) }
}
