//! Holds the 68000 to the single-instruction vectors of SingleStepTests/m68000: final state, cycle count
//! and every bus transaction. `M68000_VECTORS` names their folder.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use hunker_emu::cpu::{Bus, Cpu, Space};

/// Byte lanes of the data bus.
const UPPER: u16 = 0xff00;
const LOWER: u16 = 0x00ff;

#[derive(Debug, PartialEq)]
enum Transaction {
    Idle { clocks: u32 },
    Access { write: bool, function_code: u16, address: u32, lanes: u16, data: u16 },
    AddressError { write: bool, function_code: u16, address: u32 },
}

/// Appends a transaction, joining idle spells.
fn record(log: &mut Vec<Transaction>, transaction: Transaction) {
    match (log.last_mut(), transaction) {
        (Some(Transaction::Idle { clocks }), Transaction::Idle { clocks: more }) => *clocks += more,
        (_, transaction) => log.push(transaction),
    }
}

#[derive(Debug, PartialEq)]
struct Registers {
    /// D0 to A6.
    general: Vec<u32>,
    usp: u32,
    ssp: u32,
    sr: u16,
    pc: u32,
    prefetched: [u16; 2],
}

type Memory = BTreeMap<u32, u16>;

struct Vector {
    name: String,
    before: (Registers, Memory),
    after: (Registers, Memory),
    clocks: u32,
    transactions: Vec<Transaction>,
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> [u8; N] {
        self.0.split_off(..N).expect("a whole file").try_into().unwrap()
    }

    fn long(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    /// Each block opens with its size and a magic number.
    fn open(&mut self, magic: u32) {
        assert_eq!([self.long(), self.long()][1], magic);
    }

    fn state(&mut self) -> (Registers, Memory) {
        self.open(0x0123_4567);
        let general = (0..15).map(|_| self.long()).collect();
        let [usp, ssp, sr, next_fetch, first, second] = [(); 6].map(|()| self.long());
        let (pc, prefetched) = (next_fetch.wrapping_sub(4), [first as u16, second as u16]);
        let memory = (0..self.long()).map(|_| (self.long(), u16::from_le_bytes(self.bytes()))).collect();
        (Registers { general, usp, ssp, sr: sr as u16, pc, prefetched }, memory)
    }

    fn transaction(&mut self) -> Transaction {
        let ([kind], clocks) = (self.bytes(), self.long());
        if kind == 0 {
            return Transaction::Idle { clocks };
        }
        let [function_code, address, data, upper, lower] = [(); 5].map(|()| self.long());
        let (function_code, lanes) = (function_code as u16, upper as u16 * UPPER + lower as u16 * LOWER);
        match kind {
            1 | 2 => Transaction::Access {
                write: kind == 1,
                function_code,
                address,
                lanes,
                data: data as u16 & lanes,
            },
            _ => Transaction::AddressError { write: kind == 5, function_code, address },
        }
    }

    fn vector(&mut self) -> Vector {
        self.open(0xabc1_2367);
        self.open(0x89ab_cdef);
        let name = (0..self.long()).map(|_| char::from(self.bytes::<1>()[0])).collect();
        let (before, after) = (self.state(), self.state());
        self.open(0x4567_89ab);
        let (clocks, mut transactions) = (self.long(), Vec::new());
        for _ in 0..self.long() {
            record(&mut transactions, self.transaction());
        }
        Vector { name, before, after, clocks, transactions }
    }
}

#[derive(Default)]
struct RecordingBus {
    memory: Memory,
    clocks: u32,
    log: Vec<Transaction>,
}

impl RecordingBus {
    fn access(&mut self, address: u32, lanes: u16, written: Option<u16>, space: Space) -> u16 {
        let address = address & !1;
        let word = self.memory.entry(address).or_default();
        *word = *word & !lanes | written.unwrap_or(*word) & lanes;
        let (write, function_code, data) = (written.is_some(), space.function_code(), *word & lanes);
        self.log.push(Transaction::Access { write, function_code, address, lanes, data });
        self.clocks += 4;
        data
    }
}

fn lane(address: u32) -> u16 {
    if address & 1 == 0 { UPPER } else { LOWER }
}

impl Bus for RecordingBus {
    fn read_word(&mut self, address: u32, space: Space) -> u16 {
        self.access(address, UPPER | LOWER, None, space)
    }

    fn read_byte(&mut self, address: u32, space: Space) -> u8 {
        self.access(address, lane(address), None, space).to_be_bytes()[address as usize & 1]
    }

    fn write_word(&mut self, address: u32, value: u16, space: Space) {
        self.access(address, UPPER | LOWER, Some(value), space);
    }

    fn write_byte(&mut self, address: u32, value: u8, space: Space) {
        self.access(address, lane(address), Some(u16::from_be_bytes([value; 2])), space);
    }

    fn idle(&mut self, clocks: u32) {
        record(&mut self.log, Transaction::Idle { clocks });
        self.clocks += clocks;
    }

    fn aborted_cycle(&mut self, address: u32, write: bool, space: Space) {
        let (function_code, address) = (space.function_code(), address & 0xff_fffe);
        self.log.push(Transaction::AddressError { write, function_code, address });
        self.clocks += 4;
    }
}

fn compare<T: PartialEq + std::fmt::Debug>(what: &str, ours: T, expected: T) -> Result<(), String> {
    if ours == expected {
        Ok(())
    } else {
        Err(format!("{what}\n  ours     {ours:x?}\n  expected {expected:x?}"))
    }
}

fn run(vector: Vector) -> Result<(), String> {
    let (before, memory) = vector.before;
    let mut cpu = Cpu::default();
    cpu.set_sr(before.sr);
    cpu.set_stacks(before.usp, before.ssp);
    cpu.registers[..15].copy_from_slice(&before.general);
    cpu.start_at(before.pc, before.prefetched);
    let mut bus = RecordingBus { memory, ..Default::default() };
    cpu.step(&mut bus);
    let after = Registers {
        general: cpu.registers[..15].to_vec(),
        usp: cpu.usp(),
        ssp: cpu.ssp(),
        sr: cpu.sr(),
        pc: cpu.pc(),
        prefetched: cpu.prefetched(),
    };
    let used = |memory: Memory| memory.into_iter().filter(|&(_, word)| word != 0).collect::<Memory>();
    compare("transactions", bus.log, vector.transactions)
        .and(compare("clocks", bus.clocks, vector.clocks))
        .and(compare("registers", after, vector.after.0))
        .and(compare("memory", used(bus.memory), used(vector.after.1)))
        .map_err(|difference| format!("{}: {difference}", vector.name))
}

#[test]
fn cpu_vectors() {
    let named = env::var_os("M68000_VECTORS").map(PathBuf::from);
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/cpu-vectors");
    let Some(folder) = named.or(beside.is_dir().then_some(beside)) else {
        // Written directly, since the test harness hides what `eprintln!` says.
        return writeln!(std::io::stderr(), "skipped cpu_vectors: M68000_VECTORS names no folder").unwrap();
    };
    let (mut total, mut failed) = (0, 0);
    let paths = fs::read_dir(&folder).expect("a folder of vectors").map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "bin")) {
        let bytes = fs::read(&path).unwrap();
        let mut reader = Reader(&bytes);
        assert_eq!(reader.long(), 0x1a3f_5d71, "{} holds no vectors", path.display());
        let count = reader.long() as usize;
        let failures: Vec<String> = (0..count).filter_map(|_| run(reader.vector()).err()).collect();
        if let Some(first) = failures.first() {
            eprintln!("{}: {} of {count} fail, first {first}", path.display(), failures.len());
        }
        (total, failed) = (total + count, failed + failures.len());
    }
    eprintln!("{} of {total} vectors pass", total - failed);
    assert!(total > 0, "{} holds no vectors", folder.display());
    assert_eq!(failed, 0);
}
