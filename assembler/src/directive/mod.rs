//! The table of directives. Each family's work is in a file of its own.

mod cpu;
mod data;
pub(crate) mod files;
pub(crate) mod messages;
mod registers;
mod sections;
mod symbols;

use std::sync::LazyLock;

use hunker_hunk::Kind::{Bss, Code, Data};
use hunker_hunk::Memory;
use rustc_hash::FxHashMap;

use crate::diagnostic::Outcome;
use crate::expand::conditions::{Clause, Test};
use crate::expand::{blocks, macros};
use crate::fields::Statement;
use crate::name_hash::fingerprint;
use crate::options::Manner;
use crate::parse::Assembler;
use crate::symbols::Flags;
use Action::{Condition, Define, Do, InlineIf, MayDefine, Open};
use data::Reserve::{Filled, Omissible, Zeros};
use symbols::Offsets::{Frame, Structure};

type Handler = fn(&mut Assembler, &mut Statement) -> Outcome;

/// What a directive does, and what becomes of a label on its line.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// The label marks the place before it.
    Do(Handler),
    /// It opens a section, in which the label marks the place.
    Open(Handler),
    /// It gives the label its meaning, and is no directive without one.
    Define(Handler),
    /// It gives the label its meaning, if there is one.
    MayDefine(Handler),
    Condition(Clause),
    InlineIf,
}

/// A row of the table.
pub struct Directive {
    /// Names that mean the same, with spaces between them.
    names: &'static str,
    /// The letters that may follow its dot.
    sizes: &'static str,
    /// The manners in which it is a directive.
    known_to: &'static [Manner],
    pub(crate) action: Action,
}

const ALL: &[Manner] = &[Manner::Vasm, Manner::Devpac, Manner::PhxAss];
const PHXASS: &[Manner] = &[Manner::Vasm, Manner::PhxAss];
const VASM: &[Manner] = &[Manner::Vasm];
const ONLY_PHXASS: &[Manner] = &[Manner::PhxAss];

const fn row(names: &'static str, known_to: &'static [Manner], action: Action) -> Directive {
    sized(names, "", known_to, action)
}

const fn sized(
    names: &'static str,
    sizes: &'static str,
    known_to: &'static [Manner],
    action: Action,
) -> Directive {
    Directive { names, sizes, known_to, action }
}

const fn test(names: &'static str, known_to: &'static [Manner], test: Test) -> Directive {
    row(names, known_to, Condition(Clause::If(test)))
}

#[rustfmt::skip]
static DIRECTIVES: &[Directive] = &[
    sized("dc", "bwlqsdxp", ALL, Do(data::constants)),
    row("db dw dl", VASM, Do(data::short_constants)),
    sized("dr", "bwl", VASM, Do(data::distances)),
    sized("ds", "bwlqsdx", ALL, Do(|assembler, statement| data::reserve(assembler, statement, Zeros))),
    sized("dx", "bwlqsdx", PHXASS, Do(|assembler, statement| data::reserve(assembler, statement, Omissible))),
    sized("dcb", "bwlqsdx", ALL, Do(|assembler, statement| data::reserve(assembler, statement, Filled))),
    sized("blk", "bwlqsdx", PHXASS, Do(|assembler, statement| data::reserve(assembler, statement, Filled))),
    row("even", ALL, Do(|assembler, _| data::pad(assembler, 2, 0, 0))),
    row("odd", VASM, Do(|assembler, _| data::pad(assembler, 2, 1, 0))),
    row("cnop", ALL, Do(data::cnop)),
    row("align", VASM, Do(data::align)),

    sized("equ =", "sdxp", ALL, Define(symbols::equate)),
    sized("fequ", "sdxp", ALL, Define(symbols::equate)),
    row("set", ALL, Define(symbols::set)),
    sized("rs", "bwlqsdx", ALL, MayDefine(|assembler, statement| symbols::field(assembler, statement, Structure))),
    sized("so", "bwlqsdx", PHXASS, MayDefine(|assembler, statement| symbols::field(assembler, statement, Structure))),
    sized("fo", "bwlqsdx", PHXASS, MayDefine(|assembler, statement| symbols::field(assembler, statement, Frame))),
    row("rsreset", ALL, Do(|assembler, _| symbols::reset(assembler, Structure))),
    row("clrso", PHXASS, Do(|assembler, _| symbols::reset(assembler, Structure))),
    row("clrfo", PHXASS, Do(|assembler, _| symbols::reset(assembler, Frame))),
    row("rsset", ALL, Do(|assembler, statement| symbols::start_at(assembler, statement, Structure))),
    row("setso", PHXASS, Do(|assembler, statement| symbols::start_at(assembler, statement, Structure))),
    row("setfo", PHXASS, Do(|assembler, statement| symbols::start_at(assembler, statement, Frame))),
    row("rseven", VASM, Do(symbols::even_offset)),
    row("cargs", ALL, Do(symbols::stack_arguments)),
    row("inline", PHXASS, Do(symbols::begin_inline)),
    row("einline", PHXASS, Do(symbols::end_inline)),
    row("local", VASM, Do(symbols::new_scope)),

    row("xdef", ALL, Do(|assembler, statement| symbols::declare(assembler, statement, Flags::PROMISED))),
    row("export entry", VASM, Do(|assembler, statement| symbols::declare(assembler, statement, Flags::PROMISED))),
    row("xref", ALL, Do(|assembler, statement| symbols::declare(assembler, statement, Flags::PUBLIC))),
    row("public", PHXASS, Do(|assembler, statement| symbols::declare(assembler, statement, Flags::PUBLIC))),
    row("import global weak", VASM, Do(|assembler, statement| symbols::declare(assembler, statement, Flags::PUBLIC))),
    row("nref", PHXASS, Do(|assembler, statement| symbols::declare(assembler, statement, Flags::NEAR))),
    row("comm", VASM, Do(symbols::common)),

    row("section", ALL, Open(sections::section)),
    row("code text", ALL, Open(|assembler, _| sections::open(assembler, b"CODE", Code, Memory::ANY))),
    row("cseg", PHXASS, Open(|assembler, _| sections::open(assembler, b"CODE", Code, Memory::ANY))),
    row("code_c", ALL, Open(|assembler, _| sections::open(assembler, b"CODE_C", Code, Memory::CHIP))),
    row("code_f", ALL, Open(|assembler, _| sections::open(assembler, b"CODE_F", Code, Memory::FAST))),
    row("data", ALL, Open(|assembler, _| sections::open(assembler, b"DATA", Data, Memory::ANY))),
    row("dseg", PHXASS, Open(|assembler, _| sections::open(assembler, b"DATA", Data, Memory::ANY))),
    row("data_c", ALL, Open(|assembler, _| sections::open(assembler, b"DATA_C", Data, Memory::CHIP))),
    row("data_f", ALL, Open(|assembler, _| sections::open(assembler, b"DATA_F", Data, Memory::FAST))),
    row("bss", ALL, Open(|assembler, _| sections::open(assembler, b"BSS", Bss, Memory::ANY))),
    row("bss_c", ALL, Open(|assembler, _| sections::open(assembler, b"BSS_C", Bss, Memory::CHIP))),
    row("bss_f", ALL, Open(|assembler, _| sections::open(assembler, b"BSS_F", Bss, Memory::FAST))),
    row("offset", ALL, Do(sections::offset)),
    row("org", ALL, Do(sections::origin)),
    row("rorg", ALL, Do(data::fill_up_to)),
    row("pushsection", VASM, Do(sections::push)),
    row("popsection", VASM, Do(sections::pop)),

    row("include", ALL, Do(files::include)),
    row("incbin", ALL, Do(files::include_binary)),
    row("image", VASM, Do(files::include_binary)),
    row("incdir", ALL, Do(files::add_folders)),
    row("output", ALL, Do(files::name_output)),
    row("idnt", ALL, Do(files::name_unit)),

    row("macro", ALL, MayDefine(macros::define)),
    row("mexit", ALL, Do(macros::exit)),
    row("rept", ALL, Do(blocks::repeat)),
    row("endm endr", ALL, Do(blocks::stray_end)),
    row("rem", PHXASS, Do(blocks::remark)),
    row("erem", PHXASS, Do(blocks::stray_end)),
    row("end", ALL, Do(blocks::end)),

    test("if", PHXASS, Test::Number(|number| number != 0)),
    test("ifne", ALL, Test::Number(|number| number != 0)),
    test("ifeq", ALL, Test::Number(|number| number == 0)),
    test("ifgt", ALL, Test::Number(|number| number > 0)),
    test("ifge", ALL, Test::Number(|number| number >= 0)),
    test("iflt", ALL, Test::Number(|number| number < 0)),
    test("ifle", ALL, Test::Number(|number| number <= 0)),
    test("ifmi", VASM, Test::Number(|number| number < 0)),
    test("ifpl", VASM, Test::Number(|number| number >= 0)),
    test("ifd", ALL, Test::Defined(true)),
    test("ifnd", ALL, Test::Defined(false)),
    test("ifmacrod", VASM, Test::MacroDefined(true)),
    test("ifmacrond", VASM, Test::MacroDefined(false)),
    test("ifb", VASM, Test::Blank(true)),
    test("ifnb", VASM, Test::Blank(false)),
    test("ifc", ALL, Test::SameText(true)),
    test("ifnc", ALL, Test::SameText(false)),
    test("if1 ifp1", VASM, Test::Always(true)),
    test("if2", VASM, Test::Always(false)),
    row("elif", VASM, Condition(Clause::ElseIf)),
    row("else elseif", ALL, Condition(Clause::Else)),
    row("endif endc", ALL, Condition(Clause::End)),
    row("iif", ALL, InlineIf),

    row("machine", ALL, Do(cpu::machine)),
    row("mc68000 mc68008 mc68010 mc68020 mc68030 mc68040 mc68060 mc68851 mc68881 mc68882 cpu32 ac68080", ALL, Do(cpu::named_machine)),
    row("fpu", ALL, Do(cpu::fpu)),
    row("opt", ALL, Do(cpu::options)),
    row("optc", ONLY_PHXASS, Do(cpu::options)),
    row("equr fequr", ALL, Define(registers::name_register)),
    row("reg equrl freg fequrl", ALL, Define(registers::name_list)),
    row("near sdreg .sdreg", ALL, Do(registers::near)),
    row("far", ALL, Do(registers::far)),
    row("initnear", ALL, Do(registers::load_small_data_base)),
    row("basereg", ALL, Do(registers::begin_base)),
    row("endb", ALL, Do(registers::end_base)),

    row("echo", PHXASS, Do(messages::echo)),
    row("printt", VASM, Do(messages::print_text)),
    row("printv", VASM, Do(messages::print_value)),
    row("showoffset", PHXASS, Do(messages::show_offset)),
    row("fail", ALL, Do(messages::fail)),
    row("assert", VASM, Do(messages::assert)),
    row("list", ALL, Do(|assembler, _| messages::list(assembler, true))),
    row("nolist", ALL, Do(|assembler, _| messages::list(assembler, false))),
    row("msource", VASM, Do(messages::macro_source)),
    row("dsource", PHXASS, Do(messages::debug_source)),
    row("debug", PHXASS, Do(messages::debug_line)),
    row("ttl", ALL, MayDefine(|_, _| Ok(()))),
    row("comment page nopage plen llen spc", ALL, Do(|_, _| Ok(()))),
    row("symdebug", PHXASS, Do(|_, _| Ok(()))),
    row("vdebug", VASM, Do(|_, _| Ok(()))),
    row("load", ALL, Do(messages::no_effect)),
    row("mask2", PHXASS, Do(messages::no_effect)),
    row("auto jumperr jumpptr", VASM, Do(messages::no_effect)),
];

type Key = (u64, u64, usize);

static BY_NAME: LazyLock<FxHashMap<Key, &Directive>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::with_capacity_and_hasher(2 * DIRECTIVES.len(), Default::default());
    for row in DIRECTIVES {
        by_name.extend(row.names.split(' ').map(|name| (key(name.as_bytes()), row)));
    }
    by_name
});

#[inline]
fn key(name: &[u8]) -> Key {
    let [first, last] = fingerprint(name);
    (first, last, name.len())
}

impl Directive {
    /// Every directive's name, in lower case and without a size.
    pub fn names() -> impl Iterator<Item = &'static str> {
        DIRECTIVES.iter().flat_map(|row| row.names.split(' '))
    }

    /// A word that is no directive here may be a macro.
    #[inline]
    pub(crate) fn find(
        name: &[u8],
        size: Option<&[u8]>,
        manner: Manner,
        labelled: bool,
    ) -> Option<&'static Self> {
        let found = *BY_NAME.get(&key(name))?;
        let is_known = match found.action {
            Define(_) => labelled,
            MayDefine(_) if labelled => true,
            _ => found.known_to.contains(&manner),
        };
        (is_known && size.is_none_or(|size| found.takes(size))).then_some(found)
    }

    /// Why a directive's name was not taken for one.
    pub(crate) fn why_not(name: &[u8], size: Option<&[u8]>, manner: Manner) -> Option<String> {
        let found = BY_NAME.get(&key(name))?;
        let sizes: Vec<String> = found.sizes.chars().map(|size| format!("`.{size}`")).collect();
        Some(match manner {
            _ if size.is_some() && sizes.is_empty() => "this directive takes no size".into(),
            _ if size.is_some_and(|size| !found.takes(size)) => format!("its sizes are {}", sizes.join(", ")),
            _ if matches!(found.action, Define(_)) => {
                "this directive needs a name in the first column".into()
            }
            Manner::Vasm => "only `-phxass` has this directive".into(),
            Manner::Devpac => "`-devpac` does not have this directive".into(),
            Manner::PhxAss => "`-phxass` does not have this directive".into(),
        })
    }

    /// Whether it does something with no operands, and nobody would name a label so.
    pub(crate) fn is_telling(&self) -> bool {
        ["even", "rsreset", "clrso", "clrfo", "rseven", "mexit"].contains(&self.names)
            || self.names.contains('_')
    }

    #[inline]
    fn takes(&self, size: &[u8]) -> bool {
        matches!(size, [letter] if self.sizes.bytes().any(|size| size == letter.to_ascii_lowercase()))
    }
}
