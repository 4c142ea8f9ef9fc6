//! The custom registers: one table of names, offsets from `$dff000`, and who listens.

mod fields;

pub use fields::*;

/// The address of the first custom register.
pub const CUSTOM: u32 = 0xdf_f000;

/// What a program may do with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Read it.
    Read,
    /// Write it.
    Write,
    /// Touch it: any read or write has the effect, and the value is ignored.
    Strobe,
}

/// The part of the chipset that a register belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The beam counters and DMA control.
    Agnus,
    /// Bitplane and sprite DMA, and the registers that Denise shares with it.
    Display,
    /// The copper.
    Copper,
    /// The blitter.
    Blitter,
    /// Colours, priorities and collisions.
    Denise,
    /// Interrupts, sound, disk, serial and potentiometers.
    Paula,
    /// The mouse and joystick counters.
    Ports,
    /// Nothing on an OCS machine, though later chipsets may listen.
    Absent,
}

/// One custom register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// The Hardware Reference Manual's name, in upper case.
    pub name: &'static str,
    /// From [`CUSTOM`].
    pub offset: u16,
    /// What a program may do with it.
    pub access: Access,
    /// Who listens.
    pub unit: Unit,
}

/// Each row names registers that follow one another from an offset.
macro_rules! registers {
    ($($offset:literal $access:ident $unit:ident: $($name:ident)+;)+) => {
        $(registers!(@offsets $offset, $($name)+);)+

        /// Every register, in order of address.
        pub const ALL: &[Register] = &[$($(
            Register { name: stringify!($name), offset: $name, access: Access::$access, unit: Unit::$unit },
        )+)+];
    };
    (@offsets $offset:expr, $name:ident $($rest:ident)*) => {
        #[doc = concat!("The offset of `", stringify!($name), "`.")]
        pub const $name: u16 = $offset;
        registers!(@offsets $name + 2, $($rest)*);
    };
    (@offsets $offset:expr,) => {};
}

registers! {
    0x000 Read Blitter: BLTDDAT;
    0x002 Read Agnus: DMACONR VPOSR VHPOSR;
    0x008 Read Paula: DSKDATR;
    0x00a Read Ports: JOY0DAT JOY1DAT;
    0x00e Read Denise: CLXDAT;
    0x010 Read Paula: ADKCONR POT0DAT POT1DAT POTGOR SERDATR DSKBYTR INTENAR INTREQR;
    0x020 Write Paula: DSKPTH DSKPTL DSKLEN DSKDAT;
    0x028 Write Agnus: REFPTR VPOSW VHPOSW;
    0x02e Write Copper: COPCON;
    0x030 Write Paula: SERDAT SERPER POTGO;
    0x036 Write Ports: JOYTEST;
    0x038 Strobe Agnus: STREQU STRVBL STRHOR STRLONG;
    0x040 Write Blitter: BLTCON0 BLTCON1 BLTAFWM BLTALWM;
    0x048 Write Blitter: BLTCPTH BLTCPTL BLTBPTH BLTBPTL BLTAPTH BLTAPTL BLTDPTH BLTDPTL BLTSIZE;
    0x05a Write Absent: BLTCON0L BLTSIZV BLTSIZH;
    0x060 Write Blitter: BLTCMOD BLTBMOD BLTAMOD BLTDMOD;
    0x070 Write Blitter: BLTCDAT BLTBDAT BLTADAT;
    0x07c Read Absent: DENISEID;
    0x07e Write Paula: DSKSYNC;
    0x080 Write Copper: COP1LCH COP1LCL COP2LCH COP2LCL;
    0x088 Strobe Copper: COPJMP1 COPJMP2;
    0x08c Write Copper: COPINS;
    0x08e Write Display: DIWSTRT DIWSTOP DDFSTRT DDFSTOP;
    0x096 Write Agnus: DMACON;
    0x098 Write Denise: CLXCON;
    0x09a Write Paula: INTENA INTREQ ADKCON;
    0x0a0 Write Paula: AUD0LCH AUD0LCL AUD0LEN AUD0PER AUD0VOL AUD0DAT;
    0x0b0 Write Paula: AUD1LCH AUD1LCL AUD1LEN AUD1PER AUD1VOL AUD1DAT;
    0x0c0 Write Paula: AUD2LCH AUD2LCL AUD2LEN AUD2PER AUD2VOL AUD2DAT;
    0x0d0 Write Paula: AUD3LCH AUD3LCL AUD3LEN AUD3PER AUD3VOL AUD3DAT;
    0x0e0 Write Display: BPL1PTH BPL1PTL BPL2PTH BPL2PTL BPL3PTH BPL3PTL;
    0x0ec Write Display: BPL4PTH BPL4PTL BPL5PTH BPL5PTL BPL6PTH BPL6PTL;
    0x100 Write Display: BPLCON0;
    0x102 Write Denise: BPLCON1 BPLCON2;
    0x106 Write Absent: BPLCON3;
    0x108 Write Display: BPL1MOD BPL2MOD;
    0x10c Write Absent: BPLCON4;
    0x110 Write Display: BPL1DAT BPL2DAT BPL3DAT BPL4DAT BPL5DAT BPL6DAT;
    0x120 Write Display: SPR0PTH SPR0PTL SPR1PTH SPR1PTL SPR2PTH SPR2PTL SPR3PTH SPR3PTL;
    0x130 Write Display: SPR4PTH SPR4PTL SPR5PTH SPR5PTL SPR6PTH SPR6PTL SPR7PTH SPR7PTL;
    0x140 Write Display: SPR0POS SPR0CTL SPR0DATA SPR0DATB SPR1POS SPR1CTL SPR1DATA SPR1DATB;
    0x150 Write Display: SPR2POS SPR2CTL SPR2DATA SPR2DATB SPR3POS SPR3CTL SPR3DATA SPR3DATB;
    0x160 Write Display: SPR4POS SPR4CTL SPR4DATA SPR4DATB SPR5POS SPR5CTL SPR5DATA SPR5DATB;
    0x170 Write Display: SPR6POS SPR6CTL SPR6DATA SPR6DATB SPR7POS SPR7CTL SPR7DATA SPR7DATB;
    0x180 Write Denise: COLOR00 COLOR01 COLOR02 COLOR03 COLOR04 COLOR05 COLOR06 COLOR07;
    0x190 Write Denise: COLOR08 COLOR09 COLOR10 COLOR11 COLOR12 COLOR13 COLOR14 COLOR15;
    0x1a0 Write Denise: COLOR16 COLOR17 COLOR18 COLOR19 COLOR20 COLOR21 COLOR22 COLOR23;
    0x1b0 Write Denise: COLOR24 COLOR25 COLOR26 COLOR27 COLOR28 COLOR29 COLOR30 COLOR31;
    0x1dc Write Absent: BEAMCON0;
    0x1e4 Write Absent: DIWHIGH;
    0x1fc Write Absent: FMODE NOOP;
}

/// The registers that are not 0 at a program's first instruction, apart from the sprites' pointers.
pub(crate) const ENTRY_VALUES: [(u16, u16); 5] =
    [(DIWSTRT, 0x2c81), (DIWSTOP, 0x2cc1), (DDFSTRT, 0x38), (DDFSTOP, 0xd0), (BPLCON0, 0x0200)];

static BY_OFFSET: [Option<Register>; 256] = {
    let (mut table, mut row) = ([None; 256], 0);
    while row < ALL.len() {
        table[ALL[row].offset as usize / 2] = Some(ALL[row]);
        row += 1;
    }
    table
};

/// The register at an offset. As on the chips, only bits 1 to 8 count.
#[inline]
pub fn at(offset: u16) -> Option<&'static Register> {
    BY_OFFSET[usize::from(offset >> 1) & 0xff].as_ref()
}

/// The register of this name, in any case.
pub fn named(name: &str) -> Option<&'static Register> {
    ALL.iter().find(|register| register.name.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_order_and_agrees_with_the_manual() {
        assert!(ALL.is_sorted_by(|a, b| a.offset < b.offset));
        assert_eq!(
            [INTREQR, BLTSIZE, DMACON, BPL6PTL, SPR7DATB, COLOR31],
            [0x1e, 0x58, 0x96, 0xf6, 0x17e, 0x1be]
        );
        assert_eq!(named("copjmp2"), at(0x28a));
    }
}
