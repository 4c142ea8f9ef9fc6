//! The custom registers and the copper list, as text.

use hunker_emu::memory::ADDRESS_MASK;
use hunker_emu::registers::{self, COP1LCH, COP1LCL, COPJMP1, COPJMP2, CUSTOM, Register};

use crate::session::Session;

/// More than the copper can run in one frame.
const LONGEST_LIST: u32 = 20_000;
const END: [u16; 2] = [0xffff, 0xfffe];

pub fn registers(session: &Session, registers: &[&Register]) -> String {
    let line = |register: &&Register| {
        let value = session.machine.custom(register.offset);
        format!("${:06x}  {:9} ${value:04x}\n", CUSTOM + u32::from(register.offset), register.name)
    };
    registers.iter().map(line).collect()
}

/// From `start`, or else from COP1LC, to the list's end or a jump.
pub fn copper_list(session: &Session, start: Option<i64>) -> String {
    let machine = &session.machine;
    let cop1lc = u32::from(machine.custom(COP1LCH)) << 16 | u32::from(machine.custom(COP1LCL));
    let start = start.map_or(cop1lc, |start| start as u32) & ADDRESS_MASK & !1;
    let mut text = String::new();
    for address in (start..).step_by(4).take(LONGEST_LIST as usize) {
        let words = [address, address + 2].map(|at| machine.peek_word(at));
        let mark = if machine.copper_pc().wrapping_sub(address + 1) < 4 { '>' } else { ' ' };
        let label = session.program.label_before(address).filter(|label| label.address == address);
        text.extend(label.map(|label| format!("{}:\n", label.name)));
        text += &format!("{mark}${address:06x}  {:04x} {:04x}  {}\n", words[0], words[1], instruction(words));
        let is_move = words[0] & 1 == 0;
        if words == END || is_move && matches!(words[0] & 0x1fe, 0 | COPJMP1 | COPJMP2) {
            break;
        }
    }
    text
}

fn instruction(words @ [first, second]: [u16; 2]) -> String {
    const COMPARE_ALL: u16 = 0x7ffe;
    if words == END {
        return "end".to_owned();
    } else if first & 1 == 0 {
        let offset = first & 0x1fe;
        let name =
            registers::at(offset).map_or(format!("${offset:03x}"), |register| register.name.to_owned());
        return format!("move ${second:04x}, {name}");
    }
    let verb = if second & 1 == 0 { "wait" } else { "skip" };
    let mask = (second & COMPARE_ALL != COMPARE_ALL).then(|| format!(", mask ${:04x}", second & COMPARE_ALL));
    let blitter = if second & 0x8000 == 0 { ", and the blitter" } else { "" };
    format!("{verb} line {}, clock {}{}{blitter}", first >> 8, first & 0xfe, mask.unwrap_or_default())
}
