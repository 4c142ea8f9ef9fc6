//! The coverage module.
