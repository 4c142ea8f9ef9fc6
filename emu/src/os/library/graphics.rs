//! graphics.library and intuition.library: putting the system's display away and bringing it back.
//! Neither draws anything.

use super::Action::{Does, Gives, Kernel, Nothing, Returns, Tries};
use super::Table;
use super::memory::{allocate, free};
use crate::os::call::Call;
use crate::os::heap::MEMF_CHIP;
use crate::os::layout::EMPTY_LIST;
use crate::os::list::field;
use crate::os::offsets::{gfx, intuition};

pub const GRAPHICS: Table = &[
    ("LoadView", Does(load_view)),
    ("WaitTOF", Kernel),
    ("WaitBlit", Kernel),
    ("VBeamPos", Kernel),
    ("OwnBlitter", Nothing),
    ("DisownBlitter", Nothing),
    ("VideoControl", Returns(0)),
    ("SetChipRev", Returns(0)),
    (
        "GetRGB4",
        Gives(|call| colour(call, call.a(0), call.d(0)).map_or(u32::MAX, |at| call.word(at, 0).into())),
    ),
    (
        "SetRGB4",
        Does(|call| {
            let value = [1, 2, 3].iter().fold(0, |value, &gun| value << 4 | call.d(gun) as u16 & 0xf);
            set_colour(call, call.d(0), value);
        }),
    ),
    (
        "LoadRGB4",
        Does(|call| {
            for index in 0..(call.d(0) & 0xffff).min(256) {
                set_colour(call, index, call.word(call.a(1), 2 * index));
            }
        }),
    ),
    ("AllocRaster", Gives(|call| allocate(call, raster_size(call), MEMF_CHIP))),
    ("FreeRaster", Tries(|call| free(call, call.a(0), raster_size(call)))),
    ("BltClear", Does(clear)),
];

pub const INTUITION: Table = &[
    (
        "LockPubScreen",
        Gives(|call| {
            let is_workbench = call.a(0) == 0 || call.string(call.a(0)) == b"Workbench";
            if is_workbench { call.os.layout.workbench } else { 0 }
        }),
    ),
    ("UnlockPubScreen", Nothing),
    ("MakeScreen", Returns(0)),
    ("RemakeDisplay", Returns(0)),
    ("RethinkDisplay", Returns(0)),
    ("ScreenToFront", Nothing),
    ("ScreenToBack", Nothing),
    ("OpenWorkBench", Gives(|call| call.os.layout.workbench)),
    ("CloseWorkBench", Returns(1)),
    ("WBenchToFront", Returns(1)),
    ("WBenchToBack", Returns(1)),
    ("ViewAddress", Gives(|call| field(call.a(6), intuition::VIEW_LORD))),
    ("LockIBase", Returns(0)),
    ("UnlockIBase", Nothing),
    ("DisplayBeep", Nothing),
];

/// The view's copper list, if it has one, shows from the next frame on.
fn load_view(call: &mut Call) {
    const V_LOFCPRLIST: u32 = 4;
    const CRL_START: u32 = 4;
    let (base, view) = (call.os.layout.graphics, call.a(1));
    let header = if view == 0 { 0 } else { call.long(view, V_LOFCPRLIST) };
    let list = if header == 0 { EMPTY_LIST } else { call.long(header, CRL_START) };
    for (offset, value) in [(gfx::ACTI_VIEW, view), (gfx::LOF_LIST, list), (gfx::SHF_LIST, list)] {
        call.replace_long(base, offset, value);
    }
}

/// The address of an entry in a colour map.
fn colour(call: &Call, map: u32, index: u32) -> Option<u32> {
    let is_there = map != 0 && (index as u16) < call.word(map, gfx::CM_COUNT);
    is_there.then(|| field(call.long(map, gfx::CM_COLOR_TABLE), 2 * (index & 0xffff)))
}

/// In the colour map of the view port in a0.
fn set_colour(call: &mut Call, index: u32, value: u16) {
    if let Some(address) = colour(call, call.long(call.a(0), gfx::VP_COLOR_MAP), index) {
        call.store(address, &value.to_be_bytes());
    }
}

/// The bytes in a bitplane of d0 by d1 pixels.
fn raster_size(call: &Call) -> u32 {
    (call.d(0) & 0xffff).div_ceil(16) * 2 * (call.d(1) & 0xffff)
}

fn clear(call: &mut Call) {
    const ROWS_AND_BYTES: u32 = 1 << 1;
    const FILLS: u32 = 1 << 2;
    let (size, flags) = (call.d(0), call.d(1));
    let size = if flags & ROWS_AND_BYTES == 0 { size } else { (size >> 16) * (size & 0xffff) };
    let fill = if flags & FILLS == 0 { 0 } else { (flags >> 16) as u16 };
    call.store(call.a(1), &fill.to_be_bytes().repeat(size.min(call.memory.chip().end) as usize / 2));
}
