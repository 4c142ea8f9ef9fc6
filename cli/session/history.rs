//! Going back in time: snapshots, and the actions that lead from each to the present.
//!
//! Snapshots thin out with age, so their number grows with the logarithm of the run's length, and
//! going back costs a fraction of the distance gone.

use std::ops::Range;

use hunker_emu::observe::{Author, Pause};

use super::{Action, Point, Session, Traps};

/// Frames between the newest snapshots.
const SPACING: u64 = 4;

#[derive(Clone)]
struct Snapshot {
    session: Session,
    /// How many of the actions it has had.
    applied: usize,
}

pub struct History {
    /// Oldest first. The first one stays for good.
    snapshots: Vec<Snapshot>,
    actions: Vec<(Point, Action)>,
}

impl History {
    pub fn new(session: &Session) -> Self {
        Self { snapshots: vec![Snapshot { session: session.clone(), applied: 0 }], actions: Vec::new() }
    }

    /// Everything done on the way to the present, in order.
    pub fn actions(&self) -> &[(Point, Action)] {
        &self.actions
    }

    pub fn act(&mut self, session: &mut Session, action: Action) {
        action.apply(&mut session.machine);
        self.actions.push((session.now(), action));
    }

    /// To be called at the start of each frame.
    pub fn frame_started(&mut self, session: &Session) {
        if session.now().frame.is_multiple_of(SPACING) {
            self.keep(session, self.actions.len());
        }
    }

    /// Returns to an earlier moment, and forgets what came after it.
    pub fn rewind(&mut self, session: &mut Session, to: Point) {
        self.snapshots.truncate(self.snapshot_before(to) + 1);
        let mut cursor = self.snapshots[self.snapshots.len() - 1].clone();
        for frame in cursor.session.now().frame + 1..=to.frame {
            self.replay(&mut cursor, Point::start_of(frame), &Traps::default(), |_, _| {});
            // The next step back will start from the last of these.
            if frame.is_multiple_of(SPACING) || frame == to.frame {
                self.keep(&cursor.session, cursor.applied);
            }
        }
        self.replay(&mut cursor, to, &Traps::default(), |_, _| {});
        self.actions.truncate(cursor.applied);
        *session = cursor.session;
        session.take_output();
    }

    /// The moment `steps` instructions before `from`, or the start of the run.
    pub fn steps_before(&self, mut from: Point, mut steps: usize) -> Point {
        for frame in (0..=from.frame).rev() {
            let boundaries = self.boundaries(Point::start_of(frame), from);
            match boundaries.len().checked_sub(steps) {
                Some(index) => return boundaries.get(index).copied().unwrap_or(from),
                None => steps -= boundaries.len(),
            }
            from = boundaries.first().copied().unwrap_or(from);
        }
        from
    }

    /// The instruction boundaries from `from` up to but not including `to`.
    pub fn boundaries(&self, from: Point, to: Point) -> Vec<Point> {
        let mut cursor = self.snapshots[self.snapshot_before(from)].clone();
        self.replay(&mut cursor, from, &Traps::default(), |_, _| {});
        let mut points = vec![cursor.session.now()];
        self.replay(&mut cursor, to, &Traps::single_step(), |session, _| points.push(session.now()));
        points.pop();
        points
    }

    /// The moment just after the last write to `memory` up to `until`, and who wrote.
    pub fn last_write(&self, memory: Range<u32>, mut until: Point) -> Option<(Point, Author)> {
        let traps = Traps { writes: vec![memory], ..Traps::default() };
        self.snapshots[..=self.snapshot_before(until)].iter().rev().find_map(|snapshot| {
            let mut last = None;
            self.replay(&mut snapshot.clone(), until, &traps, |session, pause| {
                if let Some(Pause::Write { by, .. }) = pause {
                    last = Some((session.now(), by));
                }
            });
            until = snapshot.session.now();
            last
        })
    }

    /// The index of the last snapshot from which `point` can be reached.
    fn snapshot_before(&self, point: Point) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.session.now().frame <= point.frame).max(1) - 1
    }

    fn keep(&mut self, session: &Session, applied: usize) {
        let present = session.now().frame;
        self.snapshots.push(Snapshot { session: session.clone(), applied });
        for index in (1..self.snapshots.len() - 1).rev() {
            let [before, after] =
                [index - 1, index + 1].map(|index| self.snapshots[index].session.now().frame);
            if 2 * (after - before) <= present - after {
                self.snapshots.remove(index);
            }
        }
    }

    fn replay(
        &self,
        cursor: &mut Snapshot,
        to: Point,
        traps: &Traps,
        mut visit: impl FnMut(&Session, Option<Pause>),
    ) {
        let Snapshot { session, applied } = cursor;
        let stepping = Traps { every_instruction: true, ..traps.clone() };
        loop {
            let now = session.now();
            while let Some((_, action)) = self.actions.get(*applied).filter(|(at, _)| *at <= now) {
                action.apply(&mut session.machine);
                *applied += 1;
            }
            if now >= to || session.stop.is_some() {
                return;
            }
            let next = self.actions.get(*applied).map_or(to, |&(at, _)| at.min(to));
            let pause = session.advance(if next.frame == now.frame { &stepping } else { traps });
            visit(session, pause);
        }
    }
}
