//! The processors and coprocessors.

use std::fmt;

/// A set of processors and coprocessors. The bits are those of vasm's `__VASM` symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpus(u8);

impl Cpus {
    /// The Amiga 500's CPU.
    pub const M68000: Self = Self(1 << 0);
    /// The 68010.
    pub const M68010: Self = Self(1 << 1);
    /// The 68020.
    pub const M68020: Self = Self(1 << 2);
    /// The 68030, with its MMU.
    pub const M68030: Self = Self(1 << 3);
    /// The 68040, with its FPU and MMU.
    pub const M68040: Self = Self(1 << 4);
    /// The 68060, with its FPU and MMU.
    pub const M68060: Self = Self(1 << 5);
    /// The 68881 or 68882 FPU.
    pub const M68881: Self = Self(1 << 6);
    /// The 68851 MMU.
    pub const M68851: Self = Self(1 << 7);
    /// Every processor and coprocessor.
    pub const EVERY: Self = Self(u8::MAX);

    pub(crate) const FROM_68040: Self = Self::M68040.and(Self::M68060);
    pub(crate) const FROM_68020: Self = Self::FROM_68040.and(Self::M68020).and(Self::M68030);
    pub(crate) const FROM_68010: Self = Self::FROM_68020.and(Self::M68010);
    pub(crate) const FROM_68000: Self = Self::FROM_68010.and(Self::M68000);

    /// The name of each bit, and then other names.
    const NAMES: [(&str, Self); 11] = [
        ("68000", Self::M68000),
        ("68010", Self::M68010),
        ("68020", Self::M68020),
        ("68030", Self::M68030),
        ("68040", Self::M68040),
        ("68060", Self::M68060),
        ("68881", Self::M68881),
        ("68851", Self::M68851),
        ("68008", Self::M68000),
        ("68882", Self::M68881),
        ("68020up", Self::FROM_68020),
    ];

    /// The one with this number, such as `68020`.
    pub fn named(name: &[u8]) -> Option<Self> {
        Self::NAMES
            .iter()
            .find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes()))
            .map(|&(_, cpus)| cpus)
    }

    /// These, with another CPU in place of theirs, or with a coprocessor added.
    pub fn choose(self, chosen: Self) -> Self {
        if chosen.meets(Self::FROM_68000) { self.without(Self::FROM_68000) } else { self }.and(chosen)
    }

    /// Those that are in either set.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any is in both sets.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The number of the one to suggest, such as `68020`: the oldest, or a coprocessor if that
    /// will do.
    pub fn first(self) -> &'static str {
        let wanted = if self.meets(Self::M68881) { Self::M68881 } else { self };
        wanted.names().next().unwrap_or_default()
    }

    pub(crate) fn bits(self) -> u8 {
        self.0
    }

    /// Its members, one by one.
    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        (0..u8::BITS).map(|bit| Self(1 << bit)).filter(move |&cpu| self.meets(cpu))
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The number of each, such as `68020`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMES.into_iter().take(8).filter(move |&(_, cpu)| self.meets(cpu)).map(|(name, _)| name)
    }
}

/// Reads as `68020 or later`, or as `68030 or 68851`.
impl fmt::Display for Cpus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if [Self::FROM_68000, Self::FROM_68010, Self::FROM_68020, Self::FROM_68040].contains(self) {
            return write!(f, "{} or later", self.first());
        }
        f.write_str(&self.names().collect::<Vec<_>>().join(" or "))
    }
}
