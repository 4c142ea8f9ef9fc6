use hunker_hunk::{Executable, Hunk, Kind, Memory as Wants};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::bench::*;
use super::*;
use crate::Machine;
use crate::memory::RamSizes;

fn hunk(memory: Wants, size: u32) -> Hunk {
    Hunk { memory, size, ..Hunk::new("", Kind::Code, vec![0x4e, 0x75]) }
}

fn boot(hunks: Vec<Hunk>) -> Result<(Os, Memory, Cpu), BootError> {
    let (mut memory, mut cpu) = (Memory::default(), Cpu::default());
    let os = Os::boot(&Executable { hunks }, &Launch::default(), &mut memory, &mut cpu)?;
    Ok((os, memory, cpu))
}

#[test]
fn a_program_finds_the_documented_entry_state() {
    let (os, memory, cpu) =
        boot(vec![hunk(Wants::CHIP, 10), hunk(Wants::ANY, 4), hunk(Wants::CHIP, 8)]).unwrap();
    let [first, second, third] = os.hunks() else { panic!() };
    assert_eq!((first, third), (&(0x1_0008..0x1_0014), &(0x1_0020..0x1_0028)));
    assert!(memory.slow().contains(&second.start));
    assert_eq!([0x1_0000, 0x1_0004, 0x1_001c].map(|at| memory.long(at)), [20, (second.start - 4) / 4, 0]);
    assert_eq!((cpu.pc(), cpu.sr(), cpu.usp(), cpu.ssp()), (0x1_0008, 0, 0xc7_effc, 0xc8_0000));
    assert_eq!((cpu.registers[0], memory.word(cpu.registers[8])), (1, 0x0a00));
    assert!((0x400..0x1_0000).all(|address| memory.byte(address) == 0));
}

#[test]
fn hunks_spill_from_slow_into_chip_ram_and_are_then_refused() {
    let (os, ..) = boot(vec![hunk(Wants::ANY, 400_000); 2]).unwrap();
    assert_eq!(os.hunks()[1].start, 0x1_0008);
    let refusal = boot(vec![hunk(Wants::CHIP, 500_000)]).err().unwrap().to_string();
    assert_eq!(refusal, "hunk 0 needs 500000 bytes of chip RAM, and the largest free block has 458744");
}

#[test]
fn a_call_reports_only_the_memory_that_it_changed() {
    let mut bench = Bench::new();
    for address in [0x2_0000, 0x3_0000] {
        bench.call(ALLOC_ABS, [8, 0], [0, address]).unwrap();
        assert_eq!(bench.os.changed_hands(), Some(address..address + 8));
    }
    assert_eq!(bench.call(ALLOC_ABS, [8, 0], [0, 0x2_0000]), Ok(0));
    assert_eq!(bench.os.changed_hands(), None);
}

#[test]
fn deleting_a_pool_frees_every_block_however_many() {
    let mut bench = Bench::new();
    let free = bench.call(AVAIL_MEM, [0; 2], [0; 2]);
    let pool = bench.call(CREATE_POOL, [0; 2], [0; 2]).unwrap();
    assert!((0..5000).all(|_| bench.call(ALLOC_POOLED, [4, 0], [pool, 0]).unwrap() != 0));
    bench.call(DELETE_POOL, [0; 2], [pool, 0]).unwrap();
    assert_eq!(bench.call(AVAIL_MEM, [0; 2], [0; 2]), free);
}

#[test]
fn a_port_that_finds_no_memory_keeps_no_signal() {
    let mut bench = Bench::new();
    while let size @ 1.. = bench.os.heap.largest(0) {
        bench.call(ALLOC_MEM, [size, 0], [0; 2]).unwrap();
    }
    assert_eq!(bench.call(CREATE_MSG_PORT, [0; 2], [0; 2]), Ok(0));
    assert_eq!(bench.call(ALLOC_SIGNAL, [u32::MAX, 0], [0; 2]), Ok(31));
}

/// Small numbers, addresses in RAM and anything at all.
fn argument() -> impl Strategy<Value = u32> {
    prop_oneof![0..64u32, 0..0x2_0000u32, 0xc0_0000..0xc0_4000u32, u32::MAX - 64.., any::<u32>()]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_heap_neither_loses_nor_shares_memory(
        steps in prop::collection::vec((1..40_000u32, 0..5u32, any::<prop::sample::Index>()), 200),
    ) {
        let mut heap = Heap::new(&Memory::default());
        let empty: Vec<_> = heap.gaps(0).collect();
        let mut blocks: Vec<(u32, u32)> = Vec::new();
        for (size, requirements, victim) in steps {
            if let Some(address) = heap.allocate(size, requirements, Owner::Allocation) {
                prop_assert!(blocks.iter().all(|&(other, length)| other + length <= address || address + size <= other));
                blocks.push((address, size));
            } else if !blocks.is_empty() {
                let (address, size) = blocks.swap_remove(victim.index(blocks.len()));
                prop_assert_eq!((heap.free(address, size), heap.free(address, size)), (Some(()), None));
            }
        }
        blocks.iter().for_each(|&(address, size)| heap.free(address, size).unwrap());
        prop_assert_eq!(heap.gaps(0).collect::<Vec<_>>(), empty);
    }

    #[test]
    fn no_arguments_make_a_call_panic(
        calls in prop::collection::vec((0..4usize, 4..135usize, prop::array::uniform16(argument())), 100),
    ) {
        let (mut os, mut memory, mut cpu) = boot(vec![hunk(Wants::CHIP, 4)]).unwrap();
        let paula = Paula::default();
        for (library, function, registers) in calls {
            // Half of the calls to the fourth library go to the resources instead.
            let (library, function) = if library == 3 && function % 2 == 0 { (9 + function / 2 % 4, function / 8 % 4) } else { (library, function) };
            cpu.registers = registers;
            cpu.start_at(kernel::gate(library, function), [0; 2]);
            match os.service(&mut cpu, &mut memory, Chipset { paula: &paula, cop1lc: 0, frame: 0 }) {
                Err(Stop::Unsupported { library: name, function: called, .. }) => {
                    prop_assert!(!supported_calls().any(|(other, calls)| other == name && calls.contains(&&*called)));
                }
                Err(stop) => prop_assert!(!matches!(stop, Stop::RomJump { .. }), "{}", stop),
                Ok(_) => {}
            }
        }
    }

    #[test]
    fn random_bytes_run_the_same_every_time(code in prop::collection::vec(any::<u8>(), 512)) {
        // Every exception leads to a handler that goes on at the next word, so the noise gets far.
        const SKIP_FAULTS: [u16; 21] = [
            0x41f8, 0x0008, 0x43fa, 0x000c, 0x702d, 0x20c9, 0x51c8, 0xfffc, // vectors 2 to 47 = handler
            0x4ff9, 0x00c8, 0x0000, // handler: lea $c80000,sp
            0x5478, 0x0200, 0x0278, 0x01fe, 0x0200, 0x3e38, 0x0200, // d7 = the next offset
            0x4efb, 0x7004, 0x4e71, // jmp noise(pc,d7.w)
        ];
        let data = SKIP_FAULTS.iter().flat_map(|word| word.to_be_bytes()).chain(code).collect();
        let program = Executable { hunks: vec![Hunk { memory: Wants::CHIP, ..Hunk::new("", Kind::Code, data) }] };
        let run = || {
            let mut machine = Machine::new(&program, Launch::default(), RamSizes::default()).unwrap();
            machine.record_sound(8000);
            let ends = [(); 2].map(|()| machine.run_frame());
            (ends, machine.cpu().clone(), machine.now(), machine.picture().digest(), machine.take_samples())
        };
        prop_assert_eq!(run(), run());
    }
}
