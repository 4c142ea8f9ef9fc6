//! The instruction set: one table, from which instructions are chosen, encoded and decoded.

use std::ops::Range;

use smallvec::SmallVec;
use thiserror::Error;

use crate::expr::{Address, Arena, Base, Symbols};
use crate::syntax::Parser;

pub(crate) type Operands = SmallVec<[u8; 2]>;

/// A register that an operand can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// `d0` to `d7`
    Data(u8),
    /// `a0` to `a7`
    Address(u8),
    /// `fp0` to `fp7`
    Float(u8),
}

/// A set of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterList {
    /// `d0` is bit 0 and `a7` is bit 15.
    General(u16),
}

/// An instruction's name, without its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mnemonic(u16);

impl Mnemonic {
    /// Looks a name up, in any case and for any CPU.
    pub fn find(_name: &[u8]) -> Option<Self> {
        None
    }

    /// Every mnemonic with its name, in lower case.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        std::iter::empty()
    }

    /// Whether any form has operands. If none has, the rest of the line is a comment.
    pub fn takes_operands(self) -> bool {
        self.0 > 0
    }

    /// Whether the target's CPU has any form of it.
    pub fn exists_on(self, _target: &Target) -> bool {
        true
    }
}

/// The CPU to assemble for, and the optimisations to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The small data base register, set by `near` and cleared by `far`.
    pub small_data: Option<u8>,
    /// Whether calls to external symbols are PC-relative, set by `near code` and cleared by `far`.
    pub small_code: bool,
}

impl Target {
    /// Takes a command-line flag, such as `-m68020`, `-no-opt` or `-opt-size`. False if it is not
    /// one of the target's. It also wants to see `-devpac`, `-phxass`, `-kick1hunks` and `-pic`.
    pub fn flag(&mut self, _flag: &str) -> bool {
        false
    }

    /// Takes one option of the `opt` directive, such as `o1-`, `autopc` or `p=68020`. False if it
    /// is not one of the target's: `c`, `d`, `l`, `s`, `w` and `x` are not.
    pub fn opt(&mut self, _option: &[u8]) -> bool {
        false
    }

    /// Selects a CPU or adds a coprocessor by number, such as `68020`. False if it is unknown.
    pub fn machine(&mut self, _name: &[u8]) -> bool {
        false
    }

    /// The `fpu` directive: the coprocessor id, or 0 for none.
    pub fn fpu(&mut self, _id: u8) {}

    /// The CPU's bits of `__VASM`: 68000, 68010, 68020, 68030, 68040, 68060, FPU and MMU from bit 0.
    pub fn cpu_bits(&self) -> i32 {
        1
    }

    /// Whether values must fit their fields; `opt t-` and `-no-typechk` turn it off.
    pub fn checks_ranges(&self) -> bool {
        true
    }

    /// Whether a relocation is an error, as under `opt p+` and `-pic`.
    pub fn position_independent(&self) -> bool {
        false
    }
}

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
    /// An operand, counted from 0 as by [`split_operands`](crate::syntax::split_operands).
    Operand(u8),
    /// These bytes of the text that was parsed.
    Bytes(Range<usize>),
}

/// What is wrong. It displays as the message.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ProblemKind {
    /// An expression has no value.
    #[error(transparent)]
    Expression(#[from] crate::expr::Error),
}

impl ProblemKind {
    /// The name in `error[name]`.
    pub fn name(&self) -> &'static str {
        "expression"
    }

    /// How to mend it, where that is known.
    pub fn help(&self) -> Option<String> {
        None
    }

    /// Whether assembly can go on.
    pub fn is_warning(&self) -> bool {
        false
    }

    /// vasm's number for a warning, which `-nowarn=N` uses.
    pub fn vasm_number(&self) -> Option<u16> {
        None
    }
}

/// Where an instruction stands, and what its symbols are worth there.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The expressions of its operands.
    pub arena: &'a Arena,
    /// The symbols, as of this pass.
    pub symbols: &'a dyn Symbols,
    /// Its own address.
    pub here: Address,
}

/// A field that the linker or the loader must complete. The field already holds `addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixup {
    /// Where the field starts, from the start of the instruction.
    pub offset: u8,
    /// Its size in bytes: 1, 2 or 4.
    pub width: u8,
    /// How it is completed.
    pub kind: FixupKind,
    /// The section or symbol whose address is added.
    pub base: Base,
    /// The distance from the base.
    pub addend: i32,
}

/// How a field is completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    /// base + addend
    Absolute,
    /// base + addend - the address of the field
    PcRelative,
    /// base + addend - the small data pointer
    SmallData,
}

/// What [`Instruction::encode`] gives. Keep one and pass it again and again; each call empties it.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// The machine code.
    pub bytes: Vec<u8>,
    /// Its relocations, in order.
    pub fixups: Vec<Fixup>,
    /// Errors and warnings.
    pub problems: Vec<Problem>,
}

/// How long an instruction is in one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    /// The length in bytes.
    pub bytes: u8,
    /// No movement of labels can change it, provided that every symbol was defined.
    pub settled: bool,
}

/// An instruction whose operands are parsed and legal. It remembers its target.
#[derive(Clone, Debug)]
pub struct Instruction {
    operands: Operands,
}

impl Instruction {
    /// Parses and checks an instruction. `size` is what follows the mnemonic's dot, if anything.
    pub fn parse(
        _mnemonic: Mnemonic,
        _size: Option<&[u8]>,
        field: &[u8],
        _target: &Target,
        parser: &mut Parser,
    ) -> Result<Self, Problem> {
        Ok(Self { operands: parser.operands(field)? })
    }

    /// Whether its bytes depend on neither symbols nor its address, so it can be encoded at once.
    pub fn is_constant(&self) -> bool {
        self.operands.is_empty()
    }

    /// Its length in this pass. As in vasm, that may depend on its length in the last pass, which
    /// it remembers. Once `restless`, it no longer shrinks, so that the passes come to an end.
    pub fn length(&mut self, _place: &Place, _restless: bool) -> Length {
        Length { bytes: 2, settled: true }
    }

    /// Its bytes, with the length that the last pass gave.
    pub fn encode(&self, _place: &Place, _code: &mut Code) {}

    /// Whether it is a branch or jump whose length the assembler chooses.
    pub fn is_unsized_jump(&self) -> bool {
        false
    }

    /// The register list of a `movem` and the bytes it moves, for `_MOVEMREGS` and `_MOVEMBYTES`.
    pub fn moved_registers(&self) -> Option<(RegisterList, i32)> {
        None
    }
}
