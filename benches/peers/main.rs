//! Times whole `hunker` processes beside vasm, vlink and vAmiga, and prints Markdown tables.
//!
//! `cargo bench --bench peers -- --help` lists the peers and inputs. A row that lacks one is skipped
//! by name. The exit status is 1 if a process fails or two outputs differ.

mod emulation;
mod growth;
mod inputs;
mod job;
mod row;
mod toolchain;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use inputs::Inputs;
use row::{Row, Trouble};

fn main() -> io::Result<ExitCode> {
    let inputs = Inputs::parse();
    let mut out = io::stdout();
    let mut notes = Vec::new();
    let mut failed = false;

    let beside_peers = toolchain::rows().into_iter().chain(emulation::rows()).collect();
    for (heading, rows) in [(row::PEER_HEADING, beside_peers), (row::GROWTH_HEADING, growth::rows())] {
        let chosen: Vec<&Row> = rows.iter().filter(|row| inputs.wants(&row.name)).collect();
        if chosen.is_empty() {
            continue;
        }
        writeln!(out, "{heading}")?;
        for row in chosen {
            match row.run(&inputs) {
                Ok(line) => writeln!(out, "{line}")?,
                Err(trouble) => {
                    failed |= !matches!(trouble, Trouble::Missing(_));
                    notes.push(format!("- `{}` {trouble}", row.name));
                }
            }
        }
        writeln!(out)?;
    }
    for note in notes {
        writeln!(out, "{note}")?;
    }
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
