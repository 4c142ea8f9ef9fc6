//! Shifts, rotations and single bits.

use crate::cpu::Bus;
use crate::cpu::alu::{Btst, Byte, Long, Operation, Size, Tas, Word};
use crate::cpu::pipeline::{Core, Outcome};

/// The bit of a shift's opcode that takes the count from a register.
const COUNT_IN_REGISTER: u16 = 0x0020;
/// The bit of a bit instruction's opcode that takes the bit number from a register.
const NUMBER_IN_REGISTER: u16 = 0x0100;

/// `lsl #n,Dy` and `lsl Dx,Dy`
pub fn shift<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    let by_register = core.cpu.ird & COUNT_IN_REGISTER != 0;
    let count = if by_register { core.cpu.registers[core.upper_field()] % 64 } else { core.quick() };
    let register = core.lower_field();
    let value = core.register::<S>(register);
    let result = O::apply::<S>(&mut core.cpu.flags, value, count);
    core.set_register::<S>(register, result);
    core.prefetch_and_idle(if S::IS_LONG { 4 } else { 2 } + 2 * count);
    Ok(())
}

/// `lsl <ea>`
pub fn shift_memory<B: Bus, O: Operation>(mut core: Core<B>) -> Outcome {
    core.modify::<Word>(0, |core, value| O::apply::<Word>(&mut core.cpu.flags, value, 1))
}

#[inline]
fn bit_number<B: Bus>(core: &mut Core<B>) -> u32 {
    if core.cpu.ird & NUMBER_IN_REGISTER != 0 {
        core.cpu.registers[core.upper_field()]
    } else {
        core.extension().into()
    }
}

/// `btst n,<ea>`
pub fn test_bit<B: Bus>(mut core: Core<B>) -> Outcome {
    let (operand, number) = (core.operand(), bit_number(&mut core));
    if let Some(register) = operand.direct() {
        Btst::apply::<Long>(&mut core.cpu.flags, core.cpu.registers[register], number);
    } else {
        let value = core.load::<Byte>(operand)?;
        Btst::apply::<Byte>(&mut core.cpu.flags, value, number);
    }
    core.prefetch_and_idle(if operand.is_in_memory() { 0 } else { 2 });
    Ok(())
}

/// `bchg n,<ea>`, which takes `CLOCKS` on a register's lower word and two more on its upper.
pub fn change_bit<B: Bus, O: Operation, const CLOCKS: u32>(mut core: Core<B>) -> Outcome {
    let number = bit_number(&mut core);
    if core.operand().direct().is_some() {
        let clocks = CLOCKS + if number % 32 < 16 { 0 } else { 2 };
        core.modify::<Long>(clocks, |core, value| O::apply::<Long>(&mut core.cpu.flags, value, number))
    } else {
        core.modify::<Byte>(0, |core, value| O::apply::<Byte>(&mut core.cpu.flags, value, number))
    }
}

/// `tas <ea>`
pub fn test_and_set<B: Bus>(mut core: Core<B>) -> Outcome {
    let set = |core: &mut Core<B>, value| Tas::apply::<Byte>(&mut core.cpu.flags, value, 0);
    if core.operand().direct().is_some() {
        return core.modify::<Byte>(0, set);
    }
    core.modify_indivisibly::<Byte>(set)?;
    core.prefetch();
    Ok(())
}

/// `scc <ea>`
pub fn set_on_condition<B: Bus>(mut core: Core<B>) -> Outcome {
    let (clocks, result) = if core.cpu.flags.satisfy(core.cpu.ird) { (2, 0xff) } else { (0, 0) };
    core.modify::<Byte>(clocks, |_, _| result)
}

/// `swap Dn`
pub fn swap<B: Bus>(mut core: Core<B>) -> Outcome {
    let register = core.lower_field();
    core.cpu.registers[register] = core.cpu.flags.test::<Long>(core.cpu.registers[register].rotate_left(16));
    core.prefetch();
    Ok(())
}

/// `ext Dn`
pub fn extend<B: Bus, From: Size, To: Size>(mut core: Core<B>) -> Outcome {
    let register = core.lower_field();
    let result = core.cpu.flags.test::<To>(From::extend(core.cpu.registers[register]));
    core.set_register::<To>(register, result);
    core.prefetch();
    Ok(())
}
