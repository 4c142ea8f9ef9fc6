//! Relocating a program to the addresses where it will run.

use crate::{Executable, Hunk, Origin, Relocation};

/// A relocation that a loader cannot apply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("hunk {hunk} cannot be loaded: its {} relocation at ${:x} cannot be applied", .relocation.kind, .relocation.offset)]
pub struct LoadError {
    /// The index of the hunk.
    pub hunk: usize,
    /// The relocation.
    pub relocation: Relocation,
}

impl Executable {
    /// Each hunk's `data`, relocated for hunks whose first bytes are at `addresses`.
    /// The caller clears the memory that follows, up to the hunk's `size`.
    pub fn load(&self, addresses: &[u32]) -> Result<Vec<Vec<u8>>, LoadError> {
        let load = |(index, (hunk, &address)): (usize, (&Hunk, &u32))| {
            let mut data = hunk.data.clone();
            for &relocation in &hunk.relocations {
                apply(relocation, &mut data, address, addresses)
                    .ok_or(LoadError { hunk: index, relocation })?;
            }
            Ok(data)
        };
        self.hunks.iter().zip(addresses).enumerate().map(load).collect()
    }
}

fn apply(relocation: Relocation, data: &mut [u8], address: u32, addresses: &[u32]) -> Option<()> {
    let Relocation { kind, offset, target } = relocation;
    let origin = match kind.origin() {
        Origin::Zero => 0,
        Origin::Field => address.wrapping_add(offset),
        Origin::Base => return None,
    };
    let distance = addresses.get(target as usize)?.wrapping_sub(origin);
    kind.set(data, offset, kind.get(data, offset)?.wrapping_add_unsigned(distance))
}
