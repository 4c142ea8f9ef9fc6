//! Why a link failed, and what the user should know of one that did not.

use std::fmt;

use super::ScriptError;
use crate::{MAX_SIZE, Name, RelocationKind};

/// How many errors one stage reports.
pub const MOST_ERRORS: usize = 100;

/// A place in an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The file, and for a library its member.
    pub object: String,
    /// The section's name.
    pub section: Name,
    /// The offset in it. A constant has none.
    pub offset: Option<u32>,
    /// The nearest label at or before the offset, and the distance from it.
    pub label: Option<(Name, u32)>,
    /// The source file and line, where the object has them.
    pub line: Option<(Name, u32)>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.object)?;
        if let Some(offset) = self.offset {
            write!(f, " at {}+${offset:x}", self.section)?;
        }
        if let Some((label, distance @ 1..)) = &self.label {
            write!(f, " ({label}+${distance:x})")?;
        }
        self.line.iter().try_for_each(|(file, line)| write!(f, ", from {file}:{line}"))
    }
}

/// Why a link failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum LinkError {
    #[error("`{name}` is not defined")]
    Undefined { name: Name, uses: Vec<Site>, count: usize, nearest: Option<Name>, private_to: Option<String> },
    #[error("`{name}` is defined twice")]
    Duplicate { name: Name, sites: Box<[Site; 2]> },
    #[error("the {kind} value {value} for {target} does not fit its field")]
    OutOfRange { site: Box<Site>, kind: RelocationKind, target: String, value: i32 },
    #[error(
        "a {kind} field cannot refer to {target}, whose address is not known until the program is loaded"
    )]
    Unrelocatable { site: Box<Site>, kind: RelocationKind, target: String },
    #[error("{target} cannot share a hunk with the other small data, because of its name or its memory")]
    SplitSmallData { site: Box<Site>, target: String },
    #[error("{target} is in a section that the linker script does not place")]
    Unplaced { site: Box<Site>, target: String },
    #[error(
        "the entry point `{name}` is not at the start of the first hunk, where AmigaDOS starts a program"
    )]
    Entry { name: Name, site: Box<Site> },
    #[error("the entry point `{name}` is not an exported label")]
    NoEntry { name: Name, nearest: Option<Name> },
    #[error("unused sections cannot be found without an entry point or a code section")]
    NoRoot,
    #[error("there is nothing to link: libraries give only what an object file asks for")]
    NoObjects,
    #[error("sections `{0}` and `{1}` overlap at ${2:x}")]
    Overlap(Name, Name, u32),
    #[error("the output would be larger than {} MB", MAX_SIZE >> 20)]
    TooLarge,
    #[error(transparent)]
    Script(#[from] ScriptError),
}

impl LinkError {
    /// The diagnostic's name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Undefined { .. } => "undefined-symbol",
            Self::Duplicate { .. } => "duplicate-symbol",
            Self::OutOfRange { .. } => "out-of-range",
            Self::Unrelocatable { .. } | Self::SplitSmallData { .. } => "relocation",
            Self::Unplaced { .. } => "unplaced-section",
            Self::Entry { .. } | Self::NoEntry { .. } | Self::NoRoot => "entry-point",
            Self::NoObjects => "no-objects",
            Self::Overlap(..) => "overlap",
            Self::TooLarge => "too-large",
            Self::Script(_) => "linker-script",
        }
    }

    /// The places involved, each with its part in the error.
    pub fn sites(&self) -> Vec<(&'static str, &Site)> {
        match self {
            Self::Undefined { uses, .. } => uses.iter().map(|site| ("used", site)).collect(),
            Self::Duplicate { sites, .. } => vec![("defined again", &sites[1]), ("first defined", &sites[0])],
            Self::OutOfRange { site, .. }
            | Self::Unrelocatable { site, .. }
            | Self::SplitSmallData { site, .. }
            | Self::Unplaced { site, .. } => {
                vec![("used", site)]
            }
            Self::Entry { site, .. } => vec![("defined", site)],
            _ => Vec::new(),
        }
    }

    /// How to mend it, and whatever else is known.
    pub fn notes(&self) -> Vec<String> {
        let suggest = |nearest: &Option<Name>| nearest.as_ref().map(|name| format!("did you mean `{name}`?"));
        let notes = match self {
            Self::Undefined { name, uses, count, nearest, private_to } => [
                (*count > uses.len()).then(|| format!("it is used in {count} places")),
                private_to
                    .as_ref()
                    .map(|object| {
                        format!("{object} has this label but does not export it: add `xdef {name}`")
                    })
                    .or_else(|| suggest(nearest)),
            ],
            Self::NoEntry { nearest, .. } => [suggest(nearest), None],
            Self::Unrelocatable { kind: RelocationKind::Relative8 | RelocationKind::Relative16, .. } => {
                [Some("give both sections one name, link with `-mrel`, or use a 32-bit address".into()), None]
            }
            Self::Entry { .. } => [
                Some("put its object first and the label first in its code, or jump to it from there".into()),
                None,
            ],
            _ => [None, None],
        };
        notes.into_iter().flatten().collect()
    }
}

/// What the user should know of a link that succeeded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    /// No pattern of the script matches a section.
    #[error("section `{section}` of {object} is left out, as the linker script does not place it")]
    Unplaced {
        /// The file.
        object: String,
        /// The section's name.
        section: Name,
    },
    /// The conventional entry symbol is not where the program starts.
    #[error("`_start` is not at the start of the first hunk, where AmigaDOS starts a program")]
    Start,
    /// The program would run data.
    #[error("the first hunk, where AmigaDOS starts a program, is not code")]
    NoCode,
}

impl Warning {
    /// The diagnostic's name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unplaced { .. } => "unplaced-section",
            Self::Start | Self::NoCode => "entry-point",
        }
    }
}
