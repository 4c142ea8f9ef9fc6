//! Directives that add data, space and padding.

use hunker_hunk::Kind as SectionKind;

use crate::assembly::PieceKind;
use crate::diagnostic::{Diagnostic, Kind, Outcome, Severity};
use crate::expr::{Binary, Expr};
use crate::fields::Statement;
use crate::isa::Size;
use crate::limits;
use crate::parse::{Assembler, Here};
use crate::section::{Content, Count, Space};
use crate::source::Span;
use crate::symbols::Values;
use crate::syntax::{Domain, unquote};

impl Assembler<'_> {
    pub(crate) fn out_of_range(&self, span: Span, message: String) -> Diagnostic {
        let severity =
            if self.options.target.warns_of_ranges() { Severity::Warning } else { Severity::Error };
        Diagnostic { severity, ..Kind::DataRange.at(span, message) }
    }
}

/// `dc`
pub(super) fn constants(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    list(assembler, statement, Size::from_suffix(statement.size), false)
}

/// `db`, `dw` and `dl`
pub(super) fn short_constants(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    list(assembler, statement, Size::from_suffix(statement.name().get(1..)), false)
}

/// `dr`: each value less its own address.
pub(super) fn distances(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    list(assembler, statement, Size::from_suffix(statement.size), true)
}

fn list(assembler: &mut Assembler, statement: &mut Statement, size: Size, relative: bool) -> Outcome {
    begin(assembler, size, PieceKind::Data);
    let (bytes_before, items_before) = (assembler.section().bytes.len(), assembler.section().items.len());
    loop {
        if size != Size::Byte || relative || !string(assembler, statement) {
            datum(assembler, statement, size, relative)?;
        }
        if !statement.comma() {
            break;
        }
    }
    assembler.no_more_operands(statement);
    assembler.sections.waiting_values += assembler.section().items.len() - items_before;
    if assembler.sections.waiting_values > limits::WAITING_VALUES {
        let message = format_args!(
            "this is past the limit of {} values that wait for a symbol",
            limits::WAITING_VALUES
        );
        return Kind::Limit.at(assembler.line.span(statement.head()), message).fail();
    }
    let section = assembler.section();
    let all_zero =
        || section.items.len() == items_before && section.bytes[bytes_before..].iter().all(|&byte| byte == 0);
    if section.kind == SectionKind::Bss && !all_zero() { assembler.check_stored(statement) } else { Ok(()) }
}

fn begin(assembler: &mut Assembler, size: Size, kind: PieceKind) {
    if assembler.options.align_data && size != Size::Byte {
        assembler.align_to_word();
    }
    assembler.open_piece(kind, size.bytes());
}

/// Takes a string, unless it is one character, which may start an expression.
#[inline]
fn string(assembler: &mut Assembler, statement: &mut Statement) -> bool {
    if !matches!(statement.peek(), Some(b'"' | b'\'')) {
        return false;
    }
    let (start, dialect) = (statement.at, assembler.dialect());
    let length = assembler.section().write(|out| {
        let before = out.len();
        let length = unquote(&statement.text[start..], dialect, out).filter(|_| out.len() != before + 1);
        if length.is_none() {
            out.truncate(before);
        }
        length
    });
    if let Some(length) = length {
        statement.at += length;
        assembler.doubt_dropped_value(statement, start);
    }
    length.is_some()
}

#[inline]
fn datum(assembler: &mut Assembler, statement: &mut Statement, size: Size, relative: bool) -> Outcome {
    let start = statement.at;
    let mut value = assembler.expression(statement, size.domain(), Here::Moving)?;
    let span = |assembler: &Assembler| assembler.line.span(start..statement.at);
    if relative {
        let distance = assembler.arena.binary(Binary::Subtract, value, Expr::Here);
        value = distance.map_err(|error| assembler.unevaluable(error, span(assembler)))?;
    }
    let checked = assembler.options.target.checks_ranges();
    if let Some(number) = assembler.arena.as_constant(value) {
        let stored = assembler.section().write(|out| size.store(number, checked, out));
        if let Err(why) = stored {
            assembler.report(assembler.out_of_range(span(assembler), why));
        }
        return Ok(());
    }
    let datum = Content::Datum { value, size, checked, span: span(assembler) };
    assembler.section().push(datum, size.bytes().into());
    Ok(())
}

/// The directives that reserve a number of units.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reserve {
    /// `ds`
    Zeros,
    /// `dx`
    Omissible,
    /// `dcb` and `blk`
    Filled,
}

pub(super) fn reserve(assembler: &mut Assembler, statement: &mut Statement, how: Reserve) -> Outcome {
    let size = Size::from_suffix(statement.size);
    let count = Count::Units(assembler.expression(statement, Domain::Int, Here::Moving)?);
    let fill = fill(assembler, statement, how == Reserve::Filled || asks_for_zeros(statement), size)?;
    begin(assembler, size, PieceKind::Space);
    let (omissible, span) = (how == Reserve::Omissible, assembler.line.span(statement.so_far()));
    add_space(assembler, statement, Space { count, size, fill, omissible, span })
}

/// `ds.b 8,$00` gets the zeros that it asks for, though `ds` takes no fill.
fn asks_for_zeros(statement: &Statement) -> bool {
    statement.peek() == Some(b',')
        && match &statement.text[statement.next_word()] {
            [b',', b'$' | b'%', digits @ ..] | [b',', digits @ ..] => {
                !digits.is_empty() && digits.iter().all(|&digit| digit == b'0')
            }
            _ => false,
        }
}

/// `rorg offset[,fill]`
pub(super) fn fill_up_to(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let offset = assembler.expression(statement, Domain::Int, Here::Moving)?;
    let fill = fill(assembler, statement, true, Size::Byte)?;
    assembler.open_piece(PieceKind::Padding, 0);
    let (count, span) = (Count::UpTo(offset), assembler.line.span(statement.so_far()));
    add_space(assembler, statement, Space { count, size: Size::Byte, fill, omissible: false, span })
}

fn fill(assembler: &mut Assembler, statement: &mut Statement, allowed: bool, size: Size) -> Outcome<Expr> {
    let domain = if assembler.options.lax { Domain::Int } else { size.domain() };
    let fill = if allowed && statement.comma() {
        assembler.expression(statement, domain, Here::Moving)?
    } else {
        Expr::Int(0)
    };
    assembler.no_more_operands(statement);
    Ok(fill)
}

fn add_space(assembler: &mut Assembler, statement: &Statement, space: Space) -> Outcome {
    let Space { count, size, fill, .. } = space;
    let section = assembler.sections.current_or_default(&assembler.options, assembler.line.whole);
    let bytes = space.measure(&section.counter, &Values::new(&assembler.symbols, &assembler.arena));
    section.parity_known &= size != Size::Byte || matches!(count, Count::Units(Expr::Int(_)));
    section.push(Content::Space(Box::new(space)), bytes);
    if fill == Expr::Int(0) { Ok(()) } else { assembler.check_stored(statement) }
}

/// `cnop offset,multiple`
pub(super) fn cnop(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let offset = assembler.constant(statement)?;
    let multiple = match statement.comma() {
        true => assembler.constant(statement)?,
        false if assembler.options.lax => 1,
        false => return assembler.expected(statement, "an offset and an alignment"),
    };
    assembler.no_more_operands(statement);
    check_padding(assembler, statement, multiple.into(), offset)?;
    // In code, wide padding is made of instructions that can be run through.
    let runs = assembler.section().kind == SectionKind::Code && multiple >= 4;
    pad(assembler, multiple.max(1) as u32, offset, if runs { assembler.options.cnop_fill } else { 0 })
}

/// `align bits`
pub(super) fn align(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let bits = assembler.constant(statement)?;
    assembler.no_more_operands(statement);
    if bits >= 32 {
        let message = format_args!("`align` counts bits, so as in vasm this is `align {}`", bits % 32);
        let warning = Kind::NoEffect.at(assembler.line.span(statement.so_far()), message);
        assembler.report(warning.help(format_args!("for a multiple of {bits} bytes, write `cnop 0,{bits}`")));
    }
    let multiple = 1 << bits.rem_euclid(32);
    check_padding(assembler, statement, multiple, 0)?;
    pad(assembler, multiple as u32, 0, 0)
}

fn check_padding(assembler: &Assembler, statement: &Statement, multiple: i64, offset: i32) -> Outcome {
    const MOST: i64 = limits::PROGRAM_BYTES as i64;
    if !(0..=MOST).contains(&multiple) || !(0..=MOST).contains(&offset.into()) {
        let message = format_args!("an alignment and its offset must be from 0 to the limit of {MOST}");
        return Kind::DataRange.at(assembler.line.span(statement.so_far()), message).fail();
    }
    Ok(())
}

/// Pads to a multiple, and then by `offset` more.
pub(super) fn pad(assembler: &mut Assembler, multiple: u32, offset: i32, fill: u16) -> Outcome {
    assembler.align(multiple, fill);
    assembler.open_piece(PieceKind::Padding, 0);
    for (count, size, fill) in [(offset / 2, Size::Word, fill), (offset % 2, Size::Byte, 0)] {
        if count > 0 {
            let (units, fill) = (Count::Units(Expr::Int(count)), Expr::Int(fill.into()));
            let space = Space { count: units, size, fill, omissible: false, span: assembler.line.whole };
            assembler.section().push(Content::Space(Box::new(space)), count * i32::from(size.bytes()));
        }
    }
    Ok(())
}
