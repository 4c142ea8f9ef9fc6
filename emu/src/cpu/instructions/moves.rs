//! Moving data and addresses.

use crate::cpu::alu::{Byte, Flags, Long, Size, Word};
use crate::cpu::operand::{Mode, Operand, stride};
use crate::cpu::pipeline::{Core, Outcome};
use crate::cpu::{A0, Bus};

/// `move <ea>,Dn`
pub fn to_register<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let value = core.load::<S>(core.operand())?;
    core.cpu.flags.test::<S>(value);
    core.set_register::<S>(core.upper_field(), value);
    core.prefetch();
    Ok(())
}

/// `movea <ea>,An`
pub fn to_address<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let value = core.load::<S>(core.operand())?;
    core.cpu.registers[A0 + core.upper_field()] = S::extend(value);
    core.prefetch();
    Ok(())
}

/// `move <ea>,<ea>`
pub fn to_memory<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let (source, destination) = (core.operand(), Operand::move_destination(core.cpu.ird));
    let (value, base) = (core.load::<S>(source)?, destination.base());
    let mode = destination.mode();
    // With a source in memory, the write comes before the second word of a long address is replaced.
    let writes_early = mode == Mode::AbsoluteLong && source.is_in_memory();
    let address = match mode {
        Mode::PreDecrement => return push::<B, S>(core, base, value),
        _ if writes_early => u32::from(core.extension()) << 16 | u32::from(core.cpu.irc),
        _ => core.address(destination),
    };
    if S::IS_LONG && address & 1 != 0 {
        set_flags_before_first_write(&mut core.cpu.flags, value, source, mode);
    } else {
        core.cpu.flags.test::<S>(value);
    }
    let lead = if matches!(mode, Mode::Indirect | Mode::PostIncrement) { 2 } else { 0 };
    let is_based = matches!(mode, Mode::Indirect | Mode::Displaced | Mode::Indexed);
    if mode == Mode::PostIncrement || S::IS_LONG && is_based && !source.is_in_memory() {
        core.write_sampling::<S>(address, value, lead)?;
        core.advance(base, if is_based { 0 } else { stride::<S>(base) });
        core.prefetch_only();
    } else {
        core.write::<S>(address, value, lead)?;
        if writes_early {
            core.extension();
        }
        core.prefetch();
    }
    Ok(())
}

/// The end of `move <ea>,-(An)`, which prefetches before it writes.
#[inline]
fn push<B: Bus, S: Size>(mut core: Core<B>, base: usize, value: u32) -> Outcome {
    let address = core.cpu.registers[base].wrapping_sub(stride::<S>(base));
    core.cpu.flags.test::<S>(value);
    core.prefetch();
    if !S::IS_LONG {
        // The write is the last step, so an address error finds the next opcode already decoded.
        (core.cpu.registers[base], core.cpu.ird) = (address, core.cpu.ir);
    }
    core.write_downwards::<S>(address, value, 0)?;
    core.cpu.registers[base] = address;
    Ok(())
}

/// A long move tests its value a word at a time, and an address error shows how far it had come.
#[cold]
fn set_flags_before_first_write(flags: &mut Flags, value: u32, source: Operand, destination: Mode) {
    let (mut whole, mut lower_word) = (*flags, *flags);
    whole.test::<Long>(value);
    lower_word.test::<Word>(value);
    *flags = match (source.is_in_memory(), destination) {
        (false, Mode::Indirect | Mode::PostIncrement) => *flags,
        (false, Mode::Displaced | Mode::Indexed) => Flags { n: whole.n, z: whole.z, ..*flags },
        (true, Mode::Indirect | Mode::PostIncrement | Mode::AbsoluteLong) => lower_word,
        _ => whole,
    };
}

/// `moveq #n,Dn`
pub fn quick<B: Bus>(mut core: Core<B>) -> Outcome {
    core.cpu.registers[core.upper_field()] = core.cpu.flags.test::<Long>(Byte::extend(core.cpu.ird.into()));
    core.prefetch();
    Ok(())
}

/// The numbers of the bits that are set, lowest first.
#[inline]
fn listed(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = mask.trailing_zeros() as usize;
        mask &= mask.checked_sub(1)?;
        Some(bit)
    })
}

/// `movem list,<ea>`
pub fn store_multiple<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let (operand, list) = (core.operand(), core.extension());
    let mut address = core.address(operand);
    if operand.mode() == Mode::PreDecrement {
        for bit in listed(list) {
            address = address.wrapping_sub(S::BYTES);
            core.write_downwards::<S>(address, core.cpu.registers[15 - bit], 2)?;
        }
        core.cpu.registers[operand.base()] = address;
    } else {
        for register in listed(list) {
            core.write::<S>(address, core.cpu.registers[register], 2)?;
            address = address.wrapping_add(S::BYTES);
        }
    }
    core.prefetch();
    Ok(())
}

/// `movem <ea>,list`, which reads one word more than it needs.
pub fn load_multiple<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let (operand, list) = (core.operand(), core.extension());
    let mut address = core.address(operand);
    let space = if operand.is_pc_relative() { core.program_space() } else { core.data_space() };
    for register in listed(list) {
        core.cpu.registers[register] = S::extend(core.read_in::<S>(space, address, 2)?);
        address = address.wrapping_add(S::BYTES);
    }
    core.read_in::<Word>(space, address, 2)?;
    if operand.mode() == Mode::PostIncrement {
        core.cpu.registers[operand.base()] = address;
    }
    core.prefetch();
    Ok(())
}

/// `movep Dn,d(An)`
pub fn store_peripheral<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let start = core.displacement().wrapping_add(core.cpu.registers[A0 + core.lower_field()]);
    let value = core.cpu.registers[core.upper_field()];
    for byte in 0..S::BYTES {
        core.write::<Byte>(start.wrapping_add(2 * byte), value >> (S::BITS - 8 - 8 * byte), 0)?;
    }
    core.prefetch();
    Ok(())
}

/// `movep d(An),Dn`
pub fn load_peripheral<B: Bus, S: Size>(mut core: Core<B>) -> Outcome {
    let start = core.displacement().wrapping_add(core.cpu.registers[A0 + core.lower_field()]);
    let mut value = 0;
    for byte in 0..S::BYTES {
        core.sample_interrupts();
        value = value << 8 | core.read::<Byte>(start.wrapping_add(2 * byte), 0)?;
    }
    core.set_register::<S>(core.upper_field(), value);
    core.prefetch_only();
    Ok(())
}

#[inline]
fn effective_address<B: Bus>(core: &mut Core<B>) -> u32 {
    let address = core.address(core.operand());
    if core.operand().is_indexed() {
        core.idle(2);
    }
    address
}

/// `lea <ea>,An`
pub fn load_address<B: Bus>(mut core: Core<B>) -> Outcome {
    core.cpu.registers[A0 + core.upper_field()] = effective_address(&mut core);
    core.prefetch();
    Ok(())
}

/// `pea <ea>`
pub fn push_address<B: Bus>(mut core: Core<B>) -> Outcome {
    let address = effective_address(&mut core);
    if matches!(core.operand().mode(), Mode::AbsoluteWord | Mode::AbsoluteLong) {
        core.push(address)?;
        core.prefetch();
        Ok(())
    } else {
        core.prefetch();
        core.push(address)
    }
}

/// `exg Rx,Ry`, where Rx is one of the eight registers from `BANK` on.
pub fn exchange<B: Bus, const BANK: usize>(mut core: Core<B>) -> Outcome {
    let (first, second) = (BANK + core.upper_field(), usize::from(core.cpu.ird & 15));
    core.cpu.registers.swap(first, second);
    core.prefetch_and_idle(2);
    Ok(())
}
