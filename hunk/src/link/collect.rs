//! The entry point, and dropping the sections that it does not need.

use super::section::{Field, Layout, SectionId, Sections, Target};
use super::{Collect, Format, LinkError, Options, Placement, Warning};
use crate::{Kind, Name};

/// The entry symbol's section and offset.
pub type Entry = Option<(SectionId, u32)>;

fn named_entry(options: &Options) -> Option<&Name> {
    match &options.format {
        Format::Object { .. } => None,
        Format::Executable => options.entry.as_ref(),
        Format::Raw(script) => options.entry.as_ref().or(script.entry()),
    }
}

pub fn entry(sections: &Sections, options: &Options) -> Result<Entry, LinkError> {
    let label = |name: &[u8]| match sections.globals.get(name) {
        Some(&Target::Label(section, offset)) => Some((section, offset)),
        _ => None,
    };
    let entry = match named_entry(options) {
        Some(name) => {
            let missing = || LinkError::NoEntry { name: name.clone(), nearest: sections.nearest(name) };
            Some(label(name).ok_or_else(missing)?)
        }
        None => label(b"_start"),
    };
    if collecting(options) == Collect::Unused && root(sections, entry).is_none() {
        return Err(LinkError::NoRoot);
    }
    Ok(entry)
}

fn collecting(options: &Options) -> Collect {
    if matches!(options.format, Format::Object { .. }) { Collect::Nothing } else { options.collect }
}

fn root(sections: &Sections, entry: Entry) -> Option<SectionId> {
    let first_code = || sections.list.iter().position(|section| section.hunk.kind == Kind::Code);
    entry.map(|(section, _)| section).or_else(first_code)
}

pub fn collect(sections: &mut Sections, entry: Entry, options: &Options) {
    let all = 0..sections.list.len();
    let mut pending: Vec<SectionId> = match collecting(options) {
        Collect::Nothing => return,
        Collect::Empty => all.clone().filter(|&id| sections.list[id].size > 0).collect(),
        Collect::Unused => root(sections, entry).into_iter().collect(),
    };
    if let Format::Raw(script) = &options.format {
        pending.extend(all.filter(|&id| script.keeps(sections, id)));
    }
    sections.list.iter_mut().for_each(|section| section.dropped = true);
    while let Some(id) = pending.pop() {
        let section = &mut sections.list[id];
        if std::mem::take(&mut section.dropped) {
            pending.extend(section.fields().filter_map(Field::needs));
        }
    }
}

/// A hunk executable cannot say where it starts, so the entry point must already be at the start.
pub fn check_entry(
    sections: &Sections,
    layout: &Layout,
    entry: Entry,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<(), LinkError> {
    if !matches!(options.format, Format::Executable) {
        return Ok(());
    }
    let start = Some(Placement { hunk: 0, offset: 0 });
    match (
        entry.filter(|&(section, offset)| layout.placements[section] != start || offset > 0),
        &options.entry,
    ) {
        (Some((section, offset)), Some(name)) => {
            return Err(LinkError::Entry {
                name: name.clone(),
                site: Box::new(sections.site(section, offset)),
            });
        }
        (Some(_), None) => warnings.push(Warning::Start),
        _ if layout.groups.first().is_some_and(|group| group.kind != Kind::Code) => {
            warnings.push(Warning::NoCode)
        }
        _ => {}
    }
    Ok(())
}
