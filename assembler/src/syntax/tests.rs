use std::assert_matches;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::token::{Reading, Subject};
use super::*;
use crate::expr::{Address, Arena, Base, Error, SectionId, SymbolId, Symbols, Value};
use crate::isa::{Code, Instruction, Mnemonic, Place, Problem, Target};

const HERE: Address = Address { base: Base::Section(SectionId(0)), offset: 100 };

/// `first` and `second` are labels, `far` is one in another section, `five` is a constant, `count`
/// a register and `saved` a list. All else is external.
struct Table;

impl Names for Table {
    fn resolve(&mut self, name: &[u8]) -> Meaning {
        let symbol = |number| Meaning::Value(Expr::Symbol(SymbolId(number)));
        match name {
            b"first" => symbol(0),
            b"second" => symbol(1),
            b"far" => symbol(2),
            b"five" => Meaning::Value(Expr::Int(5)),
            b"count" => Meaning::Register(Register::Data(3)),
            b"saved" => Meaning::List(RegisterList::General(0x0103)),
            _ => symbol(name.iter().fold(3, |hash, &byte| (hash * 31 + u32::from(byte)) % 1_000_003 + 3)),
        }
    }
}

impl Symbols for Table {
    fn value(&self, symbol: SymbolId) -> Result<Value, Error> {
        Ok(Value::Address(match symbol.0 {
            0 => Address { offset: 8, ..HERE },
            1 => Address { offset: 20, ..HERE },
            2 => Address { base: Base::Section(SectionId(1)), offset: 4 },
            _ => Address { base: Base::External(symbol), offset: 0 },
        }))
    }
}

fn with_parser<T>(dialect: Dialect, job: impl FnOnce(&mut Parser) -> T) -> T {
    job(&mut Parser { arena: &mut Arena::default(), names: &mut Table, dialect, warnings: &mut Vec::new() })
}

fn value(text: &str) -> Result<Value, String> {
    with_parser(Dialect::default(), |parser| {
        let expr = parser.expression(text.as_bytes(), Domain::Int).map_err(|problem| describe(&problem))?;
        parser.arena.evaluate(expr, &Table, HERE).map_err(|error| error.to_string())
    })
}

fn describe(problem: &Problem) -> String {
    format!("{}; {}", problem.kind, problem.kind.help().unwrap_or_default())
}

/// The bytes of an instruction, with all that was said about it.
fn instruction(line: &[u8], target: &Target, dialect: Dialect) -> (Vec<u8>, Vec<Problem>) {
    let mut words = line.splitn(2, |&byte| byte == b' ');
    let mut name = words.next().unwrap().splitn(2, |&byte| byte == b'.');
    let (mnemonic, field) = (Mnemonic::find(name.next().unwrap()).unwrap(), words.next().unwrap_or_default());
    with_parser(dialect, |parser| {
        let mut code = Code::default();
        match Instruction::parse(mnemonic, name.next(), field, target, parser) {
            Ok(mut instruction) => {
                let place = Place { arena: parser.arena, symbols: &Table, here: HERE };
                let lengths = [(); 8].map(|()| instruction.length(&place, true).bytes);
                instruction.encode(&place, &mut code);
                assert_eq!(usize::from(lengths[7]), code.bytes.len());
            }
            Err(problem) => code.problems.push(problem),
        }
        code.problems.append(parser.warnings);
        (code.bytes, code.problems)
    })
}

#[test]
fn operators_bind_as_in_vasm() {
    for (text, number) in [
        ("1+2<<3", 17),
        ("(256<<6)|40/2", 0x2014),
        ("2+3*4", 14),
        ("6&3^1|8", 11),
        ("1!2", 3),
        ("3~1", 2),
        ("-7/2", -3),
        ("7//4+%101%%11", 5),
        ("-8>>1", -4),
        ("1<<32", 0),
        ("1<2", -1),
        ("1=2 || !0 && five>=5", -1),
        ("'AB'+@17", 0x4151),
        ("[1+2]*3", 9),
        ("$ffffffff/2", 0),
        ("(second-first)/2", 6),
        ("second>first", -1),
        ("**0+1-1+five", 5),
    ] {
        assert_eq!(value(text).map(Value::number), Ok(number), "{text}");
    }
    assert_eq!(value("1.5*2"), Ok(Value::Float(3.0)));
}

#[test]
fn only_a_label_plus_a_number_is_relocatable() {
    assert_eq!(value("4+first-1+2"), Ok(Value::Address(Address { offset: 13, ..HERE })));
    assert_matches!(value("far-*"), Ok(Value::Relative(Address { offset: -96, .. }, SectionId(0))));
    for text in ["first>>16", "first+second", "-first", "first-external"] {
        assert_matches!(value(text), Ok(Value::Unrelocatable(_)), "{text}");
    }
}

#[test]
fn long_and_deep_expressions_need_no_stack() {
    assert_eq!(value(&vec!["(second-first)"; 5000].join("+")), Ok(Value::Int(60_000)));
    let nested = |depth: usize| format!("{}first{}", "(1+".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(MAX_DEPTH)).map(Value::number), Ok(8 + MAX_DEPTH as i32));
    assert!(value(&nested(MAX_DEPTH + 1)).unwrap_err().contains("too deep"));
}

#[test]
fn mistakes_come_with_their_fix() {
    for (line, words) in [
        ("move.w #0x10,d0", "write `$10`"),
        ("move.w #0ffh,d0", "write `$0ff`"),
        ("move.l d0,(a7)-", "write `-(a7)`"),
        ("move.l d0,\u{2013}(sp)", "is a dash"),
        ("move.b #\u{2018}a\u{2019},d0", "typographic quote"),
        ("move.w #1/0,d0", "division by zero"),
        ("move.w (a0,d0", "never closed"),
        ("move.w (a0+2),d0", "as in `2(a0)`"),
        ("move.w d0", "write it as `move <ea>,<ea>`"),
        ("lea (a0)+,a1", "it can be (An), d(An), d(An,Xn), abs.w, abs.l, d(pc) or d(pc,Xn)"),
        ("move.b d0,a0", "it can be `.w` or `.l`"),
        ("extb.l d0", "`extb` needs a 68020 or later"),
        ("muls.l d0,d1", "`muls.l` needs a 68020 or later"),
        ("move.w (a0,d0.w*2),d0", "this addressing mode needs a 68020"),
        ("fadd fp0,fp1", "pass `-m68881`"),
        ("addq #9,d0", "is 9, but must be from 1 to 8"),
        ("bra.s *+202", "200 bytes away, 74 out of"),
        ("move.w #(256<<6)|40/2,d0", "C's order would give $4014"),
        ("move.w first+1,d0", "odd"),
        ("move.l #first>>16,d0", "at run time"),
    ] {
        let (_, problems) = instruction(line.as_bytes(), &Target::default(), Dialect::default());
        let said: Vec<String> = problems.iter().map(describe).collect();
        assert_matches!(&said[..], [only] if only.contains(words), "{line}");
    }
}

#[test]
fn harmless_mixtures_of_operators_are_not_remarked_on() {
    for line in ["move.w #(256<<6)|(40/2),d0", "move.w #$100|2+4,d0", "move.b first+1,d0", "lea first+1,a0"] {
        assert_eq!(instruction(line.as_bytes(), &Target::default(), Dialect::default()).1, [], "{line}");
    }
}

#[test]
fn a_formula_shows_both_sides_of_a_comparison() {
    let text = "pixel(d0 + 1, 2) == $ffffffff";
    let formula = Formula::parse(text).unwrap();
    let names: Vec<_> = formula.references().map(|it| (&text[it.range.clone()], it.arguments)).collect();
    assert_eq!(names, [("d0", 0), ("pixel", 2)]);
    let (_, left, right) = formula.as_binary().unwrap();
    let evaluate = |formula: &Formula| {
        formula.evaluate::<Error>(&mut |_, arguments| Ok(arguments.iter().sum::<i64>() - 2))
    };
    assert_eq!((&text[left.range()], evaluate(&left)), ("pixel(d0 + 1, 2)", Ok(-1)));
    assert_eq!((evaluate(&right), evaluate(&formula)), (Ok(0xffff_ffff), Ok(-1)));
}

/// Text that is often an operand, and often nearly one.
fn operand_text() -> impl Strategy<Value = String> {
    const VALUE: &str = r"-?([0-9]{1,11}|\$[0-9a-fA-G]{0,9}|%[012]{1,34}|[.@]?[a-z_0-9]{1,3}\$?|first|five|count|saved|sr|vbr|fp1|fp|pc)";
    const REGISTER: &str = "([adAD][0-8]|sp|SP|fp|pc|PC|count)";
    let shapes = format!(
        r"#?({VALUE}([-+*/|&]{VALUE})?|{REGISTER}|-?\({REGISTER}\)\+?|{VALUE}\({REGISTER}(,{REGISTER}(\.[bwlW])?)?\))(\.[wl])?"
    );
    proptest::string::string_regex(&shapes).unwrap()
}

fn fragments() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "d0 d7 a0 sp pc zpc za1 zd2 fp0 fpcr sr vbr tc sfc count saved first far external five * 0 1 2 8 -1 128 \
                  $8000 $80000000 $ffffffffff 1.5 1e999 'a' ' \" \\ ( ( ) ) [ ] { } , , , : # # + - / << >> | & ! ~ % = \
                  .w .l .b . @ \u{e9} (a0) -(a1) (a2)+ d0-d3 d1:d2 {1:2} (pc) ([ ])";
    let pieces: Vec<&str> = pieces.split_whitespace().chain([" "]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..9).prop_map(|pieces| pieces.concat().into_bytes())
}

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(68000),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn the_short_cut_reads_as_the_grammar_does(
        text in operand_text(),
        mnemonic in prop::sample::select(&["move", "movec", "fmove"][..]),
        dots_in_names: bool,
        lax: bool,
    ) {
        let (text, dialect) = (text.as_bytes(), Dialect { dots_in_names, lax, ..Dialect::default() });
        let operand = Subject::Operand(Mnemonic::find(mnemonic.as_bytes()));
        let by_grammar = |subject| with_parser(dialect, |parser| {
            let reading = Reading { subject, domain: Domain::Int, dialect, indirect_brackets: false };
            parser.by_grammar(text, reading).map(|parsed| parsed.plain.operand)
        });
        if let Some(quick) = with_parser(dialect, |parser| parser.quick_operand(text, operand)) {
            prop_assert_eq!(Ok(quick), by_grammar(operand));
        }
        if let Some(quick) = with_parser(dialect, |parser| parser.quick_value(text)) {
            prop_assert_eq!(Ok(quick), by_grammar(Subject::Expression).map(|operand| operand.value));
        }
    }

    #[test]
    fn any_text_gives_bytes_or_a_problem_inside_it(
        name in prop::sample::select(
            "move movem lea bra jsr dbf moveq add muls link bfins cas2 fmove fmovem fdiv pmove ptestr movec"
                .split(' ').collect::<Vec<_>>()
        ),
        size in prop::sample::select(&["", "", ".b", ".w", ".l", ".s", ".x", ".p"][..]),
        operands in prop::collection::vec(prop_oneof![fragments(), operand_text().prop_map(String::into_bytes)], 1..3),
        cpu in prop::sample::select(&["-m68000", "-m68040", "-m68851", "-phxass"][..]),
        lax: bool,
    ) {
        let mut target = Target::default();
        target.flag(cpu);
        let field = operands.join(&b',');
        let dialect = Dialect { lax, escapes: lax, ..Dialect::default() };
        let (_, problems) = instruction(&[name.as_bytes(), size.as_bytes(), b" ", &field].concat(), &target, dialect);
        for problem in problems {
            prop_assert!(!describe(&problem).is_empty());
            if let crate::isa::At::Bytes(range) = problem.at {
                prop_assert!(field.get(range).is_some());
            }
        }
        let _ = Formula::parse(&String::from_utf8_lossy(&field));
    }
}

#[test]
fn only_lax_repeats_the_faults_of_vasm() {
    let [strict, lax] = [false, true].map(|lax| Dialect { lax, escapes: true, ..Dialect::default() });
    let bytes = |line: &str, dialect| instruction(line.as_bytes(), &Target::default(), dialect).0;
    assert_eq!((bytes("asl.w d3", strict), bytes("asl.w d3", lax)), (vec![0xd6, 0x43], vec![0xd0, 0x43]));
    assert_eq!(bytes("move.l #'a\\q',d0", strict)[3..], *b"a\\q");
    assert_eq!(bytes("move.l #'a\\q',d0", lax)[3..], *b"aaq");
}
