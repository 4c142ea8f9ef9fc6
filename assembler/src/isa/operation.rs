//! An instruction with its form chosen and its operands evaluated: what optimisations rewrite, the
//! encoder writes and the decoder gives back.

use smallvec::SmallVec;

use super::cpus::Cpus;
use super::form::{Form, Slot};
use super::mnemonic::{Mnemonic, Variant};
use super::operand::{Indexed, Mode, Operand, Operands, Size, Width};
use super::register::RegisterList;
use crate::expr::Value;

#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub variant: &'static Variant,
    pub size: Size,
    pub operands: Operands<Value>,
}

impl Operation {
    /// The operation that this source would give, if one of the CPUs has it.
    pub fn new(name: &str, size: Option<Size>, operands: &[Operand<Value>], cpus: Cpus) -> Option<Self> {
        let operands: Operands<Value> = operands.iter().copied().collect();
        let (variant, size) = Mnemonic::find(name.as_bytes())?.select(size, &modes_of(&operands), cpus)?;
        Some(Self { variant, size, operands })
    }

    #[inline]
    pub fn form(&self) -> &'static Form {
        self.variant.form
    }

    pub fn name(&self) -> &'static str {
        self.variant.mnemonic.name()
    }

    /// Its length in bytes, once every width is chosen.
    #[inline]
    pub fn length(&self) -> u8 {
        let extensions = self.form().slots.iter().zip(&self.operands).map(|(slot, operand)| match slot {
            Slot::Ea(_) => self.extension_length(operand.mode),
            Slot::Destination => self.size.bytes() & !1,
            _ => 0,
        });
        2 * self.form().words + extensions.sum::<u8>()
    }

    pub fn immediate_length(&self) -> u8 {
        immediate_length(self.size, self.operands.last().map(|last| last.mode))
    }

    #[inline]
    fn extension_length(&self, mode: Mode) -> u8 {
        match mode {
            Mode::Displaced(..) | Mode::Indexed(Indexed { width: Width::Byte, .. }) => 2,
            Mode::Indexed(indexed) => 2 + indexed.width.bytes() + indexed.outer_width.bytes(),
            Mode::Absolute(width) => width.bytes(),
            Mode::Immediate => self.immediate_length(),
            _ => 0,
        }
    }
}

#[inline]
pub(crate) fn modes_of<V>(operands: &[Operand<V>]) -> SmallVec<Mode, 4> {
    operands.iter().map(|operand| operand.mode).collect()
}

/// The bytes that an immediate takes. One that fills control registers has a long for each.
pub(super) fn immediate_length(size: Size, last_operand: Option<Mode>) -> u8 {
    match last_operand {
        Some(Mode::List(RegisterList::Control(mask))) => 4 * mask.count_ones() as u8,
        _ => size.bytes().max(2),
    }
}
