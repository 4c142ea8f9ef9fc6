//! vasm's optimisations and translations.
//!
//! First each operand gets its narrowest mode. Then the first rule that fits rewrites the
//! operation. Branches are apart, because their length depends on the last pass.

mod arithmetic;
mod branch;
mod float;
mod moves;
mod operands;

use std::sync::LazyLock;

use smallvec::SmallVec;

pub(crate) use branch::{Relaxer, Transfer};

use crate::expr::{Address, Symbols, Value};
use crate::isa::operand::{Mode, Operand, Pointer, Width};
use crate::isa::operation::Operation;
use crate::isa::target::Switch;
use crate::isa::{At, Cpus, Leniency, Mnemonic, Problem, ProblemKind, Register, Size, Target, Translation};

/// What one instruction of the source becomes: usually one operation, sometimes none or a few.
pub(crate) type Sequence = SmallVec<Operation, 1>;

/// What an instruction remembers of earlier passes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct History {
    pub length: Option<u8>,
    /// For how many passes it has been known to change again and again.
    pub restless: u8,
}

/// All that an optimisation may depend on, besides the operation itself.
pub(crate) struct Context<'a> {
    pub target: &'a Target,
    pub here: Address,
    pub symbols: &'a dyn Symbols,
    /// Whether the source gave the size.
    pub sized: bool,
    pub history: History,
}

/// A peephole optimisation.
pub(crate) struct Rule {
    /// The proper names of the instructions that it looks at, or how they start and a `*`.
    on: &'static str,
    /// The switches that must all be on.
    pub needs: &'static [Switch],
    /// A line of source, and what it becomes.
    pub example: &'static str,
    effect: Effect,
    /// Whether other rules may rewrite what it gives.
    chains: bool,
    apply: fn(&Context, &Operation) -> Option<Sequence>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// The result does just what was written.
    Same,
    /// The flags or the bus cycles may differ.
    Critical,
    /// What was written cannot be encoded.
    Translates(Translation),
}

const fn rule(
    on: &'static str,
    needs: &'static [Switch],
    example: &'static str,
    apply: fn(&Context, &Operation) -> Option<Sequence>,
) -> Rule {
    Rule { on, needs, example, effect: Effect::Same, chains: false, apply }
}

impl Rule {
    const fn chained(self) -> Self {
        Self { chains: true, ..self }
    }

    const fn critical(self) -> Self {
        Self { effect: Effect::Critical, ..self }
    }

    const fn translates(self, translation: Translation) -> Self {
        Self { effect: Effect::Translates(translation), ..self }
    }
}

/// Every rule, in the order in which they are tried.
pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    moves::RULES.iter().chain(arithmetic::RULES).chain(float::RULES)
}

/// The rules of each mnemonic.
static RULES_BY_MNEMONIC: LazyLock<Vec<Vec<&'static Rule>>> = LazyLock::new(|| {
    let mut table = vec![Vec::new(); Mnemonic::all().count()];
    for rule in rules() {
        let mnemonics: Vec<Mnemonic> = match rule.on.strip_suffix('*') {
            Some(start) => {
                Mnemonic::all().filter(|(name, _)| name.starts_with(start)).map(|(_, it)| it).collect()
            }
            None => rule.on.split(' ').filter_map(|name| Mnemonic::find(name.as_bytes())).collect(),
        };
        mnemonics.iter().for_each(|mnemonic| table[mnemonic.number()].push(rule));
    }
    table
});

impl Context<'_> {
    /// Chooses the operation's widths, and gives what takes its place, if anything does.
    #[inline]
    pub fn optimise(&self, operation: &mut Operation, warnings: &mut Vec<Problem>) -> Option<Sequence> {
        self.transfer(operation, warnings).or_else(|| self.rewrite(operation, warnings))
    }

    #[inline]
    fn rewrite(&self, operation: &mut Operation, warnings: &mut Vec<Problem>) -> Option<Sequence> {
        self.narrow_operands(operation, warnings);
        for rule in &RULES_BY_MNEMONIC[operation.variant.mnemonic.number()] {
            if rule.needs.iter().all(|&switch| self.has(switch))
                && let Some(mut sequence) = (rule.apply)(self, operation)
            {
                self.announce(rule.example, rule.effect, warnings);
                sequence.iter_mut().for_each(|operation| self.narrow_operands(operation, warnings));
                if rule.chains {
                    let rewritten = |mut step| {
                        self.rewrite(&mut step, warnings).unwrap_or_else(|| SmallVec::from([step]))
                    };
                    return Some(sequence.into_iter().flat_map(rewritten).collect());
                }
                return Some(sequence);
            }
        }
        if let [Operand { mode: Mode::Immediate, value: Value::Int(0), .. }, _] = operation.operands[..]
            && operation.name().starts_with("div")
            && self.has(Switch::General)
        {
            warnings.push(ProblemKind::Loose(Leniency::DivisionByZero).at(At::Operand(0)));
        }
        None
    }

    fn announce(&self, example: &'static str, effect: Effect, warnings: &mut Vec<Problem>) {
        let kind = match effect {
            Effect::Translates(translation) => ProblemKind::Translated(translation),
            Effect::Critical if self.has(Switch::ShowCritical) => ProblemKind::Optimised(example),
            _ if self.has(Switch::ShowAll) => ProblemKind::Optimised(example),
            _ => return,
        };
        warnings.push(kind.at(At::Mnemonic));
    }

    #[inline]
    fn has(&self, switch: Switch) -> bool {
        self.target.has(switch)
    }

    #[inline]
    fn is(&self, cpus: Cpus) -> bool {
        self.target.is(cpus)
    }

    /// One operation, if the target has it.
    fn one(&self, name: &str, size: Size, operands: &[Operand<Value>]) -> Option<Sequence> {
        Some(SmallVec::from([Operation::new(name, Some(size), operands, self.target.cpus)?]))
    }
}

/// One sequence after another.
fn then(mut first: Sequence, second: Sequence) -> Sequence {
    first.extend(second);
    first
}

fn immediate(number: i32) -> Operand<Value> {
    Operand::new(Mode::Immediate, number.into())
}

fn register(register: Register) -> Operand<Value> {
    Mode::Register(register).into()
}

fn displaced(register: u8, by: i32) -> Operand<Value> {
    Operand::new(Mode::Displaced(Pointer::Address(register), Width::Auto), by.into())
}

/// The number and the destination of `op #number,destination`.
#[inline]
fn number_to(operation: &Operation) -> Option<(i32, Operand<Value>)> {
    match operation.operands[..] {
        [Operand { mode: Mode::Immediate, value, .. }, destination] => Some((constant(value)?, destination)),
        _ => None,
    }
}

/// The same, if the destination is a data register.
#[inline]
fn number_to_data(operation: &Operation) -> Option<(i32, Operand<Value>)> {
    number_to(operation)
        .filter(|(_, destination)| matches!(destination.mode, Mode::Register(Register::Data(_))))
}

/// The same, if the operation is also long.
#[inline]
fn long_to_data(operation: &Operation) -> Option<(i32, Operand<Value>)> {
    number_to_data(operation).filter(|_| operation.size == Size::Long)
}

/// A number that does not depend on where the program is loaded, and has no more than 32 bits.
#[inline]
fn constant(value: Value) -> Option<i32> {
    match value {
        Value::Wide(number) => i32::try_from(number).ok(),
        _ => value.absolute(),
    }
}

fn fits_byte(number: i32) -> bool {
    i8::try_from(number).is_ok()
}

fn fits_word(number: i32) -> bool {
    i16::try_from(number).is_ok()
}
