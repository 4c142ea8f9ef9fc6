//! exec.library: allocating and copying memory.

use super::Action::{Gives, Kernel, Tries};
use super::Table;
use crate::os::call::Call;
use crate::os::heap::{MEMF_ANY, MEMF_CHIP};
use crate::os::{Owner, Stop, list};

pub const MEMF_CLEAR: u32 = 1 << 16;
const MEMF_LARGEST: u32 = 1 << 17;
const MEMF_TOTAL: u32 = 1 << 19;

/// A pool is a list of its blocks, then their requirements. Each block begins with its node.
const POOL_REQUIREMENTS: u32 = 12;
const POOLED_NODE: u32 = 8;

pub const EXEC: Table = &[
    ("AllocMem", Gives(|call| allocate(call, call.d(0), call.d(1)))),
    (
        "AllocAbs",
        Gives(|call| {
            let (address, size) = (call.a(1), call.d(0));
            call.os.heap.allocate_at(address, size, Owner::Allocation).unwrap_or(0)
        }),
    ),
    ("FreeMem", Tries(|call| free(call, call.a(1), call.d(0)))),
    ("AllocVec", Gives(|call| allocate_vec(call, call.d(0), call.d(1)))),
    ("FreeVec", Tries(|call| free_vec(call, call.a(1)))),
    ("CreatePool", Gives(create_pool)),
    ("DeletePool", Tries(delete_pool)),
    ("AllocPooled", Gives(allocate_pooled)),
    ("FreePooled", Tries(|call| free_pooled(call, call.a(1).saturating_sub(POOLED_NODE)))),
    ("AvailMem", Gives(available)),
    ("TypeOfMem", Gives(type_of)),
    ("CopyMem", Kernel),
    ("CopyMemQuick", Kernel),
];

pub fn allocate(call: &mut Call, size: u32, requirements: u32) -> u32 {
    let Some(address) = call.os.heap.allocate(size, requirements, Owner::Allocation) else { return 0 };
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

fn create_pool(call: &mut Call) -> u32 {
    let pool = allocate_vec(call, POOL_REQUIREMENTS + 4, MEMF_ANY);
    if pool != 0 {
        list::clear(call.memory, pool);
        call.replace_long(pool, POOL_REQUIREMENTS, call.d(0));
    }
    pool
}

fn delete_pool(call: &mut Call) -> Result<u32, Stop> {
    let pool = call.a(0);
    if pool != 0 {
        for node in list::nodes_up_to(call.os.heap.block_count(), call.memory, pool).collect::<Vec<u32>>() {
            free_vec(call, node)?;
        }
    }
    free_vec(call, pool)
}

fn allocate_pooled(call: &mut Call) -> u32 {
    let pool = call.a(0);
    match allocate_vec(call, call.d(0).saturating_add(POOLED_NODE), call.long(pool, POOL_REQUIREMENTS)) {
        0 => 0,
        node => {
            list::append(call.memory, pool, node);
            node + POOLED_NODE
        }
    }
}

fn free_pooled(call: &mut Call, node: u32) -> Result<u32, Stop> {
    if node != 0 {
        list::remove(call.memory, node);
    }
    free_vec(call, node)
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
