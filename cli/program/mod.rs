//! A program in the machine's memory, with all that is known of its source.

mod build;
mod debug_info;
mod source_map;
mod spec;
mod symbols;

use std::ops::Range;
use std::path::PathBuf;

pub use build::BuildLog;
use hunker_emu::Machine;
use hunker_emu::os::Launch;
use hunker_hunk::Executable;
pub use source_map::{Content, SourceMap, Statement};
pub use spec::{Setup, Spec, mark_assembler_flags};
pub use symbols::{Label, Symbols};

use crate::failure::{Failure, Outcome};
use crate::host::Folder;

pub struct Program {
    pub executable: Executable,
    /// Where each of the executable's hunks was loaded.
    pub hunks: Vec<Range<u32>>,
    pub symbols: Symbols,
    pub sources: SourceMap,
    /// Every file that was read to build it.
    pub inputs: Vec<PathBuf>,
}

impl Program {
    /// Builds the program, and gives it with a machine that stands at its first instruction.
    pub fn load(setup: &Setup, log: &mut BuildLog) -> Outcome<(Self, Machine)> {
        let build = setup.spec.build(log)?;
        let main_file = &log.inputs[0];
        let launch = Launch {
            arguments: setup.arguments.clone().unwrap_or_default(),
            files: Folder::beside(&log.inputs, setup.writable),
        };
        let machine = Machine::new(&build.executable, launch, setup.ram()).map_err(|error| {
            Failure::input("load", format_args!("cannot load `{}`: {error}", main_file.display()))
        })?;
        let hunks = machine.os().hunks().to_vec();
        let (symbols, sources) = build.debug_info.at(&hunks);
        Ok((
            Self { executable: build.executable, hunks, symbols, sources, inputs: log.inputs.clone() },
            machine,
        ))
    }

    /// The nearest label that is not local, at or before `address` in the same hunk.
    pub fn label_before(&self, address: u32) -> Option<&Label> {
        let hunk = self.hunks.iter().find(|hunk| hunk.contains(&address))?;
        let mut labels = self.symbols.before(address).take_while(|label| label.address >= hunk.start);
        labels.find(|label| !label.is_local())
    }

    /// As `label`, `label+12` or `$c01234`.
    pub fn describe(&self, address: u32) -> String {
        match self.label_before(address) {
            Some(label) if label.address == address => label.name.clone(),
            Some(label) => format!("{}+{}", label.name, address - label.address),
            None => format!("${address:06x}"),
        }
    }

    /// As `label+12 (file:line)`, with as much of that as is known.
    pub fn locate(&self, address: u32) -> String {
        match self.sources.at(address) {
            Some(statement) => format!("{} ({})", self.describe(address), self.sources.name(statement.span)),
            None => self.describe(address),
        }
    }
}
