//! Tests that run the `hunker` binary as a user would.

mod adf;
mod asm;
mod checks;
mod debugger;
mod docs;
mod dump;
mod examples;
mod install;
mod link;
mod machine;
mod os;
mod profile;
mod project;
mod run;
mod scenarios;
mod window;
