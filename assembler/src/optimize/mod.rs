//! Peephole optimisations.
