//! The linker's view of its input: sections, their fields, and what those refer to.

use rustc_hash::FxHashMap;

use super::{Object, Site};
use crate::{Hunk, Memory, Name, Relocation, RelocationKind};

/// An index into [`Sections::list`].
pub type SectionId = usize;

/// Everything that takes part in a link.
pub struct Sections<'a> {
    pub objects: &'a [Object<'a>],
    /// In link order; an object's sections stand together.
    pub list: Vec<Section<'a>>,
    pub globals: FxHashMap<&'a [u8], Target>,
}

pub struct Section<'a> {
    pub object: usize,
    /// Its index in the unit. The section that holds an object's common symbols has none.
    pub index: Option<usize>,
    pub hunk: &'a Hunk,
    pub memory: Memory,
    pub size: u32,
    pub numbering: Numbering,
    /// What each of the hunk's references refers to.
    pub targets: Vec<Target>,
    /// The symbols that it exports.
    pub globals: Vec<Global<'a>>,
    /// It must be within reach of the small data base.
    pub small_data: bool,
    pub dropped: bool,
}

/// Where an object's hunks stand among the sections.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub first: SectionId,
    /// The hunk before which the section for common symbols goes: the first that names one.
    pub common: Option<usize>,
}

impl Numbering {
    pub fn id(self, hunk: usize) -> SectionId {
        self.first + hunk + usize::from(self.common.is_some_and(|common| common <= hunk))
    }
}

#[derive(Clone, Copy)]
pub struct Global<'a> {
    pub name: &'a Name,
    pub value: u32,
    pub constant: bool,
    /// Known only for common symbols.
    pub size: u32,
}

/// A relocation or a reference.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub kind: RelocationKind,
    pub offset: u32,
    pub target: Target,
    pub symbol: Option<&'a Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Label(SectionId, u32),
    /// With the section that defines it, unless the command line does.
    Constant(Option<SectionId>, u32),
    /// A common symbol of this size that is left for a later link.
    Common(u32),
    /// No object defines it, though the linker or its script may.
    Unknown,
}

impl Field<'_> {
    /// The section that must be kept for it.
    pub fn needs(self) -> Option<SectionId> {
        if let Target::Constant(section, _) = self.target { section } else { self.section() }
    }

    pub fn section(self) -> Option<SectionId> {
        match self.target {
            Target::Label(section, _) => Some(section),
            _ => None,
        }
    }
}

impl<'a> Section<'a> {
    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        let relocations = self.hunk.relocations.iter().map(|&Relocation { kind, offset, target }| Field {
            kind,
            offset,
            target: Target::Label(self.numbering.id(target as usize), 0),
            symbol: None,
        });
        let references = self.hunk.references.iter().zip(&self.targets).flat_map(|(reference, &target)| {
            let (kind, symbol) = (reference.kind, Some(&reference.name));
            reference.offsets.iter().map(move |&offset| Field { kind, offset, target, symbol })
        });
        relocations.chain(references)
    }

    /// Whether it has any bytes or symbols.
    pub fn has_contents(&self) -> bool {
        self.size > 0 || self.index.is_none() || !self.globals.is_empty() || !self.hunk.symbols.is_empty()
    }

    /// The end of the last byte that is in a field or is not zero.
    pub fn significant_size(&self) -> u32 {
        let data = self.hunk.data.iter().rposition(|&byte| byte != 0).map(|last| last as u32 + 1);
        data.max(self.fields().map(|field| field.offset + field.kind.width()).max()).unwrap_or(0)
    }
}

impl<'a> Sections<'a> {
    /// The sections that were not dropped.
    pub fn kept(&self) -> impl Iterator<Item = (SectionId, &Section<'a>)> + Clone {
        self.list.iter().enumerate().filter(|(_, section)| !section.dropped)
    }

    pub fn site(&self, section: SectionId, offset: u32) -> Site {
        let section = &self.list[section];
        self.objects[section.object].site(section.hunk, Some(offset))
    }

    /// The exported symbol that `name` is most likely a slip for.
    pub fn nearest(&self, name: &Name) -> Option<Name> {
        const LONGEST: usize = 100;
        let plain = |name: &[u8]| String::from_utf8_lossy(name).trim_start_matches('_').to_lowercase();
        let wanted = Some(plain(name)).filter(|wanted| wanted.len() <= LONGEST)?;
        let tolerance = wanted.len().div_ceil(4);
        self.globals
            .keys()
            .filter(|known| known.len().abs_diff(name.len()) <= tolerance + 1)
            .map(|&known| (strsim::osa_distance(&wanted, &plain(known)), known))
            .filter(|&(distance, _)| distance <= tolerance && distance < wanted.len())
            .min()
            .map(|(_, known)| known.into())
    }
}

impl Object<'_> {
    pub(super) fn title(&self) -> String {
        if self.on_demand { format!("{}({})", self.file, self.unit.name) } else { self.file.into() }
    }

    pub(super) fn site(&self, hunk: &Hunk, offset: Option<u32>) -> Site {
        let label = offset.and_then(|offset| {
            let before = hunk.symbols.iter().filter(|symbol| symbol.offset <= offset);
            before
                .max_by_key(|symbol| symbol.offset)
                .map(|symbol| (symbol.name.clone(), offset - symbol.offset))
        });
        let line =
            offset.and_then(|offset| hunk.source_line(offset)).map(|(file, line)| (file.clone(), line));
        Site { object: self.title(), section: hunk.name.clone(), offset, label, line }
    }
}

/// The System V ABI's hash of a name. vlink lists symbols in the order of its hash tables.
pub fn elf_hash(name: &[u8]) -> u32 {
    name.iter().fold(0, |hash: u32, &byte| {
        let hash = (hash << 4).wrapping_add(byte.into());
        (hash ^ hash >> 24 & 0xf0) & 0x0fff_ffff
    })
}
