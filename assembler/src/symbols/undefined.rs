//! Says that a symbol is not defined, and which one was likely meant.

use super::Flags;
use crate::diagnostic::{Diagnostic, Kind, nearest, quoted, readable};
use crate::expr::SymbolId;
use crate::parse::Assembler;
use crate::source::Span;

/// Looking for a likely name takes a walk through all symbols, so this bounds the steps in all.
const MOST_COMPARISONS: usize = 1_000_000;

impl Assembler<'_> {
    /// The error for a use of the symbol somewhere in `span`.
    #[cold]
    pub(crate) fn undefined(&self, id: SymbolId, span: Span) -> Diagnostic {
        let (name, entry) = (self.symbols.name(id), self.symbols.entry(id));
        let text = self.sources.text(span);
        let is_name = |at: Option<&u8>| at.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let stands_alone = |&at: &usize| !is_name(text[..at].last()) && !is_name(text.get(at + name.len()));
        let found = memchr::memmem::find_iter(text, name).find(stands_alone);
        let span = found.map_or(span, |at| span.part(at..at + name.len()));
        let error = Kind::UndefinedSymbol.at(span, format_args!("{} is not defined", quoted(name)));
        if self.symbols.register(id).is_some() {
            error.related(
                entry.span,
                "this names a register, which only the operands of later instructions can use",
            )
        } else if entry.flags.contains(Flags::PUBLIC) && !entry.flags.contains(Flags::PROMISED) {
            error.help("only the linker can supply it: assemble with `-Fhunk`, and use `hunker link`")
        } else {
            self.with_likely_symbol(error, id)
        }
    }

    /// Adds the defined symbol that was most likely meant.
    pub(crate) fn with_likely_symbol(&self, diagnostic: Diagnostic, id: SymbolId) -> Diagnostic {
        let table = &self.symbols;
        let compared = self.comparisons.replace(self.comparisons.get() + table.order.len());
        if compared > MOST_COMPARISONS {
            return diagnostic;
        }
        let (name, scope) = (table.name(id), table.entry(id).scope());
        let defined = || table.order.iter().copied().filter(|&other| table.is_defined(other));
        let in_scope = defined().filter(|&other| table.entry(other).scope() == scope);
        if let Some(like) =
            nearest(&readable(name), in_scope.filter_map(|other| str::from_utf8(table.name(other)).ok()))
        {
            let span = diagnostic.span.filter(|&span| self.sources.text(span) == name);
            let diagnostic = diagnostic.help(format_args!("did you mean `{like}`?"));
            return span.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.fix(span, like));
        }
        match defined().filter(|&other| table.name(other) == name).min_by_key(|other| other.0.abs_diff(id.0))
        {
            Some(other) => diagnostic
                .related(table.entry(other).span, "this one follows another label")
                .note("a local label is known only between the two ordinary labels around it"),
            None => diagnostic,
        }
    }
}
