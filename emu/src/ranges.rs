//! Ranges of addresses.

use std::ops::Range;

/// Whether all of `inner` is in `outer`.
pub fn encloses(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// How many bytes two ranges share.
pub fn overlap(a: &Range<u32>, b: &Range<u32>) -> u32 {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// From the lowest address of two ranges to the highest.
#[inline]
pub fn hull(a: &Range<u32>, b: &Range<u32>) -> Range<u32> {
    a.start.min(b.start)..a.end.max(b.end)
}
