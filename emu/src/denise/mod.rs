//! Denise.
