//! Writing decoded instructions as source text.

use std::fmt;

use super::decode::{Disassembled, Site};
use super::form::Slot;
use super::mnemonic::Variant;
use super::operand::{Index, Indexed, Indirection, Mode, Operand, Pointer, Size, Width};
use super::register::Register;

/// Gives the text for a number that has a name, such as a label.
pub type Namer<'a> = dyn FnMut(&Site) -> Option<String> + 'a;

impl Disassembled {
    /// Its mnemonic with its size. The size is left out where there is only one.
    pub fn mnemonic(&self) -> String {
        let size_of = |variant: &Variant| variant.form.sizes.iter().map(|&(size, _)| size);
        let has_others =
            self.variant.mnemonic.variants().iter().flat_map(size_of).any(|size| size != self.size);
        match (self.variant.form.slots, self.size) {
            _ if !has_others || self.variant.form.sizes.is_empty() => self.name().into(),
            ([Slot::Destination], Size::Byte) => format!("{}.s", self.name()),
            (_, size) => format!("{}.{}", self.name(), size.letter()),
        }
    }

    /// Its source text, with a name for each number that `namer` has one for.
    pub fn text(&self, namer: &mut Namer) -> String {
        let mut operands = String::new();
        for operand in &self.operands {
            if !operands.is_empty() && !operand.mode.is_braced() {
                operands.push(',');
            }
            operands += &operand_text(operand, namer);
        }
        let mnemonic = self.mnemonic();
        if operands.is_empty() { mnemonic } else { format!("{mnemonic:7} {operands}") }
    }
}

impl fmt::Display for Disassembled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text(&mut |_| None))
    }
}

fn operand_text(operand: &Operand<Site>, namer: &mut Namer) -> String {
    let Operand { mode, value, second } = operand;
    let an = Register::Address;
    let bits =
        |register: Option<u8>, site: &Site| register.map_or(site.stored.to_string(), |dn| format!("d{dn}"));
    match *mode {
        Mode::Register(register) => register.to_string(),
        Mode::Keyword(name) => name.to_string(),
        Mode::List(list) => list.to_string(),
        Mode::Indirect(number) => format!("({})", an(number)),
        Mode::PostIncrement(number) => format!("({})+", an(number)),
        Mode::PreDecrement(number) => format!("-({})", an(number)),
        Mode::Displaced(pointer, _) => format!("{}({pointer})", signed(value, namer)),
        Mode::Indexed(indexed) => indexed_text(indexed, value, second, namer),
        Mode::Absolute(Width::Word) => {
            format!("{}.w", namer(value).unwrap_or_else(|| hex((value.stored as u32).into())))
        }
        Mode::Absolute(_) if value.target.is_some() => signed(value, namer),
        Mode::Absolute(_) => match namer(value) {
            Some(name) => name,
            None if i16::try_from(value.stored).is_ok() => format!("{}.l", unsigned(value)),
            None => unsigned(value),
        },
        Mode::Immediate if value.width == 0 && value.stored < 256 => format!("#{}", value.stored),
        Mode::Immediate => format!("#{}", namer(value).unwrap_or_else(|| unsigned(value))),
        Mode::Pair(first, second) => format!("{first}:{second}"),
        Mode::IndirectPair(first, second) => format!("({first}):({second})"),
        Mode::BitField(offset, width) => format!("{{{}:{}}}", bits(offset, value), bits(width, second)),
        Mode::Factor(Some(dn)) => format!("{{d{dn}}}"),
        Mode::Factor(None) => format!("{{#{}}}", value.stored),
    }
}

fn indexed_text(indexed: Indexed, value: &Site, outer: &Site, namer: &mut Namer) -> String {
    let Indexed { pointer, no_pointer, index, indirection, width, outer_width } = indexed;
    if width == Width::Byte {
        return format!("{}({pointer},{index})", signed(value, namer));
    }
    let mut sized = |site, width| match width {
        Width::Absent => None,
        _ => Some(format!("{}.{}", signed(site, namer), if width == Width::Word { 'w' } else { 'l' })),
    };
    let join = |parts: &[Option<String>]| parts.iter().flatten().cloned().collect::<Vec<_>>().join(",");
    let (base, outer) = (sized(value, width), sized(outer, outer_width));
    let pointer = Some(match pointer {
        Pointer::Address(number) if no_pointer => format!("za{number}"),
        Pointer::Pc if no_pointer => "zpc".into(),
        _ => pointer.to_string(),
    });
    // With no index at all, `(4.w,a0)` would be the 68000's mode.
    let index = (index != Index::NONE || indirection == Indirection::None).then(|| index.to_string());
    let bracketed = |parts: &[Option<String>]| Some(format!("[{}]", join(parts)));
    let parts = match indirection {
        Indirection::None => join(&[base, pointer, index]),
        Indirection::AfterIndex => join(&[bracketed(&[base, pointer, index]), outer]),
        Indirection::BeforeIndex => join(&[bracketed(&[base, pointer]), index, outer]),
    };
    format!("({parts})")
}

/// A displacement, or the address that it leads to.
fn signed(site: &Site, namer: &mut Namer) -> String {
    namer(site).unwrap_or_else(|| match site.target {
        Some(address) => format!("${address:x}"),
        None if site.stored < 0 => format!("-{}", hex(site.stored.unsigned_abs())),
        None => hex(site.stored.unsigned_abs()),
    })
}

fn unsigned(site: &Site) -> String {
    let bits = 8 * if site.width == 0 { 4 } else { site.width };
    let number = site.stored as u128 & ((1 << bits) - 1);
    // In a floating-point operand, only hexadecimal is read as bits.
    if number > 0 && site.width >= 4 { format!("${number:x}") } else { hex(number) }
}

fn hex(number: u128) -> String {
    if number < 10 { number.to_string() } else { format!("${number:x}") }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Address(number) => Register::Address(number).fmt(f),
            Self::Pc => f.write_str("pc"),
        }
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let zero = if self.suppressed { "z" } else { "" };
        let kind = if self.register < 8 { 'd' } else { 'a' };
        write!(f, "{zero}{kind}{}.{}", self.register & 7, if self.long { 'l' } else { 'w' })?;
        if self.shift > 0 { write!(f, "*{}", 1 << self.shift) } else { Ok(()) }
    }
}
