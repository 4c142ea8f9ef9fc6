//! Dropping the sections that the program does not need.

use super::entry::Entry;
use super::section::{Field, SectionId, Sections};
use super::{Collect, Format, LinkError, Options};
use crate::Kind;

fn root(sections: &Sections, entry: Entry) -> Option<SectionId> {
    let first_code = || sections.list.iter().position(|section| section.hunk.kind == Kind::Code);
    entry.map(|(section, _)| section).or_else(first_code)
}

pub fn collect(sections: &mut Sections, entry: Entry, options: &Options) -> Result<(), LinkError> {
    let all = 0..sections.list.len();
    let mut pending: Vec<SectionId> = match options.collect {
        _ if matches!(options.format, Format::Object { .. }) => return Ok(()),
        Collect::Nothing => return Ok(()),
        Collect::Empty => all.clone().filter(|&id| sections.list[id].size > 0).collect(),
        Collect::Unused => vec![root(sections, entry).ok_or(LinkError::NoRoot)?],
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
    Ok(())
}
