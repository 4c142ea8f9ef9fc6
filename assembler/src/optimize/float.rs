//! Rules for floating-point constants.

use super::{Context, Rule, Sequence, rule};
use crate::expr::{FloatFormat, Value, float_bytes};
use crate::isa::operand::{Mode, Operand};
use crate::isa::operation::Operation;
use crate::isa::target::Switch::{FloatConstants, General};
use crate::isa::{Register, Size};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule("fdiv fsdiv fddiv fsgldiv", &[FloatConstants], "fdiv.s #2.0,fp0 → fmul.s #0.5,fp0", multiply_by_reciprocal),
    rule("f*", &[FloatConstants], "fmove.s #1.0,fp0 → fmove.w #1,fp0", whole_number),
    rule("f*", &[FloatConstants], "fmove.d #1.5,fp0 → fmove.s #1.5,fp0", least_precision),
    rule("fmovem", &[General], "fmovem.x none,-(sp) → ", drop_empty_list),
];

/// The number in `op #number,FPn`, whether it was written as a number or as its bits.
fn float_source(operation: &Operation) -> Option<f64> {
    let [
        Operand { mode: Mode::Immediate, value, .. },
        Operand { mode: Mode::Register(Register::Float(_)), .. },
    ] = operation.operands[..]
    else {
        return None;
    };
    match (value, operation.size) {
        (Value::Float(number), Size::Single) => Some((number as f32).into()),
        (Value::Float(number), Size::Double | Size::Extended) => Some(number),
        (Value::Wide(bits), Size::Single) => Some(f32::from_bits(bits as u32).into()),
        (Value::Wide(bits), Size::Double) => Some(f64::from_bits(bits as u64)),
        (Value::Wide(bits), Size::Extended) => from_extended(bits),
        _ => None,
    }
}

/// An extended number, if a double can hold it.
fn from_extended(bits: i128) -> Option<f64> {
    const BIAS: i32 = 16383 + 63;
    let (exponent, sign) = ((bits >> 80) as i32 & 0x7fff, if bits >> 95 & 1 == 1 { -1.0 } else { 1.0 });
    let number = sign * bits as u64 as f64 * 2_f64.powi(exponent - BIAS);
    (float_bytes(number, FloatFormat::Extended)[..] == bits.to_be_bytes()[4..]).then_some(number)
}

fn is_same(number: f64, narrowed: impl Into<f64>) -> bool {
    narrowed.into().to_bits() == number.to_bits()
}

fn narrowest(number: f64) -> Size {
    if is_same(number, number as f32) { Size::Single } else { Size::Double }
}

fn with_source(
    context: &Context,
    name: &str,
    size: Size,
    value: Value,
    operation: &Operation,
) -> Option<Sequence> {
    context.one(name, size, &[Operand::new(Mode::Immediate, value), operation.operands[1]])
}

fn multiply_by_reciprocal(context: &Context, operation: &Operation) -> Option<Sequence> {
    let is_power_of_two =
        |number: &f64| number.is_normal() && number.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    let reciprocal = float_source(operation).filter(is_power_of_two)?.recip();
    let name = operation.name().replace("div", "mul");
    with_source(context, &name, narrowest(reciprocal), Value::Float(reciprocal), operation)
}

fn whole_number(context: &Context, operation: &Operation) -> Option<Sequence> {
    let number = float_source(operation).filter(|&number| is_same(number, number as i16))?;
    with_source(context, operation.name(), Size::Word, Value::Int(number as i32), operation)
}

fn least_precision(context: &Context, operation: &Operation) -> Option<Sequence> {
    let number = float_source(operation).filter(|&number| narrowest(number) != operation.size)?;
    with_source(context, operation.name(), narrowest(number), Value::Float(number), operation)
}

fn drop_empty_list(_: &Context, operation: &Operation) -> Option<Sequence> {
    operation
        .operands
        .iter()
        .any(|it| matches!(it.mode, Mode::List(list) if list.mask() == 0))
        .then(Sequence::new)
}
