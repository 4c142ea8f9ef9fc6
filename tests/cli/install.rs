//! `hunker new`, `links`, `completions` and `man`.

use crate::project::{Project, Run};

#[test]
fn a_new_game_passes_its_own_test_and_is_never_overwritten() {
    let project = Project::new();
    project.hunker("new 'my game'").succeeds();
    project.hunker("test 'my game'").succeeds();
    assert!(project.path("my game/.github/workflows/test.yml").is_file());
    let project = project.with("my game/game.asm", "mine");
    project.hunker("new 'my game'").fails_with("cannot create");
    assert_eq!(project.read("my game/game.asm"), b"mine");
}

#[test]
fn the_links_assemble_and_link() {
    let project = Project::new().with("a.s", "\trts\n");
    project.hunker("links bin").succeeds();
    project.hunker("links bin").succeeds();
    Run::of(&mut project.command(project.path("bin/vasmm68k_mot"), "-Fhunk -o a.o a.s")).succeeds();
    Run::of(&mut project.command(project.path("bin/vlink"), "-bamigahunk -o a a.o")).succeeds();
    assert!(hunker_hunk::read_executable(&project.read("a")).is_ok());
}

#[test]
fn links_leave_a_real_vasm_alone() {
    let name = format!("bin/vlink{}", std::env::consts::EXE_SUFFIX);
    let project = Project::new().with(&name, "real");
    project.hunker("links bin").fails_with("another file has that name");
    assert_eq!(project.read(&name), b"real");
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let project = Project::new();
    assert!(project.hunker("completions bash").succeeds().stdout.contains("--hashes"));
    assert!(project.hunker("man").succeeds().stdout.contains(".TH hunker 1"));
    project.hunker("man pages").succeeds();
    assert!(String::from_utf8(project.read("pages/hunker-test.1")).unwrap().contains("junit"));
}
