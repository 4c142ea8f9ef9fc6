//! The blitter's registers, and the logic that both its modes share.

use crate::memory::ADDRESS_MASK;
use crate::observe::Blit;
use crate::registers::{self, *};

// BLTCON0.
pub const USEA: u16 = 1 << 11;
pub const USEB: u16 = 1 << 10;
pub const USEC: u16 = 1 << 9;
pub const USED: u16 = 1 << 8;

// BLTCON1 in area mode.
pub const EFE: u16 = 1 << 4;
pub const IFE: u16 = 1 << 3;
pub const FCI: u16 = 1 << 2;
pub const DESC: u16 = 1 << 1;
pub const LINE: u16 = 1 << 0;

// BLTCON1 in line mode.
pub const SIGN: u16 = 1 << 6;
pub const SUD: u16 = 1 << 4;
pub const SUL: u16 = 1 << 3;
pub const AUL: u16 = 1 << 2;
pub const SING: u16 = 1 << 1;

/// The shift of A is in `BLTCON0` and that of B in `BLTCON1`, from this bit up.
pub const SHIFT: u16 = 12;

// Indices of the channels.
pub const A: usize = 0;
pub const B: usize = 1;
pub const C: usize = 2;
pub const D: usize = 3;

/// The channels in the order of their registers.
const REGISTER_ORDER: [usize; 4] = [C, B, A, D];

#[derive(Clone, Copy, Debug, Default)]
pub struct Datapath {
    pub bltcon0: u16,
    pub bltcon1: u16,
    pub bltafwm: u16,
    pub bltalwm: u16,
    pub pointers: [u32; 4],
    pub modulos: [i16; 4],
    /// `BLTADAT`, `BLTBDAT` and `BLTCDAT`.
    pub words: [u16; 3],
    /// The words that went through the two shifters last.
    pub previous: [u16; 2],
    /// B is shifted as it is loaded, whereas A is shifted anew for each word.
    pub shifted_b: u16,
    pub width: u32,
    pub height: u32,
    /// Of the word that is being read.
    pub column: u32,
    /// A result waits here while the next word is read, with whether it ends a row.
    pub result: Option<(u16, bool)>,
    /// The fill carry; in line mode, whether this row has its dot.
    pub carry: bool,
    /// Every result of the blit, ORed together.
    pub ones: u16,
}

impl Datapath {
    pub fn write(&mut self, offset: u16, value: u16) {
        let channel = |first: u16, bytes: u16| REGISTER_ORDER[usize::from((offset - first) / bytes)];
        match offset {
            BLTCON0 => self.bltcon0 = value,
            BLTCON1 => self.bltcon1 = value,
            BLTAFWM => self.bltafwm = value,
            BLTALWM => self.bltalwm = value,
            BLTCPTH..=BLTDPTL => {
                registers::set_pointer_half(&mut self.pointers[channel(BLTCPTH, 4)], offset, value)
            }
            BLTCMOD..=BLTDMOD => self.modulos[channel(BLTCMOD, 2)] = value as i16 & !1,
            BLTBDAT => self.load_b(value),
            BLTCDAT | BLTADAT => self.words[channel(BLTCDAT, 2)] = value,
            _ => {}
        }
    }

    pub fn set_size(&mut self, bltsize: u16) -> Blit {
        // A size of 0 is the largest.
        self.width = u32::from(bltsize.wrapping_sub(1) & 63) + 1;
        self.height = u32::from((bltsize >> 6).wrapping_sub(1) & 1023) + 1;
        (self.column, self.result, self.ones) = (0, None, 0);
        let Self { bltcon0, bltcon1, pointers, modulos, width, height, .. } = *self;
        Blit {
            bltcon0,
            bltcon1,
            pointers: pointers.map(|pointer| pointer & ADDRESS_MASK),
            modulos,
            width,
            height,
        }
    }

    /// Gives the number of words or pixels to do.
    pub fn begin(&mut self, draws_line: bool) -> u32 {
        self.previous = [0; 2];
        self.carry = !draws_line && self.bltcon1 & FCI != 0;
        if draws_line { self.height } else { self.width * self.height }
    }

    /// False until the first blit.
    pub fn is_zero(&self) -> bool {
        self.ones == 0 && self.width != 0
    }

    #[inline]
    pub fn load_b(&mut self, word: u16) {
        self.words[B] = word;
        self.shifted_b = self.shift(B, word, self.bltcon1 >> SHIFT);
    }

    /// Passes a word through a channel's barrel shifter: to the right, or to the left when descending.
    #[inline]
    pub fn shift(&mut self, channel: usize, word: u16, by: u16) -> u16 {
        let (old, new) = (u32::from(std::mem::replace(&mut self.previous[channel], word)), u32::from(word));
        (if self.bltcon1 & DESC == 0 { (old << 16 | new) >> by } else { (new << 16 | old) >> (16 - by) })
            as u16
    }

    /// Each bit of A, B and C picks one of the eight minterm bits.
    #[inline]
    pub fn combine(&self, a: u16, b: u16, c: u16) -> u16 {
        let term = |bit: u16| (self.bltcon0 >> bit & 1).wrapping_neg();
        let pick = |by: u16, clear: u16, set: u16| clear ^ (clear ^ set) & by;
        let by_c = |bit: u16| pick(c, term(bit), term(bit + 1));
        pick(a, pick(b, by_c(0), by_c(2)), pick(b, by_c(4), by_c(6)))
    }
}
