//! Rules for floating-point constants.

use super::{Context, Rule, Sequence, rule};
use crate::expr::Value;
use crate::isa::Size;
use crate::isa::operand::{Mode, Operand};
use crate::isa::operation::Operation;
use crate::isa::target::Switch::{FloatConstants, General};

pub(super) const RULES: &[Rule] = &[
    rule(
        "fdiv fsdiv fddiv fsgldiv",
        &[FloatConstants],
        "fdiv.s #2.0,fp0 → fmul.s #0.5,fp0",
        multiply_by_reciprocal,
    )
    .chained(),
    rule("f*", &[FloatConstants], "fmove.d #1.5,fp0 → fmove.s #1.5,fp0", least_precision),
    rule("fmovem", &[General], "fmovem.x none,-(sp) → ", drop_empty_list),
];

/// The value of a floating-point immediate, whether it was written as a number or as its bits.
fn float_source(operation: &Operation) -> Option<f64> {
    let Operand { mode: Mode::Immediate, value, .. } = *operation.operands.first()? else { return None };
    match (value, operation.size) {
        (Value::Float(number), Size::Single | Size::Double | Size::Extended) => Some(number),
        (Value::Wide(bits), Size::Single) => Some(f32::from_bits(bits as u32).into()),
        (Value::Wide(bits), Size::Double) => Some(f64::from_bits(bits as u64)),
        _ => None,
    }
}

fn with_source(
    context: &Context,
    name: &str,
    size: Size,
    value: Value,
    operation: &Operation,
) -> Option<Sequence> {
    let mut operands = operation.operands.clone();
    operands[0].value = value;
    context.one(name, size, &operands)
}

fn multiply_by_reciprocal(context: &Context, operation: &Operation) -> Option<Sequence> {
    let is_power_of_two =
        |number: &f64| number.is_normal() && number.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    let reciprocal = Value::Float(float_source(operation).filter(is_power_of_two)?.recip());
    with_source(context, &operation.name().replace("div", "mul"), operation.size, reciprocal, operation)
}

fn least_precision(context: &Context, operation: &Operation) -> Option<Sequence> {
    let number = float_source(operation)?;
    let survives = |narrowed: f64| narrowed.to_bits() == number.to_bits();
    let (size, value) = match operation.size {
        _ if survives((number as i16).into()) => (Size::Word, Value::Int(number as i32)),
        Size::Double | Size::Extended if survives((number as f32).into()) => {
            (Size::Single, Value::Float(number))
        }
        Size::Extended => (Size::Double, Value::Float(number)),
        _ => return None,
    };
    with_source(context, operation.name(), size, value, operation)
}

fn drop_empty_list(_: &Context, operation: &Operation) -> Option<Sequence> {
    operation
        .operands
        .iter()
        .any(|it| matches!(it.mode, Mode::List(list) if list.mask() == 0))
        .then(Sequence::new)
}
