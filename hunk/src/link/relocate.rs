//! Joining each group's bytes and computing its fields.

use rustc_hash::FxHashMap;

use super::error::MOST_ERRORS;
use super::layout::{Group, Layout, Provided};
use super::provided::BASE_OFFSET;
use super::section::{Field, SectionId, Sections, Target};
use super::{Format, LinkError, Options, Placement};
use crate::{Hunk, Kind, Name, Origin, Reference, Relocation, RelocationKind};

const MOST_USES_SHOWN: usize = 3;

struct Relocator<'s, 'a> {
    sections: &'s Sections<'a>,
    layout: &'s Layout,
    format: &'s Format,
    provided: FxHashMap<&'s Name, &'s Provided>,
    errors: Vec<LinkError>,
    /// The index in `errors` for each undefined symbol.
    undefined: FxHashMap<&'a Name, usize>,
}

/// Why a field has no value.
enum Fault {
    Undefined,
    Unplaced,
    Unrelocatable,
    SplitSmallData,
    OutOfRange(i32),
}

/// One hunk for each group, with its bytes and the relocations and references that are left.
pub fn relocate(
    sections: &Sections,
    layout: &Layout,
    options: &Options,
) -> Result<Vec<Hunk>, Vec<LinkError>> {
    let mut relocator = Relocator {
        sections,
        layout,
        format: &options.format,
        provided: layout.provided.iter().map(|symbol| (&symbol.name, symbol)).collect(),
        errors: Vec::new(),
        undefined: FxHashMap::default(),
    };
    let hunks = layout.groups.iter().map(|group| relocator.hunk(group)).collect();
    if relocator.errors.is_empty() { Ok(hunks) } else { Err(relocator.errors) }
}

impl<'a> Relocator<'_, 'a> {
    fn hunk(&mut self, group: &Group) -> Hunk {
        let Group { kind, memory, size, .. } = *group;
        let mut hunk = Hunk { name: group.name.clone(), kind, memory, size, ..Hunk::default() };
        let members = self.layout.members(group, self.sections);
        hunk.relocations.reserve(
            members.clone().map(|(section, _)| section.hunk.relocations.len() + section.targets.len()).sum(),
        );
        hunk.data.reserve(members.map(|(section, _)| section.hunk.data.len()).sum());
        for &id in &group.members {
            let section = &self.sections.list[id];
            let Some(home) = self.layout.placements[id].filter(|_| section.hunk.kind != Kind::Bss) else {
                continue;
            };
            hunk.data.resize(home.offset as usize, 0);
            hunk.data.extend_from_slice(&section.hunk.data);
            hunk.data.resize((home.offset + section.size) as usize, 0);
            for field in section.fields() {
                if let Err(fault) = self.apply(field, home, &mut hunk) {
                    self.report(fault, id, field);
                }
            }
        }
        hunk
    }

    fn apply(&self, field: Field, home: Placement, hunk: &mut Hunk) -> Result<(), Fault> {
        let (kind, offset) = (field.kind, home.offset + field.offset);
        let (group, value) = match (field.target, field.symbol) {
            (Target::Constant(_, value), _) => (None, value),
            (Target::Label(section, value), _) => {
                let placement = self.layout.placements[section].ok_or(Fault::Unplaced)?;
                (Some(placement.hunk), placement.offset.wrapping_add(value))
            }
            (target, Some(name)) if matches!(self.format, Format::Object { .. }) => {
                let common_size = if let Target::Common(size) = target { Some(size) } else { None };
                hunk.references.push(Reference {
                    name: name.clone(),
                    kind,
                    common_size,
                    offsets: vec![offset],
                });
                return Ok(());
            }
            (_, name) => {
                let symbol = name.and_then(|name| self.provided.get(name)).ok_or(Fault::Undefined)?;
                (symbol.group, symbol.value)
            }
        };
        let mut value = self
            .addend(field, kind.get(&hunk.data, offset).ok_or(Fault::Unrelocatable)?)
            .wrapping_add_unsigned(value);
        let mut signed = false;
        if let Some(target) = group {
            let address = |group: usize| self.layout.groups[group].address;
            let raw = matches!(self.format, Format::Raw(_));
            let adjustment = match (kind.origin(), self.format) {
                (Origin::Field, _) if raw || target == home.hunk => {
                    Some(address(target).wrapping_sub(address(home.hunk)).wrapping_sub(offset))
                }
                (Origin::Zero, Format::Raw(_)) => Some(address(target)),
                (Origin::Base, Format::Raw(_)) => Some(0),
                (Origin::Base, Format::Executable)
                    if target != self.layout.small_data && self.layout.groups[target].size > 0 =>
                {
                    return Err(Fault::SplitSmallData);
                }
                (Origin::Base, Format::Executable) => Some(BASE_OFFSET.wrapping_neg()),
                _ => None,
            };
            signed = adjustment.is_some() && kind.origin() != Origin::Zero;
            match adjustment {
                Some(adjustment) => value = value.wrapping_add_unsigned(adjustment),
                None if self.can_relocate(kind, offset) => {
                    hunk.relocations.push(Relocation { kind, offset, target: target as u32 });
                }
                None => return Err(Fault::Unrelocatable),
            }
        }
        let half = 1i64 << (8 * kind.width() - 1);
        if !(-half..if signed { half } else { 2 * half }).contains(&value.into()) {
            return Err(Fault::OutOfRange(value));
        }
        kind.set(&mut hunk.data, offset, value).ok_or(Fault::Unrelocatable)
    }

    /// A 16-bit relocation may hold an offset of up to 64K into its section, or a small negative one.
    fn addend(&self, field: Field, signed: i32) -> i32 {
        let section = field.section().filter(|_| field.symbol.is_none() && field.kind.width() == 2);
        let within = section.is_some_and(|id| u32::from(signed as u16) <= self.sections.list[id].size);
        if within { (signed as u16).into() } else { signed }
    }

    fn can_relocate(&self, kind: RelocationKind, offset: u32) -> bool {
        match (kind, self.format) {
            (RelocationKind::Absolute32, _) => true,
            (RelocationKind::Relative32, Format::Executable) => offset <= 0xffff,
            (RelocationKind::Absolute8, _) | (_, Format::Executable) => false,
            _ => true,
        }
    }

    fn report(&mut self, fault: Fault, id: SectionId, field: Field<'a>) {
        let sections = self.sections;
        let known = field
            .symbol
            .filter(|_| matches!(fault, Fault::Undefined))
            .and_then(|name| self.undefined.get(name));
        if let Some(LinkError::Undefined { uses, count, .. }) = known.map(|&at| &mut self.errors[at]) {
            *count += 1;
            uses.extend((*count <= MOST_USES_SHOWN).then(|| sections.site(id, field.offset)));
            return;
        }
        if self.errors.len() == MOST_ERRORS {
            return;
        }
        let (site, kind) = (Box::new(sections.site(id, field.offset)), field.kind);
        let target = match (field.symbol, field.section()) {
            (Some(name), _) => format!("`{name}`"),
            (None, section) => {
                format!("a label of section `{}`", sections.list[section.unwrap_or(id)].hunk.name)
            }
        };
        let error = match (fault, field.symbol) {
            (Fault::Undefined, Some(name)) => {
                self.undefined.insert(name, self.errors.len());
                let owner = sections
                    .list
                    .iter()
                    .find(|other| other.hunk.symbols.iter().any(|label| label.name == *name));
                let private_to = owner.map(|owner| sections.objects[owner.object].title());
                let nearest = sections.nearest(name);
                LinkError::Undefined { name: name.clone(), uses: vec![*site], count: 1, nearest, private_to }
            }
            (Fault::Undefined | Fault::Unplaced, _) => LinkError::Unplaced { site, target },
            (Fault::Unrelocatable, _) => LinkError::Unrelocatable { site, kind, target },
            (Fault::SplitSmallData, _) => LinkError::SplitSmallData { site, target },
            (Fault::OutOfRange(value), _) => LinkError::OutOfRange { site, kind, target, value },
        };
        self.errors.push(error);
    }
}
