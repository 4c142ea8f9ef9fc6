//! Symbols in the output: for the linker and for debuggers.

use hunker_hunk::{Definition as Export, DefinitionKind, Name, Symbol as DebugSymbol};

use super::Output;
use crate::assembly::{Symbol, SymbolValue};
use crate::diagnostic::{Kind, quoted, readable};
use crate::expr::{Address, Base, Expr, SymbolId, Symbols, Value};
use crate::isa::Size;
use crate::options::{DebugSymbols, Format};
use crate::parse::Assembler;
use crate::section::{Content, Section};
use crate::symbols::{Definition, Flags, Values};

impl Assembler<'_> {
    /// An object file can export a constant only from a hunk, and declare a common symbol only by using it.
    pub(super) fn make_room_for_declarations(&mut self) {
        if self.options.format != Format::Object {
            return;
        }
        let order = self.symbols.order.iter().copied();
        let public: Vec<SymbolId> =
            order.filter(|&id| self.symbols.entry(id).flags.contains(Flags::PUBLIC)).collect();
        self.sections.current = self.sections.all.iter().position(Section::takes_room);
        for id in public {
            if self.symbols.is_defined(id) && self.sections.current.is_none() {
                self.section().has_labels = true;
            }
            let entry = self.symbols.entry(id);
            if self.symbols.common_sizes.contains_key(&id) && !entry.flags.contains(Flags::USED) {
                let reference = Content::Datum {
                    value: Expr::Symbol(id),
                    size: Size::Long,
                    checked: true,
                    span: entry.span,
                };
                self.align(4, 0);
                self.section().push(reference, 4);
            }
        }
    }

    pub(super) fn add_symbols(&mut self, output: &mut Output) {
        let wanted = if self.extras.strip_symbols { DebugSymbols::None } else { self.options.debug_symbols };
        let mut constants = Vec::new();
        for index in 0..self.symbols.order.len() {
            let id = self.symbols.order[index];
            let entry = self.symbols.entry(id);
            let is_public = entry.flags.contains(Flags::PUBLIC) && entry.scope().is_none();
            if !is_public && matches!(entry.definition, Definition::Constant(_))
                || entry.flags.contains(Flags::BUILT_IN)
            {
                continue;
            }
            let is_exported = is_public && self.options.format == Format::Object;
            let export = |kind, value| Export { name: self.symbols.name(id).into(), kind, value };
            match self.final_value(id, output) {
                Some(SymbolValue::Address { hunk, offset }) => {
                    let hunk = &mut output.hunks[hunk as usize];
                    hunk.definitions.extend(is_exported.then(|| export(DefinitionKind::Label, offset)));
                    hunk.symbols.extend(self.debug_name(id, wanted).map(|name| DebugSymbol { name, offset }));
                }
                Some(SymbolValue::Number(number)) if is_exported => {
                    constants.push(export(DefinitionKind::Absolute, number as u32))
                }
                None if is_exported && self.symbols.is_defined(id) => {
                    let message = format_args!(
                        "{} cannot be exported: it is neither a number nor a place",
                        quoted(self.symbols.name(id))
                    );
                    self.report(Kind::Relocation.at(entry.span, message));
                }
                None if entry.flags.contains(Flags::PROMISED) && !self.symbols.is_defined(id) => {
                    let message =
                        format_args!("{} is exported, but never defined", quoted(self.symbols.name(id)));
                    self.report(self.with_likely_symbol(Kind::MissingExport.at(entry.span, message), id));
                }
                _ => {}
            }
        }
        if let Some(first) = output.hunks.first_mut() {
            first.definitions.splice(0..0, constants);
        }
    }

    pub(super) fn public_symbols(&self, output: &Output) -> Vec<Symbol> {
        let symbol = |&id: &SymbolId| {
            let entry = self.symbols.entry(id);
            Some(Symbol {
                value: self.final_value(id, output).filter(|_| !entry.flags.contains(Flags::BUILT_IN))?,
                name: readable(self.symbols.name(id)),
                parent: entry.scope().map(|parent| readable(self.symbols.name(parent))),
                is_label: matches!(entry.definition, Definition::Label(_)),
                is_used: entry.flags.contains(Flags::USED),
                span: (!entry.flags.contains(Flags::COMMAND_LINE)).then_some(entry.span),
            })
        };
        self.symbols.order.iter().filter_map(symbol).collect()
    }

    fn final_value(&self, id: SymbolId, output: &Output) -> Option<SymbolValue> {
        match Values::new(&self.symbols, &self.arena).value(id).ok()? {
            Value::Address(Address { base: Base::Section(section), offset }) => {
                Some(SymbolValue::Address { hunk: output.hunk_of(section)?, offset: offset as u32 })
            }
            value => value.float().map(|_| SymbolValue::Number(value.number())),
        }
    }

    fn debug_name(&self, id: SymbolId, wanted: DebugSymbols) -> Option<Name> {
        let name = self.symbols.name(id);
        match (wanted, self.symbols.entry(id).scope()) {
            (DebugSymbols::None, _) | (DebugSymbols::Global, Some(_)) => None,
            (DebugSymbols::Qualified, Some(parent)) => {
                Some([self.symbols.name(parent), b"$", name].concat().into())
            }
            _ => Some(name.into()),
        }
    }

    /// vasm leaves even a local label to the linker, under a name that nothing can define.
    pub(super) fn linker_name(&self, id: SymbolId) -> Name {
        match self.symbols.entry(id).scope() {
            Some(parent) => [b" ", self.symbols.name(parent), b" ", self.symbols.name(id)].concat().into(),
            None => self.symbols.name(id).into(),
        }
    }
}
