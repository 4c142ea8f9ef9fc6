//! `hunker dump` and `hunker diff`.

use crate::project::{Project, Run, peer};

const PROGRAM: &str = "
start:  lea     copper,a0
.wait:  btst    #6,$bfe001
        bne.s   .wait
        move.w  d0,patch+2
patch:  move.w  #0,d1
        lea     text(pc),a1
        jsr     far
        rts
text:   dc.b    'Hello, Amiga',0,1,2
        even
        section second,code
far:    move.l  #buffer+3,d0
        dc.w    $103c,$ff01,$ffff
        rts
        section chip,data_c
copper: dc.w    $180,$fff
        dc.l    start-4,buffer+100
        ds.b    41
odd:    dc.b    1
        section space,bss
buffer: ds.b    10
end:
";

const OBJECT: &str = "
        xref    outside,small
        xdef    entry,LIMIT
LIMIT   = 12
        near    a4
entry:  jsr     outside+2
        bsr.w   outside
        bra.s   outside
        move.w  outside(pc,d0.w),d0
        move.b  #outside,d0
        move.l  small(a4),d0
        move.l  variable(a4),d0
        lea     variable(pc),a0
        dc.l    outside-*
        dc.w    outside
        section __MERGED,data
        dc.l    0
variable: dc.l  entry
";

#[track_caller]
fn assembles_back(source: &str, flags: &str, cpus: &str) -> String {
    let project = Project::new().with("in.s", source);
    project.hunker(&format!("asm {flags} {cpus} -o first in.s")).succeeds();
    let dump = project.hunker(&format!("dump {cpus} first")).succeeds().stdout;
    let project = project.with("in.s", &dump);
    project.hunker(&format!("asm {flags} -o second in.s")).succeeds();
    project.hunker("diff first second").succeeds();
    if let Some(vasm) = peer("VASM") {
        Run::of(&mut project.command(vasm, &format!("{flags} -o third in.s"))).succeeds();
        project.hunker("diff first third").succeeds();
    }
    dump
}

#[test]
fn an_executable_assembles_back() {
    insta::assert_snapshot!(assembles_back(PROGRAM, "-Fhunkexe", ""));
    assembles_back(PROGRAM, "-Fhunkexe -kick1hunks -nosym", "");
}

#[test]
fn an_object_assembles_back() {
    insta::assert_snapshot!(assembles_back(OBJECT, "-Fhunk", ""));
}

#[test]
fn later_cpus_are_recognised_on_request() {
    let source = "start:\tbfextu ([8,a0],d1.l*4,2){3:d2},d0\n\tfmove.d #0.1,fp2\n\tbra.l start\n";
    let dump = assembles_back(source, "-Fhunkexe", "-m68020 -m68881");
    assert!(
        dump.contains("bfextu  ([8.w,a0],d1.l*4,2.w){3:d2},d0") && dump.contains("bra.l   start"),
        "{dump}"
    );
}

#[test]
fn arbitrary_words_assemble_back() {
    let word = |index: u32| format!("\tdc.w ${:x}\n", index.wrapping_mul(0x9e37_79b9) >> 16);
    assembles_back(&(0..4000).map(word).collect::<String>(), "-Fhunkexe", "");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let project = Project::new().with("in.s", PROGRAM);
    project.hunker("asm -o whole in.s").succeeds();
    let cut = project.read("whole")[..50].to_vec();
    let project = project.with("cut", cut);
    project.hunker("dump cut").fails_with("`cut`");
    project.hunker("diff whole cut").fails_with("`cut`");
}

#[test]
fn diff_shows_the_cause_and_not_the_labels_that_moved() {
    let changed = PROGRAM.replace("move.w  #0,d1", "move.l  #$1234,d1").replace("data_c", "data");
    let project = Project::new().with("old.s", PROGRAM).with("new.s", changed);
    project.hunker("asm -o old old.s").succeeds();
    project.hunker("asm -o new new.s").succeeds();
    insta::assert_snapshot!(project.hunker("diff old new").fails_with("").stdout);
}

#[test]
fn diff_notices_another_encoding_of_the_same_program() {
    let project = Project::new().with("in.s", PROGRAM);
    project.hunker("asm -Fhunkexe -o short in.s").succeeds();
    project.hunker("asm -Fhunkexe -kick1hunks -o long in.s").succeeds();
    assert!(project.hunker("diff short long").fails_with("").stdout.contains("stored differently"));
}

#[test]
fn diff_points_at_the_line_where_vasm_differs() {
    let Some(vasm) = peer("VASM") else { return };
    let project = Project::new().with("same.s", PROGRAM).with("other.s", "start:\tnop\n\tasl.w d3\n");
    project.hunker(&format!("diff same.s --vasm {} -- -Fhunk -no-opt", vasm.display())).succeeds();
    let run = project.hunker(&format!("diff other.s --vasm {}", vasm.display())).fails_with("");
    assert!(run.stdout.contains("other.s:2:2: asl.w d3"), "{}", run.stdout);
}
