//! The line editor, with history and completion.

use hunker_emu::input::Input;
use hunker_emu::observe::Check;
use hunker_emu::registers;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::{Debugger, request};
use crate::failure::{Failure, Outcome};
use crate::scenario::BUILT_INS;

/// An empty line repeats these.
const REPEATABLE: [&str; 5] = ["step", "next", "back", "frames", "continue"];

struct Vocabulary {
    symbols: Vec<String>,
}

pub fn prompt(debugger: &mut Debugger) -> Outcome {
    let failure = |error| Failure::input("terminal", error);
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::<Vocabulary, DefaultHistory>::with_config(config).map_err(failure)?;
    let symbols = debugger.session().program.symbols.names().chain(BUILT_INS.map(|(name, ..)| name));
    editor.set_helper(Some(Vocabulary { symbols: symbols.map(String::from).collect() }));
    let mut again = String::new();
    loop {
        let line = match editor.readline("(hunker) ") {
            Ok(line) if line.trim().is_empty() => again.clone(),
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(failure(error)),
        };
        if debugger.enter(&line)?.is_break() {
            return Ok(());
        }
        let repeats =
            line.split_whitespace().next().is_some_and(|word| REPEATABLE.contains(&request::full_name(word)));
        again = if repeats { line } else { String::new() };
    }
}

impl Vocabulary {
    /// Where the word at the end of `typed` starts, and what it may become.
    fn endings(&self, typed: &str) -> (usize, Vec<String>) {
        let start =
            typed.trim_end_matches(|letter: char| letter.is_alphanumeric() || "._".contains(letter)).len();
        let verb = typed[..start].split_whitespace().next().map(request::full_name);
        let start = if verb == Some("allow") { typed.rfind(' ').map_or(0, |blank| blank + 1) } else { start };
        let mut words: Vec<String> = match verb {
            None => request::names().map(String::from).collect(),
            Some("hold" | "release" | "press") => Input::names().collect(),
            Some("allow") => Check::ALL.iter().map(|check| check.name().into()).collect(),
            Some("custom") => registers::ALL.iter().map(|register| register.name.into()).collect(),
            Some(_) => self.symbols.clone(),
        };
        words.retain(|word| word.starts_with(&typed[start..]));
        words.sort();
        words.dedup();
        (start, words)
    }
}

impl Completer for Vocabulary {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.endings(&line[..cursor]))
    }
}

impl rustyline::hint::Hinter for Vocabulary {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Vocabulary {}
impl rustyline::validate::Validator for Vocabulary {}
impl rustyline::Helper for Vocabulary {}

#[cfg(test)]
mod tests {
    use super::Vocabulary;

    #[test]
    fn completes_what_fits_the_command() {
        let vocabulary = Vocabulary { symbols: vec!["frog_x".into(), "frog_y".into(), "score".into()] };
        assert_eq!(vocabulary.endings("fin"), (0, vec!["finish".into()]));
        assert_eq!(vocabulary.endings("p word(fr"), (7, vec!["frog_x".into(), "frog_y".into()]));
        assert_eq!(vocabulary.endings("hold port1.u"), (5, vec!["port1.up".into()]));
        assert_eq!(vocabulary.endings("allow dma-o"), (6, vec!["dma-overrun".into()]));
    }
}
