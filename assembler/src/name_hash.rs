//! Quick hashes of names, for the tables of symbols, macros and directives.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::symbols::Scope;

/// The two ends of a name as numbers, the same in any case. With its length, they tell any names
/// of up to 16 characters apart.
#[inline]
pub(crate) fn fingerprint(name: &[u8]) -> [u64; 2] {
    const LOWER_CASE: u64 = u64::from_ne_bytes([b'a' ^ b'A'; 8]);
    let ends = if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        [*first, *last].map(u64::from_be_bytes)
    } else if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        [*first, *last].map(|end| u32::from_be_bytes(end).into())
    } else {
        [name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0]
    };
    ends.map(|end| end | LOWER_CASE)
}

/// The same in any case, since `opt c-` can make case stop mattering at any line.
#[inline]
pub(crate) fn hash(scope: Scope, name: &[u8]) -> u32 {
    let mut hasher = FxHasher::with_seed(scope.map_or(0, |id| id.0 as usize));
    let mut rest = name;
    loop {
        let (part, later) = rest.split_at(rest.len().min(16));
        let [first, last] = fingerprint(part);
        hasher.write_u64(first);
        // Multiplying carries bits only upwards, so the high ones are brought down.
        hasher.write_u64(last ^ first >> 32);
        hasher.write_u64(last >> 32);
        if later.is_empty() {
            return hasher.finish() as u32;
        }
        rest = later;
    }
}

/// The table takes its bucket from the low bits of a hash, and a tag from the high ones.
pub(crate) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
