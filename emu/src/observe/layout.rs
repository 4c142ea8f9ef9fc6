//! Who owns which memory, and where the program's labels divide it.

use std::ops::Range;
use std::sync::Arc;

use hunker_hunk::Executable;

use crate::memory::ROM;
use crate::os::{Block, Os, Owner};
use crate::ranges::{encloses, hull};

/// No chip RAM lies above this.
const CHIP_END: u32 = 0x20_0000;
/// The two long words below this are no vectors, but where null pointers point.
pub(super) const FIRST_VECTOR: u32 = 8;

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
        /// It lies in chip RAM.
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
    /// Zeros, when the program starts.
    Space,
    /// Anything else, instructions too where there is no source to tell.
    Data,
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
    /// Whether each hunk is marked chip.
    chip_hunks: Arc<[bool]>,
    /// The program runs from chip RAM that it was not given, and so has taken all that is free.
    has_taken_over: bool,
}

impl Layout {
    /// The buffers must divide each hunk without gap or overlap, up to its padding. A hunk with none counts as one.
    pub fn new(os: &Os, executable: &Executable, mut buffers: Vec<Buffer>) -> Self {
        buffers.sort_by_key(|buffer| buffer.memory.start);
        let chip_hunks = executable.hunks.iter().map(|hunk| hunk.memory.is_chip()).collect();
        let mut layout = Self { buffers: buffers.into(), chip_hunks, ..Self::default() };
        layout.survey(os, 0..ROM.end);
        layout
    }

    /// Must follow each call of the system. Returns whether any memory has changed hands.
    pub(super) fn refresh(&mut self, os: &Os) -> bool {
        os.changed_hands().map(|changed| self.survey(os, changed)).is_some()
    }

    /// Maps only what has changed, since a program that leaks can own a hundred thousand blocks.
    fn survey(&mut self, os: &Os, changed: Range<u32>) {
        // A neighbour on either side may be claimed memory, which grows and shrinks.
        let first = self.areas.partition_point(|area| area.memory.end <= changed.start).saturating_sub(1);
        let end =
            self.areas.len().min(self.areas.partition_point(|area| area.memory.start < changed.end) + 1);
        let span = self.areas[first..end].iter().fold(changed, |span, area| hull(&span, &area.memory));
        let blocks = os.blocks_in(span.clone()).map(|block| self.area_of(block, os));
        let all = blocks.chain([Area { memory: ROM, used_as: Use::System }]);
        let areas: Vec<Area> =
            all.filter(|area| !area.memory.is_empty() && encloses(&span, &area.memory)).collect();
        let above = first + areas.len();
        self.areas.splice(first..end, areas);
        if self.has_taken_over {
            self.claim_free_chip(first.saturating_sub(1)..self.areas.len().min(above + 1));
        }
    }

    fn area_of(&self, block: &Block, os: &Os) -> Area {
        let (memory, used_as) = match block.owner {
            Owner::Hunk(index) => (&os.hunks()[index], Use::Section { chip: self.chip_hunks[index] }),
            Owner::Allocation => (&block.range, Use::Allocation { chip: block.range.start < CHIP_END }),
            Owner::Stack => (&block.range, Use::Stack),
            Owner::System => (&block.range, Use::System),
        };
        let start = memory.start.max(block.range.start).max(FIRST_VECTOR);
        let last = self.buffers[..self.buffers.partition_point(|it| it.memory.start < memory.end)].last();
        let end = last.map(|last| last.memory.end).filter(|&end| end > start).unwrap_or(memory.end);
        Area { memory: start..end.min(block.range.end), used_as }
    }

    /// Gives the program all free chip RAM, if this address is in it.
    pub(super) fn take_over(&mut self, address: u32) -> bool {
        let is_free = (FIRST_VECTOR..CHIP_END).contains(&address) && self.area(address).is_none();
        if is_free {
            self.has_taken_over = true;
            self.claim_free_chip(0..self.areas.len());
        }
        is_free
    }

    /// Claims the gaps between the areas of these indices.
    fn claim_free_chip(&mut self, among: Range<usize>) {
        let owned = &self.areas[among.clone()];
        let gaps =
            owned.array_windows().map(|[below, above]| below.memory.end..above.memory.start.min(CHIP_END));
        let claim = |memory| Area { memory, used_as: Use::Allocation { chip: true } };
        let mut areas: Vec<Area> =
            gaps.filter(|gap| !gap.is_empty()).map(claim).chain(owned.iter().cloned()).collect();
        areas.sort_by_key(|area| area.memory.start);
        self.areas.splice(among, areas);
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
        let labelled = self.buffers.get(next).filter(|buffer| buffer.memory.contains(&address));
        let whole_area = || Buffer { memory: area.memory.clone(), contents: Contents::Data, margin: 0 };
        Some(labelled.cloned().unwrap_or_else(whole_area))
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
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::os::bench::{ALLOC_ABS, Bench, FREE_MEM};

    const FREE_CHIP: u32 = 0x7_0000;

    proptest! {
            #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

            /// The calls take and free any part of the hunks and of the memory around them.
            #[test]
            fn following_each_call_equals_mapping_afresh(
                calls in prop::collection::vec((any::<bool>(), 0..256u32, 1..40u32), 100),
                has_taken_over: bool,
            ) {
                let mut bench = Bench::new();
                let afresh = |bench: &Bench| {
                    let mut layout = Layout::new(&bench.os, &bench.program, Vec::new());
                    assert!(!has_taken_over || layout.take_over(FREE_CHIP));
                    layout
                };
                let mut layout = afresh(&bench);
                for (frees, offset, size) in calls {
                    let before = layout.areas.clone();
                    _ = bench.call(if frees { FREE_MEM } else { ALLOC_ABS }, [size, 0], [0, 0x1_0000 + offset]);
                    prop_assert!(layout.refresh(&bench.os) || layout.areas == before);
                    prop_assert_eq!(&layout.areas, &afresh(&bench).areas);
                }
            }
    }
}
