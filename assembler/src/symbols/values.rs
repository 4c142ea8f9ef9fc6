//! What symbols are worth at one moment of assembly.

use std::cell::Cell;

use super::{Definition, Flags, SymbolTable};
use crate::expr::{Address, Arena, Base, Error, Expr, SymbolId, Symbols, Value};
use crate::isa::Place;

/// For expressions that hold no `*`.
const NOWHERE: Address = Address { base: Base::External(SymbolId(0)), offset: 0 };

/// What a value rested on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grounds {
    /// The first symbol that was not defined.
    pub undefined: Option<SymbolId>,
    /// Whether there was a label, which a later pass may move.
    pub labels: bool,
}

#[derive(Clone, Copy)]
struct Memo {
    epoch: u64,
    value: Result<Value, Error>,
    grounds: Grounds,
}

/// An equate that mentions other symbols, with the value that it last had.
pub(super) struct Formula {
    pub expr: Expr,
    memo: Cell<Memo>,
}

impl Formula {
    pub fn new(expr: Expr) -> Self {
        Self {
            expr,
            memo: Cell::new(Memo { epoch: 0, value: Ok(Value::Int(0)), grounds: Grounds::default() }),
        }
    }
}

/// A view of the table that notes what the values it gives rest on.
pub(crate) struct Values<'a> {
    table: &'a SymbolTable,
    arena: &'a Arena,
    grounds: Cell<Grounds>,
}

impl<'a> Values<'a> {
    #[inline]
    pub fn new(table: &'a SymbolTable, arena: &'a Arena) -> Self {
        Self { table, arena, grounds: Cell::default() }
    }

    pub fn grounds(&self) -> Grounds {
        self.grounds.get()
    }

    #[inline]
    pub fn evaluate(&self, expr: Expr, here: Address) -> Result<Value, Error> {
        self.arena.evaluate(expr, self, here)
    }

    /// For an expression that holds no `*`.
    pub fn evaluate_anywhere(&self, expr: Expr) -> Result<Value, Error> {
        self.evaluate(expr, NOWHERE)
    }

    #[inline]
    pub fn place(&self, here: Address) -> Place<'_> {
        Place { arena: self.arena, symbols: self, here }
    }

    fn rest_on(&self, more: Grounds) {
        let Grounds { undefined, labels } = self.grounds.get();
        self.grounds.set(Grounds { undefined: undefined.or(more.undefined), labels: labels || more.labels });
    }

    fn formula(&self, id: SymbolId) -> Option<&Formula> {
        match self.table.entry(id).definition {
            Definition::Formula(index) => Some(&self.table.formulas[index as usize]),
            _ => None,
        }
    }

    /// Works out a formula and those it uses, deepest first and each once. The stack is its own,
    /// since equates can form a chain of any length.
    fn refresh(&self, root: SymbolId) {
        let epoch = self.table.epoch;
        let mut pending = vec![(root, false)];
        while let Some((id, ready)) = pending.pop() {
            let Some(formula) = self.formula(id) else { continue };
            if ready {
                let inner = Self::new(self.table, self.arena);
                let value = inner.evaluate(formula.expr, NOWHERE);
                formula.memo.set(Memo { epoch, value, grounds: inner.grounds() });
            } else if formula.memo.get().epoch != epoch {
                // Only a formula that leads back to this one can see this value.
                formula.memo.set(Memo { epoch, value: Err(Error::Symbol(id)), grounds: Grounds::default() });
                pending.push((id, true));
                pending.extend(self.arena.symbols(formula.expr).map(|used| (used, false)));
            }
        }
    }
}

impl Symbols for Values<'_> {
    fn value(&self, id: SymbolId) -> Result<Value, Error> {
        match self.table.entry(id).definition {
            Definition::Constant(expr) => self.evaluate(expr, NOWHERE),
            Definition::Label(address) => {
                self.rest_on(Grounds { undefined: None, labels: true });
                Ok(Value::Address(address))
            }
            Definition::None => {
                self.rest_on(Grounds { undefined: Some(id), labels: false });
                Ok(Value::Address(Address { base: Base::External(id), offset: 0 }))
            }
            Definition::Formula(index) => {
                let memo = &self.table.formulas[index as usize].memo;
                if memo.get().epoch != self.table.epoch {
                    self.refresh(id);
                }
                self.rest_on(memo.get().grounds);
                memo.get().value
            }
        }
    }

    fn is_small_data(&self, base: Base) -> bool {
        match base {
            Base::Section(section) => self.table.small_data.contains(&section),
            Base::External(id) => self.table.entry(id).flags.contains(Flags::NEAR),
            Base::Fixed(_) => false,
        }
    }
}

impl SymbolTable {
    /// Once every line is read, an equate that rests on no label is a constant, and the passes
    /// need not work it out again. Gives the equates that have no value.
    pub fn fold_formulas(&mut self, arena: &mut Arena) -> Vec<(SymbolId, Error)> {
        let symbols = if self.formulas.is_empty() { 0 } else { self.entries.len() as u32 };
        (0..symbols).map(SymbolId).filter_map(|id| Some((id, self.fold(id, arena)?))).collect()
    }

    /// Makes a constant of an equate that rests on no label. Gives the fault, if it is its own.
    pub fn fold(&mut self, id: SymbolId, arena: &mut Arena) -> Option<Error> {
        let Definition::Formula(_) = self.entry(id).definition else { return None };
        let values = Values::new(self, arena);
        match (values.value(id), values.grounds()) {
            (Err(Error::Symbol(culprit)), _) => (culprit == id).then_some(Error::Symbol(id)),
            (Err(error), Grounds { undefined: None, labels: false }) => Some(error),
            (Ok(value), Grounds { undefined: None, labels: false }) => {
                self.entry_mut(id).definition = Definition::Constant(arena.constant(value));
                None
            }
            _ => None,
        }
    }
}
