//! Choosing the objects to link, and finding what each of their fields refers to.

use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::error::MOST_ERRORS;
use super::section::{Field, Global, Numbering, Section, Sections, Target, elf_hash};
use super::{Format, LinkError, Object, Options};
use crate::{DefinitionKind, Hunk, Kind, MAX_SIZE, Name, Origin, Reference, Unit};

static COMMON: LazyLock<Hunk> = LazyLock::new(|| Hunk::new("COMMON", Kind::Bss, Vec::new()));

/// What one hunk says of a global symbol.
#[derive(Clone, Copy)]
struct Claim<'a> {
    object: usize,
    hunk: usize,
    name: &'a Name,
    kind: DefinitionKind,
    value: u32,
}

type Claims<'a> = FxHashMap<&'a [u8], Claim<'a>>;

pub fn resolve<'a>(objects: &'a [Object<'a>], options: &'a Options) -> Result<Sections<'a>, Vec<LinkError>> {
    let order = select(objects, options);
    if order.is_empty() {
        return Err(vec![LinkError::NoObjects]);
    }
    let mut winners = winners(objects, &order)?;
    let mut sections = Sections { objects, list: Vec::new(), globals: FxHashMap::default() };
    sections.globals.reserve(winners.len());
    sections
        .globals
        .extend(options.constants.iter().map(|(name, value)| (&**name, Target::Constant(None, *value))));
    for object in order {
        add_object(&mut sections, object, &mut winners, options).map_err(|error| vec![error])?;
    }
    let mut small_data = Vec::new();
    for section in &mut sections.list {
        let target = |reference: &Reference| {
            sections.globals.get(&*reference.name).copied().unwrap_or(Target::Unknown)
        };
        section.targets = section.hunk.references.iter().map(target).collect();
        small_data.extend(
            section.fields().filter(|field| field.kind.origin() == Origin::Base).filter_map(Field::section),
        );
    }
    small_data.into_iter().for_each(|id| sections.list[id].small_data = true);
    Ok(sections)
}

fn claims(object: usize, unit: &Unit) -> impl Iterator<Item = Claim<'_>> {
    unit.hunks.iter().enumerate().flat_map(move |(index, hunk)| {
        let claim = move |name, kind, value| Claim { object, hunk: index, name, kind, value };
        let common = hunk.references.iter().filter_map(move |reference| {
            Some(claim(&reference.name, DefinitionKind::Common, reference.common_size?))
        });
        common
            .chain(hunk.definitions.iter().map(move |symbol| claim(&symbol.name, symbol.kind, symbol.value)))
    })
}

/// The objects in link order. A library member goes right after the object that first needs it.
fn select(objects: &[Object], options: &Options) -> Vec<usize> {
    let (members, mut pending): (Vec<_>, Vec<_>) = (0..objects.len()).partition(|&at| objects[at].on_demand);
    if members.is_empty() {
        return pending;
    }
    let mut owners = FxHashMap::default();
    for claim in pending.iter().chain(&members).flat_map(|&object| claims(object, objects[object].unit)) {
        owners.entry(claim.name).or_insert(claim.object);
    }
    let mut taken: Vec<bool> = objects.iter().map(|object| !object.on_demand).collect();
    let mut order = Vec::new();
    let mut wanted = &options.wanted[..];
    pending.reverse();
    while let Some(object) = pending.pop() {
        order.push(object);
        let references = objects[object].unit.hunks.iter().flat_map(|hunk| &hunk.references);
        for name in std::mem::take(&mut wanted).iter().chain(references.map(|reference| &reference.name)) {
            pending.extend(owners.get(name).filter(|&&owner| !std::mem::replace(&mut taken[owner], true)));
        }
    }
    order
}

/// The claim that holds for each symbol: its one definition, or else the first of the largest commons.
fn winners<'a>(objects: &[Object<'a>], order: &[usize]) -> Result<Claims<'a>, Vec<LinkError>> {
    let mut winners = Claims::default();
    let mut errors = Vec::new();
    for claim in order.iter().flat_map(|&object| claims(object, objects[object].unit)) {
        let held = match winners.entry(claim.name) {
            Entry::Occupied(held) => held.into_mut(),
            Entry::Vacant(free) => {
                free.insert(claim);
                continue;
            }
        };
        match (held.kind, claim.kind) {
            (DefinitionKind::Common, DefinitionKind::Common) if claim.value > held.value => *held = claim,
            (_, DefinitionKind::Common) => {}
            (DefinitionKind::Common, _) => *held = claim,
            (DefinitionKind::Absolute, DefinitionKind::Absolute) if claim.value == held.value => {}
            _ if errors.len() < MOST_ERRORS => {
                let sites = [*held, claim].map(|Claim { object, hunk, kind, value, .. }| {
                    let offset = (kind == DefinitionKind::Label).then_some(value);
                    objects[object].site(&objects[object].unit.hunks[hunk], offset)
                });
                errors.push(LinkError::Duplicate { name: claim.name.clone(), sites: Box::new(sites) });
            }
            _ => {}
        }
    }
    if errors.is_empty() { Ok(winners) } else { Err(errors) }
}

/// Adds an object's sections and takes its symbols from the `winners`.
fn add_object<'a>(
    sections: &mut Sections<'a>,
    object: usize,
    winners: &mut Claims<'a>,
    options: &Options,
) -> Result<(), LinkError> {
    let unit = sections.objects[object].unit;
    let first = sections.list.len();
    let common =
        claims(object, unit).find(|claim| claim.kind == DefinitionKind::Common).map(|claim| claim.hunk);
    let numbering = Numbering { first, common };
    for (index, hunk) in unit.hunks.iter().enumerate() {
        if common == Some(index) {
            sections.list.push(section(object, None, &COMMON, numbering, options));
        }
        sections.list.push(section(object, Some(index), hunk, numbering, options));
    }

    let mut commons = Vec::new();
    for mine in claims(object, unit) {
        let Entry::Occupied(held) = winners.entry(mine.name) else { continue };
        if held.get().object != object || held.get().kind != mine.kind {
            continue;
        }
        let Claim { hunk, name, kind, value, .. } = held.remove();
        let constant = kind == DefinitionKind::Absolute;
        let target = match kind {
            DefinitionKind::Label => Target::Label(numbering.id(hunk), value),
            DefinitionKind::Absolute => Target::Constant(Some(numbering.id(hunk)), value),
            DefinitionKind::Common => Target::Common(value),
        };
        sections.globals.insert(name, target);
        match kind {
            DefinitionKind::Common => commons.push((name, value)),
            _ => sections.list[numbering.id(hunk)].globals.push(Global { name, value, constant, size: 0 }),
        }
    }
    match common {
        Some(index) if !matches!(options.format, Format::Object { .. }) => {
            allocate(sections, first + index, commons)
        }
        _ => Ok(()),
    }
}

fn allocate<'a>(
    sections: &mut Sections<'a>,
    id: usize,
    commons: Vec<(&'a Name, u32)>,
) -> Result<(), LinkError> {
    let section = &mut sections.list[id];
    section.globals.extend(commons.into_iter().map(|(name, size)| Global {
        name,
        value: 0,
        constant: false,
        size,
    }));
    let mut order: Vec<_> = section.globals.iter_mut().collect();
    order.sort_by_key(|global| elf_hash(global.name) as u16);
    for global in order {
        global.value = section.size.next_multiple_of(4);
        let end = global.value.checked_add(global.size);
        section.size = end.filter(|&end| end <= MAX_SIZE).ok_or(LinkError::TooLarge)?;
        sections.globals.insert(global.name, Target::Label(id, global.value));
    }
    Ok(())
}

fn section<'a>(
    object: usize,
    index: Option<usize>,
    hunk: &'a Hunk,
    numbering: Numbering,
    options: &Options,
) -> Section<'a> {
    let forced = options.memory.iter().find(|(name, _)| *name == hunk.name && index.is_some());
    Section {
        object,
        index,
        hunk,
        memory: forced.map_or(hunk.memory, |&(_, memory)| memory),
        size: hunk.size.next_multiple_of(4),
        numbering,
        targets: Vec::new(),
        globals: Vec::new(),
        small_data: false,
        dropped: false,
    }
}
