//! exec.library: signals, ports and messages, between the one task and its interrupts.

use super::Action::{Does, Gives, Kernel, Tries};
use super::exec::find_name;
use super::memory::{MEMF_CLEAR, allocate_vec, free_vec};
use super::{Table, interrupts};
use crate::os::call::Call;
use crate::os::list::{self, LN_TYPE, field};
use crate::os::offsets::exec::PORT_LIST;
use crate::os::offsets::task::{MP_MSG_LIST, SIG_ALLOC, SIG_RECVD};

const MP_FLAGS: u32 = 14;
const MP_SIGBIT: u32 = 15;
const MP_SIGTASK: u32 = 16;
const MP_SIZE: u32 = 34;
pub const MN_REPLYPORT: u32 = 14;

const PA_SIGNAL: u8 = 0;
const PA_SOFTINT: u8 = 1;
const NT_MSGPORT: u8 = 4;
const NT_MESSAGE: u8 = 5;
const NT_REPLYMSG: u8 = 7;

pub const EXEC: Table = &[
    ("AllocSignal", Gives(|call| allocate_signal(call, call.d(0) as u8))),
    ("FreeSignal", Does(|call| free_signal(call, call.d(0) as u8))),
    ("SetSignal", Gives(|call| change(call, SIG_RECVD, call.d(0), call.d(1)))),
    ("Signal", Does(|call| _ = change(call, SIG_RECVD, u32::MAX, call.d(0)))),
    ("Wait", Kernel),
    ("CreateMsgPort", Gives(create_port)),
    (
        "DeleteMsgPort",
        Tries(|call| {
            if call.a(0) != 0 {
                free_signal(call, call.byte(call.a(0), MP_SIGBIT));
            }
            free_vec(call, call.a(0))
        }),
    ),
    (
        "AddPort",
        Does(|call| {
            let port = call.a(1);
            list::clear(call.memory, field(port, MP_MSG_LIST));
            list::enqueue(call.memory, call.os.layout.exec + PORT_LIST, port);
        }),
    ),
    (
        "RemPort",
        Does(|call| {
            let port = call.a(1);
            list::remove(call.memory, port);
        }),
    ),
    ("FindPort", Gives(|call| find_name(call, call.os.layout.exec + PORT_LIST, call.a(1)))),
    ("PutMsg", Does(|call| put(call, call.a(0), call.a(1), NT_MESSAGE))),
    ("ReplyMsg", Does(|call| reply(call, call.a(1)))),
    (
        "GetMsg",
        Gives(|call| {
            let messages = field(call.a(0), MP_MSG_LIST);
            list::pop(call.memory, messages)
        }),
    ),
    ("WaitPort", Kernel),
];

pub fn reply(call: &mut Call, message: u32) {
    put(call, call.long(message, MN_REPLYPORT), message, NT_REPLYMSG);
}

fn put(call: &mut Call, port: u32, message: u32, node_type: u8) {
    call.replace_byte(message, LN_TYPE, node_type);
    if port == 0 {
        return;
    }
    list::append(call.memory, field(port, MP_MSG_LIST), message);
    match call.byte(port, MP_FLAGS) & 3 {
        PA_SIGNAL => _ = change(call, SIG_RECVD, u32::MAX, bit(call.byte(port, MP_SIGBIT))),
        PA_SOFTINT => interrupts::cause(call, call.long(port, MP_SIGTASK)),
        _ => {}
    }
}

/// Signal -1 has no bit.
fn bit(signal: u8) -> u32 {
    1u32.unbounded_shl(signal.into())
}

/// Changes some bits in one of the task's sets of signals, and returns the old set.
fn change(call: &mut Call, set: u32, values: u32, mask: u32) -> u32 {
    let task = call.os.layout.task;
    call.replace_long(task, set, call.long(task, set) & !mask | values & mask)
}

/// -1 asks for any signal, and is the answer if none is free.
fn allocate_signal(call: &mut Call, wanted: u8) -> u32 {
    let choices = if wanted == u8::MAX { u32::MAX } else { bit(wanted) };
    let Some(signal) = (choices & !call.long(call.os.layout.task, SIG_ALLOC)).highest_one() else {
        return u32::MAX;
    };
    change(call, SIG_ALLOC, u32::MAX, 1 << signal);
    change(call, SIG_RECVD, 0, 1 << signal);
    signal
}

fn free_signal(call: &mut Call, signal: u8) {
    change(call, SIG_ALLOC, 0, bit(signal));
}

fn create_port(call: &mut Call) -> u32 {
    let signal = allocate_signal(call, u8::MAX);
    let port = if signal == u32::MAX { 0 } else { allocate_vec(call, MP_SIZE, MEMF_CLEAR) };
    if port != 0 {
        call.memory.set_byte(port + LN_TYPE, NT_MSGPORT);
        call.memory.set_byte(port + MP_SIGBIT, signal as u8);
        call.memory.set_long(port + MP_SIGTASK, call.os.layout.task);
        list::clear(call.memory, port + MP_MSG_LIST);
    } else {
        free_signal(call, signal as u8);
    }
    port
}
