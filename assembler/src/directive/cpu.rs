//! Directives that choose the CPU and the options.

use crate::diagnostic::{Kind, Outcome, quoted};
use crate::fields::Statement;
use crate::options::{DebugSymbols, Format, Manner};
use crate::parse::Assembler;

impl Assembler<'_> {
    fn select_machine(&mut self, statement: &Statement, name: &[u8]) -> Outcome {
        if !self.options.target.machine(name.to_ascii_lowercase().trim_prefix(b"mc")) {
            let unknown = Kind::Unsupported
                .at(self.line.span(statement.so_far()), format_args!("hunker has no CPU {}", quoted(name)));
            return unknown.note("it has 68000 to 68060, 68881, 68882 and 68851").fail();
        }
        self.describe_target();
        Ok(())
    }

    /// Within a section, vasm's `opt o-` leaves the optimisations of operands on until the next
    /// section. So from there on, the options are kept to be set again.
    fn target_option(&mut self, option: &[u8]) -> bool {
        const OF_INSTRUCTIONS: [&str; 9] = ["o1-", "o4-", "o5-", "o7-", "o10-", "o11-", "o12-", "of-", "og-"];
        let waits = option.eq_ignore_ascii_case(b"o-") && self.sections.current.is_some();
        let names_cpu = option.contains(&b'=');
        if waits || !self.waiting_options.is_empty() && !names_cpu {
            self.waiting_options.push(option.into());
        }
        let target = &mut self.options.target;
        if waits {
            OF_INSTRUCTIONS.iter().all(|part| target.opt(part.as_bytes()))
        } else {
            target.opt(option)
        }
    }

    /// The options of `opt` that are not the target's. False if it is none of them.
    fn general_option(&mut self, option: &[u8]) -> bool {
        let (name, on) = match option {
            [name @ .., sign @ (b'+' | b'-')] => (name, *sign == b'+'),
            [b'n', b'o', name @ ..] => (name, false),
            [b'l', digit @ b'0'..=b'2'] => (&option[..1], *digit != b'0'),
            name => (name, true),
        };
        match name {
            b"case" => self.symbols.ignore_case = !on,
            [b'c', length @ ..] if length.iter().all(u8::is_ascii_digit) => self.symbols.ignore_case = !on,
            b"d" | b"debug" if !on => self.options.debug_symbols = DebugSymbols::None,
            b"d" | b"debug" if self.options.debug_symbols == DebugSymbols::None => {
                self.options.debug_symbols = DebugSymbols::Global
            }
            b"l" if self.options.format != Format::Binary => {
                self.options.format = if on { Format::Object } else { Format::Executable };
            }
            b"w" | b"warn" => self.log.warnings.shown = on && self.options.warnings.shown,
            b"x" | b"xdebug" => self.extras.strip_symbols = on,
            b"d" | b"debug" | b"l" | b"s" | b"symtab" => {}
            _ => return false,
        }
        true
    }
}

/// `machine model`
pub(super) fn machine(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let name = statement.word();
    assembler.select_machine(statement, name)
}

/// `mc68020` and its like.
pub(super) fn named_machine(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assembler.select_machine(statement, statement.name())
}

/// `fpu id`
pub(super) fn fpu(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let id = if statement.is_done() { 1 } else { assembler.constant(statement)? };
    if !(0..8).contains(&id) {
        return Kind::DataRange
            .at(assembler.line.span(statement.so_far()), "a coprocessor id is from 0 to 7")
            .fail();
    }
    assembler.options.target.fpu(id as u8);
    assembler.describe_target();
    Ok(())
}

/// `opt option,...`
pub(super) fn options(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    statement.each_item(|statement| -> Outcome {
        let start = statement.at;
        let option = statement.word();
        let is_known = assembler.target_option(option)
            || assembler.options.manner != Manner::PhxAss
                && assembler.general_option(&option.to_ascii_lowercase());
        if !is_known {
            let message = format_args!("option {} is unknown, and is ignored", quoted(option));
            assembler.report(Kind::NoEffect.at(assembler.line.span(start..statement.at), message));
        }
        Ok(())
    })?;
    assembler.describe_target();
    Ok(())
}
