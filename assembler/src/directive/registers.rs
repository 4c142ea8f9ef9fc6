//! Directives that name registers, or make one the base of some data.

use crate::diagnostic::{Diagnostic, Kind, Outcome};
use crate::expr::Expr;
use crate::fields::Statement;
use crate::isa::{Mnemonic, Register};
use crate::parse::{Assembler, Here};
use crate::symbols::Flags;
use crate::syntax::{Domain, Meaning};

/// `near` uses `a4` until it is told another.
const USUAL_SMALL_DATA_REGISTER: u8 = 4;

impl Assembler<'_> {
    fn address_register(&mut self, statement: &mut Statement) -> Outcome<u8> {
        let start = statement.at;
        match self.registers(statement, |parser, text| parser.register(text))? {
            Register::Address(number @ 0..7) => Ok(number),
            _ => {
                statement.at = start;
                self.expected(statement, "a register from `a0` to `a6`")
            }
        }
    }

    fn name_registers(&mut self, statement: &Statement, meaning: Meaning) -> Outcome {
        let Some(label) = &statement.label else { return Ok(()) };
        let (id, span) =
            (self.symbols.mention(&statement.text[label.name.clone()]), self.line.span(label.name.clone()));
        if self.symbols.register(id).is_some_and(|old| old != meaning) && !self.options.redefine_registers {
            return self.redefined(id, span).help("`-regsymredef` allows this").fail();
        }
        self.symbols.name_register(id, meaning);
        if !self.symbols.is_defined(id) {
            self.symbols.entry_mut(id).span = span;
        }
        Ok(())
    }
}

/// `equr` and `fequr`
pub(super) fn name_register(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let register = assembler.registers(statement, |parser, text| parser.register(text))?;
    assembler.name_registers(statement, Meaning::Register(register))
}

/// `reg` and `freg`. The symbol is also a number, the list's mask.
pub(super) fn name_list(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let list = assembler.registers(statement, |parser, text| parser.register_list(text))?;
    assembler.define_label(statement, Expr::Int(list.mask().into()), Flags::empty())?;
    assembler.name_registers(statement, Meaning::List(list))
}

/// `near [register]` and `near code`
pub(super) fn near(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let start = statement.at;
    match &statement.word().to_ascii_lowercase()[..] {
        b"code" => {
            assembler.options.target.small_code = true;
            return Ok(());
        }
        b"" | b"data" => {}
        _ => {
            statement.at = start;
            assembler.small_data_register = Some(assembler.address_register(statement)?);
        }
    }
    assembler.options.target.small_data = assembler.small_data_register;
    Ok(())
}

/// `far`
pub(super) fn far(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    let target = &mut assembler.options.target;
    assembler.small_data_register = target.small_data.take().or(assembler.small_data_register);
    target.small_code = false;
    Ok(())
}

/// `initnear`, which stands for `lea _LinkerDB,An`.
pub(super) fn load_small_data_base(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let register = assembler.options.target.small_data.unwrap_or(USUAL_SMALL_DATA_REGISTER);
    let (field, span) = (format!("(_LinkerDB).l,a{register}"), assembler.line.span(statement.head()));
    let base = assembler.symbols.mention(b"_LinkerDB");
    assembler.symbols.entry_mut(base).flags |= Flags::PUBLIC;
    let Some(lea) = Mnemonic::find(b"lea") else { return Ok(()) };
    let instruction = assembler
        .detached_instruction(lea, field.as_bytes())
        .map_err(|problem| Diagnostic::of(&problem.kind, span))?;
    assembler.add_instruction(instruction, statement, statement.at)
}

/// `basereg address,register`
pub(super) fn begin_base(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let base = assembler.expression(statement, Domain::Int, Here::Pinned)?;
    if !statement.comma() {
        return assembler.expected(statement, "an address and a register");
    }
    let register = assembler.address_register(statement)?;
    match assembler.bases[usize::from(register)].replace(base) {
        None => Ok(()),
        Some(_) => {
            let message = format_args!("the last `basereg` for `a{register}` has no `endb`");
            Kind::Unbalanced.at(assembler.line.span(statement.so_far()), message).fail()
        }
    }
}

/// `endb register`
pub(super) fn end_base(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let register = assembler.address_register(statement)?;
    match assembler.bases[usize::from(register)].take() {
        Some(_) => Ok(()),
        None => Kind::NoEffect
            .at(assembler.line.span(statement.so_far()), format_args!("`a{register}` has no `basereg`"))
            .fail(),
    }
}
