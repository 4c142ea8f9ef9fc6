//! Fills in the bytes that had to wait for the layout.

use hunker_hunk::{Hunk, Kind as SectionKind};

use super::Placed;
use crate::assembly::PieceKind;
use crate::diagnostic::{Kind, Outcome};
use crate::expr::{Address, Base, Expr, SymbolId, Value};
use crate::fields::Statement;
use crate::isa::{At, Code, Fixup, FixupKind, Problem, Size};
use crate::options::Format;
use crate::parse::Assembler;
use crate::section::{Content, Count, Counter, Item, Pending, Section, Space};
use crate::source::Span;
use crate::symbols::{Flags, Values};
use crate::syntax::{Domain, split_operands};

/// A hunk that is being filled.
pub(super) struct Filling<'a> {
    pub hunk: Hunk,
    pub counter: Counter,
    /// False for BSS and `offset` sections, whose bytes go nowhere.
    pub keeps_bytes: bool,
    pub hunk_of: &'a [Option<u32>],
    placed: Vec<Placed>,
    /// Where the `dx` blocks start that only padding has followed so far.
    omissible_from: Option<usize>,
    /// The end of the last bytes that were neither of those.
    stored: usize,
}

impl Filling<'_> {
    /// `write` appends the bytes; zeros make up what it leaves of `size`.
    #[inline]
    fn extend(&mut self, size: i32, write: impl FnOnce(&mut Vec<u8>)) {
        self.counter.advance(size);
        if self.keeps_bytes {
            write(&mut self.hunk.data);
            self.hunk.data.resize(self.counter.offset as usize, 0);
        }
    }

    /// The same for bytes that belong to the last statement.
    #[inline]
    fn put(&mut self, size: i32, omissible: bool, write: impl FnOnce(&mut Vec<u8>)) {
        self.extend(size, write);
        if let Some(last) = self.placed.last_mut() {
            last.length = last.length.wrapping_add(size as u32);
        }
        if omissible {
            self.omissible_from = Some(self.stored);
        } else if size > 0 {
            (self.omissible_from, self.stored) = (None, self.hunk.data.len());
        }
    }

    #[inline]
    fn copy(&mut self, size: i32, bytes: &[u8]) {
        self.put(size, false, |out| out.extend_from_slice(bytes));
    }
}

impl Assembler<'_> {
    pub(super) fn fill(&mut self, section: Section, hunk_of: &[Option<u32>]) -> (Hunk, Vec<Placed>) {
        let keeps_bytes = section.takes_room()
            && (section.kind != SectionKind::Bss || self.options.format == Format::Binary);
        let data = Vec::with_capacity(if keeps_bytes { section.size() as usize } else { 0 });
        let empty = Hunk::new(&section.name[..], section.kind, data);
        let mut filling = Filling {
            hunk: Hunk { memory: section.memory, size: section.size(), ..empty },
            counter: section.start(),
            keeps_bytes,
            hunk_of,
            placed: Vec::with_capacity(section.marks.len()),
            omissible_from: None,
            stored: 0,
        };
        let (mut code, mut copied) = (Code::default(), 0);
        for item in &section.items {
            if item.after > copied {
                filling
                    .copy((item.after - copied) as i32, &section.bytes[copied as usize..item.after as usize]);
                copied = item.after;
            }
            if let Err(diagnostic) = self.fill_item(item, &section, &mut filling, &mut code) {
                self.report(*diagnostic);
            }
        }
        let rest = &section.bytes[copied as usize..];
        filling.copy(rest.len() as i32, rest);
        let Filling { mut hunk, placed, omissible_from, .. } = filling;
        if self.options.format == Format::Executable {
            hunk.data.truncate(omissible_from.unwrap_or(usize::MAX));
            if self.options.trim_zeros {
                trim_zeros(&mut hunk, &placed);
            }
        }
        (hunk, placed)
    }

    /// Even an item with a fault takes up its room.
    #[inline]
    fn fill_item(
        &mut self,
        item: &Item,
        section: &Section,
        filling: &mut Filling,
        code: &mut Code,
    ) -> Outcome {
        let mut outcome = Ok(());
        match item.content {
            Content::Label(_) => {}
            Content::Relocate(address) => filling.counter.relocate(address),
            Content::Mark(index) => {
                let (mark, offset) = (section.marks[index as usize], filling.counter.offset as u32);
                filling.placed.push(Placed { mark, offset, length: 0 });
            }
            Content::Align { fill, .. } => {
                filling.extend(item.size, |out| pad(out, item.size as usize, fill))
            }
            Content::Space(ref space) => outcome = self.fill_space(space, item.size, filling, code),
            Content::Datum { value, size, checked, span } => {
                outcome = self
                    .encode_datum(value, size, checked, span, filling.counter.here, code)
                    .and_then(|()| self.add_fixups(&code.fixups, 0, span, filling));
                filling.copy(item.size, &code.bytes);
            }
            Content::Instruction(index) => {
                outcome = self.encode_instruction(&section.instructions[index as usize], filling, code);
                filling.copy(item.size, &code.bytes);
            }
        }
        outcome
    }

    fn encode_instruction(&mut self, pending: &Pending, filling: &mut Filling, code: &mut Code) -> Outcome {
        let values = Values::new(&self.symbols, &self.arena);
        pending.instruction.encode(&values.place(filling.counter.here), code);
        let is_faulty = code.problems.iter().any(|problem| !problem.kind.is_warning());
        self.check_defined(values.grounds().undefined, is_faulty, pending.span)?;
        for problem in &code.problems {
            let span = self.span_within(pending.span, problem);
            self.log.add_problem(&self.sources, problem, span);
        }
        if is_faulty { Ok(()) } else { self.add_fixups(&code.fixups, 0, pending.span, filling) }
    }

    /// The operand that a problem is about, unless macro arguments hide where operands lie.
    fn span_within(&self, instruction: Span, problem: &Problem) -> Span {
        let text = self.sources.text(instruction);
        let At::Operand(index) = problem.at else { return instruction };
        let field = Statement::unlabelled(text, self.rules).at;
        let operand = split_operands(&text[field..], self.options.escapes).nth(index.into());
        operand
            .filter(|_| !text.contains(&b'\\'))
            .map_or(instruction, |part| instruction.part(field + part.start..field + part.end))
    }

    fn encode_datum(
        &self,
        expr: Expr,
        size: Size,
        checked: bool,
        span: Span,
        here: Address,
        code: &mut Code,
    ) -> Outcome {
        code.bytes.clear();
        code.fixups.clear();
        let values = Values::new(&self.symbols, &self.arena);
        let value = values.evaluate(expr, here);
        let target = match value {
            Ok(Value::Address(address)) if !matches!(address.base, Base::Fixed(_)) => {
                Some((FixupKind::Absolute, address))
            }
            Ok(Value::Relative(address, from)) if here.base == Base::Section(from) => Some((
                FixupKind::PcRelative,
                Address { offset: address.offset.wrapping_add(here.offset), ..address },
            )),
            _ => None,
        };
        let target = target.filter(|_| size.domain() == Domain::Int);
        self.check_defined(values.grounds().undefined, target.is_none(), span)?;
        let value = match (value.map_err(|error| self.unevaluable(error, span))?, target) {
            (_, Some((kind, Address { base, offset }))) => {
                code.fixups.push(Fixup { offset: 0, width: size.bytes(), kind, base, addend: offset });
                Value::Int(offset)
            }
            (value, None) if value.float().is_some() => value,
            (_, None) => {
                let message =
                    "this depends on where the program is loaded, which is not known until run time";
                let note = "an address can only have a number added to it, or another address of its section taken from it";
                return Kind::Relocation.at(span, message).note(note).fail();
            }
        };
        size.store(value, checked, &mut code.bytes).or_else(|why| self.out_of_range(span, why).fail())
    }

    fn fill_space(&mut self, space: &Space, size: i32, filling: &mut Filling, code: &mut Code) -> Outcome {
        let here = filling.counter.here;
        let outcome = self.check_count(space, here).and_then(|()| {
            // vasm cuts off the fraction of a fill, whatever its manual says.
            let whole = self.options.lax || space.size.domain() == Domain::Int;
            let fill = self
                .arena
                .as_constant(space.fill)
                .filter(|_| whole)
                .map_or(space.fill, |fill| Expr::Int(fill.number()));
            self.encode_datum(fill, space.size, false, space.span, here, code)?;
            let relocated = if code.fixups.is_empty() || !filling.keeps_bytes { 0 } else { size as u32 };
            (0..relocated)
                .step_by(space.size.bytes().into())
                .rev()
                .try_for_each(|at| self.add_fixups(&code.fixups, at, space.span, filling))
        });
        let pattern =
            if outcome.is_ok() && code.bytes.iter().any(|&byte| byte != 0) { &code.bytes[..] } else { &[] };
        filling.put(size, space.omissible, |out| out.extend(pattern.iter().cycle().take(size as usize)));
        outcome
    }

    fn check_count(&self, space: &Space, here: Address) -> Outcome {
        let (Count::Units(count) | Count::UpTo(count)) = space.count;
        let values = Values::new(&self.symbols, &self.arena);
        let value = values.evaluate(count, here);
        self.check_defined(values.grounds().undefined, true, space.span)?;
        match value.map_err(|error| self.unevaluable(error, space.span))?.absolute() {
            Some(_) => Ok(()),
            None => Kind::NotConstant
                .at(space.span, "a size must be a whole number, not an address or a fraction")
                .fail(),
        }
    }

    /// Only an object file can leave a symbol to the linker. If that made the statement `faulty`,
    /// and no `xref` asked for it, the missing definition is the real fault.
    #[inline]
    pub(super) fn check_defined(&self, undefined: Option<SymbolId>, faulty: bool, span: Span) -> Outcome {
        let Some(id) = undefined else { return Ok(()) };
        let is_declared = self.symbols.entry(id).flags.contains(Flags::PUBLIC);
        if self.options.format == Format::Object && (is_declared || !faulty && !self.options.explicit_imports)
        {
            return Ok(());
        }
        self.undefined(id, span).fail()
    }
}

/// An odd byte comes first, so that the words are aligned.
fn pad(out: &mut Vec<u8>, size: usize, fill: u16) {
    out.resize(out.len() + size % 2, 0);
    out.extend(std::iter::repeat_n(fill.to_be_bytes(), size / 2).flatten());
}

/// `-databss` leaves out whole operands and instructions, as far back as they are all zero.
fn trim_zeros(hunk: &mut Hunk, placed: &[Placed]) {
    let relocated = hunk.relocations.iter().map(|relocation| relocation.offset).max();
    let last = hunk.data.iter().rposition(|&byte| byte != 0).map(|last| last as u32).max(relocated);
    let end = last.map_or(0, |last| {
        match placed.iter().rfind(|piece| piece.offset <= last && last - piece.offset < piece.length) {
            Some(piece) if piece.mark.unit == 0 || piece.mark.kind == PieceKind::Space => {
                piece.offset + piece.length
            }
            Some(piece) => piece.offset + (last + 1 - piece.offset).next_multiple_of(piece.mark.unit.into()),
            None => last + 1,
        }
    });
    hunk.data.truncate(end as usize);
}
