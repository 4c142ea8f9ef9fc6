//! The lexer: from bytes to lexemes, and from a number's digits to its value.

use logos::{Lexer, Logos};

use super::{Dialect, Domain};
use crate::expr::{Binary, Value};

/// What the lexer must know about its surroundings.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    /// The last lexeme ended a value, so `%` is an operator and `.w` a size.
    pub after_value: bool,
    pub dialect: Dialect,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, extras = Surroundings)]
#[logos(skip br"[ \t]+")]
pub(super) enum Lexeme {
    #[regex(br"[A-Za-z_][A-Za-z0-9_]*", |lexer| name(lexer))]
    #[regex(br"[0-9][A-Za-z0-9_]*\$", |lexer| name(lexer))]
    #[regex(br"@[A-Za-z_]", |lexer| name(lexer))]
    #[regex(br"\.[A-Za-z0-9_]+", |lexer| if lexer.extras.after_value { Lexeme::Size } else { name(lexer) })]
    Name,
    Size,

    #[regex(br"[0-9]+|\$[0-9A-Fa-f]+|@[0-7]+")]
    #[token(b"%", percent)]
    Integer,
    #[regex(br"[0-9]+\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+\.?[eE][-+]?[0-9]+")]
    Fraction,
    #[regex(br#"["']"#)]
    Quote,

    #[token(b"||", |_| Binary::Either)]
    #[token(b"&&", |_| Binary::Both)]
    #[regex(b"==?", |_| Binary::Equal)]
    #[regex(b"!=|<>", |_| Binary::NotEqual)]
    #[token(b"<", |_| Binary::Less)]
    #[token(b"<=", |_| Binary::LessOrEqual)]
    #[token(b">", |_| Binary::Greater)]
    #[token(b">=", |_| Binary::GreaterOrEqual)]
    #[token(b"/", |_| Binary::Divide)]
    #[token(b"//", |_| Binary::Remainder)]
    #[token(b"&", |_| Binary::And)]
    #[token(b"<<", |_| Binary::ShiftLeft)]
    #[token(b">>", |_| Binary::ShiftRight)]
    Operator(Binary),

    #[regex(br"[-+*|^!~#,:()\[\]{}]", |lexer| lexer.slice()[0])]
    Mark(u8),
}

pub(super) fn continues_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// Takes in what a regular expression cannot: `Global\.local`, and dots if they are allowed.
fn name(lexer: &mut Lexer<Lexeme>) -> Lexeme {
    let Dialect { dots_in_names: dots, marks_in_names: marks, lax, .. } = lexer.extras.dialect;
    loop {
        let step = match *lexer.remainder() {
            [byte, ..] if continues_name(byte) => 1,
            [b'\\', b'.', byte, ..] if continues_name(byte) => 2,
            [b'\\', byte, ..] if continues_name(byte) => 1,
            [b'.', b'b' | b'w' | b'l' | b'B' | b'W' | b'L', ref rest @ ..]
                if !rest.first().is_some_and(|&byte| continues_name(byte) || byte == b'.') =>
            {
                return Lexeme::Name;
            }
            [b'.', ..] if dots => 1,
            // vasm takes `width%8` for one name.
            [b'%', ..] if lax => 1,
            [b'?' | b'@', ..] if marks => 1,
            _ => return Lexeme::Name,
        };
        lexer.bump(step);
    }
}

fn percent(lexer: &mut Lexer<Lexeme>) -> Lexeme {
    let digits = lexer.remainder().iter().take_while(|digit| matches!(digit, b'0' | b'1')).count();
    if lexer.extras.after_value || digits == 0 {
        return Lexeme::Operator(Binary::Remainder);
    }
    lexer.bump(digits);
    Lexeme::Integer
}

/// The radix of an integer, and its digits.
#[inline]
pub(super) fn radix(text: &[u8]) -> (u32, &[u8]) {
    match text {
        [b'$', digits @ ..] => (16, digits),
        [b'%', digits @ ..] => (2, digits),
        [b'@', digits @ ..] => (8, digits),
        digits => (10, digits),
    }
}

/// The value of a [`Lexeme::Integer`].
pub(super) fn integer(text: &[u8], domain: Domain) -> Value {
    let (radix, digits) = radix(text);
    if domain == Domain::Float && radix == 10 {
        return fraction(text);
    }
    let digits = digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
    let number =
        digits.fold(0_i128, |number, digit| number.wrapping_mul(radix.into()).wrapping_add(digit.into()));
    match u32::try_from(number) {
        Ok(bits) if domain == Domain::Int => Value::Int(bits as i32),
        _ => Value::Wide(number),
    }
}

/// The value of a [`Lexeme::Fraction`].
pub(super) fn fraction(text: &[u8]) -> Value {
    Value::Float(String::from_utf8_lossy(text).parse().unwrap_or_default())
}
