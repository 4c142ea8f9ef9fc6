//! What can be wrong with an operand or an instruction, and how to mend it.

use std::ops::Range;

use thiserror::Error;

use super::cpus::Cpus;
use crate::expr;

/// An error or a warning about an operand or an instruction.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong.
    pub kind: ProblemKind,
    /// Where.
    pub at: At,
}

/// The part of a line that a problem is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum At {
    /// The mnemonic with its size.
    Mnemonic,
    /// An operand, counted from 0.
    Operand(u8),
    /// These bytes of the text that was parsed.
    Bytes(Range<usize>),
}

/// What is wrong. It displays as the message.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum ProblemKind {
    /// An expression has no value.
    #[error(transparent)]
    Expression(#[from] expr::Error),
    /// The text is not an operand.
    #[error("{message}")]
    Syntax {
        /// What was found.
        message: String,
        /// What to write instead.
        fix: Option<String>,
    },
    /// Brackets are nested past the limit.
    #[error("brackets are nested too deep: the limit is {0}")]
    TooDeep(usize),
    /// No form has that many operands.
    #[error("`{mnemonic}` does not take {given} operand{}", if *given == 1 { "" } else { "s" })]
    OperandCount {
        /// The instruction.
        mnemonic: &'static str,
        /// How many were written.
        given: usize,
        /// The forms that it has.
        fix: String,
    },
    /// No form takes that kind of operand there.
    #[error("`{mnemonic}` cannot take this operand here")]
    AddressingMode {
        /// The instruction.
        mnemonic: &'static str,
        /// What it can take.
        fix: String,
    },
    /// No form has that size with those operands.
    #[error("`{mnemonic}` cannot have the size `.{given}` with these operands")]
    Size {
        /// The instruction.
        mnemonic: &'static str,
        /// What followed the dot.
        given: Box<str>,
        /// The sizes that it can have.
        fix: Box<str>,
    },
    /// The target lacks the instruction or the addressing mode.
    #[error("{what} needs a {cpus}")]
    Cpu {
        /// What it lacks.
        what: String,
        /// Those that have it.
        cpus: Cpus,
    },
    /// A value does not fit its field.
    #[error("{what} is {value}, but must be from {least} to {most}")]
    Range {
        /// The field.
        what: Quantity,
        /// Its value.
        value: i64,
        /// The lowest that fits.
        least: i32,
        /// The highest that fits.
        most: u32,
        /// Whether `-rangewarnings` lets it pass.
        excused: bool,
    },
    /// A branch cannot reach its destination.
    #[error("the destination is {distance} bytes away, {} out of this branch's reach", excess(*distance, *bytes))]
    BranchRange {
        /// From the end of the opcode word.
        distance: i32,
        /// The size of the displacement.
        bytes: u8,
    },
    /// A short branch has a displacement that means "word" or "long".
    #[error("a short branch cannot have the displacement {0}")]
    ShortBranch(i8),
    /// Only a number will do.
    #[error("this must be a number that is known when assembling, not an address")]
    NotConstant,
    /// No relocation can express the value.
    #[error("this value depends on where the program is loaded, in a way that the loader cannot work out")]
    Relocation,
    /// A fraction is used as an integer.
    #[error("a floating-point number does not fit here")]
    Float,
    /// `4(pc)` under `-nodpc`.
    #[error("a PC-relative operand needs a label")]
    NeedsLabel,

    /// A bitwise operator binds tighter than arithmetic, and that changes the value.
    #[error("this is ${value:x}: `&`, `^` and `|` bind tighter than arithmetic")]
    Precedence {
        /// What it is.
        value: i32,
        /// What it would be if they did not, as in C.
        otherwise: i32,
    },
    /// A word or long access that would raise an address error.
    #[error("this address is odd, so a 68000 cannot read a word or an instruction there")]
    OddAddress,
    /// vasm accepts this, and so do we, but it is not quite right.
    #[error("{0}")]
    Loose(Leniency),
    /// The instruction could not be assembled as written, so another stands in for it.
    #[error("{0}")]
    Translated(Translation),
    /// An optimisation, when asked to show them.
    #[error("optimised: {0}")]
    Optimised(&'static str),
    /// An access to a fixed address, when asked to show them.
    #[error("{0}-bit access to an absolute address")]
    AbsoluteAccess(u8),
}

/// A field that a value must fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Quantity {
    /// Data that follows the opcode.
    #[error("the immediate value")]
    Immediate,
    /// A number inside the opcode.
    #[error("the value")]
    Embedded,
    /// What is added to a register.
    #[error("the displacement")]
    Displacement,
    /// `address.w`
    #[error("the short address")]
    ShortAddress,
}

/// Something that is accepted with a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Leniency {
    /// Text after an operand, under `-lax`.
    #[error("this text after the operand is ignored")]
    TrailingText,
    /// `(a0,4)`
    #[error("the displacement belongs before the registers")]
    DisplacementLast,
    /// `d0/d0`
    #[error("this list names a register twice")]
    RegisterTwice,
    /// `rts.w`
    #[error("this instruction has no size, so it is ignored")]
    NeedlessSize,
    /// `movea d0,d1`
    #[error("with these operands, the instruction is `{0}`")]
    Alias(&'static str),
    /// `moveq #255,d0`
    #[error("the sign is extended, so this means {0}")]
    SignExtended(i32),
    /// `4(pc)`
    #[error("this number is used as the distance from the PC, not as an address")]
    DirectPc,
    /// `divu #0,d0`
    #[error("this divides by zero")]
    DivisionByZero,
    /// `divul.l d0,d1:d1`
    #[error("the quotient overwrites the remainder")]
    OneResult,
    /// `{3}`
    #[error("a constant k-factor is written with `#`")]
    BareFactor,
}

/// An instruction that stands in for one that cannot be assembled as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Translation {
    /// `link a5,#-40000`
    #[error("the frame is too large for `link.w`, so this became `link.l`")]
    LongLink,
    /// A branch of more than 32K.
    #[error("the destination is out of a branch's reach, so this became a jump")]
    Jump,
    /// `lea 40000(a0),a1`
    #[error("the displacement is too large for `lea`, so this became an addition")]
    LeaToAdd,
    /// `movep (a0),d0`
    #[error("`movep` needs a displacement, so it was given 0")]
    MovepDisplacement,
    /// `bra.s *+2`
    #[error("a short branch cannot go to the next instruction, so this became `lea (a6),a6`")]
    BranchToNop,
    /// `asl d3` or `external(a0,d0)`, under `-lax`.
    #[error("vasm assembles this wrongly, and under `-lax` so does hunker")]
    Fault,
}

/// By how many bytes a displacement misses.
fn excess(distance: i32, bytes: u8) -> i64 {
    let reach = 1_i64 << (8 * bytes - 1);
    (i64::from(distance) - (reach - 2)).max(-reach - i64::from(distance))
}

impl ProblemKind {
    /// The problem of this kind at a place.
    pub(crate) fn at(self, at: At) -> Problem {
        Problem { kind: self, at }
    }

    /// The name in `error[name]`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Expression(expr::Error::TooLarge) | Self::TooDeep(_) => "limit",
            Self::Expression(_) | Self::Float => "expression",
            Self::Syntax { .. } => "syntax",
            Self::OperandCount { .. } => "operand-count",
            Self::AddressingMode { .. } | Self::NeedsLabel => "addressing-mode",
            Self::Size { .. } => "size",
            Self::Cpu { .. } => "cpu",
            Self::Range { .. } => "range",
            Self::BranchRange { .. } | Self::ShortBranch(_) => "branch-range",
            Self::NotConstant => "not-constant",
            Self::Relocation => "relocation",
            Self::Precedence { .. } => "precedence",
            Self::OddAddress => "odd-address",
            Self::Loose(_) => "loose-operand",
            Self::Translated(_) => "translated",
            Self::Optimised(_) => "optimised",
            Self::AbsoluteAccess(_) => "absolute-access",
        }
    }

    /// How to mend it, where that is known.
    pub fn help(&self) -> Option<String> {
        Some(match self {
            Self::Syntax { fix, .. } => return fix.clone(),
            Self::OperandCount { fix, .. } | Self::AddressingMode { fix, .. } => fix.clone(),
            Self::Size { fix, .. } => fix.to_string(),
            Self::Cpu { cpus, .. } => {
                format!("pass `-m{0}` or write `machine {0}`; an Amiga 500 has a plain 68000", cpus.first())
            }
            Self::BranchRange { bytes: 1, .. } | Self::ShortBranch(_) => {
                "drop the `.s` to let the assembler choose the size, or write `.w`".into()
            }
            Self::BranchRange { .. } => "use `jmp` or `jsr`, or move the destination closer".into(),
            Self::Relocation => {
                "only a label plus or minus a number is relocated; work the rest out at run time".into()
            }
            Self::Precedence { otherwise, .. } => {
                format!("C's order would give ${otherwise:x}; add parentheses to say which is meant")
            }
            Self::OddAddress => "put `even` before the label".into(),
            Self::Loose(Leniency::SignExtended(value)) => format!("write `#{value}` if that is meant"),
            _ => return None,
        })
    }

    /// Whether assembly can go on.
    pub fn is_warning(&self) -> bool {
        matches!(self, Self::Precedence { .. } | Self::OddAddress | Self::Translated(_))
            || self.vasm_number().is_some()
    }

    /// vasm's number for a warning, which `-nowarn=N` uses.
    pub fn vasm_number(&self) -> Option<u16> {
        Some(match self {
            Self::Range { excused: true, what: Quantity::Displacement, .. } => 2030,
            Self::Range { excused: true, what: Quantity::ShortAddress, .. } => 2033,
            Self::Range { excused: true, .. } => 2037,
            Self::Loose(Leniency::DisplacementLast) => 2007,
            Self::Loose(Leniency::RegisterTwice) => 2018,
            Self::Loose(Leniency::SignExtended(_)) => 2028,
            Self::Loose(Leniency::Alias(_)) => 2034,
            Self::Loose(Leniency::NeedlessSize) => 2036,
            Self::Loose(Leniency::DivisionByZero) => 2061,
            Self::Loose(Leniency::OneResult) => 2066,
            Self::Loose(Leniency::TrailingText) => 2068,
            Self::Loose(Leniency::DirectPc) => 2069,
            Self::Loose(Leniency::BareFactor) => 2073,
            Self::Translated(Translation::LongLink) => 2046,
            Self::Translated(Translation::Jump) => 2047,
            Self::Translated(Translation::LeaToAdd) => 2048,
            Self::Translated(Translation::MovepDisplacement) => 2049,
            Self::Translated(Translation::BranchToNop) => 2058,
            Self::Optimised(_) => 2052,
            Self::AbsoluteAccess(_) => 2074,
            _ => return None,
        })
    }
}

/// The name of each kind of problem, whether it is a warning, and what it is about.
pub const PROBLEMS: &[(&str, bool, &str)] = &[
    ("syntax", false, "An operand that cannot be read"),
    ("expression", false, "Division by zero, or a fraction where none can be"),
    ("limit", false, "Input past a stated limit"),
    ("operand-count", false, "Too many or too few operands; lists the instruction's forms"),
    ("addressing-mode", false, "An operand that the instruction cannot take; lists those that it can"),
    ("size", false, "A size that the instruction cannot have; lists those that it can"),
    ("cpu", false, "An instruction or mode that the CPU lacks; names the CPU that has it"),
    ("range", false, "A value that does not fit its field"),
    ("branch-range", false, "A branch that cannot reach; says by how much"),
    ("not-constant", false, "An address where only a number will do"),
    ("relocation", false, "Arithmetic on an address that the loader cannot do"),
    ("precedence", true, "`&`, `^` or `|` mixed with arithmetic, where C would give another value"),
    ("odd-address", true, "A word access or a jump to an odd label"),
    ("loose-operand", true, "An operand or size that is accepted, but not quite right"),
    ("translated", true, "An instruction that had to become another"),
    ("optimised", true, "An optimisation, under `-showopt` or `-showcrit`"),
    ("absolute-access", true, "An access to a fixed address, under `-warnabs16` or `-warnabs32`"),
];
