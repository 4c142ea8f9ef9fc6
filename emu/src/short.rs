//! Copies and comparisons of a line's few dozen bytes, which cost less than a call to `memcpy` or
//! `memcmp` does: from `N` to twice `N` bytes are two blocks of `N` that overlap.

/// Copies between slices of one length.
#[inline(always)]
pub fn copy<const N: usize>(to: &mut [u8], from: &[u8]) {
    match (from.len() == to.len()).then(|| ends::<N>(from)).flatten() {
        Some((first, last)) => {
            to[..N].copy_from_slice(first);
            to[from.len() - N..].copy_from_slice(last);
        }
        None => to.copy_from_slice(from),
    }
}

#[inline(always)]
pub fn are_equal<const N: usize>(one: &[u8], other: &[u8]) -> bool {
    match ends::<N>(one).zip(ends::<N>(other)) {
        Some((ends, other_ends)) => one.len() == other.len() && ends == other_ends,
        None => one == other,
    }
}

#[inline(always)]
fn ends<const N: usize>(bytes: &[u8]) -> Option<(&[u8; N], &[u8; N])> {
    bytes.first_chunk().zip(bytes.last_chunk()).filter(|_| bytes.len() <= 2 * N)
}
