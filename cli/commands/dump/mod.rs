//! `hunker dump`: a hunk file as source text, with its structure in comments.

mod items;
mod labels;
mod source;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use hunker_assembler::isa::Cpus;
use hunker_hunk::{DefinitionKind, File, Hunk, Name, Unit};

pub use items::{Content, Item};
pub use source::Disassembly;

use crate::failure::{Failure, Outcome};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// An executable, an object file or a library
    file: PathBuf,
    /// Show only the hunks, with their symbols and relocations
    #[arg(short, long)]
    summary: bool,
    #[command(flatten)]
    machine: Machine,
}

/// Which instructions to recognise.
#[derive(clap::Args)]
pub struct Machine {
    /// The CPU to disassemble for; repeat it to add 68881 or 68851
    #[arg(short = 'm', long = "cpu", value_name = "CPU", value_parser = cpu)]
    cpus: Vec<Cpus>,
}

impl Machine {
    pub fn cpus(&self) -> Cpus {
        self.cpus.iter().fold(Cpus::M68000, |so_far, &chosen| so_far.choose(chosen))
    }
}

fn cpu(name: &str) -> Result<Cpus, &'static str> {
    Cpus::named(name.as_bytes()).ok_or("use 68000, 68010, 68020, 68030, 68040, 68060, 68881 or 68851")
}

/// What a hunk file is, and its units. An executable is one unit with no name.
pub struct Contents {
    pub kind: &'static str,
    pub units: Vec<Unit>,
}

impl Contents {
    pub fn read(path: &Path, bytes: &[u8]) -> Outcome<Self> {
        let file = hunker_hunk::read(bytes);
        let (kind, units) = match file
            .map_err(|error| Failure::input("hunk", format_args!("`{}`: {error}", path.display())))?
        {
            File::Executable(program) => {
                ("an executable", vec![Unit { name: Name::default(), hunks: program.hunks }])
            }
            File::Units(units) if units.len() == 1 => ("an object file", units),
            File::Units(units) => ("a library", units),
            File::Library(units) => ("an indexed library", units),
        };
        Ok(Self { kind, units })
    }
}

pub fn run(args: Args) -> Outcome {
    let Contents { kind, units } = Contents::read(&args.file, &files::read(&args.file)?)?;
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "; {} is {kind}", args.file.display().to_string().escape_debug())?;
    for unit in &units {
        if !unit.name.is_empty() {
            writeln!(out, ";\n; unit {}", printable(&unit.name))?;
        }
        for (index, hunk) in unit.hunks.iter().enumerate() {
            describe(&mut out, index, hunk)?;
            list_symbols(&mut out, hunk)?;
            list_relocations(&mut out, hunk, args.summary)?;
        }
        if !args.summary {
            Disassembly::of(&unit.hunks, args.machine.cpus()).write(&mut out)?;
        }
    }
    Ok(out.flush()?)
}

/// A name that cannot break out of its line.
pub fn printable(name: &Name) -> String {
    name.to_string().escape_debug().to_string()
}

fn describe(out: &mut impl Write, index: usize, hunk: &Hunk) -> io::Result<()> {
    let name = if hunk.name.is_empty() { String::new() } else { format!(" \"{}\"", printable(&hunk.name)) };
    writeln!(out, ";\n; hunk {index}{name}: {}, {} memory, {} bytes", hunk.kind, hunk.memory, hunk.size)?;
    for table in hunk.line_tables() {
        writeln!(out, ";   {} source lines of {}", table.lines.len(), printable(&table.file))?;
    }
    Ok(())
}

fn list_symbols(out: &mut impl Write, hunk: &Hunk) -> io::Result<()> {
    for symbol in &hunk.symbols {
        writeln!(out, ";   symbol  ${:06x}  {}", symbol.offset, printable(&symbol.name))?;
    }
    for definition in &hunk.definitions {
        let remark = match definition.kind {
            DefinitionKind::Label => "",
            DefinitionKind::Absolute => " (a constant)",
            DefinitionKind::Common => " (the size of a common block)",
        };
        writeln!(out, ";   export  ${:06x}  {}{remark}", definition.value, printable(&definition.name))?;
    }
    Ok(())
}

/// One line for each kind and target. The offsets are left out where the disassembly shows them.
fn list_relocations(out: &mut impl Write, hunk: &Hunk, with_offsets: bool) -> io::Result<()> {
    let mut relocations = hunk.relocations.clone();
    relocations.sort_by_key(|it| (it.target, it.kind, it.offset));
    let groups = relocations.chunk_by(|a, b| (a.target, a.kind) == (b.target, b.kind)).map(|group| {
        (group[0].kind, format!("hunk {}", group[0].target), group.iter().map(|it| it.offset).collect())
    });
    let imports = hunk
        .references
        .iter()
        .map(|it| (it.kind, format!("import {}", printable(&it.name)), it.offsets.clone()));
    for (kind, target, offsets) in groups.chain(imports) {
        let offsets: Vec<u32> = offsets;
        writeln!(out, ";   {} x {kind} relocation to {target}", offsets.len())?;
        for row in offsets.chunks(8).filter(|_| with_offsets) {
            writeln!(out, ";    {}", row.iter().map(|offset| format!(" ${offset:06x}")).collect::<String>())?;
        }
    }
    Ok(())
}
