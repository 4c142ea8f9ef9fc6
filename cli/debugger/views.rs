//! The CPU, its memory and the program's source, as text.

use std::ops::Range;

use hunker_assembler::isa::{Cpus, disassemble};
use hunker_assembler::readable;
use hunker_emu::observe::Author;

use crate::session::{Session, Target};

const LINES_AROUND: u32 = 5;
const INSTRUCTIONS: usize = 10;
const ROW_BYTES: u32 = 16;
const MOST_BYTES: u32 = 4096;

/// The time, the place and the statement that runs next.
pub fn position(session: &Session) -> String {
    let (machine, program) = (&session.machine, &session.program);
    let (pc, beam) = (machine.cpu().pc(), machine.beam());
    let when = format!("frame {}, beam {}:{}", machine.frame(), beam.v, beam.h);
    if session.has_returned() {
        return format!("{when}: the program has returned {}\n", machine.cpu().registers[0] as i32);
    }
    let files = &program.sources.files;
    let statement = program.sources.at(pc).filter(|statement| !files.text(statement.span).is_empty());
    let shown = match statement.map(|statement| statement.span) {
        Some(span) => numbered(files.locate(span).line, files.line_text(span), true),
        None => instruction(session, pc).0,
    };
    format!("{when}, {}\n{shown}", program.locate(pc))
}

pub fn source(session: &Session, address: u32) -> String {
    let sources = &session.program.sources;
    let Some(statement) = sources.at(address) else { return code(session, address) };
    let (file, centre) = (sources.files.file(statement.span), sources.files.locate(statement.span).line);
    let lines = centre.saturating_sub(LINES_AROUND).max(1)..=file.line_count().min(centre + LINES_AROUND);
    lines.map(|line| numbered(line, file.line(line), line == centre)).collect()
}

fn numbered(line: u32, text: &[u8], is_marked: bool) -> String {
    let text = readable(text).replace(|letter: char| letter.is_control() && letter != '\t', " ");
    format!("{}{line:5}  {}\n", if is_marked { '>' } else { ' ' }, text.trim_end())
}

pub fn code(session: &Session, start: u32) -> String {
    let instructions = std::iter::successors(Some(instruction(session, start)), |(_, next)| {
        Some(instruction(session, *next))
    });
    instructions.take(INSTRUCTIONS).map(|(line, _)| line).collect()
}

/// One line, and the address after it.
fn instruction(session: &Session, address: u32) -> (String, u32) {
    let bytes: Vec<u8> =
        (0..22).map(|offset| session.machine.peek_byte(address.wrapping_add(offset))).collect();
    let (text, length) = match disassemble(&bytes, address, Cpus::M68000) {
        Some(decoded) => (decoded.to_string(), decoded.length as u32),
        None => (format!("dc.w ${:04x}", session.machine.peek_word(address)), 2),
    };
    let label = session.program.label_before(address).map(|_| session.program.describe(address));
    (format!("${address:06x}  {:24}{text}\n", label.unwrap_or_default()), address.wrapping_add(length))
}

pub fn registers(session: &Session) -> String {
    let cpu = session.machine.cpu();
    let cell = |number: usize| format!("{} {:08x}", Target::Register(number), cpu.registers[number]);
    let rows = (0..4).map(|row| (4 * row..4 * row + 4).map(cell).collect::<Vec<_>>().join("  ") + "\n");
    let bit = |number: usize| cpu.sr() >> number & 1;
    let flags = [('T', 15), ('S', 13), ('X', 4), ('N', 3), ('Z', 2), ('V', 1), ('C', 0)];
    let flags = flags.map(|(name, number)| format!("{name}={}", bit(number))).join(" ");
    let (pc, usp, ssp, sr) = (cpu.pc(), cpu.usp(), cpu.ssp(), cpu.sr());
    rows.collect::<String>()
        + &format!("pc {pc:08x}  usp {usp:08x}  ssp {ssp:08x}\nsr {sr:04x}  {flags}  mask {}\n", sr >> 8 & 7)
}

/// At least one row.
pub fn memory(session: &Session, Range { start, end }: Range<u32>) -> String {
    let shown_end = end.clamp(start + ROW_BYTES, start + MOST_BYTES);
    let row = |at: u32| {
        let bytes: Vec<u8> =
            (at..shown_end.min(at + ROW_BYTES)).map(|at| session.machine.peek_byte(at)).collect();
        let words: Vec<String> =
            bytes.chunks(2).map(|word| word.iter().map(|byte| format!("{byte:02x}")).collect()).collect();
        let letters: String =
            bytes.iter().map(|&byte| if matches!(byte, b' '..=b'~') { byte.into() } else { '.' }).collect();
        format!("${at:06x}  {:39}  {letters}\n", words.join(" "))
    };
    let more = (end > shown_end).then(|| format!("and {} more bytes\n", end - shown_end));
    (start..shown_end).step_by(ROW_BYTES as usize).map(row).chain(more).collect()
}

pub fn author(session: &Session, author: Author) -> String {
    let who = match author {
        Author::Cpu { .. } => "the CPU",
        Author::Blitter { .. } => "the blit started",
        Author::Copper { .. } => "the copper",
    };
    format!("{who} at {}", session.program.locate(author.address()))
}
