//! Finds the size of every instruction and the address of every label.
//!
//! Several layouts can be consistent, and which one comes out depends on the way there. So this
//! takes vasm's way: pass after pass over a section, moving each label as it is reached, so that an
//! instruction sees this pass's addresses behind it and the last pass's ahead. Only labels and items
//! whose size may still change take part.

use crate::expr::{Arena, Expr};
use crate::section::{Content, Count, Section};
use crate::symbols::{SymbolTable, Values};

/// After this many passes in which something grew, each pass changes only one instruction.
const BOLD_PASSES: u32 = 200;
/// An instruction that changes more often than this in those careful passes no longer shrinks.
const MOST_CHANGES: u8 = 5;

/// An item that takes part in the passes.
struct Step {
    /// The bytes since the last step, which no pass can change.
    gap: i32,
    item: u32,
    changes: u8,
}

/// The steps through one section, and the bytes after the last.
struct Route {
    steps: Vec<Step>,
    tail: i32,
}

#[derive(Default)]
struct Changes {
    any: bool,
    growth: bool,
}

/// Lays all sections out. The error is the index of a section that does not settle.
pub(crate) fn settle(
    sections: &mut [Section],
    symbols: &mut SymbolTable,
    arena: &Arena,
    most_passes: u32,
) -> Result<(), usize> {
    let mut routes: Vec<Route> = sections.iter().map(Route::through).collect();
    // A size may depend on another section's labels, so all must be seen to hold after any change.
    let mut unchanged = 0;
    let mut turns = (0..sections.len()).cycle().enumerate();
    while unchanged < sections.len()
        && let Some((turn, index)) = turns.next()
    {
        let passes = routes[index].settle(&mut sections[index], symbols, arena, most_passes);
        let passes = passes.filter(|_| turn / sections.len() < most_passes as usize).ok_or(index)?;
        unchanged = if passes > 1 { 1 } else { unchanged + 1 };
    }
    Ok(())
}

impl Route {
    fn through(section: &Section) -> Self {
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

    /// How many passes it took until one changed nothing.
    fn settle(
        &mut self,
        section: &mut Section,
        symbols: &mut SymbolTable,
        arena: &Arena,
        most: u32,
    ) -> Option<u32> {
        let mut bold_passes = BOLD_PASSES;
        (1..most).find(|&pass| {
            let careful = pass > bold_passes;
            let changes = self.pass(section, symbols, arena, careful);
            bold_passes += u32::from(!careful && !changes.growth);
            !changes.any
        })
    }

    fn pass(
        &mut self,
        section: &mut Section,
        symbols: &mut SymbolTable,
        arena: &Arena,
        careful: bool,
    ) -> Changes {
        let mut counter = section.start();
        let mut changes = Changes::default();
        let mut dropped = 0i32;
        self.steps.retain_mut(|step| {
            counter.advance(step.gap);
            step.gap = step.gap.wrapping_add(std::mem::take(&mut dropped));
            let item = &mut section.items[step.item as usize];
            let mut settled = false;
            let size = match &item.content {
                Content::Label(label) => {
                    changes.any |= symbols.place(*label, counter.here);
                    0
                }
                Content::Relocate(address) => {
                    counter.relocate(*address);
                    0
                }
                Content::Align { multiple, .. } => {
                    item.size = counter.padding_to(*multiple);
                    item.size
                }
                Content::Space(space) => space.measure(&counter, &Values::new(symbols, arena)),
                Content::Instruction(index) if !(careful && changes.any) => {
                    let values = Values::new(symbols, arena);
                    let instruction = &mut section.instructions[*index as usize].instruction;
                    let length = instruction.length(&values.place(counter.here), step.changes > MOST_CHANGES);
                    settled = length.settled;
                    length.bytes.into()
                }
                _ => item.size,
            };
            if size != item.size {
                changes.any = true;
                changes.growth |= size > item.size;
                step.changes = step.changes.saturating_add(careful.into());
                item.size = size;
            }
            counter.advance(size);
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
