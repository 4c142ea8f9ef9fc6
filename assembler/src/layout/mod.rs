//! Finds the size of every instruction and the address of every label.
//!
//! Several layouts can be consistent, and which one comes out depends on the way there. So this
//! takes vasm's way: pass after pass over a section, moving each label as it is reached, so that an
//! instruction sees this pass's addresses behind it and the last pass's ahead. That settles only
//! some sixty forward branches a pass, and in a very large section vasm runs out of passes. With no
//! bytes to match there, a quicker way takes over.

mod branches;
mod cycle;
mod route;

use crate::expr::Arena;
use crate::section::Section;
use crate::symbols::SymbolTable;
use branches::Branches;
use cycle::{Cycle, Tally};
use route::{Pace, Route};

/// After this many passes in which something grew, vasm changes only one instruction a pass.
const BOLD_PASSES: u32 = 200;
/// Most sections are done by then, and are spared the making of [`Branches`].
const FIRST_PASSES: u32 = 3;

/// What one pass did.
#[derive(Clone, Copy, Default)]
struct Changes {
    resized: u32,
    moved: bool,
    grew: bool,
}

impl Changes {
    #[inline]
    fn any(self) -> bool {
        self.moved || self.resized > 0
    }

    #[inline]
    fn note(&mut self, old_size: i32, new_size: i32) {
        self.resized += u32::from(new_size != old_size);
        self.grew |= new_size > old_size;
    }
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
    let (count, mut unchanged) = (sections.len(), 0);
    let mut turns = (0..count).cycle().enumerate();
    while unchanged < count
        && let Some((turn, index)) = turns.next()
    {
        let mut passes =
            Passes { route: &mut routes[index], section: &mut sections[index], symbols, arena, made: 0 };
        let settled = passes.as_vasm(most_passes) || passes.all_at_once(most_passes);
        if !settled || turn / count >= most_passes as usize {
            return Err(index);
        }
        unchanged = if passes.made > 1 { 1 } else { unchanged + 1 };
    }
    Ok(())
}

/// The passes over one section. Each method says whether it settled.
struct Passes<'a> {
    route: &'a mut Route,
    section: &'a mut Section,
    symbols: &'a mut SymbolTable,
    arena: &'a Arena,
    made: u32,
}

impl Passes<'_> {
    fn pass(&mut self, pace: Pace) -> Changes {
        self.route.pass(self.section, self.symbols, self.arena, pace)
    }

    fn as_vasm(&mut self, most: u32) -> bool {
        let (mut tally, mut last) = (Tally::default(), Changes { moved: true, ..Changes::default() });
        let limit = Tally { passes: most.saturating_sub(1), growing: BOLD_PASSES };
        let (mut branches, mut cycle) = (None, Cycle::default());
        while last.any() && tally.growing < limit.growing && tally.passes < limit.passes {
            if tally.passes == FIRST_PASSES {
                branches = Branches::of(self.route, self.section);
            }
            last = branches.as_mut().map_or_else(|| self.pass(Pace::Bold), Branches::pass);
            tally = Tally { passes: tally.passes + 1, growing: tally.growing + u32::from(last.grew) };
            if branches.is_none() {
                let sizes = self.route.steps.iter().map(|step| self.section.items[step.item as usize].size);
                tally = cycle.skip(tally, sizes, limit);
            }
        }
        self.made = tally.passes;
        if let Some(branches) = branches {
            branches.store(self.section);
            self.pass(Pace::LabelsOnly);
        }
        // With more changes to make than passes left, vasm cannot finish.
        let has_time = last.any() && self.pass(Pace::Rehearsal).resized < most.saturating_sub(self.made);
        while has_time && last.any() && self.made + 1 < most {
            last = self.pass(Pace::Careful);
            self.made += 1;
        }
        !last.any()
    }

    /// Every instruction sees the same addresses, so a few passes do for any size of section.
    fn all_at_once(&mut self, most: u32) -> bool {
        (1..most).any(|_| {
            self.made += 1;
            self.pass(Pace::LabelsOnly);
            !self.pass(Pace::AllAtOnce).any()
        })
    }
}
