//! Lines that vasm reads as something other than what was plainly meant.
//!
//! Real sources do have comments such as `* 3` and labels such as `rts`. So a line is refused only if
//! the other reading is valid too, which is often not known until the end of the source.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Kind, quoted};
use crate::directive::{Action, Directive};
use crate::expr::{Arena, Expr, SymbolId};
use crate::fields::{Reach, Statement, ends_at, skip_blanks};
use crate::isa::Mnemonic;
use crate::name_hash::hash;
use crate::parse::Assembler;
use crate::symbols::{Flags, SymbolTable};
use crate::syntax::{Domain, Meaning, Names, Parser};

/// What could carry an expression or a list on.
const OPERATORS: &[u8] = b"+-*/&|^!~%<>=,";

type Accepts<'a> = &'a dyn Fn(&mut Parser, &[u8]) -> bool;

#[derive(Default)]
pub(super) struct Doubts {
    /// Each holds if all of its names, read in its scope, turn out to be symbols.
    comments: Vec<(Diagnostic, SymbolId, Vec<Vec<u8>>)>,
    /// The lines and places in them that were looked at, so that a repeat adds no more.
    tried: FxHashSet<((usize, u32, u32), usize)>,
    /// In the order of their definitions.
    equates: Vec<DoubtedEquate>,
    /// Each holds if nothing turns out to use its label.
    labels: Vec<(Diagnostic, SymbolId)>,
}

/// The system includes have lines such as `A EQU B + 7`, which do no harm until `A` is used.
struct DoubtedEquate {
    symbol: SymbolId,
    /// The doubts about its own line.
    comments: Range<usize>,
    /// The doubted equates that it is made of.
    parts: Vec<SymbolId>,
}

/// Resolves names without entering them, which would change the order of symbols.
struct Trial<'a> {
    symbols: &'a SymbolTable,
    names: Vec<Vec<u8>>,
}

impl Names for Trial<'_> {
    fn resolve(&mut self, name: &[u8]) -> Meaning {
        self.symbols.find(name).and_then(|id| self.symbols.register(id)).unwrap_or_else(|| {
            self.names.push(name.into());
            Meaning::Value(Expr::Symbol(SymbolId(0)))
        })
    }
}

fn is_expression(parser: &mut Parser, text: &[u8]) -> bool {
    parser.expression(text, Domain::Int).is_ok()
}

fn is_value(parser: &mut Parser, text: &[u8]) -> bool {
    text.starts_with(b"\"") || is_expression(parser, text)
}

impl Assembler<'_> {
    /// Looks at what follows the blank that ended the operand from `start`.
    #[inline]
    pub(super) fn doubt_dropped(
        &mut self,
        statement: &Statement,
        start: usize,
        reach: Reach,
        accepts: Accepts,
    ) {
        let next = skip_blanks(statement.text, statement.at);
        if next > statement.at
            && statement.text.get(next).is_some_and(|byte| *byte != b';' && OPERATORS.contains(byte))
        {
            self.doubt_continuation(statement, start, next, reach, accepts);
        }
    }

    #[inline]
    pub(crate) fn doubt_dropped_value(&mut self, statement: &Statement, start: usize) {
        self.doubt_dropped(statement, start, Reach::One, &is_expression);
    }

    fn doubt_continuation(
        &mut self,
        statement: &Statement,
        start: usize,
        operator: usize,
        reach: Reach,
        accepts: Accepts,
    ) {
        if self.options.lax || self.rules.spaces {
            return;
        }
        let text = statement.text;
        let after = operator + text[operator..].iter().take_while(|byte| OPERATORS.contains(byte)).count();
        let operand = skip_blanks(text, after);
        let (end, _) = self.rules.operand_end(text, operand, reach);
        let gap = &text[statement.at..operator];
        // A star that stands further off than one space is the usual way to start a comment.
        let belongs =
            gap == b" " || text[operator] != b'*' && (gap == &text[after..operand] || ends_at(text, end));
        let line = (self.sources.file_index(self.line.whole), self.line.whole.start, hash(None, text));
        if end == operand || !belongs || !self.doubts.tried.insert((line, operator)) {
            return;
        }
        let names = match (text[operator], reach) {
            (b',', Reach::One) => self.trial(&text[skip_blanks(text, operator + 1)..end], &is_value),
            _ => self.trial(&text[start..end], accepts),
        };
        let Some(names) = names else { return };
        let dropped = quoted(&text[operator..end]);
        let message = format_args!("the blank ends the operands, so {dropped} would be a comment");
        let joined = String::from_utf8_lossy_owned([&text[operator..after], &text[operand..end]].concat());
        let diagnostic = Kind::DroppedOperand
            .at(self.line.span(operator..end), message)
            .help("take the blanks out, or pass `-spaces`; if it is a comment, start it with `;`")
            .fix(self.line.span(statement.at..end), joined);
        self.doubts.comments.push((diagnostic, self.symbols.scope, names));
    }

    /// How many lines, and how many uses of symbols, are doubted.
    #[inline]
    pub(crate) fn doubts_so_far(&self) -> (usize, usize) {
        (self.doubts.comments.len(), self.symbols.doubted_uses.len())
    }

    /// Lets the doubts since `before` wait until something uses the line's label.
    #[inline]
    pub(crate) fn pass_doubts_to_equate(&mut self, statement: &Statement, before: (usize, usize)) {
        if self.doubts_so_far() != before
            && let Some(symbol) = statement
                .label
                .as_ref()
                .and_then(|label| self.symbols.find(&statement.text[label.name.clone()]))
            && !self.symbols.entry(symbol).flags.contains(Flags::USED)
        {
            self.symbols.entry_mut(symbol).flags |= Flags::DOUBTED;
            let (comments, parts) =
                (before.0..self.doubts.comments.len(), self.symbols.doubted_uses.split_off(before.1));
            self.doubts.equates.push(DoubtedEquate { symbol, comments, parts });
        }
    }

    /// `elseif` is only another name for `else`.
    pub(crate) fn doubt_condition_after_else(&mut self, statement: &Statement) {
        let word = statement.next_word();
        if !statement.name().eq_ignore_ascii_case(b"elseif")
            || word.is_empty()
            || statement.peek() == Some(b'*')
        {
            return;
        }
        if let Some(names) = self.trial(&statement.text[word.clone()], &is_value) {
            let diagnostic = Kind::IgnoredOperand
                .at(self.line.span(word), "`elseif` is a plain `else`, and would ignore this condition")
                .help("write `elif`")
                .fix(self.line.span(statement.head()), "elif");
            self.doubts.comments.push((diagnostic, self.symbols.scope, names));
        }
    }

    /// The names in the text, if it parses.
    fn trial(&self, text: &[u8], accepts: Accepts) -> Option<Vec<Vec<u8>>> {
        let mut trial = Trial { symbols: &self.symbols, names: Vec::new() };
        let (arena, warnings) = (&mut Arena::default(), &mut Vec::new());
        accepts(&mut Parser { arena, names: &mut trial, dialect: self.dialect(), warnings }, text)
            .then_some(trial.names)
    }

    /// A label with no colon and nothing after it may be an operation that lacks its indent.
    pub(super) fn doubt_lone_label(&mut self, statement: &Statement) {
        let Some(label) = statement.label.as_ref().filter(|label| label.colons == 0 && !self.options.lax)
        else {
            return;
        };
        let name = &statement.text[label.name.clone()];
        let is_operation = match Directive::find(name, None, self.options.manner, false) {
            Some(directive) => matches!(directive.action, Action::Condition(_)) || directive.is_telling(),
            None => {
                self.find_macro(name).is_some()
                    || Mnemonic::find(name).is_some_and(|found| !found.takes_operands())
            }
        };
        if is_operation && let Some(id) = self.symbols.find(name) {
            let span = self.line.span(label.name.clone());
            let diagnostic = Kind::UnindentedOperation
                .at(span, format_args!("{} is in the first column, which makes it a label", quoted(name)))
                .help("indent it; if it is a label, end it with a colon")
                .fix(span.part(0..0), "\t");
            self.doubts.labels.push((diagnostic, id));
        }
    }

    pub(super) fn settle_doubts(&mut self) {
        let Doubts { comments, equates, labels, .. } = std::mem::take(&mut self.doubts);
        let mut comments: Vec<_> = comments.into_iter().map(Some).collect();
        let mut used: FxHashSet<SymbolId> = self.symbols.doubted_uses.drain(..).collect();
        for equate in equates.into_iter().rev() {
            if used.contains(&equate.symbol)
                || self.symbols.entry(equate.symbol).flags.contains(Flags::PUBLIC)
            {
                used.extend(equate.parts);
            } else {
                comments[equate.comments].fill(None);
            }
        }
        for (diagnostic, scope, names) in comments.into_iter().flatten() {
            let is_symbol =
                |id| self.symbols.is_defined(id) || self.symbols.entry(id).flags.contains(Flags::PUBLIC);
            if names.iter().all(|name| self.symbols.find_from(scope, name).is_some_and(is_symbol)) {
                self.report(diagnostic);
            }
        }
        for (diagnostic, id) in labels {
            if !self.symbols.entry(id).flags.intersects(Flags::USED | Flags::PUBLIC) {
                self.report(diagnostic);
            }
        }
    }
}
