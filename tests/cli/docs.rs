//! The README and docs/ hold to the product: what they show is run, and what they link to exists.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::{Project, repository};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "ARCHITECTURE.md", "examples/README.md"].map(repository));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The fenced blocks that are marked with this language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.path().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// Each page's commands run in order, in a folder that holds the examples as a clone does.
#[test]
fn commands_run() {
    let mut count = 0;
    for (path, page) in pages() {
        let project = Project::new();
        copy_folder(&repository("examples"), &project.path("examples"));
        for line in blocks(&page, "sh").into_iter().flat_map(str::lines) {
            let Some(arguments) = line.strip_prefix("hunker ") else { continue };
            let opens_window = arguments.starts_with("run ")
                && !arguments.contains("--frames")
                && !arguments.contains("--script");
            let run = project.hunker(&if opens_window {
                arguments.replacen("run", "run --frames 2", 1)
            } else {
                arguments.into()
            });
            assert_eq!(run.status, 0, "{}: {line}\n{}", path.display(), run.stderr);
            count += 1;
        }
    }
    assert!(count > 10);
}

/// Scenarios test the game that `hunker new` writes, or an example.
#[test]
fn sources_assemble_and_scenarios_pass() {
    let project = Project::new();
    project.hunker("new game").succeeds();
    copy_folder(&repository("examples"), &project.path("game/examples"));
    for (path, page) in pages() {
        let sources = blocks(&page, "asm").into_iter().map(|text| (text, "page.s", "asm -Fhunk game/page.s"));
        let scenarios = blocks(&page, "scenario")
            .into_iter()
            .map(|text| (text, "page.scenario", "test game/page.scenario"));
        for (text, name, command) in sources.chain(scenarios) {
            fs::write(project.path("game").join(name), text).unwrap();
            let run = project.hunker(command);
            assert_eq!(run.status, 0, "{}:\n{text}\n{}", path.display(), run.stderr);
        }
    }
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    for (path, page) in pages() {
        let prose: String =
            page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.contains("://") || path.parent().unwrap().join(target).exists(),
                "{}: {target}",
                path.display()
            );
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(name), "the README does not list {name}");
    }
}

#[test]
fn the_tables_of_commands_are_the_debuggers_own() {
    let tables = ["docs/scenarios.md", "docs/debugger.md"]
        .map(|page| fs::read_to_string(repository(page)).unwrap())
        .concat();
    let help = Project::new().with("a.s", "\trts\n").piping("debug a.s", "help").succeeds().stdout;
    let rows: Vec<&str> = help.lines().skip(2).take_while(|line| !line.is_empty()).collect();
    assert!(rows.len() > 30);
    for (usage, summary) in rows.iter().map(|row| row.split_once("  ").unwrap()) {
        let row = format!("| `{}` | {} |", usage.replace('|', "\\|"), summary.trim());
        assert!(tables.contains(&row), "the docs lack {row}");
    }
}
