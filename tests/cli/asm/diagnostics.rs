//! What faulty sources are told.

use hunker_assembler::Kind;

use super::{assemble, cases};
use crate::project::Project;

#[test]
fn each_kind_of_fault_is_explained() {
    let mut all = String::new();
    for (title, flags, source) in cases(include_str!("faulty.txt")) {
        let (project, run) = assemble(flags, source.replace("<NUL>", "\0"));
        assert_eq!(run.status == 1, run.stderr.contains("error["), "{title}");
        assert_eq!(project.path("out").exists(), run.status == 0, "{title}");
        all += &format!("=== {title}\n{}", run.stderr);
    }
    for kind in Kind::ALL {
        assert!(all.contains(&format!("[{}]", kind.name())), "no case raises {kind:?}");
    }
    insta::assert_snapshot!(all);
}

#[test]
fn all_errors_come_in_one_run_and_in_order() {
    let source = " dc.w nothing\n bogus\n moveq #999,d0\n rept 50\n wrong\n endr\n";
    let lines = |flags| {
        let stderr = assemble(flags, source).1.stderr;
        stderr.split("case.s:").skip(1).map(|rest| &rest[..1]).collect::<String>()
    };
    assert_eq!(lines(""), "1235");
    assert_eq!(lines("-maxerrors=2"), "23");
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let source = " dc.b 1\n rts\n";
    assert!(assemble("", source).1.succeeds().stderr.contains("warning[auto-aligned]"));
    for flags in ["-w", "-nowarn=auto-aligned", "-nowarn=51 -wfail"] {
        assert_eq!(assemble(flags, source).1.succeeds().stderr, "", "{flags}");
    }
    assemble("-wfail", source).1.fails_with("error[auto-aligned]");
    assemble("-wfail -lax", " dc.w 1|4/2\n").1.succeeds();
}

#[test]
fn editors_get_json_with_the_chain_and_a_fix() {
    let project = Project::new()
        .with("a.s", "WIDTH = 1\n include b.i\n")
        .with("b.i", "m macro\n dc.w WIDHT\n endm\n m\n");
    let run = project.hunker("asm --message-format json a.s").fails_with("undefined-symbol");
    let json: serde_json::Value = serde_json::from_str(&run.stderr).unwrap();
    insta::assert_snapshot!(format!("{json:#}"));
}

#[test]
fn latin_1_lines_are_shown_with_the_right_column() {
    let (_, run) = assemble("", b"; gr\xfc\xdf\n dc.b \"\xe4\",oops\n");
    let stderr = run.fails_with("case.s:2:11").stderr;
    assert!(stderr.contains("dc.b \"ä\",oops\n  │           ^^^^"), "{stderr}");
}
