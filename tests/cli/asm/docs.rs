//! The reference pages list what the tables in the code hold.

use hunker_assembler::isa::PROBLEMS;
use hunker_assembler::{Directive, Kind};

use crate::project::{Project, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository("docs").join(name)).unwrap()
}

#[test]
fn every_directive_is_described() {
    let page = page("directives.md");
    let first_cells = page.lines().filter_map(|row| row.strip_prefix("| ")?.split(" | ").next());
    let words: Vec<&str> = first_cells.flat_map(|cell| cell.split(['`', ' ', '['])).collect();
    let missing: Vec<&str> = Directive::names().filter(|name| !words.contains(name)).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn every_diagnostic_is_described() {
    let page = page("diagnostics.md").replace("\\|", "|");
    let kinds = Kind::ALL.iter().map(|kind| (kind.name(), kind.summary()));
    for (name, summary) in kinds.chain(PROBLEMS.iter().map(|&(name, _, summary)| (name, summary))) {
        assert!(page.contains(&format!("| `{name}` | {summary} |")), "| `{name}` | {summary} |");
    }
}

#[test]
fn every_flag_is_described() {
    let page = page("assembler.md");
    let help = Project::new().hunker("asm --help").succeeds().stdout;
    let flags: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  ")).collect();
    assert!(flags.len() > 50);
    for (flag, words) in flags {
        assert!(
            page.contains(&format!("| `{flag}` | {} |", words.trim())),
            "| `{flag}` | {} |",
            words.trim()
        );
    }
}
