//! Addition, subtraction, logic and comparison.

use crate::cpu::alu::{Byte, Cmp, Long, Nbcd, Operation, Size, Word};
use crate::cpu::operand::stride;
use crate::cpu::pipeline::{Core, Outcome};
use crate::cpu::{A0, Bus};

/// The ALU is 16 bits wide, so a long result in a register costs `clocks` more.
const fn if_long<S: Size>(clocks: u32) -> u32 {
    if S::IS_LONG { clocks } else { 0 }
}

/// `add <ea>,Dn`
pub fn to_register<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    let (operand, register) = (core.operand(), core.upper_field());
    let (source, destination) = (core.load::<S>(operand)?, core.register::<S>(register));
    let result = O::apply::<S>(&mut core.cpu.flags, destination, source);
    core.set_register::<S>(register, result);
    core.prefetch_and_idle(if_long::<S>(if operand.is_in_memory() { 2 } else { 4 }));
    Ok(())
}

#[inline]
fn combine<B: Bus, O: Operation, S: Size>(mut core: Core<B>, source: u32) -> Outcome {
    core.modify::<S>(if_long::<S>(4), |core, value| O::apply::<S>(&mut core.cpu.flags, value, source))
}

/// `add Dn,<ea>`
pub fn from_register<B: Bus, O: Operation, S: Size>(core: Core<B>) -> Outcome {
    let source = core.register::<S>(core.upper_field());
    combine::<B, O, S>(core, source)
}

/// `addi #n,<ea>`
pub fn immediate<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    let source = core.immediate::<S>();
    combine::<B, O, S>(core, source)
}

/// `addq #n,<ea>`
pub fn quick<B: Bus, O: Operation, S: Size>(core: Core<B>) -> Outcome {
    let source = core.quick();
    combine::<B, O, S>(core, source)
}

/// Arithmetic on an address register takes all 32 bits and leaves the flags.
#[inline]
fn adjust_address<B: Bus, O: Operation>(mut core: Core<B>, register: usize, by: u32, clocks: u32) -> Outcome {
    core.cpu.registers[register] =
        O::apply::<Long>(&mut Default::default(), core.cpu.registers[register], by);
    core.prefetch_and_idle(clocks);
    Ok(())
}

/// `adda <ea>,An`
pub fn to_address<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    let (operand, register) = (core.operand(), A0 + core.upper_field());
    let source = S::extend(core.load::<S>(operand)?);
    adjust_address::<B, O>(core, register, source, if S::IS_LONG && operand.is_in_memory() { 2 } else { 4 })
}

/// `addq #n,An`
pub fn quick_to_address<B: Bus, O: Operation>(core: Core<B>) -> Outcome {
    let (register, source) = (A0 + core.lower_field(), core.quick());
    adjust_address::<B, O>(core, register, source, 4)
}

/// `neg <ea>`. CLR is one of these too, and so reads its operand first.
pub fn unary<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    core.modify::<S>(if_long::<S>(2), |core, value| O::apply::<S>(&mut core.cpu.flags, value, 0))
}

/// `nbcd <ea>`
pub fn negate_decimal<B: Bus>(mut core: Core<B>) -> Outcome {
    core.modify::<Byte>(2, |core, value| Nbcd::apply::<Byte>(&mut core.cpu.flags, value, 0))
}

#[inline]
fn between_registers<B: Bus, O: Operation, S: Size>(mut core: Core<B>, clocks: u32) -> Outcome {
    let register = core.upper_field();
    let (source, destination) = (core.register::<S>(core.lower_field()), core.register::<S>(register));
    let result = O::apply::<S>(&mut core.cpu.flags, destination, source);
    core.set_register::<S>(register, result);
    core.prefetch_and_idle(clocks);
    Ok(())
}

/// `addx Dy,Dx`
pub fn extended<B: Bus, O: Operation, S: Size>(core: Core<B>) -> Outcome {
    between_registers::<B, O, S>(core, if_long::<S>(4))
}

/// `abcd Dy,Dx`
pub fn decimal<B: Bus, O: Operation>(core: Core<B>) -> Outcome {
    between_registers::<B, O, Byte>(core, 2)
}

/// Reads `-(An)`, lower word first.
fn read_downwards<B: Bus, S: Size>(core: &mut Core<B>, register: usize) -> Outcome<u32> {
    if !S::IS_LONG {
        let address = core.advance(register, stride::<S>(register).wrapping_neg());
        core.sample_interrupts();
        return core.read::<S>(address, 2);
    }
    let lower = core.read::<Word>(core.cpu.registers[register].wrapping_sub(2), 2)?;
    let address = core.advance(register, 4u32.wrapping_neg());
    Ok(core.read::<Word>(address, 2)? << 16 | lower)
}

/// `addx -(Ay),-(Ax)` and `abcd -(Ay),-(Ax)`
pub fn extended_in_memory<B: Bus, O: Operation, S: Size>(mut core: Core<B>) -> Outcome {
    let (from, to) = (A0 + core.lower_field(), A0 + core.upper_field());
    core.idle(2);
    let source = read_downwards::<B, S>(&mut core, from)?;
    let destination = read_downwards::<B, S>(&mut core, to)?;
    let result = O::apply::<S>(&mut core.cpu.flags, destination, source);
    let address = core.cpu.registers[to];
    if S::IS_LONG {
        core.sample_interrupts();
        core.write_word(address.wrapping_add(2), result as u16);
        core.prefetch_only();
        core.write::<Word>(address, result >> 16, 0)
    } else {
        core.prefetch_only();
        core.write::<S>(address, result, 0)
    }
}

#[inline]
fn finish_comparison<B: Bus, S: Size>(
    mut core: Core<B>,
    left: u32,
    right: u32,
    in_register: bool,
) -> Outcome {
    Cmp::apply::<S>(&mut core.cpu.flags, left, right);
    core.prefetch_and_idle(if in_register { if_long::<S>(2) } else { 0 });
    Ok(())
}

/// `cmp <ea>,Dn`
pub fn compare<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let (source, destination) = (core.load::<S>(core.operand())?, core.register::<S>(core.upper_field()));
    finish_comparison::<B, S>(core, destination, source, true)
}

/// `cmpa <ea>,An`
pub fn compare_address<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let source = S::extend(core.load::<S>(core.operand())?);
    let destination = core.cpu.registers[A0 + core.upper_field()];
    finish_comparison::<B, Long>(core, destination, source, true)
}

/// `cmpi #n,<ea>`
pub fn compare_immediate<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let (operand, source) = (core.operand(), core.immediate::<S>());
    let destination = core.load::<S>(operand)?;
    finish_comparison::<B, S>(core, destination, source, operand.direct().is_some())
}

/// `cmpm (Ay)+,(Ax)+`
pub fn compare_memory<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let (from, to) = (A0 + core.lower_field(), A0 + core.upper_field());
    let address = core.cpu.registers[from];
    // The source register moves a word at a time, ahead of each read.
    core.advance(from, stride::<S>(from).min(2));
    let source = core.read::<S>(address, 2)?;
    core.advance(from, if_long::<S>(2));
    core.sample_interrupts();
    let destination = core.read::<S>(core.cpu.registers[to], 2)?;
    core.advance(to, stride::<S>(to));
    Cmp::apply::<S>(&mut core.cpu.flags, destination, source);
    core.prefetch_only();
    Ok(())
}

/// `tst <ea>`
pub fn test<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let value = core.load::<S>(core.operand())?;
    core.cpu.flags.test::<S>(value);
    core.prefetch();
    Ok(())
}
