//! Directives about the CPU, its registers and the options.

use crate::diagnostic::{Diagnostic, Kind, Outcome, quoted};
use crate::expr::Expr;
use crate::fields::Statement;
use crate::isa::{Mnemonic, Register};
use crate::options::{DebugSymbols, Format, Manner};
use crate::parse::{Assembler, Here};
use crate::symbols::{BuiltIn, Flags};
use crate::syntax::{Domain, Meaning};

/// `near` uses `a4` until it is told another.
const USUAL_SMALL_DATA_REGISTER: u8 = 4;

impl Assembler<'_> {
    /// Defines the symbols that exist before the first line.
    pub(crate) fn predefine(&mut self) {
        for symbol in BuiltIn::FROM_THE_START {
            self.symbols.update(symbol, Expr::Int(0));
        }
        self.symbols.provide(if cfg!(windows) { "__MSDOSFS" } else { "__UNIXFS" }, 0);
        self.describe_target();
        if self.options.manner == Manner::PhxAss {
            self.symbols.provide("_PHXASS_", 2);
        }
        for (name, value) in std::mem::take(&mut self.options.defines) {
            match self.detached_expression(value.as_bytes()) {
                Ok(value) => {
                    let id = self.symbols.mention(name.as_bytes());
                    self.symbols.entry_mut(id).flags |= Flags::VARIABLE | Flags::COMMAND_LINE;
                    self.symbols.set(id, value);
                }
                Err(problem) => {
                    self.report(Diagnostic::error(
                        problem.kind.name(),
                        format_args!("in `-D{name}={value}`: {}", problem.kind),
                    ));
                }
            }
        }
    }

    fn describe_target(&mut self) {
        const FPU: i32 = 1 << 6;
        const MMU: i32 = 1 << 7;
        let bits = self.options.target.cpu_bits();
        let model = [0, 10, 20, 30, 40, 60].get(bits.trailing_zeros() as usize).copied().unwrap_or(0);
        self.symbols.provide("__VASM", bits);
        match self.options.manner {
            Manner::Vasm => {}
            Manner::Devpac => {
                self.symbols.provide("__G2", 0x00ff_0000 | model << 8);
                let output = match self.options.format {
                    Format::Object => 3,
                    Format::Executable => 4,
                    Format::Binary => 99,
                };
                self.symbols.provide("__LK", output);
            }
            Manner::PhxAss => {
                self.symbols.provide("__CPU", 68000 + model);
                self.symbols.provide("__FPU", (bits & FPU != 0 || model >= 40).into());
                self.symbols.provide("__MMU", (bits & MMU != 0 || model >= 30).into());
                self.symbols.provide("__OPTC", 0x18f);
            }
        }
    }

    fn select_machine(&mut self, statement: &Statement, name: &[u8]) -> Outcome {
        let model = if name.get(..2).is_some_and(|prefix| prefix.eq_ignore_ascii_case(b"mc")) {
            &name[2..]
        } else {
            name
        };
        if !self.options.target.machine(model) {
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
        if waits || !self.extras.waiting_options.is_empty() && !names_cpu {
            self.extras.waiting_options.push(option.into());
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
    loop {
        let start = statement.at;
        let option = statement.word();
        let is_known = assembler.target_option(option)
            || assembler.options.manner != Manner::PhxAss
                && assembler.general_option(&option.to_ascii_lowercase());
        if !is_known {
            let message = format_args!("option {} is unknown, and is ignored", quoted(option));
            assembler.report(Kind::NoEffect.at(assembler.line.span(start..statement.at), message));
        }
        if !statement.spaced_comma() {
            assembler.describe_target();
            return Ok(());
        }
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
            assembler.extras.small_data_register = Some(assembler.address_register(statement)?);
        }
    }
    assembler.options.target.small_data = assembler.extras.small_data_register;
    Ok(())
}

/// `far`
pub(super) fn far(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    let target = &mut assembler.options.target;
    assembler.extras.small_data_register = target.small_data.take().or(assembler.extras.small_data_register);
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
