//! The places where `kernel.asm` hands over to Rust, each known by its label.

use super::interrupts;
use crate::memory::ADDRESS_MASK;
use crate::os::call::Call;
use crate::os::offsets::task;
use crate::os::{Owner, Stop, kernel};

type Hook = fn(&mut Call) -> Result<(), Stop>;

const HOOKS: [(&str, Hook); 6] = [
    ("NextCharacter", |call| {
        let character = call.os.formatted.pop().unwrap_or(0);
        go_on(call, character.into())
    }),
    ("NextSoftInterrupt", |call| {
        let interrupt = interrupts::next_soft_interrupt(call);
        go_on(call, interrupt)
    }),
    ("ChangeIcrFlags", |call| {
        call.cpu.registers[0] = interrupts::change_icr_flags(call);
        Ok(())
    }),
    ("ProgramEnd", |call| Err(exit(call, call.d(0)))),
    ("Exception", exception),
    ("DefaultTrap", |call| Err(fault(call))),
];

pub fn run_hook(address: u32, call: &mut Call) -> Result<(), Stop> {
    let hook = HOOKS.iter().find(|(label, _)| kernel::routine(label) == address);
    let Some((_, hook)) = hook else { return Err(rom_jump(call)) };
    hook(call)
}

/// A library call through a base of 0 lands in ROM too, at the very end of the address space.
fn rom_jump(call: &Call) -> Stop {
    let pc = call.cpu.pc();
    let has_no_base = call.a(6) == 0 && (-2048..0).contains(&(pc as i32));
    Stop::RomJump { address: pc & ADDRESS_MASK, caller: has_no_base.then(|| call.caller()) }
}

pub fn exit(call: &mut Call, status: u32) -> Stop {
    call.os.files.close_all();
    Stop::Exit { status: status as i32 }
}

/// Continues after the hook with this in d0.
fn go_on(call: &mut Call, result: u32) -> Result<(), Stop> {
    (call.cpu.registers[0], call.resume_at) = (result, call.cpu.pc() + 2);
    Ok(())
}

/// exec passes an exception to the task's trap handler, with its number on the stack.
fn exception(call: &mut Call) -> Result<(), Stop> {
    let handler = call.long(call.os.layout.task, task::TRAP_CODE);
    let is_the_programs = call.os.heap.block(handler).is_some_and(|block| block.owner != Owner::System);
    match fault(call) {
        Stop::Exception { exception, .. } if is_the_programs => {
            call.push(&(exception.vector_address() / 4).to_be_bytes());
            call.resume_at = handler;
            Ok(())
        }
        stop => Err(stop),
    }
}

fn fault(call: &Call) -> Stop {
    call.os.fault.clone().unwrap_or_else(|| rom_jump(call))
}
