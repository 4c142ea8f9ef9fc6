//! The example games: their scenarios pass, can fail, and their bytes are the peers' bytes.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::project::{Project, Run, peer, repository};

fn files() -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(repository("examples")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.is_file())
}

fn with_extension(extension: &str) -> impl Iterator<Item = PathBuf> {
    files().filter(move |path| path.extension().is_some_and(|found| found == extension))
}

fn relative(path: &Path) -> &str {
    path.strip_prefix(repository("examples")).unwrap().to_str().unwrap()
}

/// A copy of `examples`, so that nothing is written among the originals.
fn examples() -> Project {
    files().fold(Project::new(), |project, path| project.with(relative(&path), fs::read(&path).unwrap()))
}

#[test]
fn every_scenario_passes() {
    examples().hunker("test").succeeds();
}

#[test]
fn nothing_is_excused_from_the_checks() {
    for path in ["scenario", "asm", "i"].into_iter().flat_map(with_extension) {
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.split(|c: char| !c.is_alphabetic()).all(|word| word != "allow"), "{}", path.display());
    }
}

#[test]
fn breaking_a_rule_fails_its_scenario() {
    let project = examples();
    for (file, rule, broken, scenario) in [
        ("signal/03-joystick/glide.i", "bhi.s   .done", "bgt.s   .done", "signal/03-joystick/glide"),
        ("signal/05-hops/hop.i", "joy_pressed", "joy_held", "signal/05-hops/hop"),
        ("signal/08-collision/touch.i", "ble.s   .clear", "blt.s   .clear", "signal/08-collision/edges"),
        ("signal/08-collision/touch.i", "ble.s   .thing", "blt.s   .thing", "signal/08-collision/edges"),
        ("signal/10-homes/homes.i", "bne.s   .refuse", "nop", "signal/10-homes/slots"),
        ("meteor/meteor.asm", "bge.s   no_contact", "bgt.s   no_contact", "meteor/heights"),
        ("pong/ball.asm", "subq.w  #1,angle", "addq.w  #1,angle", "pong/angles"),
    ] {
        let whole = String::from_utf8(project.read(file)).unwrap();
        assert!(whole.contains(rule), "no `{rule}` in {file}");
        fs::write(project.path(file), whole.replacen(rule, broken, 1)).unwrap();
        project.hunker(&format!("test {scenario}.scenario")).fails_with("expect");
        fs::write(project.path(file), whole).unwrap();
    }
}

#[test]
fn vasm_gives_the_same_bytes() {
    let Some(vasm) = peer("VASM") else { return };
    let project = examples();
    for source in with_extension("asm") {
        let source = relative(&source);
        let format = if source.starts_with("pong") { "-Fhunk" } else { "-Fhunkexe" };
        let arguments = format!("-quiet {format} -kick1hunks '{source}' -o");
        assert_eq!(project.hunker(&format!("asm {arguments} ours")).succeeds().stderr, "");
        Run::of(&mut project.command(&vasm, &format!("{arguments} theirs"))).succeeds();
        assert!(project.read("ours") == project.read("theirs"), "{source} differs");
    }
}

#[test]
fn vlink_joins_pong_into_the_same_bytes() {
    let Some(vlink) = peer("VLINK") else { return };
    let project = examples();
    let objects = ["main", "ball", "paddles", "court", "machine"].map(|part| {
        project.hunker(&format!("asm -Fhunk -kick1hunks -linedebug pong/{part}.asm -o {part}.o")).succeeds();
        format!("{part}.o")
    });
    let arguments = format!("-bamigahunk {} -o", objects.join(" "));
    project.hunker(&format!("link {arguments} ours")).succeeds();
    Run::of(&mut project.command(vlink, &format!("{arguments} theirs"))).succeeds();
    assert!(project.read("ours") == project.read("theirs"));
}
