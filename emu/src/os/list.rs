//! exec's doubly linked lists, as they lie in the machine's memory.

use crate::memory::Memory;

const LN_PRED: u32 = 4;
pub const LN_TYPE: u32 = 8;
pub const LN_PRI: u32 = 9;
pub const LN_NAME: u32 = 10;
const LH_TAIL: u32 = 4;
const LH_TAILPRED: u32 = 8;

/// A list that a program has tied into a ring is followed no further than this.
const MOST_NODES: usize = 4096;

/// Addresses come from programs, so a field's may wrap.
pub fn field(structure: u32, offset: u32) -> u32 {
    structure.wrapping_add(offset)
}

pub fn clear(memory: &mut Memory, list: u32) {
    memory.set_long(list, field(list, LH_TAIL));
    memory.set_long(field(list, LH_TAIL), 0);
    memory.set_long(field(list, LH_TAILPRED), list);
}

/// The nodes after this header or node.
pub fn nodes(memory: &Memory, after: u32) -> impl Iterator<Item = u32> {
    nodes_up_to(MOST_NODES, memory, after)
}

pub fn nodes_up_to(most: usize, memory: &Memory, after: u32) -> impl Iterator<Item = u32> {
    let links = std::iter::successors(Some(memory.long(after)), |&node| Some(memory.long(node)));
    links.take_while(|&node| memory.long(node) != 0).take(most)
}

/// Inserts a node after another, or after the header.
pub fn insert(memory: &mut Memory, node: u32, after: u32) {
    let next = memory.long(after);
    memory.set_long(node, next);
    memory.set_long(field(node, LN_PRED), after);
    memory.set_long(field(next, LN_PRED), node);
    memory.set_long(after, node);
}

/// The last node, or the header of an empty list.
pub fn last(memory: &Memory, list: u32) -> u32 {
    memory.long(field(list, LH_TAILPRED))
}

pub fn append(memory: &mut Memory, list: u32, node: u32) {
    insert(memory, node, last(memory, list));
}

/// Inserts a node behind all those of the same or a higher priority.
pub fn enqueue(memory: &mut Memory, list: u32, node: u32) {
    let priority = |node| memory.byte(field(node, LN_PRI)) as i8;
    let after = nodes(memory, list).take_while(|&other| priority(other) >= priority(node)).last();
    insert(memory, node, after.unwrap_or(list));
}

pub fn remove(memory: &mut Memory, node: u32) {
    let (next, previous) = (memory.long(node), memory.long(field(node, LN_PRED)));
    memory.set_long(previous, next);
    memory.set_long(field(next, LN_PRED), previous);
}

/// Removes the first node and returns it, or 0.
pub fn pop(memory: &mut Memory, list: u32) -> u32 {
    let first = nodes(memory, list).next();
    first.inspect(|&node| remove(memory, node)).unwrap_or(0)
}

/// The first node after this header or node that has the name, or 0.
pub fn find(memory: &Memory, after: u32, name: &[u8]) -> u32 {
    let has_name = |&node: &u32| {
        let text = memory.long(field(node, LN_NAME));
        (0..).zip(name.iter().chain(&[0])).all(|(offset, &byte)| memory.byte(field(text, offset)) == byte)
    };
    nodes(memory, after).find(has_name).unwrap_or(0)
}
