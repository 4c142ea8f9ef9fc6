//! `hunker link`.

mod random;

use hunker_hunk::{Executable, read_executable};

use crate::project::{Project, repository};

/// Assembles `a.s`, `b.s` and so on. A `|` starts a new line.
fn objects(sources: &[&str]) -> Project {
    sources.iter().zip('a'..).fold(Project::new(), |project, (source, name)| {
        let project = project.with(&format!("{name}.s"), source.replace('|', "\n") + "\n");
        project.hunker(&format!("asm -Fhunk -linedebug -noabspath -o {name}.o {name}.s")).succeeds();
        project
    })
}

fn link(project: &Project, arguments: &str) -> Executable {
    project.hunker(&format!("link {arguments}")).succeeds();
    read_executable(&project.read("a.out")).unwrap()
}

const CALLER: &str = " nop| bsr draw| rts";
const CALLEE: &str = " xdef draw| nop|draw: rts";

#[test]
fn sections_of_one_name_join_and_keep_their_source_lines() {
    let program = link(&objects(&[CALLER, CALLEE]), "a.o b.o");
    assert_eq!(program.hunks[0].data, b"\x4e\x71\x61\x00\x00\x06\x4e\x75\x4e\x71\x4e\x75");
    assert_eq!(program.hunks[0].source_line(10), Some((&"b.s".into(), 3)));
}

#[test]
fn a_library_gives_only_what_is_used_and_a_list_names_files() {
    let project = objects(&[CALLER, CALLEE, " xdef spare|spare: rts"]);
    let library = [project.read("c.o"), project.read("b.o")].concat();
    let project = project
        .with("libs/gfx.lib", &library)
        .with("my gfx.lib", library)
        .with("list", "a.o\r\n\"my gfx.lib\"\r\n");
    for arguments in ["a.o -Llibs -lgfx", "-F list"] {
        assert_eq!(link(&project, arguments).hunks[0].size, 12);
    }
    assert_eq!(link(&project, "-F list -u spare").hunks[0].size, 16);
    project.hunker("link a.o -lnone").fails_with("none.lib");
}

#[test]
fn a_common_symbol_is_one_block_even_in_a_library() {
    let project = objects(&[" dc.l pool,draw| comm pool,4", " xdef draw|draw: dc.l pool| comm pool,40"]);
    let library = project.read("b.o");
    assert_eq!(link(&project.with("b.lib", library), "a.o b.lib").hunks[1].size, 40);
}

#[test]
fn errors_show_the_source() {
    let far = " xdef draw| ds.b 40000|draw: rts";
    let elsewhere = " xdef draw| section other,code|draw: rts";
    let cases: [(&[&str], &str); 7] = [
        (&[CALLER, " xdef _Draw|_Draw: rts"], ""),
        (&[CALLER, "draw: rts"], ""),
        (&[CALLEE, CALLEE], ""),
        (&[CALLER, far], ""),
        (&[CALLER, elsewhere], ""),
        (&[CALLER, CALLEE], "-e draw"),
        (&[CALLER, CALLEE], "-e darw"),
    ];
    let shown = cases.map(|(sources, flags)| {
        let project = objects(sources).with("a.out", "old");
        let run = project.hunker(&format!("link a.o b.o {flags}")).fails_with("error[");
        assert_eq!(project.read("a.out"), b"old");
        run.stderr
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn small_data_reaches_past_32k() {
    let program = link(&objects(&[" near a4| tst.w far(a4)| data| ds.b 40000|far: dc.w 1"]), "a.o");
    assert_eq!(program.hunks[0].data[2..], (40_000u16 - 0x7ffe).to_be_bytes());
}

#[test]
fn small_data_that_no_one_hunk_can_hold_is_refused() {
    let source = " near a4| tst.w x(a4)| tst.w y(a4)| section c,data_c|x: dc.w 1| section f,data_f|y: dc.w 1";
    objects(&[source]).hunker("link a.o").fails_with("small data");
}

#[test]
fn scripts_fail_at_their_line() {
    let cases = [
        ("SECTIONS {\n t : { *(CODE) LONG(1) } }", "script:2"),
        ("MEMORY { m : o = 0, l = 2 } SECTIONS { t : { *(CODE) } > m }", "overflows region `m` by 2 bytes"),
        ("SECTIONS { t : { *(CODE) } u 0 : { *(DATA) } }", "overlap"),
        ("SECTIONS { t : { x = 1 / 0; } }", "divides by zero"),
        (&format!("x = {}", "(".repeat(100_000)), "at most 200 terms"),
    ];
    for (script, words) in cases {
        objects(&[" rts| data| dc.w 1"])
            .with("script", script)
            .hunker("link -brawbin1 -T script a.o")
            .fails_with(words);
    }
}

#[test]
fn a_section_left_out_of_a_binary_is_told() {
    let project = objects(&[" rts| section tiles,data| dc.w 1"]);
    assert!(project.hunker("link -brawbin1 a.o").succeeds().stderr.contains("`tiles` of a.o is left out"));
    assert_eq!(project.hunker("link -brawbin1 -nowarn=64 a.o").succeeds().stderr, "");
    project.hunker("link -brawbin1 -wfail a.o").fails_with("-wfail");
}

#[test]
fn the_map_gives_addresses() {
    let run = objects(&[CALLER, CALLEE]).hunker("link -brawbin1 -Ttext 0x1000 -M a.o b.o").succeeds();
    assert!(run.stdout.contains("  0x0000100a draw: global reloc, size 0\n"), "{}", run.stdout);
}

#[test]
fn bad_inputs_are_named_and_nothing_is_overwritten() {
    let project = objects(&[CALLEE]);
    let object = project.read("a.o");
    let project = project.with("cut.o", &object[..30]);
    project
        .hunker("link cut.o")
        .fails_with("`cut.o`: the file is truncated: at byte 30, in the contents of hunk 0");
    project.hunker("link a.s").fails_with("not an AmigaDOS");
    project.hunker("link a.o -o a.o").fails_with("would overwrite");
    project.hunker("link a.o -Ma.o").fails_with("would overwrite");
    assert_eq!(project.read("a.o"), object);
}

#[test]
fn other_flags_are_refused_by_name() {
    for flag in ["-Bdynamic", "-baseoff", "-osec", "-shared", "-q", "-b elf32m68k", "-R add", "-Ttext 12z"] {
        let run = Project::new().hunker(&format!("link a.o {flag}"));
        assert!(run.status == 2 && flag.split(' ').all(|word| run.stderr.contains(word)), "{run:?}");
    }
}

#[test]
fn the_manual_lists_every_flag() {
    let manual = std::fs::read_to_string(repository("docs/linker.md")).unwrap();
    for line in
        Project::new().hunker("link -h").succeeds().stdout.lines().filter(|line| line.starts_with("  -"))
    {
        let (usage, help) = line.trim().split_once("  ").unwrap();
        assert!(manual.contains(&format!("| `{usage}` | {} |", help.trim())), "{line}");
    }
}
