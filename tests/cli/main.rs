//! Tests that run the `hunker` binary as a user would.

mod adf;
mod asm;
mod checks;
mod dump;
mod examples;
mod link;
mod machine;
mod os;
mod profile;
mod project;
