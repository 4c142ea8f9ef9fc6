//! Paula.
