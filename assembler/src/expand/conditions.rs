//! Conditional assembly.

use crate::diagnostic::{Diagnostic, Kind, Outcome, quoted};
use crate::fields::Statement;
use crate::parse::Assembler;
use crate::source::Span;

/// What an `if` directive asks.
#[derive(Clone, Copy)]
pub(crate) enum Test {
    Number(fn(i32) -> bool),
    /// Whether the answer to the question is the one given.
    Defined(bool),
    MacroDefined(bool),
    Blank(bool),
    SameText(bool),
    /// There is only one pass over the text, so `if1` holds and `if2` does not.
    Always(bool),
}

/// A directive's part in conditional assembly.
#[derive(Clone, Copy)]
pub(crate) enum Clause {
    If(Test),
    ElseIf,
    Else,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Taking,
    /// No branch has been taken yet.
    Seeking,
    /// One has, or the whole block lies in a branch that is not taken.
    Done,
}

#[derive(Default)]
pub(crate) struct Conditions(Vec<(State, Span)>);

impl Conditions {
    #[inline]
    pub fn skipping(&self) -> bool {
        self.0.last().is_some_and(|(state, _)| *state != State::Taking)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    /// The error for a condition that is open at the end of the source.
    pub fn unclosed(&self) -> Option<Diagnostic> {
        let unclosed = Kind::Unbalanced.at(self.0.last()?.1, "this condition has no `endif`");
        Some(unclosed.note("an `endif` in the first column is a label"))
    }
}

impl Assembler<'_> {
    pub(crate) fn clause(&mut self, clause: Clause, statement: &mut Statement) -> Outcome {
        let span = self.line.span(statement.head());
        let test = match (clause, self.conditions.0.last().map(|&(state, _)| state)) {
            (Clause::If(test), state) => {
                self.conditions.0.push((State::Done, span));
                state.is_none_or(|state| state == State::Taking).then_some(test)
            }
            (_, None) => {
                return Kind::Unbalanced
                    .at(span, format_args!("{} has no `if`", quoted(statement.name())))
                    .fail();
            }
            (Clause::End, _) => {
                self.conditions.0.pop();
                return Ok(());
            }
            (Clause::ElseIf, Some(State::Seeking)) => Some(Test::Number(|number| number != 0)),
            (Clause::Else, Some(state)) => {
                self.doubt_condition_after_else(statement);
                (state == State::Seeking).then_some(Test::Always(true))
            }
            (Clause::ElseIf, _) => None,
        };
        // After an error, no branch is taken, since any could add errors that are not real.
        let holds = test.map(|test| self.holds(test, statement)).transpose();
        if let Some((state, _)) = self.conditions.0.last_mut() {
            *state = match holds {
                Ok(Some(true)) => State::Taking,
                Ok(Some(false)) => State::Seeking,
                _ => State::Done,
            };
        }
        holds.map(drop)
    }

    fn holds(&mut self, test: Test, statement: &mut Statement) -> Outcome<bool> {
        Ok(match test {
            Test::Number(test) => {
                let number = self.number_so_far(statement)?;
                self.no_more_operands(statement);
                test(number)
            }
            Test::Defined(wanted) => {
                let name = &statement.text[self.symbol_name(statement)?];
                self.symbols.find(name).is_some_and(|id| self.symbols.is_defined(id)) == wanted
            }
            Test::MacroDefined(wanted) => {
                self.find_macro(&statement.text[self.symbol_name(statement)?]).is_some() == wanted
            }
            Test::Blank(wanted) => statement.is_done() == wanted,
            Test::SameText(wanted) => {
                let first = statement.word();
                if !statement.spaced_comma() {
                    return self.expected(statement, "a comma and a second text");
                }
                (first == statement.word()) == wanted
            }
            Test::Always(answer) => answer,
        })
    }
}
