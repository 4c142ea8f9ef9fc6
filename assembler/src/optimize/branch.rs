//! Choosing the length of branches and jumps.
//!
//! A pass sees labels ahead where the last pass left them, when this branch had its last length.
//! vasm's choice rests on that length, and moves one step at a time. Other algorithms settle on
//! other bytes, so this one takes the same steps.

use smallvec::SmallVec;

use super::{Context, Effect, History, Sequence, fits_byte, fits_word, register, then};
use crate::expr::{Address, Base, Value};
use crate::isa::form::Slot;
use crate::isa::operand::{Mode, Operand, Pointer, Width};
use crate::isa::operation::Operation;
use crate::isa::target::Switch;
use crate::isa::{Cpus, Problem, Register, Size, Target, Translation, Variant};

/// The condition codes of `bra` and `bsr`.
const ALWAYS: u8 = 0;
const CALL: u8 = 1;

/// An instruction that goes to one address, and may do so in more than one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    /// `bra`, `bsr` or `bcc`, with its condition code.
    Branch(u8),
    /// `jmp` or `jsr`, with the code of the branch that does the same.
    Jump(u8),
    /// `fbcc` or `pbcc`.
    Coprocessor,
}

impl Transfer {
    #[inline]
    pub fn of<V>(variant: &Variant, operands: &[Operand<V>]) -> Option<Self> {
        let &[Operand { mode: Mode::Absolute(width), .. }] = operands else { return None };
        match (variant.form.slots, variant.mnemonic.name(), width) {
            ([Slot::Destination], ..) if variant.form.size_field.width > 0 => Some(Self::Coprocessor),
            ([Slot::Destination], ..) => Some(Self::Branch(variant.code)),
            (_, "jmp", Width::Auto) => Some(Self::Jump(ALWAYS)),
            (_, "jsr", Width::Auto) => Some(Self::Jump(CALL)),
            _ => None,
        }
    }
}

/// What a transfer becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// Nothing, since it leads to the next instruction.
    Gone,
    /// An instruction of the same length that does nothing, for the same reason.
    Idle,
    Branch(Size),
    /// `jmp label(pc)`
    NearJump,
    /// `jmp` or `jsr`, with the code of the branch that it stands for.
    Jump(u8),
    /// The same, to a fixed address that fits in a word.
    ShortJump(u8),
}

impl Route {
    #[inline]
    pub fn length(self) -> u8 {
        match self {
            Self::Gone => 0,
            Self::Idle | Self::Branch(Size::Byte) => 2,
            Self::NearJump | Self::ShortJump(_) | Self::Branch(Size::Word) => 4,
            Self::Branch(_) | Self::Jump(ALWAYS | CALL) => 6,
            Self::Jump(_) => 8,
        }
    }
}

const SHORT: Route = Route::Branch(Size::Byte);
const WORD: Route = Route::Branch(Size::Word);
const LONG: Route = Route::Branch(Size::Long);

/// Chooses the length of one branch or jump to a label in its own section.
#[derive(Clone, Copy, Debug)]
pub struct Relaxer {
    code: u8,
    is_jump: bool,
    has_long_branches: bool,
}

impl Relaxer {
    /// There is none if the target, or a size in the source, leaves no such choice.
    #[inline]
    pub(crate) fn of(transfer: Transfer, sized: bool, target: &Target) -> Option<Self> {
        let has_long_branches = target.is(Cpus::FROM_68020);
        match transfer {
            Transfer::Branch(code) if is_free(sized, target) => {
                Some(Self { code, is_jump: false, has_long_branches })
            }
            Transfer::Jump(code) if target.has(Switch::PcRelative) => {
                Some(Self { code, is_jump: true, has_long_branches })
            }
            _ => None,
        }
    }

    /// Its length, given its length in the last pass and how far the label is from its first byte.
    #[inline]
    pub fn length(self, last: u8, distance: i32) -> u8 {
        let history = History { length: Some(last), restless: 0 };
        self.route(history, distance.wrapping_sub(2)).unwrap_or(Route::Jump(ALWAYS)).length()
    }

    /// Nothing if it is a jump, and must stay one.
    #[inline]
    fn route(self, history: History, distance: i32) -> Option<Route> {
        if self.is_jump {
            fits_word(distance).then(|| self.shorten(history, distance))
        } else {
            Some(self.relax(history, distance))
        }
    }

    #[inline]
    fn relax(self, history: History, distance: i32) -> Route {
        let may_shrink = history.restless == 0;
        let may_vanish = may_shrink && self.code != CALL;
        let Some(length) = history.length else { return WORD };
        match length {
            0 if distance == -2 => Route::Gone,
            0 => SHORT,
            2 if distance == 0 && may_vanish => Route::Gone,
            2 if distance != 0 && fits_byte(distance) => SHORT,
            2 => WORD,
            4 if distance == 2 && may_vanish => Route::Gone,
            // A label ahead comes two bytes closer when this shrinks.
            4 if distance != 2 && (-128..=128).contains(&distance) && may_shrink => SHORT,
            _ if fits_word(distance) && (length == 4 || may_shrink) => WORD,
            _ if self.has_long_branches => LONG,
            _ => Route::Jump(self.code),
        }
    }

    #[inline]
    fn shorten(self, history: History, distance: i32) -> Route {
        // vasm lets a jump change for ever, and gives up. This one stops, long after any branch has.
        let may_shrink = history.restless < u8::MAX;
        match (history.length, distance) {
            (_, 0) | (Some(4), 2) if self.code == CALL => WORD,
            (_, 0) if !may_shrink => WORD,
            (Some(0), _) | (_, 0) => Route::Gone,
            _ if fits_byte(distance) && may_shrink => SHORT,
            _ => WORD,
        }
    }
}

/// Whether a branch's size is the assembler's to choose.
#[inline]
fn is_free(sized: bool, target: &Target) -> bool {
    target.has(Switch::Branches) && (!sized || target.has(Switch::AllBranches))
}

impl Context<'_> {
    /// How to get there, unless it is an ordinary operand's business or must stay as written.
    #[inline]
    pub fn route(&self, transfer: Transfer, size: Size, to: Value) -> Option<Route> {
        let is_free = is_free(self.sized, self.target);
        let relaxed =
            |distance| Relaxer::of(transfer, self.sized, self.target)?.route(self.history, distance);
        let is_external = matches!(to, Value::Address(Address { base: Base::External(_), .. }));
        match (transfer, self.local_distance(to)) {
            (Transfer::Branch(code), Some(distance)) if is_free => Some(match relaxed(distance)? {
                Route::Jump(ALWAYS | CALL) if self.is_short_address(to) => Route::ShortJump(code),
                route => route,
            }),
            (Transfer::Branch(code), Some(0))
                if size == Size::Byte && code != CALL && self.has(Switch::BranchToNop) =>
            {
                Some(Route::Idle)
            }
            (Transfer::Branch(code), None) if self.has(Switch::BranchToJump) && !is_external => {
                Some(Route::Jump(code))
            }
            (Transfer::Branch(_), None) if self.has(Switch::Phxass) && is_free => Some(WORD),
            (Transfer::Coprocessor, Some(distance)) if is_free => {
                Some(if fits_word(distance) { WORD } else { LONG })
            }
            (Transfer::Branch(_) | Transfer::Coprocessor, _) => Some(Route::Branch(size)),
            (Transfer::Jump(_), _) if is_external && self.target.small_code => Some(Route::NearJump),
            (Transfer::Jump(_), _) if is_external => {
                let may_branch = self.has(Switch::JumpToBranch) && !self.has(Switch::Kickstart1);
                (may_branch && self.is(Cpus::FROM_68020)).then_some(LONG)
            }
            (Transfer::Jump(_), distance) => {
                let is_label = matches!(to, Value::Address(address) if address.base == self.here.base);
                relaxed(distance.filter(|_| is_label && !self.is_short_address(to))?)
            }
        }
    }

    /// What a branch or a jump becomes, if the operation is one.
    #[inline]
    pub(super) fn transfer(&self, operation: &Operation, warnings: &mut Vec<Problem>) -> Option<Sequence> {
        let transfer = Transfer::of(operation.variant, &operation.operands)?;
        let to = operation.operands[0].value;
        let route = self.route(transfer, operation.size, to)?;
        let effect = match route {
            Route::Idle => Effect::Translates(Translation::BranchToNop),
            Route::Jump(_) | Route::ShortJump(_) if self.local_distance(to).is_some() => {
                Effect::Translates(Translation::Jump)
            }
            _ => Effect::Same,
        };
        let name = match transfer {
            Transfer::Jump(ALWAYS) => "bra",
            Transfer::Jump(_) => "bsr",
            _ => operation.name(),
        };
        if route != Route::Branch(operation.size) || name != operation.name() {
            self.announce("the length of a branch or jump", effect, warnings);
        }
        match route {
            Route::Gone => Some(Sequence::new()),
            Route::Idle => {
                self.one("lea", Size::Long, &[Mode::Indirect(6).into(), register(Register::Address(6))])
            }
            Route::Branch(size) => self.one(name, size, &operation.operands),
            Route::NearJump => self.jump(operation.name(), Mode::Displaced(Pointer::Pc, Width::Word), to),
            Route::ShortJump(code) => self.jump(jump_for(code), Mode::Absolute(Width::Word), to),
            Route::Jump(code @ (ALWAYS | CALL)) => self.jump(jump_for(code), Mode::Absolute(Width::Long), to),
            Route::Jump(code) => {
                let (opposite, _) = operation.form().family.iter().find(|&&(_, other)| other == code ^ 1)?;
                let past =
                    Address { offset: self.here.offset.wrapping_add(route.length().into()), ..self.here };
                let past = Operand::new(Mode::Absolute(Width::Auto), Value::Address(past));
                let skip = self.one(&format!("b{opposite}"), Size::Byte, &[past])?;
                Some(then(skip, self.jump("jmp", Mode::Absolute(Width::Long), to)?))
            }
        }
    }

    fn jump(&self, name: &str, mode: Mode, to: Value) -> Option<Sequence> {
        Some(SmallVec::from([Operation::new(name, None, &[Operand::new(mode, to)], self.target.cpus)?]))
    }

    /// The displacement to a destination, if that does not depend on where the program is loaded.
    #[inline]
    fn local_distance(&self, to: Value) -> Option<i32> {
        let is_local = matches!(to, Value::Address(address) if address.base == self.here.base)
            || to.absolute().is_some() && matches!(self.here.base, Base::Fixed(_));
        is_local.then(|| self.distance(to.number(), 2))
    }
}

fn jump_for(code: u8) -> &'static str {
    if code == CALL { "jsr" } else { "jmp" }
}
