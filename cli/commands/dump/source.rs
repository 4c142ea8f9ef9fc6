//! A unit's hunks as source text that assembles back to the same bytes.

use std::collections::BTreeSet;
use std::io::{self, Write};

use hunker_assembler::isa::{Cpus, Site};
use hunker_hunk::{DefinitionKind, Hunk, Memory, Origin};
use rustc_hash::FxHashSet;

use super::items::{Content, Cutter, Field, Fields, Item, Target, fields_of, is_quotable};
use super::labels::{Labels, is_spellable, plus};
use super::printable;

/// The column of the comments.
const TEXT_WIDTH: usize = 40;

pub struct Disassembly<'a> {
    pub sections: Vec<Section<'a>>,
    cpus: Cpus,
}

pub struct Section<'a> {
    pub hunk: &'a Hunk,
    pub items: Vec<Item>,
    pub labels: Labels,
    fields: Fields<'a>,
}

impl<'a> Disassembly<'a> {
    pub fn of(hunks: &'a [Hunk], cpus: Cpus) -> Self {
        let mut taken: FxHashSet<String> =
            hunks.iter().flat_map(|it| &it.references).map(|it| it.name.to_string()).collect();
        let section = |hunk| Section {
            hunk,
            items: Vec::new(),
            labels: Labels::of(hunk, &mut taken),
            fields: fields_of(hunk),
        };
        let mut sections: Vec<Section> = hunks.iter().map(section).collect();
        let is_stripped = sections.iter().all(|section| section.labels.symbol_offsets().next().is_none());
        let mut targets = vec![BTreeSet::new(); hunks.len()];
        for field in sections.iter().flat_map(|section| section.fields.values()) {
            if let Target::Hunk(index) = field.target
                && let Some(targets) = targets.get_mut(index)
            {
                targets.insert(field.addend.max(0) as u32);
            }
        }
        for (index, (section, mut targets)) in sections.iter_mut().zip(targets).enumerate() {
            let Section { hunk, fields, labels, .. } = &*section;
            section.items = Cutter {
                hunk,
                index,
                fields,
                cpus,
                symbols: labels.symbol_offsets().collect(),
                targets: targets.clone(),
            }
            .cut();
            targets.extend(section.pc_targets());
            // Without a label, an empty section would vanish.
            targets.extend((section.hunk.size == 0).then_some(0));
            for target in targets {
                let start = section.item_at(target).map_or(section.hunk.size, |item| item.range.start);
                section.labels.ensure(index, start, is_stripped, &taken);
            }
        }
        Self { sections, cpus }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n\topt     o-")?;
        for cpu in self.cpus.names().filter(|_| self.cpus != Cpus::M68000) {
            writeln!(out, "\tmachine {cpu}")?;
        }
        self.write_linkage(out)?;
        let mut near = None;
        for (index, section) in self.sections.iter().enumerate() {
            section.write_header(out, index)?;
            for item in &section.items {
                section.write_labels(out, item.range.start, item.range.end)?;
                if let Some(register) =
                    section.small_data_register(item).filter(|&register| near != Some(register))
                {
                    writeln!(out, "\tnear    a{}", near.insert(register))?;
                }
                let (text, start) = (self.text(section, item), item.range.start);
                match item.content {
                    Content::Instruction(_) => {
                        writeln!(out, "\t{text:TEXT_WIDTH$}; {start:06x}  {}", section.hex(item))?
                    }
                    _ => writeln!(out, "\t{text:TEXT_WIDTH$}; {start:06x}")?,
                }
            }
            section.write_labels(out, section.hunk.size, u32::MAX)?;
        }
        Ok(())
    }

    fn write_linkage(&self, out: &mut impl Write) -> io::Result<()> {
        let hunks = || self.sections.iter().map(|section| section.hunk);
        let mut declared = FxHashSet::default();
        for import in hunks().flat_map(|hunk| &hunk.references).filter(|it| declared.insert(&it.name)) {
            match import.common_size {
                Some(size) => writeln!(out, "\tcomm    {},{size}", printable(&import.name))?,
                None => writeln!(out, "\txref    {}", printable(&import.name))?,
            }
        }
        for export in hunks().flat_map(|hunk| &hunk.definitions).filter(|it| is_spellable(&it.name)) {
            let (name, value) = (&export.name, export.value);
            match export.kind {
                DefinitionKind::Label => writeln!(out, "\txdef    {name}")?,
                DefinitionKind::Absolute => writeln!(out, "\txdef    {name}\n{name} = ${value:x}")?,
                DefinitionKind::Common => writeln!(out, "\tcomm    {name},{value}")?,
            }
        }
        Ok(())
    }

    /// One item as a statement.
    pub fn text(&self, section: &Section, item: &Item) -> String {
        let (start, bytes) = (item.range.start, section.bytes(item));
        let list = |numbers: &mut dyn Iterator<Item = String>| numbers.collect::<Vec<_>>().join(",");
        match &item.content {
            Content::Instruction(instruction) => {
                instruction.text(&mut |site| self.name(section, start, site))
            }
            Content::Field => {
                let field = &section.fields[&start];
                let size = ["b", "w", "l"][bytes.len() / 2];
                let from = if field.kind.origin() == Origin::Field { "-*" } else { "" };
                format!("dc.{size}    {}{from}", self.destination(section, start, field, 0))
            }
            Content::Text => {
                let (letters, end) =
                    bytes.split_at(bytes.iter().take_while(|&&byte| is_quotable(byte)).count());
                let end: String = end.iter().map(|byte| format!(",{byte}")).collect();
                format!("dc.b    \"{}\"{end}", String::from_utf8_lossy(letters))
            }
            Content::Numbers if bytes.len() % 2 == 1 => {
                format!("dc.b    {}", list(&mut bytes.iter().map(|byte| format!("${byte:02x}"))))
            }
            Content::Numbers => format!("dc.w    {}", list(&mut words(bytes).map(|word| format!("${word}")))),
            Content::Zeros => format!("ds.b    {}", item.range.len()),
            Content::Unstored => format!("dx.b    {}", item.range.len()),
        }
    }

    /// What a number in an instruction stands for, if it is an address.
    fn name(&self, section: &Section, start: u32, site: &Site) -> Option<String> {
        let offset = start + u32::from(site.offset);
        match (section.fields.get(&offset).filter(|_| site.width > 0), site.target) {
            // The linker counts from the field, and the CPU from a word that may be before it.
            (Some(field), Some(target)) => Some(self.destination(
                section,
                start,
                field,
                (target.wrapping_sub(offset) as i32).wrapping_sub(field.addend),
            )),
            (Some(field), None) => Some(self.destination(section, start, field, 0)),
            (None, Some(target)) if target <= section.hunk.size => {
                section.labels.place(target as i32, Some(start))
            }
            (None, Some(target)) => Some(plus("*", target.wrapping_sub(start) as i32)),
            (None, None) => None,
        }
    }

    /// Where a field of the statement at `start` points.
    fn destination(&self, section: &Section, start: u32, field: &Field, further: i32) -> String {
        let offset = field.addend.wrapping_add(further);
        match field.target {
            Target::Import(name) => plus(&printable(name), offset),
            Target::Hunk(index) => {
                let from = |other: &Section| std::ptr::eq(other, section).then_some(start);
                let place =
                    self.sections.get(index).and_then(|other| other.labels.place(field.addend, from(other)));
                plus(&place.unwrap_or_else(|| field.addend.to_string()), further)
            }
        }
    }
}

impl Section<'_> {
    pub fn item_at(&self, offset: u32) -> Option<&Item> {
        self.items.get(self.items.partition_point(|item| item.range.end <= offset))
    }

    /// The bytes of an item that the file stores.
    pub fn bytes(&self, item: &Item) -> &[u8] {
        self.hunk.data.get(item.range.start as usize..item.range.end as usize).unwrap_or_default()
    }

    pub fn hex(&self, item: &Item) -> String {
        words(self.bytes(item)).take(11).collect::<Vec<_>>().join(" ")
    }

    /// An item without its addresses, which move with every change before them.
    pub fn shape(&self, item: &Item) -> String {
        match &item.content {
            Content::Instruction(instruction) => instruction.text(&mut |site| {
                let is_field =
                    site.width > 0 && self.fields.contains_key(&(item.range.start + u32::from(site.offset)));
                (is_field || site.target.is_some()).then(String::new)
            }),
            Content::Field => String::new(),
            _ => format!("{} {:x?}", item.range.len(), self.bytes(item)),
        }
    }

    /// The numbers of an item's instruction, each with its field if it has one.
    fn sites(&self, item: &Item) -> impl Iterator<Item = (Site, Option<&Field<'_>>)> {
        let instruction = match &item.content {
            Content::Instruction(instruction) => Some(instruction),
            _ => None,
        };
        let sites = instruction.into_iter().flat_map(|instruction| instruction.sites());
        sites.map(move |site| (site, self.fields.get(&(item.range.start + u32::from(site.offset)))))
    }

    fn pc_targets(&self) -> Vec<u32> {
        let sites = self.items.iter().flat_map(|item| self.sites(item)).filter(|(_, field)| field.is_none());
        sites.filter_map(|(site, _)| site.target).filter(|&target| target <= self.hunk.size).collect()
    }

    fn small_data_register(&self, item: &Item) -> Option<u8> {
        self.sites(item).find(|(_, field)| field.is_some_and(|it| it.kind.origin() == Origin::Base))?.0.base
    }

    fn write_header(&self, out: &mut impl Write, index: usize) -> io::Result<()> {
        let Hunk { name, kind, memory, .. } = self.hunk;
        let is_plain = !name.is_empty() && name.iter().all(|&byte| is_quotable(byte));
        let name = if is_plain { name.to_string() } else { format!("hunk{index}") };
        let memory = if *memory == Memory::ANY { String::new() } else { format!(",{memory}") };
        writeln!(out, "\n\tsection \"{name}\",{kind}{memory}")
    }

    fn write_labels(&self, out: &mut impl Write, start: u32, end: u32) -> io::Result<()> {
        self.labels.within(start..end).try_for_each(|(offset, name)| match offset - start {
            0 => writeln!(out, "{name}:"),
            further => writeln!(out, "{name} = *+{further}"),
        })
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.chunks(2).map(|word| word.iter().map(|byte| format!("{byte:02x}")).collect())
}
