//! Who owns which memory, and where the program's labels divide it.

use std::ops::Range;
use std::sync::Arc;

/// What an [`Area`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// One of the program's hunks.
    Section {
        /// It is marked chip.
        chip: bool,
    },
    /// Memory from the operating system.
    Allocation {
        /// Chip RAM was asked for.
        chip: bool,
    },
    /// A stack that the program was given.
    Stack,
    /// The operating system's code or structures.
    System,
}

/// Memory that has an owner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its addresses.
    pub memory: Range<u32>,
    /// What it is for.
    pub used_as: Use,
}

/// What a [`Buffer`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Instructions.
    Code,
    /// Given values, or anything at all where there is no source to tell.
    Data,
    /// Space only.
    Reserved,
}

/// The memory from one label to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// Its addresses.
    pub memory: Range<u32>,
    /// What it holds.
    pub contents: Contents,
    /// Bytes of space without a label of their own just before it: a guard that it may spill into.
    pub margin: u32,
}

impl Buffer {
    /// Its addresses with the margin.
    pub(super) fn reach(&self) -> Range<u32> {
        self.memory.start.saturating_sub(self.margin)..self.memory.end
    }
}

/// A map of the memory that a program may use.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    areas: Vec<Area>,
    buffers: Arc<[Buffer]>,
}

impl Layout {
    /// Neither areas nor buffers may overlap their like. An area with no buffers counts as one.
    pub fn new(mut areas: Vec<Area>, mut buffers: Vec<Buffer>) -> Self {
        areas.retain(|area| !area.memory.is_empty());
        areas.sort_by_key(|area| area.memory.start);
        buffers.retain(|buffer| !buffer.memory.is_empty());
        buffers.sort_by_key(|buffer| buffer.memory.start);
        Self { areas, buffers: buffers.into() }
    }

    /// The area that holds an address.
    pub fn area(&self, address: u32) -> Option<&Area> {
        let next = self.areas.partition_point(|area| area.memory.end <= address);
        self.areas.get(next).filter(|area| area.memory.contains(&address))
    }

    /// The buffer that holds an address.
    pub fn buffer(&self, address: u32) -> Option<Buffer> {
        let area = self.area(address)?;
        let next = self.buffers.partition_point(|buffer| buffer.memory.end <= address);
        let whole_area = || Buffer { memory: area.memory.clone(), contents: Contents::Data, margin: 0 };
        let labelled = self.buffers.get(next).filter(|buffer| buffer.memory.start < area.memory.end);
        match labelled {
            Some(buffer) if buffer.memory.contains(&address) => Some(buffer.clone()),
            _ => Some(whole_area()),
        }
    }

    /// The buffers that hold any of this memory, in order.
    pub(super) fn buffers_in(&self, memory: Range<u32>) -> impl Iterator<Item = Buffer> {
        let from = move |address: u32| {
            let area = self.areas.get(self.areas.partition_point(|area| area.memory.end <= address))?;
            self.buffer(address.max(area.memory.start)).filter(|buffer| buffer.memory.start < memory.end)
        };
        std::iter::successors(from(memory.start), move |buffer| from(buffer.memory.end))
    }

    /// The program's buffer that a stray address was most likely meant for, if any is near.
    pub(super) fn nearest(&self, address: u32) -> Option<Buffer> {
        /// An offset that went through a word register reaches no further.
        const NEAR: u32 = 0x1_0000;
        // Overruns are far more common than underruns, so the gap before an area counts for more.
        let distance = |area: &Area| match area.memory.start.checked_sub(address) {
            Some(before) => before.saturating_mul(16),
            None => address.saturating_sub(area.memory.end),
        };
        let own = |area: &&Area| matches!(area.used_as, Use::Section { .. } | Use::Allocation { .. });
        let area = self.areas.iter().filter(own).min_by_key(|area| distance(area))?;
        let edge = address.clamp(area.memory.start, area.memory.end - 1);
        self.buffer(edge).filter(|_| distance(area) < NEAR)
    }

    pub(super) fn is_system(&self, address: u32) -> bool {
        self.area(address).is_some_and(|area| area.used_as == Use::System)
    }

    pub(super) fn allocate(&mut self, memory: Range<u32>, chip: bool) {
        self.free(memory.clone());
        if !memory.is_empty() {
            let index = self.areas.partition_point(|area| area.memory.start < memory.start);
            self.areas.insert(index, Area { memory, used_as: Use::Allocation { chip } });
        }
    }

    /// A program may give back any part of a block.
    pub(super) fn free(&mut self, freed: Range<u32>) {
        let first = self.areas.partition_point(|area| area.memory.end <= freed.start);
        let last = self.areas.partition_point(|area| area.memory.start < freed.end).max(first);
        let rest: Vec<Area> = self.areas[first..last]
            .iter()
            .flat_map(|area| {
                [area.memory.start..freed.start, freed.end..area.memory.end]
                    .map(|memory| Area { memory, used_as: area.used_as })
            })
            .filter(|area| !area.memory.is_empty())
            .collect();
        self.areas.splice(first..last, rest);
    }
}

/// Whether all of `inner` is in `outer`.
pub(super) fn encloses(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// How many bytes two ranges share.
pub(super) fn overlap(a: &Range<u32>, b: &Range<u32>) -> u32 {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}
