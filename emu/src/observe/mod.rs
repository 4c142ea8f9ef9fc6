//! Watching the machine: checks, call stack, breakpoints, profile and coverage.

mod events;
mod watcher;

pub use events::{Blit, Observer, SlotOwner, Step, Writer};
pub use watcher::Watcher;
