//! The call stack, inferred from the stack pointer, so that it survives `addq #4,sp` and the like.

use super::Step;

/// Runaway recursion is followed no deeper.
const DEEPEST: usize = 1024;

/// A subroutine or handler that has not returned yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The instruction that called it, or that was interrupted.
    pub site: u32,
    /// Its first instruction.
    pub routine: u32,
    /// The colour clock at which that instruction began.
    pub started: u64,
    /// It handles an interrupt.
    pub interrupt: bool,
    /// Where its return address is.
    sp: u32,
    supervisor: bool,
    /// A hash of the sites that led here, back to the nearest interrupt.
    path: u32,
    /// How many interrupts are being handled, this one included.
    interrupts: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CallStack(Vec<Call>);

impl CallStack {
    pub fn calls(&self) -> &[Call] {
        &self.0
    }

    /// Tells apart the ways in which one routine is reached.
    pub fn path(&self) -> u32 {
        self.0.last().map_or(0, |call| call.path)
    }

    pub fn interrupts(&self) -> u16 {
        self.0.last().map_or(0, |call| call.interrupts)
    }

    /// Follows a step that moved the stack pointer.
    #[inline]
    pub fn follow(&mut self, before: &Step, after: &Step, exception: Option<u8>) {
        let is_call = before.is_bsr() || before.is_jsr();
        if exception.is_none() && !is_call {
            while self.0.pop_if(|call| call.has_returned(after)).is_some() {}
        } else if self.0.len() < DEEPEST {
            let interrupt = matches!(exception, Some(24..=31));
            let path = if interrupt { after.pc } else { self.path().wrapping_mul(0x9e37_79b1) ^ before.pc };
            self.0.push(Call {
                site: before.pc,
                routine: after.pc,
                started: after.now,
                interrupt,
                sp: after.sp,
                supervisor: after.supervisor,
                path,
                interrupts: self.interrupts() + u16::from(interrupt),
            });
        }
    }
}

impl Call {
    fn has_returned(&self, step: &Step) -> bool {
        if self.supervisor == step.supervisor { step.sp > self.sp } else { self.supervisor }
    }
}
