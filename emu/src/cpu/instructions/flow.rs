//! Branches, jumps, subroutines and stack frames.

use crate::cpu::alu::{Byte, Long, Size, Word};
use crate::cpu::operand::Mode;
use crate::cpu::pipeline::{Core, Outcome};
use crate::cpu::{A0, Bus, SP};

/// A branch has a displacement word when the byte in its opcode is 0.
#[inline]
fn is_short<B: Bus>(core: &Core<B>) -> bool {
    core.cpu.ird & 0xff != 0
}

#[inline]
fn branch_target<B: Bus>(core: &Core<B>, short: bool) -> u32 {
    let displacement =
        if short { Byte::extend(core.cpu.ird.into()) } else { Word::extend(core.cpu.irc.into()) };
    core.cpu.cursor.wrapping_add(displacement)
}

/// `bcc label` and `bra label`
pub fn branch<B: Bus>(mut core: Core<B>) -> Outcome {
    if core.cpu.flags.satisfy(core.cpu.ird) {
        core.idle(2);
        return core.jump(branch_target(&core, is_short(&core)));
    }
    core.idle(4);
    if !is_short(&core) {
        core.extension();
    }
    core.prefetch();
    Ok(())
}

/// `bsr label`
pub fn branch_to_subroutine<B: Bus>(mut core: Core<B>) -> Outcome {
    let short = is_short(&core);
    let target = branch_target(&core, short);
    core.idle(2);
    core.push(core.cpu.cursor.wrapping_add(if short { 0 } else { 2 }))?;
    core.check_target(target, target)?;
    core.jump(target)
}

/// `dbcc Dn,label`
pub fn decrement_and_branch<B: Bus>(mut core: Core<B>) -> Outcome {
    let next = core.cpu.cursor.wrapping_add(2);
    if core.cpu.flags.satisfy(core.cpu.ird) {
        core.idle(4);
        return core.jump(next);
    }
    let (register, target) = (core.lower_field(), branch_target(&core, false));
    core.idle(2);
    core.check_target(target, next)?;
    let count = core.register::<Word>(register);
    core.set_register::<Word>(register, count.wrapping_sub(1));
    // The fetch from the target starts before the count is known.
    core.refill_from(target);
    if count == 0 {
        core.refill_from(next);
    }
    core.prefetch();
    Ok(())
}

/// The target of JMP or JSR, and the address after the instruction. The last extension word is not
/// replaced, since the queue is about to be dropped.
#[inline]
fn jump_target<B: Bus>(core: &mut Core<B>) -> (u32, u32) {
    let operand = core.operand();
    let target = match operand.mode() {
        Mode::Indirect => return (core.cpu.registers[operand.base()], core.cpu.cursor),
        Mode::AbsoluteLong => u32::from(core.extension()) << 16 | u32::from(core.cpu.irc),
        _ => {
            core.idle(if operand.is_indexed() { 6 } else { 2 });
            core.queued_address(operand)
        }
    };
    (target, core.cpu.cursor.wrapping_add(2))
}

/// `jmp <ea>`
pub fn jump<B: Bus>(mut core: Core<B>) -> Outcome {
    let (target, _) = jump_target(&mut core);
    core.jump(target)
}

/// `jsr <ea>`
pub fn jump_to_subroutine<B: Bus>(mut core: Core<B>) -> Outcome {
    let (target, next) = jump_target(&mut core);
    core.check_target(target, next)?;
    core.refill_from(target);
    core.push(next)?;
    core.prefetch();
    Ok(())
}

/// `rts`
pub fn return_from_subroutine<B: Bus>(mut core: Core<B>) -> Outcome {
    let target = core.pop::<Long>()?;
    core.jump(target)
}

/// `link An,#n`
pub fn link<B: Bus>(mut core: Core<B>) -> Outcome {
    let (register, size) = (A0 + core.lower_field(), core.displacement());
    core.sample_interrupts();
    core.push(core.cpu.registers[register])?;
    core.cpu.registers[register] = core.cpu.registers[SP];
    core.advance(SP, size);
    core.prefetch_only();
    Ok(())
}

/// `unlk An`
pub fn unlink<B: Bus>(mut core: Core<B>) -> Outcome {
    let register = A0 + core.lower_field();
    let frame = core.cpu.registers[register];
    let upper = core.read::<Word>(frame, 2)?;
    core.sample_interrupts();
    let outer_frame = upper << 16 | core.read::<Word>(frame.wrapping_add(2), 2)?;
    core.cpu.registers[SP] = frame.wrapping_add(4);
    core.cpu.registers[register] = outer_frame;
    core.prefetch_only();
    Ok(())
}

/// `nop`
pub fn nothing<B: Bus>(mut core: Core<B>) -> Outcome {
    core.prefetch();
    Ok(())
}
