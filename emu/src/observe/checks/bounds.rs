//! Judges whether DMA keeps to its buffer.
//!
//! A label says where a buffer starts, but not always that the one before ends there: programs clear
//! or show several labelled planes in one go. Such a transfer covers each buffer all but whole, and
//! one that has merely run too far ends anywhere. Nor does a blit that starts in empty space mean to
//! write over data.

use std::cmp::Reverse;
use std::ops::Range;

use super::shadow::Pointer;
use crate::observe::{Buffer, Contents, Fault, Layout, Use};
use crate::ranges::{encloses, overlap};

/// The memory that one DMA channel covers.
pub(super) struct Transfer {
    pub memory: Range<u32>,
    /// Bytes at either end that may lie outside the buffer, as they are fetched but not used.
    pub slack: u32,
    pub writes: bool,
    /// Bytes after its end that would belong to its last row.
    pub gap: u32,
}

pub(super) enum Verdict {
    /// It keeps to this memory.
    Within(Range<u32>),
    /// It leaves this buffer, or is nowhere near one.
    Leaves(Option<Range<u32>>),
}

impl Transfer {
    /// The part that must lie in the buffer.
    pub fn core(&self) -> Range<u32> {
        let slack = self.slack.min((self.memory.len() as u32).saturating_sub(1) / 2);
        self.memory.start + slack..self.memory.end - slack
    }

    pub fn judge(&self, layout: &Layout) -> Verdict {
        let core = self.core();
        let Some(home) = self.home(layout) else {
            return Verdict::Leaves(layout.nearest(core.start).map(|buffer| buffer.memory));
        };
        if encloses(&home.reach(), &core) {
            Verdict::Within(home.reach())
        } else if self.spans_whole_buffers(layout) {
            Verdict::Within(core)
        } else {
            Verdict::Leaves(Some(home.memory))
        }
    }

    /// The buffer whose margin it starts in, or the one that it starts with, or else the one that it
    /// covers most of.
    fn home(&self, layout: &Layout) -> Option<Buffer> {
        let core = self.core();
        let starts_with =
            |first: &Buffer| first.memory.start == self.memory.start && first.memory.end > core.start;
        let own = layout.buffers_in(core.clone()).filter(|buffer| !layout.is_system(buffer.memory.start));
        own.min_by_key(|buffer| {
            let reach = buffer.reach();
            (!encloses(&reach, &core), !starts_with(buffer), Reverse(overlap(&reach, &core)))
        })
    }

    fn spans_whole_buffers(&self, layout: &Layout) -> bool {
        /// Variables that happen to follow a plane are smaller than this.
        const SMALLEST_PLANE: usize = 128;
        let core = self.core();
        let Some(first) = layout.buffer(core.start) else { return false };
        let belongs = |buffer: Buffer| {
            let (size, missed) =
                (buffer.memory.len(), buffer.memory.len() as u32 - overlap(&buffer.memory, &core));
            // A scroll misses a row, and without the source a section's padding counts as a buffer's.
            let leeway = (self.gap + self.slack + 2).max(size as u32 / 16);
            let destroys =
                self.writes && first.contents == Contents::Space && buffer.contents == Contents::Data;
            buffer.contents != Contents::Code
                && !destroys
                && size >= SMALLEST_PLANE.min(first.memory.len() / 2)
                && missed <= leeway
        };
        layout.area(core.start).is_some_and(|area| encloses(&area.memory, &core))
            && layout.buffers_in(core.clone()).all(belongs)
    }
}

impl Pointer {
    /// The fault, if it points into memory of the program's that is not marked chip.
    pub(super) fn not_chip(&self, layout: &Layout) -> Option<Fault> {
        let area = layout.area(self.target)?;
        matches!(area.used_as, Use::Section { chip: false } | Use::Allocation { chip: false } | Use::Stack)
            .then(|| Fault::NotChip { dma: self.dma, target: self.target, area: area.clone() })
    }

    pub(super) fn odd(&self) -> Option<Fault> {
        (self.target & 1 != 0).then_some(Fault::OddPointer { dma: self.dma, target: self.target })
    }
}
