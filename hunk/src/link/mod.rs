//! The linker. Its output is vlink's, byte for byte, so the order of everything here is deliberate.
//!
//! 1. `resolve` picks the library members and finds what each field refers to.
//! 2. `entry` finds where the program starts, and `collect` drops unused sections, on request.
//! 3. `merge` groups the sections into hunks, or `script` lays them out at addresses.
//! 4. `relocate` joins each group's bytes and computes its fields.
//! 5. `output` adds symbols and source lines, and `map` describes the result.
//!
//! ```
//! use hunker_hunk::link::{self, Object, Options, Output, Placement};
//! use hunker_hunk::{Hunk, Kind, Unit};
//!
//! let unit = |code: &[u8]| Unit { name: "".into(), hunks: vec![Hunk::new("CODE", Kind::Code, code.into())] };
//! let (first, second) = (unit(&[0x4e, 0x71, 0x4e, 0x71]), unit(&[0x70, 0x00, 0x4e, 0x75]));
//! let objects = [Object::new("first.o", &first), Object::new("second.o", &second)];
//!
//! let linked = link::link(&objects, &Options::default()).unwrap();
//! assert_eq!(linked.placements[1], [Some(Placement { hunk: 0, offset: 4 })]);
//! assert!(matches!(linked.output, Output::Executable(program) if program.hunks[0].size == 8));
//! ```

mod collect;
mod entry;
mod error;
mod layout;
mod map;
mod merge;
mod options;
mod output;
mod provided;
mod relocate;
mod resolve;
mod script;
mod section;

pub use error::{LinkError, Site, Warning};
use layout::Layout;
pub use options::{Collect, Format, Merge, Options, Strip, parse_number};
pub use script::{Script, ScriptError};
use section::Sections;

use crate::write::{Dialect, Writer};
use crate::{Executable, Unit, WriteOptions};

/// One unit offered to the linker.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// The file that it came from, for messages.
    pub file: &'a str,
    /// Its contents.
    pub unit: &'a Unit,
    /// A library member, which is linked only if something uses one of its symbols.
    pub on_demand: bool,
}

impl<'a> Object<'a> {
    /// An object that is always linked.
    pub fn new(file: &'a str, unit: &'a Unit) -> Self {
        Self { file, unit, on_demand: false }
    }
}

/// Where an input hunk landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The index of the output hunk.
    pub hunk: usize,
    /// The offset of the input's first byte in it.
    pub offset: u32,
}

/// What was linked, by [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// A program.
    Executable(Executable),
    /// An object for another link.
    Object(Unit),
    /// Bytes for a fixed address.
    Raw(Vec<u8>),
}

/// The result of a link.
#[derive(Clone, Debug)]
pub struct Linked {
    /// What was linked.
    pub output: Output,
    /// By object and then by hunk. `None` for a hunk that was left out.
    pub placements: Vec<Vec<Option<Placement>>>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
    /// Sections and symbols with their addresses, if [`Options::map`] asked.
    pub map: Option<String>,
}

impl Output {
    /// The file's bytes. Short relocations need Kickstart 2.0.
    pub fn into_bytes(self, short_relocations: bool) -> Vec<u8> {
        let writer =
            Writer::new(WriteOptions { short_relocations, ..WriteOptions::default() }, Dialect::Vlink);
        match self {
            Self::Executable(executable) => writer.executable(&executable),
            Self::Object(unit) => writer.unit(&unit),
            Self::Raw(bytes) => bytes,
        }
    }
}

/// Links the objects in order. Fails with every error of the first stage that finds any.
pub fn link(objects: &[Object], options: &Options) -> Result<Linked, Vec<LinkError>> {
    let mut sections = resolve::resolve(objects, options)?;
    let entry = entry::find(&sections, options).map_err(|error| vec![error])?;
    collect::collect(&mut sections, entry, options).map_err(|error| vec![error])?;
    let mut warnings = Vec::new();
    let layout = lay_out(&sections, options, &mut warnings).map_err(|error| vec![error])?;
    let hunks = relocate::relocate(&sections, &layout, options)?;
    entry::check(&sections, &layout, entry, options, &mut warnings).map_err(|error| vec![error])?;

    let mut placements: Vec<_> = objects.iter().map(|object| vec![None; object.unit.hunks.len()]).collect();
    for (section, &placement) in sections.list.iter().zip(&layout.placements) {
        if let Some(index) = section.index {
            placements[section.object][index] = placement;
        }
    }
    let map = options.map.then(|| map::Map { sections: &sections, layout: &layout }.to_string());
    let output = output::output(hunks, &sections, &layout, options).map_err(|error| vec![error])?;
    Ok(Linked { output, placements, warnings, map })
}

fn lay_out(sections: &Sections, options: &Options, warnings: &mut Vec<Warning>) -> Result<Layout, LinkError> {
    match &options.format {
        Format::Raw(script) => script.lay_out(sections, options.start, warnings),
        Format::Object { .. } => merge::merge(sections, options),
        Format::Executable => {
            let mut layout = merge::merge(sections, options)?;
            provided::provide(&mut layout, sections);
            Ok(layout)
        }
    }
}
