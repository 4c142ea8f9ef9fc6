//! Sections as they are read: the bytes that are known, and between them the items that are not.

use hunker_hunk::{Kind, Memory};

use crate::assembly::PieceKind;
use crate::expr::{Address, Base, Expr, SectionId, SymbolId, Value};
use crate::isa::{Instruction, Size};
use crate::source::Span;
use crate::symbols::Values;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The loader or the linker chooses its address.
    Relocatable,
    /// `org` chose it.
    Fixed(i32),
    /// `offset`: only its labels matter.
    Offsets(i32),
}

/// The location counter.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    /// What `*` is worth.
    pub here: Address,
    /// Bytes since the start of the section. Within an `org` block, `here` differs from it.
    pub offset: i32,
    start: Address,
    section: SectionId,
}

impl Counter {
    #[inline]
    pub fn advance(&mut self, bytes: i32) {
        self.here.offset = self.here.offset.wrapping_add(bytes);
        self.offset = self.offset.wrapping_add(bytes);
    }

    /// Starts a block that is to run at `address`, or ends one.
    pub fn relocate(&mut self, address: Option<i32>) {
        self.here = match address {
            Some(offset) => Address { base: Base::Fixed(self.section), offset },
            None => Address { offset: self.start.offset.wrapping_add(self.offset), ..self.start },
        };
    }
}

/// The bytes from an address up to the next multiple.
#[inline]
pub(crate) fn padding(address: i32, multiple: u32) -> i32 {
    ((multiple - address as u32 % multiple) % multiple) as i32
}

/// How many units a block of space has.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    Units(Expr),
    /// `rorg`: as many as it takes to reach this offset.
    UpTo(Expr),
}

/// `ds`, `dcb`, `dx` or `rorg`.
pub(crate) struct Space {
    pub count: Count,
    pub size: Size,
    pub fill: Expr,
    /// `dx`: an executable need not store it, if only more of its kind follows.
    pub omissible: bool,
    pub span: Span,
}

impl Space {
    /// Its size with the symbols as they are, and zero for any that is not defined yet. So until
    /// the last pass, it may be negative.
    pub fn measure(&self, counter: &Counter, values: &Values) -> i32 {
        let number = |expr| values.evaluate(expr, counter.here).ok().map(Value::number);
        match self.count {
            Count::Units(count) => number(count).unwrap_or(0).saturating_mul(self.size.bytes().into()),
            Count::UpTo(offset) => number(offset).map_or(0, |offset| offset.wrapping_sub(counter.offset)),
        }
    }
}

/// An instruction that waits for the values of its symbols.
pub(crate) struct Pending {
    pub instruction: Instruction,
    pub span: Span,
    /// For an unsized `bra` or `jmp`, its length as written, and otherwise 0.
    pub jump_length: u8,
}

/// Where a statement's bytes start, for listings and debug information.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub span: Span,
    pub kind: PieceKind,
    /// The size of each of its values, or 0 if it has none.
    pub unit: u8,
    /// Its row in the listing.
    pub row: Option<u32>,
}

pub(crate) enum Content {
    Label(SymbolId),
    /// Padding up to a multiple; whole words of it are `fill`.
    Align {
        multiple: u32,
        fill: u16,
    },
    Space(Box<Space>),
    /// An index into [`Section::instructions`].
    Instruction(u32),
    Datum {
        value: Expr,
        size: Size,
        checked: bool,
        span: Span,
    },
    /// The start or the end of an `org` block.
    Relocate(Option<i32>),
    /// An index into [`Section::marks`].
    Mark(u32),
}

pub(crate) struct Item {
    /// How many of the section's known bytes come before it.
    pub after: u32,
    /// As of the last pass.
    pub size: i32,
    pub content: Content,
}

pub(crate) struct Section {
    pub name: Vec<u8>,
    pub kind: Kind,
    pub memory: Memory,
    pub placement: Placement,
    /// The line that first opened it.
    pub span: Span,
    pub bytes: Vec<u8>,
    pub items: Vec<Item>,
    pub instructions: Vec<Pending>,
    pub marks: Vec<Mark>,
    /// At its end, as of the last pass.
    pub counter: Counter,
    /// Whether the counter is sure to be odd or even in every pass as it is now.
    pub parity_known: bool,
    pub in_org_block: bool,
    pub has_labels: bool,
    pub has_instructions: bool,
}

impl Section {
    pub fn new(id: SectionId, name: &[u8], kind: Kind, placement: Placement, span: Span) -> Self {
        let start = match placement {
            Placement::Relocatable => Address { base: Base::Section(id), offset: 0 },
            Placement::Fixed(offset) | Placement::Offsets(offset) => {
                Address { base: Base::Fixed(id), offset }
            }
        };
        Self {
            name: name.into(),
            kind,
            memory: Memory::ANY,
            placement,
            span,
            bytes: Vec::new(),
            items: Vec::new(),
            instructions: Vec::new(),
            marks: Vec::new(),
            counter: Counter { here: start, offset: 0, start, section: id },
            parity_known: true,
            in_org_block: false,
            has_labels: false,
            has_instructions: false,
        }
    }

    /// The counter at its first byte.
    pub fn start(&self) -> Counter {
        Counter { here: self.counter.start, offset: 0, ..self.counter }
    }

    /// False for an `offset` section, which never reaches the output.
    pub fn takes_room(&self) -> bool {
        !matches!(self.placement, Placement::Offsets(_))
    }

    pub fn size(&self) -> u32 {
        self.counter.offset as u32
    }

    #[inline]
    pub fn append(&mut self, bytes: &[u8]) {
        self.write(|out| out.extend_from_slice(bytes));
    }

    /// Lets `write` append known bytes.
    #[inline]
    pub fn write<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let before = self.bytes.len();
        let result = write(&mut self.bytes);
        self.counter.advance((self.bytes.len() - before) as i32);
        result
    }

    #[inline]
    pub fn push(&mut self, content: Content, size: i32) {
        self.items.push(Item { after: self.bytes.len() as u32, size, content });
        self.counter.advance(size);
    }

    pub fn relocate(&mut self, address: Option<i32>) {
        self.push(Content::Relocate(address), 0);
        self.counter.relocate(address);
        self.in_org_block = address.is_some();
        self.parity_known = false;
    }
}
