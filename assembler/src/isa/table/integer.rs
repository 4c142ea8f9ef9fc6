//! The integer instructions of user programs.

use super::*;
use crate::isa::Cpus;
use crate::isa::form::{Family, form};
use crate::isa::register::RegisterList;

#[rustfmt::skip]
const CONDITIONS: Family = &[
    ("t", 0), ("f", 1), ("hi", 2), ("ls", 3), ("cc", 4), ("cs", 5), ("ne", 6), ("eq", 7), ("vc", 8), ("vs", 9),
    ("pl", 10), ("mi", 11), ("ge", 12), ("lt", 13), ("gt", 14), ("le", 15), ("hs", 4), ("lo", 5),
];
const TESTS: Family = CONDITIONS.split_at(2).1;
const ALWAYS: Family = &[("ra", 0), ("sr", 1)];
const SHIFTS: Family = &[("as", 0), ("ls", 1), ("rox", 2), ("ro", 3)];
const BIT_CHANGES: Family = &[("chg", 1), ("clr", 2), ("set", 3)];
const SIGNS: Family = &[("u", 0), ("s", 1)];

const MOVE: Sizes = &[(Size::Word, 3), (Size::Byte, 1), (Size::Long, 2)];
const MOVEA: Sizes = &[(Size::Word, 3), (Size::Long, 2)];
const CAS: Sizes = &[(Size::Word, 2), (Size::Byte, 1), (Size::Long, 3)];

const QUICK: Slot = Slot::Number(1, 8);
const BYTE: Slot = Slot::Number(0, 255);
const DISPLACED: Slot = Slot::Ea(Modes::DISPLACED);
const TESTED: Slot = Slot::Ea(MEMORY.but(Modes::IMMEDIATE));
const LIST: Slot = Slot::List(RegisterList::General(0xffff));
const PUSHED_LIST: Slot = Slot::ReversedList(RegisterList::General(0xffff));
const DN_PAIR: Slot = Slot::Pair(Modes::DATA);
const DN_TWICE: Slot = Slot::Twice(Modes::DATA);
const FIELD: Slot = Slot::BitField;
const READ_FIELD: Slot = Slot::Ea(CONTROL.and(Modes::DATA));
const WRITE_FIELD: Slot = Slot::Ea(CONTROL_ALTERABLE.and(Modes::DATA));
const UP_020: Cpus = Cpus::FROM_68020;

#[rustfmt::skip]
pub(super) static FORMS: &[Form] = &[
    form("move",       MOVE,    &[ANY, WRITE_DATA],         "00ss bbbB BBAA Aaaa"),
    form("movea move", MOVEA,   &[ANY, AN],                 "00ss bbb0 01AA Aaaa"),
    form("movea",      MOVE,    &[ANY, WRITE_DATA],         "00ss bbbB BBAA Aaaa").meaning("move"),
    form("moveq",      L,       &[Slot::Number(-128, 255), DN], "0111 bbb0 aaaa aaaa"),
    form("movem",      WL,      &[PUSHED_LIST, PRE],        "0100 1000 1s10 0bbb aaaa aaaa aaaa aaaa"),
    form("movem",      WL,      &[LIST, WRITE_CONTROL],     "0100 1000 1sBB Bbbb aaaa aaaa aaaa aaaa"),
    form("movem",      WL,      &[RESTORE_FROM, LIST],      "0100 1100 1sAA Aaaa bbbb bbbb bbbb bbbb"),
    form("movep",      WL,      &[DISPLACED, DN],           "0000 bbb1 0s00 1aaa"),
    form("movep",      WL,      &[DN, DISPLACED],           "0000 aaa1 1s00 1bbb"),
    form("lea",        L,       &[READ_CONTROL, AN],        "0100 bbb1 11AA Aaaa"),
    form("pea",        L,       &[READ_CONTROL],            "0100 1000 01AA Aaaa"),
    form("exg",        L,       &[DN, DN],                  "1100 aaa1 0100 0bbb"),
    form("exg",        L,       &[AN, AN],                  "1100 aaa1 0100 1bbb"),
    form("exg",        L,       &[DN, AN],                  "1100 aaa1 1000 1bbb"),
    form("exg",        L,       &[AN, DN],                  "1100 bbb1 1000 1aaa"),
    form("swap",       W,       &[DN],                      "0100 1000 0100 0aaa"),
    form("link",       W,       &[AN, IMMEDIATE],           "0100 1110 0101 0aaa"),
    form("link",       L,       &[AN, IMMEDIATE],           "0100 1000 0000 1aaa").on(UP_020),
    form("unlk",       UNSIZED, &[AN],                      "0100 1110 0101 1aaa"),

    form("add",        BWL,     &[ANY, DN],                 "1101 bbb0 ssAA Aaaa"),
    form("add",        BWL,     &[DN, WRITE_MEMORY],        "1101 aaa1 ssBB Bbbb"),
    form("adda add",   WL,      &[ANY, AN],                 "1101 bbbs 11AA Aaaa"),
    form("addi add",   BWL,     &[IMMEDIATE, WRITE_DATA],   "0000 0110 ssBB Bbbb"),
    form("addq",       BWL,     &[QUICK, ALTERABLE],        "0101 aaa0 ssBB Bbbb"),
    form("addx",       BWL,     &[DN, DN],                  "1101 bbb1 ss00 0aaa"),
    form("addx",       BWL,     &[PRE, PRE],                "1101 bbb1 ss00 1aaa"),
    form("sub",        BWL,     &[ANY, DN],                 "1001 bbb0 ssAA Aaaa"),
    form("sub",        BWL,     &[DN, WRITE_MEMORY],        "1001 aaa1 ssBB Bbbb"),
    form("suba sub",   WL,      &[ANY, AN],                 "1001 bbbs 11AA Aaaa"),
    form("subi sub",   BWL,     &[IMMEDIATE, WRITE_DATA],   "0000 0100 ssBB Bbbb"),
    form("subq",       BWL,     &[QUICK, ALTERABLE],        "0101 aaa1 ssBB Bbbb"),
    form("subx",       BWL,     &[DN, DN],                  "1001 bbb1 ss00 0aaa"),
    form("subx",       BWL,     &[PRE, PRE],                "1001 bbb1 ss00 1aaa"),
    form("cmp",        BWL,     &[ANY, DN],                 "1011 bbb0 ssAA Aaaa"),
    form("cmpa cmp",   WL,      &[ANY, AN],                 "1011 bbbs 11AA Aaaa"),
    form("cmpi cmp",   BWL,     &[IMMEDIATE, WRITE_DATA],   "0000 1100 ssBB Bbbb"),
    form("cmpi cmp",   BWL,     &[IMMEDIATE, Slot::Ea(PC_RELATIVE)], "0000 1100 ssBB Bbbb").on(UP_020),
    form("cmpm cmp",   BWL,     &[POST, POST],              "1011 bbb1 ss00 1aaa"),
    form("tst",        BWL,     &[ANY],                     "0100 1010 ssAA Aaaa").on(UP_020),
    form("tst",        BWL,     &[WRITE_DATA],              "0100 1010 ssAA Aaaa"),
    form("clr",        BWL,     &[WRITE_DATA],              "0100 0010 ssAA Aaaa"),
    form("neg",        BWL,     &[WRITE_DATA],              "0100 0100 ssAA Aaaa"),
    form("negx",       BWL,     &[WRITE_DATA],              "0100 0000 ssAA Aaaa"),
    form("ext",        WL,      &[DN],                      "0100 1000 1s00 0aaa"),
    form("extb",       L,       &[DN],                      "0100 1001 1100 0aaa").on(UP_020),
    form("mul*",       W,       &[READ_DATA, DN],           "1100 bbbk 11AA Aaaa").of(SIGNS),
    form("mul*",       L,       &[READ_DATA, DN_TWICE],     "0100 1100 00AA Aaaa 0bbb k000 0000 0BBB").of(SIGNS).on(UP_020),
    form("mul*",       L,       &[READ_DATA, DN_PAIR],      "0100 1100 00AA Aaaa 0BBB k100 0000 0bbb").of(SIGNS).on(UP_020),
    form("div*",       W,       &[READ_DATA, DN],           "1000 bbbk 11AA Aaaa").of(SIGNS),
    form("div*",       L,       &[READ_DATA, DN_TWICE],     "0100 1100 01AA Aaaa 0bbb k000 0000 0BBB").of(SIGNS).on(UP_020),
    form("div*",       L,       &[READ_DATA, DN_PAIR],      "0100 1100 01AA Aaaa 0BBB k100 0000 0bbb").of(SIGNS).on(UP_020),
    form("div*l",      L,       &[READ_DATA, DN_PAIR],      "0100 1100 01AA Aaaa 0BBB k000 0000 0bbb").of(SIGNS).on(UP_020),
    form("div*l",      L,       &[READ_DATA, DN_TWICE],     "0100 1100 01AA Aaaa 0bbb k000 0000 0BBB").of(SIGNS).on(UP_020).meaning("divs.l or divu.l"),

    form("abcd",       B,       &[DN, DN],                  "1100 bbb1 0000 0aaa"),
    form("abcd",       B,       &[PRE, PRE],                "1100 bbb1 0000 1aaa"),
    form("sbcd",       B,       &[DN, DN],                  "1000 bbb1 0000 0aaa"),
    form("sbcd",       B,       &[PRE, PRE],                "1000 bbb1 0000 1aaa"),
    form("nbcd",       B,       &[WRITE_DATA],              "0100 1000 00AA Aaaa"),
    form("pack",       UNSIZED, &[DN, DN, WORD],            "1000 bbb1 0100 0aaa cccc cccc cccc cccc").on(UP_020),
    form("pack",       UNSIZED, &[PRE, PRE, WORD],          "1000 bbb1 0100 1aaa cccc cccc cccc cccc").on(UP_020),
    form("unpk",       UNSIZED, &[DN, DN, WORD],            "1000 bbb1 1000 0aaa cccc cccc cccc cccc").on(UP_020),
    form("unpk",       UNSIZED, &[PRE, PRE, WORD],          "1000 bbb1 1000 1aaa cccc cccc cccc cccc").on(UP_020),

    form("and",        BWL,     &[READ_DATA, DN],           "1100 bbb0 ssAA Aaaa"),
    form("and",        BWL,     &[DN, WRITE_MEMORY],        "1100 aaa1 ssBB Bbbb"),
    form("andi and",   BWL,     &[IMMEDIATE, WRITE_DATA],   "0000 0010 ssBB Bbbb"),
    form("or",         BWL,     &[READ_DATA, DN],           "1000 bbb0 ssAA Aaaa"),
    form("or",         BWL,     &[DN, WRITE_MEMORY],        "1000 aaa1 ssBB Bbbb"),
    form("ori or",     BWL,     &[IMMEDIATE, WRITE_DATA],   "0000 0000 ssBB Bbbb"),
    form("eor",        BWL,     &[DN, WRITE_DATA],          "1011 aaa1 ssBB Bbbb"),
    form("eori eor",   BWL,     &[IMMEDIATE, WRITE_DATA],   "0000 1010 ssBB Bbbb"),
    form("not",        BWL,     &[WRITE_DATA],              "0100 0110 ssAA Aaaa"),

    form("*l",         BWL,     &[QUICK, DN],               "1110 aaa1 ss0k kbbb").of(SHIFTS),
    form("*l",         BWL,     &[DN, DN],                  "1110 aaa1 ss1k kbbb").of(SHIFTS),
    form("*l",         BWL,     &[DN],                      "1110 0011 ss0k kaaa").of(SHIFTS),
    form("*l",         W,       &[WRITE_MEMORY],            "1110 0kk1 11AA Aaaa").of(SHIFTS),
    form("*r",         BWL,     &[QUICK, DN],               "1110 aaa0 ss0k kbbb").of(SHIFTS),
    form("*r",         BWL,     &[DN, DN],                  "1110 aaa0 ss1k kbbb").of(SHIFTS),
    form("*r",         BWL,     &[DN],                      "1110 0010 ss0k kaaa").of(SHIFTS),
    form("*r",         W,       &[WRITE_MEMORY],            "1110 0kk0 11AA Aaaa").of(SHIFTS),

    form("btst",       L,       &[DN, DN],                  "0000 aaa1 0000 0bbb"),
    form("btst",       B,       &[DN, READ_MEMORY],         "0000 aaa1 00BB Bbbb"),
    form("btst",       L,       &[BYTE, DN],                "0000 1000 0000 0bbb 0000 0000 aaaa aaaa"),
    form("btst",       B,       &[BYTE, TESTED],            "0000 1000 00BB Bbbb 0000 0000 aaaa aaaa"),
    form("b*",         L,       &[DN, DN],                  "0000 aaa1 kk00 0bbb").of(BIT_CHANGES),
    form("b*",         B,       &[DN, WRITE_MEMORY],        "0000 aaa1 kkBB Bbbb").of(BIT_CHANGES),
    form("b*",         L,       &[BYTE, DN],                "0000 1000 kk00 0bbb 0000 0000 aaaa aaaa").of(BIT_CHANGES),
    form("b*",         B,       &[BYTE, WRITE_MEMORY],      "0000 1000 kkBB Bbbb 0000 0000 aaaa aaaa").of(BIT_CHANGES),
    form("bftst",      UNSIZED, &[READ_FIELD, FIELD],       "1110 1000 11AA Aaaa 0000 bbbb bbBB BBBB").on(UP_020),
    form("bf*",        UNSIZED, &[WRITE_FIELD, FIELD],      "1110 1kk0 11AA Aaaa 0000 bbbb bbBB BBBB").of(BIT_CHANGES).on(UP_020),
    form("bfext*",     UNSIZED, &[READ_FIELD, FIELD, DN],   "1110 10k1 11AA Aaaa 0ccc bbbb bbBB BBBB").of(SIGNS).on(UP_020),
    form("bfffo",      UNSIZED, &[READ_FIELD, FIELD, DN],   "1110 1101 11AA Aaaa 0ccc bbbb bbBB BBBB").on(UP_020),
    form("bfins",      UNSIZED, &[DN, WRITE_FIELD, FIELD],  "1110 1111 11BB Bbbb 0aaa cccc ccCC CCCC").on(UP_020),

    form("b*",         W,       &[LABEL],                   "0110 kkkk 0000 0000").of(ALWAYS),
    form("b*",         L,       &[LABEL],                   "0110 kkkk 1111 1111").of(ALWAYS).on(UP_020),
    form("b*",         B,       &[LABEL],                   "0110 kkkk aaaa aaaa").of(ALWAYS),
    form("b*",         W,       &[LABEL],                   "0110 kkkk 0000 0000").of(TESTS),
    form("b*",         L,       &[LABEL],                   "0110 kkkk 1111 1111").of(TESTS).on(UP_020),
    form("b*",         B,       &[LABEL],                   "0110 kkkk aaaa aaaa").of(TESTS),
    form("dbra",       W,       &[DN, LABEL],               "0101 0001 1100 1aaa"),
    form("db*",        W,       &[DN, LABEL],               "0101 kkkk 1100 1aaa").of(CONDITIONS),
    form("s*",         B,       &[WRITE_DATA],              "0101 kkkk 11AA Aaaa").of(CONDITIONS),
    form("jmp",        UNSIZED, &[READ_CONTROL],            "0100 1110 11AA Aaaa"),
    form("jsr",        UNSIZED, &[READ_CONTROL],            "0100 1110 10AA Aaaa"),
    form("rts",        UNSIZED, &[],                        "0100 1110 0111 0101"),
    form("rtr",        UNSIZED, &[],                        "0100 1110 0111 0111"),
    form("rtd",        UNSIZED, &[Slot::Number(-0x8000, 0xffff)], "0100 1110 0111 0100 aaaa aaaa aaaa aaaa").on(Cpus::FROM_68010),
    form("nop",        UNSIZED, &[],                        "0100 1110 0111 0001"),
    form("callm",      UNSIZED, &[BYTE, READ_CONTROL],      "0000 0110 11BB Bbbb 0000 0000 aaaa aaaa").on(Cpus::M68020),
    form("rtm",        UNSIZED, &[RN],                      "0000 0110 1100 Aaaa").on(Cpus::M68020),

    form("illegal",    UNSIZED, &[],                        "0100 1010 1111 1100"),
    form("trap",       UNSIZED, &[Slot::Number(0, 15)],     "0100 1110 0100 aaaa"),
    form("trapv",      UNSIZED, &[],                        "0100 1110 0111 0110"),
    form("trap*",      UNSIZED, &[],                        "0101 kkkk 1111 1100").of(CONDITIONS).on(UP_020),
    form("trap*",      WL,      &[IMMEDIATE],               "0101 kkkk 1111 101s").of(CONDITIONS).on(UP_020),
    form("chk",        W,       &[READ_DATA, DN],           "0100 bbb1 10AA Aaaa"),
    form("chk",        L,       &[READ_DATA, DN],           "0100 bbb1 00AA Aaaa").on(UP_020),
    form("chk2",       BWL,     &[READ_CONTROL, RN],        "0000 0ss0 11AA Aaaa Bbbb 1000 0000 0000").on(UP_020),
    form("cmp2",       BWL,     &[READ_CONTROL, RN],        "0000 0ss0 11AA Aaaa Bbbb 0000 0000 0000").on(UP_020),

    form("tas",        B,       &[WRITE_DATA],              "0100 1010 11AA Aaaa"),
    form("cas",        CAS,     &[DN, DN, WRITE_MEMORY],    "0000 1ss0 11CC Cccc 0000 000b bb00 0aaa").on(UP_020),
    form("cas2",       WL,      &[DN_PAIR, DN_PAIR, Slot::IndirectPair],
         "0000 11s0 1111 1100 cccc 000b bb00 0aaa CCCC 000B BB00 0AAA").on(UP_020),
];
