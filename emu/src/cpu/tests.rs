//! What single-instruction vectors cannot show: interrupts, tracing, STOP and the double fault.

use super::*;

const CODE: u32 = 0x1000;
const STACK: u32 = 0x8000;
const NOP: u16 = 0x4e71;

/// A processor whose memory holds `code`, with vector n pointing at `$100 * n`.
struct Bench {
    cpu: Cpu,
    code: Vec<u16>,
    level: u16,
}

impl Bench {
    fn new(sr: u16, code: &[u16]) -> Self {
        let mut cpu = Cpu::default();
        cpu.set_sr(sr);
        cpu.set_stacks(STACK / 2, STACK);
        cpu.start_at(CODE, [code[0], code[1]]);
        Self { cpu, code: code.to_vec(), level: 0 }
    }

    /// The clocks of one step, and the exceptions that it took.
    fn step(&mut self) -> (u32, Vec<Exception>) {
        let (mut clocks, mut exceptions) = (0, Vec::new());
        self.cpu.step_dry(&mut |request| {
            clocks += request.clocks();
            match request {
                Request::Fetch(address) => {
                    *self.code.get(address.wrapping_sub(CODE) as usize / 2).unwrap_or(&NOP)
                }
                Request::ReadWord(address) if address % 4 == 2 => (address / 4 * 0x100) as u16,
                Request::InterruptLevel => self.level,
                Request::Exception(exception) => {
                    exceptions.push(exception);
                    0
                }
                _ => 0,
            }
        });
        (clocks, exceptions)
    }
}

#[test]
fn an_interrupt_follows_the_instruction_that_sampled_it() {
    let mut bench = Bench { level: 3, ..Bench::new(0x0200, &[NOP, NOP]) };
    assert_eq!(bench.step(), (4, vec![]));
    assert_eq!(bench.step(), (44, vec![Exception::Interrupt(3)]));
    assert_eq!((bench.cpu.pc(), bench.cpu.sr(), bench.cpu.ssp()), (0x1b00, 0x2300, STACK - 6));
    assert!(bench.cpu.executes_next(), "the level is now masked");
}

#[test]
fn stop_sleeps_until_a_level_above_its_mask() {
    let mut bench = Bench { level: 2, ..Bench::new(0x2700, &[0x4e72, 0x2200]) };
    assert!((0..5).all(|_| bench.step().1.is_empty() && bench.cpu.is_asleep()));
    bench.level = 3;
    bench.step();
    assert_eq!(bench.step().1, [Exception::Interrupt(3)]);
    assert_eq!(bench.cpu.state(), State::Running);
}

#[test]
fn a_stop_that_leaves_supervisor_mode_is_refused_afterwards() {
    let mut bench = Bench::new(0x2700, &[0x4e72, 0x0000]);
    assert_eq!(bench.step(), (4, vec![]));
    assert!(!bench.cpu.is_asleep());
    assert_eq!(bench.step(), (34, vec![Exception::PrivilegeViolation]));
}

#[test]
fn a_trace_follows_a_trap_and_comes_before_an_interrupt() {
    let mut bench = Bench { level: 1, ..Bench::new(0x8000, &[0x4e41, NOP]) };
    let taken: Vec<_> = (0..3).flat_map(|_| bench.step().1).collect();
    assert_eq!(taken, [Exception::Trap(1), Exception::Trace, Exception::Interrupt(1)]);
}

#[test]
fn an_instruction_that_is_refused_is_not_traced() {
    let mut bench = Bench::new(0x8000, &[0x4afc, NOP]);
    assert_eq!(bench.step(), (34, vec![Exception::IllegalInstruction]));
    assert!(bench.cpu.executes_next());
}

#[test]
fn division_by_zero_takes_the_clocks_of_the_data_sheet() {
    assert_eq!(Bench::new(0, &[0x80c1, NOP]).step(), (38, vec![Exception::DivideByZero]));
}

#[test]
fn an_odd_supervisor_stack_halts_the_processor() {
    let mut bench = Bench { level: 6, ..Bench::new(0, &[0x4e40, NOP]) };
    bench.cpu.set_stacks(0, STACK + 1);
    bench.step();
    assert_eq!((bench.step().1, bench.cpu.state()), (vec![], State::Halted));
}
