//! The findings module.
