//! Choosing the length of branches and jumps.
//!
//! A pass sees labels ahead where the last pass left them, when this branch had its last length.
//! vasm's choice rests on that length, and moves one step at a time. Other algorithms settle on
//! other bytes, so this one takes the same steps.

use smallvec::smallvec;

use super::{Context, Effect, Sequence, fits_byte, fits_word, then};
use crate::expr::{Address, Base, Value};
use crate::isa::form::Slot;
use crate::isa::operand::{Mode, Operand, Pointer, Width};
use crate::isa::operation::Operation;
use crate::isa::target::Switch;
use crate::isa::{Cpus, Problem, Register, Size, Translation};

/// The condition codes of `bra` and `bsr`.
const ALWAYS: u8 = 0;
const CALL: u8 = 1;

/// How far a branch must reach.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// To the next instruction, so it can go.
    Nowhere,
    Short,
    Word,
    Far,
}

impl Context<'_> {
    /// What a branch or a jump becomes, if the operation is one and can change.
    #[inline]
    pub(super) fn branch(&self, operation: &Operation, warnings: &mut Vec<Problem>) -> Option<Sequence> {
        let &[Operand { mode: Mode::Absolute(width), value, .. }] = &operation.operands[..] else {
            return None;
        };
        let is_coprocessor = operation.form().size_field.width > 0;
        match (operation.form().slots, operation.name()) {
            ([Slot::Destination], _) if is_coprocessor => self.coprocessor_branch(operation, value),
            ([Slot::Destination], _) => self.relax(operation, value, warnings),
            (_, "jmp") if width == Width::Auto => self.shorten_jump(operation, "bra", value, warnings),
            (_, "jsr") if width == Width::Auto => self.shorten_jump(operation, "bsr", value, warnings),
            _ => None,
        }
    }

    fn relax(&self, branch: &Operation, to: Value, warnings: &mut Vec<Problem>) -> Option<Sequence> {
        let is_free = self.has(Switch::Branches) && (!self.sized || self.has(Switch::AllBranches));
        let is_call = branch.variant.code == CALL;
        let Some(distance) = self.local_distance(to) else {
            let is_external = matches!(to, Value::Address(Address { base: Base::External(_), .. }));
            return match is_external {
                false if self.has(Switch::BranchToJump) => self.jump(branch, to),
                true if is_free && self.has(Switch::BranchToJump) => {
                    self.resized(branch.name(), Reach::Word, to)
                }
                _ => None,
            };
        };
        if !is_free {
            if distance != 0 || branch.size != Size::Byte || is_call || !self.has(Switch::BranchToNop) {
                return None;
            }
            self.announce("", Effect::Translates(Translation::BranchToNop), warnings);
            return self.one(
                "lea",
                Size::Long,
                &[Mode::Indirect(6).into(), super::register(Register::Address(6))],
            );
        }
        let reach = self.reach(distance, is_call);
        if reach == Reach::Far && !self.is(Cpus::FROM_68020) {
            self.announce("", Effect::Translates(Translation::Jump), warnings);
            return self.jump(branch, to);
        }
        if matches!(reach, Reach::Nowhere | Reach::Short) {
            self.announce("bra label → bra.s label", Effect::Same, warnings);
        }
        self.resized(branch.name(), reach, to)
    }

    fn reach(&self, distance: i32, is_call: bool) -> Reach {
        let may_shrink = !self.history.restless;
        let may_vanish = may_shrink && !is_call;
        let Some(length) = self.history.length else { return Reach::Word };
        match length {
            0 if distance == -2 => Reach::Nowhere,
            0 => Reach::Short,
            2 if distance == 0 && may_vanish => Reach::Nowhere,
            2 if distance != 0 && fits_byte(distance) => Reach::Short,
            2 => Reach::Word,
            4 if distance == 2 && may_vanish => Reach::Nowhere,
            // A label ahead comes two bytes closer when this shrinks.
            4 if distance != 2 && (-128..=128).contains(&distance) && may_shrink => Reach::Short,
            4 if fits_word(distance) => Reach::Word,
            _ if fits_word(distance) && may_shrink => Reach::Word,
            _ => Reach::Far,
        }
    }

    /// The same for a jump, whose destination is within a word's reach.
    fn jump_reach(&self, distance: i32, is_call: bool) -> Reach {
        match (self.history.length, distance) {
            (_, 0) | (Some(4), 2) if is_call => Reach::Word,
            (_, 0) if self.history.restless => Reach::Word,
            (Some(0), _) | (_, 0) => Reach::Nowhere,
            _ if fits_byte(distance) && !self.history.restless => Reach::Short,
            _ => Reach::Word,
        }
    }

    fn coprocessor_branch(&self, branch: &Operation, to: Value) -> Option<Sequence> {
        let is_free = self.has(Switch::Branches) && (!self.sized || self.has(Switch::AllBranches));
        let distance = self.local_distance(to).filter(|_| is_free)?;
        self.resized(branch.name(), if fits_word(distance) { Reach::Word } else { Reach::Far }, to)
    }

    fn shorten_jump(
        &self,
        jump: &Operation,
        branch: &str,
        to: Value,
        warnings: &mut Vec<Problem>,
    ) -> Option<Sequence> {
        let Value::Address(address) = to else { return None };
        let sequence = if let Base::External(_) = address.base {
            if self.target.small_code {
                let near = Operand::new(Mode::Displaced(Pointer::Pc, Width::Word), to);
                smallvec![Operation { operands: smallvec![near], ..*jump }]
            } else if self.has(Switch::JumpToBranch) && !self.has(Switch::Kickstart1) {
                self.resized(branch, Reach::Far, to)?
            } else {
                return None;
            }
        } else {
            let is_short = self.has(Switch::ShortAddresses) && to.absolute().is_some_and(fits_word);
            let distance = self.distance(address.offset, 2);
            if address.base != self.here.base
                || is_short
                || !self.has(Switch::PcRelative)
                || !fits_word(distance)
            {
                return None;
            }
            self.resized(branch, self.jump_reach(distance, branch == "bsr"), to)?
        };
        self.announce("jmp label → bra label", Effect::Same, warnings);
        Some(sequence)
    }

    /// A branch as a jump. A conditional one becomes its opposite, which skips the jump.
    fn jump(&self, branch: &Operation, to: Value) -> Option<Sequence> {
        let code = branch.variant.code;
        let name = if code == CALL { "jsr" } else { "jmp" };
        let jump = smallvec![Operation::new(
            name,
            None,
            &[Operand::new(Mode::Absolute(Width::Long), to)],
            self.target.cpus
        )?];
        if code == ALWAYS || code == CALL {
            return Some(jump);
        }
        let (opposite, _) = branch.form().family.iter().find(|&&(_, other)| other == code ^ 1)?;
        let past = Value::Address(Address { offset: self.here.offset.wrapping_add(8), ..self.here });
        Some(then(self.resized(&format!("b{opposite}"), Reach::Short, past)?, jump))
    }

    fn resized(&self, name: &str, reach: Reach, to: Value) -> Option<Sequence> {
        let size = match reach {
            Reach::Nowhere => return Some(Sequence::new()),
            Reach::Short => Size::Byte,
            Reach::Word => Size::Word,
            Reach::Far => Size::Long,
        };
        self.one(name, size, &[Operand::new(Mode::Absolute(Width::Auto), to)])
    }

    /// The displacement to a destination, if that does not depend on where the program is loaded.
    #[inline]
    fn local_distance(&self, to: Value) -> Option<i32> {
        let is_local = match to {
            Value::Address(address) => address.base == self.here.base,
            _ => to.absolute().is_some() && matches!(self.here.base, Base::Fixed(_)),
        };
        let is_placed = to.absolute().is_some() && matches!(self.here.base, Base::Fixed(_));
        (is_local || is_placed).then(|| self.distance(to.number(), 2))
    }
}
