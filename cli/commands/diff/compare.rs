//! Finding the differences between two hunk files, causes first.

use std::collections::BTreeSet;
use std::fmt::Display;

use hunker_assembler::isa::Cpus;
use hunker_hunk::{Hunk, Unit};

use crate::commands::dump::{Content, Contents, Disassembly, Item, printable};

/// One thing that is not the same.
pub struct Difference {
    pub subject: String,
    /// What each file has.
    pub sides: [String; 2],
    /// The hunk and the offset in the first file, if it is about bytes.
    pub place: Option<(u32, u32)>,
}

impl Difference {
    /// For files that hold the same things, but store them in another way or order.
    pub fn of_encoding(files: [&[u8]; 2]) -> Self {
        let offset = files[0].iter().zip(files[1]).take_while(|(a, b)| a == b).count() & !3;
        let shown = |bytes: &[u8]| match bytes.get(offset..).unwrap_or_default() {
            [] => "the end of the file".to_owned(),
            rest => rest.iter().take(8).map(|byte| format!("{byte:02x}")).collect(),
        };
        let subject = format!("the contents are the same, but stored differently from byte {offset}");
        Self { subject, sides: files.map(shown), place: None }
    }
}

pub struct Comparison {
    found: Vec<Difference>,
    most: usize,
    cpus: Cpus,
}

impl Comparison {
    /// The first differences, and no more than `most`.
    pub fn of(files: [&Contents; 2], cpus: Cpus, most: usize) -> Vec<Difference> {
        let mut comparison = Self { found: Vec::new(), most, cpus };
        comparison.check("the kind of file", files.map(|file| file.kind));
        comparison.check("the number of units", files.map(|file| file.units.len()));
        for (index, (first, second)) in files[0].units.iter().zip(&files[1].units).enumerate() {
            let unit = if files[0].units.len() > 1 { format!("unit {index}, ") } else { String::new() };
            if first != second {
                comparison.units(&unit, [first, second]);
            }
        }
        comparison.found
    }

    fn units(&mut self, unit: &str, units: [&Unit; 2]) {
        self.check(&format!("{unit}the unit's name"), units.map(|it| printable(&it.name)));
        self.check(&format!("{unit}the number of hunks"), units.map(|it| it.hunks.len()));
        let [first, second] = units.map(|it| Disassembly::of(&it.hunks, self.cpus));
        let pairs = || units[0].hunks.iter().zip(&units[1].hunks).map(<[&Hunk; 2]>::from).enumerate();
        // One changed length moves every later label, so addresses count only if nothing else differs.
        for (index, hunks) in pairs() {
            self.headers(&format!("{unit}hunk {index}"), hunks);
            self.items(unit, index, [&first, &second], true);
        }
        let has_cause = self.found.iter().any(|difference| difference.place.is_some());
        for (index, hunks) in pairs() {
            self.check(&format!("{unit}hunk {index}: its size"), hunks.map(|it| it.size));
            if !has_cause {
                self.items(unit, index, [&first, &second], false);
                self.tables(&format!("{unit}hunk {index}"), hunks);
            }
        }
    }

    fn headers(&mut self, hunk: &str, hunks: [&Hunk; 2]) {
        self.check(&format!("{hunk}: its name"), hunks.map(|it| printable(&it.name)));
        self.check(&format!("{hunk}: its kind"), hunks.map(|it| it.kind));
        self.check(&format!("{hunk}: its memory"), hunks.map(|it| it.memory));
    }

    /// Walks both hunks in step, until they no longer line up.
    fn items(&mut self, unit: &str, index: usize, both: [&Disassembly; 2], ignore_addresses: bool) {
        let sections = both.map(|disassembly| &disassembly.sections[index]);
        if sections[0].hunk.data == sections[1].hunk.data {
            return;
        }
        for (first, second) in sections[0].items.iter().zip(&sections[1].items) {
            let items = [first, second];
            let is_same = sections[0].bytes(first) == sections[1].bytes(second)
                && first.range.len() == second.range.len();
            if is_same || ignore_addresses && sections[0].shape(first) == sections[1].shape(second) {
                continue;
            }
            let offset = first.range.start;
            let hunk = sections[0].hunk;
            let symbol = sections[0].labels.by_symbol(offset as i32).map(|place| format!(" ({place})"));
            let line = hunk.source_line(offset).map(|(file, line)| format!(", {}:{line}", printable(file)));
            let subject = format!(
                "{unit}hunk {index}, ${offset:06x}{}{}",
                symbol.unwrap_or_default(),
                line.unwrap_or_default()
            );
            let sides =
                [0, 1].map(|side| match (both[side].text(sections[side], items[side]), items[side]) {
                    (text, item @ Item { content: Content::Instruction(_) | Content::Field, .. }) => {
                        format!("{text:32}; {}", sections[side].hex(item))
                    }
                    (text, _) => text,
                });
            let same_bytes = sections[0]
                .bytes(first)
                .iter()
                .zip(sections[1].bytes(second))
                .take_while(|(a, b)| a == b)
                .count();
            let within = (same_bytes as u32).min(first.range.len() as u32 - 1);
            self.add(Difference { subject, sides, place: Some((index as u32, offset + within)) });
            if first.range.len() != second.range.len() || self.found.len() == self.most {
                return;
            }
        }
    }

    fn tables(&mut self, hunk: &str, hunks: [&Hunk; 2]) {
        let symbols = |it: &Hunk| it.symbols.iter().map(|it| (it.offset, printable(&it.name))).collect();
        let exports = |it: &Hunk| it.definitions.iter().map(|it| (it.value, printable(&it.name))).collect();
        let relocations = |it: &Hunk| {
            it.relocations
                .iter()
                .map(|it| (it.offset, format!("{} to hunk {}", it.kind, it.target)))
                .collect()
        };
        let imports = |it: &Hunk| {
            let sites = it
                .references
                .iter()
                .flat_map(|import| import.offsets.iter().map(move |&offset| (offset, import)));
            sites
                .map(|(offset, import)| (offset, format!("{} to {}", import.kind, printable(&import.name))))
                .collect()
        };
        let lines = |it: &Hunk| {
            let lines = it.line_tables().flat_map(|table| table.lines.iter().map(move |line| (table, line)));
            lines
                .map(|(table, line)| (line.offset, format!("{}:{}", printable(&table.file), line.number)))
                .collect()
        };
        self.first_odd_one(&format!("{hunk}: its symbols"), hunks.map(symbols));
        self.first_odd_one(&format!("{hunk}: its exports"), hunks.map(exports));
        self.first_odd_one(&format!("{hunk}: its relocations"), hunks.map(relocations));
        self.first_odd_one(&format!("{hunk}: its imports"), hunks.map(imports));
        self.first_odd_one(&format!("{hunk}: its source lines"), hunks.map(lines));
    }

    /// Shows the first entry of each table that the other lacks.
    fn first_odd_one(&mut self, subject: &str, [first, second]: [BTreeSet<(u32, String)>; 2]) {
        let odd = [first.difference(&second).next(), second.difference(&first).next()];
        self.check(
            subject,
            odd.map(|entry| {
                entry.map_or("nothing".into(), |(offset, what)| format!("{what} at ${offset:06x}"))
            }),
        );
    }

    fn check<T: PartialEq + Display>(&mut self, subject: &str, sides: [T; 2]) {
        if sides[0] != sides[1] {
            self.add(Difference {
                subject: subject.into(),
                sides: sides.map(|side| side.to_string()),
                place: None,
            });
        }
    }

    fn add(&mut self, difference: Difference) {
        if self.found.len() < self.most {
            self.found.push(difference);
        }
    }
}
