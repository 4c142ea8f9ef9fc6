//! A program in the machine's memory, with all that is known of its source.

mod source_map;
mod symbols;

use std::ops::Range;
use std::path::PathBuf;

use hunker_hunk::Executable;
pub use source_map::{Content, Place, SourceFile, SourceMap, Statement};
pub use symbols::{Label, Symbols};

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
    /// The nearest label that is not local, at or before `address` in the same hunk.
    pub fn label_before(&self, address: u32) -> Option<&Label> {
        let hunk = self.hunks.iter().find(|hunk| hunk.contains(&address))?;
        self.symbols
            .before(address)
            .take_while(|label| label.address >= hunk.start)
            .find(|label| !label.is_local())
    }

    /// As `label`, `label+12` or `$c01234`.
    pub fn describe(&self, address: u32) -> String {
        match self.label_before(address) {
            Some(label) if label.address == address => label.name.clone(),
            Some(label) => format!("{}+{}", label.name, address - label.address),
            None => format!("${address:06x}"),
        }
    }
}
