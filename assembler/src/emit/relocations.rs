//! Turns the fields that hold addresses into relocations, and into references for the linker.

use hunker_hunk::{Reference, Relocation, RelocationKind};

use super::bytes::Filling;
use crate::diagnostic::{Diagnostic, Kind, Outcome, Severity};
use crate::expr::Base;
use crate::isa::{Fixup, FixupKind};
use crate::options::Format;
use crate::parse::Assembler;
use crate::source::Span;

impl Assembler<'_> {
    /// The fixups count from `ahead` bytes past the counter. vasm lists those of one statement backwards.
    pub(super) fn add_fixups(
        &mut self,
        fixups: &[Fixup],
        ahead: u32,
        span: Span,
        filling: &mut Filling,
    ) -> Outcome {
        for fixup in fixups.iter().rev().filter(|_| filling.keeps_bytes) {
            let offset = filling.counter.offset as u32 + ahead + u32::from(fixup.offset);
            let Some(kind) = self.relocation_kind(fixup, offset, span)? else { continue };
            match fixup.base {
                Base::External(id) => {
                    self.check_defined(Some(id), false, span)?;
                    if self.symbols.entry(id).scope().is_some() {
                        self.report(Diagnostic {
                            name: Kind::UndefinedLocal.name(),
                            severity: Severity::Warning,
                            ..self.undefined(id, span)
                        });
                    }
                    let common_size = self.symbols.common_sizes.get(&id).copied();
                    filling.hunk.references.push(Reference {
                        name: self.linker_name(id),
                        kind,
                        common_size,
                        offsets: vec![offset],
                    });
                }
                Base::Section(section) | Base::Fixed(section) => {
                    let target = filling.hunk_of[section.0 as usize].unwrap_or(0);
                    filling.hunk.relocations.push(Relocation { kind, offset, target });
                    if offset % 2 == 1 && kind.width() > 1 {
                        let warning = Kind::OddRelocation.at(span, "this address is stored at an odd offset");
                        self.report(
                            warning
                                .note("a 68000 crashes as it loads the program")
                                .help("put `even` before it"),
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// There is none in a raw binary, whose sections start at zero.
    fn relocation_kind(&self, fixup: &Fixup, offset: u32, span: Span) -> Outcome<Option<RelocationKind>> {
        use RelocationKind::*;
        let kinds = match fixup.kind {
            FixupKind::Absolute => [Absolute8, Absolute16, Absolute32],
            FixupKind::PcRelative => [Relative8, Relative16, Relative32],
            FixupKind::SmallData => [Base8, Base16, Base32],
        };
        let kind = kinds[usize::from(fixup.width / 2).min(2)];
        let is_external = matches!(fixup.base, Base::External(_));
        let is_common =
            matches!(fixup.base, Base::External(id) if self.symbols.common_sizes.contains_key(&id));
        let (file, help) = match (self.options.format, kind) {
            _ if fixup.kind == FixupKind::Absolute && self.options.target.position_independent() => {
                ("position-independent code", "address it relative to the PC")
            }
            _ if matches!(fixup.base, Base::Fixed(_)) => ("a hunk file", "use its absolute address"),
            (Format::Binary, _) if fixup.kind == FixupKind::Absolute && !is_external => return Ok(None),
            (_, Relative32) if self.options.hunk_encoding.kickstart1 => {
                ("a file for Kickstart 1.x", "use `jsr` or an absolute address")
            }
            (_, Absolute8 | Absolute16) if !is_external => {
                ("a hunk file", "an address needs 32 bits until the program is loaded")
            }
            _ if is_common && kind.width() < 4 => ("a hunk file", "a common symbol needs 32 bits"),
            (Format::Object, _) | (_, Absolute32) => return Ok(Some(kind)),
            (Format::Executable, Relative32) if offset <= u16::MAX.into() => return Ok(Some(kind)),
            (Format::Executable, Base8 | Base16 | Base32) => {
                ("an executable", "small data needs `-Fhunk` and the linker")
            }
            (Format::Executable, _) => {
                ("an executable", "the target is in another section; use its absolute address, as `jsr` does")
            }
            (Format::Binary, _) => ("a raw binary", "keep the target in the same section"),
        };
        Kind::Relocation.at(span, format_args!("{file} cannot hold this {kind} reference")).help(help).fail()
    }
}
