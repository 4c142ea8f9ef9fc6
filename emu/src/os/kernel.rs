//! The ROM: the routines of `kernel.asm`, and around them nothing but line-A opcodes.
//!
//! The machine hands any line-A opcode in ROM to [`Os::service`](super::Os::service), which knows by
//! its address what is meant. A library's jump table leads to one such gate for each function.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::memory::{ADDRESS_MASK, ROM};

const KERNEL: u32 = 0xfe_0000;
const GATES: u32 = 0xfe_1000;
const GATES_PER_LIBRARY: u32 = 256;
const LINE_A: u16 = 0xa000;

struct Kernel {
    code: Vec<u8>,
    labels: HashMap<String, u32>,
}

static IMAGE: LazyLock<Kernel> = LazyLock::new(|| {
    let executable =
        hunker_hunk::read_executable(include_bytes!("kernel.hunk")).expect("the kernel is an executable");
    let symbols = executable.hunks[0].symbols.iter();
    let labels = symbols.map(|symbol| (symbol.name.to_string(), KERNEL + symbol.offset)).collect();
    Kernel { code: executable.load(&[KERNEL]).expect("the kernel is one hunk").remove(0), labels }
});

/// Whether an address is in ROM.
#[inline]
pub fn in_rom(address: u32) -> bool {
    address & ADDRESS_MASK >= ROM.start
}

/// The word at an even address in ROM.
pub fn rom_word(address: u32) -> u16 {
    let address = address & ADDRESS_MASK;
    match IMAGE.code.as_chunks().0.get(address.wrapping_sub(KERNEL) as usize / 2) {
        Some(&word) => u16::from_be_bytes(word),
        // The low bits vary because programs take noise from the ROM.
        None => LINE_A | (address.wrapping_mul(address).wrapping_mul(0x9e37_79b9) >> 20) as u16,
    }
}

/// The address of a label in `kernel.asm`.
pub(super) fn routine(label: &str) -> u32 {
    IMAGE.labels[label]
}

/// Where the jump table leads for a function, counted from 0 at offset -6.
pub(super) fn gate(library: usize, function: usize) -> u32 {
    GATES + 2 * (library as u32 * GATES_PER_LIBRARY + function as u32)
}

/// The library and function that [`gate`] would need to give this address.
pub(super) fn gate_at(address: u32) -> Option<(usize, usize)> {
    let number = address.checked_sub(GATES)? / 2;
    Some(((number / GATES_PER_LIBRARY) as usize, (number % GATES_PER_LIBRARY) as usize))
}
