//! How long an instruction takes, found by running it.

use std::ops::RangeInclusive;

use super::operand::Operand;
use super::{Cpu, Exception, Request, SUPERVISOR};

/// Condition codes, the data register in bits 9 to 11, and the other operand. Between them they take
/// each condition both ways, and reach the extremes of every count, product and quotient.
const TRIALS: [(u16, u32, u16); 7] = [
    (0b0000, 0, 0),
    (0b1111, 0xffff_ffff, 0xffff),
    (0b1000, 0xffff_ffff, 0x5555),
    (0b0000, 0, 1),
    (0b0000, 0x7fff_0000, 1),
    (0b1111, 0, 0),
    (0b1000, 0, 0),
];

/// The fewest and the most clocks that the instruction at the start of `code` takes on a free bus,
/// when it causes no exception other than TRAP. `None` if it is not a 68000 instruction.
///
/// ```
/// use hunker_emu::cpu::instruction_cycles;
///
/// assert_eq!(instruction_cycles(&[0x4e, 0x75]), Some(16..=16)); // rts
/// assert_eq!(instruction_cycles(&[0x67, 0x10]), Some(8..=10)); // beq.s
/// assert_eq!(instruction_cycles(&[0xc0, 0xc1]), Some(38..=70)); // mulu d1,d0
/// ```
pub fn instruction_cycles(code: &[u8]) -> Option<RangeInclusive<u32>> {
    let opcode = u16::from_be_bytes(*code.first_chunk()?);
    // Only lines with conditions, counts, bit numbers, products or quotients depend on their data.
    let trials =
        if matches!(opcode >> 12, 0x0 | 0x5 | 0x6 | 0x8 | 0xc | 0xe) { &TRIALS[..] } else { &TRIALS[..1] };
    let times = trials.iter().filter_map(|&trial| time(code, opcode, trial));
    let (fewest, most) = times.fold((u32::MAX, 0), |(fewest, most), time| (time.min(fewest), time.max(most)));
    (fewest <= most).then_some(fewest..=most)
}

fn time(code: &[u8], opcode: u16, (ccr, register, operand): (u16, u32, u16)) -> Option<u32> {
    let word_at = |address: u32| {
        let bytes = code.get(address as usize..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&bytes| u16::from_be_bytes(bytes))
    };
    let mut cpu = Cpu::default();
    cpu.set_sr(SUPERVISOR | ccr);
    if Operand::of(opcode).direct().is_some() {
        cpu.registers[usize::from(opcode & 7)] = operand.into();
    }
    cpu.registers[usize::from(opcode >> 9 & 7)] |= register;
    cpu.start_at(0, [opcode, word_at(2)]);
    let (mut clocks, mut completes) = (0, true);
    cpu.step_dry(&mut |request| {
        clocks += request.clocks();
        match request {
            Request::Fetch(address) => return word_at(address),
            Request::Exception(exception) => completes &= matches!(exception, Exception::Trap(_)),
            _ => {}
        }
        operand
    });
    completes.then_some(clocks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_those_of_the_data_sheet() {
        for (name, words, range) in [
            ("move.l 4(a0),8(a1)", &[0x2368, 4, 8][..], Some(28..=28)),
            ("movem.l d0-a6,-(sp)", &[0x48e7, 0xfffe], Some(128..=128)),
            ("dbf d0,*", &[0x51c8, 0xfffe], Some(10..=14)),
            ("dbeq d1,*", &[0x57c9, 0xfffe], Some(10..=14)),
            ("bge.w *", &[0x6c00, 0xfffe], Some(10..=12)),
            ("lsl.w d1,d0", &[0xe368], Some(6..=132)),
            ("lsl.w #3,d0", &[0xe748], Some(12..=12)),
            ("mulu #5,d0", &[0xc0fc, 5], Some(46..=46)),
            ("muls (a0),d0", &[0xc1d0], Some(42..=74)),
            ("divu d1,d0", &[0x80c1], Some(10..=136)),
            ("divs d1,d0", &[0x81c1], Some(16..=156)),
            ("trap #0", &[0x4e40], Some(34..=34)),
            ("extb.l d0", &[0x49c0], None),
        ] {
            let code: Vec<u8> = words.iter().flat_map(|word: &u16| word.to_be_bytes()).collect();
            assert_eq!(instruction_cycles(&code), range, "{name}");
        }
    }
}
