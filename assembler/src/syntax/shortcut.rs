//! The commonest operands, recognised without the lexer and the grammar. Whatever this accepts, it
//! reads as the grammar would; anything else it leaves alone.

use super::lexeme::radix;
use super::token::Subject;
use super::{Meaning, Parser};
use crate::expr::{Binary, Expr};
use crate::isa::Register;
use crate::isa::operand::{Index, Indexed, Mode, Operand, Pointer, Width};

/// A number or a name that has been recognised, but not looked up.
enum Atom<'a> {
    Number(i32),
    Name(&'a [u8]),
}

impl Parser<'_> {
    /// A number of at most 32 bits, a name, or one operator between two of those.
    #[inline]
    pub(super) fn quick_value(&mut self, text: &[u8]) -> Option<Expr> {
        let (left, rest) = atom(text)?;
        let (operator, rest) = match rest {
            [] => return self.meaning(left),
            [b'+', rest @ ..] => (Binary::Add, rest),
            [b'-', rest @ ..] if !rest.starts_with(b"-") => (Binary::Subtract, rest),
            [b'*', rest @ ..] => (Binary::Multiply, rest),
            [b'/', rest @ ..] => (Binary::Divide, rest),
            [b'|' | b'!', rest @ ..] => (Binary::Or, rest),
            [b'<', b'<', rest @ ..] => (Binary::ShiftLeft, rest),
            _ => return None,
        };
        let (right, []) = atom(rest)? else { return None };
        let (left, right) = (self.meaning(left)?, self.meaning(right)?);
        self.arena.binary(operator, left, right).ok()
    }

    #[inline]
    fn meaning(&mut self, atom: Atom) -> Option<Expr> {
        match atom {
            Atom::Number(number) => Some(Expr::Int(number)),
            Atom::Name(name) => match self.names.resolve(name) {
                Meaning::Value(expr) => Some(expr),
                _ => None,
            },
        }
    }

    /// A register, a value with or without `#`, or one of the 68000's modes with plain registers.
    #[inline]
    pub(super) fn quick_operand(&mut self, text: &[u8], subject: Subject) -> Option<Operand<Expr>> {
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
        if mode != Mode::Immediate
            && let (Atom::Name(name), _) = atom(number)?
            && (subject.register(name).is_some() || subject.keyword(name).is_some())
        {
            return None;
        }
        Some(Operand::new(mode, self.quick_value(number)?))
    }
}

/// The atom that the text starts with, and what follows it.
#[inline]
fn atom(text: &[u8]) -> Option<(Atom<'_>, &[u8])> {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    match text {
        [b'0'..=b'9' | b'$' | b'%', ..] => number(text).map(|(number, rest)| (Atom::Number(number), rest)),
        [b'-', digits @ ..] => {
            number(digits).map(|(number, rest)| (Atom::Number(number.wrapping_neg()), rest))
        }
        [b'.', first, ..] | [first, ..] if is_plain(&first) => {
            let (name, rest) = text.split_at(1 + text[1..].iter().take_while(is_plain).count());
            Some((Atom::Name(name), rest))
        }
        _ => None,
    }
}

#[inline]
fn number(text: &[u8]) -> Option<(i32, &[u8])> {
    match radix(text) {
        (16, digits) => digits_in::<16>(digits),
        (2, digits) => digits_in::<2>(digits),
        (10, digits) => digits_in::<10>(digits),
        _ => None,
    }
}

#[inline]
fn digits_in<const RADIX: u8>(text: &[u8]) -> Option<(i32, &[u8])> {
    let (mut number, mut rest) = (0_u32, text);
    while let [first, others @ ..] = rest
        && let digit = DIGITS[usize::from(*first)]
        && digit < RADIX
    {
        (number, rest) = (number.checked_mul(RADIX.into())?.checked_add(digit.into())?, others);
    }
    (rest.len() < text.len()).then_some((number as i32, rest))
}

/// What each byte is worth as a digit. Testing for letters instead is a branch that hexadecimal
/// data makes unpredictable.
static DIGITS: [u8; 256] = {
    let (mut digits, mut byte) = ([u8::MAX; 256], 0);
    while byte < digits.len() {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u8;
        }
        byte += 1;
    }
    digits
};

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
