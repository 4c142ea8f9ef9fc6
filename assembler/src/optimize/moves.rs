//! Rules for the instructions that move data and addresses.

use super::{
    Context, Rule, Sequence, constant, displaced, fits_byte, fits_word, immediate, long_to_data, number_to,
    register, rule, then,
};
use crate::expr::{Binary, Value};
use crate::isa::form::Slot;
use crate::isa::operand::{Indexed, Mode, Operand, Pointer, Width};
use crate::isa::operation::Operation;
use crate::isa::target::Switch::{self, *};
use crate::isa::{Cpus, Register, RegisterList, Size, Translation};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule("move", &[Moveq], "move.l #1,d0 → moveq #1,d0", moveq),
    rule("move", &[Moveq], "move.l #200,d0 → moveq #100,d0 / add.w d0,d0", moveq_and_double),
    rule("move", &[Moveq], "move.l #$10000,d0 → moveq #1,d0 / swap d0", moveq_and_swap),
    rule("move", &[NegatedMoveq], "move.l #255,d0 → moveq #0,d0 / not.b d0", moveq_and_not).critical(),
    rule("move", &[NegatedMoveq], "move.l #$ffff,d0 → moveq #1,d0 / neg.w d0", moveq_and_negate).critical(),
    rule("move", &[Moveq, Switch::Size], "move.l #$4000,d0 → moveq #64,d0 / lsl.w #8,d0", moveq_and_shift),
    rule("move and andi", &[General], "move.w #0,(a0) → clr.w (a0)", clear).critical(),
    rule("move", &[St], "move.b #-1,d0 → st d0", set_byte).critical(),
    rule("move", &[Pea], "move.l #4,-(sp) → pea 4.w", push_address).critical(),
    rule("clr", &[General], "clr.l d0 → moveq #0,d0", clear_by_moveq),
    rule("movea", &[General], "move.l #0,a0 → sub.l a0,a0", clear_address),
    rule("movea", &[General], "move.l #label,a0 → lea label(pc),a0", load_label),
    rule("lea", &[General], "lea 0,a0 → sub.l a0,a0", clear_address),
    rule("lea", &[General], "lea (a0),a0 → ", drop_lea),
    rule("lea", &[LeaToQuick], "lea 4(a0),a0 → addq.l #4,a0", lea_to_quick),
    rule("lea", &[General], "lea 40000(a0),a1 → move.l a0,a1 / add.l #40000,a1", far_lea).translates(Translation::LeaToAdd),
    rule("link", &[General], "link.l a5,#-4 → link.w a5,#-4", short_link),
    rule("link", &[General], "link.w a5,#-40000 → link.l a5,#-40000", long_link).translates(Translation::LongLink),
    rule("movem", &[], "movem.l #0,-(sp) → ", drop_movem),
    rule("movem", &[], "movem.l (sp)+,a0 → move.l (sp)+,a0", movem_of_one),
    rule("movem", &[], "movem.l (sp)+,a0-a1 → move.l (sp)+,a0 / move.l (sp)+,a1", movem_of_two),
];

impl Context<'_> {
    /// `moveq`, and an operation on its result. Two instructions are no gain on the 68040.
    fn moveq_and(
        &self,
        number: i32,
        name: &str,
        size: Size,
        operands: &[Operand<Value>],
    ) -> Option<Sequence> {
        let destination = *operands.last().filter(|_| fits_byte(number) && !self.is(Cpus::M68040))?;
        Some(then(
            self.one("moveq", Size::Long, &[immediate(number), destination])?,
            self.one(name, size, operands)?,
        ))
    }
}

fn moveq(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation).filter(|&(number, _)| fits_byte(number))?;
    context.one("moveq", Size::Long, &[immediate(number), dn])
}

fn moveq_and_double(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation).filter(|(number, _)| number % 2 == 0)?;
    context.moveq_and(number / 2, "add", Size::Word, &[dn, dn])
}

fn moveq_and_swap(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation)?;
    context.moveq_and(number.rotate_left(16), "swap", Size::Word, &[dn])
}

fn moveq_and_not(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation).filter(|(number, _)| (128..=255).contains(number))?;
    context.moveq_and(number ^ 0xff, "not", Size::Byte, &[dn])
}

fn moveq_and_negate(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation).filter(|&(number, _)| !fits_byte(number))?;
    let before = number & !0xffff | number.wrapping_neg() & 0xffff;
    context.moveq_and(before, "neg", Size::Word, &[dn])
}

fn moveq_and_shift(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation).filter(|(number, _)| (0x100..=0x7fff).contains(number))?;
    let shift = number.ilog2() - 6;
    (number.trailing_zeros() >= shift).then_some(())?;
    context.moveq_and(number >> shift, "lsl", Size::Word, &[immediate(shift as i32), dn])
}

/// The 68000's `clr` reads before it writes, which custom registers do not like.
fn clear(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (0, destination) = number_to(operation)? else { return None };
    (context.has(Clr) || context.is(Cpus::FROM_68010)).then_some(())?;
    context.one("clr", operation.size, &[destination])
}

fn set_byte(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (_, destination) = number_to(operation).filter(|&(number, _)| number as u8 == u8::MAX)?;
    context.one("st", operation.size, &[destination])
}

fn push_address(context: &Context, operation: &Operation) -> Option<Sequence> {
    let [Operand { mode: Mode::Immediate, value, .. }, Operand { mode: Mode::PreDecrement(7), .. }] =
        operation.operands[..]
    else {
        return None;
    };
    let is_short = constant(value).is_some_and(fits_word);
    (is_short || !context.is(Cpus::FROM_68040) && !matches!(value, Value::Float(_))).then_some(())?;
    let width = if is_short { Width::Word } else { Width::Auto };
    context.one("pea", operation.size, &[Operand::new(Mode::Absolute(width), value)])
}

fn clear_by_moveq(context: &Context, operation: &Operation) -> Option<Sequence> {
    context.one("moveq", operation.size, &[immediate(0), operation.operands[0]])
}

fn clear_address(context: &Context, operation: &Operation) -> Option<Sequence> {
    let [source, an] = operation.operands[..] else { return None };
    let is_value =
        matches!((operation.name(), source.mode), ("lea", Mode::Absolute(_)) | (_, Mode::Immediate));
    (is_value && constant(source.value)? == 0).then_some(())?;
    context.one("suba", Size::Long, &[an, an])
}

fn load_label(context: &Context, operation: &Operation) -> Option<Sequence> {
    let [Operand { mode: Mode::Immediate, value: label @ Value::Address(_), .. }, an] =
        operation.operands[..]
    else {
        return None;
    };
    label.absolute().is_none().then_some(())?;
    context.one("lea", operation.size, &[Operand::new(Mode::Absolute(Width::Auto), label), an])
}

/// The displacement and the two registers of `lea displacement(Am),An`.
fn lea_parts(operation: &Operation) -> Option<(i32, u8, u8)> {
    let [source, Operand { mode: Mode::Register(Register::Address(to)), .. }] = operation.operands[..] else {
        return None;
    };
    match source.mode {
        Mode::Indirect(from) => Some((0, from, to)),
        Mode::Displaced(Pointer::Address(from), _) => Some((constant(source.value)?, from, to)),
        _ => None,
    }
}

fn drop_lea(_: &Context, operation: &Operation) -> Option<Sequence> {
    lea_parts(operation).filter(|&(by, from, to)| by == 0 && from == to).map(|_| Sequence::new())
}

fn lea_to_quick(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (by @ (-8..=-1 | 1..=8), from, to) = lea_parts(operation)? else { return None };
    let name = if by > 0 { "addq" } else { "subq" };
    context.one(name, Size::Long, &[immediate(by.abs()), operation.operands[1]]).filter(|_| from == to)
}

fn far_lea(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (by, from, to) = lea_parts(operation).filter(|&(by, ..)| !fits_word(by))?;
    let an = operation.operands[1];
    let add = context.one("adda", Size::Long, &[immediate(by), an])?;
    if from == to {
        return Some(add);
    }
    Some(then(context.one("movea", Size::Long, &[register(Register::Address(from)), an])?, add))
}

fn short_link(context: &Context, operation: &Operation) -> Option<Sequence> {
    (operation.size == Size::Long && fits_word(constant(operation.operands[1].value)?)).then_some(())?;
    context.one("link", Size::Word, &operation.operands)
}

fn long_link(context: &Context, operation: &Operation) -> Option<Sequence> {
    (operation.size == Size::Word && !fits_word(constant(operation.operands[1].value)?)).then_some(())?;
    context.one("link", Size::Long, &operation.operands)
}

/// A `movem`, taken apart.
struct ListMove {
    list: RegisterList,
    memory: Operand<Value>,
    loads: bool,
    size: Size,
}

impl ListMove {
    /// Nothing, unless one of the two switches for `movem` is on.
    fn of(context: &Context, operation: &Operation) -> Option<Self> {
        (context.has(General) || context.has(Movem)).then_some(())?;
        let loads = matches!(operation.form().slots[0], Slot::Ea(_));
        let [first, second] = operation.operands[..] else { return None };
        let (memory, registers) = if loads { (first, second) } else { (second, first) };
        let list = match registers.mode {
            Mode::List(list) => list,
            Mode::Register(register) => register.into(),
            _ => RegisterList::General(constant(registers.value)?.try_into().ok()?),
        };
        Some(Self { list, memory, loads, size: operation.size })
    }

    /// Whether `move` will do: it changes the flags, unless it loads an address register, and it
    /// treats the stepped register differently.
    fn can_split(&self, context: &Context) -> bool {
        let is_safe =
            self.loads && self.list.registers().all(|register| matches!(register, Register::Address(_)));
        let moves_stepped =
            matches!(self.memory.mode, Mode::PostIncrement(an) | Mode::PreDecrement(an) if self.has(an));
        (is_safe || context.has(Movem)) && !moves_stepped
    }

    fn has(&self, address_register: u8) -> bool {
        self.list.registers().any(|register| register == Register::Address(address_register))
    }

    fn one(&self, context: &Context, which: Register, memory: Operand<Value>) -> Option<Sequence> {
        let operands = if self.loads { [memory, register(which)] } else { [register(which), memory] };
        context.one("move", self.size, &operands)
    }

    /// Where the second register is in memory, if the same mode can still reach it.
    fn second_address(&self) -> Option<Operand<Value>> {
        let step = i32::from(self.size.bytes());
        let value = Binary::Add.apply(self.memory.value, step.into()).ok()?;
        match self.memory.mode {
            Mode::Indirect(an) if !self.has(an) => Some(displaced(an, step)),
            Mode::Displaced(Pointer::Address(an), _) if !self.has(an) => {
                constant(value).filter(|&by| fits_word(by)).map(|by| displaced(an, by))
            }
            Mode::Indexed(Indexed { pointer: Pointer::Address(an), width: Width::Byte, index, .. })
                if !self.has(an)
                    && (!self.loads || self.list.registers().next()?.bit() != index.register) =>
            {
                constant(value).filter(|&by| fits_byte(by)).map(|_| Operand { value, ..self.memory })
            }
            Mode::Absolute(Width::Word) if !fits_word(value.number()) => None,
            Mode::Absolute(_) => Some(Operand { value, ..self.memory }),
            _ => None,
        }
    }
}

fn drop_movem(context: &Context, operation: &Operation) -> Option<Sequence> {
    (ListMove::of(context, operation)?.list.mask() == 0).then(Sequence::new)
}

fn movem_of_one(context: &Context, operation: &Operation) -> Option<Sequence> {
    let movem = ListMove::of(context, operation)
        .filter(|it| it.list.mask().count_ones() == 1 && it.can_split(context))?;
    movem.one(context, movem.list.registers().next()?, movem.memory)
}

fn movem_of_two(context: &Context, operation: &Operation) -> Option<Sequence> {
    let movem = ListMove::of(context, operation)
        .filter(|it| it.list.mask().count_ones() == 2 && it.can_split(context))?;
    let mut registers = movem.list.registers();
    let (low, high, memory) = (registers.next()?, registers.next()?, movem.memory);
    let (first, second, next) = match memory.mode {
        Mode::PostIncrement(_) => (low, high, memory),
        Mode::PreDecrement(_) if context.is(Cpus::FROM_68020) => (high, low, memory),
        _ if context.is(Cpus::M68040) && context.has(Speed) => (low, high, movem.second_address()?),
        _ => return None,
    };
    Some(then(movem.one(context, first, memory)?, movem.one(context, second, next)?))
}
