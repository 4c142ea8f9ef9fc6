//! Which groups a section may join.

use crate::link::Merge;
use crate::link::section::Section;
use crate::{Kind, Memory};

/// What a section's name means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// Joins those of its name and kind.
    Named,
    /// Joins any named section of its kind.
    Unnamed,
    /// Unnamed and empty, and there only to carry constants: joins any named section.
    Placeholder,
    /// Holds common symbols: joins any BSS.
    Common,
    /// `__MERGED`, as compilers call the data and BSS that share one hunk.
    Merged,
    /// `_NOMERGE`.
    Apart,
}

/// All that the rules ask about a section or a group, except its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Traits {
    pub role: Role,
    pub kind: Kind,
    pub memory: Memory,
    small_data: bool,
}

impl Traits {
    pub fn absorb(&mut self, section: Self) {
        if section.role != Role::Placeholder || section.kind == self.kind {
            self.kind = self.kind.min(section.kind);
            self.memory.0 |= section.memory.0;
        }
        self.small_data |= section.small_data;
        if section.role == Role::Merged {
            self.role = Role::Merged;
        }
    }

    pub fn memory_suits(self, other: Self) -> bool {
        self.memory == other.memory || self.memory == Memory::ANY || other.memory == Memory::ANY
    }

    fn is_unnamed(self) -> bool {
        matches!(self.role, Role::Unnamed | Role::Placeholder)
    }
}

/// An object for another link merges by name alone.
#[derive(Clone, Copy)]
pub struct Rules {
    pub executable: bool,
    pub merge: Merge,
}

impl Rules {
    pub fn traits(self, section: &Section) -> Traits {
        let role = match &*section.hunk.name {
            b"" if section.size == 0 => Role::Placeholder,
            b"" => Role::Unnamed,
            _ if !self.executable => Role::Named,
            _ if section.index.is_none() => Role::Common,
            b"__MERGED" => Role::Merged,
            b"_NOMERGE" => Role::Apart,
            _ => Role::Named,
        };
        let small_data = section.small_data && self.executable;
        Traits { role, kind: section.hunk.kind, memory: section.memory, small_data }
    }

    /// Whether a section that has no name of its own may lodge with the group.
    pub fn lodges(self, section: Traits, group: Traits) -> bool {
        match section.role {
            Role::Placeholder => self.either_named(section, group),
            Role::Unnamed => self.either_named(section, group) && group.kind == section.kind,
            Role::Common => group.kind == section.kind,
            Role::Named | Role::Merged | Role::Apart => false,
        }
    }

    /// Whether the options, or the way that the section is used, want it with the group.
    pub fn ties(self, section: Traits, group: Traits) -> bool {
        let code = section.kind == Kind::Code;
        let small_model = if code { self.merge.code } else { self.merge.data };
        let alike =
            self.merge.by_kind && group.kind == section.kind || section.small_data && group.small_data;
        self.merge.all
            || small_model && (group.kind == Kind::Code) == code
            || alike && self.either_named(section, group)
            || section.role == Role::Merged && group.role == Role::Merged
    }

    /// In an executable, two sections with no name have nothing in common.
    pub fn either_named(self, section: Traits, group: Traits) -> bool {
        !(self.executable && section.is_unnamed() && group.is_unnamed())
    }
}
