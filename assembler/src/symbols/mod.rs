//! The symbol table.

mod undefined;
mod values;

use bitflags::bitflags;
use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use crate::expr::{Address, Expr, SectionId, SymbolId};
use crate::name_hash::{hash, widen};
use crate::options::Options;
use crate::source::Span;
use crate::syntax::Meaning;
use values::Formula;
pub(crate) use values::Values;

/// The label that a local symbol follows. Other symbols have none.
pub(crate) type Scope = Option<SymbolId>;

bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        /// It has its place in the order of first mention.
        const MENTIONED = 1;
        /// An expression refers to it.
        const USED = 1 << 1;
        /// `set` may give it another value.
        const VARIABLE = 1 << 2;
        /// The assembler keeps it up to date, until the source defines it.
        const BUILT_IN = 1 << 3;
        /// `xdef`, `xref` or the like names it: exported if it is defined, and imported if not.
        const PUBLIC = 1 << 4;
        /// `xdef` names it.
        const PROMISED = 1 << 5;
        /// `nref` names it.
        const NEAR = 1 << 6;
        /// `equr` or `reg` names it.
        const REGISTER = 1 << 7;
        /// It comes from `-D`.
        const COMMAND_LINE = 1 << 8;
        /// Its value may not be the one that was meant.
        const DOUBTED = 1 << 9;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Definition {
    None,
    /// An expression without symbols.
    Constant(Expr),
    Label(Address),
    /// An expression with symbols, by its index among the formulas.
    Formula(u32),
}

pub(crate) struct Entry {
    /// Where its name ends in [`SymbolTable::names`], and the next symbol's starts.
    name_end: u32,
    /// Its [`Scope`], in half the room.
    scope: u32,
    pub definition: Definition,
    pub flags: Flags,
    /// Where it is defined, or else where it is declared.
    pub span: Span,
}

const NO_SCOPE: u32 = u32::MAX;

impl Entry {
    #[inline]
    pub fn scope(&self) -> Scope {
        (self.scope != NO_SCOPE).then_some(SymbolId(self.scope))
    }
}

/// The symbols that the assembler keeps up to date. They are entered first, in this order.
#[derive(Clone, Copy)]
pub(crate) enum BuiltIn {
    Line,
    ArgumentCount,
    ArgumentCursor,
    Repetition,
    StructureOffset,
    StructureOffsetAlias,
    FrameOffset,
    MovemBytes,
    MovemRegisters,
}

const BUILT_IN_NAMES: [&str; 9] =
    ["__LINE__", "NARG", "CARG", "REPTN", "__RS", "__SO", "__FO", "_MOVEMBYTES", "_MOVEMREGS"];

impl BuiltIn {
    /// Those that are zero before the first line.
    pub const FROM_THE_START: [Self; 6] = [
        Self::Line,
        Self::StructureOffset,
        Self::StructureOffsetAlias,
        Self::FrameOffset,
        Self::MovemBytes,
        Self::MovemRegisters,
    ];

    pub const fn id(self) -> SymbolId {
        SymbolId(self as u32)
    }
}

pub(crate) struct SymbolTable {
    entries: Vec<Entry>,
    names: Vec<u8>,
    /// Each symbol with its hash, so that growing and probing touch no entry.
    index: HashTable<(u32, SymbolId)>,
    formulas: Vec<Formula>,
    registers: FxHashMap<SymbolId, Meaning>,
    /// Counts changes of any value, so that formulas know when theirs is out of date.
    epoch: u64,
    /// Symbols reach the output in the order in which the source first mentions them.
    pub order: Vec<SymbolId>,
    /// What local symbols belong to, at this line.
    pub scope: SymbolId,
    pub common_sizes: FxHashMap<SymbolId, u32>,
    pub small_data: Vec<SectionId>,
    /// Whether an expression used a `set` symbol before it was first set.
    pub variable_used_early: bool,
    /// Each use of a doubted symbol.
    pub doubted_uses: Vec<SymbolId>,
    pub ignore_case: bool,
    pub local_prefix: Option<u8>,
}

impl SymbolTable {
    pub fn new(options: &Options) -> Self {
        let mut table = Self {
            entries: Vec::new(),
            names: Vec::new(),
            index: HashTable::with_capacity(200),
            formulas: Vec::new(),
            registers: FxHashMap::default(),
            epoch: 1,
            order: Vec::new(),
            scope: SymbolId(0),
            common_sizes: FxHashMap::default(),
            small_data: Vec::new(),
            variable_used_early: false,
            doubted_uses: Vec::new(),
            ignore_case: options.ignore_case,
            local_prefix: options.local_prefix,
        };
        for name in BUILT_IN_NAMES {
            let id = table.enter(None, name.as_bytes());
            table.entry_mut(id).flags = Flags::BUILT_IN | Flags::VARIABLE;
        }
        table.scope = table.anonymous();
        table
    }

    #[inline]
    pub fn entry(&self, id: SymbolId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    #[inline]
    pub fn entry_mut(&mut self, id: SymbolId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }

    pub fn name(&self, id: SymbolId) -> &[u8] {
        let start = id.0.checked_sub(1).map_or(0, |before| self.entry(SymbolId(before)).name_end);
        &self.names[start as usize..self.entry(id).name_end as usize]
    }

    pub fn is_defined(&self, id: SymbolId) -> bool {
        self.entry(id).definition != Definition::None
    }

    /// A symbol that no name leads to: the place that `*` stood for, or a scope with no label.
    pub fn anonymous(&mut self) -> SymbolId {
        self.push(None, b"")
    }

    /// The symbol that a name means at this line, if it has been entered.
    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        self.find_from(self.scope, name)
    }

    /// The symbol that a name means after the label `scope`, if it has been entered.
    pub fn find_from(&self, scope: SymbolId, name: &[u8]) -> Option<SymbolId> {
        let (scope, name) = match self.split(name) {
            None => (None, name),
            Some((None, local)) => (Some(scope), local),
            Some((Some(parent), local)) => (Some(self.lookup(hash(None, parent), None, parent)?), local),
        };
        self.lookup(hash(scope, name), scope, name)
    }

    /// The symbol that a name means at this line, which is entered if it is new.
    #[inline]
    pub fn mention(&mut self, name: &[u8]) -> SymbolId {
        let (scope, name) = match self.split(name) {
            None => (None, name),
            Some((None, local)) => (Some(self.scope), local),
            Some((Some(parent), local)) => (Some(self.enter(None, parent)), local),
        };
        let id = self.enter(scope, name);
        if !self.entry(id).flags.contains(Flags::MENTIONED) {
            self.entry_mut(id).flags |= Flags::MENTIONED;
            self.order.push(id);
        }
        id
    }

    /// What a symbol stands for in an expression at this line.
    #[inline]
    pub fn expression(&self, id: SymbolId) -> Expr {
        let entry = self.entry(id);
        match entry.definition {
            Definition::Constant(value) => value,
            Definition::Formula(index) if entry.flags.contains(Flags::VARIABLE) => {
                self.formulas[index as usize].expr
            }
            _ => Expr::Symbol(id),
        }
    }

    #[inline]
    pub fn set(&mut self, id: SymbolId, expr: Expr) {
        self.epoch += 1;
        self.entry_mut(id).definition = match (expr, self.entry(id).definition) {
            (Expr::Int(_) | Expr::Literal(_), _) => Definition::Constant(expr),
            (_, Definition::Formula(index)) => {
                self.formulas[index as usize].expr = expr;
                Definition::Formula(index)
            }
            _ => {
                self.formulas.push(Formula::new(expr));
                Definition::Formula(self.formulas.len() as u32 - 1)
            }
        };
    }

    /// An equate that was written before a `set` symbol's first value follows that symbol, so each
    /// use of it needs a copy of its own.
    #[inline]
    pub fn copy_if_it_may_change(&mut self, id: SymbolId) -> Option<SymbolId> {
        let Definition::Formula(index) = self.entry(id).definition else { return None };
        self.variable_used_early.then(|| {
            let copy = self.anonymous();
            self.entry_mut(copy).span = self.entry(id).span;
            self.set(copy, self.formulas[index as usize].expr);
            copy
        })
    }

    /// Puts a label at an address, and says whether it was elsewhere before.
    #[inline]
    pub fn place(&mut self, id: SymbolId, address: Address) -> bool {
        let definition = &mut self.entries[id.0 as usize].definition;
        let moved = std::mem::replace(definition, Definition::Label(address)) != Definition::Label(address);
        self.epoch += u64::from(moved);
        moved
    }

    /// Updates a built-in symbol, unless the source has taken its name for something else.
    #[inline]
    pub fn update(&mut self, symbol: BuiltIn, value: Expr) {
        if self.entry(symbol.id()).flags.contains(Flags::VARIABLE) {
            self.set(symbol.id(), value);
        }
    }

    /// Defines or updates a built-in symbol that only some modes have.
    pub fn provide(&mut self, name: &str, value: i32) {
        let id = self.enter(None, name.as_bytes());
        if !self.is_defined(id) || self.entry(id).flags.contains(Flags::BUILT_IN) {
            self.entry_mut(id).flags |= Flags::BUILT_IN | Flags::VARIABLE;
            self.set(id, Expr::Int(value));
        }
    }

    #[inline]
    pub fn register(&self, id: SymbolId) -> Option<Meaning> {
        self.entry(id).flags.contains(Flags::REGISTER).then(|| self.registers[&id])
    }

    pub fn name_register(&mut self, id: SymbolId, meaning: Meaning) {
        self.entry_mut(id).flags |= Flags::REGISTER;
        self.registers.insert(id, meaning);
    }

    /// For a local name, the label before its backslash if it has one, and the name proper.
    #[inline]
    fn split<'a>(&self, name: &'a [u8]) -> Option<(Option<&'a [u8]>, &'a [u8])> {
        match name.iter().position(|&byte| byte == b'\\') {
            Some(at) => Some((Some(&name[..at]), &name[at + 1..])),
            None if name.first() == self.local_prefix.as_ref() || name.ends_with(b"$") => Some((None, name)),
            None => None,
        }
    }

    #[inline]
    fn lookup(&self, hash: u32, scope: Scope, name: &[u8]) -> Option<SymbolId> {
        let is_it = |&(other, id): &(u32, SymbolId)| {
            other == hash
                && self.entry(id).scope() == scope
                && (self.name(id) == name || self.ignore_case && self.name(id).eq_ignore_ascii_case(name))
        };
        self.index.find(widen(hash), is_it).map(|&(_, id)| id)
    }

    #[inline]
    fn enter(&mut self, scope: Scope, name: &[u8]) -> SymbolId {
        let hash = hash(scope, name);
        self.lookup(hash, scope, name).unwrap_or_else(|| {
            let id = self.push(scope, name);
            self.index.insert_unique(widen(hash), (hash, id), |&(hash, _)| widen(hash));
            id
        })
    }

    fn push(&mut self, scope: Scope, name: &[u8]) -> SymbolId {
        self.names.extend_from_slice(name);
        self.entries.push(Entry {
            name_end: self.names.len() as u32,
            scope: scope.map_or(NO_SCOPE, |id| id.0),
            definition: Definition::None,
            flags: Flags::empty(),
            span: Span::default(),
        });
        SymbolId(self.entries.len() as u32 - 1)
    }
}
