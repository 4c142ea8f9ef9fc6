//! Multiplication and division, whose microcode loops take longer for some bits than for others.

use crate::cpu::alu::{Flags, Long, Size, Word};
use crate::cpu::pipeline::{Core, Outcome};
use crate::cpu::{Bus, Exception};

/// `mulu <ea>,Dn` and `muls <ea>,Dn`
pub fn multiply<B: Bus, const SIGNED: bool>(mut core: Core<B>) -> Outcome {
    let register = core.upper_field();
    let (source, destination) = (core.load::<Word>(core.operand())?, core.register::<Word>(register));
    // Unsigned, each set bit costs an addition; signed, each change from one bit to the next does.
    let (product, additions) = if SIGNED {
        (Word::extend(source).wrapping_mul(Word::extend(destination)), (source ^ source << 1) & Word::MASK)
    } else {
        (source * destination, source)
    };
    core.cpu.registers[register] = core.cpu.flags.test::<Long>(product);
    core.prefetch_and_idle(34 + 2 * additions.count_ones());
    Ok(())
}

/// A remainder and a quotient unless the quotient overflows, and the clocks spent on them.
type Division = (Option<(u32, u32)>, u32);

fn divide_unsigned(dividend: u32, divisor: u32) -> Division {
    if dividend >> 16 >= divisor {
        return (None, 6);
    }
    let (mut rest, mut clocks) = (dividend, 72);
    for _ in 0..15 {
        let carried = Long::is_negative(rest);
        let (less, borrowed) = (rest << 1).overflowing_sub(divisor << 16);
        (rest, clocks) = match (carried, borrowed) {
            (true, _) => (less, clocks),
            (false, false) => (less, clocks + 2),
            (false, true) => (rest << 1, clocks + 4),
        };
    }
    (Some((dividend % divisor, dividend / divisor)), clocks)
}

fn divide_signed(dividend: i32, divisor: i32) -> Division {
    let setup = if dividend < 0 { 14 } else { 12 };
    if dividend.unsigned_abs() >> 16 >= divisor.unsigned_abs() {
        return (None, setup);
    }
    let (remainder, quotient) = (dividend % divisor, dividend / divisor);
    let signs = match (dividend < 0, divisor < 0) {
        (false, false) => 104,
        (_, true) => 106,
        (true, false) => 108,
    };
    let clear_bits = 15 - (quotient.unsigned_abs() >> 1).count_ones();
    let fits = i16::try_from(quotient).is_ok();
    (fits.then_some((remainder as u32, quotient as u32)), setup + signs + 2 * clear_bits)
}

/// `divu <ea>,Dn` and `divs <ea>,Dn`
pub fn divide<B: Bus, const SIGNED: bool>(mut core: Core<B>) -> Outcome {
    let register = core.upper_field();
    let (divisor, dividend) = (core.load::<Word>(core.operand())?, core.cpu.registers[register]);
    if divisor == 0 {
        core.cpu.flags.test::<Word>(if SIGNED { 0 } else { dividend >> 16 });
        return core.raise(Exception::DivideByZero, 8, core.cpu.cursor);
    }
    let (result, clocks) = if SIGNED {
        divide_signed(dividend as i32, Word::extend(divisor) as i32)
    } else {
        divide_unsigned(dividend, divisor)
    };
    match result {
        Some((remainder, quotient)) => {
            core.cpu.registers[register] = remainder << 16 | core.cpu.flags.test::<Word>(quotient);
        }
        None => core.cpu.flags = Flags { n: true, z: false, v: true, c: false, ..core.cpu.flags },
    }
    core.idle(clocks);
    core.prefetch();
    Ok(())
}
