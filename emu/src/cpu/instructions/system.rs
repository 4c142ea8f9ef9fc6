//! The status register, traps and the other business of the supervisor.

use crate::cpu::alu::{Flags, Long, Operation, Size, Word};
use crate::cpu::pipeline::{Core, Outcome};
use crate::cpu::{A0, Bus, Exception, State};

/// Only the supervisor may change the whole status register; a byte is just the condition codes.
fn require_access<B: Bus, S: Size>(core: &mut Core<B>) -> Outcome {
    if S::IS_BYTE { Ok(()) } else { core.require_supervisor() }
}

fn set_status<B: Bus, S: Size>(core: &mut Core<B>, value: u32) {
    core.cpu.set_sr((u32::from(core.cpu.sr()) & !S::MASK | value & S::MASK) as u16);
}

/// The mode may have changed, so the queue is fetched again.
fn set_status_and_refetch<B: Bus, S: Size>(mut core: Core<B>, value: u32, clocks: u32) -> Outcome {
    core.idle(clocks);
    set_status::<B, S>(&mut core, value);
    core.jump(core.cpu.cursor)
}

/// `andi #n,sr` and `andi #n,ccr`
pub fn status_logic<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    require_access::<B, S>(&mut core)?;
    let source = core.immediate::<S>();
    let value = O::apply::<S>(&mut Flags::default(), core.cpu.sr().into(), source);
    set_status_and_refetch::<B, S>(core, value, 8)
}

/// `move <ea>,sr` and `move <ea>,ccr`
pub fn move_to_status<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    require_access::<B, S>(&mut core)?;
    let value = core.load::<Word>(core.operand())?;
    set_status_and_refetch::<B, S>(core, value, 4)
}

/// `move sr,<ea>`
pub fn move_from_status<B: Bus>(mut core: Core<B>) -> Outcome {
    core.modify::<Word>(2, |core, _| core.cpu.sr().into())
}

/// `rte` and `rtr`
pub fn return_with_status<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    require_access::<B, S>(&mut core)?;
    let (status, target) = (core.pop::<Word>()?, core.pop::<Long>()?);
    set_status::<B, S>(&mut core, status);
    core.jump(target)
}

/// `move An,usp`
pub fn move_to_usp<B: Bus>(mut core: Core<B>) -> Outcome {
    core.require_supervisor()?;
    core.cpu.other_sp = core.cpu.registers[A0 + core.lower_field()];
    core.prefetch();
    Ok(())
}

/// `move usp,An`
pub fn move_from_usp<B: Bus>(mut core: Core<B>) -> Outcome {
    core.require_supervisor()?;
    core.cpu.registers[A0 + core.lower_field()] = core.cpu.other_sp;
    core.prefetch();
    Ok(())
}

/// `stop #n`
pub fn stop<B: Bus>(mut core: Core<B>) -> Outcome {
    core.require_supervisor()?;
    core.cpu.set_sr(core.cpu.irc);
    core.cpu.state = State::Stopped;
    core.sample_interrupts();
    core.idle(4);
    Ok(())
}

/// `reset`, whose pulse reaches no chip here.
pub fn reset<B: Bus>(mut core: Core<B>) -> Outcome {
    core.require_supervisor()?;
    core.idle(128);
    core.prefetch();
    Ok(())
}

/// `trap #n`
pub fn trap<B: Bus>(mut core: Core<B>) -> Outcome {
    core.raise(Exception::Trap(core.cpu.ird as u8 & 15), 4, core.cpu.cursor)
}

/// `trapv`, whose prefetch is already in supervisor mode if it traps.
pub fn trap_on_overflow<B: Bus>(mut core: Core<B>) -> Outcome {
    let next = core.cpu.cursor;
    let stacked_sr = core.cpu.flags.v.then(|| core.begin_exception(Exception::Trapv));
    core.prefetch();
    stacked_sr.map_or(Ok(()), |sr| core.finish_exception(Exception::Trapv, sr, next))
}

/// `chk <ea>,Dn`
pub fn check_bounds<B: Bus>(mut core: Core<B>) -> Outcome {
    let bound = core.load::<Word>(core.operand())? as i16;
    let value = core.cpu.flags.test::<Word>(core.cpu.registers[core.upper_field()]) as i16;
    // The first test takes an overflow for a sign that the value is too large.
    if bound.checked_sub(value).is_none_or(|room| room < 0) {
        return core.raise(Exception::Chk, 8, core.cpu.cursor);
    }
    if value < 0 {
        return core.raise(Exception::Chk, 10, core.cpu.cursor);
    }
    core.idle(6);
    core.prefetch();
    Ok(())
}

/// An opcode from $a000 to $afff, which the machine may claim.
pub fn line_a<B: Bus>(mut core: Core<B>) -> Outcome {
    if core.bus.line_a(core.cpu) { Ok(()) } else { core.refuse(Exception::LineA) }
}

/// An opcode from $f000 to $ffff.
pub fn line_f<B: Bus>(mut core: Core<B>) -> Outcome {
    core.refuse(Exception::LineF)
}

/// Any other opcode that is no instruction.
pub fn illegal<B: Bus>(mut core: Core<B>) -> Outcome {
    core.refuse(Exception::IllegalInstruction)
}
