//! `wild-access`: where the CPU writes, runs and keeps its stack.

use std::ops::Range;

use super::log::Log;
use crate::memory::{ADDRESS_MASK, ROM};
use crate::observe::context::Context;
use crate::observe::layout::FIRST_VECTOR;
use crate::observe::{Check, Contents, Fault, Finding, Step};
use crate::registers::CUSTOM;

/// Memory that is nobody's and yet there to be written: the CIAs and the custom chips.
const COMMON: [Range<u32>; 2] = [0xbf_d000..0xbf_f000, CUSTOM..CUSTOM + 0x200];

/// The vectors of the exceptions that an Amiga can have lie below this.
const LAST_VECTOR: u32 = 0xc0;
const VECTOR_TABLE: Range<u32> = FIRST_VECTOR..0x400;

#[derive(Clone, Debug, Default)]
pub(super) struct Access {
    /// The areas written most recently.
    writable: [Range<u32>; 4],
    /// The buffers that the user's and the supervisor's stack pointers are in.
    stacks: [Range<u32>; 2],
}

impl Access {
    pub fn forget_areas(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub fn wrote(&mut self, context: &Context, log: &mut Log, address: u32, now: u64) {
        if !self.writable.iter().any(|area| area.contains(&address)) {
            self.wrote_elsewhere(context, log, address, now);
        }
    }

    #[inline(never)]
    fn wrote_elsewhere(&mut self, context: &Context, log: &mut Log, target: u32, now: u64) {
        let Context { layout, cpu, .. } = context;
        if VECTOR_TABLE.contains(&target) && sets_vector(cpu.opcode, target) {
            return;
        }
        let may_be_owned = (VECTOR_TABLE.end..ROM.start).contains(&target);
        let owned = layout.area(target).map(|area| &area.memory).filter(|_| may_be_owned);
        if let Some(area) = owned.or_else(|| COMMON.iter().find(|area| area.contains(&target))) {
            self.writable.rotate_right(1);
            self.writable[0] = area.start.max(VECTOR_TABLE.end)..area.end;
            return;
        }
        // `clr.l 0` gives replayers a silent sample and sprites an empty one.
        let clears_zero = target < 4 && cpu.opcode & 0xff3e == 0x4238;
        // The overflow itself is the finding, however much is pushed after it.
        let stack = &self.stacks[usize::from(cpu.supervisor)];
        let overflows = target < stack.start && target.abs_diff(cpu.sp) <= 64;
        if !clears_zero && !overflows && !log.has(Check::WildAccess, cpu.pc) && context.runs_program() {
            let buffer = layout.nearest(target).map(|buffer| buffer.memory);
            log.report(Finding::by(context, Fault::WildWrite { target, buffer }, context.cpu_author(), now));
        }
    }

    /// The CPU goes on outside `area`, in which it was running.
    pub fn left_area(context: &Context, log: &mut Log, area: &Range<u32>, next: &Step) {
        if !area.is_empty() && context.layout.area(next.pc).is_none() {
            // The longest instruction has ten bytes.
            let ran_off = next.pc >= area.end && next.pc <= context.cpu.pc + 10;
            let fault = Fault::WildJump { target: next.pc, ran_off };
            log.report(Finding::by(context, fault, context.cpu_author(), context.cpu.now));
        }
    }

    #[inline]
    pub fn stack_moved(&mut self, context: &Context, log: &mut Log, next: &Step) {
        let stack = &self.stacks[usize::from(next.supervisor)];
        if !(stack.start..=stack.end).contains(&next.sp) {
            self.left_stack(context, log, next);
        }
    }

    #[inline(never)]
    fn left_stack(&mut self, context: &Context, log: &mut Log, next: &Step) {
        let (before, sp) = (&context.cpu, next.sp & ADDRESS_MASK);
        let stack = &mut self.stacks[usize::from(next.supervisor)];
        // `movea` or `lea` with a7 as the destination, other than `lea n(a7),a7`; or `exg`.
        let loads_sp = matches!(before.opcode & 0xffc0, 0x2e40 | 0x3e40 | 0x4fc0) && before.opcode != 0x4fef
            || before.opcode & 0xf1f7 == 0xc147;
        let pushed = before.supervisor == next.supervisor && sp < before.sp && !loads_sp;
        if !pushed || stack.end == 0 {
            let buffer = context.layout.buffer(sp.saturating_sub(1));
            *stack =
                buffer.filter(|buffer| buffer.contents != Contents::Code).map_or(0..0, |stack| stack.reach());
        } else if sp < stack.start && before.sp >= stack.start {
            let fault = Fault::StackOverflow { stack: stack.clone() };
            log.report(Finding::by(context, fault, context.cpu_author(), before.now));
        }
    }
}

/// Vectors are set as long words, or copied as a table. Anything else down there has lost its base.
fn sets_vector(opcode: u16, target: u32) -> bool {
    let (is_long, mode) = match opcode >> 12 {
        size @ 1..=3 => (size == 2, opcode >> 6 & 7),
        _ => (opcode & 0x80 != 0, opcode >> 3 & 7),
    };
    let is_movem = opcode & 0xff80 == 0x4880;
    // `(an)+` and `-(an)`.
    matches!(mode, 3 | 4) || is_movem || is_long && target < LAST_VECTOR
}
