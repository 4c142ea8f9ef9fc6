//! Keeps each finding once.

use std::mem::discriminant;

use rustc_hash::FxHashMap;

use crate::observe::context::Context;
use crate::observe::{Author, Check, Dma, Fault, Finding};

/// The display is often wrong for a frame or two while a program sets it up. That is no fault.
pub(super) const LASTING_FRAMES: u8 = 3;
/// With three screen buffers, a fault in one of them shows in every third frame.
const LONGEST_PAUSE: u8 = 3;
/// How many frames the checks may need to be sure of a fault that they have seen.
pub const FRAMES_TO_BE_SURE: u8 = (LASTING_FRAMES - 1) * LONGEST_PAUSE + 1;
/// A program that has crashed finds new ways to be wrong for ever.
const MOST_OF_A_CHECK: usize = 100;

#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    pub findings: Vec<Finding>,
    seen: FxHashMap<(Check, Subject), Seen>,
    counts: [usize; Check::ALL.len()],
}

/// Findings of one check about the same subject are one fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Instruction(u32),
    Memory(u32),
    Register(u16),
    Sprites,
}

#[derive(Clone, Debug)]
enum Seen {
    Suspected { first: Finding, last_frame: u64, frames: u8 },
    Reported,
}

impl Finding {
    /// Blames `address`, with no call chain.
    pub(super) fn new(context: &Context, fault: Fault, address: u32, now: u64) -> Self {
        let at = context.clock.moment(now);
        Self { check: fault.check(), fault, address, related: None, at, calls: Vec::new() }
    }

    /// Blames an instruction that is running now.
    pub(super) fn by(context: &Context, fault: Fault, author: Author, now: u64) -> Self {
        let calls = if matches!(author, Author::Cpu { .. }) { context.calls.calls() } else { &[] };
        Self { calls: calls.to_vec(), ..Self::new(context, fault, author.address(), now) }
    }

    pub(super) fn related_to(self, related: u32) -> Self {
        Self { related: Some(related).filter(|&related| related != self.address), ..self }
    }

    fn subject(&self) -> Subject {
        match &self.fault {
            Fault::Overrun { dma: Dma::Plane(_), buffer, .. } => {
                Subject::Memory(buffer.as_ref().map_or(0, |buffer| buffer.start))
            }
            Fault::NotReloaded { dma: Dma::Plane(_), .. } => Subject::Register(crate::registers::BPL1PTH),
            Fault::NotReloaded { .. } | Fault::InvisibleSprite { .. } => Subject::Sprites,
            Fault::Overrun { dma: Dma::Sprite(_), buffer: None, .. } => Subject::Sprites,
            Fault::Endless { start, .. } => Subject::Memory(*start),
            Fault::NotChip { area, .. } => Subject::Memory(area.memory.start),
            Fault::Unset { registers } => Subject::Register(registers.first().copied().unwrap_or(0)),
            _ => Subject::Instruction(self.address),
        }
    }
}

impl Log {
    /// Whether a finding about this instruction would be dropped, so that building it can be spared.
    pub fn has(&self, check: Check, instruction: u32) -> bool {
        self.is_full(check) || self.seen.contains_key(&(check, Subject::Instruction(instruction)))
    }

    /// Returns whether the finding is new.
    pub fn report(&mut self, finding: Finding) -> bool {
        self.add(finding, 1)
    }

    /// Reports a fault of the display once it has lasted, as it was first seen.
    pub fn suspect(&mut self, finding: Finding) -> bool {
        // A pointer that is half set still lies in chip RAM.
        let frames = if finding.check == Check::NotChip { 1 } else { LASTING_FRAMES };
        self.add(finding, frames)
    }

    /// Reports what has been suspected in this many frames, for a display that cannot last any longer.
    pub fn convict(&mut self, least_frames: u8) {
        let lasted = |seen: &Seen| match seen {
            Seen::Suspected { first, frames, .. } if *frames >= least_frames => Some(first.clone()),
            _ => None,
        };
        let mut findings: Vec<Finding> = self.seen.values().filter_map(lasted).collect();
        findings.sort_by_key(|finding| (finding.at, finding.address));
        findings.into_iter().for_each(|finding| _ = self.report(finding));
    }

    fn is_full(&self, check: Check) -> bool {
        self.counts[check as usize] >= MOST_OF_A_CHECK
    }

    fn add(&mut self, finding: Finding, frames_needed: u8) -> bool {
        let (check, frame) = (finding.check, finding.at.frame);
        if self.is_full(check) {
            return false;
        }
        let seen = self.seen.entry((check, finding.subject()));
        let seen =
            seen.or_insert_with(|| Seen::Suspected { first: finding.clone(), last_frame: frame, frames: 1 });
        let Seen::Suspected { first, last_frame, frames } = seen else { return false };
        // What was seen while the display was being set up may have nothing to do with this.
        let is_another = discriminant(&first.fault) != discriminant(&finding.fault);
        if frame > *last_frame + u64::from(if is_another { 0 } else { LONGEST_PAUSE }) {
            *first = finding;
        } else if matches!(finding.fault, Fault::Unset { .. }) {
            first.fault = finding.fault;
        }
        *frames += u8::from(frame > *last_frame);
        *last_frame = frame.max(*last_frame);
        if *frames < frames_needed {
            return false;
        }
        self.findings.push(first.clone());
        self.counts[check as usize] += 1;
        *seen = Seen::Reported;
        true
    }
}
