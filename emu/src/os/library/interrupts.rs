//! exec.library's and cia.resource's ways to install interrupt code. `kernel.asm` calls it.

use super::Action::{Does, Gives, Kernel};
use super::Table;
use super::exec::nest;
use crate::cia::{ICR_SET, ICR_SOURCES};
use crate::os::call::Call;
use crate::os::list::{self, LN_TYPE};
use crate::os::offsets::interrupt::{
    EXTER, IS_CODE, IS_DATA, IV_CODE, IV_DATA, IV_NODE, IV_SIZE, NT_INTERRUPT, PORTS, SOFT,
};
use crate::os::offsets::{cia, exec};
use crate::registers::{INTEN, INTENA, INTREQ, SETCLR};

const NT_SOFTINT: u8 = 11;

pub const EXEC: Table = &[
    (
        "Disable",
        Does(|call| {
            nest(call, exec::ID_NEST_CNT, 1);
            call.write_custom(INTENA, INTEN);
        }),
    ),
    (
        "Enable",
        Does(|call| {
            if nest(call, exec::ID_NEST_CNT, -1) {
                call.write_custom(INTENA, SETCLR | INTEN);
            }
        }),
    ),
    (
        "SetIntVector",
        Gives(|call| set_vector(call, call.os.layout.exec + exec::vector(call.d(0)), call.a(1))),
    ),
    ("AddIntServer", Does(add_server)),
    ("RemIntServer", Does(remove_server)),
    ("Cause", Does(|call| cause(call, call.a(1)))),
];

pub const CIA: Table = &[
    ("AddICRVector", Gives(add_icr_vector)),
    (
        "RemICRVector",
        Does(|call| {
            able_icr(call, icr_bit(call));
            set_vector(call, icr_vector(call), 0);
        }),
    ),
    ("AbleICR", Gives(|call| able_icr(call, call.d(0) as u8).into())),
    ("SetICR", Kernel),
];

/// Returns the interrupt that was there.
fn set_vector(call: &mut Call, vector: u32, interrupt: u32) -> u32 {
    for (to, from) in [(IV_DATA, IS_DATA), (IV_CODE, IS_CODE)] {
        call.replace_long(vector, to, if interrupt == 0 { 0 } else { call.long(interrupt, from) });
    }
    call.replace_long(vector, IV_NODE, interrupt)
}

fn servers_and_bit(call: &Call) -> (u32, u16) {
    (call.long(call.os.layout.exec, exec::vector(call.d(0)) + IV_DATA), 1 << (call.d(0) & 15) & !SETCLR)
}

fn add_server(call: &mut Call) {
    let ((servers, bit), server) = (servers_and_bit(call), call.a(1));
    list::enqueue(call.memory, servers, server);
    call.write_custom(INTENA, SETCLR | bit);
}

fn remove_server(call: &mut Call) {
    let ((servers, bit), server) = (servers_and_bit(call), call.a(1));
    list::remove(call.memory, server);
    if list::nodes(call.memory, servers).next().is_none() {
        call.write_custom(INTENA, bit);
    }
}

pub fn cause(call: &mut Call, interrupt: u32) {
    if call.replace_byte(interrupt, LN_TYPE, NT_SOFTINT) != NT_SOFTINT {
        list::enqueue(call.memory, call.os.layout.exec + exec::SOFT_INTS, interrupt);
        call.write_custom(INTREQ, SETCLR | 1 << SOFT);
    }
}

pub fn next_soft_interrupt(call: &mut Call) -> u32 {
    let interrupt = list::pop(call.memory, call.os.layout.exec + exec::SOFT_INTS);
    if interrupt != 0 {
        call.replace_byte(interrupt, LN_TYPE, NT_INTERRUPT);
    }
    interrupt
}

fn icr_bit(call: &Call) -> u8 {
    1 << (call.d(0) & 7).min(4)
}

fn icr_vector(call: &Call) -> u32 {
    list::field(call.a(6), cia::VECTORS + IV_SIZE * icr_bit(call).ilog2())
}

/// Returns 0, or the interrupt that has the bit already.
fn add_icr_vector(call: &mut Call) -> u32 {
    let owner = call.long(icr_vector(call), IV_NODE);
    if owner == 0 {
        set_vector(call, icr_vector(call), call.a(1));
        able_icr(call, ICR_SET | icr_bit(call));
    }
    owner
}

/// Returns the sources that were enabled.
fn able_icr(call: &mut Call, change: u8) -> u8 {
    call.write_cia(call.long(call.a(6), cia::ICR), change);
    change_flags(call, cia::ENABLED, 0, change)
}

/// The second half of SetICR. Returns the flags that were pending.
pub fn change_icr_flags(call: &mut Call) -> u32 {
    change_flags(call, cia::PENDING, call.d(1) as u8, call.d(0) as u8).into()
}

/// Sets or clears flags in the resource, and interrupts if that leaves one both pending and enabled.
fn change_flags(call: &mut Call, field: u32, also: u8, change: u8) -> u8 {
    let resource = call.a(6);
    let old = (call.byte(resource, field) | also) & ICR_SOURCES;
    call.replace_byte(
        resource,
        field,
        if change & ICR_SET == 0 { old & !change } else { (old | change) & ICR_SOURCES },
    );
    if call.byte(resource, cia::PENDING) & call.byte(resource, cia::ENABLED) != 0 {
        let is_cia_a = call.long(resource, cia::ICR) & 1 != 0;
        call.write_custom(INTREQ, SETCLR | 1 << if is_cia_a { PORTS } else { EXTER });
    }
    old
}
