//! Seeded programs in which the CPU and the copper do random things to the chipset.

use std::fmt::Write;
use std::ops::Range;

use hunker_emu::registers::*;

/// Planes, sprites and blits share this memory, which starts as noise.
pub const DATA: Range<u32> = 0x3_0000..0x3_4000;
/// Where the CPU notes what it reads.
pub const LOG: Range<u32> = 0x6_0000..0x6_8000;

const ENTRY: u32 = 0x1_0008;
const COPPER_LIST: u32 = 0x2_0000;
const SPRITES: u32 = 0x2_8000;

/// Something that a program may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Pointers, modulos, scrolling and the number of planes change anywhere in a line.
    Planes,
    /// So do the display window and the fetch window.
    Windows,
    /// Sprites are fetched, and their pointers change.
    Sprites,
    /// The copper skips, jumps, waits with masks and is switched off and on.
    Copper,
    /// The CPU starts blits and writes the memory that they use.
    Blits,
    /// The copper starts blits and waits for them.
    CopperBlits,
    /// The copper, the blitter, the beam and the CPU raise interrupts.
    Interrupts,
    /// Any value goes to any register at any time, and nobody waits for the blitter.
    Anything,
}

type Moves = Vec<(u16, u16)>;

pub struct Random<'a> {
    state: u64,
    features: &'a [Feature],
}

fn pointer(register: u16, address: u32) -> Moves {
    vec![(register, (address >> 16) as u16), (register + 2, address as u16)]
}

impl<'a> Random<'a> {
    pub fn new(seed: u64, features: &'a [Feature]) -> Self {
        Self { state: seed, features }
    }

    /// Recorded results depend on this sequence, so it is not left to a library.
    pub fn word(&mut self) -> u16 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 48) as u16
    }

    fn within(&mut self, range: Range<u16>) -> u16 {
        range.start + self.word() % (range.end - range.start)
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn data(&mut self) -> u32 {
        if self.has(Feature::Anything) && self.within(0..16) == 0 {
            return COPPER_LIST + 2 * u32::from(self.within(0..0x2000));
        }
        DATA.start + 2 * u32::from(self.within(0..0x2000))
    }

    fn modulo(&mut self) -> u16 {
        self.within(0..80).wrapping_sub(50)
    }

    fn blit(&mut self) -> Moves {
        let mut moves = Vec::new();
        for channel in 0..4 {
            moves.extend(pointer(BLTCPTH + 4 * channel, self.data()));
            moves.push((BLTCMOD + 2 * channel, self.modulo()));
        }
        let (bltcon1, width) = match self.within(0..3) {
            0 => (self.word() & 0xf05e | 1, 2),
            1 => (self.word() & 0xf01e, self.within(1..12)),
            _ => (self.word() & 0xf002, self.within(1..12)),
        };
        // vAmiga leaves the last word unfilled when all four channels are on.
        let unused = if bltcon1 & 1 == 0 && bltcon1 & 0x18 != 0 { 0x200 << self.within(0..3) } else { 0 };
        // With no channel on, it does not work out BZERO.
        let bltcon0 = self.word() & !unused;
        moves.extend([
            (BLTCON0, if bltcon0 & 0xf00 == 0 { bltcon0 | 0x100 } else { bltcon0 }),
            (BLTCON1, bltcon1),
        ]);
        // B's shifter holds two words.
        moves.extend(
            [BLTAFWM, BLTALWM, BLTCDAT, BLTBDAT, BLTBDAT, BLTADAT].map(|register| (register, self.word())),
        );
        moves.push((BLTSIZE, self.within(1..30) << 6 | width));
        moves
    }

    fn change(&mut self) -> Moves {
        use Feature::*;
        let switch = self.word() & 0x8000;
        vec![match self.within(0..16) {
            0 if self.has(Planes) => return pointer(BPL1PTH + 4 * self.within(0..6), self.data()),
            1 if self.has(Planes) => (BPL1MOD + 2 * self.within(0..2), self.modulo()),
            2 if self.has(Planes) => (BPLCON0, self.within(0..7) << 12 | 0x200),
            3 if self.has(Planes) => (BPLCON1, self.within(0..256)),
            4 if self.has(Windows) => (DDFSTRT, self.within(0x18..0x70)),
            5 if self.has(Windows) => (DDFSTOP, self.within(0x70..0xe0)),
            6 if self.has(Windows) => (DIWSTRT, self.within(0x20..0x80) << 8 | self.within(0x60..0xc0)),
            7 if self.has(Windows) => (DIWSTOP, self.within(0..0x30) << 8 | self.within(0x80..0xd0)),
            8 if self.has(Sprites) => {
                (SPR0PTL + 4 * self.within(0..8), SPRITES as u16 + 4 * self.within(0..512))
            }
            9 if self.has(Blits) || self.has(CopperBlits) => (DMACON, switch | dmacon::BLTPRI),
            10 if self.has(Anything) => (DMACON, self.word() | 0x8000),
            11 | 12 if self.has(Anything) => (2 * self.within(0x20..0xc0), self.word()),
            13 if self.has(Anything) && self.within(0..2) == 0 => return self.blit(),
            _ => (COLOR00 + 2 * self.within(0..32), self.within(0..0x1000)),
        }]
    }

    fn copper_list(&mut self) -> Moves {
        let mut list = vec![(BPLCON0, self.within(1..7) << 12 | 0x200)];
        for n in 0..8 {
            list.extend(pointer(SPR0PTH + 4 * n, SPRITES + 0x200 * u32::from(n)));
            list.extend(pointer(BPL1PTH + 4 * (n % 6), self.data()));
        }
        let mut v = self.within(20..40);
        while v < 290 {
            let (above, h) = (v, self.within(0..0xd0));
            v += self.within(0..5);
            if above < 256 && v >= 256 {
                list.push((0xffdf, 0xfffe));
            }
            list.push((v << 8 | h | 1, 0xfffe));
            for _ in 0..self.within(1..5) {
                let soon = v << 8 | (h + self.within(0..16)) | 1;
                let moves = match self.within(0..12) {
                    0 if self.has(Feature::Copper) => vec![(soon, 0xffff), (COLOR00, self.within(0..0x1000))],
                    1 if self.has(Feature::Copper) => vec![(soon, 0xff00 | self.word() & 0xfe)],
                    2 if self.has(Feature::Copper) => {
                        let past = COPPER_LIST + 4 * (list.len() as u32 + 4);
                        [pointer(COP2LCH, past), vec![(COPJMP2, 0), (COLOR00, 0xfff)]].concat()
                    }
                    3 if self.has(Feature::CopperBlits) => [vec![(1, 0)], self.blit(), vec![(1, 0)]].concat(),
                    4 if self.has(Feature::Interrupts) => vec![(INTREQ, 0x8010)],
                    5 if self.has(Feature::Anything) => {
                        (0..self.within(2..60)).map(|_| (COLOR00, self.word())).collect()
                    }
                    _ => self.change(),
                };
                list.extend(moves);
            }
        }
        list.push((0xffff, 0xfffe));
        list
    }

    fn sprite(&mut self) -> Moves {
        let (mut words, mut v) = (Vec::new(), self.within(26..60));
        for _ in 0..4 {
            let end = v + self.within(1..20);
            words.push((
                v << 8 | self.within(0x48..0xe0),
                end << 8 | self.word() & 0x81 | v >> 8 << 2 | end >> 8 << 1,
            ));
            words.extend((v..end).map(|_| (self.word(), self.word())));
            v = end + self.within(1..50);
        }
        words
    }

    fn instructions(&mut self) -> String {
        use Feature::*;
        const WAIT_BLIT: &str = " tst.w 2(a5)\n btst #6,2(a5)\n bne.s *-6\n";
        let write = |moves: Moves| {
            moves.iter().map(|(register, value)| format!(" move.w #{value},{register}(a5)\n")).collect()
        };
        let pause = |channel: u16| {
            format!(" move.w #{channel},{DMACON}(a5)\n lsl.w #5,d1\n move.w #$8000|{channel},{DMACON}(a5)\n")
        };
        match self.within(0..20) {
            0 | 1 if self.has(Blits) => format!("{WAIT_BLIT}{}", write(self.blit())),
            2 if self.has(Blits) => format!(" add.w d2,{}\n", self.data()),
            3 if self.has(Blits) => pause(dmacon::BLTEN),
            4 if self.has(Copper) => pause(dmacon::COPEN),
            5 if self.has(Interrupts) => write(vec![(INTREQ, 0x8004)]),
            6 if self.has(Anything) => format!(" move.w {}(a5),(a6)+\n", 2 * self.within(0..0x100)),
            7 if self.has(Anything) => format!(
                " move.b #{},${:x}\n",
                self.word() as u8,
                0xbf_e401 + 0x100 * u32::from(self.within(0..12))
            ),
            8 if self.has(Anything) => {
                " move.b 6(a5),d3\n addq.b #3,d3\n cmp.b 6(a5),d3\n bhi.s *-4\n".into()
            }
            // Sweeps over the copper list, changing values.
            19 if self.has(Anything) => format!(
                " lea {},a0\n moveq #99,d7\n addq.w #1,(a0)\n addq.l #4,a0\n dbf d7,*-4\n",
                COPPER_LIST + 2 + 4 * u32::from(self.within(0..0x1000))
            ),
            9 | 10 => write(self.change()),
            11..14 => {
                format!(" move.w {}(a5),(a6)+\n", [VPOSR, VHPOSR, INTREQR][usize::from(self.word() % 3)])
            }
            14 if self.has(Blits) => format!("{WAIT_BLIT} move.w {DMACONR}(a5),(a6)+\n"),
            15 => " move.b $bfe001,d1\n".into(),
            16 => format!(" addq.w #7,d2\n mulu #{},d2\n", self.word()),
            _ => format!(" moveq #{},d7\n dbf d7,*\n", self.within(0..20)),
        }
    }

    /// The source of a program whose CPU is done within two frames.
    pub fn program(&mut self) -> String {
        let mut source = format!(
            " section main,code_c
start: lea $dff000,a5
 move.l #super,$80.w
 trap #0
handler: move.w {VHPOSR}(a5),-(a4)
 move.w #$7fff,{INTREQ}(a5)
 rte
super: lea {LOG_START},sp
 move.l sp,a6
 lea {LOG_END},a4
 lea $64.w,a0
 rept 6
 move.l #handler,(a0)+
 endr
 move.w #2,{COPCON}(a5)
 move.l #{COPPER_LIST},{COP1LCH}(a5)
 move.w d1,{COPJMP1}(a5)
 move.w #{dma},{DMACON}(a5)
 move.w #{interrupts},{INTENA}(a5)
 move.w #$2000,sr
 moveq #2,d6
again:
",
            LOG_START = LOG.start,
            LOG_END = LOG.end,
            dma = if self.has(Feature::Sprites) { 0x83e0 } else { 0x83c0 },
            interrupts = if self.has(Feature::Interrupts) { 0xc074 } else { 0 },
        );
        source.extend((0..300).map(|_| self.instructions()));
        source += &format!(" dbf d6,again\n move.w #$7fff,{INTENA}(a5)\n bra.s *\n");

        let mut blocks = vec![(COPPER_LIST, self.copper_list())];
        blocks.extend((0..8).map(|n| (SPRITES + 0x200 * n, self.sprite())));
        blocks.push((DATA.start, DATA.step_by(4).map(|_| (self.word(), self.word())).collect()));
        for (address, words) in blocks {
            writeln!(source, " ds.b {}-(*-start)", address - ENTRY).unwrap();
            words.iter().for_each(|(first, second)| writeln!(source, " dc.w {first},{second}").unwrap());
        }
        source
    }
}
