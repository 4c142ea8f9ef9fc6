//! The status register, supervisor instructions, caches and memory management.

use super::*;
use crate::isa::Cpus;
use crate::isa::form::{Family, form, special};

const UP_010: Cpus = Cpus::FROM_68010;
const UP_040: Cpus = Cpus::FROM_68040;
const M020_030: Cpus = Cpus::M68020.and(Cpus::M68030);
const M020_TO_040: Cpus = M020_030.and(Cpus::M68040);
const M851: Cpus = Cpus::M68851;
const MMU: Cpus = M851.and(Cpus::M68030);

const SR: Slot = Slot::Special(&[special("sr", 0, Cpus::FROM_68000)]);
const CCR: Slot = Slot::Special(&[special("ccr", 0, Cpus::FROM_68000)]);
const USP: Slot = Slot::Special(&[special("usp", 0, Cpus::FROM_68000)]);

#[rustfmt::skip]
const CONTROL_REGISTER: Slot = Slot::Special(&[
    special("sfc", 0x000, UP_010),  special("dfc", 0x001, UP_010),  special("cacr", 0x002, Cpus::FROM_68020),
    special("tc", 0x003, UP_040),   special("itt0", 0x004, UP_040), special("itt1", 0x005, UP_040),
    special("dtt0", 0x006, UP_040), special("dtt1", 0x007, UP_040), special("buscr", 0x008, Cpus::M68060),
    special("usp", 0x800, UP_010),  special("vbr", 0x801, UP_010),  special("caar", 0x802, M020_030),
    special("msp", 0x803, M020_TO_040), special("isp", 0x804, M020_TO_040), special("mmusr", 0x805, Cpus::M68040),
    special("urp", 0x806, UP_040),  special("srp", 0x807, UP_040),  special("pcr", 0x808, Cpus::M68060),
    special("iacr0", 0x004, UP_040), special("iacr1", 0x005, UP_040),
    special("dacr0", 0x006, UP_040), special("dacr1", 0x007, UP_040),
]);
#[rustfmt::skip]
const CACHES: Slot = Slot::Special(&[
    special("nc", 0, UP_040), special("dc", 1, UP_040), special("ic", 2, UP_040), special("bc", 3, UP_040),
]);

// The MMU's registers, by size.
#[rustfmt::skip]
const MMU_BYTE: Slot = Slot::Special(&[special("cal", 0x14, M851), special("val", 0x15, M851), special("scc", 0x16, M851)]);
const MMU_WORD: Slot =
    Slot::Special(&[special("ac", 0x17, M851), special("mmusr", 0x18, MMU), special("psr", 0x18, MMU)]);
#[rustfmt::skip]
const MMU_LONG: Slot = Slot::Special(&[
    special("tc", 0x10, MMU), special("tt0", 0x02, Cpus::M68030), special("tt1", 0x03, Cpus::M68030),
]);
const MMU_QUAD: Slot =
    Slot::Special(&[special("drp", 0x11, M851), special("srp", 0x12, MMU), special("crp", 0x13, MMU)]);
const PCSR: Slot = Slot::Special(&[special("pcsr", 0, M851)]);
const VAL: Slot = Slot::Special(&[special("val", 0, M851)]);
#[rustfmt::skip]
const BAD: Slot = Slot::Special(&[
    special("bad0", 0, M851), special("bad1", 1, M851), special("bad2", 2, M851), special("bad3", 3, M851),
    special("bad4", 4, M851), special("bad5", 5, M851), special("bad6", 6, M851), special("bad7", 7, M851),
]);
#[rustfmt::skip]
const BAC: Slot = Slot::Special(&[
    special("bac0", 0, M851), special("bac1", 1, M851), special("bac2", 2, M851), special("bac3", 3, M851),
    special("bac4", 4, M851), special("bac5", 5, M851), special("bac6", 6, M851), special("bac7", 7, M851),
]);

#[rustfmt::skip]
const MMU_CONDITIONS: Family = &[
    ("bs", 0), ("bc", 1), ("ls", 2), ("lc", 3), ("ss", 4), ("sc", 5), ("as", 6), ("ac", 7),
    ("ws", 8), ("wc", 9), ("is", 10), ("ic", 11), ("gs", 12), ("gc", 13), ("cs", 14), ("cc", 15),
];
const LOGIC: Family = &[("or", 0), ("and", 1), ("eor", 5)];
const ACCESS: Family = &[("w", 0), ("r", 1)];
const CACHE_JOBS: Family = &[("inv", 0), ("push", 1)];

const QUAD: Sizes = &[(Size::Quad, 0), (Size::Double, 0)];

const THREE_BITS: Slot = Slot::Number(0, 7);
const FOUR_BITS: Slot = Slot::Number(0, 15);
const ADDRESS: Slot = Slot::Ea(Modes::ABSOLUTE_LONG);
const FC: Slot = Slot::FunctionCode;

#[rustfmt::skip]
pub(super) static FORMS: &[Form] = &[
    form("move",    W,       &[READ_DATA, CCR],         "0100 0100 11AA Aaaa"),
    form("move",    W,       &[READ_DATA, SR],          "0100 0110 11AA Aaaa"),
    form("move",    W,       &[SR, WRITE_DATA],         "0100 0000 11BB Bbbb"),
    form("move",    W,       &[CCR, WRITE_DATA],        "0100 0010 11BB Bbbb").on(UP_010),
    form("move",    L,       &[AN, USP],                "0100 1110 0110 0aaa"),
    form("move",    L,       &[USP, AN],                "0100 1110 0110 1bbb"),
    form("*i *",    B,       &[IMMEDIATE, CCR],         "0000 kkk0 0011 1100").of(LOGIC),
    form("*i *",    W,       &[IMMEDIATE, SR],          "0000 kkk0 0111 1100").of(LOGIC),
    form("reset",   UNSIZED, &[],                       "0100 1110 0111 0000"),
    form("rte",     UNSIZED, &[],                       "0100 1110 0111 0011"),
    form("stop",    UNSIZED, &[WORD],                   "0100 1110 0111 0010 aaaa aaaa aaaa aaaa"),
    form("bkpt",    UNSIZED, &[THREE_BITS],             "0100 1000 0100 1aaa").on(UP_010),
    form("movec",   L,       &[CONTROL_REGISTER, RN],   "0100 1110 0111 1010 Bbbb aaaa aaaa aaaa").on(UP_010),
    form("movec",   L,       &[RN, CONTROL_REGISTER],   "0100 1110 0111 1011 Aaaa bbbb bbbb bbbb").on(UP_010),
    form("moves",   BWL,     &[WRITE_MEMORY, RN],       "0000 1110 ssAA Aaaa Bbbb 0000 0000 0000").on(UP_010),
    form("moves",   BWL,     &[RN, WRITE_MEMORY],       "0000 1110 ssBB Bbbb Aaaa 1000 0000 0000").on(UP_010),
    form("lpstop",  W,       &[IMMEDIATE],              "1111 1000 0000 0000 0000 0001 1100 0000").on(Cpus::M68060),
    form("halt",    UNSIZED, &[],                       "0100 1010 1100 1000").on(Cpus::M68060),
    form("pulse",   UNSIZED, &[],                       "0100 1010 1100 1100").on(Cpus::M68060),

    form("move16",  UNSIZED, &[POST, POST],             "1111 0110 0010 0aaa 1bbb 0000 0000 0000").on(UP_040),
    form("move16",  UNSIZED, &[POST, ADDRESS],          "1111 0110 0000 0aaa").on(UP_040),
    form("move16",  UNSIZED, &[ADDRESS, POST],          "1111 0110 0000 1bbb").on(UP_040),
    form("move16",  UNSIZED, &[INDIRECT, ADDRESS],      "1111 0110 0001 0aaa").on(UP_040),
    form("move16",  UNSIZED, &[ADDRESS, INDIRECT],      "1111 0110 0001 1bbb").on(UP_040),
    form("c*l",     UNSIZED, &[CACHES, INDIRECT],       "1111 0100 aak0 1bbb").of(CACHE_JOBS).on(UP_040),
    form("c*p",     UNSIZED, &[CACHES, INDIRECT],       "1111 0100 aak1 0bbb").of(CACHE_JOBS).on(UP_040),
    form("c*a",     UNSIZED, &[CACHES],                 "1111 0100 aak1 1000").of(CACHE_JOBS).on(UP_040),

    form("pflusha", UNSIZED, &[],                       "1111 0101 0001 1000").on(UP_040),
    form("pflushan", UNSIZED, &[],                      "1111 0101 0001 0000").on(UP_040),
    form("pflush",  UNSIZED, &[INDIRECT],               "1111 0101 0000 1aaa").on(UP_040),
    form("pflushn", UNSIZED, &[INDIRECT],               "1111 0101 0000 0aaa").on(UP_040),
    form("ptest*",  UNSIZED, &[INDIRECT],               "1111 0101 01k0 1aaa").of(ACCESS).on(Cpus::M68040),
    form("plpa*",   UNSIZED, &[INDIRECT],               "1111 0101 1k00 1aaa").of(ACCESS).on(Cpus::M68060),

    form("pflusha", UNSIZED, &[],                       "1111 0000 0000 0000 0010 0100 0000 0000").on(MMU),
    form("pflush",  UNSIZED, &[FC, FOUR_BITS],          "1111 0000 0000 0000 0011 000b bbba aaaa").on(M851),
    form("pflush",  UNSIZED, &[FC, FOUR_BITS, WRITE_CONTROL], "1111 0000 00CC Cccc 0011 100b bbba aaaa").on(M851),
    form("pflush",  UNSIZED, &[FC, THREE_BITS],         "1111 0000 0000 0000 0011 0000 bbba aaaa").on(Cpus::M68030),
    form("pflush",  UNSIZED, &[FC, THREE_BITS, WRITE_CONTROL], "1111 0000 00CC Cccc 0011 1000 bbba aaaa").on(Cpus::M68030),
    form("pflushs", UNSIZED, &[FC, FOUR_BITS],          "1111 0000 0000 0000 0011 010b bbba aaaa").on(M851),
    form("pflushs", UNSIZED, &[FC, FOUR_BITS, WRITE_CONTROL], "1111 0000 00CC Cccc 0011 110b bbba aaaa").on(M851),
    form("pflushr", QUAD,    &[READ_MEMORY],            "1111 0000 00AA Aaaa 1010 0000 0000 0000").on(M851),
    form("pload*",  UNSIZED, &[FC, WRITE_CONTROL],      "1111 0000 00BB Bbbb 0010 00k0 000a aaaa").of(ACCESS).on(MMU),
    form("ptest*",  UNSIZED, &[FC, WRITE_CONTROL, THREE_BITS], "1111 0000 00BB Bbbb 100c cck0 000a aaaa").of(ACCESS).on(MMU),
    form("ptest*",  UNSIZED, &[FC, WRITE_CONTROL, THREE_BITS, AN], "1111 0000 00BB Bbbb 100c cck1 ddda aaaa").of(ACCESS).on(MMU),
    form("pvalid",  L,       &[VAL, WRITE_CONTROL],     "1111 0000 00BB Bbbb 0010 1000 0000 0000").on(M851),
    form("pvalid",  L,       &[AN, WRITE_CONTROL],      "1111 0000 00BB Bbbb 0010 1100 0000 0aaa").on(M851),

    form("pmove",   B,       &[ANY, MMU_BYTE],          "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(M851),
    form("pmove",   W,       &[ANY, MMU_WORD],          "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(M851),
    form("pmove",   L,       &[ANY, MMU_LONG],          "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(M851),
    form("pmove",   QUAD,    &[ANY, MMU_QUAD],          "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(M851),
    form("pmove",   W,       &[ANY, BAD],               "1111 0000 00AA Aaaa 0111 0000 000b bb00").on(M851),
    form("pmove",   W,       &[ANY, BAC],               "1111 0000 00AA Aaaa 0111 0100 000b bb00").on(M851),
    form("pmove",   B,       &[MMU_BYTE, ALTERABLE],    "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(M851),
    form("pmove",   W,       &[MMU_WORD, ALTERABLE],    "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(M851),
    form("pmove",   L,       &[MMU_LONG, ALTERABLE],    "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(M851),
    form("pmove",   QUAD,    &[MMU_QUAD, ALTERABLE],    "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(M851),
    form("pmove",   W,       &[BAD, ALTERABLE],         "1111 0000 00BB Bbbb 0111 0010 000a aa00").on(M851),
    form("pmove",   W,       &[BAC, ALTERABLE],         "1111 0000 00BB Bbbb 0111 0110 000a aa00").on(M851),
    form("pmove",   W,       &[PCSR, ALTERABLE],        "1111 0000 00BB Bbbb 0110 0110 0000 0000").on(M851),
    form("pmove",   W,       &[WRITE_CONTROL, MMU_WORD], "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(Cpus::M68030),
    form("pmove",   L,       &[WRITE_CONTROL, MMU_LONG], "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(Cpus::M68030),
    form("pmove",   QUAD,    &[WRITE_CONTROL, MMU_QUAD], "1111 0000 00AA Aaaa 0bbb bb00 0000 0000").on(Cpus::M68030),
    form("pmove",   W,       &[MMU_WORD, WRITE_CONTROL], "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(Cpus::M68030),
    form("pmove",   L,       &[MMU_LONG, WRITE_CONTROL], "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(Cpus::M68030),
    form("pmove",   QUAD,    &[MMU_QUAD, WRITE_CONTROL], "1111 0000 00BB Bbbb 0aaa aa10 0000 0000").on(Cpus::M68030),
    form("pmovefd", L,       &[WRITE_CONTROL, MMU_LONG], "1111 0000 00AA Aaaa 0bbb bb01 0000 0000").on(Cpus::M68030),
    form("pmovefd", QUAD,    &[WRITE_CONTROL, MMU_QUAD], "1111 0000 00AA Aaaa 0bbb bb01 0000 0000").on(Cpus::M68030),

    form("psave",   UNSIZED, &[SAVE_TO],                "1111 0001 00AA Aaaa").on(M851),
    form("prestore", UNSIZED, &[RESTORE_FROM],          "1111 0001 01AA Aaaa").on(M851),
    form("pb*",     WL,      &[LABEL],                  "1111 0000 1s00 kkkk").of(MMU_CONDITIONS).on(M851),
    form("pdb*",    W,       &[DN, LABEL],              "1111 0000 0100 1aaa 0000 0000 0000 kkkk").of(MMU_CONDITIONS).on(M851),
    form("ps*",     B,       &[WRITE_DATA],             "1111 0000 01AA Aaaa 0000 0000 0000 kkkk").of(MMU_CONDITIONS).on(M851),
    form("ptrap*",  UNSIZED, &[],                       "1111 0000 0111 1100 0000 0000 0000 kkkk").of(MMU_CONDITIONS).on(M851),
    form("ptrap*",  WL,      &[IMMEDIATE],              "1111 0000 0111 101s 0000 0000 0000 kkkk").of(MMU_CONDITIONS).on(M851),
];
