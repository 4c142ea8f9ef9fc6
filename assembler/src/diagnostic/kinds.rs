//! The table of diagnostics. Those about operands and instructions are in [`crate::isa`].

use std::fmt::Display;

use super::Diagnostic;
use crate::source::Span;

/// How much a kind of diagnostic weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Always an error.
    Error,
    /// vasm accepts it, but writes something other than what was plainly meant. An error, unless
    /// `-lax` is given.
    Strict,
    /// A warning, which `-nowarn` turns off.
    Warning,
}

macro_rules! kinds {
    ($($kind:ident $name:literal $level:ident $(vasm $number:literal)? $summary:literal,)*) => {
        /// A kind of diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $(#[doc = $summary] $kind,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            fn row(self) -> (&'static str, Level, &'static [u16], &'static str) {
                match self {
                    $(Self::$kind => ($name, Level::$level, &[$($number)?], $summary),)*
                }
            }
        }
    };
}

kinds! {
    File "file" Error "A file cannot be found or read",
    Statement "statement" Error "A line cannot be split into label, operation and operands, or a directive's operands are wrong",
    UnknownOperation "unknown-operation" Error "The word is no instruction, directive or macro",
    UndefinedSymbol "undefined-symbol" Error "A symbol is used but never defined",
    Redefined "redefined" Error "A symbol is defined twice",
    CircularSymbol "circular-symbol" Error "A symbol's value depends on itself",
    NotConstant "not-constant" Error "A directive needs a number that is known at its line",
    Unbalanced "unbalanced" Error "A block has no end, or an end has no block",
    MacroArgument "macro-argument" Error "A backslash code in a macro has nothing to insert",
    DataRange "data-range" Error "A value does not fit its `dc`, or a count is negative",
    Relocation "relocation" Error "The output format cannot express this use of an address",
    Section "section" Error "A section's type or memory is wrong, or sections overlap in a raw binary",
    Unsettled "unsettled" Error "Sizes still change after the last pass",
    Failed "failed" Error "`fail` was reached, or an `assert` is false",
    Unsupported "unsupported" Error "The source asks for a CPU or a feature that hunker does not have",
    Limit "limit" Error "The source is past a stated limit",
    DroppedOperand "dropped-operand" Strict "A blank ends the operands, so the rest of an expression or list would be a comment",
    IgnoredOperand "ignored-operand" Strict "A directive or macro is given more than it uses",
    UnindentedOperation "unindented-operation" Strict "An instruction, directive or macro in the first column would be a label",
    MacroIgnored "macro-ignored" Strict vasm 52 "A macro has the name of an instruction or directive, so it would never be called",
    BinaryText "binary-text" Strict "A NUL or Ctrl-Z would end the source early",
    DataInBss "data-in-bss" Strict vasm 32 "Code or data in a BSS section would become zeros",
    BssFirst "bss-first" Strict "An executable would start by running its BSS",
    DataFirst "data-first" Warning "An executable starts with a data section that has no instructions",
    UndefinedLocal "undefined-local" Warning "An object file uses a local label that is not defined, so it cannot be linked",
    JumpTable "jump-table" Warning "Unsized jumps in a table were shortened, which changes the distance between entries",
    AutoAligned "auto-aligned" Warning vasm 51 "An instruction was moved to an even address",
    MacroRedefined "macro-redefined" Warning vasm 89 "A macro is defined again",
    MissingExport "missing-export" Warning vasm 87 "`xdef` names a symbol that is never defined",
    SectionLabel "section-label" Warning vasm 84 "A label on a `section` line marks a place in the new section",
    LabelName "label-name" Warning vasm 40 "Under `-chklabels`, a label has the name of an instruction, directive or macro",
    TrailingText "trailing-text" Warning vasm 1007 "Under `-spaces`, text after the operands is taken for a comment",
    NoEffect "no-effect" Warning vasm 1012 "A directive or option is accepted but does nothing",
    OddRelocation "odd-relocation" Warning vasm 3023 "An address is stored at an odd offset, where a 68000 cannot relocate it",
}

impl Kind {
    /// The name in `error[name]`.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// How much it weighs.
    pub fn level(self) -> Level {
        self.row().1
    }

    /// vasm's number for the same warning, which `-nowarn=N` takes too.
    pub fn vasm_number(self) -> Option<u16> {
        self.row().2.first().copied()
    }

    /// What it means, in one line.
    pub fn summary(self) -> &'static str {
        self.row().3
    }

    /// The kind of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    #[cold]
    pub(crate) fn at(self, span: impl Into<Option<Span>>, message: impl Display) -> Diagnostic {
        match self.level() {
            Level::Warning => Diagnostic::warning(self.name(), message).at(span),
            Level::Error | Level::Strict => Diagnostic::error(self.name(), message).at(span),
        }
    }
}
