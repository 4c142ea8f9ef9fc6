//! What must hold for any source.

use std::ffi::OsString;
use std::path::Path;

use hunker_assembler::{
    Assembly, Cause, Files, Format, ListingOptions, Manner, Options, PieceKind, SymbolValue, assemble,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn build(source: &str, options: Options) -> Assembly {
    let options = Options { debug_info: true, ..options };
    assemble("a.s".as_ref(), &options, &mut [("a.s", source), ("b.i", "shared rts\n")])
}

fn value(assembly: &Assembly, name: &str) -> SymbolValue {
    assembly.symbols.iter().find(|symbol| symbol.name == name).unwrap().value
}

#[test]
fn debug_information_leads_from_bytes_to_their_lines() {
    let source = "SIZE = 6\nm macro\n move.w #\\1,d0 ; load\n endm\nmain m SIZE\n.a include b.i\n bss\nbuffer ds.b SIZE\n";
    let assembly = build(source, Options::default());
    let text = |span| str::from_utf8(assembly.sources.text(span)).unwrap();
    let pieces: Vec<_> =
        assembly.pieces.iter().map(|it| (it.hunk, it.offset, it.length, it.kind, text(it.span))).collect();
    assert_eq!(
        pieces,
        [
            (0, 0, 4, PieceKind::Instruction, "move.w #\\1,d0"),
            (0, 4, 2, PieceKind::Instruction, "rts"),
            (1, 0, 6, PieceKind::Space, "ds.b SIZE")
        ]
    );
    let chain = |offset| {
        let links = assembly.sources.chain(assembly.piece_at(0, offset).unwrap().span);
        links.map(|(cause, span)| (cause, assembly.sources.locate(span).to_string())).collect::<Vec<_>>()
    };
    assert_eq!(chain(3), [(Cause::Macro, "a.s:5:6".into())]);
    assert_eq!(chain(4), [(Cause::Include, "a.s:6:12".into())]);
    assert_eq!(assembly.piece_at(0, 6), None);
    assert_eq!(value(&assembly, "SIZE"), SymbolValue::Number(6));
    assert_eq!(value(&assembly, "buffer"), SymbolValue::Address { hunk: 1, offset: 0 });
    assert_eq!(
        assembly.symbols.iter().find(|symbol| symbol.name == ".a").unwrap().parent.as_deref(),
        Some("main")
    );
}

#[test]
fn the_executable_in_memory_is_the_one_in_the_file() {
    let assembly = build(" rts", Options::default());
    assert_eq!(
        assembly.executable().hunks[0].data,
        hunker_hunk::read_executable(&assembly.to_bytes()).unwrap().hunks[0].data
    );
}

#[test]
fn a_section_that_runs_out_of_passes_is_settled_another_way() {
    let source: String = (0..3000).map(|number| format!(" bne l{number}\n nop\nl{number}\n")).collect();
    let assembly = build(&source, Options { most_passes: 10, ..Options::default() });
    assert_eq!(assembly.hunks[0].data, [0x66, 0x02, 0x4e, 0x71].repeat(3000));
}

#[test]
fn offset_sections_resume_and_take_no_work_for_their_bytes() {
    let source = "start rts\n rept 1000\n offset 0\n dcb.l 500000000,start\n endr\n code\n offset\nafter\n";
    assert_eq!(value(&build(source, Options::default()), "after"), SymbolValue::Number(2_000_000_000));
}

#[test]
fn lines_that_a_compiler_states_go_to_their_own_sections() {
    let source = " dsource a.c\n debug 1\n nop\n data\n debug 2\n dc.w 0\n code\n debug 3\n rts\n";
    let assembly = build(source, Options::default());
    let line = |hunk: usize, offset| assembly.hunks[hunk].source_line(offset).unwrap().1;
    assert_eq!([line(0, 0), line(1, 0), line(0, 2)], [1, 2, 3]);
}

#[test]
fn an_error_in_a_long_macro_line_points_at_its_own_code() {
    let source = format!("m macro\n dc.l {}\\2,\\1\n endm\nstart m start,1/0\n", "\\1,".repeat(10_000));
    let assembly = build(&source, Options::default());
    assert_eq!(assembly.sources.text(assembly.diagnostics[0].span.unwrap()), b"\\2");
}

/// Files in memory whose folders can be listed.
struct Folders<const N: usize>([(&'static str, &'static str); N]);

impl<const N: usize> Files for Folders<N> {
    fn read(&mut self, path: &Path) -> std::io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn names_in(&mut self, folder: &Path) -> Vec<OsString> {
        let within = self.0.iter().filter_map(|(path, _)| Path::new(path).strip_prefix(folder).ok());
        within.filter_map(|path| path.iter().next()).map(Into::into).collect()
    }
}

#[test]
fn one_name_leads_to_the_file_beside_each_includer() {
    let mut files = Folders([
        ("main.s", " include a/part.i\n include b/part.i\n"),
        ("a/part.i", " include own.i\n include COMMON.I\n"),
        ("b/part.i", " include own.i\n include COMMON.I\n"),
        ("a/own.i", " dc.b 'a'\n"),
        ("b/own.i", " dc.b 'b'\n"),
        ("common.i", " dc.b '-'\n"),
    ]);
    for (include_once, bytes) in [(false, "a-b-"), (true, "a-b")] {
        let options = Options { format: Format::Binary, include_once, ..Options::default() };
        assert_eq!(assemble("main.s".as_ref(), &options, &mut files).to_bytes(), bytes.as_bytes());
    }
}

const LABELS: &[&str] = &["", "", "", "", "a", "b:", ".c", "1$", "m", "\\1", "l\\@", "CARG", "__RS", "a\\.c"];
const OPERANDS: &[&str] = &[
    "",
    "0",
    "1",
    "3",
    "-1",
    "300",
    "$7fffffff",
    "$80000000",
    "1.5",
    "a",
    "b",
    ".c",
    "*",
    "a-b",
    "*-a",
    "a*b",
    "1/0",
    "d0",
    "a4",
    "d0-d3",
    "(a0)",
    "#a",
    "b(pc)",
    "\"é\"",
    "\"",
    "<",
    "(",
    ")",
    "b.i",
    "bss",
    "\\1",
    "\\+",
    "\\<a>",
    "\\@@",
    "\\",
    "1 + 2",
    "c-",
    "l+",
    "NARG",
];

fn line() -> impl Strategy<Value = String> {
    let others = [
        "m", "m", "macro", "endm", "dc.b", "dc.l", "ds.b", "dcb.l", "move.l", "bra", "jsr", "movem.l", "rts",
        "",
    ];
    let operation = prop_oneof![
        select(hunker_assembler::Directive::names().collect::<Vec<_>>()),
        select(others.to_vec())
    ];
    (
        select(LABELS),
        operation,
        proptest::collection::vec(select(OPERANDS), 0..3),
        select(&[",", ",", ", ", " ", ""][..]),
    )
        .prop_map(|(label, operation, operands, comma)| {
            format!("{label} {operation} {}\n", operands.join(comma))
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nonsense_gives_diagnostics_that_point_into_the_source(
        body in proptest::collection::vec(line(), 0..3),
        lines in proptest::collection::vec(line(), 0..8),
        format in select(&[Format::Executable, Format::Object, Format::Binary][..]),
        manner in select(&[Manner::Vasm, Manner::Devpac, Manner::PhxAss][..]),
        [lax, line_debug, trim_zeros] in any::<[bool; 3]>(),
    ) {
        let mut options = Options { format, lax, line_debug, trim_zeros, listing: true, most_nesting: 6, most_passes: 20, ..Options::default() };
        options.imitate(manner);
        let assembly = build(&format!("m macro\n{} endm\n{}", body.concat(), lines.concat()), options);
        for span in assembly.diagnostics.iter().filter_map(|diagnostic| diagnostic.span) {
            prop_assert!(assembly.sources.file(span).text().get(span.range()).is_some());
        }
        if !assembly.failed() {
            prop_assert!(assembly.listing(&ListingOptions::default()).starts_with(b"Sections:"));
            prop_assert!(format == Format::Binary || hunker_hunk::read(&assembly.to_bytes()).is_ok());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_branch_lands_on_its_label(blocks in proptest::collection::vec((0..12usize, 1..70usize, any::<bool>()), 12)) {
        let block = |(number, &(target, gap, aligns)): (usize, &(usize, usize, bool))| {
            format!("l{number} bne l{target}\n ds.w {gap}\n cnop 0,{}\n", if aligns { 8 } else { 2 })
        };
        let assembly = build(&blocks.iter().enumerate().map(block).collect::<String>(), Options::default());
        let offset = |number: usize| match value(&assembly, &format!("l{number}")) {
            SymbolValue::Address { offset, .. } => offset as i32,
            SymbolValue::Number(_) => unreachable!(),
        };
        for (number, &(target, ..)) in blocks.iter().enumerate() {
            let distance = match assembly.hunks[0].data[offset(number) as usize..] {
                [0x66, 0, high, low, ..] => i16::from_be_bytes([high, low]).into(),
                [0x66, short, ..] => i32::from(short as i8),
                _ => unreachable!(),
            };
            prop_assert_eq!(offset(number) + 2 + distance, offset(target));
        }
    }
}
