//! From a script's text to its statements.

use super::expression::Expression;
use super::scanner::{Result, Scanner, is_pattern, is_symbol};
use super::{Located, OutputSection, Pattern, Script, Statement};
use crate::Name;

/// Words of the full language, which would otherwise be taken for names of files or sections.
const UNSUPPORTED: &str = "BYTE CONSTRUCTORS EXTERN FILL FILL8 FILL16 GROUP INCLUDE INPUT LONG OVERLAY PHDRS QUAD \
    RESERVE SEARCH_DIR SHORT SORT SQUAD VBCC_CONSTRUCTORS VBCC_CONSTRUCTORS_ELF";

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Top,
    Sections,
    Output,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    entry: Option<Name>,
}

impl Script {
    /// Parses a script.
    pub fn parse(text: &[u8]) -> Result<Self> {
        let mut parser = Parser { scanner: Scanner::new(text), entry: None };
        let mut statements = Vec::new();
        while !parser.scanner.is_empty() {
            parser.statement(Level::Top, &mut statements)?;
        }
        if !statements.iter().any(|(_, statement)| matches!(statement, Statement::Output(_))) {
            return Err(parser.scanner.expected("a `SECTIONS` block with an output section"));
        }
        Ok(Self { entry: parser.entry, statements })
    }
}

impl Parser<'_> {
    /// The statements up to a closing brace.
    fn block(&mut self, level: Level, statements: &mut Vec<Located<Statement>>) -> Result<()> {
        while !self.scanner.eat("}") {
            if self.scanner.is_empty() {
                return Err(self.scanner.expected("`}`"));
            }
            self.statement(level, statements)?;
        }
        Ok(())
    }

    fn statement(&mut self, level: Level, statements: &mut Vec<Located<Statement>>) -> Result<()> {
        if self.scanner.eat(";") {
            return Ok(());
        }
        let line = self.scanner.line;
        let word = self.word(if level == Level::Output { is_pattern } else { is_symbol })?;
        let statement = match (&*word, level) {
            _ if self.scanner.sees("=") || self.scanner.sees("+=") => self.assignment(word, false, ";")?,
            (b"SECTIONS", Level::Top) => {
                return self.scanner.expect("{").and_then(|()| self.block(Level::Sections, statements));
            }
            (b"MEMORY", Level::Top) => return self.regions(statements),
            (b"ENTRY", _) => return self.names().map(|mut names| self.entry = names.pop()),
            (b"OUTPUT_ARCH" | b"OUTPUT_FORMAT", Level::Top) => return self.names().map(drop),
            (b"PROVIDE", _) => {
                self.scanner.expect("(")?;
                let name = self.word(is_symbol)?;
                self.assignment(name, true, ")")?
            }
            (b"ASSERT", _) => {
                self.scanner.expect("(")?;
                let condition = Expression::parse(&mut self.scanner)?;
                let message = if self.scanner.eat(",") { self.word(is_symbol)? } else { Name::default() };
                self.scanner.expect(")").map(|()| Statement::Assert { condition, message })?
            }
            (b"KEEP", Level::Output) => {
                self.scanner.expect("(")?;
                let pattern = Pattern { file: self.word(is_pattern)?, sections: self.names()?, keep: true };
                self.scanner.expect(")").map(|()| Statement::Input(pattern))?
            }
            (_, Level::Output) => {
                Statement::Input(Pattern { file: word, sections: self.names()?, keep: false })
            }
            (_, Level::Sections) => Statement::Output(Box::new(self.output_section(word)?)),
            (_, Level::Top) => {
                return Err(super::ScriptError { line, message: format!("unknown command `{word}`") });
            }
        };
        statements.push((line, statement));
        Ok(())
    }

    fn word(&mut self, class: fn(u8) -> bool) -> Result<Name> {
        let start = self.scanner.clone();
        match self.scanner.word(class)? {
            word if UNSUPPORTED.split(' ').any(|known| word == known) => {
                Err(start.error(format!("`{word}` is not supported")))
            }
            word => Ok(word),
        }
    }

    /// A list in parentheses, with or without commas.
    fn names(&mut self) -> Result<Vec<Name>> {
        self.scanner.expect("(")?;
        let mut names = Vec::new();
        while !self.scanner.eat(")") {
            names.push(self.word(is_pattern)?);
            self.scanner.eat(",");
        }
        Ok(names)
    }

    fn assignment(&mut self, name: Name, weak: bool, closer: &str) -> Result<Statement> {
        let adds = self.scanner.eat("+");
        self.scanner.expect("=")?;
        let weak = self.scanner.eat("?") || weak;
        let value = Expression::parse(&mut self.scanner)?;
        let value = if adds { Expression::sum(name.clone(), value) } else { value };
        self.scanner.expect(closer)?;
        Ok(if name == "." { Statement::Move(value) } else { Statement::Assign { name, value, weak } })
    }

    /// `{ name (attributes) : ORIGIN = a, LENGTH = b ... }`
    fn regions(&mut self, statements: &mut Vec<Located<Statement>>) -> Result<()> {
        self.scanner.expect("{")?;
        while !self.scanner.eat("}") {
            let (line, name) = (self.scanner.line, self.word(is_symbol)?);
            if self.scanner.sees("(") {
                self.names()?;
            }
            self.scanner.expect(":")?;
            let (origin, length) = (self.setting("ORIGIN")?, self.setting("LENGTH")?);
            statements.push((line, Statement::Region { name, origin, length }));
        }
        Ok(())
    }

    /// `KEYWORD = value`, where only the keyword's first letter counts: `org` is the usual short form.
    fn setting(&mut self, keyword: &str) -> Result<Expression> {
        let start = self.scanner.clone();
        if self.word(is_symbol)?.first().map(u8::to_ascii_uppercase) != keyword.bytes().next() {
            return Err(start.expected(&format!("`{keyword}`")));
        }
        self.scanner.expect("=")?;
        let value = Expression::parse(&mut self.scanner)?;
        self.scanner.eat(",");
        Ok(value)
    }

    /// `address (NOLOAD) : AT(address) { ... } > region AT> region`
    fn output_section(&mut self, name: Name) -> Result<OutputSection> {
        const NO_LOAD: [&str; 3] = ["(", "NOLOAD", ")"];
        let mut section =
            OutputSection { name, no_load: self.scanner.eat_all(&NO_LOAD), ..OutputSection::default() };
        if !section.no_load && !self.scanner.sees(":") {
            section.address = Some(Expression::parse(&mut self.scanner)?);
            section.no_load = self.scanner.eat_all(&NO_LOAD);
        }
        self.scanner.expect(":")?;
        if self.scanner.eat("AT") {
            section.load_address = Some(Expression::parse(&mut self.scanner)?);
        }
        self.scanner.expect("{")?;
        self.block(Level::Output, &mut section.body)?;
        if self.scanner.eat(">") {
            section.region = Some(self.word(is_symbol)?);
        }
        if self.scanner.eat_all(&["AT", ">"]) {
            section.load_region = Some(self.word(is_symbol)?);
        }
        if self.scanner.sees("=") || self.scanner.sees(":") {
            return Err(self.scanner.error("fill patterns and program headers are not supported".into()));
        }
        Ok(section)
    }
}
