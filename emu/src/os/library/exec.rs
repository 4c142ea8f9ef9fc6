//! exec.library: libraries, the one task, CPU modes, lists and text.

use super::Action::{Does, Gives, Nothing, Returns, Tries};
use super::{Kind, Table};
use crate::cpu::{SP, SUPERVISOR};
use crate::os::call::Call;
use crate::os::format::format;
use crate::os::layout;
use crate::os::list::{self, LN_NAME, LN_PRI, field};
use crate::os::offsets::{exec, task};
use crate::os::{Stop, kernel};

pub const EXEC: Table = &[
    ("OldOpenLibrary", Gives(|call| find(call, Kind::Library, call.a(1)))),
    ("OpenLibrary", Gives(open_library)),
    ("CloseLibrary", Nothing),
    ("OpenResource", Gives(|call| find(call, Kind::Resource, call.a(1)))),
    ("FindResident", Returns(0)),
    ("SetFunction", Gives(|call| call.replace_long(call.a(1), field(call.a(0) as i16 as u32, 2), call.d(0)))),
    ("SumLibrary", Nothing),
    ("FindTask", Gives(find_task)),
    ("SetTaskPri", Gives(|call| call.replace_byte(call.a(1), LN_PRI, call.d(0) as u8) as i8 as u32)),
    ("Forbid", Does(|call| _ = nest(call, exec::TD_NEST_CNT, 1))),
    ("Permit", Does(|call| _ = nest(call, exec::TD_NEST_CNT, -1))),
    ("StackSwap", Does(stack_swap)),
    ("Supervisor", Does(supervisor)),
    ("SuperState", Gives(super_state)),
    ("UserState", Does(user_state)),
    ("SetSR", Gives(set_sr)),
    ("GetCC", Gives(|call| (call.cpu.sr() & 0xff).into())),
    ("CacheClearU", Nothing),
    ("CacheClearE", Nothing),
    ("CacheControl", Returns(0)),
    (
        "Insert",
        Does(|call| {
            let (node, after) = (call.a(1), if call.a(2) == 0 { call.a(0) } else { call.a(2) });
            list::insert(call.memory, node, after);
        }),
    ),
    ("AddHead", Does(|call| with_list(call, |memory, list, node| list::insert(memory, node, list)))),
    ("AddTail", Does(|call| with_list(call, list::append))),
    ("Enqueue", Does(|call| with_list(call, list::enqueue))),
    ("Remove", Does(|call| with_list(call, |memory, _, node| list::remove(memory, node)))),
    ("RemHead", Gives(|call| with_list(call, |memory, list, _| list::pop(memory, list)))),
    ("RemTail", Gives(remove_tail)),
    ("FindName", Gives(|call| find_name(call, call.a(0), call.a(1)))),
    ("InitSemaphore", Nothing),
    ("ObtainSemaphore", Nothing),
    ("ObtainSemaphoreShared", Nothing),
    ("AttemptSemaphore", Returns(1)),
    ("ReleaseSemaphore", Nothing),
    ("RawDoFmt", Gives(raw_do_fmt)),
    ("RawIOInit", Nothing),
    ("RawPutChar", Does(|call| call.os.output.extend(Some(call.d(0) as u8).filter(|&byte| byte != 0)))),
    ("RawMayGetChar", Returns(u32::MAX)),
    ("Alert", Tries(alert)),
];

/// The library, device or resource with the name at this address, or 0.
pub fn find(call: &mut Call, kind: Kind, name: u32) -> u32 {
    find_name(call, call.os.layout.exec + kind.list(), name)
}

pub fn find_name(call: &mut Call, list: u32, name: u32) -> u32 {
    let name = call.string(name);
    call.charge(list::nodes(call.memory, list).count() * (name.len() + 1));
    list::find(call.memory, list, &name)
}

/// Steps one of exec's nesting counts, and says whether the last level was left.
pub fn nest(call: &mut Call, count: u32, step: i8) -> bool {
    let depth = (call.byte(call.os.layout.exec, count) as i8).wrapping_add(step);
    call.replace_byte(call.os.layout.exec, count, depth as u8);
    depth < 0
}

fn with_list<T>(call: &mut Call, function: fn(&mut crate::memory::Memory, u32, u32) -> T) -> T {
    let (list, node) = (call.a(0), call.a(1));
    function(call.memory, list, node)
}

fn remove_tail(call: &mut Call) -> u32 {
    let node = list::last(call.memory, call.a(0));
    if node == call.a(0) {
        return 0;
    }
    list::remove(call.memory, node);
    node
}

/// Only the low word of d0 is the version, as programs that set no more than that rely on.
fn open_library(call: &mut Call) -> u32 {
    if call.d(0) as i16 > layout::VERSION as i16 { 0 } else { find(call, Kind::Library, call.a(1)) }
}

fn find_task(call: &mut Call) -> u32 {
    let task = call.os.layout.task;
    let is_ours = call.a(1) == 0 || call.string(call.a(1)) == call.string(call.long(task, LN_NAME));
    if is_ours { task } else { 0 }
}

fn stack_swap(call: &mut Call) {
    let (swap, sp, task) = (call.a(0), call.cpu.registers[SP], call.os.layout.task);
    for (offset, bound) in [(0, task::SP_LOWER), (4, task::SP_UPPER)] {
        let old = call.replace_long(task, bound, call.long(swap, offset));
        call.replace_long(swap, offset, old);
    }
    let return_address = call.long(sp, 0);
    call.cpu.registers[SP] = call.replace_long(swap, 8, field(sp, 4));
    call.push(&return_address.to_be_bytes());
}

/// Enters the routine in a5 as an exception would, so that its RTE returns.
fn supervisor(call: &mut Call) {
    let sr = call.cpu.sr();
    call.cpu.set_sr(sr | SUPERVISOR);
    call.push(&kernel::routine("Return").to_be_bytes());
    call.push(&sr.to_be_bytes());
    call.resume_at = call.a(5);
}

/// Enters supervisor mode on the user's stack, and returns the supervisor's.
fn super_state(call: &mut Call) -> u32 {
    if call.cpu.is_supervisor() {
        return 0;
    }
    let (usp, ssp) = (call.cpu.usp(), call.cpu.ssp());
    call.cpu.set_sr(call.cpu.sr() | SUPERVISOR);
    call.cpu.set_stacks(usp, usp);
    ssp
}

fn user_state(call: &mut Call) {
    if call.d(0) != 0 {
        call.cpu.set_stacks(call.cpu.registers[SP], call.d(0));
        call.cpu.set_sr(call.cpu.sr() & !SUPERVISOR);
    }
}

fn set_sr(call: &mut Call) -> u32 {
    let (old, mask) = (call.cpu.sr(), call.d(1) as u16);
    call.resume_at = call.long(call.cpu.registers[SP], 0);
    call.cpu.registers[SP] = field(call.cpu.registers[SP], 4);
    call.cpu.set_sr(old & !mask | call.d(0) as u16 & mask);
    old.into()
}

fn raw_do_fmt(call: &mut Call) -> u32 {
    /// Text piles up only if the program's routine never returns.
    const MOST_PENDING: usize = 1 << 20;
    let (text, end) = format(call, call.a(0), call.a(1));
    let length = text.iter().position(|&byte| byte == 0).unwrap_or(text.len());
    if call.a(2) == 0 {
        call.store(call.a(3), &[&text[..length], &[0]].concat());
    } else {
        call.os.formatted.truncate(MOST_PENDING);
        call.os.formatted.extend([0].iter().chain(text[..length].iter().rev()));
        call.resume_at = kernel::routine("PutCharacters");
    }
    end
}

fn alert(call: &mut Call) -> Result<u32, Stop> {
    const DEAD_END: u32 = 1 << 31;
    let code = call.d(7);
    if code & DEAD_END == 0 { Ok(0) } else { Err(Stop::Alert { code, caller: call.caller() }) }
}
