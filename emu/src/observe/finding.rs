//! The checks, and what they find.

use std::ops::Range;

use super::{Area, Call, Moment};

macro_rules! checks {
    ($($check:ident $name:literal $summary:literal;)+) => {
        /// A kind of fault to look for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Check {
            $(#[doc = $summary] $check,)+
        }

        impl Check {
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$check),+];

            /// The name in diagnostics and after `allow`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$check => $name,)+ }
            }

            /// What it finds.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$check => $summary,)+ }
            }
        }
    };
}

checks! {
    Exception "exception" "An exception that the program has no handler for. It stops the run";
    WildAccess "wild-access" "The CPU writes or jumps outside what the program owns; the stack overflows";
    DmaOverrun "dma-overrun" "DMA leaves its buffer; a copper list or a sprite has no end";
    NotChip "not-chip" "DMA is pointed at memory that is not marked chip";
    BlitterBusy "blitter-busy" "A blitter register is written during a blit";
    RegisterMisuse "register-misuse" "A write-only register is read, a read-only one written; a DMA pointer is odd";
    UnsetRegister "unset-register" "The picture depends on a register that the program never set";
    InvisibleSprite "invisible-sprite" "A sprite is armed on lines with no bitplane, so it cannot show";
    FrameSync "frame-sync" "A wait for the beam lets the main loop through more than once in a frame";
}

impl Check {
    /// The check of this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|check| check.name().eq_ignore_ascii_case(name))
    }
}

/// The instruction that did something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Author {
    /// One of the CPU's.
    Cpu {
        /// Its address.
        pc: u32,
    },
    /// The one that started a blit.
    Blitter {
        /// Its address.
        pc: u32,
    },
    /// One of the copper's.
    Copper {
        /// Its address.
        address: u32,
    },
}

impl Author {
    /// Where the instruction is.
    pub fn address(self) -> u32 {
        match self {
            Self::Cpu { pc } | Self::Blitter { pc } => pc,
            Self::Copper { address } => address,
        }
    }
}

/// A DMA channel. Numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dma {
    /// The blitter's channel A, B, C or D.
    Blitter(usize),
    /// A bitplane.
    Plane(usize),
    /// A sprite.
    Sprite(usize),
    /// An audio channel.
    Audio(usize),
    /// The copper, by its location register.
    Copper(usize),
}

/// A fault in the program, seen for the first time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The check that found it.
    pub check: Check,
    /// What is wrong.
    pub fault: Fault,
    /// The instruction or data to blame.
    pub address: u32,
    /// Another instruction that has a part in it; each [`Fault`] says which.
    pub related: Option<u32>,
    /// When it first happened.
    pub at: Moment,
    /// The calls that led there, outermost first, if the CPU was at `address` then.
    pub calls: Vec<Call>,
}

/// What is wrong. Where DMA is at fault, the related instruction is the one that set its pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Fault {
    /// The CPU writes to `target`, which nobody owns. It may have been meant for `buffer`.
    WildWrite { target: u32, buffer: Option<Range<u32>> },
    /// The CPU goes on at `target`, which nobody owns, by a jump or by running off its section's end.
    WildJump { target: u32, ran_off: bool },
    /// The stack pointer has dropped out of `stack`.
    StackOverflow { stack: Range<u32> },
    /// DMA covers `memory`, and should have kept to `buffer`. With no buffer, nobody owns that memory.
    Overrun { dma: Dma, memory: Range<u32>, buffer: Option<Range<u32>> },
    /// The blitter writes over the instructions at `target`.
    BlitOverCode { target: u32 },
    /// The copper list or sprite at `start` has no end, so DMA goes on to `reached`.
    Endless { dma: Dma, start: u32, reached: u32 },
    /// A pointer that was set to `start` in an earlier frame has run on out of its buffer.
    NotReloaded { dma: Dma, start: u32 },
    /// DMA is pointed at `target`, in an `area` that is not marked chip.
    NotChip { dma: Dma, target: u32, area: Area },
    /// `register` is written during the blit that the related instruction started.
    BlitterBusy { register: u16 },
    /// The write-only `register` is read, perhaps by an instruction that only seems to write.
    ReadsWriteOnly { register: u16, also_writes: bool },
    /// The read-only `register` is written.
    WritesReadOnly { register: u16 },
    /// The copper halts at a move to `register`, which needs `COPCON`'s danger bit.
    CopperBarred { register: u16 },
    /// DMA is pointed at the odd address `target`.
    OddPointer { dma: Dma, target: u32 },
    /// The picture or a blit depends on `registers`, which the program never set.
    Unset { registers: Vec<u16> },
    /// `sprite` is armed on `lines`, which have no bitplane.
    InvisibleSprite { sprite: usize, lines: Range<u16> },
    /// A wait was passed `passes` times in a frame, on the lines from `first` to `last`.
    FrameSync { passes: u32, first: u16, last: u16 },
}

impl Fault {
    pub(super) fn check(&self) -> Check {
        match self {
            Self::WildWrite { .. } | Self::WildJump { .. } | Self::StackOverflow { .. } => Check::WildAccess,
            Self::Overrun { .. }
            | Self::BlitOverCode { .. }
            | Self::Endless { .. }
            | Self::NotReloaded { .. } => Check::DmaOverrun,
            Self::NotChip { .. } => Check::NotChip,
            Self::BlitterBusy { .. } => Check::BlitterBusy,
            Self::ReadsWriteOnly { .. }
            | Self::WritesReadOnly { .. }
            | Self::CopperBarred { .. }
            | Self::OddPointer { .. } => Check::RegisterMisuse,
            Self::Unset { .. } => Check::UnsetRegister,
            Self::InvisibleSprite { .. } => Check::InvisibleSprite,
            Self::FrameSync { .. } => Check::FrameSync,
        }
    }
}
