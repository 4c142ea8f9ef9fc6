//! Reads the source once, line by line, into sections and symbols.

mod doubts;
mod instruction;
mod labels;
mod names;
mod numbers;
mod operands;
mod output;
mod predefined;
mod statement;

use std::cell::Cell;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Kind, Log};
use crate::directive::files::Included;
use crate::directive::messages::Message;
use crate::expand::conditions::Conditions;
use crate::expand::macros::Macros;
use crate::expand::{Expander, Line};
use crate::expr::{Arena, Expr, SymbolId};
use crate::fields::Rules;
use crate::isa::{Code, Problem};
use crate::listing::Transcript;
use crate::options::Options;
use crate::source::{Files, Finder, Sources};
use crate::symbols::{BuiltIn, SymbolTable};
use doubts::Doubts;
pub(crate) use names::Here;
pub(crate) use output::Sections;

/// Everything that is known of a program while it is assembled.
pub(crate) struct Assembler<'a> {
    /// As the source has changed them so far.
    pub options: Options,
    /// Options of `opt` that take full effect in the next section.
    pub waiting_options: Vec<Vec<u8>>,
    /// The register of the last `near`.
    pub small_data_register: Option<u8>,
    pub rules: Rules,
    pub log: Log,
    /// Whether reading ended early, so that the rest would give only errors that are not real.
    pub gave_up: bool,
    /// How many names were compared in the search for those that were meant.
    pub comparisons: Cell<usize>,

    pub finder: Finder<'a>,
    pub sources: Sources,
    pub included: Included,
    pub expander: Expander,
    pub macros: Macros,
    pub conditions: Conditions,
    pub line: Line,

    pub arena: Arena,
    pub symbols: SymbolTable,
    /// For each open `inline`, the scope that `einline` goes back to, and its own.
    pub inline_scopes: Vec<(SymbolId, SymbolId)>,
    /// What `basereg` has tied to each address register.
    pub bases: [Option<Expr>; 8],
    pub sections: Sections,

    pub extras: Extras,
    pub transcript: Transcript,
    doubts: Doubts,
    /// Buffers that every line uses again.
    code: Code,
    problems: Vec<Problem>,
}

/// What directives ask of the output, besides bytes and symbols.
#[derive(Default)]
pub(crate) struct Extras {
    pub messages: Vec<Message>,
    pub unit_name: Option<Vec<u8>>,
    pub output_name: Option<PathBuf>,
    /// `opt x+`
    pub strip_symbols: bool,
    /// From `dsource` and `debug`: a compiler's own file, and where each of its lines starts.
    pub debug_source: Option<Vec<u8>>,
    pub debug_lines: Vec<(SymbolId, u32)>,
}

impl<'a> Assembler<'a> {
    pub fn new(path: &Path, options: &Options, files: &'a mut dyn Files) -> Self {
        let source_folder = path.parent().filter(|_| options.search_source_folder);
        Self {
            options: options.clone(),
            waiting_options: Vec::new(),
            small_data_register: None,
            rules: Rules::of(options),
            log: Log::new(options),
            gave_up: false,
            comparisons: Cell::new(0),
            finder: Finder::new(files, source_folder, &options.include_folders),
            sources: Sources::default(),
            included: Included::default(),
            expander: Expander::default(),
            macros: Macros::default(),
            conditions: Conditions::default(),
            line: Line::default(),
            arena: Arena::default(),
            symbols: SymbolTable::new(options),
            inline_scopes: Vec::new(),
            bases: [None; 8],
            sections: Sections::default(),
            extras: Extras::default(),
            transcript: Transcript::new(options.listing),
            doubts: Doubts::default(),
            code: Code::default(),
            problems: Vec::new(),
        }
    }

    /// Reads the main source and all that it leads to.
    pub fn read(&mut self, path: &Path) {
        match self.finder.open(path) {
            Ok(bytes) => {
                let file = self.add_source(path.into(), bytes);
                self.enter_file(file, false, None);
            }
            Err(error) => {
                self.report(Kind::File.at(None, format_args!("cannot read `{}`: {error}", path.display())));
                return self.give_up();
            }
        }
        self.predefine();
        self.read_lines();
        if self.gave_up {
            return;
        }
        if let Some(unclosed) = self.conditions.unclosed() {
            self.report(unclosed);
        }
        self.symbols.update(BuiltIn::ArgumentCount, Expr::Int(-1));
        self.settle_doubts();
    }

    fn read_lines(&mut self) {
        // The text is held apart from `self`, which its statements change.
        let mut held = None;
        let mut expanded = Vec::new();
        while !self.log.stopped()
            && let Some(file) = self.next_line()
        {
            let (_, text) = match &mut held {
                Some(held @ (_, _)) if held.0 == file => held,
                _ => held.insert((file, self.sources.shared_text(file))),
            };
            let text = &text[self.line.whole.range()];
            let outcome = if self.line.has_codes {
                self.substitute(text, &mut expanded).and_then(|()| {
                    self.transcript.add(self.line.whole, Some(&expanded));
                    self.statement(&expanded)
                })
            } else {
                self.transcript.add(self.line.whole, None);
                self.statement(text)
            };
            if let Err(diagnostic) = outcome {
                self.report(*diagnostic);
            }
        }
    }

    pub fn give_up(&mut self) {
        self.gave_up = true;
        self.expander.frames.clear();
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.log.add(&self.sources, diagnostic);
    }
}
