//! The table that binds opcodes to handlers.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::alu::*;
use super::instructions::{arithmetic, bits, flow, moves, multiply, system};
use super::operand::{Mode, Operand};
use super::pipeline::{Core, Outcome};
use super::{A0, Bus};

type Handler<B> = fn(Core<B>) -> Outcome;

/// A set of addressing modes, one bit for each.
type Modes = u16;

const fn modes(first: Mode, last: Mode) -> Modes {
    (2 << last as u16) - (1 << first as u16)
}

const fn only(mode: Mode) -> Modes {
    modes(mode, mode)
}

/// The opcode's lowest bits are no effective address.
const NONE: Modes = Modes::MAX;
const ANY: Modes = modes(Mode::DataRegister, Mode::Immediate);
const DATA: Modes = ANY & !only(Mode::AddressRegister);
const STORED: Modes = DATA & !only(Mode::Immediate);
const MEMORY: Modes = modes(Mode::Indirect, Mode::AbsoluteLong);
const ALTERABLE: Modes = MEMORY | only(Mode::DataRegister);
const CONTROL: Modes = only(Mode::Indirect) | modes(Mode::Displaced, Mode::PcIndexed);
const LIST_SOURCE: Modes = CONTROL | only(Mode::PostIncrement);
const LIST_DESTINATION: Modes = MEMORY & !only(Mode::PostIncrement);

/// One form of instruction.
struct Form<B> {
    /// The opcode's bits: `0` and `1` are fixed, `ss` is a size, `mmmmmm` a destination in memory, `cccc`
    /// a condition other than "false", and `-` is free.
    pattern: &'static [u8; 19],
    modes: Modes,
    /// By bits 6 and 7 of the opcode, which is where a size is.
    handlers: [Handler<B>; 4],
}

impl<B> Form<B> {
    fn matches(&self, opcode: u16) -> bool {
        let mut symbols = self.pattern.iter().filter(|&&symbol| symbol != b' ').zip((0..16).rev());
        let allows = |modes: Modes, operand: Operand| modes & only(operand.mode()) != 0;
        let size = opcode >> 6 & 3;
        symbols.all(|(symbol, bit)| match symbol {
            b'0' | b'1' => opcode >> bit & 1 == u16::from(symbol - b'0'),
            // No instruction takes a byte of an address register.
            b's' => size != 3 && (size != 0 || self.modes != ANY || allows(DATA, Operand::of(opcode))),
            b'm' => allows(MEMORY, Operand::move_destination(opcode)),
            b'c' => opcode >> 8 & 15 != 1,
            _ => true,
        }) && allows(self.modes, Operand::of(opcode))
    }
}

/// Each row is a pattern, the modes of its effective address and a handler. `..` stands for each size.
macro_rules! forms {
    (@handlers $module:ident $name:ident $($operation:ident,)? ..) => {[
        $module::$name::<B, $($operation,)? Byte>,
        $module::$name::<B, $($operation,)? Word>,
        $module::$name::<B, $($operation,)? Long>,
        system::illegal::<B>,
    ]};
    (@handlers $module:ident $name:ident $($argument:tt),*) => { [$module::$name::<B, $($argument),*>; 4] };
    ($($pattern:literal $modes:ident $module:ident::$name:ident($($arguments:tt)*);)*) => {
        [$(Form { pattern: $pattern, modes: $modes, handlers: forms!(@handlers $module $name $($arguments)*) }),*]
    };
}

const ROWS: usize = 127;

struct InstructionSet<B>(PhantomData<B>);

impl<B: Bus> InstructionSet<B> {
    const FORMS: [Form<B>; ROWS] = forms! {
        b"0000 0000 ss-- ----" ALTERABLE arithmetic::immediate(Or, ..);
        b"0000 0010 ss-- ----" ALTERABLE arithmetic::immediate(And, ..);
        b"0000 0100 ss-- ----" ALTERABLE arithmetic::immediate(Sub, ..);
        b"0000 0110 ss-- ----" ALTERABLE arithmetic::immediate(Add, ..);
        b"0000 1010 ss-- ----" ALTERABLE arithmetic::immediate(Eor, ..);
        b"0000 1100 ss-- ----" ALTERABLE arithmetic::compare_immediate(..);
        b"0000 0000 0011 1100" NONE      system::status_logic(Or, Byte);
        b"0000 0000 0111 1100" NONE      system::status_logic(Or, Word);
        b"0000 0010 0011 1100" NONE      system::status_logic(And, Byte);
        b"0000 0010 0111 1100" NONE      system::status_logic(And, Word);
        b"0000 1010 0011 1100" NONE      system::status_logic(Eor, Byte);
        b"0000 1010 0111 1100" NONE      system::status_logic(Eor, Word);
        b"0000 1000 00-- ----" STORED    bits::test_bit();
        b"0000 1000 01-- ----" ALTERABLE bits::change_bit(Bchg, 2);
        b"0000 1000 10-- ----" ALTERABLE bits::change_bit(Bclr, 4);
        b"0000 1000 11-- ----" ALTERABLE bits::change_bit(Bset, 2);
        b"0000 ---1 00-- ----" DATA      bits::test_bit();
        b"0000 ---1 01-- ----" ALTERABLE bits::change_bit(Bchg, 2);
        b"0000 ---1 10-- ----" ALTERABLE bits::change_bit(Bclr, 4);
        b"0000 ---1 11-- ----" ALTERABLE bits::change_bit(Bset, 2);
        b"0000 ---1 0000 1---" NONE      moves::load_peripheral(Word);
        b"0000 ---1 0100 1---" NONE      moves::load_peripheral(Long);
        b"0000 ---1 1000 1---" NONE      moves::store_peripheral(Word);
        b"0000 ---1 1100 1---" NONE      moves::store_peripheral(Long);

        b"0001 ---0 00-- ----" DATA      moves::to_register(Byte);
        b"0001 mmmm mm-- ----" DATA      moves::to_memory(Byte);
        b"0010 ---0 00-- ----" ANY       moves::to_register(Long);
        b"0010 ---0 01-- ----" ANY       moves::to_address(Long);
        b"0010 mmmm mm-- ----" ANY       moves::to_memory(Long);
        b"0011 ---0 00-- ----" ANY       moves::to_register(Word);
        b"0011 ---0 01-- ----" ANY       moves::to_address(Word);
        b"0011 mmmm mm-- ----" ANY       moves::to_memory(Word);

        b"0100 0000 ss-- ----" ALTERABLE arithmetic::unary(Negx, ..);
        b"0100 0010 ss-- ----" ALTERABLE arithmetic::unary(Clr, ..);
        b"0100 0100 ss-- ----" ALTERABLE arithmetic::unary(Neg, ..);
        b"0100 0110 ss-- ----" ALTERABLE arithmetic::unary(Not, ..);
        b"0100 1010 ss-- ----" ALTERABLE arithmetic::test(..);
        b"0100 0000 11-- ----" ALTERABLE system::move_from_status();
        b"0100 0100 11-- ----" DATA      system::move_to_status(Byte);
        b"0100 0110 11-- ----" DATA      system::move_to_status(Word);
        b"0100 1010 11-- ----" ALTERABLE bits::test_and_set();
        b"0100 1000 00-- ----" ALTERABLE arithmetic::negate_decimal();
        b"0100 1000 0100 0---" NONE      bits::swap();
        b"0100 1000 1000 0---" NONE      bits::extend(Byte, Word);
        b"0100 1000 1100 0---" NONE      bits::extend(Word, Long);
        b"0100 1000 01-- ----" CONTROL   moves::push_address();
        b"0100 1000 10-- ----" LIST_DESTINATION moves::store_multiple(Word);
        b"0100 1000 11-- ----" LIST_DESTINATION moves::store_multiple(Long);
        b"0100 1100 10-- ----" LIST_SOURCE moves::load_multiple(Word);
        b"0100 1100 11-- ----" LIST_SOURCE moves::load_multiple(Long);
        b"0100 ---1 10-- ----" DATA      system::check_bounds();
        b"0100 ---1 11-- ----" CONTROL   moves::load_address();
        b"0100 1110 0100 ----" NONE      system::trap();
        b"0100 1110 0101 0---" NONE      flow::link();
        b"0100 1110 0101 1---" NONE      flow::unlink();
        b"0100 1110 0110 0---" NONE      system::move_to_usp();
        b"0100 1110 0110 1---" NONE      system::move_from_usp();
        b"0100 1110 0111 0000" NONE      system::reset();
        b"0100 1110 0111 0001" NONE      flow::nothing();
        b"0100 1110 0111 0010" NONE      system::stop();
        b"0100 1110 0111 0011" NONE      system::return_with_status(Word);
        b"0100 1110 0111 0101" NONE      flow::return_from_subroutine();
        b"0100 1110 0111 0110" NONE      system::trap_on_overflow();
        b"0100 1110 0111 0111" NONE      system::return_with_status(Byte);
        b"0100 1110 10-- ----" CONTROL   flow::jump_to_subroutine();
        b"0100 1110 11-- ----" CONTROL   flow::jump();

        b"0101 ---0 ss-- ----" ALTERABLE arithmetic::quick(Add, ..);
        b"0101 ---1 ss-- ----" ALTERABLE arithmetic::quick(Sub, ..);
        b"0101 ---0 0100 1---" NONE      arithmetic::quick_to_address(Add);
        b"0101 ---0 1000 1---" NONE      arithmetic::quick_to_address(Add);
        b"0101 ---1 0100 1---" NONE      arithmetic::quick_to_address(Sub);
        b"0101 ---1 1000 1---" NONE      arithmetic::quick_to_address(Sub);
        b"0101 ---- 11-- ----" ALTERABLE bits::set_on_condition();
        b"0101 ---- 1100 1---" NONE      flow::decrement_and_branch();
        b"0110 cccc ---- ----" NONE      flow::branch();
        b"0110 0001 ---- ----" NONE      flow::branch_to_subroutine();
        b"0111 ---0 ---- ----" NONE      moves::quick();

        b"1000 ---0 ss-- ----" DATA      arithmetic::to_register(Or, ..);
        b"1000 ---1 ss-- ----" MEMORY    arithmetic::from_register(Or, ..);
        b"1000 ---0 11-- ----" DATA      multiply::divide(false);
        b"1000 ---1 11-- ----" DATA      multiply::divide(true);
        b"1000 ---1 0000 0---" NONE      arithmetic::decimal(Sbcd);
        b"1000 ---1 0000 1---" NONE      arithmetic::extended_in_memory(Sbcd, Byte);

        b"1001 ---0 ss-- ----" ANY       arithmetic::to_register(Sub, ..);
        b"1001 ---1 ss-- ----" MEMORY    arithmetic::from_register(Sub, ..);
        b"1001 ---0 11-- ----" ANY       arithmetic::to_address(Sub, Word);
        b"1001 ---1 11-- ----" ANY       arithmetic::to_address(Sub, Long);
        b"1001 ---1 ss00 0---" NONE      arithmetic::extended(Subx, ..);
        b"1001 ---1 ss00 1---" NONE      arithmetic::extended_in_memory(Subx, ..);

        b"1010 ---- ---- ----" NONE      system::line_a();

        b"1011 ---0 ss-- ----" ANY       arithmetic::compare(..);
        b"1011 ---1 ss-- ----" ALTERABLE arithmetic::from_register(Eor, ..);
        b"1011 ---0 11-- ----" ANY       arithmetic::compare_address(Word);
        b"1011 ---1 11-- ----" ANY       arithmetic::compare_address(Long);
        b"1011 ---1 ss00 1---" NONE      arithmetic::compare_memory(..);

        b"1100 ---0 ss-- ----" DATA      arithmetic::to_register(And, ..);
        b"1100 ---1 ss-- ----" MEMORY    arithmetic::from_register(And, ..);
        b"1100 ---0 11-- ----" DATA      multiply::multiply(false);
        b"1100 ---1 11-- ----" DATA      multiply::multiply(true);
        b"1100 ---1 0000 0---" NONE      arithmetic::decimal(Abcd);
        b"1100 ---1 0000 1---" NONE      arithmetic::extended_in_memory(Abcd, Byte);
        b"1100 ---1 0100 0---" NONE      moves::exchange(0);
        b"1100 ---1 1000 1---" NONE      moves::exchange(0);
        b"1100 ---1 0100 1---" NONE      moves::exchange(A0);

        b"1101 ---0 ss-- ----" ANY       arithmetic::to_register(Add, ..);
        b"1101 ---1 ss-- ----" MEMORY    arithmetic::from_register(Add, ..);
        b"1101 ---0 11-- ----" ANY       arithmetic::to_address(Add, Word);
        b"1101 ---1 11-- ----" ANY       arithmetic::to_address(Add, Long);
        b"1101 ---1 ss00 0---" NONE      arithmetic::extended(Addx, ..);
        b"1101 ---1 ss00 1---" NONE      arithmetic::extended_in_memory(Addx, ..);

        b"1110 ---0 ss-0 0---" NONE      bits::shift(Asr, ..);
        b"1110 ---1 ss-0 0---" NONE      bits::shift(Asl, ..);
        b"1110 ---0 ss-0 1---" NONE      bits::shift(Lsr, ..);
        b"1110 ---1 ss-0 1---" NONE      bits::shift(Lsl, ..);
        b"1110 ---0 ss-1 0---" NONE      bits::shift(Roxr, ..);
        b"1110 ---1 ss-1 0---" NONE      bits::shift(Roxl, ..);
        b"1110 ---0 ss-1 1---" NONE      bits::shift(Ror, ..);
        b"1110 ---1 ss-1 1---" NONE      bits::shift(Rol, ..);
        b"1110 0000 11-- ----" MEMORY    bits::shift_memory(Asr);
        b"1110 0001 11-- ----" MEMORY    bits::shift_memory(Asl);
        b"1110 0010 11-- ----" MEMORY    bits::shift_memory(Lsr);
        b"1110 0011 11-- ----" MEMORY    bits::shift_memory(Lsl);
        b"1110 0100 11-- ----" MEMORY    bits::shift_memory(Roxr);
        b"1110 0101 11-- ----" MEMORY    bits::shift_memory(Roxl);
        b"1110 0110 11-- ----" MEMORY    bits::shift_memory(Ror);
        b"1110 0111 11-- ----" MEMORY    bits::shift_memory(Rol);

        b"1111 ---- ---- ----" NONE      system::line_f();
    };
}

/// One more than the row of each opcode that has been met, and 0 for the rest. A program uses a few
/// hundred opcodes, so looking them up as they come is cheaper than filling this at the start.
static KNOWN_ROWS: [AtomicU8; 1 << 16] = [const { AtomicU8::new(0) }; 1 << 16];

impl<B: Bus> InstructionSet<B> {
    /// The handlers of each row, at the index that `KNOWN_ROWS` holds.
    const HANDLERS: [[Handler<B>; 4]; ROWS + 1] = {
        let (mut handlers, mut row) = ([[look_up::<B> as Handler<B>; 4]; ROWS + 1], 0);
        while row < ROWS {
            handlers[row + 1] = Self::FORMS[row].handlers;
            row += 1;
        }
        handlers
    };
}

/// Executes the instruction whose opcode has been decoded.
#[inline]
pub fn execute<B: Bus>(core: Core<B>) -> Outcome {
    let opcode = usize::from(core.cpu.ird);
    let handlers = &InstructionSet::<B>::HANDLERS;
    handlers[usize::from(KNOWN_ROWS[opcode].load(Relaxed))][opcode >> 6 & 3](core)
}

#[cold]
fn look_up<B: Bus>(core: Core<B>) -> Outcome {
    let opcode = core.cpu.ird;
    let forms = &InstructionSet::<B>::FORMS;
    let Some(row) = forms.iter().position(|form| form.matches(opcode)) else { return system::illegal(core) };
    KNOWN_ROWS[usize::from(opcode)].store(row as u8 + 1, Relaxed);
    execute(core)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::dry::DryBus;

    #[test]
    fn every_legal_opcode_has_one_form() {
        let forms = InstructionSet::<DryBus>::FORMS;
        let mut legal = 0;
        for opcode in (0..=u16::MAX).filter(|opcode| !matches!(opcode >> 12, 0xa | 0xf)) {
            let count = forms.iter().filter(|form| form.matches(opcode)).count();
            assert!(count <= 1, "{count} forms overlap at {opcode:04x}");
            legal += count;
        }
        assert_eq!(legal, 45_815);
    }
}
