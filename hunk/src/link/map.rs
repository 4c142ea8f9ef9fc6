//! The link map, in vlink's layout, since Makefiles pick it apart with `grep` and `cut`.

use std::fmt::{Display, Formatter, Result};

use super::layout::{Group, Layout};
use super::output::locals;
use super::section::Sections;
use crate::Name;

pub struct Map<'s, 'a> {
    pub sections: &'s Sections<'a>,
    pub layout: &'s Layout,
}

impl Display for Map<'_, '_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.files(f)?;
        writeln!(f, "\n\nSection mapping (numbers in hex):")?;
        self.layout
            .groups
            .iter()
            .filter(|group| group.size > 0)
            .try_for_each(|group| self.mapping(group, f))?;
        writeln!(f)?;
        (0..self.layout.groups.len()).try_for_each(|group| self.symbols(group, f))?;
        writeln!(f, "\nLinker symbols:")?;
        for symbol in self.layout.provided.iter().filter(|symbol| symbol.group.is_none()) {
            writeln!(f, "  0x{:08x} {}: global abs, size 0", symbol.value, symbol.name)?;
        }
        Ok(())
    }
}

impl Map<'_, '_> {
    fn unit_name(&self, object: usize) -> &Name {
        &self.sections.objects[object].unit.name
    }

    fn files(&self, f: &mut Formatter<'_>) -> Result {
        let mut parts = vec![Vec::new(); self.sections.objects.len()];
        for group in &self.layout.groups {
            for (section, offset) in self.layout.members(group, self.sections) {
                let address = group.address.wrapping_add(offset);
                let part =
                    section.index.map(|_| format!("{} {address:x}({:x})", section.hunk.name, section.size));
                parts[section.object].extend(part);
            }
        }
        writeln!(f, "\nFiles:")?;
        for run in self.sections.list.chunk_by(|a, b| a.object == b.object) {
            let (name, parts) = (self.unit_name(run[0].object), &parts[run[0].object]);
            match parts.is_empty() {
                true => writeln!(f, "  {name}:  symbols only")?,
                false => writeln!(f, "  {name}:  {} hex", parts.join(", "))?,
            }
        }
        Ok(())
    }

    fn mapping(&self, group: &Group, f: &mut Formatter<'_>) -> Result {
        write!(f, "{:-<30}\n  {:08x} {}  (size {:x}", "", group.address, group.name, group.size)?;
        match self.layout.stored_size(group, self.sections) {
            stored if stored < group.size => writeln!(f, ", allocated {stored:x})")?,
            _ => writeln!(f, ")")?,
        }
        for (section, offset) in
            self.layout.members(group, self.sections).filter(|(section, _)| section.size > 0)
        {
            let start = group.address.wrapping_add(offset);
            let (end, unit) = (start.wrapping_add(section.size), self.unit_name(section.object));
            writeln!(f, "           {start:08x} - {end:08x} {unit}({})", section.hunk.name)?;
        }
        Ok(())
    }

    fn symbols(&self, index: usize, f: &mut Formatter<'_>) -> Result {
        let group = &self.layout.groups[index];
        let provided = self.layout.provided.iter().filter(|symbol| symbol.group == Some(index));
        let mut rows: Vec<_> = provided
            .map(|symbol| (group.address.wrapping_add(symbol.value), &symbol.name, "global reloc", 0))
            .collect();
        for (section, offset) in self.layout.members(group, self.sections) {
            let address = |label: u32| group.address.wrapping_add(offset).wrapping_add(label);
            rows.extend(section.globals.iter().map(|global| match global.constant {
                true => (global.value, global.name, "global abs", 0),
                false => (address(global.value), global.name, "global reloc", global.size),
            }));
            rows.extend(
                locals(section, self.sections)
                    .map(|local| (address(local.offset), &local.name, "local reloc", 0)),
            );
        }
        rows.sort_by_key(|&(value, ..)| value);
        if !rows.is_empty() {
            writeln!(f, "\nSymbols of {}:", group.name)?;
        }
        rows.iter().try_for_each(|(value, name, kind, size)| {
            writeln!(f, "  0x{value:08x} {name}: {kind}, size {size}")
        })
    }
}
