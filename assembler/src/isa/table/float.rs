//! The instructions of the 68881 and 68882, and of the FPU inside the 68040 and 68060.

use super::*;
use crate::isa::Cpus;
use crate::isa::form::{Family, form};
use crate::isa::register::RegisterList;

/// Operations that can work on one register in place.
#[rustfmt::skip]
const MONADIC: Family = &[
    ("int", 0x01), ("sinh", 0x02), ("intrz", 0x03), ("sqrt", 0x04), ("lognp1", 0x06), ("etoxm1", 0x08),
    ("tanh", 0x09), ("atan", 0x0a), ("asin", 0x0c), ("atanh", 0x0d), ("sin", 0x0e), ("tan", 0x0f),
    ("etox", 0x10), ("twotox", 0x11), ("tentox", 0x12), ("logn", 0x14), ("log10", 0x15), ("log2", 0x16),
    ("abs", 0x18), ("cosh", 0x19), ("neg", 0x1a), ("acos", 0x1c), ("cos", 0x1d), ("getexp", 0x1e), ("getman", 0x1f),
];
#[rustfmt::skip]
const DYADIC: Family = &[
    ("move", 0x00), ("div", 0x20), ("mod", 0x21), ("add", 0x22), ("mul", 0x23), ("sgldiv", 0x24), ("rem", 0x25),
    ("scale", 0x26), ("sglmul", 0x27), ("sub", 0x28), ("cmp", 0x38),
];
/// The 68040's, which round to single or double precision.
const ROUNDED_MONADIC: Family =
    &[("ssqrt", 0x41), ("dsqrt", 0x45), ("sabs", 0x58), ("sneg", 0x5a), ("dabs", 0x5c), ("dneg", 0x5e)];
#[rustfmt::skip]
const ROUNDED_DYADIC: Family = &[
    ("smove", 0x40), ("dmove", 0x44), ("sdiv", 0x60), ("sadd", 0x62), ("smul", 0x63), ("ddiv", 0x64),
    ("dadd", 0x66), ("dmul", 0x67), ("ssub", 0x68), ("dsub", 0x6c),
];
#[rustfmt::skip]
const CONDITIONS: Family = &[
    ("f", 0), ("eq", 1), ("ogt", 2), ("oge", 3), ("olt", 4), ("ole", 5), ("ogl", 6), ("or", 7),
    ("un", 8), ("ueq", 9), ("ugt", 10), ("uge", 11), ("ult", 12), ("ule", 13), ("ne", 14), ("t", 15),
    ("sf", 16), ("seq", 17), ("gt", 18), ("ge", 19), ("lt", 20), ("le", 21), ("gl", 22), ("gle", 23),
    ("ngle", 24), ("ngl", 25), ("nle", 26), ("nlt", 27), ("nge", 28), ("ngt", 29), ("sne", 30), ("st", 31),
];

#[rustfmt::skip]
const FORMATS: Sizes = &[
    (Size::Word, 4), (Size::Byte, 6), (Size::Long, 0), (Size::Single, 1), (Size::Double, 5), (Size::Extended, 2),
    (Size::Packed, 3),
];
const X: Sizes = &[(Size::Extended, 0)];
const P: Sizes = &[(Size::Packed, 0)];

const FP: Slot = Slot::Ea(Modes::FLOAT);
const FP_TWICE: Slot = Slot::Twice(Modes::FLOAT);
const FP_PAIR: Slot = Slot::Pair(Modes::FLOAT);
const LIST: Slot = Slot::ReversedList(RegisterList::Float(0xff));
const PUSHED_LIST: Slot = Slot::List(RegisterList::Float(0xff));
const CONTROLS: Slot = Slot::List(RegisterList::Control(7));
const ONE_CONTROL: Slot = Slot::OneOf(RegisterList::Control(7));
const FPIAR: Slot = Slot::OneOf(RegisterList::Control(1));

const FPU: Cpus = Cpus::M68881.and(Cpus::FROM_68040);
const UP_040: Cpus = Cpus::FROM_68040;

#[rustfmt::skip]
pub(super) static FORMS: &[Form] = &[
    form("f*",       X,       &[FP, FP],               "1111 iii0 0000 0000 000a aabb bkkk kkkk").of(DYADIC).on(FPU),
    form("f*",       FORMATS, &[READ_DATA, FP],        "1111 iii0 00AA Aaaa 010s ssbb bkkk kkkk").of(DYADIC).on(FPU),
    form("f*",       X,       &[FP, FP],               "1111 iii0 0000 0000 000a aabb bkkk kkkk").of(MONADIC).on(FPU),
    form("f*",       X,       &[FP_TWICE],             "1111 iii0 0000 0000 000a aaAA Akkk kkkk").of(MONADIC).on(FPU),
    form("f*",       FORMATS, &[READ_DATA, FP],        "1111 iii0 00AA Aaaa 010s ssbb bkkk kkkk").of(MONADIC).on(FPU),
    form("f*",       X,       &[FP, FP],               "1111 iii0 0000 0000 000a aabb bkkk kkkk").of(ROUNDED_DYADIC).on(UP_040),
    form("f*",       FORMATS, &[READ_DATA, FP],        "1111 iii0 00AA Aaaa 010s ssbb bkkk kkkk").of(ROUNDED_DYADIC).on(UP_040),
    form("f*",       X,       &[FP, FP],               "1111 iii0 0000 0000 000a aabb bkkk kkkk").of(ROUNDED_MONADIC).on(UP_040),
    form("f*",       X,       &[FP_TWICE],             "1111 iii0 0000 0000 000a aaAA Akkk kkkk").of(ROUNDED_MONADIC).on(UP_040),
    form("f*",       FORMATS, &[READ_DATA, FP],        "1111 iii0 00AA Aaaa 010s ssbb bkkk kkkk").of(ROUNDED_MONADIC).on(UP_040),
    form("fsincos",  X,       &[FP, FP_PAIR],          "1111 iii0 0000 0000 000a aaBB B011 0bbb").on(FPU),
    form("fsincos",  FORMATS, &[READ_DATA, FP_PAIR],   "1111 iii0 00AA Aaaa 010s ssBB B011 0bbb").on(FPU),
    form("ftst",     X,       &[FP],                   "1111 iii0 0000 0000 000a aa00 0011 1010").on(FPU),
    form("ftst",     FORMATS, &[READ_DATA],            "1111 iii0 00AA Aaaa 010s ss00 0011 1010").on(FPU),

    form("fmovecr",  X,       &[Slot::Number(0, 127), FP], "1111 iii0 0000 0000 0101 11bb baaa aaaa").on(FPU),
    form("fmove",    FORMATS, &[FP, WRITE_DATA],       "1111 iii0 00BB Bbbb 011s ssaa a000 0000").on(FPU),
    form("fmove",    P,       &[FP, WRITE_MEMORY, Slot::StaticFactor],  "1111 iii0 00BB Bbbb 0110 11aa accc cccc").on(FPU),
    form("fmove",    P,       &[FP, WRITE_MEMORY, Slot::DynamicFactor], "1111 iii0 00BB Bbbb 0111 11aa accc 0000").on(FPU),
    form("fmove fmovem", L,   &[READ_DATA, ONE_CONTROL],  "1111 iii0 00AA Aaaa 100b bb00 0000 0000").on(FPU),
    form("fmove fmovem", L,   &[AN, FPIAR],               "1111 iii0 0000 1aaa 100b bb00 0000 0000").on(FPU),
    form("fmove fmovem", L,   &[ONE_CONTROL, WRITE_DATA], "1111 iii0 00BB Bbbb 101a aa00 0000 0000").on(FPU),
    form("fmove fmovem", L,   &[FPIAR, AN],               "1111 iii0 0000 1bbb 101a aa00 0000 0000").on(FPU),
    form("fmovem",   L,       &[READ_MEMORY, CONTROLS],   "1111 iii0 00AA Aaaa 100b bb00 0000 0000").on(FPU),
    form("fmovem",   L,       &[CONTROLS, WRITE_MEMORY],  "1111 iii0 00BB Bbbb 101a aa00 0000 0000").on(FPU),
    form("fmovem",   X,       &[PUSHED_LIST, PRE],     "1111 iii0 0010 0bbb 1110 0000 aaaa aaaa").on(FPU),
    form("fmovem",   X,       &[DN, PRE],              "1111 iii0 0010 0bbb 1110 1000 0aaa 0000").on(FPU),
    form("fmovem",   X,       &[RESTORE_FROM, LIST],   "1111 iii0 00AA Aaaa 1101 0000 bbbb bbbb").on(FPU),
    form("fmovem",   X,       &[RESTORE_FROM, DN],     "1111 iii0 00AA Aaaa 1101 1000 0bbb 0000").on(FPU),
    form("fmovem",   X,       &[LIST, WRITE_CONTROL],  "1111 iii0 00BB Bbbb 1111 0000 aaaa aaaa").on(FPU),
    form("fmovem",   X,       &[DN, WRITE_CONTROL],    "1111 iii0 00BB Bbbb 1111 1000 0aaa 0000").on(FPU),

    form("fnop",     UNSIZED, &[],                     "1111 iii0 1000 0000 0000 0000 0000 0000").on(FPU),
    form("fb*",      WL,      &[LABEL],                "1111 iii0 1s0k kkkk").of(CONDITIONS).on(FPU),
    form("fdb*",     W,       &[DN, LABEL],            "1111 iii0 0100 1aaa 0000 0000 000k kkkk").of(CONDITIONS).on(FPU),
    form("fs*",      B,       &[WRITE_DATA],           "1111 iii0 01AA Aaaa 0000 0000 000k kkkk").of(CONDITIONS).on(FPU),
    form("ftrap*",   UNSIZED, &[],                     "1111 iii0 0111 1100 0000 0000 000k kkkk").of(CONDITIONS).on(FPU),
    form("ftrap*",   WL,      &[IMMEDIATE],            "1111 iii0 0111 101s 0000 0000 000k kkkk").of(CONDITIONS).on(FPU),
    form("fsave",    UNSIZED, &[SAVE_TO],              "1111 iii1 00AA Aaaa").on(FPU),
    form("frestore", UNSIZED, &[RESTORE_FROM],         "1111 iii1 01AA Aaaa").on(FPU),
];
