//! Who owns which memory. The books are kept outside the machine, where no program can spoil them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::memory::Memory;
use crate::ranges::hull;

/// exec's memory requirements.
pub(super) const MEMF_ANY: u32 = 0;
const MEMF_PUBLIC: u32 = 1 << 0;
pub(super) const MEMF_CHIP: u32 = 1 << 1;
pub(super) const MEMF_FAST: u32 = 1 << 2;

/// Chip RAM below this is never handed out.
const CHIP_START: u32 = 0x1_0000;
/// Blocks start and end on multiples of this.
const GRAIN: u32 = 8;

/// What a block of memory is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The program's hunk of this index, with the eight bytes of header before it.
    Hunk(usize),
    /// The program allocated it.
    Allocation,
    /// The user's stack or the supervisor's.
    Stack,
    /// The exception vectors and the operating system's structures.
    System,
}

/// A stretch of memory that is in use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its addresses.
    pub range: Range<u32>,
    /// What it is for.
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heap {
    /// Encloses every block that has come or gone since this was last reset.
    pub changed: Option<Range<u32>>,
    /// Each kind of RAM with its attributes, in the order of preference.
    pub regions: [(Range<u32>, u32); 3],
    /// By start address.
    used: BTreeMap<u32, Block>,
    /// Start and end. No two touch.
    free: BTreeMap<u32, u32>,
}

impl Heap {
    pub fn new(memory: &Memory) -> Self {
        let regions = [
            (memory.fast(), MEMF_FAST),
            (memory.slow(), MEMF_FAST),
            (CHIP_START..memory.chip().end, MEMF_CHIP),
        ]
        .map(|(range, kind)| (range, kind | MEMF_PUBLIC));
        let free =
            regions.iter().filter(|(range, _)| !range.is_empty()).map(|(range, _)| (range.start, range.end));
        Self { changed: None, free: free.collect(), regions, used: BTreeMap::new() }
    }

    /// The blocks that hold any of these addresses, in order.
    pub fn blocks_in(&self, addresses: Range<u32>) -> impl Iterator<Item = &Block> {
        let start = self.block(addresses.start).map_or(addresses.start, |block| block.range.start);
        self.used.range(start..addresses.end).map(|(_, block)| block)
    }

    pub fn block_count(&self) -> usize {
        self.used.len()
    }

    pub fn block(&self, address: u32) -> Option<&Block> {
        self.used
            .range(..=address)
            .next_back()
            .map(|(_, block)| block)
            .filter(|block| address < block.range.end)
    }

    /// The regions that meet the requirements.
    pub fn regions(&self, requirements: u32) -> impl Iterator<Item = Range<u32>> {
        let kind = requirements & (MEMF_CHIP | MEMF_FAST);
        self.regions.iter().filter(move |(_, has)| has & kind == kind).map(|(range, _)| range.clone())
    }

    /// The free stretches that meet the requirements.
    pub fn gaps(&self, requirements: u32) -> impl Iterator<Item = Range<u32>> {
        self.regions(requirements).flat_map(|region| self.free.range(region).map(|(&start, &end)| start..end))
    }

    pub fn largest(&self, requirements: u32) -> u32 {
        self.gaps(requirements).map(|gap| gap.end - gap.start).max().unwrap_or(0)
    }

    /// Takes the first gap that is large enough.
    pub fn allocate(&mut self, size: u32, requirements: u32, owner: Owner) -> Option<u32> {
        let size = size.checked_next_multiple_of(GRAIN)?;
        let gap = self.gaps(requirements).find(|gap| gap.end - gap.start >= size)?;
        self.allocate_at(gap.start, size, owner)
    }

    pub fn allocate_at(&mut self, address: u32, size: u32, owner: Owner) -> Option<u32> {
        let range = rounded(address, size)?;
        let (&start, &end) =
            self.free.range(..=range.start).next_back().filter(|(_, end)| **end >= range.end)?;
        self.free.remove(&start);
        self.free
            .extend([(start, range.start), (range.end, end)].into_iter().filter(|(start, end)| start < end));
        self.record(range.clone(), owner);
        Some(range.start)
    }

    /// Notes the owner of memory that is not among the free.
    pub fn record(&mut self, range: Range<u32>, owner: Owner) {
        if !range.is_empty() {
            self.note_change(&range);
            self.used.insert(range.start, Block { range, owner });
        }
    }

    fn note_change(&mut self, range: &Range<u32>) {
        self.changed = Some(hull(self.changed.as_ref().unwrap_or(range), range));
    }

    /// Frees any part of one or more neighbouring blocks. Fails unless all of it is the program's.
    pub fn free(&mut self, address: u32, size: u32) -> Option<()> {
        let range = rounded(address, size)?;
        let mut blocks = Vec::new();
        let mut reached = range.start;
        while reached < range.end {
            let block = self
                .block(reached)
                .filter(|block| matches!(block.owner, Owner::Hunk(_) | Owner::Allocation))?;
            reached = block.range.end;
            blocks.push(block.clone());
        }
        for Block { range: old, owner } in blocks {
            self.used.remove(&old.start);
            self.note_change(&old);
            self.record(old.start..range.start, owner);
            self.record(range.end..old.end, owner);
        }
        let end = self.free.remove(&range.end).unwrap_or(range.end);
        let before = self.free.range(..range.start).next_back().filter(|(_, end)| **end == range.start);
        self.free.insert(before.map_or(range.start, |(&start, _)| start), end);
        Some(())
    }
}

fn rounded(address: u32, size: u32) -> Option<Range<u32>> {
    let end = address.checked_add(size)?.checked_next_multiple_of(GRAIN)?;
    (size != 0).then_some(address - address % GRAIN..end)
}
