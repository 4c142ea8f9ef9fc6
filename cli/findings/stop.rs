//! What to say when the machine can go no further.

use hunker_assembler::Diagnostic;
use hunker_assembler::isa::{Cpus, disassemble};
use hunker_emu::cpu::Exception;
use hunker_emu::observe::{Check, Watcher};
use hunker_emu::os::Stop;

use super::Reporter;
use crate::program::Program;

pub fn describe(reporter: &Reporter, stop: &Stop, watcher: &Watcher) -> Diagnostic {
    let (name, here, help) = match stop {
        Stop::Exit { .. } => return Diagnostic::error("returned", stop),
        Stop::Exception { exception, .. } => (Check::Exception.name(), "raised here", advice(*exception)),
        Stop::Halted { .. } => {
            (Check::Exception.name(), "raised here", "keep the supervisor's stack pointer even")
        }
        Stop::RomJump { .. } => (Check::WildAccess.name(), "it was here", "check the target of the jump"),
        Stop::Unsupported { .. } => {
            ("unsupported", "called here", "docs/os.md lists the calls that there are")
        }
        Stop::Alert { .. } => ("alert", "called here", "a real Amiga would show a Guru Meditation"),
        Stop::BadFree { .. } => {
            ("bad-free", "called here", "free each block once, with the size it was asked for")
        }
    };
    let (message, help) = match later_instruction(reporter.program, stop) {
        Some(message) => (message, advice(Exception::IllegalInstruction)),
        None => (stop.to_string(), help),
    };
    // The exception or the library call is itself on the call stack by now.
    let calls = watcher.calls();
    let entry = calls.iter().rposition(|call| Some(call.site) == stop.address());
    let (innermost, outer) = reporter.in_program(stop.address().unwrap_or(watcher.pc()), calls);
    let is_call = matches!(stop, Stop::Unsupported { .. } | Stop::Alert { .. } | Stop::BadFree { .. });
    let tail_call = watcher.tail_call().filter(|&jump| is_call && reporter.owns(jump));
    let (address, calls, at) = match (stop.address().filter(|&address| reporter.owns(address)), entry) {
        _ if let Some(jump) = tail_call => (jump, calls, watcher.moment()),
        (Some(address), Some(entry)) => (address, &calls[..entry], watcher.moment_at(calls[entry].started)),
        (address, _) => (address.unwrap_or(innermost), outer, watcher.moment()),
    };
    let mut diagnostic = reporter.point(Diagnostic::error(name, message), address, here, at);
    if let Some(elsewhere) = stop.address().filter(|&pc| pc != address && tail_call.is_none()) {
        diagnostic =
            diagnostic.note(format_args!("the CPU had gone on to ${elsewhere:06x}, outside the program"));
    }
    if let Stop::Exception { exception: Exception::AddressError { address, .. }, .. } = *stop
        && reporter.owns(address)
    {
        diagnostic =
            diagnostic.note(format_args!("that address is `{}`", reporter.program.describe(address)));
    }
    let calls = if reporter.owns(address) { calls } else { &[] };
    reporter.with_calls(diagnostic, calls).help(help)
}

/// Names an instruction that the 68000 refused or misread, and a later CPU would have run.
fn later_instruction(program: &Program, stop: &Stop) -> Option<String> {
    use Exception::{AddressError, IllegalInstruction, LineF};
    let Stop::Exception { exception: IllegalInstruction | LineF | AddressError { .. }, pc, .. } = *stop
    else {
        return None;
    };
    let (memory, hunk) =
        program.hunks.iter().zip(&program.executable.hunks).find(|(it, _)| it.contains(&pc))?;
    let instruction = disassemble(hunk.data.get((pc - memory.start) as usize..)?, pc, Cpus::EVERY)?;
    let text = instruction.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    (!instruction.cpus.meets(Cpus::M68000))
        .then(|| format!("`{text}` needs a {}, and this machine has a 68000", instruction.cpus))
}

fn advice(exception: Exception) -> &'static str {
    match exception {
        Exception::AddressError { program: true, .. } => {
            "put `even` before the code; before an `rts`, check that all that was pushed has been pulled"
        }
        Exception::AddressError { .. } => {
            "a 68000 needs words and longs at even addresses: put `even` before the data"
        }
        Exception::IllegalInstruction | Exception::LineA | Exception::LineF => {
            "use only the 68000's instructions; if this is data, an `rts` or a branch is missing before it"
        }
        Exception::DivideByZero => "test the divisor first",
        Exception::PrivilegeViolation => "run it through exec's Supervisor, or from a trap handler",
        Exception::Chk
        | Exception::Trapv
        | Exception::Trace
        | Exception::Interrupt(_)
        | Exception::Trap(_) => "put the address of a handler in the exception's vector first",
    }
}
