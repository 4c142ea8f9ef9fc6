//! Sources as people save, paste and type them.

use super::{assemble, bytes, hex};
use crate::project::Project;

const CLEAN: &str = "start:\n\tmove.w\td0,d1\t; copy\n\tdc.w\t1,2\n\trts\n";

#[test]
fn line_ends_case_and_byte_order_marks_change_nothing() {
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(order).collect();
    let variants: [Vec<u8>; 10] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', " \t\n").into(),
        CLEAN.trim_end().into(),
        CLEAN.to_uppercase().into(),
        CLEAN.replace('\t', "\u{a0}").into(),
        format!("{CLEAN}\x1a\0\0").into(),
        format!("\u{feff}{CLEAN}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        assert_eq!(bytes("-Fbin", &variant), "3200000100024e75", "{}", variant.escape_ascii());
    }
}

#[test]
fn strings_keep_their_bytes() {
    assert_eq!(bytes("-Fbin", b"\xa0dc.b \"\xe4\xa0\" ; gr\xfc\xdf\n"), "e4a0");
    assert_eq!(bytes("-Fbin", " dc.b \"à\u{a0}\"\n"), "c3a0c2a0");
}

#[test]
fn blanks_are_allowed_where_nothing_else_makes_sense() {
    for (typed, tight) in [
        (" move.w d0, d1 copy it", " move.w d0,d1"),
        (" move.w #1 + 2,d0", " move.w #3,d0"),
        (" move.w 2(a0, d0.w), -(sp)", " move.w 2(a0,d0.w),-(sp)"),
        (" dc.w (1 + 2), 4+ 1", " dc.w 3,5"),
        ("X = (2 * 3)\n if (X = 6)\n dc.w X\n endc", " dc.w 6"),
        ("m macro\n dc.w \\1\n endm\n m (1 + 2)", " dc.w 3"),
        (" rts;done", " rts"),
    ] {
        assert_eq!(bytes("-Fbin", typed), bytes("-Fbin", tight), "{typed}");
    }
}

#[test]
fn a_blank_that_would_drop_part_of_the_operands_is_refused() {
    for source in [
        " dc.w 320 / 8",
        "X equ 3 * 4\nY equ X+1\n dc.w Y",
        " dc.w X\nX equ 3\t+\t4",
        " dc.b 1,2 ,3",
        " dc.b 'ab' ,0",
        "a dc.w b - a the length\nb",
        " move.w d0,4 + 2",
        " movem.l (sp)+,d0 - d3",
        " if 1 = 2\n endc",
        "m macro\n dc.w \\1\n endm\n m 1 + 2",
    ] {
        assemble("-Fbin", source).1.fails_with("error[dropped-operand]");
        assemble("-Fbin -lax", source).1.succeeds();
    }
}

#[test]
fn comments_and_labels_that_only_look_like_code_are_left_alone() {
    for source in [
        " dc.w 1\t* 3",
        " dc.w 1 - the first",
        " moveq #0,d1 * 3",
        " dc.w 1 ***",
        "rts\n bra rts",
        "nop:",
        "UNUSED equ 3 + 4\nALSO equ UNUSED+1",
        "m macro\n\\1 = 1\n endm\n m a\n m b * a",
        "main nop\n bra *\n bra main",
        "end\nclr",
    ] {
        assert_eq!(assemble("-Fbin", source).1.succeeds().stderr, "", "{source}");
    }
}

#[test]
fn includes_are_found_as_on_an_amiga() {
    for name in ["inc/Custom.i", "inc\\Custom.i", "INC/custom.I", "inc:Custom.i", "work:inc/custom.i"] {
        let project = Project::new()
            .with("my é/inc/Custom.i", " dc.w 7")
            .with("my é/a.s", format!(" include \"{name}\""));
        project.hunker("asm -Fbin -o out 'my é/a.s'").succeeds();
        assert_eq!(hex(&project.read("out")), "0007", "{name}");
    }
}

#[test]
fn includes_are_searched_in_vasms_order() {
    let project = Project::new().with("src/a.s", " incdir late\n include x.i\n include y.i\n incbin z,1,2\n");
    let project = project.with("x.i", " dc.b 1").with("src/x.i", " dc.b 9").with("late/y.i", " dc.b 9");
    let project = project.with("src/early/y.i", " dc.b 2").with("late/z", [9, 3, 4, 9]);
    project.hunker("asm -Fbin -Iearly -o out src/a.s").succeeds();
    assert_eq!(project.read("out"), [1, 2, 3, 4]);
}

#[test]
fn runaway_sources_meet_a_limit() {
    for source in [
        " include case.s",
        "m macro\n m\n endm\n m",
        "m macro\n m \\1\\1\n endm\n m a",
        " rept 1000000000\n nop\n endr",
        " rept 1000\n rept 1000000000\n\n endr\n endr",
        " ds.l $40000001",
        " org 0\n nop\n org $7ffffff0\n nop",
    ] {
        let (project, run) = assemble("-Fbin", source);
        assert!(run.fails_with("error[limit]").stderr.contains("case.s:"), "{source}");
        assert!(!project.path("out").exists());
    }
}

#[test]
fn a_long_chain_of_equates_needs_no_deep_stack() {
    let chain: String = (0..20_000).map(|n| format!("e{n} = e{0}+e{0}-e{0}+1\n", n + 1)).collect();
    assert_eq!(bytes("-Fbin", format!(" dc.w e0\n{chain}e20000 = 0\n")), "4e20");
}

#[test]
fn ds_may_ask_for_the_zeros_that_it_gets() {
    for zero in ["0", "00", "$0", "$0000", "%00000000"] {
        assert_eq!(bytes("-Fbin", format!(" ds.b 2,{zero} ; clear\n")), "0000", "{zero}");
    }
    for other in ["$", "$01", "0+1"] {
        assemble("-Fbin", format!(" ds.b 2,{other}\n")).1.fails_with("write `dcb`");
    }
}
