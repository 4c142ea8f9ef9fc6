//! From lexemes to the grammar's tokens. Whether a name is a register depends on where it stands:
//! `pc` is one in `4(pc)`, but a symbol in `move.w pc,d0`.

use std::ops::Range;

use logos::{Lexer, Logos};
use smallvec::SmallVec;

use super::address::{Named, Role};
use super::lexeme::{self, Lexeme, Surroundings};
use super::{Dialect, Domain, MAX_DEPTH, Meaning, Names, mistake, text};
use crate::expr::{Binary, Expr, Value};
use crate::isa::operand::Width;
use crate::isa::register::Keyword;
use crate::isa::{At, Leniency, Mnemonic, Problem, ProblemKind, Register, RegisterList};

#[derive(Clone, Debug)]
pub(super) enum Token {
    Name(Expr),
    Number(Value),
    /// A function's name with its opening parenthesis.
    Call(Expr),
    /// A register that is an operand, or half of a pair.
    Register(Register),
    List(RegisterList),
    Keyword(Keyword),
    /// A register inside an address.
    Base(Named),
    Size(Width),
    Either(Binary),
    Both(Binary),
    Equality(Binary),
    Comparison(Binary),
    Division(Binary),
    And(Binary),
    Shift(Binary),
    Mark(char),
}

/// What the text is meant to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Expression,
    /// An expression that may call functions.
    Formula,
    /// An operand of this instruction, or of a directive that takes any register.
    Operand(Option<Mnemonic>),
}

impl Subject {
    /// The register that a name is, where it is a whole operand.
    #[inline]
    pub fn register(self, name: &[u8]) -> Option<Register> {
        let Self::Operand(mnemonic) = self else { return None };
        Register::general(name)
            .or_else(|| Register::of_fpu(name).filter(|_| mnemonic.is_none_or(Mnemonic::uses_fpu)))
    }

    /// The special register that a name is, where it is a whole operand.
    #[inline]
    pub fn keyword(self, name: &[u8]) -> Option<Keyword> {
        let Self::Operand(Some(mnemonic)) = self else { return None };
        Keyword::new(name).filter(|&name| mnemonic.knows(name))
    }
}

/// How the text is to be read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub subject: Subject,
    pub domain: Domain,
    pub dialect: Dialect,
    /// Whether square brackets are the 68020's, and not another way to write parentheses.
    pub indirect_brackets: bool,
}

pub(super) type Spanned = Result<(usize, Token, usize), Problem>;

pub(super) struct Tokens<'a> {
    lexer: Lexer<'a, Lexeme>,
    reading: Reading,
    names: &'a mut dyn Names,
    warnings: &'a mut Vec<Problem>,
    /// The last mark, if nothing has come since. The text starts with a zero.
    after: Option<u8>,
    /// For each open bracket, whether it is the 68020's.
    open: SmallVec<bool, 16>,
    /// Inside an immediate, every name is a symbol.
    immediate: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(
        text: &'a [u8],
        reading: Reading,
        names: &'a mut dyn Names,
        warnings: &'a mut Vec<Problem>,
    ) -> Self {
        let extras = Surroundings { after_value: false, dialect: reading.dialect };
        let lexer = Lexeme::lexer_with_extras(text, extras);
        Self { lexer, reading, names, warnings, after: Some(0), open: SmallVec::new(), immediate: false }
    }

    fn token(&mut self, lexeme: Lexeme) -> Result<Token, Problem> {
        let text = self.lexer.slice();
        Ok(match lexeme {
            Lexeme::Name => self.name()?,
            Lexeme::Integer => Token::Number(lexeme::integer(text, self.reading.domain)),
            Lexeme::Fraction => Token::Number(lexeme::fraction(text)),
            Lexeme::Quote => Token::Number(self.characters()?),
            Lexeme::Size => Token::Size(match text.to_ascii_lowercase()[..] {
                [_, b'b'] => Width::Byte,
                [_, b'w'] => Width::Word,
                [_, b'l'] => Width::Long,
                _ => return Err(self.unexpected()),
            }),
            Lexeme::Operator(operator) => match operator {
                Binary::Either => Token::Either(operator),
                Binary::Both => Token::Both(operator),
                Binary::Equal | Binary::NotEqual => Token::Equality(operator),
                Binary::Divide | Binary::Remainder => Token::Division(operator),
                Binary::And => Token::And(operator),
                Binary::ShiftRight if self.reading.dialect.unsigned_shift => {
                    Token::Shift(Binary::ShiftRightUnsigned)
                }
                Binary::ShiftLeft | Binary::ShiftRight => Token::Shift(operator),
                _ => Token::Comparison(operator),
            },
            Lexeme::Mark(b'*') if !self.lexer.extras.after_value => Token::Name(self.names.here()),
            // vasm's expressions end at `--` and at `++`.
            Lexeme::Mark(sign @ (b'-' | b'+'))
                if self.reading.dialect.lax && self.lexer.remainder().starts_with(&[sign]) =>
            {
                return Err(self.unexpected());
            }
            Lexeme::Mark(mark) => Token::Mark(self.mark(mark)?.into()),
        })
    }

    fn mark(&mut self, mark: u8) -> Result<u8, Problem> {
        Ok(match mark {
            b'(' | b'[' => {
                let is_indirect = mark == b'['
                    && matches!(self.after, Some(b'(' | b','))
                    && self.open.len() == 1
                    && !self.immediate
                    && self.reading.indirect_brackets;
                self.enter(is_indirect)?;
                if is_indirect { b'[' } else { b'(' }
            }
            b')' | b']' if self.open.pop() != Some(true) => b')',
            b'#' | b'{' | b':' => {
                self.immediate = mark == b'#';
                mark
            }
            _ => mark,
        })
    }

    fn enter(&mut self, is_indirect: bool) -> Result<(), Problem> {
        if self.open.len() == MAX_DEPTH {
            return Err(ProblemKind::TooDeep(MAX_DEPTH).at(At::Bytes(self.lexer.span())));
        }
        self.open.push(is_indirect);
        Ok(())
    }

    fn name(&mut self) -> Result<Token, Problem> {
        let name = self.lexer.slice();
        let subject = self.reading.subject;
        let next = self.lexer.remainder().trim_ascii_start().first().copied();
        let may_be_register = matches!(subject, Subject::Operand(_)) && !self.immediate;
        let in_address = may_be_register && matches!(self.after, Some(b'(' | b'[' | b','));
        let alone = may_be_register && matches!(self.after, Some(0 | b':' | b'{')) && next != Some(b'(');
        if in_address
            && matches!(next, Some(b')' | b']' | b',' | b'.' | b'*'))
            && let Some(named) = Named::find(name)
        {
            return Ok(Token::Base(named));
        }
        if in_address && matches!(next, Some(b'+' | b'-')) && Register::general(name).is_some() {
            let fix = "a displacement goes before the parentheses, as in `2(a0)`".to_owned();
            return Err(mistake::at(self.lexer.span(), "a register cannot be part of a sum", Some(fix)));
        }
        if alone
            && next.is_none()
            && let Some(keyword) = subject.keyword(name)
        {
            return Ok(Token::Keyword(keyword));
        }
        let register = subject.register(name).filter(|_| alone);
        Ok(match register.map_or_else(|| self.names.resolve(name), Meaning::Register) {
            Meaning::Value(function)
                if subject == Subject::Formula && self.lexer.remainder().starts_with(b"(") =>
            {
                self.lexer.bump(1);
                self.enter(false)?;
                Token::Call(function)
            }
            Meaning::Value(expr) => Token::Name(expr),
            Meaning::Register(register) if in_address => Token::Base(Named::new(register, Role::Plain)),
            Meaning::Register(register) if alone && !matches!(next, Some(b'-' | b'/')) => {
                Token::Register(register)
            }
            Meaning::Register(register) if alone => Token::List(self.list(register.into())?),
            Meaning::List(list) if alone => Token::List(self.list(list)?),
            Meaning::List(list) => Token::Number(Value::Int(list.mask().into())),
            Meaning::Register(_) => {
                let name = String::from_utf8_lossy(name);
                return Err(mistake::at(
                    self.lexer.span(),
                    format!("`{name}` is a register, not a number"),
                    None,
                ));
            }
        })
    }

    /// Reads the rest of a list such as `d0-d3/a0-1`.
    fn list(&mut self, first: RegisterList) -> Result<RegisterList, Problem> {
        let (mut mask, mut last, mut repeats) = (first.mask(), first.mask(), false);
        let start = self.lexer.span().start;
        while let Some(&joint @ (b'-' | b'/')) = self.lexer.remainder().trim_ascii_start().first() {
            self.lexer.extras.after_value = false;
            self.lexer.next();
            let member = match (self.lexer.next(), self.lexer.slice()) {
                (Some(Ok(Lexeme::Integer)), &[digit @ b'0'..=b'7']) if joint == b'-' => {
                    Some(first.with_mask(1 << ((digit - b'0') + if last > 0xff { 8 } else { 0 })))
                }
                (Some(Ok(Lexeme::Name)), name) => {
                    match self
                        .reading
                        .subject
                        .register(name)
                        .map_or_else(|| self.names.resolve(name), Meaning::Register)
                    {
                        Meaning::Register(register) => Some(register.into()),
                        Meaning::List(list) => Some(list),
                        Meaning::Value(_) => None,
                    }
                }
                _ => None,
            };
            let Some(member) = member.filter(|member| member.is_like(first)).map(RegisterList::mask) else {
                let fix = "write it like `d0-d3/a0/a2`".to_owned();
                return Err(mistake::at(
                    start..self.lexer.span().end,
                    "this is not a register list",
                    Some(fix),
                ));
            };
            let (low, high) = (last.min(member), last.max(member));
            let added = if joint == b'-' { (high | (high - low)) & !last } else { member };
            repeats |= mask & added != 0;
            (mask, last) = (mask | added, member);
        }
        if repeats {
            let at = At::Bytes(start..self.lexer.span().end);
            self.warnings.push(ProblemKind::Loose(Leniency::RegisterTwice).at(at));
        }
        Ok(first.with_mask(mask))
    }

    /// Reads the rest of a constant such as `'FORM'`.
    fn characters(&mut self) -> Result<Value, Problem> {
        let Range { start, .. } = self.lexer.span();
        let source = self.lexer.source();
        let mut bytes = Vec::new();
        let length = match text::unquote(&source[start..], self.reading.dialect, &mut bytes) {
            Some(length) => length,
            None if self.reading.dialect.lax => {
                bytes.extend(&source[start + 1..]);
                source.len() - start
            }
            None => return Err(mistake::at(start..source.len(), "this quote is never closed", None)),
        };
        self.lexer.bump(length - 1);
        let most = if self.reading.domain == Domain::Wide { 8 } else { 4 };
        if bytes.len() > most && !self.reading.dialect.lax {
            let message = format!("a number holds at most {most} characters, and this has {}", bytes.len());
            return Err(mistake::at(self.lexer.span(), message, Some("put longer text in `dc.b`".into())));
        }
        let number = bytes.iter().take(most).fold(0, |number, &byte| number << 8 | i128::from(byte));
        Ok(if self.reading.domain == Domain::Wide { Value::Wide(number) } else { Value::Int(number as i32) })
    }

    fn unexpected(&self) -> Problem {
        mistake::unexpected(self.lexer.source(), self.lexer.span())
    }
}

impl Iterator for Tokens<'_> {
    type Item = Spanned;

    fn next(&mut self) -> Option<Spanned> {
        let lexeme = self.lexer.next()?;
        let start = self.lexer.span().start;
        let token = match lexeme.map_err(|()| self.unexpected()).and_then(|lexeme| self.token(lexeme)) {
            Ok(token) => token,
            Err(problem) => return Some(Err(problem)),
        };
        self.after = if let Token::Mark(mark) = token { Some(mark as u8) } else { None };
        self.lexer.extras.after_value = matches!(
            token,
            Token::Name(_)
                | Token::Number(_)
                | Token::Register(_)
                | Token::Base(_)
                | Token::Size(_)
                | Token::Mark(')' | ']')
        );
        Some(Ok((start, token, self.lexer.span().end)))
    }
}
