//! Driving the short cut and the grammar over the text of a line.

use std::ops::Range;

use lalrpop_util::ParseError;

use super::address::{Bits, Braces, Parsed};
use super::builder::{Builder, Folder};
use super::grammar::OperandParser;
use super::token::{Reading, Spanned, Subject, Token, Tokens};
use super::{Dialect, Domain, Names, mistake, split_operands};
use crate::expr::{Arena, Binary, Expr};
use crate::isa::operand::{Indexed, Mode, Operand, Operands, Pointer, Width};
use crate::isa::target::Switch;
use crate::isa::{At, Cpus, Leniency, Mnemonic, Problem, ProblemKind, Register, RegisterList, Size, Target};

/// Parses the operands of one line. It is only references, so make one wherever it is needed.
/// Blanks between tokens are skipped, and every range in a [`Problem`] counts from the start of
/// the text that was passed in.
pub(crate) struct Parser<'a> {
    /// Where expressions go.
    pub arena: &'a mut Arena,
    /// What names mean.
    pub names: &'a mut dyn Names,
    /// The flags in force.
    pub dialect: Dialect,
    /// Where warnings go.
    pub warnings: &'a mut Vec<Problem>,
}

impl Parser<'_> {
    /// Parses text that is one whole expression.
    #[inline]
    pub fn expression(&mut self, text: &[u8], domain: Domain) -> Result<Expr, Problem> {
        if domain == Domain::Int
            && let Some(expr) = self.quick_value(text)
        {
            return Ok(expr);
        }
        let mut parsed = self.whole(text, self.reading(Subject::Expression, domain))?;
        if let (true, Mode::Absolute(width @ (Width::Byte | Width::Word | Width::Long))) =
            (self.dialect.lax, &mut parsed.plain.operand.mode)
        {
            *width = Width::Auto;
            self.warn(Leniency::TrailingText, text.len() - 2..text.len());
        }
        as_expression(parsed, text)
    }

    /// Parses the expression that the text starts with, and says how many bytes it took.
    pub fn leading_expression(&mut self, text: &[u8]) -> Result<(Expr, usize), Problem> {
        if let Some(expr) = self.quick_value(text) {
            return Ok((expr, text.len()));
        }
        let reading = self.reading(Subject::Expression, Domain::Int);
        let (parsed, length) = self.leading(text, reading)?;
        Ok((as_expression(parsed, text)?, text[..length].trim_ascii_end().len()))
    }

    /// Parses one register, for `equr`, `fequr`, `near` and `basereg`.
    pub fn register(&mut self, text: &[u8]) -> Result<Register, Problem> {
        match self.whole(text, self.reading(Subject::Operand(None), Domain::Int))?.plain.operand.mode {
            Mode::Register(register) => Ok(register),
            _ => Err(mistake::at(0..text.len(), "this is not a register", None)),
        }
    }

    /// Parses a register list or a mask, for `reg` and `freg`.
    pub fn register_list(&mut self, text: &[u8]) -> Result<RegisterList, Problem> {
        if text.trim_ascii().is_empty() {
            return Ok(RegisterList::General(0));
        }
        let operand = self.whole(text, self.reading(Subject::Operand(None), Domain::Int))?.plain.operand;
        match (operand.mode, operand.value) {
            (Mode::Register(register), _) => Ok(register.into()),
            (Mode::List(list), _) => Ok(list),
            (Mode::Immediate | Mode::Absolute(_), Expr::Int(mask @ 0..=0xffff)) => {
                Ok(RegisterList::General(mask as u16))
            }
            _ => Err(mistake::at(0..text.len(), "this is not a register list", None)),
        }
    }

    /// Parses the operands of an instruction. What stands in braces counts as an operand of its own.
    #[inline]
    pub(crate) fn operands(
        &mut self,
        field: &[u8],
        mnemonic: Mnemonic,
        size: Option<Size>,
        target: &Target,
    ) -> Result<Operands<Expr>, Problem> {
        let subject = Subject::Operand(Some(mnemonic));
        let is_float = size.is_some_and(|size| size.is_float() && mnemonic.takes_immediate(size));
        let mut operands = Operands::new();
        for range in split_operands(field, self.dialect.escapes) {
            let text = &field[range.clone()];
            if range.end == field.len() && text.trim_ascii().is_empty() {
                break;
            }
            if !is_float && let Some(operand) = self.quick_operand(text, subject) {
                operands.push(operand);
            } else {
                let is_fraction = is_float && text.trim_ascii_start().starts_with(b"#");
                let domain = if is_fraction { Domain::Float } else { Domain::Int };
                let indirect_brackets =
                    target.is(Cpus::FROM_68020) || text.contains(&b'[') && looks_indirect(text);
                let reading = Reading { indirect_brackets, ..self.reading(subject, domain) };
                let warned = self.warnings.len();
                let result = self.operand(text, reading, target, &mut operands);
                self.warnings[warned..].iter_mut().for_each(|warning| shift(warning, range.start));
                result.map_err(|mut problem| {
                    shift(&mut problem, range.start);
                    problem
                })?;
            }
        }
        operands.iter_mut().try_for_each(|operand| self.rebase(operand))?;
        Ok(operands)
    }

    fn operand(
        &mut self,
        text: &[u8],
        reading: Reading,
        target: &Target,
        operands: &mut Operands<Expr>,
    ) -> Result<(), Problem> {
        let Parsed { plain, braces } = self.whole(text, reading)?;
        let everything = || 0..text.len();
        if plain.operand.mode == Mode::Absolute(Width::Byte) {
            return Err(mistake::at(everything(), "an address is `.w` or `.l`", None));
        }
        operands.push(plain.operand);
        if plain.disordered && !target.has(Switch::Devpac) {
            self.warn(Leniency::DisplacementLast, everything());
        }
        if let Some(braces) = braces {
            if matches!(braces, Braces { offset: Bits::Bare(_), width: None }) {
                self.warn(Leniency::BareFactor, everything());
            }
            let not_data = || mistake::at(everything(), "only a data register can stand in braces", None);
            operands.push(braces.into_operand().ok_or_else(not_data)?);
        }
        Ok(())
    }

    /// Subtracts what `basereg` has tied to the operand's register.
    #[inline]
    fn rebase(&mut self, operand: &mut Operand<Expr>) -> Result<(), Problem> {
        if let Mode::Displaced(pointer, _) | Mode::Indexed(Indexed { pointer, no_pointer: false, .. }) =
            operand.mode
            && let Pointer::Address(register) = pointer
            && !matches!(operand.value, Expr::Int(_))
            && let Some(base) = self.names.base_of(register)
        {
            let rebased = self.arena.binary(Binary::Rebase, operand.value, base);
            operand.value = rebased.map_err(|error| ProblemKind::from(error).at(At::Mnemonic))?;
        }
        Ok(())
    }

    fn reading(&self, subject: Subject, domain: Domain) -> Reading {
        Reading { subject, domain, dialect: self.dialect, indirect_brackets: false }
    }

    /// Parses all of the text, or under `-lax` as much of it as makes an operand.
    fn whole(&mut self, text: &[u8], reading: Reading) -> Result<Parsed, Problem> {
        if !self.dialect.lax {
            return self.by_grammar(text, reading);
        }
        let (parsed, length) = self.leading(text, reading)?;
        if length < text.len() {
            self.warn(Leniency::TrailingText, length..text.len());
        }
        Ok(parsed)
    }

    fn leading(&mut self, text: &[u8], reading: Reading) -> Result<(Parsed, usize), Problem> {
        self.by_grammar(text, reading).map(|parsed| (parsed, text.len())).or_else(|problem| match &problem {
            Problem { kind: ProblemKind::Syntax { .. }, at: At::Bytes(Range { start: end @ 1.., .. }) } => {
                let end = *end;
                self.by_grammar(&text[..end], reading).map(|parsed| (parsed, end)).map_err(|_| problem)
            }
            _ => Err(problem),
        })
    }

    pub(super) fn by_grammar(&mut self, text: &[u8], reading: Reading) -> Result<Parsed, Problem> {
        let mut folder = Folder { arena: self.arena, mixed: None };
        let parsed = parse(text, &mut Tokens::new(text, reading, self.names, self.warnings), &mut folder)?;
        if let Some((value, range)) = folder.mixed
            && let Some(otherwise) =
                self.value_in_c(&text[range.clone()], reading).filter(|&other| other != value)
        {
            self.warnings.push(ProblemKind::Precedence { value, otherwise }.at(At::Bytes(range)));
        }
        Ok(parsed)
    }

    /// What a constant would be if, as in C, arithmetic came before `&`, `^` and `|`. Writing
    /// `a|b/2` as `(a)|(b/2)` gives that order without a second grammar.
    #[cold]
    fn value_in_c(&mut self, text: &[u8], reading: Reading) -> Option<i32> {
        let mark = |mark| Ok((0, Token::Mark(mark), 0));
        let mut tokens = vec![mark('(')];
        let reading = Reading { subject: Subject::Expression, ..reading };
        for spanned in Tokens::new(text, reading, self.names, &mut Vec::new()) {
            let after_value = matches!(
                tokens.last(),
                Some(Ok((_, Token::Name(_) | Token::Number(_) | Token::Mark(')'), _)))
            );
            match spanned.as_ref().ok()?.1 {
                Token::Mark(bracket @ ('(' | ')')) => tokens.extend([mark(bracket), mark(bracket)]),
                Token::And(_) | Token::Mark('|' | '!' | '^' | '~') if after_value => {
                    tokens.extend([mark(')'), spanned, mark('(')]);
                }
                _ => tokens.push(spanned),
            }
        }
        tokens.push(mark(')'));
        let parsed =
            parse(text, &mut tokens.into_iter(), &mut Folder { arena: self.arena, mixed: None }).ok()?;
        self.arena.as_constant(parsed.plain.operand.value)?.absolute()
    }

    fn warn(&mut self, leniency: Leniency, range: Range<usize>) {
        self.warnings.push(ProblemKind::Loose(leniency).at(At::Bytes(range)));
    }
}

/// Runs the grammar. Its arguments are trait objects, so that it is compiled only once.
pub(super) fn parse(
    text: &[u8],
    tokens: &mut dyn Iterator<Item = Spanned>,
    builder: &mut dyn Builder,
) -> Result<Parsed, Problem> {
    OperandParser::new().parse(builder, tokens).map_err(|error| match error {
        ParseError::User { error } => error,
        ParseError::UnrecognizedToken { token: (start, _, end), .. }
        | ParseError::ExtraToken { token: (start, _, end) } => mistake::unexpected(text, start..end),
        ParseError::InvalidToken { .. } | ParseError::UnrecognizedEof { .. } => mistake::unfinished(text),
    })
}

pub(super) fn as_expression(parsed: Parsed, text: &[u8]) -> Result<Expr, Problem> {
    match (parsed.plain.operand.mode, parsed.braces) {
        (Mode::Absolute(Width::Auto), None) => Ok(parsed.plain.operand.value),
        (Mode::Immediate, _) => {
            Err(mistake::at(0..1, "`#` is not expected here", Some("leave it out".into())))
        }
        (_, Some(_)) => Err(mistake::at(0..text.len(), "braces are not expected here", None)),
        _ => {
            let dot = text.iter().rposition(|&byte| byte == b'.').unwrap_or(0);
            Err(mistake::unexpected(text, dot..text.len()))
        }
    }
}

/// Whether square brackets hold a register, as they do in the 68020's modes but in no sum.
fn looks_indirect(text: &[u8]) -> bool {
    let inside =
        text.split(|&byte| byte == b'[').skip(1).flat_map(|rest| rest.split(|&byte| byte == b']').next());
    inside.into_iter().any(|inside| inside.contains(&b',') || Register::general(inside).is_some())
        || text.starts_with(b"([") && text.ends_with(b"])")
}

fn shift(problem: &mut Problem, by: usize) {
    if let At::Bytes(range) = &mut problem.at {
        *range = range.start + by..range.end + by;
    }
}
