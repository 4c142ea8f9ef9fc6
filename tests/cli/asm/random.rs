//! Seeded random programs, against a live vasm.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{assemble, hex, vasm_bytes};
use crate::project::peer;

const LABELS: usize = 8;

/// `L` stands for a label, `N` for a number near a boundary and `G` for a gap near a branch's reach.
const LINES: &[&str] = &[
    " bra L",
    " bne L",
    " bsr L",
    " jmp L",
    " jsr L",
    " dbf d0,L",
    " lea L,a0",
    " move.l L,d0",
    " move.w L,L",
    " move.l #L,a1",
    " move.l #N,d0",
    " add.l #N,a0",
    " move.l #LATE,d1",
    " move.l #L-L,d0",
    " move.w L-L(a0),d0",
    " ds.b G",
    " ds.b G",
    " cnop 0,4",
    " cnop 2,8",
    " dc.l L,N",
    " dc.w L-L",
    " dc.b 1,2",
    " dcb.w 2,N",
    " store N,L",
    " rept 2\n addq.l #REPTN+1,d0\n bne L\n endr",
    " ifgt N\n nop\n else\n bra L\n endc",
    "count set count+N\n dc.l count",
];

const FLAGS: &[&str] = &[
    "-Fhunkexe",
    "-Fhunkexe -kick1hunks",
    "-Fhunkexe -m68020",
    "-Fhunk -linedebug",
    "-Fhunk -devpac",
    "-Fhunk -phxass",
    "-Fbin",
    "-Fbin -no-opt",
];

fn line() -> impl Strategy<Value = String> {
    let numbers = select(&[0, 1, 8, 9, -1, 127, 128, -128, 254, 32767, 32768, -32768, 65536][..]);
    (select(LINES), [0..LABELS, 0..LABELS], numbers, 55..66u32).prop_map(|(line, mut labels, number, gap)| {
        let fill = |word: &str| match word.trim_end_matches(|next: char| !next.is_alphabetic()) {
            "L" => {
                labels.reverse();
                word.replace('L', &format!("label{}", labels[0]))
            }
            "N" => word.replace('N', &format!("({number})")),
            "G" => word.replace('G', &(2 * gap).to_string()),
            _ => word.into(),
        };
        line.split_inclusive(|letter: char| !letter.is_alphabetic()).map(fill).collect::<String>() + "\n"
    })
}

fn program() -> impl Strategy<Value = String> {
    proptest::collection::vec(proptest::collection::vec(line(), 0..4), LABELS).prop_map(|blocks| {
        let body =
            blocks.iter().enumerate().map(|(number, lines)| format!("label{number}:\n{}", lines.concat()));
        format!(
            "count set 0\nstore macro\n move.l #\\1,\\2\n endm\n{}LATE equ 100\n",
            body.collect::<String>()
        )
    })
}

#[test]
fn random_programs_give_vasms_bytes() {
    let Some(vasm) = peer("VASM") else { return };
    let config =
        Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let compared = TestRunner::new(config).run(&(program(), select(FLAGS)), |(source, flags)| {
        let (project, run) = assemble(flags, source);
        let expected = vasm_bytes(&vasm, &project, flags).ok_or(TestCaseError::reject("vasm refuses it"))?;
        prop_assert_eq!(run.status, 0, "{}", run.stderr);
        prop_assert_eq!(hex(&project.read("out")), expected);
        Ok(())
    });
    compared.unwrap();
}
