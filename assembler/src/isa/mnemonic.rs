//! The instruction table, indexed by name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cpus::Cpus;
use super::form::{Form, Slot};
use super::operand::{Mode, Modes, Size};
use super::register::Keyword;
use super::table;
use super::target::Target;

/// An instruction's name, without its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mnemonic(u16);

/// A form, for one member of its family.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variant {
    pub form: &'static Form,
    /// What goes in the form's family field.
    pub code: u8,
    /// Its proper name: `addi`, even where it was written `add`.
    pub mnemonic: Mnemonic,
}

/// A name in lower case, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key(u128);

/// A form's name for one member of its family.
fn name_parts<'a>(pattern: &'a str, member: &'a str) -> [&'a str; 3] {
    let (before, after) = pattern.split_once('*').unwrap_or((pattern, ""));
    [before, member, after]
}

impl Key {
    fn of_parts(parts: [&str; 3]) -> Self {
        Self::new(parts.iter().flat_map(|part| part.bytes()))
    }

    #[inline]
    fn new(letters: impl Iterator<Item = u8>) -> Self {
        Self(letters.fold(0, |key, letter| key << 8 | u128::from(letter.to_ascii_lowercase())))
    }
}

#[derive(Default)]
struct Entry {
    name: String,
    variants: SmallVec<Variant, 3>,
    /// Whether any form takes an FPU register.
    uses_fpu: bool,
    /// Whether any form takes a special register whose name is not reserved.
    uses_keywords: bool,
}

#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    by_name: FxHashMap<Key, Mnemonic>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index::default();
    for form in table::forms() {
        let uses_keywords =
            form.slots.iter().flat_map(|slot| slot.specials()).any(|it| !it.name.is_reserved());
        for &(member, code) in form.family {
            let mut proper = None;
            for pattern in form.names.split(' ') {
                let name = index.enter(pattern, member);
                let entry = &mut index.entries[name.number()];
                entry.variants.push(Variant { form, code, mnemonic: *proper.get_or_insert(name) });
                entry.uses_fpu |= form.coprocessor_field.width > 0;
                entry.uses_keywords |= uses_keywords;
            }
        }
    }
    index
});

impl Index {
    fn enter(&mut self, pattern: &str, member: &str) -> Mnemonic {
        let parts = name_parts(pattern, member);
        *self.by_name.entry(Key::of_parts(parts)).or_insert_with(|| {
            self.entries.push(Entry { name: parts.concat(), ..Entry::default() });
            Mnemonic(self.entries.len() as u16 - 1)
        })
    }
}

impl Variant {
    /// The member of a form's family that has this code.
    pub fn of(form: &'static Form, code: u8) -> Option<&'static Self> {
        let (member, _) = form.family.iter().find(|&&(_, known)| known == code)?;
        let mnemonic =
            INDEX.by_name.get(&Key::of_parts(name_parts(form.names.split(' ').next()?, member)))?;
        mnemonic.variants().iter().find(|variant| std::ptr::eq(variant.form, form))
    }
}

impl Mnemonic {
    /// Looks a name up, in any case and for any CPU.
    #[inline]
    pub fn find(name: &[u8]) -> Option<Self> {
        if name.len() > size_of::<Key>() {
            return None;
        }
        INDEX.by_name.get(&Key::new(name.iter().copied())).copied()
    }

    /// Every mnemonic with its name, in lower case.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        INDEX.entries.iter().zip(0..).map(|(entry, number)| (entry.name.as_str(), Self(number)))
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        &self.entry().name
    }

    /// Whether any form has operands. If none has, the rest of the line is a comment.
    pub fn takes_operands(self) -> bool {
        self.variants().iter().any(|variant| !variant.form.slots.is_empty())
    }

    /// Whether the target's CPU has any form of it.
    pub fn exists_on(self, target: &Target) -> bool {
        self.variants().iter().any(|variant| target.is(variant.form.cpus))
    }

    /// Its place among all mnemonics.
    pub(crate) fn number(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(crate) fn variants(self) -> &'static [Variant] {
        &self.entry().variants
    }

    /// Whether `fp0` and `fpcr` are registers in its operands, and not symbols.
    pub(crate) fn uses_fpu(self) -> bool {
        self.entry().uses_fpu
    }

    /// Whether its first operand can be an immediate of this size.
    pub(crate) fn takes_immediate(self, size: Size) -> bool {
        self.variants().iter().any(|Variant { form, .. }| {
            matches!(form.slots, [Slot::Ea(modes), ..] if modes.meets(Modes::IMMEDIATE))
                && form.size_code(size).is_some()
        })
    }

    /// Whether the name is a register in its operands, and not a symbol.
    pub(crate) fn knows(self, name: Keyword) -> bool {
        let mut slots = self.variants().iter().flat_map(|variant| variant.form.slots);
        name.is_reserved()
            || self.entry().uses_keywords
                && slots.any(|slot| slot.specials().iter().any(|special| special.name == name))
    }

    /// The first form that takes these operands at this size, or at its own if none is given.
    #[inline]
    pub(crate) fn select(
        self,
        size: Option<Size>,
        modes: &[Mode],
        cpus: Cpus,
    ) -> Option<(&'static Variant, Size)> {
        self.variants().iter().find_map(|variant| {
            let form = variant.form;
            if !(form.accepts(modes, cpus) && form.cpus.meets(cpus)) {
                return None;
            }
            let size = match size {
                Some(size) => form.size_code(size).and(Some(size))?,
                None => form.default_size(),
            };
            form.registers_hold(size, modes).then_some((variant, size))
        })
    }

    /// The CPUs that have a form for these operands, if any has.
    pub(crate) fn cpus_with(self, size: Option<Size>, modes: &[Mode]) -> Option<Cpus> {
        Cpus::EVERY.each().filter(|&cpu| self.select(size, modes, cpu).is_some()).reduce(Cpus::and)
    }

    #[inline]
    fn entry(self) -> &'static Entry {
        &INDEX.entries[self.number()]
    }
}
