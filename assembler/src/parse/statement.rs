//! One line: its label, and the directive, macro or instruction that it names.

use crate::diagnostic::{Diagnostic, Kind, Outcome, nearest, quoted, readable};
use crate::directive::{Action, Directive};
use crate::fields::Statement;
use crate::isa::Mnemonic;
use crate::options::Manner;
use crate::parse::Assembler;

impl Assembler<'_> {
    #[inline]
    pub(super) fn statement(&mut self, text: &[u8]) -> Outcome {
        if matches!(text.first(), None | Some(b';' | b'*')) {
            return Ok(());
        }
        let statement = &mut Statement::split(text, self.rules);
        if self.conditions.skipping() {
            return match self.action(statement) {
                Some(Action::Condition(clause)) => self.clause(clause, statement),
                _ => Ok(()),
            };
        }
        self.sections.start_line();
        let outcome = self.perform(statement);
        self.sections.finish_line(|| self.line.span(statement.so_far()));
        outcome
    }

    #[inline]
    fn action(&self, statement: &Statement) -> Option<Action> {
        let found =
            Directive::find(statement.name(), statement.size, self.options.manner, statement.label.is_some());
        found.map(|directive| directive.action)
    }

    #[inline]
    fn perform(&mut self, statement: &mut Statement) -> Outcome {
        let mut action = self.action(statement);
        while let Some(Action::InlineIf) = action {
            if self.inline_condition(statement)? {
                statement.read_operation();
                action = self.action(statement);
            } else {
                return self.label(statement);
            }
        }
        match action {
            Some(Action::Define(directive) | Action::MayDefine(directive)) => {
                return directive(self, statement);
            }
            Some(Action::Open(directive)) => {
                let opened = directive(self, statement);
                if let Some(label) = statement.label.as_ref().filter(|_| self.options.manner == Manner::Vasm)
                {
                    let message = "this label marks a place in the section that its line opens";
                    self.report(Kind::SectionLabel.at(self.line.span(label.name.clone()), message));
                }
                return self.label(statement).and(opened);
            }
            _ => {}
        }
        if statement.label.is_some()
            && let Err(diagnostic) = self.label(statement)
        {
            // Each `move.w` in the first column defines the label `move` again.
            if self.unindented(statement).is_none() {
                self.report(*diagnostic);
            }
        }
        match action {
            Some(Action::Do(directive)) => directive(self, statement),
            Some(Action::Condition(clause)) => self.clause(clause, statement),
            _ if statement.has_no_operation() => {
                self.doubt_lone_label(statement);
                Ok(())
            }
            _ => match self.find_macro(statement.name()) {
                Some(called) => self.call(called.clone(), statement),
                None => match Mnemonic::find(statement.name()) {
                    Some(mnemonic) => self.instruction(mnemonic, statement),
                    None => self.unknown(statement).fail(),
                },
            },
        }
    }

    /// The operation that was taken for the line's label, since it stands in the first column.
    pub(super) fn unindented<'a>(&self, statement: &Statement<'a>) -> Option<&'a [u8]> {
        let label = statement.label.as_ref().filter(|label| label.colons == 0)?;
        let name = statement.text[label.name.clone()].split(|&byte| byte == b'.').next()?;
        let is_stray = self.is_operation(name) && !statement.has_no_operation();
        (is_stray && !self.is_operation(statement.name())).then_some(name)
    }

    pub(super) fn is_operation(&self, name: &[u8]) -> bool {
        Directive::find(name, None, self.options.manner, false).is_some()
            || self.find_macro(name).is_some()
            || Mnemonic::find(name).is_some()
    }

    #[cold]
    fn unknown(&self, statement: &Statement) -> Diagnostic {
        let (name, text) = (statement.name(), statement.text);
        let range = if name.is_empty() { statement.next_word() } else { statement.head() };
        let span = self.line.span(range.clone());
        if let Some(operation) = self.unindented(statement) {
            let span = self.line.span(0..operation.len());
            let message =
                format_args!("{} is in the first column, which makes it a label", quoted(operation));
            return Kind::Statement.at(span, message).help("indent it").fix(span.part(0..0), "\t");
        }
        if name.is_empty() || name == b"=" {
            let message =
                format_args!("expected a label or an operation, but found {}", quoted(&text[range]));
            return Kind::Statement.at(span, message).help("a comment starts with `;`");
        }
        let message = format_args!("{} is no instruction, directive or macro", quoted(&text[range]));
        let error = Kind::UnknownOperation.at(span, message);
        if let Some(advice) = Directive::why_not(name, statement.size, self.options.manner) {
            return error.note(advice);
        }
        let known = Directive::names().chain(Mnemonic::all().map(|(name, _)| name));
        let like = nearest(
            &readable(name),
            self.macros
                .names()
                .filter_map(|name| str::from_utf8(name).ok())
                .chain(known.map(|name| name as &str)),
        );
        let mut next = Statement::split(text, self.rules);
        next.read_operation();
        let next_is_known = Directive::find(next.name(), next.size, Manner::Vasm, true).is_some()
            || Mnemonic::find(next.name()).is_some()
            || statement.is_done();
        let error = match like {
            Some(like) => error
                .help(format_args!("did you mean `{like}`?"))
                .fix(self.line.span(statement.operation.clone()), like),
            None => error,
        };
        if statement.label.is_none() && statement.size.is_none() && next_is_known {
            return error.help("a label starts in the first column, or ends with a colon");
        }
        error
    }
}
