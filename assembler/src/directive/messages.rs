//! Directives that speak to the user, the listing or a debugger.

use std::io::Write;

use crate::diagnostic::{Kind, Outcome, quoted, readable};
use crate::expr::Expr;
use crate::fields::Statement;
use crate::options::Manner;
use crate::parse::{Assembler, Here};
use crate::source::Span;
use crate::symbols::Values;
use crate::syntax::Domain;

/// What has to wait until every symbol has its final value.
pub(crate) enum Message {
    Text(Vec<u8>),
    Number(Expr, Span, Style),
    /// The words are for when the expression is zero.
    Assertion(Expr, Span, String),
}

#[derive(Clone, Copy)]
pub(crate) enum Style {
    Decimal,
    Hexadecimal,
    /// In hexadecimal, in decimal, as characters and in binary.
    Every,
}

impl Assembler<'_> {
    fn say(&mut self, text: &[u8]) {
        self.extras.messages.push(Message::Text(text.into()));
    }

    fn say_number(&mut self, statement: &mut Statement, style: Style) -> Outcome {
        let start = statement.at;
        let value = self.expression(statement, Domain::Int, Here::Pinned)?;
        self.extras.messages.push(Message::Number(value, self.line.span(start..statement.at), style));
        Ok(())
    }

    /// Checks the assertions, and gives what is to be printed.
    pub(crate) fn deliver_messages(&mut self, no_sections: bool) -> Vec<u8> {
        let mut out = Vec::new();
        // vasm keeps messages in a section, so a source that has none loses them.
        if self.options.lax && no_sections {
            return out;
        }
        for message in std::mem::take(&mut self.extras.messages) {
            let delivered = match message {
                Message::Text(text) => {
                    out.extend(text);
                    Ok(())
                }
                Message::Number(value, span, style) => {
                    self.final_number(value, span).map(|number| style.write(number, &mut out))
                }
                Message::Assertion(value, span, words) => self.final_number(value, span).and_then(|number| {
                    if number == 0 { Kind::Failed.at(span, words).fail() } else { Ok(()) }
                }),
            };
            if let Err(diagnostic) = delivered {
                self.report(*diagnostic);
            }
        }
        out
    }

    fn final_number(&self, expr: Expr, span: Span) -> Outcome<i32> {
        let values = Values::new(&self.symbols, &self.arena);
        let value = values.evaluate_anywhere(expr).map_err(|error| self.unevaluable(error, span))?;
        values.grounds().undefined.map_or(Ok(value.number()), |id| self.undefined(id, span).fail())
    }
}

impl Style {
    fn write(self, number: i32, out: &mut Vec<u8>) {
        let letter = |byte: u8| if byte.is_ascii_graphic() || byte == b' ' { char::from(byte) } else { '.' };
        // Writing to memory cannot fail.
        let _ = match self {
            Self::Decimal => write!(out, "{number}"),
            Self::Hexadecimal => write!(out, "{number:X}"),
            Self::Every => {
                let letters = String::from_iter(number.to_be_bytes().map(letter));
                writeln!(out, "${number:X} {number} \"{letters}\" %{number:032b}")
            }
        };
    }
}

/// `echo text or number,...`
pub(super) fn echo(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    statement.each_item(|statement| -> Outcome {
        if matches!(statement.peek(), None | Some(b'"' | b'\'' | b';'))
            || assembler.options.manner == Manner::PhxAss
        {
            assembler.say(statement.word());
        } else {
            assembler.say_number(statement, Style::Decimal)?;
        }
        Ok(())
    })?;
    assembler.say(b"\n");
    Ok(())
}

/// `printt text,...`
pub(super) fn print_text(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    statement.each_item(|statement| {
        assembler.say(&[statement.word(), b"\n"].concat());
        Ok(())
    })
}

/// `printv number,...`
pub(super) fn print_value(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    loop {
        assembler.say_number(statement, Style::Every)?;
        if !statement.comma() {
            return Ok(());
        }
    }
}

/// `showoffset [text]`
pub(super) fn show_offset(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assembler.say(&[statement.word(), b" "].concat());
    let here = assembler.symbols.anonymous();
    assembler.place_label(here);
    assembler.extras.messages.push(Message::Number(
        Expr::Symbol(here),
        assembler.line.whole,
        Style::Hexadecimal,
    ));
    assembler.say(b"\n");
    Ok(())
}

/// `fail text`
pub(super) fn fail(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let words = words(statement).unwrap_or_else(|| "`fail` was reached".into());
    let span = assembler.line.span(statement.so_far());
    if assembler.options.lax && assembler.sections.all.is_empty() {
        assembler.extras.messages.push(Message::Assertion(Expr::Int(0), span, words));
        return Ok(());
    }
    Kind::Failed.at(span, words).fail()
}

/// `assert condition[,text]`
pub(super) fn assert(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let start = statement.at;
    let condition = assembler.expression(statement, Domain::Int, Here::Pinned)?;
    let (span, text) = (assembler.line.span(start..statement.at), &statement.text[start..statement.at]);
    let words = statement.comma().then(|| words(statement)).flatten();
    let words = words.unwrap_or_else(|| format!("{} is false", quoted(text)));
    assembler.extras.messages.push(Message::Assertion(condition, span, words));
    Ok(())
}

fn words(statement: &mut Statement) -> Option<String> {
    let text = readable(statement.rest()).replace(char::is_control, " ");
    Some(text.trim_matches(['"', '\'']).to_owned()).filter(|words| !words.is_empty())
}

/// `list` and `nolist`
pub(super) fn list(assembler: &mut Assembler, on: bool) -> Outcome {
    assembler.transcript.set_paused(!on);
    Ok(())
}

/// `msource on` and `msource off`
pub(super) fn macro_source(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let start = statement.at;
    assembler.options.debug_macros = match &statement.word().to_ascii_lowercase()[..] {
        b"on" => true,
        b"off" => false,
        _ => {
            statement.at = start;
            assembler.constant(statement)? != 0
        }
    };
    Ok(())
}

/// `dsource name`
pub(super) fn debug_source(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assembler.extras.debug_source = Some(statement.word().into());
    Ok(())
}

/// `debug line`
pub(super) fn debug_line(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let (number, here) = (assembler.constant(statement)?, assembler.symbols.anonymous());
    assembler.place_label(here);
    assembler.extras.debug_lines.push((here, number as u32));
    Ok(())
}

/// AsmOne's directives for its own monitor.
pub(super) fn no_effect(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let message = format_args!("{} has no effect", quoted(statement.name()));
    Kind::NoEffect.at(assembler.line.span(statement.head()), message).fail()
}
