//! Diagnostics for editors: one JSON object a line.

use hunker_assembler::{Cause, Diagnostic, Severity, Sources, Span};
use serde_json::{Value, json};

/// Writes to standard error.
pub fn print_json(sources: &Sources, diagnostics: &[Diagnostic]) {
    let lines: String =
        diagnostics.iter().map(|diagnostic| object(sources, diagnostic).to_string() + "\n").collect();
    super::say(&lines);
}

fn object(sources: &Sources, diagnostic: &Diagnostic) -> Value {
    let place = |span: Span| {
        let (start, end) =
            (sources.locate(span), sources.locate(span.part(span.range().len()..span.range().len())));
        json!({
            "file": start.path.to_string_lossy(),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
        })
    };
    let link = |(cause, span)| {
        let cause = match cause {
            Cause::Include => "include",
            Cause::Macro => "macro",
            Cause::Repeat => "rept",
        };
        json!({ "cause": cause, "span": place(span) })
    };
    let related =
        diagnostic.related.iter().map(|(span, label)| json!({ "span": place(*span), "label": label }));
    json!({
        "severity": match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        },
        "name": diagnostic.name,
        "message": diagnostic.message,
        "span": diagnostic.span.map(place),
        "label": diagnostic.label,
        "related": related.collect::<Value>(),
        "chain": diagnostic.span.into_iter().flat_map(|span| sources.chain(span)).map(link).collect::<Value>(),
        "notes": diagnostic.notes,
        "fix": diagnostic.fix.as_ref().map(|fix| json!({ "span": place(fix.span), "replacement": fix.replacement })),
    })
}
