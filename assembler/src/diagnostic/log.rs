//! Collects diagnostics, and decides which of them count.

use rustc_hash::FxHashSet;

use super::{Diagnostic, Kind, Level, Severity};
use crate::fields::skip_blanks;
use crate::isa::{Problem, ProblemKind};
use crate::options::{Options, Warnings};
use crate::source::{Sources, Span};

/// How often errors may repeat, in a `rept` block, before assembly is given up.
const MOST_REPEATS: usize = 10_000;

pub(crate) struct Log {
    pub warnings: Warnings,
    lax: bool,
    entries: Vec<Diagnostic>,
    seen: FxHashSet<(&'static str, [(usize, u32); 2])>,
    errors: usize,
    repeats: usize,
    stopped: bool,
}

impl Log {
    pub fn new(options: &Options) -> Self {
        Self {
            warnings: options.warnings.clone(),
            lax: options.lax,
            entries: Vec::new(),
            seen: FxHashSet::default(),
            errors: 0,
            repeats: 0,
            stopped: false,
        }
    }

    pub fn add(&mut self, sources: &Sources, mut diagnostic: Diagnostic) {
        let kind = Kind::named(diagnostic.name);
        let number = kind.and_then(Kind::vasm_number);
        if kind.is_some_and(|kind| kind.level() == Level::Strict) {
            match (self.lax, number) {
                (false, _) => diagnostic = diagnostic.note("`-lax` accepts this as vasm does"),
                (true, Some(_)) => diagnostic.severity = Severity::Warning,
                (true, None) => return,
            }
        }
        self.record(sources, diagnostic, number);
        self.stopped |= kind == Some(Kind::Limit);
    }

    pub fn add_problem(&mut self, sources: &Sources, problem: &Problem, span: Span) {
        self.record(sources, Diagnostic::of(&problem.kind, span), problem.kind.vasm_number());
    }

    /// Whether to give up: a limit was passed, or there are errors enough.
    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    /// In the order of the source, though later phases found some of them.
    pub fn finish(mut self, sources: &Sources) -> Vec<Diagnostic> {
        self.entries.sort_by_cached_key(|diagnostic| {
            let places = diagnostic.span.map(|span| {
                let callers = sources.chain(span).map(|(_, caller)| caller.start);
                let mut starts: Vec<u32> = std::iter::once(span.start).chain(callers).collect();
                starts.reverse();
                starts
            });
            (places.is_none(), places)
        });
        self.entries
    }

    fn record(&mut self, sources: &Sources, mut diagnostic: Diagnostic, vasm_number: Option<u16>) {
        if self.stopped {
            return;
        }
        if diagnostic.severity == Severity::Warning {
            if self.warnings.hides(diagnostic.name, vasm_number) {
                return;
            }
            // Under `-lax`, a build that passes with vasm must not fail on a warning that vasm lacks.
            if self.warnings.fail && (vasm_number.is_some() || !self.lax) {
                diagnostic.severity = Severity::Error;
                diagnostic = diagnostic.note("`-wfail` makes this warning an error");
            }
        }
        for span in diagnostic.span.iter_mut().chain(diagnostic.related.iter_mut().map(|(span, _)| span)) {
            span.start += skip_blanks(sources.text(*span), 0) as u32;
        }
        let is_error = diagnostic.severity == Severity::Error;
        if let Some(span) = diagnostic.span {
            let places = [span, sources.outermost(span)].map(|span| (sources.file_index(span), span.start));
            if !self.seen.insert((diagnostic.name, places)) {
                self.repeats += usize::from(is_error);
                self.stopped = self.repeats > MOST_REPEATS;
                return;
            }
        }
        self.errors += usize::from(is_error);
        if is_error && self.errors == self.warnings.most_errors {
            self.stopped = true;
            diagnostic = diagnostic.note(format_args!("stopped at error {}; see `-maxerrors`", self.errors));
        }
        self.entries.push(diagnostic);
    }
}

impl Diagnostic {
    /// The diagnostic for a problem with an operand or an instruction.
    pub fn of(problem: &ProblemKind, span: Span) -> Self {
        let mut diagnostic = Self::error(problem.name(), problem).at(span);
        if problem.is_warning() {
            diagnostic.severity = Severity::Warning;
        }
        problem.help().into_iter().fold(diagnostic, Self::help)
    }
}
