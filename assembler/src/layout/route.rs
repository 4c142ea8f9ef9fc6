//! One pass over a section, which visits only its labels and the items whose size may still change.

use super::Changes;
use crate::expr::{Arena, Expr};
use crate::section::{Content, Count, Section, padding};
use crate::symbols::{SymbolTable, Values};

/// An instruction that changes more often than this after the bold passes no longer shrinks.
const MOST_CHANGES: u8 = 5;

/// Which instructions a pass may resize.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// All, and what follows each moves at once.
    Bold,
    /// The first that wants to, unless something has changed before it.
    Careful,
    /// All, but nothing moves until the next pass.
    AllAtOnce,
    LabelsOnly,
    /// None, but those that want to change are counted.
    Rehearsal,
}

pub(super) struct Step {
    /// The bytes since the last step, which no pass can change.
    pub gap: i32,
    pub item: u32,
    changes: u8,
}

/// The steps through one section, and the bytes after the last.
pub(super) struct Route {
    pub steps: Vec<Step>,
    tail: i32,
}

impl Route {
    pub fn through(section: &Section) -> Self {
        let (mut steps, mut gap, mut known) = (Vec::new(), 0i32, 0);
        for (index, item) in section.items.iter().enumerate() {
            gap = gap.wrapping_add((item.after - known) as i32);
            known = item.after;
            let is_fixed = match &item.content {
                Content::Datum { .. } | Content::Mark(_) => true,
                Content::Space(space) => matches!(space.count, Count::Units(Expr::Int(_))),
                _ => false,
            };
            if is_fixed {
                gap = gap.wrapping_add(item.size);
            } else {
                steps.push(Step { gap: std::mem::take(&mut gap), item: index as u32, changes: 0 });
            }
        }
        Self { steps, tail: gap.wrapping_add(section.bytes.len() as i32 - known as i32) }
    }

    pub fn pass(
        &mut self,
        section: &mut Section,
        symbols: &mut SymbolTable,
        arena: &Arena,
        pace: Pace,
    ) -> Changes {
        let mut counter = section.start();
        let mut changes = Changes::default();
        // The bytes of steps that were just dropped, which join the next gap.
        let mut dropped = 0i32;
        self.steps.retain_mut(|step| {
            counter.advance(step.gap);
            step.gap = step.gap.wrapping_add(std::mem::take(&mut dropped));
            let item = &mut section.items[step.item as usize];
            let may_resize = match pace {
                Pace::Bold | Pace::AllAtOnce => true,
                Pace::Careful => !changes.any(),
                Pace::LabelsOnly | Pace::Rehearsal => false,
            };
            let (mut size, mut settled) = (item.size, false);
            match &item.content {
                Content::Label(label) => changes.moved |= symbols.place(*label, counter.here),
                Content::Relocate(address) => counter.relocate(*address),
                Content::Align { multiple, .. } => {
                    size = padding(counter.here.offset, *multiple);
                    item.size = size;
                }
                Content::Space(space) if may_resize || pace == Pace::Careful => {
                    size = space.measure(&counter, &Values::new(symbols, arena))
                }
                Content::Instruction(index) if pace == Pace::Rehearsal => {
                    let mut copy = section.instructions[*index as usize].instruction.clone();
                    changes.note(
                        size,
                        copy.length(&Values::new(symbols, arena).place(counter.here), false).bytes.into(),
                    );
                }
                Content::Instruction(index) if may_resize => {
                    let values = Values::new(symbols, arena);
                    let instruction = &mut section.instructions[*index as usize].instruction;
                    let length = instruction.length(&values.place(counter.here), step.changes > MOST_CHANGES);
                    (size, settled) = (length.bytes.into(), length.settled);
                }
                _ => {}
            }
            changes.note(item.size, size);
            step.changes = step.changes.saturating_add(u8::from(size != item.size && pace != Pace::Bold));
            counter.advance(if pace == Pace::AllAtOnce { item.size } else { size });
            item.size = size;
            if settled {
                dropped = step.gap.wrapping_add(size);
            }
            !settled
        });
        counter.advance(self.tail);
        self.tail = self.tail.wrapping_add(dropped);
        section.counter = counter;
        changes
    }
}
