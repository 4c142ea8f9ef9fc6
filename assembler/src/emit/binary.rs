//! Raw binaries: every section at its address, with zeros between them.

use hunker_hunk::Hunk;

use crate::diagnostic::{Kind, Outcome};
use crate::limits;
use crate::section::Section;

/// Refuses sections that overlap, or that lie too far apart.
pub(super) fn check(sections: &[Section]) -> Outcome {
    let start = |section: &Section| u64::from(section.start().here.offset as u32);
    let end = |section: &Section| start(section) + u64::from(section.size());
    let mut sorted: Vec<&Section> = sections.iter().filter(|section| section.takes_room()).collect();
    sorted.sort_by_key(|section| start(section));
    let first = sorted.first().map_or(0, |section| start(section));
    if let Some(far) = sorted.iter().find(|section| end(section) - first > limits::PROGRAM_BYTES.into()) {
        let message = format_args!(
            "the file would reach from ${first:x} to ${:x}, past the limit of {} bytes",
            end(far),
            limits::PROGRAM_BYTES
        );
        return Kind::Limit.at(far.span, message).fail();
    }
    sorted.retain(|section| section.size() > 0);
    match sorted.array_windows().find(|[low, high]| end(low) > start(high)) {
        None => Ok(()),
        Some([low, high]) => Kind::Section
            .at(
                high.span,
                format_args!("in a raw binary, this section would overlap another at ${:x}", start(high)),
            )
            .related(low.span, format_args!("this one reaches from ${:x} to ${:x}", start(low), end(low)))
            .help("use one section, or write an object file and link it with `-brawbin1`")
            .fail(),
    }
}

pub(crate) fn join(hunks: &[Hunk], addresses: &[u32]) -> Vec<u8> {
    let first = addresses.iter().copied().min().unwrap_or(0);
    let mut bytes = Vec::new();
    for (hunk, address) in hunks.iter().zip(addresses) {
        let start = (address - first) as usize;
        bytes.resize(bytes.len().max(start + hunk.size as usize), 0);
        bytes[start..][..hunk.data.len()].copy_from_slice(&hunk.data);
    }
    bytes
}
