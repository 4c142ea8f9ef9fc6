//! `register-misuse`: reading and writing custom registers the wrong way round.

use super::log::Log;
use crate::observe::context::Context;
use crate::observe::{Author, Check, Fault, Finding};
use crate::registers::{self, ADKCON, Access, BLTSIZE, DMACON, INTENA, INTREQ, Unit};

/// Reading a write-only register writes whatever was last on the bus to it. These act on that at once,
/// so a right value just after it mends nothing.
const ACT_AT_ONCE: [u16; 5] = [BLTSIZE, DMACON, INTENA, INTREQ, ADKCON];

fn is(offset: u16, access: Access) -> bool {
    registers::at(offset).is_some_and(|register| register.access == access && register.unit != Unit::Absent)
}

pub(super) fn read(context: &Context, log: &mut Log, register: u16, now: u64) {
    if !is(register, Access::Write) || log.has(Check::RegisterMisuse, context.cpu.pc) {
        return;
    }
    let opcode = context.cpu.opcode;
    // On a 68000, `clr`, `scc` and `move sr` read their destination before they write it.
    let also_writes = opcode & 0xff00 == 0x4200 || opcode & 0xf0c0 == 0x50c0 || opcode & 0xffc0 == 0x40c0;
    // `movem` reads one word more than it loads.
    let is_movem = opcode & 0xff80 == 0x4c80;
    if (!also_writes || ACT_AT_ONCE.contains(&register)) && !is_movem && context.runs_program() {
        let fault = Fault::ReadsWriteOnly { register, also_writes };
        log.report(Finding::by(context, fault, context.cpu_author(), now));
    }
}

pub(super) fn written(context: &Context, log: &mut Log, register: u16, author: Author, now: u64) {
    if is(register, Access::Read) && !log.has(Check::RegisterMisuse, author.address()) {
        log.report(Finding::by(context, Fault::WritesReadOnly { register }, author, now));
    }
}
