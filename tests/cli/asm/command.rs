//! The command line, and the files that it reads and writes.

use super::{assemble, bytes, hex};
use crate::project::Project;

#[test]
fn with_no_flags_it_writes_a_kickstart_1_executable_named_after_the_source() {
    let source = "start: move.l #start,d0\n";
    let project = Project::new().with("src/game.asm", source);
    assert_eq!(project.hunker("asm src/game.asm").succeeds().stderr, "");
    assert_eq!(hex(&project.read("src/game")), bytes("-Fhunkexe -kick1hunks", source));
    project.hunker("asm -Fhunk src/game.asm").succeeds();
    assert!(project.path("a.out").exists());
}

#[test]
fn failures_leave_existing_files_as_they_were() {
    let project = Project::new()
        .with("out", "old")
        .with("bad.s", " move d0,")
        .with("good.s", " incbin data")
        .with("data", "12");
    project.hunker("asm -o out missing.s").fails_with("cannot read `missing.s`");
    project.hunker("asm -o out -L out bad.s").fails_with("bad.s:1:");
    for flags in ["-o good.s", "-o ./data", "-o out -L good.s", "-o out -depend=make -depfile data"] {
        project.hunker(&format!("asm {flags} good.s")).fails_with("error[output-is-input]");
    }
    project.hunker("asm -L out -o missing/program good.s").fails_with("cannot write `missing");
    assert_eq!(project.hunker("asm -L out -o ./out good.s").status, 2);
    assert_eq!(
        ["out", "good.s", "data"].map(|name| project.read(name)),
        [&b"old"[..], b" incbin data", b"12"]
    );
}

#[test]
fn a_source_can_name_its_output_but_not_place_it() {
    let project = Project::new().with("a.s", " output ../ram:game\n rts");
    project.hunker("asm a.s").succeeds();
    assert!(project.path("game").exists());
}

#[test]
#[cfg(unix)]
fn output_may_go_to_a_device() {
    Project::new().with("a.s", " rts").hunker("asm -o /dev/null a.s").succeeds();
}

#[test]
fn with_no_source_it_reads_standard_input() {
    let project = Project::new();
    project.piping("asm -Fbin -o out", " rts\n").succeeds();
    assert_eq!(project.read("out"), [0x4e, 0x75]);
    assert_eq!(project.hunker("asm").status, 2);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (flag, words) in [
        ("-Felf", "not `elf`"),
        ("-m68080", "`-m68080` is not supported"),
        ("-dwarf=3", "`-dwarf=3` is not supported"),
        ("-nosyms", "did you mean `-nosym`?"),
        ("-nowarn=redefined", "the name of a warning"),
        ("-maxerrors=many", "not `many`"),
        ("other.s", "two sources"),
    ] {
        let (_, run) = assemble(flag, " rts");
        assert!(run.status == 2 && run.stderr.contains(words), "{flag}: {run:?}");
    }
}

#[test]
fn dependencies_are_listed_for_make() {
    let project = Project::new()
        .with("a.s", " include \"b c.i\"\n jsr outside\n incbin d\n")
        .with("b c.i", "")
        .with("d", "");
    assert_eq!(project.hunker("asm -depend=make -o a.o a.s").succeeds().stdout, "a.o: a.s b\\ c.i d\n");
    assert!(!project.path("a.o").exists());
    project.hunker("asm -Fhunk -depend=list -depfile a.d -o a.o a.s").succeeds();
    assert_eq!(project.read("a.d"), b"a.s\nb c.i\nd\n");
    assert!(project.path("a.o").exists());
}

#[test]
fn printing_waits_for_final_values() {
    let (_, run) =
        assemble("-Fbin", " echo \"size \",last\n printt \"a\",b\n printv 65\n bra last\n nop\nlast:");
    assert_eq!(run.succeeds().stdout, format!("size 4\na\nb\n$41 65 \"...A\" %{:032b}\n", 65));
}

#[test]
fn a_listing_shows_bytes_cycles_and_symbols() {
    let source = "COUNT = 3\nUNUSED = 4\nput macro\n moveq #\\1,d0\n endm\nstart: put COUNT\n.wait dbf d0,.wait\n \
        include more.i\n nolist\n nop\n list\n data\ntext: dc.b \"a long message\",0\n ds.w 10\n";
    let project = Project::new().with("a.s", source).with("more.i", " rts ; done\n");
    project.hunker("asm -L a.lst -Lcycles a.s").succeeds();
    insta::assert_snapshot!(String::from_utf8(project.read("a.lst")).unwrap());
}
