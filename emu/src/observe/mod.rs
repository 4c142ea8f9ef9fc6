//! Watching the machine without changing it.
//!
//! The machine reports [events](Observer) to one [`Watcher`], which always follows the call stack and
//! holds whatever else was asked for: the checks, breakpoints, coverage, a profile. It knows the
//! program only as a [`Layout`] of addresses, and its [`Finding`]s are addresses too.

mod blit;
mod calls;
mod checks;
mod clock;
mod context;
mod coverage;
mod events;
mod finding;
mod layout;
mod profile;
mod step;
mod stopwatch;
mod watcher;

pub use calls::Call;
pub use checks::FRAMES_TO_BE_SURE;
pub use clock::{CYCLES_PER_LINE, Moment};
pub use coverage::Coverage;
pub use events::{Blit, Observer, SlotOwner, Writer};
pub use finding::{Author, Check, Dma, Fault, Finding};
pub use layout::{Area, Buffer, Contents, Layout, Use};
pub use profile::{Cost, Overrun, Profile, RoutineCost, SlotMap};
pub use step::Step;
pub use stopwatch::Timing;
pub use watcher::{Pause, Watcher};
