//! Notices when the bold passes go round in a circle, as they do when two instructions keep undoing each
//! other. Whole laps can then be counted rather than made.

/// How many passes have been made, and in how many of them something grew.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub passes: u32,
    pub growing: u32,
}

/// Brent's method: each pass is compared with one that is kept for twice as long as the last.
#[derive(Default)]
pub(super) struct Cycle {
    kept: Option<(Tally, Vec<i32>)>,
}

impl Cycle {
    /// The tally after as many more laps as stay within `most`. A pass leaves nothing but its `sizes`.
    pub fn skip(&mut self, now: Tally, sizes: impl Iterator<Item = i32> + Clone, most: Tally) -> Tally {
        if let Some((then, kept)) = &self.kept
            && now.growing > then.growing
            && sizes.clone().eq(kept.iter().copied())
        {
            let (passes, growing) = (now.passes - then.passes, now.growing - then.growing);
            let laps = ((most.passes - now.passes) / passes).min((most.growing - now.growing) / growing);
            return Tally { passes: now.passes + laps * passes, growing: now.growing + laps * growing };
        }
        if now.passes.is_power_of_two() && now.passes > super::FIRST_PASSES {
            self.kept = Some((now, sizes.collect()));
        }
        now
    }
}
