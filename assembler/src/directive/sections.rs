//! Directives that choose where bytes go.

use hunker_hunk::{Kind as SectionKind, Memory};

use crate::diagnostic::{Kind, Outcome, quoted};
use crate::expr::SectionId;
use crate::fields::Statement;
use crate::limits;
use crate::options::Manner;
use crate::parse::Assembler;
use crate::section::Placement;

/// The linker joins sections of this name into the one that `near` points into.
const SMALL_DATA: &[u8] = b"__MERGED";

/// `section name[,type[,memory]]`
pub(super) fn section(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let name = statement.word();
    let (mut kind, mut memory) = (SectionKind::Code, Memory::ANY);
    if statement.spaced_comma() {
        let start = statement.at;
        let word = statement.word();
        (kind, memory) = section_type(&word.to_ascii_lowercase()).ok_or_else(|| {
            Kind::Section
                .at(
                    assembler.line.span(start..statement.at),
                    format_args!("{} is no section type", quoted(word)),
                )
                .note("the types are `code`, `data` and `bss`, with `_c` for chip memory or `_f` for fast")
        })?;
    }
    if statement.spaced_comma() {
        let start = statement.at;
        memory = match &statement.word().to_ascii_lowercase()[..] {
            b"chip" => Memory::CHIP,
            b"fast" => Memory::FAST,
            b"public" => Memory::ANY,
            _ => {
                statement.at = start;
                Memory(assembler.constant(statement)? as u32)
            }
        };
    }
    open(assembler, name, kind, memory)
}

fn section_type(word: &[u8]) -> Option<(SectionKind, Memory)> {
    let (kind, memory) = match word {
        [kind @ .., b'_', b'c'] => (kind, Memory::CHIP),
        [kind @ .., b'_', b'f'] => (kind, Memory::FAST),
        [kind @ .., b'_', b'p'] | kind => (kind, Memory::ANY),
    };
    match kind {
        b"code" | b"text" => Some((SectionKind::Code, memory)),
        b"data" => Some((SectionKind::Data, memory)),
        b"bss" => Some((SectionKind::Bss, memory)),
        _ => None,
    }
}

/// Also `code`, `data_c` and their like.
pub(super) fn open(assembler: &mut Assembler, name: &[u8], kind: SectionKind, memory: Memory) -> Outcome {
    leave(assembler)?;
    let id = SectionId(assembler.sections.open(name, kind, assembler.line.whole) as u32);
    if name == SMALL_DATA && !assembler.symbols.small_data.contains(&id) {
        assembler.symbols.small_data.push(id);
    }
    let line = assembler.line.whole;
    let section = assembler.section();
    if section.memory != Memory::ANY && section.memory != memory {
        let message = format_args!("section {} is in {} memory, not {memory}", quoted(name), section.memory);
        return Kind::Section.at(line, message).related(section.span, "it starts here").fail();
    }
    section.memory = memory;
    Ok(())
}

/// A block that `org` placed ends with its section, except under `-devpac`.
fn leave(assembler: &mut Assembler) -> Outcome {
    for option in assembler.waiting_options.drain(..) {
        assembler.options.target.opt(&option);
    }
    if assembler.sections.current().is_some_and(|section| section.in_org_block)
        && assembler.options.manner != Manner::Devpac
    {
        assembler.section().relocate(None);
    }
    if assembler.sections.all.len() >= limits::SECTIONS {
        let message = format_args!("this is past the limit of {} sections", limits::SECTIONS);
        return Kind::Limit.at(assembler.line.whole, message).fail();
    }
    Ok(())
}

/// `offset [start]`
pub(super) fn offset(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let start = if statement.is_done() { None } else { Some(assembler.constant(statement)?) };
    leave(assembler)?;
    assembler.sections.open_offsets(start, assembler.line.whole);
    Ok(())
}

/// `org address`: within a relocatable section a block of it, and otherwise a section of its own.
pub(super) fn origin(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let address = assembler.number_so_far(statement)?;
    if assembler.sections.current().is_some_and(|section| !matches!(section.placement, Placement::Fixed(_))) {
        assembler.section().relocate(Some(address));
    } else {
        leave(assembler)?;
        assembler.sections.open_fixed(address, assembler.line.whole);
    }
    Ok(())
}

/// `pushsection`
pub(super) fn push(assembler: &mut Assembler, _: &mut Statement) -> Outcome {
    assembler.sections.saved.push(assembler.sections.current);
    Ok(())
}

/// `popsection`
pub(super) fn pop(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let Some(saved) = assembler.sections.saved.pop() else {
        return Kind::Unbalanced
            .at(assembler.line.span(statement.head()), "`popsection` has no `pushsection`")
            .fail();
    };
    leave(assembler)?;
    assembler.sections.current = saved;
    Ok(())
}
