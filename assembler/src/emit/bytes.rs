//! Fills in what had to wait for the layout, and turns uses of addresses into relocations.

use hunker_hunk::{Hunk, Kind as SectionKind, Reference, Relocation, RelocationKind};

use super::Placed;
use crate::assembly::PieceKind;
use crate::datum::Size;
use crate::diagnostic::{Diagnostic, Kind, Outcome};
use crate::expr::{Address, Base, Expr, SymbolId, Value};
use crate::fields::Statement;
use crate::isa::{At, Code, Fixup, FixupKind, Problem};
use crate::options::Format;
use crate::parse::Assembler;
use crate::section::{Content, Count, Counter, Pending, Placement, Section, Space};
use crate::source::Span;
use crate::symbols::{Flags, Values};
use crate::syntax::{Domain, split_operands};

/// A hunk that is being filled.
struct Filling<'a> {
    hunk: Hunk,
    counter: Counter,
    /// False for BSS and `offset` sections, whose bytes go nowhere.
    keeps_bytes: bool,
    hunk_of: &'a [Option<u32>],
}

impl Filling<'_> {
    /// `write` appends the item's bytes; zeros make up what it leaves of `size`.
    #[inline]
    fn put(&mut self, size: i32, write: impl FnOnce(&mut Vec<u8>)) {
        self.counter.advance(size);
        if self.keeps_bytes {
            write(&mut self.hunk.data);
            self.hunk.data.resize(self.counter.offset as usize, 0);
        }
    }
}

impl Assembler<'_> {
    pub(super) fn fill(&mut self, section: Section, hunk_of: &[Option<u32>]) -> (Hunk, Vec<Placed>) {
        let keeps_bytes = !matches!(section.placement, Placement::Offsets(_))
            && (section.kind != SectionKind::Bss || self.options.format == Format::Binary);
        let data = Vec::with_capacity(if keeps_bytes { section.size() as usize } else { 0 });
        let hunk = Hunk {
            memory: section.memory,
            size: section.size(),
            ..Hunk::new(&section.name[..], section.kind, data)
        };
        let mut filling = Filling { hunk, counter: section.start(), keeps_bytes, hunk_of };
        let (mut placed, mut code) = (Vec::<Placed>::with_capacity(section.marks.len()), Code::default());
        let (mut known, mut stored, mut any_omissible) = (0, 0, false);
        let mut jumps = JumpRun::default();
        let items = section.items.iter().map(|item| (item.after as usize, Some(item)));
        for (after, item) in items.chain([(section.bytes.len(), None)]) {
            let before = filling.counter.offset;
            if after > known {
                filling
                    .put((after - known) as i32, |out| out.extend_from_slice(&section.bytes[known..after]));
                (known, stored, jumps) = (after, filling.counter.offset, JumpRun::default());
            }
            let (mut outcome, mut must_store) = (Ok(()), true);
            let size = item.map_or(0, |item| item.size);
            match item.map(|item| &item.content) {
                None => {}
                Some(Content::Label(_)) => jumps = JumpRun::default(),
                Some(Content::Relocate(address)) => filling.counter.relocate(*address),
                Some(Content::Mark(index)) => {
                    extend_piece(&mut placed, filling.counter.offset - before);
                    placed.push(Placed {
                        mark: section.marks[*index as usize],
                        offset: filling.counter.offset as u32,
                        length: 0,
                    });
                    continue;
                }
                Some(Content::Align { fill, .. }) => {
                    extend_piece(&mut placed, filling.counter.offset - before);
                    filling.put(size, |out| pad(out, size as usize, *fill));
                    continue;
                }
                Some(Content::Space(space)) => {
                    (must_store, any_omissible) = (!space.omissible, any_omissible || space.omissible);
                    outcome = self.fill_space(space, size, &mut filling, &mut code);
                }
                Some(&Content::Datum { value, size: unit, checked, span }) => {
                    outcome =
                        self.encode_datum(value, (unit, checked), span, filling.counter.here, &mut code);
                    outcome = outcome.and_then(|()| self.add_fixups(&code.fixups, 0, span, &mut filling));
                    filling.put(size, |out| out.extend_from_slice(&code.bytes));
                }
                Some(Content::Instruction(index)) => {
                    let pending = &section.instructions[*index as usize];
                    outcome = self
                        .encode_instruction(pending, &mut filling, &mut code)
                        .and_then(|()| jumps.add(pending, size));
                    filling.put(size, |out| out.extend_from_slice(&code.bytes));
                }
            }
            if size > 0 && must_store {
                stored = filling.counter.offset;
            }
            extend_piece(&mut placed, filling.counter.offset - before);
            if let Err(diagnostic) = outcome {
                self.report(*diagnostic);
            }
        }
        let mut hunk = filling.hunk;
        if self.options.format == Format::Executable {
            if any_omissible {
                hunk.data.truncate(stored as usize);
            }
            if self.options.trim_zeros {
                trim_zeros(&mut hunk, &placed);
            }
        }
        (hunk, placed)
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
        (size, checked): (Size, bool),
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
        size.store(value, checked, &mut code.bytes).or_else(|why| Kind::DataRange.at(span, why).fail())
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
            self.encode_datum(fill, (space.size, false), space.span, here, code)?;
            let units = if code.fixups.is_empty() { 0 } else { size.max(0) as u32 };
            (0..units)
                .step_by(space.size.bytes().into())
                .rev()
                .try_for_each(|at| self.add_fixups(&code.fixups, at, space.span, filling))
        });
        let pattern =
            if outcome.is_ok() && code.bytes.iter().any(|&byte| byte != 0) { &code.bytes[..] } else { &[] };
        filling.put(size, |out| out.extend(pattern.iter().cycle().take(size as usize)));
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
    fn check_defined(&self, undefined: Option<SymbolId>, faulty: bool, span: Span) -> Outcome {
        let Some(id) = undefined else { return Ok(()) };
        let is_declared = self.symbols.entry(id).flags.contains(Flags::PUBLIC);
        if self.options.format == Format::Object && (is_declared || !faulty && !self.options.explicit_imports)
        {
            return Ok(());
        }
        self.undefined(id, span).fail()
    }

    /// The fixups count from `ahead` bytes past the counter. vasm lists those of one statement backwards.
    fn add_fixups(&mut self, fixups: &[Fixup], ahead: u32, span: Span, filling: &mut Filling) -> Outcome {
        for fixup in fixups.iter().rev().filter(|_| filling.keeps_bytes) {
            let offset = filling.counter.offset as u32 + ahead + u32::from(fixup.offset);
            let Some(kind) = self.relocation_kind(fixup, offset, span)? else { continue };
            match fixup.base {
                Base::External(id) => {
                    self.check_defined(Some(id), false, span)?;
                    if self.symbols.entry(id).scope.is_some() {
                        self.report(Diagnostic {
                            name: Kind::UndefinedLocal.name(),
                            ..self.undefined(id, span)
                        });
                    }
                    let common_size = self.symbols.common_sizes.get(&id).copied();
                    filling.hunk.references.push(Reference {
                        name: self.linker_name(id),
                        kind,
                        common_size,
                        offsets: vec![offset],
                    });
                }
                Base::Section(section) | Base::Fixed(section) => {
                    let target = filling.hunk_of[section.0 as usize].unwrap_or(0);
                    filling.hunk.relocations.push(Relocation { kind, offset, target });
                    if offset % 2 == 1 && kind.width() > 1 {
                        let warning = Kind::OddRelocation.at(span, "this address is stored at an odd offset");
                        self.report(
                            warning
                                .note("a 68000 crashes as it loads the program")
                                .help("put `even` before it"),
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// There is none in a raw binary, whose sections start at zero.
    fn relocation_kind(&self, fixup: &Fixup, offset: u32, span: Span) -> Outcome<Option<RelocationKind>> {
        use RelocationKind::*;
        let kinds = match fixup.kind {
            FixupKind::Absolute => [Absolute8, Absolute16, Absolute32],
            FixupKind::PcRelative => [Relative8, Relative16, Relative32],
            FixupKind::SmallData => [Base8, Base16, Base32],
        };
        let kind = kinds[usize::from(fixup.width / 2).min(2)];
        let is_external = matches!(fixup.base, Base::External(_));
        let is_common =
            matches!(fixup.base, Base::External(id) if self.symbols.common_sizes.contains_key(&id));
        let (file, help) = match (self.options.format, kind) {
            _ if fixup.kind == FixupKind::Absolute && self.options.target.position_independent() => {
                ("position-independent code", "address it relative to the PC")
            }
            _ if matches!(fixup.base, Base::Fixed(_)) => ("a hunk file", "use its absolute address"),
            (Format::Binary, _) if fixup.kind == FixupKind::Absolute && !is_external => return Ok(None),
            (_, Relative32) if self.options.hunk_encoding.kickstart1 => {
                ("a file for Kickstart 1.x", "use `jsr` or an absolute address")
            }
            (_, Absolute8 | Absolute16) if !is_external => {
                ("a hunk file", "an address needs 32 bits until the program is loaded")
            }
            _ if is_common && kind.width() < 4 => ("a hunk file", "a common symbol needs 32 bits"),
            (Format::Object, _) | (_, Absolute32) => return Ok(Some(kind)),
            (Format::Executable, Relative32) if offset <= u16::MAX.into() => return Ok(Some(kind)),
            (Format::Executable, Base8 | Base16 | Base32) => {
                ("an executable", "small data needs `-Fhunk` and the linker")
            }
            (Format::Executable, _) => {
                ("an executable", "the target is in another section; use its absolute address, as `jsr` does")
            }
            (Format::Binary, _) => ("a raw binary", "keep the target in the same section"),
        };
        Kind::Relocation.at(span, format_args!("{file} cannot hold this {kind} reference")).help(help).fail()
    }
}

/// Gives the last piece the bytes that came since the last item.
#[inline]
fn extend_piece(placed: &mut [Placed], bytes: i32) {
    if let Some(last) = placed.last_mut() {
        last.length = last.length.wrapping_add(bytes as u32);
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

/// Unsized `bra` and `jmp` instructions in a row. Only a computed jump can reach the second.
#[derive(Default)]
struct JumpRun {
    count: usize,
    first_shortened: Option<(Span, u8, i32)>,
    reported: bool,
}

impl JumpRun {
    fn add(&mut self, pending: &Pending, size: i32) -> Outcome {
        if pending.jump_length == 0 {
            *self = Self::default();
            return Ok(());
        }
        self.count += 1;
        if size < pending.jump_length.into() {
            self.first_shortened.get_or_insert((pending.span, pending.jump_length, size));
        }
        match self.first_shortened {
            Some((span, written, size)) if self.count > 1 && !std::mem::replace(&mut self.reported, true) => {
                let message =
                    format_args!("this entry of a jump table was shortened from {written} bytes to {size}");
                let help = if written == 4 {
                    "write `bra.w` or `bra.s` for each entry"
                } else {
                    "write `jmp (label).l` for each entry"
                };
                Kind::JumpTable.at(span, message).help(help).fail()
            }
            _ => Ok(()),
        }
    }
}
