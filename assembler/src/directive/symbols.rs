//! Directives that define and declare symbols.

use crate::diagnostic::{Kind, Outcome};
use crate::expr::{Binary, Error, Expr, SymbolId};
use crate::fields::Statement;
use crate::isa::Size;
use crate::parse::{Assembler, Here};
use crate::symbols::{BuiltIn, Flags};
use crate::syntax::Domain;

/// `equ`, `=` and `fequ`
pub(super) fn equate(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let domain = if statement.size.is_some() { Domain::Float } else { Domain::Int };
    assign(assembler, statement, domain, Flags::empty())
}

/// `set`
pub(super) fn set(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assign(assembler, statement, Domain::Int, Flags::VARIABLE)
}

#[inline]
fn assign(assembler: &mut Assembler, statement: &mut Statement, domain: Domain, flags: Flags) -> Outcome {
    let doubts = assembler.doubts_so_far();
    let value = assembler.expression(statement, domain, Here::Pinned);
    // A symbol with a faulty value still gets one, so that its uses are not reported too.
    assembler.define_label(statement, value.as_ref().map_or(Expr::Int(1), |value| *value), flags)?;
    assembler.pass_doubts_to_equate(statement, doubts);
    value.map(|_| assembler.no_more_operands(statement))
}

/// The two counters from which fields get their offsets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offsets {
    /// Counts up, after each field.
    Structure,
    /// Counts down, before each field.
    Frame,
}

impl Offsets {
    fn get(self, assembler: &Assembler) -> Expr {
        let counter = if self == Self::Frame { BuiltIn::FrameOffset } else { BuiltIn::StructureOffset };
        assembler.symbols.expression(counter.id())
    }

    fn set(self, assembler: &mut Assembler, value: Expr) {
        let counters: &[BuiltIn] = match self {
            Self::Structure => &[BuiltIn::StructureOffset, BuiltIn::StructureOffsetAlias],
            Self::Frame => &[BuiltIn::FrameOffset],
        };
        for &counter in counters {
            assembler.symbols.update(counter, value);
        }
    }

    /// As in vasm, the frame counter goes down to the next even offset even if it is at one.
    fn aligned(self, assembler: &mut Assembler) -> Result<Expr, Error> {
        let offset = self.get(assembler);
        let moved = assembler.arena.binary(
            Binary::Add,
            offset,
            Expr::Int(if self == Self::Frame { -1 } else { 1 }),
        )?;
        assembler.arena.binary(Binary::And, moved, Expr::Int(!1))
    }
}

/// `rs`, `so` and `fo`
pub(super) fn field(assembler: &mut Assembler, statement: &mut Statement, offsets: Offsets) -> Outcome {
    let size = Size::from_suffix(statement.size);
    let has_count = !statement.is_done() && statement.peek() != Some(b'*');
    let count =
        if has_count { assembler.expression(statement, Domain::Int, Here::Pinned)? } else { Expr::Int(0) };
    if has_count {
        assembler.no_more_operands(statement);
    }
    let mut ends = || {
        let aligns = assembler.options.align_data && size != Size::Byte;
        let before = if aligns { offsets.aligned(assembler)? } else { offsets.get(assembler) };
        let bytes = assembler.arena.binary(Binary::Multiply, count, Expr::Int(size.bytes().into()))?;
        let step = if offsets == Offsets::Frame { Binary::Subtract } else { Binary::Add };
        Ok((before, assembler.arena.binary(step, before, bytes)?))
    };
    let (before, after) = ends().map_err(|error| assembler.unevaluable(error, assembler.line.whole))?;
    offsets.set(assembler, after);
    assembler.define_label(statement, if offsets == Offsets::Frame { after } else { before }, Flags::empty())
}

/// `rsreset`, `clrso` and `clrfo`
pub(super) fn reset(assembler: &mut Assembler, offsets: Offsets) -> Outcome {
    offsets.set(assembler, Expr::Int(0));
    Ok(())
}

/// `rsset`, `setso` and `setfo`
pub(super) fn start_at(assembler: &mut Assembler, statement: &mut Statement, offsets: Offsets) -> Outcome {
    let offset = assembler.expression(statement, Domain::Int, Here::Pinned)?;
    offsets.set(assembler, offset);
    Ok(())
}

/// `rseven`
pub(super) fn even_offset(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    let offset = Offsets::Structure
        .aligned(assembler)
        .map_err(|error| assembler.unevaluable(error, assembler.line.whole))?;
    Offsets::Structure.set(assembler, offset);
    Ok(())
}

/// `cargs [#offset,]name[.size],...`: arguments on the stack, which start past the return address.
pub(super) fn stack_arguments(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let mut offset = Expr::Int(4);
    if statement.eat(b'#') {
        offset = assembler.expression(statement, Domain::Int, Here::Pinned)?;
        statement.comma();
    }
    statement.each_item(|statement| {
        let name = assembler.symbol_name(statement)?;
        assembler.define(statement, name, offset, Flags::empty())?;
        let size = if statement.eat(b'.') { Size::from_suffix(Some(statement.word())) } else { Size::Word };
        let next = assembler.arena.binary(Binary::Add, offset, Expr::Int(size.bytes().max(2).into()));
        offset = next.map_err(|error| assembler.unevaluable(error, assembler.line.whole))?;
        Ok(())
    })
}

/// `inline`
pub(super) fn begin_inline(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    // A nested block ends in the scope that the outer one started with, whatever labels came since.
    let inner = assembler.symbols.anonymous();
    let outer = assembler.inline_scopes.last().map_or(assembler.symbols.scope, |&(_, enclosing)| enclosing);
    assembler.inline_scopes.push((outer, inner));
    assembler.symbols.scope = inner;
    Ok(())
}

/// `einline`
pub(super) fn end_inline(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let Some((scope, _)) = assembler.inline_scopes.pop() else {
        return Kind::Unbalanced
            .at(assembler.line.span(statement.head()), "`einline` has no `inline`")
            .fail();
    };
    assembler.symbols.scope = scope;
    Ok(())
}

/// `local`
pub(super) fn new_scope(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    assembler.symbols.scope = assembler.symbols.anonymous();
    Ok(())
}

/// `xdef`, `xref`, `public` and their like.
pub(super) fn declare(assembler: &mut Assembler, statement: &mut Statement, flags: Flags) -> Outcome {
    statement.each_item(|statement| declare_one(assembler, statement, flags).map(drop))
}

/// `comm name,size`
pub(super) fn common(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let id = declare_one(assembler, statement, Flags::PUBLIC)?;
    if !statement.spaced_comma() {
        return assembler.expected(statement, "a name and a size");
    }
    let size = assembler.constant(statement)?;
    assembler.symbols.common_sizes.insert(id, size as u32);
    Ok(())
}

fn declare_one(assembler: &mut Assembler, statement: &mut Statement, flags: Flags) -> Outcome<SymbolId> {
    let name = assembler.symbol_name(statement)?;
    let id = assembler.symbols.mention(&statement.text[name.clone()]);
    let is_defined = assembler.symbols.is_defined(id);
    let entry = assembler.symbols.entry_mut(id);
    entry.flags |= flags | Flags::PUBLIC;
    if !is_defined {
        entry.span = assembler.line.span(name);
    }
    Ok(id)
}
