//! Hands operands to the grammar, having decided where each one ends.

use std::ops::Range;

use super::names::{Grammar, Here, Purpose};
use crate::diagnostic::{Diagnostic, Kind, Outcome, quoted};
use crate::expr::Expr;
use crate::fields::{Reach, Statement, is_blank};
use crate::isa::{At, Problem};
use crate::parse::Assembler;
use crate::source::Span;
use crate::syntax::{Domain, Parser, split_operands};

impl Assembler<'_> {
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
