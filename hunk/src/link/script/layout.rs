//! Running a script: one pass that gives every section and symbol its address.

use rustc_hash::FxHashMap;

use super::expression::{Expression, Property};
use super::{Located, OutputSection, Script, ScriptError, Statement};
use crate::link::layout::{Group, Layout, Provided};
use crate::link::section::{Sections, Target};
use crate::link::{LinkError, Warning};
use crate::{Kind, MAX_SIZE, Name};

/// A stretch of memory with a location counter of its own.
#[derive(Clone)]
struct Region {
    name: Name,
    origin: u32,
    length: u32,
    next: u32,
}

struct Placer<'s, 'a> {
    sections: &'s Sections<'a>,
    layout: Layout,
    /// The first is all of memory, for sections that name no region.
    regions: Vec<Region>,
    region: usize,
    /// Whether the last group is still being filled.
    open: bool,
    /// The index in `layout.provided` of each of the script's symbols.
    symbols: FxHashMap<Name, usize>,
    line: u32,
}

type Result<T = ()> = std::result::Result<T, LinkError>;

impl Script {
    pub(in crate::link) fn lay_out(
        &self,
        sections: &Sections,
        start: u32,
        warnings: &mut Vec<Warning>,
    ) -> Result<Layout> {
        let mut placer = Placer {
            sections,
            layout: Layout::new(sections),
            regions: vec![Region { name: Name::default(), origin: 0, length: u32::MAX, next: start }],
            region: 0,
            open: false,
            symbols: FxHashMap::default(),
            line: 1,
        };
        placer.run(&self.statements)?;
        let left = sections
            .kept()
            .filter(|&(id, section)| section.size > 0 && placer.layout.placements[id].is_none());
        warnings.extend(left.map(|(_, section)| Warning::Unplaced {
            object: sections.objects[section.object].title(),
            section: section.hunk.name.clone(),
        }));
        Ok(placer.layout)
    }
}

impl Placer<'_, '_> {
    fn error(&self, message: String) -> LinkError {
        ScriptError { line: self.line, message }.into()
    }

    fn run(&mut self, statements: &[Located<Statement>]) -> Result {
        for (line, statement) in statements {
            self.line = *line;
            match statement {
                Statement::Region { name, origin, length } => {
                    let (origin, length) = (self.evaluate(origin)?, self.evaluate(length)?);
                    self.regions.push(Region { name: name.clone(), origin, length, next: origin });
                }
                Statement::Move(address) => self.move_to(self.evaluate(address)?)?,
                Statement::Assign { name, value, weak } => self.assign(name, self.evaluate(value)?, *weak)?,
                Statement::Assert { condition, message } if self.evaluate(condition)? == 0 => {
                    return Err(self.error(format!("assertion failed: {message}")));
                }
                Statement::Assert { .. } => {}
                Statement::Output(section) => self.output_section(section)?,
                Statement::Input(pattern) => {
                    for (id, section) in self.sections.kept() {
                        if self.layout.placements[id].is_none() && pattern.matches(self.sections, id) {
                            self.layout.append(id, section)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn open_group(&self) -> Option<&Group> {
        self.layout.groups.last().filter(|_| self.open)
    }

    fn move_to(&mut self, address: u32) -> Result {
        match self.layout.groups.last_mut().filter(|_| self.open) {
            None => self.regions[self.region].next = address,
            Some(group) => match address.checked_sub(group.address).filter(|&size| size >= group.size) {
                Some(size @ ..=MAX_SIZE) => group.size = size,
                Some(_) => return Err(LinkError::TooLarge),
                None => {
                    return Err(self.error(format!("`.` cannot move back to ${address:x} within a section")));
                }
            },
        }
        Ok(())
    }

    fn assign(&mut self, name: &Name, address: u32, weak: bool) -> Result {
        let in_object = self.sections.globals.contains_key(&**name);
        if weak && (in_object || self.symbols.contains_key(name)) {
            return Ok(());
        }
        if in_object {
            return Err(self.error(format!("`{name}` is already defined in an object")));
        }
        let group = self.layout.groups.len().checked_sub(1);
        let value = address.wrapping_sub(self.layout.groups.last().map_or(0, |group| group.address));
        let symbol = Provided { name: name.clone(), group, value };
        match self.symbols.get(name) {
            Some(&at) => self.layout.provided[at] = symbol,
            None => {
                self.symbols.insert(name.clone(), self.layout.provided.len());
                self.layout.provided.push(symbol);
            }
        }
        Ok(())
    }

    fn output_section(&mut self, section: &OutputSection) -> Result {
        let line = self.line;
        if let Some(name) = &section.region {
            self.region = self.find_region(name).map_err(|message| self.error(message))?;
        }
        let address = match &section.address {
            Some(address) => self.evaluate(address)?,
            None => self.regions[self.region].next.checked_next_multiple_of(4).ok_or(LinkError::TooLarge)?,
        };
        let load_region = section.load_region.as_ref().map(|name| self.find_region(name));
        let load_region = load_region.transpose().map_err(|message| self.error(message))?;
        let load_address = match (&section.load_address, load_region) {
            (Some(address), _) => self.evaluate(address)?,
            (None, Some(region)) => self.regions[region].next,
            (None, None) => address,
        };
        let load_address = (!section.no_load).then_some(load_address);
        let name = section.name.clone();
        self.layout.groups.push(Group { name, kind: Kind::Data, address, load_address, ..Group::default() });
        self.open = true;
        self.run(&section.body)?;
        let size = self.open_group().map_or(0, |group| group.size);
        (self.open, self.line) = (false, line);

        for (region, start) in load_region.zip(load_address).into_iter().chain([(self.region, address)]) {
            let Region { name, origin, length, .. } = &self.regions[region];
            let end = u64::from(start) + u64::from(size);
            if let excess @ 1.. =
                end.saturating_sub((u64::from(*origin) + u64::from(*length)).min(u32::MAX.into()))
            {
                let place = if region == 0 { "memory".into() } else { format!("region `{name}`") };
                return Err(
                    self.error(format!("section `{}` overflows {place} by {excess} bytes", section.name))
                );
            }
            self.regions[region].next = end as u32;
        }
        Ok(())
    }

    fn evaluate(&self, expression: &Expression) -> Result<u32> {
        let value = expression.evaluate(&|property, name| self.query(property, name));
        value.map(|value| value as u32).map_err(|message| self.error(message))
    }

    fn find_region(&self, name: &Name) -> std::result::Result<usize, String> {
        let found = self.regions.iter().position(|region| region.name == *name);
        found.ok_or_else(|| format!("there is no memory region `{name}`"))
    }

    fn query(&self, property: Property, name: &Name) -> std::result::Result<u32, String> {
        let group = || {
            let found = self.layout.groups.iter().find(|group| group.name == *name);
            found.ok_or_else(|| format!("there is no section `{name}` before this line"))
        };
        Ok(match property {
            Property::Value => {
                self.symbol(name).ok_or_else(|| format!("`{name}` has no value before this line"))?
            }
            Property::Address => group()?.address,
            Property::LoadAddress => group()?.load_address.unwrap_or(group()?.address),
            Property::Size => group()?.size,
            Property::Origin => self.regions[self.find_region(name)?].origin,
            Property::Length => self.regions[self.find_region(name)?].length,
        })
    }

    fn symbol(&self, name: &Name) -> Option<u32> {
        let (group, value) = match (self.symbols.get(name), self.sections.globals.get(&**name)) {
            _ if *name == "." => match self.open_group() {
                Some(group) => (None, group.address.wrapping_add(group.size)),
                None => (None, self.regions[self.region].next),
            },
            (Some(&at), _) => (self.layout.provided[at].group, self.layout.provided[at].value),
            (_, Some(&Target::Constant(_, value))) => (None, value),
            (_, Some(&Target::Label(section, offset))) => {
                let placement = self.layout.placements[section]?;
                (Some(placement.hunk), placement.offset.wrapping_add(offset))
            }
            _ => return None,
        };
        Some(value.wrapping_add(group.map_or(0, |group| self.layout.groups[group].address)))
    }
}
