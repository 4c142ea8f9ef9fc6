//! Hands operands to the grammar, having decided where each one ends.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Kind, Outcome, quoted};
use crate::expr::{Address, Base, Error, Expr, SectionId, SymbolId, Value};
use crate::fields::{Reach, Statement, is_blank};
use crate::isa::{At, Problem};
use crate::options::Manner;
use crate::parse::Assembler;
use crate::source::{Sources, Span};
use crate::symbols::{BuiltIn, Flags, SymbolTable, Values};
use crate::syntax::{Dialect, Domain, Meaning, Names, Parser, split_operands};

/// What `*` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Here {
    /// The address at which the expression is evaluated.
    Moving,
    /// The address of this line, wherever the expression is used later.
    Pinned,
}

/// What an operand is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Value(Here),
    /// Only there do names stand for registers.
    Instruction,
}

struct Resolver<'a> {
    symbols: &'a mut SymbolTable,
    sources: &'a Sources,
    line: Span,
    bases: &'a [Option<Expr>; 8],
    purpose: Purpose,
    /// The label that was made for `*`.
    pin: Option<SymbolId>,
    /// Copies of equates, which are to keep the value that they have at this line.
    copies: Vec<SymbolId>,
}

impl Names for Resolver<'_> {
    fn resolve(&mut self, name: &[u8]) -> Meaning {
        let id = self.symbols.mention(name);
        self.symbols.entry_mut(id).flags |= Flags::USED;
        if self.symbols.entry(id).flags.contains(Flags::DOUBTED) {
            self.symbols.doubted_uses.push(id);
        }
        if id == BuiltIn::Line.id() {
            let line = self.sources.outermost(self.line);
            self.symbols
                .update(BuiltIn::Line, Expr::Int(self.sources.file(line).line_number(line.start) as i32));
        }
        let register = self.symbols.register(id).filter(|_| self.purpose == Purpose::Instruction);
        register.unwrap_or_else(|| {
            let copy = self.symbols.copy_if_it_may_change(id);
            self.copies.extend(copy);
            Meaning::Value(self.symbols.expression(copy.unwrap_or(id)))
        })
    }

    fn here(&mut self) -> Expr {
        match self.purpose {
            Purpose::Value(Here::Pinned) => {
                Expr::Symbol(*self.pin.get_or_insert_with(|| self.symbols.anonymous()))
            }
            _ => Expr::Here,
        }
    }

    fn base_of(&self, address_register: u8) -> Option<Expr> {
        self.bases.get(usize::from(address_register)).copied().flatten()
    }
}

/// A way to parse an operand's text.
pub(super) trait Grammar<T>: Fn(&mut Parser, &[u8]) -> Result<T, Problem> {}
impl<T, F: Fn(&mut Parser, &[u8]) -> Result<T, Problem>> Grammar<T> for F {}

impl Assembler<'_> {
    pub(crate) fn dialect(&self) -> Dialect {
        Dialect {
            dots_in_names: self.options.dots_in_names,
            marks_in_names: self.options.manner == Manner::Devpac,
            escapes: self.options.escapes,
            unsigned_shift: self.options.unsigned_shift,
            lax: self.options.lax,
        }
    }

    #[inline]
    pub(super) fn parse<T>(
        &mut self,
        text: &[u8],
        purpose: Purpose,
        grammar: &impl Grammar<T>,
    ) -> Result<T, Problem> {
        let dialect = self.dialect();
        let (sources, line, bases) = (&self.sources, self.line.whole, &self.bases);
        let mut names = Resolver {
            symbols: &mut self.symbols,
            sources,
            line,
            bases,
            purpose,
            pin: None,
            copies: Vec::new(),
        };
        self.problems.clear();
        let result = grammar(
            &mut Parser { arena: &mut self.arena, names: &mut names, dialect, warnings: &mut self.problems },
            text,
        );
        let Resolver { pin, copies, .. } = names;
        for copy in copies {
            self.symbols.fold(copy, &mut self.arena);
        }
        if let Some(pin) = pin {
            self.place_label(pin);
        }
        result
    }

    /// Takes an operand as far as vasm would. Only if that makes no sense may it reach further,
    /// so that blanks change nothing in a source that vasm accepts.
    #[inline]
    pub(super) fn operand<T>(
        &mut self,
        statement: &mut Statement,
        (reach, purpose): (Reach, Purpose),
        grammar: &impl Grammar<T>,
    ) -> Outcome<T> {
        let start = statement.at;
        let (end, open) = self.rules.operand_end(statement.text, start, reach);
        statement.at = end;
        let parsed = match self.parse(&statement.text[start..end], purpose, grammar) {
            Ok(parsed) => parsed,
            Err(problem) => {
                self.other_readings(statement, (start, open), (reach, purpose), grammar, problem)?
            }
        };
        if !self.problems.is_empty() {
            self.report_problems(statement, start..statement.at);
        }
        self.doubt_dropped(statement, start, reach, &|parser, text| grammar(parser, text).is_ok());
        Ok(parsed)
    }

    #[cold]
    fn other_readings<T>(
        &mut self,
        statement: &mut Statement,
        (start, open): (usize, usize),
        (reach, purpose): (Reach, Purpose),
        grammar: &impl Grammar<T>,
        mut problem: Problem,
    ) -> Outcome<T> {
        let (text, vasm_end) = (statement.text, statement.at);
        if self.options.lax
            && open > 0
            && let Ok(parsed) =
                self.parse(&[&text[start..vasm_end], &vec![b')'; open]].concat(), purpose, grammar)
        {
            self.problems.clear();
            let message = "a `)` is missing, so the operand ends here";
            self.report(Kind::TrailingText.at(self.line.span(start..vasm_end), message));
            return Ok(parsed);
        }
        let mut ends: Vec<usize> =
            self.rules.possible_ends(text, start, reach).filter(|&end| end != vasm_end).collect();
        if self.rules.spaces {
            ends.reverse();
        }
        let is_cut_short =
            |end: usize| text[start..end].last().is_some_and(|last| b",+-*/&|#".contains(last));
        let mut cut_short = !self.rules.spaces && (open > 0 || is_cut_short(vasm_end));
        for end in ends {
            match self.parse(&text[start..end], purpose, grammar) {
                Ok(parsed) => {
                    statement.at = end;
                    if self.rules.spaces {
                        let message = "this is taken for a comment";
                        let comment = Kind::TrailingText.at(self.line.span(statement.next_word()), message);
                        self.report(comment.help("start it with `;`"));
                    }
                    return Ok(parsed);
                }
                Err(later) if cut_short => {
                    (problem, statement.at, cut_short) = (later, end, is_cut_short(end))
                }
                Err(_) => {}
            }
        }
        Diagnostic::of(&problem.kind, self.span_of(&problem, statement, start..statement.at)).fail()
    }

    pub(super) fn span_of(&self, problem: &Problem, statement: &Statement, field: Range<usize>) -> Span {
        let within = |part: Range<usize>| {
            field.end.min(field.start + part.start)..field.end.min(field.start + part.end)
        };
        self.line.span(match &problem.at {
            At::Mnemonic => statement.head(),
            At::Bytes(part) => within(part.clone()),
            At::Operand(index) => {
                let mut operands = split_operands(&statement.text[field.clone()], self.options.escapes);
                operands.nth(usize::from(*index)).map_or(statement.so_far(), within)
            }
        })
    }

    #[cold]
    pub(super) fn report_problems(&mut self, statement: &Statement, field: Range<usize>) {
        for problem in std::mem::take(&mut self.problems) {
            let span = self.span_of(&problem, statement, field.clone());
            self.log.add_problem(&self.sources, &problem, span);
        }
    }

    #[inline]
    pub(crate) fn expression(
        &mut self,
        statement: &mut Statement,
        domain: Domain,
        here: Here,
    ) -> Outcome<Expr> {
        let grammar = |parser: &mut Parser, text: &[u8]| parser.expression(text, domain);
        self.operand(statement, (Reach::One, Purpose::Value(here)), &grammar)
    }

    /// Takes one operand that names registers.
    pub(crate) fn registers<T>(
        &mut self,
        statement: &mut Statement,
        grammar: fn(&mut Parser, &[u8]) -> Result<T, Problem>,
    ) -> Outcome<T> {
        self.operand(statement, (Reach::One, Purpose::Instruction), &grammar)
    }

    /// Parses text that is not in the source, and so has no place to report warnings at.
    pub(crate) fn detached_expression(&mut self, text: &[u8]) -> Result<Expr, Problem> {
        self.parse(text, Purpose::Value(Here::Moving), &|parser: &mut Parser, text: &[u8]| {
            parser.expression(text, Domain::Int)
        })
    }

    /// The condition of `iif`, which under `-spaces` only the grammar can tell from what follows.
    pub(super) fn inline_condition(&mut self, statement: &mut Statement) -> Outcome<bool> {
        let (start, rest) = (statement.at, &statement.text[statement.at..]);
        let length =
            if self.rules.spaces { rest.len() } else { self.rules.operand_end(rest, 0, Reach::One).0 };
        let grammar = |parser: &mut Parser, text: &[u8]| parser.leading_expression(text);
        let (expr, length) =
            self.parse(&rest[..length], Purpose::Value(Here::Moving), &grammar).map_err(|problem| {
                Diagnostic::of(&problem.kind, self.span_of(&problem, statement, start..start + length))
            })?;
        statement.at += length;
        Ok(self.evaluate_now(expr, start..statement.at)?.0 != 0)
    }

    /// Takes a number that may rest on labels as they stand so far, as a condition may.
    pub(crate) fn number_so_far(&mut self, statement: &mut Statement) -> Outcome<i32> {
        let start = statement.at;
        let expr = self.expression(statement, Domain::Int, Here::Moving)?;
        Ok(self.evaluate_now(expr, start..statement.at)?.0)
    }

    /// Takes a number that no later pass can change.
    pub(crate) fn constant(&mut self, statement: &mut Statement) -> Outcome<i32> {
        let start = statement.at;
        let expr = self.expression(statement, Domain::Int, Here::Moving)?;
        match self.evaluate_now(expr, start..statement.at)? {
            (number, false) => Ok(number),
            (_, true) => {
                let message = "this depends on labels, whose addresses are not final yet";
                Kind::NotConstant.at(self.line.span(start..statement.at), message).fail()
            }
        }
    }

    /// The number, and whether it rests on labels.
    #[inline]
    fn evaluate_now(&self, expr: Expr, range: Range<usize>) -> Outcome<(i32, bool)> {
        if let Expr::Int(number) = expr {
            return Ok((number, false));
        }
        let nowhere = Address { base: Base::Fixed(SectionId(0)), offset: 0 };
        let here = self.sections.current().map_or(nowhere, |section| section.counter.here);
        let values = Values::new(&self.symbols, &self.arena);
        let (value, grounds, span) = (values.evaluate(expr, here), values.grounds(), self.line.span(range));
        match (value, grounds.undefined) {
            (Ok(Value::Float(number)), _) => Ok((number as i32, false)),
            (Ok(value), _) if let Some(number) = value.absolute() => Ok((number, grounds.labels)),
            (_, Some(id)) => {
                let message =
                    format_args!("{} must be defined before this line", quoted(self.symbols.name(id)));
                self.with_likely_symbol(Kind::NotConstant.at(span, message), id).fail()
            }
            (Ok(_), _) => {
                Kind::NotConstant.at(span, "this is an address, which is not known until load time").fail()
            }
            (Err(error), _) => self.unevaluable(error, span).fail(),
        }
    }

    pub(crate) fn unevaluable(&self, error: Error, span: Span) -> Diagnostic {
        match error {
            Error::Symbol(id) => {
                let message =
                    format_args!("the value of {} depends on itself", quoted(self.symbols.name(id)));
                Kind::CircularSymbol.at(self.symbols.entry(id).span, message)
            }
            _ => Diagnostic::of(&error.into(), span),
        }
    }

    pub(crate) fn symbol_name(&self, statement: &mut Statement) -> Outcome<Range<usize>> {
        statement.symbol().map_or_else(|| self.expected(statement, "a name"), Ok)
    }

    #[cold]
    pub(crate) fn expected<T>(&self, statement: &Statement, what: &str) -> Outcome<T> {
        let (range, found) = match statement.next_word() {
            word if word.is_empty() => (statement.so_far(), String::new()),
            word => (word.clone(), format!(", but found {}", quoted(&statement.text[word]))),
        };
        let message = format_args!("{} needs {what}{found}", quoted(statement.name()));
        Kind::Statement.at(self.line.span(range), message).fail()
    }

    /// vasm passes over whatever follows a directive's last operand.
    #[inline]
    pub(crate) fn no_more_operands(&mut self, statement: &Statement) {
        if statement.peek().is_some_and(|next| next != b';' && !is_blank(next)) {
            let word = statement.next_word();
            let message = format_args!(
                "{} has no use for {}",
                quoted(statement.name()),
                quoted(&statement.text[word.clone()])
            );
            let ignored = Kind::IgnoredOperand.at(self.line.span(word), message);
            self.report(match statement.name().to_ascii_lowercase().as_slice() {
                b"ds" => ignored.help("`ds` fills with zeros; for another value, write `dcb`"),
                b"align" => ignored.help("`align` counts bits; for an offset and a multiple, write `cnop`"),
                _ => ignored,
            });
        }
    }
}
