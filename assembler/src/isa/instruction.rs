//! An instruction of the source, from its text to its bytes.

use std::slice;

use super::code::Code;
use super::encode::Encoder;
use super::form::Slot;
use super::mnemonic::{Mnemonic, Variant};
use super::operand::{Mode, Modes, Operand, Operands, Size};
use super::operation::{Operation, modes_of};
use super::problem::{Problem, ProblemKind};
use super::register::RegisterList;
use super::select::{Request, is_branch, place_of};
use super::target::{Switch, Target};
use crate::expr::{self, Address, Arena, Base, Expr, SymbolId, Symbols, Value};
use crate::optimize::{Context, History, Relaxer, Transfer};
use crate::syntax::Parser;

/// Where an instruction stands, and what its symbols are worth there.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    /// The expressions of its operands.
    pub arena: &'a Arena,
    /// The symbols, as of this pass.
    pub symbols: &'a dyn Symbols,
    /// Its own address.
    pub here: Address,
}

/// How long an instruction is in one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Length {
    /// The length in bytes.
    pub bytes: u8,
    /// No movement of labels can change it, provided that every symbol was defined.
    pub settled: bool,
}

/// An instruction whose operands are parsed and legal. It remembers its target.
#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    variant: &'static Variant,
    size: Size,
    /// Whether the source gave the size.
    sized: bool,
    operands: Operands<Expr>,
    target: Target,
    transfer: Option<Transfer>,
    history: History,
    /// What its last length was worked out from.
    situation: Option<Situation>,
}

/// A value, in as much detail as any optimisation looks at: a label matters only by which
/// displacements reach it. One that is near a limit has no situation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Situation {
    Number(i32),
    WithinByte,
    WithinWord,
    Far,
}

impl Instruction {
    /// Parses and checks an instruction. `size` is what follows the mnemonic's dot, if anything.
    pub fn parse(
        mnemonic: Mnemonic,
        size: Option<&[u8]>,
        field: &[u8],
        target: &Target,
        parser: &mut Parser,
    ) -> Result<Self, Problem> {
        let stated = match size {
            Some([b's' | b'S']) if is_branch(mnemonic) => Some(Size::Byte),
            Some([letter, more @ ..]) if more.is_empty() || parser.dialect.lax => Size::from_letter(*letter),
            _ => None,
        };
        let mut operands = parser.operands(field, mnemonic, stated, target)?;
        let mut request = Request { mnemonic, size: stated, modes: &mut modes_of(&operands), target };
        if let (Some(text), None) = (size, stated) {
            return Err(request.wrong_size(&String::from_utf8_lossy(text)));
        }
        let (variant, size) = request.choose(parser.warnings)?;
        let target = if parser.dialect.lax { target.with(Switch::Faults) } else { *target };
        for (operand, &mode) in operands.iter_mut().zip(request.modes.iter()) {
            operand.mode = mode;
        }
        Ok(Self {
            variant,
            size,
            sized: stated.is_some(),
            transfer: Transfer::of(variant, &operands),
            situation: None,
            operands,
            target,
            history: History::default(),
        })
    }

    /// Whether its bytes depend on neither symbols nor its address, so it can be encoded at once.
    #[inline]
    pub fn is_constant(&self) -> bool {
        !self.is_relative() && self.operands.iter().all(|it| is_number(it.value) && is_number(it.second))
    }

    /// Its length in this pass. As in vasm, that may depend on its length in the last pass, which
    /// it remembers. Once `restless`, it no longer shrinks, so that the passes come to an end.
    #[inline]
    pub fn length(&mut self, place: &Place, restless: bool) -> Length {
        self.history.restless = self.history.restless.saturating_add(restless.into());
        let length = self.transfer_length(place).unwrap_or_else(|| self.other_length(place));
        self.history.length = Some(length.bytes);
        length
    }

    /// For a branch or jump to a lone symbol: that symbol, and a quicker way than
    /// [`length`](Self::length) while it is a label in the same relocatable section.
    pub fn relaxer(&self) -> Option<(SymbolId, Relaxer)> {
        let (Expr::Symbol(symbol), transfer) = (self.operands.first()?.value, self.transfer?) else {
            return None;
        };
        // A far jump into small data gets shorter in another way.
        let is_near = matches!(transfer, Transfer::Jump(_)) && self.target.small_data.is_some();
        Some((symbol, Relaxer::of(transfer, self.sized, &self.target).filter(|_| !is_near)?))
    }

    /// Takes over the length that its [`Relaxer`] gave last.
    pub fn assume_length(&mut self, bytes: u8) {
        self.history.length = Some(bytes);
    }

    /// Its bytes, with the length that the last pass gave.
    pub fn encode(&self, place: &Place, code: &mut Code) {
        code.clear();
        let mut operation = self.operation(place, |operand, error| {
            code.problems.push(ProblemKind::from(error).at(place_of(&modes_of(&self.operands), operand)));
        });
        let failures = code.problems.len();
        let better = self.context(place).optimise(&mut operation, &mut code.problems);
        for operation in better.as_deref().unwrap_or(slice::from_ref(&operation)) {
            Encoder { operation, sized: self.sized, target: &self.target, here: place.here, code }.encode();
        }
        if failures > 0 {
            // Whatever else was found follows from the value that stood in for the missing one.
            code.problems.truncate(failures);
        }
    }

    /// Whether it is a branch or jump whose length the assembler chooses.
    pub fn is_unsized_jump(&self) -> bool {
        self.transfer.is_some_and(|transfer| !self.sized || matches!(transfer, Transfer::Jump(_)))
    }

    /// The register list of a `movem` and the bytes it moves, for `_MOVEMREGS` and `_MOVEMBYTES`.
    #[inline]
    pub fn moved_registers(&self) -> Option<(RegisterList, i32)> {
        let list = self.variant.form.slots.iter().zip(&self.operands).find_map(|pair| match pair {
            (Slot::List(_) | Slot::ReversedList(_), Operand { mode: Mode::List(list), .. }) => Some(*list),
            (Slot::List(_) | Slot::ReversedList(_), Operand { mode: Mode::Register(one), .. }) => {
                Some((*one).into())
            }
            _ => None,
        })?;
        Some((list, list.mask().count_ones() as i32 * i32::from(self.size.bytes())))
    }

    #[inline]
    fn evaluate(&self, expr: Expr, place: &Place) -> Result<Value, expr::Error> {
        // In PhxAss, `*` is the address after the opcode words.
        let words = if self.target.has(Switch::Phxass) { self.variant.form.words } else { 0 };
        let here = Address { offset: place.here.offset.wrapping_add(2 * i32::from(words)), ..place.here };
        place.arena.evaluate(expr, place.symbols, here)
    }

    /// Evaluates the operands. Zero stands in for a value that fails.
    #[inline]
    fn operation(&self, place: &Place, mut failed: impl FnMut(usize, expr::Error)) -> Operation {
        let mut operands = Operands::new();
        for (position, operand) in self.operands.iter().enumerate() {
            let mut evaluate = |expr| {
                self.evaluate(expr, place).unwrap_or_else(|error| {
                    failed(position, error);
                    Value::Int(0)
                })
            };
            operands.push(Operand {
                mode: operand.mode,
                value: evaluate(operand.value),
                second: evaluate(operand.second),
            });
        }
        Operation { variant: self.variant, size: self.size, operands }
    }

    #[inline]
    fn context<'a>(&'a self, place: &Place<'a>) -> Context<'a> {
        let Place { here, symbols, .. } = *place;
        Context { target: &self.target, here, symbols, sized: self.sized, history: self.history }
    }

    #[inline]
    fn transfer_length(&self, place: &Place) -> Option<Length> {
        let (transfer, written) = (self.transfer?, self.operands.first()?.value);
        let to = self.evaluate(written, place).ok()?;
        let bytes = self.context(place).route(transfer, self.size, to)?.length();
        Some(Length { bytes, settled: self.is_stable(written, to, place) })
    }

    fn other_length(&mut self, place: &Place) -> Length {
        let situation = self.situation(place);
        if let Some(bytes) =
            self.history.length.filter(|_| situation.is_some() && situation == self.situation)
        {
            return Length { bytes, settled: false };
        }
        self.situation = situation;
        let mut operation = self.operation(place, |_, _| {});
        let settled = self.operands.iter().zip(&operation.operands).all(|(written, now)| {
            self.is_stable(written.value, now.value, place)
                && (written.second == Expr::Int(0) || self.is_stable(written.second, now.second, place))
        });
        let better = self.context(place).optimise(&mut operation, &mut Vec::new());
        let bytes =
            better.as_deref().unwrap_or(slice::from_ref(&operation)).iter().map(Operation::length).sum();
        Length { bytes, settled }
    }

    /// All that the length depends on, where just one value of the instruction is unknown.
    #[inline]
    fn situation(&self, place: &Place) -> Option<Situation> {
        let mut unknown =
            self.operands.iter().flat_map(|it| [it.value, it.second]).filter(|it| !is_number(*it));
        let (Some(expr), None, Base::Section(_)) = (unknown.next(), unknown.next(), place.here.base) else {
            return None;
        };
        match self.evaluate(expr, place).ok()? {
            Value::Int(number) => Some(Situation::Number(number)),
            Value::Address(address) if address.base == place.here.base => {
                match address.offset.wrapping_sub(place.here.offset).unsigned_abs() {
                    ..100 => Some(Situation::WithinByte),
                    160..32_700 => Some(Situation::WithinWord),
                    32_800.. => Some(Situation::Far),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether an operand is measured from the instruction's own address.
    #[inline]
    fn is_relative(&self) -> bool {
        matches!(self.variant.form.slots.last(), Some(Slot::Destination))
            || self.operands.iter().any(|it| it.mode.class().meets(Modes::PC_DISPLACED | Modes::PC_INDEXED))
    }

    /// A length can change only with a number, or with a label that the instruction could reach
    /// from the PC.
    #[inline]
    fn is_stable(&self, written: Expr, value: Value, place: &Place) -> bool {
        match value {
            Value::Address(Address { base: Base::Fixed(_), .. }) => false,
            Value::Address(Address { base: Base::External(_), .. }) => true,
            Value::Address(address) => address.base != place.here.base && !self.is_relative(),
            _ => is_number(written) && !self.is_relative(),
        }
    }
}

#[inline]
fn is_number(expr: Expr) -> bool {
    matches!(expr, Expr::Int(_) | Expr::Literal(_))
}
