//! Rules for arithmetic, logic and shifts.

use super::{
    Context, Rule, Sequence, displaced, fits_word, immediate, long_to_data, number_to, number_to_data,
    register, rule, then,
};
use crate::expr::Value;
use crate::isa::operand::{Mode, Operand};
use crate::isa::operation::Operation;
use crate::isa::target::Switch::{Divide, Faults, General, Lea, Lsl, Multiply, Quick, Speed, WordToAddress};
use crate::isa::{Cpus, Register, Size, Translation};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule("add addi adda sub subi suba", &[Quick], "add.w #8,d0 → addq.w #8,d0", quick),
    rule("adda suba", &[General], "add.w #0,a0 → ", drop_zero),
    rule("adda suba", &[Lea], "add.l #100,a0 → lea 100(a0),a0", add_by_lea),
    rule("cmp cmpi cmpa", &[General], "cmp.w #0,d0 → tst.w d0", test_for_zero),
    rule("movea adda suba cmpa", &[WordToAddress], "cmp.l #1,a0 → cmp.w #1,a0", word_to_address),
    rule("or ori eori", &[General], "or.w #0,d0 → tst.w d0", test_for_zero),
    rule("and andi", &[General], "and.w #$ffff,d0 → tst.w d0", and_with_ones),
    rule("eori", &[General], "eor.w #-1,d0 → not.w d0", invert),
    rule("asl", &[General, Faults], "asl.w d3 → add.w d3,d0", double_as_vasm).translates(Translation::Fault),
    rule("asl", &[General], "asl.w #1,d0 → add.w d0,d0", double),
    rule("lsl", &[Lsl], "lsl.w #1,d0 → add.w d0,d0", double).critical(),
    rule("asl", &[General, Lsl, Speed], "asl.w #2,d0 → add.w d0,d0 / add.w d0,d0", double_twice).critical(),
    rule("lsl", &[Lsl, Speed], "lsl.w #2,d0 → add.w d0,d0 / add.w d0,d0", double_twice).critical(),
    rule("muls mulu", &[Multiply], "mulu #0,d0 → moveq #0,d0", times_zero).critical(),
    rule("muls mulu", &[Multiply], "muls #1,d0 → ext.l d0", times_one).critical(),
    rule("muls mulu", &[Multiply], "mulu.l #4,d0 → lsl.l #2,d0", times_power).critical().chained(),
    rule("muls", &[Multiply], "muls.l #-1,d0 → neg.l d0", negate).critical(),
    rule("muls", &[Multiply, Speed], "muls #-4,d0 → ext.l d0 / asl.l #2,d0 / neg.l d0", times_in_steps).critical().chained(),
    rule("divs divu", &[Divide], "divu.l #1,d0 → tst.l d0", over_one).critical(),
    rule("divs", &[Divide], "divs.l #-1,d0 → neg.l d0", negate).critical(),
    rule("divu", &[Divide], "divu.l #4,d0 → lsr.l #2,d0", over_power).critical(),
];

fn is_addition(operation: &Operation) -> bool {
    operation.name().starts_with("add")
}

fn quick(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (1..=8, _) = number_to(operation)? else { return None };
    context.one(if is_addition(operation) { "addq" } else { "subq" }, operation.size, &operation.operands)
}

fn drop_zero(_: &Context, operation: &Operation) -> Option<Sequence> {
    (number_to(operation)?.0 == 0).then(Sequence::new)
}

fn add_by_lea(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, an @ Operand { mode: Mode::Register(Register::Address(which)), .. }) = number_to(operation)?
    else {
        return None;
    };
    let by = Some(if is_addition(operation) { number } else { number.wrapping_neg() })
        .filter(|&by| fits_word(by))?;
    context.one("lea", Size::Long, &[displaced(which, by), an])
}

fn test_for_zero(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (0, destination) = number_to(operation)? else { return None };
    let size = if operation.name() == "cmpa" { Size::Long } else { operation.size };
    context.one("tst", size, &[destination])
}

fn word_to_address(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, _) =
        number_to(operation).filter(|&(number, _)| operation.size == Size::Long && fits_word(number))?;
    let is_to_address = matches!(operation.operands[1].mode, Mode::Register(Register::Address(_)));
    (is_to_address && (operation.name() != "suba" || fits_word(-number))).then_some(())?;
    context.one(operation.name(), Size::Word, &operation.operands)
}

/// The number with every bit of the operation's size set.
fn ones(operation: &Operation) -> i32 {
    (u32::MAX >> (32 - 8 * u32::from(operation.size.bytes()))) as i32
}

fn and_with_ones(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (_, destination) = number_to(operation).filter(|&(number, _)| number == ones(operation))?;
    context.one("tst", operation.size, &[destination])
}

fn invert(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (_, destination) = number_to(operation).filter(|&(number, _)| !number & ones(operation) == 0)?;
    context.one("not", operation.size, &[destination])
}

/// `add Dn,Dn`, if the operation shifts a register by this count. The 68060 shifts as fast as it adds.
fn addition_for(context: &Context, operation: &Operation, count: i32) -> Option<Sequence> {
    let (by, dn) = match operation.operands[..] {
        [dn @ Operand { mode: Mode::Register(_), .. }] => (1, dn),
        _ => number_to(operation)?,
    };
    (by == count && !context.is(Cpus::M68060)).then_some(())?;
    context.one("add", operation.size, &[dn, dn])
}

fn double(context: &Context, operation: &Operation) -> Option<Sequence> {
    addition_for(context, operation, 1)
}

fn double_as_vasm(context: &Context, operation: &Operation) -> Option<Sequence> {
    let [dn @ Operand { mode: Mode::Register(Register::Data(1..)), .. }] = operation.operands[..] else {
        return None;
    };
    double(context, operation).and(context.one("add", operation.size, &[dn, register(Register::Data(0))]))
}

fn double_twice(context: &Context, operation: &Operation) -> Option<Sequence> {
    let add = addition_for(context, operation, 2).filter(|_| operation.size != Size::Long)?;
    Some(then(add.clone(), add))
}

/// The shift that multiplies by this number, as an operand.
fn shift_for(number: i32) -> Option<Operand<Value>> {
    ((2..=256).contains(&number) && number.count_ones() == 1)
        .then(|| immediate(number.trailing_zeros() as i32))
}

fn times_zero(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (0, dn) = number_to_data(operation)? else { return None };
    context.one("moveq", Size::Long, &[immediate(0), dn])
}

fn times_one(context: &Context, operation: &Operation) -> Option<Sequence> {
    match (number_to_data(operation)?, operation.size) {
        ((1, dn), Size::Long) => context.one("tst", Size::Long, &[dn]),
        ((1, dn), _) if operation.name() == "muls" => context.one("ext", Size::Long, &[dn]),
        _ => None,
    }
}

fn times_power(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation)?;
    context.one(if operation.name() == "muls" { "asl" } else { "lsl" }, Size::Long, &[shift_for(number)?, dn])
}

fn negate(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (-1, dn) = long_to_data(operation)? else { return None };
    context.one("neg", Size::Long, &[dn])
}

fn times_in_steps(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = number_to_data(operation)?;
    let mut steps = Sequence::new();
    if operation.size == Size::Word {
        steps.extend(context.one("ext", Size::Long, &[dn])?);
    }
    if number != -1 {
        steps.extend(context.one("asl", Size::Long, &[shift_for(number.wrapping_abs())?, dn])?);
    }
    if number < 0 {
        steps.extend(context.one("neg", Size::Long, &[dn])?);
    }
    Some(steps)
}

fn over_one(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (1, dn) = long_to_data(operation)? else { return None };
    context.one("tst", Size::Long, &[dn])
}

fn over_power(context: &Context, operation: &Operation) -> Option<Sequence> {
    let (number, dn) = long_to_data(operation)?;
    context.one("lsr", Size::Long, &[shift_for(number)?, dn])
}
