//! Watching the machine.
