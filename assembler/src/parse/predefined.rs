//! The symbols that exist before the first line, and those that describe the target.

use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::isa::Cpus;
use crate::options::{Format, Manner};
use crate::parse::Assembler;
use crate::symbols::{BuiltIn, Flags};

impl Assembler<'_> {
    pub(super) fn predefine(&mut self) {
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

    pub(crate) fn describe_target(&mut self) {
        let cpus = self.options.target.cpus;
        let model = [0, 10, 20, 30, 40, 60].get(cpus.bits().trailing_zeros() as usize).copied().unwrap_or(0);
        self.symbols.provide("__VASM", cpus.bits().into());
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
                self.symbols.provide("__FPU", (cpus.meets(Cpus::M68881) || model >= 40).into());
                self.symbols.provide("__MMU", (cpus.meets(Cpus::M68851) || model >= 30).into());
                self.symbols.provide("__OPTC", 0x18f);
            }
        }
    }
}
