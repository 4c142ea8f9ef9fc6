//! The two 8520 CIAs.
