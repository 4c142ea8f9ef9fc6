//! The groups of sections that become output hunks, and where each section lies in its group.

use super::section::{Section, SectionId, Sections};
use super::{LinkError, Placement};
use crate::{Kind, MAX_SIZE, Memory, Name};

/// Where everything goes.
pub struct Layout {
    pub groups: Vec<Group>,
    /// By section.
    pub placements: Vec<Option<Placement>>,
    /// The symbols of the linker itself or of its script.
    pub provided: Vec<Provided>,
    /// The group that the small data base points into.
    pub small_data: usize,
}

/// An output hunk, or a section of a script.
#[derive(Default)]
pub struct Group {
    pub name: Name,
    pub kind: Kind,
    pub memory: Memory,
    pub members: Vec<SectionId>,
    pub size: u32,
    pub address: u32,
    /// Where its bytes go in a raw file, if anywhere.
    pub load_address: Option<u32>,
}

pub struct Provided {
    pub name: Name,
    /// The group that `value` is an offset into. A constant has none.
    pub group: Option<usize>,
    pub value: u32,
}

impl Layout {
    pub fn new(sections: &Sections) -> Self {
        Self {
            groups: Vec::new(),
            placements: vec![None; sections.list.len()],
            provided: Vec::new(),
            small_data: 0,
        }
    }

    /// Adds a section to the last group, on the next long word.
    pub fn append(&mut self, id: SectionId, section: &Section) -> Result<(), LinkError> {
        let hunk = self.groups.len() - 1;
        let group = &mut self.groups[hunk];
        let padding = group.address.wrapping_add(group.size).wrapping_neg() % 4;
        let offset = group.size.saturating_add(padding);
        group.size =
            offset.checked_add(section.size).filter(|&size| size <= MAX_SIZE).ok_or(LinkError::TooLarge)?;
        group.members.push(id);
        self.placements[id] = Some(Placement { hunk, offset });
        Ok(())
    }

    /// The sections of a group with their offsets.
    pub fn members<'s, 'a>(
        &'s self,
        group: &'s Group,
        sections: &'s Sections<'a>,
    ) -> impl DoubleEndedIterator<Item = (&'s Section<'a>, u32)> + Clone {
        group.members.iter().filter_map(|&id| Some((&sections.list[id], self.placements[id]?.offset)))
    }

    /// The bytes of a group that a file holds: all but its BSS and the zeros that end the section before.
    pub fn stored_size(&self, group: &Group, sections: &Sections) -> u32 {
        let last = self.members(group, sections).rfind(|(section, _)| section.hunk.kind != Kind::Bss);
        last.map_or(0, |(section, offset)| offset + section.significant_size())
    }
}
