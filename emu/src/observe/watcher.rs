//! The one observer that holds all the others.

use super::Observer;

/// Everything that can watch a run.
#[derive(Clone, Default)]
pub struct Watcher {}

impl Observer for Watcher {}
