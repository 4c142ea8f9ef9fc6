//! exec.library: allocating and copying memory.

use super::Action::{Gives, Kernel, Tries};
use super::Table;
use crate::os::call::Call;
use crate::os::heap::{MEMF_ANY, MEMF_CHIP};
use crate::os::{Owner, Stop};

pub const MEMF_CLEAR: u32 = 1 << 16;
const MEMF_LARGEST: u32 = 1 << 17;
const MEMF_TOTAL: u32 = 1 << 19;

pub const EXEC: Table = &[
    ("AllocMem", Gives(|call| allocate(call, call.d(0), call.d(1)))),
    (
        "AllocAbs",
        Gives(|call| {
            let (address, size, owner) = (call.a(1), call.d(0), Owner::Allocation { caller: call.caller() });
            call.os.heap.allocate_at(address, size, owner).unwrap_or(0)
        }),
    ),
    ("FreeMem", Tries(|call| free(call, call.a(1), call.d(0)))),
    ("AllocVec", Gives(|call| allocate_vec(call, call.d(0), call.d(1)))),
    ("FreeVec", Tries(|call| free_vec(call, call.a(1)))),
    ("AvailMem", Gives(available)),
    ("TypeOfMem", Gives(type_of)),
    ("CopyMem", Kernel),
    ("CopyMemQuick", Kernel),
];

pub fn allocate(call: &mut Call, size: u32, requirements: u32) -> u32 {
    let owner = Owner::Allocation { caller: call.caller() };
    let Some(address) = call.os.heap.allocate(size, requirements, owner) else { return 0 };
    if requirements & MEMF_CLEAR != 0 {
        call.store(address, &vec![0; size as usize]);
    }
    address
}

pub fn free(call: &mut Call, address: u32, size: u32) -> Result<u32, Stop> {
    if address != 0 && size != 0 {
        call.os.heap.free(address, size).ok_or(Stop::BadFree { address, size, caller: call.caller() })?;
    }
    Ok(0)
}

/// A block that has its size in the four bytes before it.
pub fn allocate_vec(call: &mut Call, size: u32, requirements: u32) -> u32 {
    let whole = if size == 0 { 0 } else { size.saturating_add(4) };
    match allocate(call, whole, requirements) {
        0 => 0,
        block => {
            call.memory.set_long(block, whole);
            block + 4
        }
    }
}

pub fn free_vec(call: &mut Call, address: u32) -> Result<u32, Stop> {
    let block = address.saturating_sub(4);
    free(call, block, call.memory.long(block))
}

fn available(call: &mut Call) -> u32 {
    let (heap, requirements) = (&call.os.heap, call.d(1));
    if requirements & MEMF_TOTAL != 0 {
        heap.regions(requirements).map(|region| region.end - region.start).sum()
    } else if requirements & MEMF_LARGEST != 0 {
        heap.largest(requirements)
    } else {
        heap.gaps(requirements).map(|gap| gap.end - gap.start).sum()
    }
}

fn type_of(call: &mut Call) -> u32 {
    let address = call.a(1);
    let region = call.os.heap.regions.iter().find(|(range, _)| range.contains(&address));
    let outside_the_heap = if call.memory.chip().contains(&address) { MEMF_CHIP } else { MEMF_ANY };
    region.map_or(outside_the_heap, |&(_, attributes)| attributes)
}
