//! What to say about each fault.

use std::ops::Range;

use hunker_emu::observe::{Dma, Fault, Use};
use hunker_emu::registers;

use super::{counted, grouped};
use crate::program::Program;

/// Lists of more registers than this are cut short.
const MOST_NAMED: usize = 8;

pub struct Wording {
    pub message: String,
    /// Goes under the instruction to blame, followed by the frame.
    pub here: &'static str,
    /// Goes under the related instruction.
    pub there: String,
    pub help: String,
}

impl Wording {
    fn new(message: String, here: &'static str, help: impl Into<String>) -> Self {
        Self { message, here, there: String::new(), help: help.into() }
    }

    fn there(self, there: impl Into<String>) -> Self {
        Self { there: there.into(), ..self }
    }

    fn pointer_there(self, dma: Dma) -> Self {
        self.there(match dma {
            Dma::Blitter(3) => "the destination was set here",
            Dma::Blitter(_) => "the source was set here",
            Dma::Copper(_) => "the list was started here",
            _ => "the pointer was set here",
        })
    }
}

pub fn of(program: &Program, fault: &Fault) -> Wording {
    let place = |address: u32| place(program, address);
    match fault {
        Fault::WildWrite { target, buffer } => Wording::new(
            match buffer {
                Some(buffer) => format!("this write lands {}", distance(program, *target, buffer)),
                None => format!("this writes to ${target:06x}, which the program does not own"),
            },
            "written here",
            match buffer {
                Some(_) => "check the index or the loop's count, or reserve more space",
                None if *target < 0x200 => {
                    "an address register may be 0, or the custom chips' base, $dff000, left out"
                }
                None => {
                    "check the address; to use more memory, reserve it with `ds.b` or get it from AllocMem"
                }
            },
        ),
        Fault::WildJump { ran_off: true, .. } => Wording::new(
            "the CPU runs off the end of the section".into(),
            "the last instruction, run",
            "end the code with `rts` or a branch",
        ),
        Fault::WildJump { target, .. } => Wording::new(
            format!("the CPU goes on at ${target:06x}, which the program does not own"),
            "it left from here",
            "check the target; before an `rts`, check that all that was pushed has been pulled",
        ),
        Fault::StackOverflow { stack } => Wording::new(
            format!("the stack overflows its {}", counted(stack.len() as u64, "byte")),
            "pushed here",
            "look for recursion with no end or a push with no pull, or give the stack more room",
        ),
        Fault::Overrun { dma, memory, buffer } => overrun(program, *dma, memory, buffer.as_ref()),
        Fault::BlitOverCode { target } => Wording::new(
            format!("this blit writes over the code at {}", place(*target)),
            "started here",
            "check the destination address",
        )
        .pointer_there(Dma::Blitter(3)),
        Fault::Endless { dma: dma @ Dma::Copper(_), start, reached } => Wording::new(
            format!("the copper list at {} has no end", place(*start)),
            "the copper had met no end by here",
            format!("end it with `dc.w $ffff,$fffe`: at {} there is no copper instruction", place(*reached)),
        )
        .pointer_there(*dma),
        Fault::Endless { dma, start, .. } => Wording::new(
            format!("the sprite at {} has no end", place(*start)),
            "what follows this was taken for another sprite",
            "follow the sprite's last line with `dc.w 0,0`",
        )
        .pointer_there(*dma),
        Fault::NotReloaded { dma, start } => Wording::new(
            format!("{} runs on from {}, since its pointer is not set again", channel(*dma), place(*start)),
            "set here, and no longer right",
            "DMA moves the pointer as it fetches: set it in every frame, best in the copper list",
        ),
        Fault::NotChip { dma, target, area } => Wording::new(
            format!("{} is pointed at {}, which is not in chip RAM", channel(*dma), place(*target)),
            if matches!(dma, Dma::Blitter(_)) { "started here" } else { "set here, and used" },
            match area.used_as {
                Use::Section { .. } => "move it to a chip section: `data_c`, `bss_c` or `code_c`",
                Use::Allocation { .. } => "ask AllocMem for MEMF_CHIP",
                Use::Stack | Use::System => "DMA cannot reach the stack: use a `data_c` or `bss_c` section",
            },
        )
        .pointer_there(*dma),
        Fault::BlitterBusy { register } => Wording::new(
            format!("{} is written while a blit is running", name(*register)),
            "written here",
            "wait first: the CPU until bit 6 of DMACONR's high byte is clear, the copper with `dc.w 1,0`",
        )
        .there("that blit was started here"),
        Fault::ReadsWriteOnly { register, also_writes } => Wording::new(
            format!("{} is read, but it can only be written", name(*register)),
            "read here",
            match registers::named(&format!("{}R", name(*register))) {
                _ if *also_writes => "a 68000 reads this operand before it writes it: use `move.w`".into(),
                Some(twin) => {
                    format!("read {}; the read gives noise, and writes it to the register", twin.name)
                }
                None => {
                    "keep a copy in a variable; the read gives noise, and writes it to the register".into()
                }
            },
        ),
        Fault::WritesReadOnly { register } => Wording::new(
            format!("{} is written, but it can only be read", name(*register)),
            "written here",
            match writable_twin(name(*register)) {
                Some(twin) => format!("write {twin}"),
                None => "the write has no effect: check the register's offset".into(),
            },
        )
        .pointer_there(Dma::Copper(0)),
        Fault::CopperBarred { register } => Wording::new(
            format!("the copper stops at this move to {}", name(*register)),
            "stopped here",
            "to let the copper use the blitter, write 2 to COPCON first",
        )
        .pointer_there(Dma::Copper(0)),
        Fault::OddPointer { dma, target } => Wording::new(
            format!("{} is pointed at {}, an odd address", channel(*dma), place(*target)),
            if matches!(dma, Dma::Blitter(_)) { "started here" } else { "set here, and used" },
            "DMA drops the lowest bit: put `even` before the label, and add only even offsets",
        )
        .pointer_there(*dma),
        Fault::Unset { registers } => unset(registers),
        Fault::InvisibleSprite { sprite, lines } => Wording::new(
            format!(
                "sprite {sprite} cannot show: there is no bitplane on {}",
                lines_named(lines.start, lines.end - 1)
            ),
            "armed from here",
            "sprites show only on lines that fetch a bitplane: set BPLCON0 to $1200 with an empty plane",
        )
        .there("sprite DMA was turned on here"),
        Fault::FrameSync { passes, first, last } if *passes == 2 && *last == first + 256 => Wording::new(
            format!("this wait lets the loop through twice a frame, on lines {first} and {last}"),
            "passed again",
            "VHPOSR has only eight bits of the line: compare the ninth too, which is bit 0 of VPOSR",
        ),
        Fault::FrameSync { passes, first, last } => Wording::new(
            format!(
                "this wait lets the loop through {passes} times in one frame, on {}",
                lines_named(*first, *last)
            ),
            "passed again",
            "wait first until the condition no longer holds, or wait for INTREQR's VERTB bit and clear it",
        ),
    }
}

fn overrun(program: &Program, dma: Dma, memory: &Range<u32>, buffer: Option<&Range<u32>>) -> Wording {
    let subject = if dma == Dma::Blitter(3) { "this blit".into() } else { channel(dma) };
    let message = match buffer {
        None => format!("{subject} is at ${:06x}, which the program does not own", memory.start),
        Some(buffer) if !buffer.contains(&memory.start) => {
            format!("{subject} starts {}", distance(program, memory.start, buffer))
        }
        Some(buffer) => format!("{subject} runs {}", distance(program, memory.end, buffer)),
    };
    let starts_within = buffer.is_some_and(|buffer| buffer.contains(&memory.start));
    let (here, causes) = match dma {
        Dma::Blitter(_) if starts_within => ("started here", "clip it, or check BLTSIZE and the modulo"),
        Dma::Blitter(_) => ("started here", "clip it, or check the address: a negative X needs `asr`"),
        _ if !starts_within => ("set here, and used", "check both words of the pointer"),
        Dma::Plane(_) => ("set here, and used", "check the display window, DDFSTRT, DDFSTOP and the modulo"),
        Dma::Sprite(_) => ("fetched from here", "VSTOP must be VSTART plus the number of lines"),
        Dma::Audio(_) | Dma::Copper(_) => ("set here, and used", "the length counts words, not bytes"),
    };
    let sizes = buffer.filter(|buffer| buffer.start == memory.start).map(|buffer| {
        let (covered, held) = (counted(memory.len() as u64, "byte"), grouped(buffer.len() as u64));
        format!("it covers {covered}, and the buffer has {held}: ")
    });
    Wording::new(message, here, sizes.unwrap_or_default() + causes).pointer_there(dma)
}

fn unset(offsets: &[u16]) -> Wording {
    // A pointer is named once, without the letter of its half.
    let mut names: Vec<String> = offsets.iter().map(|&offset| name(offset).replace("PTH", "PT")).collect();
    if names.len() > MOST_NAMED {
        names[MOST_NAMED - 1] = format!("{} more", names.len() - MOST_NAMED + 1);
        names.truncate(MOST_NAMED);
    }
    let last = names.pop().unwrap_or_default();
    let list = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
    let (what, here, help) = match offsets.first() {
        Some(&(..registers::COP1LCH)) => {
            ("this blit", "started here", "set all that a blit uses before BLTSIZE")
        }
        Some(registers::SPR0PTH..registers::SPR0POS) => (
            "the picture",
            "turned on here, and shown",
            "sprite DMA fetches for all eight: in the copper list, point the unused ones at a `dc.w 0,0`",
        ),
        _ => (
            "the picture",
            "turned on here, and shown",
            "a real Amiga has what the last program left there: set each in the copper list",
        ),
    };
    Wording::new(format!("{what} depends on {list}, which the program never set"), here, help)
}

fn channel(dma: Dma) -> String {
    match dma {
        Dma::Blitter(3) => "this blit's destination".into(),
        Dma::Blitter(source) => format!("this blit's source {}", char::from(b'A' + source as u8)),
        Dma::Plane(plane) => format!("bitplane {}", plane + 1),
        Dma::Sprite(sprite) => format!("sprite {sprite}"),
        Dma::Audio(channel) => format!("audio channel {channel}"),
        Dma::Copper(_) => "the copper".into(),
    }
}

fn name(offset: u16) -> &'static str {
    registers::at(offset).map_or("a register", |register| register.name)
}

/// DMACON for DMACONR, VPOSW for VPOSR.
fn writable_twin(name: &str) -> Option<&'static str> {
    let stem = name.strip_suffix('R')?;
    registers::named(stem).or_else(|| registers::named(&format!("{stem}W"))).map(|twin| twin.name)
}

fn lines_named(first: u16, last: u16) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first} to {last}") }
}

/// A label in backquotes, or a bare address.
pub fn place(program: &Program, address: u32) -> String {
    quoted(program.symbols.at(address).map_or_else(|| program.describe(address), |label| label.name.clone()))
}

pub fn quoted(name: String) -> String {
    if name.starts_with('$') { name } else { format!("`{name}`") }
}

/// As "12 bytes past the end of `screen`".
fn distance(program: &Program, address: u32, buffer: &Range<u32>) -> String {
    let name = match place(program, buffer.start) {
        name if name.starts_with('$') => format!("the {} at {name}", counted(buffer.len() as u64, "byte")),
        name => name,
    };
    match address.checked_sub(buffer.end) {
        Some(0) => format!("just past the end of {name}"),
        Some(bytes) => format!("{} past the end of {name}", counted(bytes.into(), "byte")),
        None => format!("{} before {name}", counted(buffer.start.saturating_sub(address).into(), "byte")),
    }
}
