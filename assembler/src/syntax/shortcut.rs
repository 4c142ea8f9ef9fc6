//! The commonest operands, recognised without the lexer and the grammar. Whatever this accepts, it
//! reads as the grammar would; anything else it leaves alone.

use super::lexeme::radix;
use super::token::Subject;
use super::{Meaning, Names};
use crate::expr::Expr;
use crate::isa::Register;
use crate::isa::operand::{Index, Indexed, Mode, Operand, Pointer, Width};

/// A number of at most 32 bits with or without a minus sign, or a name.
#[inline]
pub(super) fn value(text: &[u8], names: &mut dyn Names) -> Option<Expr> {
    match text {
        [b'-', digits @ ..] => number(digits).map(|number| Expr::Int(number.wrapping_neg())),
        [b'0'..=b'9' | b'$' | b'%', ..] => number(text).map(Expr::Int),
        _ if !is_name(text) => None,
        _ => match names.resolve(text) {
            Meaning::Value(expr) => Some(expr),
            _ => None,
        },
    }
}

/// A register, a value with or without `#`, or one of the 68000's modes with plain registers.
#[inline]
pub(super) fn operand(text: &[u8], subject: Subject, names: &mut dyn Names) -> Option<Operand<Expr>> {
    if let Some(register) = Register::general(text) {
        return Some(Mode::Register(register).into());
    }
    let (mode, number) = match text {
        [b'#', number @ ..] => (Mode::Immediate, number),
        [b'(', a, b, b')'] => return Some(Mode::Indirect(address_register([*a, *b])?).into()),
        [b'(', a, b, b')', b'+'] => return Some(Mode::PostIncrement(address_register([*a, *b])?).into()),
        [b'-', b'(', a, b, b')'] => return Some(Mode::PreDecrement(address_register([*a, *b])?).into()),
        [number @ .., b'(', a, b, b')'] => (Mode::Displaced(pointer([*a, *b])?, Width::Auto), number),
        [number @ .., b'(', a, b, b',', x, y, b'.', size @ (b'w' | b'l'), b')'] => {
            let register = Register::general(&[*x, *y])?.bit();
            let index = Index { register, long: *size == b'l', shift: 0, suppressed: false };
            (Mode::Indexed(Indexed::plain(pointer([*a, *b])?, index, Width::Auto)), number)
        }
        _ => (Mode::Absolute(Width::Auto), text),
    };
    if mode != Mode::Immediate && (subject.register(number).is_some() || subject.keyword(number).is_some()) {
        return None;
    }
    Some(Operand::new(mode, value(number, names)?))
}

#[inline]
fn number(text: &[u8]) -> Option<i32> {
    let (radix, digits @ [_, ..]) = radix(text) else { return None };
    let add_digit =
        |number: u32, &digit: &u8| number.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?);
    digits.iter().try_fold(0, add_digit).map(|number| number as i32)
}

#[inline]
fn is_name(text: &[u8]) -> bool {
    let is_plain = |rest: &[u8]| rest.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match text {
        [b'.', rest @ ..] => !rest.is_empty() && is_plain(rest),
        _ => !text.is_empty() && is_plain(text),
    }
}

#[inline]
fn address_register(name: [u8; 2]) -> Option<u8> {
    match Register::general(&name)? {
        Register::Address(number) => Some(number),
        _ => None,
    }
}

#[inline]
fn pointer(name: [u8; 2]) -> Option<Pointer> {
    address_register(name).map(Pointer::Address).or(name.eq_ignore_ascii_case(b"pc").then_some(Pointer::Pc))
}
