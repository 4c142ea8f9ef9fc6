//! Showing link errors at the source lines that the objects name.

use std::ops::Range;
use std::path::Path;

use codespan_reporting::diagnostic::{Diagnostic, Label, LabelStyle};
use codespan_reporting::files::{Files, SimpleFiles};
use codespan_reporting::term;
use hunker_hunk::link::LinkError;
use rustc_hash::FxHashMap;

use crate::files;

/// The sources that could be read, each once.
struct Sources {
    files: SimpleFiles<String, String>,
    ids: FxHashMap<String, Option<usize>>,
}

impl Sources {
    /// A line without its indentation.
    fn line(&mut self, path: String, number: u32) -> Option<(usize, Range<usize>)> {
        let id = (*self.ids.entry(path).or_insert_with_key(|name| {
            let path = Some(Path::new(name)).filter(|path| path.is_file())?;
            Some(self.files.add(name.clone(), files::read_text(path).ok()?))
        }))?;
        let range = self.files.line_range(id, (number as usize).checked_sub(1)?).ok()?;
        Some((id, files::trimmed(self.files.source(id).ok()?, range)))
    }
}

/// `script` is the linker script, if there is one.
pub fn render_errors(errors: &[LinkError], script: Option<&Path>) -> String {
    let mut text = String::new();
    let mut sources = Sources { files: SimpleFiles::new(), ids: FxHashMap::default() };
    for error in errors {
        let mut diagnostic = Diagnostic::error().with_code(error.name()).with_message(error);
        if let (LinkError::Script(error), Some(path)) = (error, script) {
            let line = sources.line(path.display().to_string(), error.line);
            diagnostic.labels.extend(line.map(|(id, range)| Label::primary(id, range)));
        }
        for (role, site) in error.sites() {
            let style =
                if diagnostic.labels.is_empty() { LabelStyle::Primary } else { LabelStyle::Secondary };
            match site.line.as_ref().and_then(|(file, line)| sources.line(file.to_string(), *line)) {
                Some((id, range)) => {
                    let label =
                        Label::new(style, id, range).with_message(format!("{role} in {}", site.object));
                    diagnostic.labels.push(label);
                }
                None => diagnostic.notes.push(format!("{role} in {site}")),
            }
        }
        diagnostic.notes.extend(error.notes());
        // Every label was cut from its own file, so this cannot fail.
        let _ = term::emit_to_string(&mut text, &term::Config::default(), &sources.files, &diagnostic);
    }
    text
}
