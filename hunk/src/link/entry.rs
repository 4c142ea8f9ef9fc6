//! The entry point: which label it is, and whether the program starts there.

use super::layout::Layout;
use super::section::{SectionId, Sections, Target};
use super::{Format, LinkError, Options, Placement, Warning};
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

pub fn find(sections: &Sections, options: &Options) -> Result<Entry, LinkError> {
    let label = |name: &[u8]| match sections.globals.get(name) {
        Some(&Target::Label(section, offset)) => Some((section, offset)),
        _ => None,
    };
    let Some(name) = named_entry(options) else { return Ok(label(b"_start")) };
    label(name)
        .map(Some)
        .ok_or_else(|| LinkError::NoEntry { name: name.clone(), nearest: sections.nearest(name) })
}

/// A hunk executable cannot say where it starts, so the entry point must already be at the start.
pub fn check(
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
    let misplaced = entry.filter(|&(section, offset)| layout.placements[section] != start || offset > 0);
    match (misplaced, &options.entry) {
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
