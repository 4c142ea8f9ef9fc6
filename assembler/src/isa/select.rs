//! Choosing the form of an instruction as it was written, or saying why there is none.

use super::cpus::Cpus;
use super::form::{Form, Slot};
use super::mnemonic::{Mnemonic, Variant};
use super::operand::{Mode, Pointer, Size, Width};
use super::problem::{At, Leniency, Problem, ProblemKind, Translation};
use super::register::Register;
use super::target::{Switch, Target};

/// Names that other assemblers take with a register too, as in `andi d1,d0`, for the name without
/// its `i`. Only a register makes the meaning plain: `andi 4,d0` may have lost its `#`.
const IMMEDIATE_NAMES: [&str; 6] = ["addi", "subi", "cmpi", "andi", "ori", "eori"];

/// An instruction as it was written.
pub(super) struct Request<'a> {
    pub mnemonic: Mnemonic,
    pub size: Option<Size>,
    pub modes: &'a mut [Mode],
    pub target: &'a Target,
}

impl Request<'_> {
    /// The form and the size. Any liberty that had to be taken is added to the warnings.
    #[inline]
    pub fn choose(&mut self, warnings: &mut Vec<Problem>) -> Result<(&'static Variant, Size), Problem> {
        let chosen = match self.mnemonic.select(self.size, self.modes, self.target.cpus) {
            Some(chosen) => chosen,
            None => self.choose_loosely(warnings).ok_or_else(|| self.diagnose())?,
        };
        if let Some(meant) = chosen.0.form.meant {
            warnings.push(ProblemKind::Loose(Leniency::Alias(meant)).at(At::Mnemonic));
        }
        match self.modes.iter().position(|&mode| needs_68020(mode)) {
            Some(operand) if !self.target.is(Cpus::FROM_68020) => {
                let what = "this addressing mode".into();
                Err(ProblemKind::Cpu { what, cpus: Cpus::FROM_68020 }.at(place_of(self.modes, operand)))
            }
            _ => Ok(chosen),
        }
    }

    #[cold]
    fn choose_loosely(&mut self, warnings: &mut Vec<Problem>) -> Option<(&'static Variant, Size)> {
        let cpus = self.target.cpus;
        if self.mnemonic.name() == "movep" {
            for (operand, mode) in self.modes.iter_mut().enumerate() {
                if let Mode::Indirect(register) = *mode {
                    *mode = Mode::Displaced(Pointer::Address(register), Width::Word);
                    warnings.push(
                        ProblemKind::Translated(Translation::MovepDisplacement)
                            .at(At::Operand(operand as u8)),
                    );
                }
            }
        }
        if let Some(chosen) = self.mnemonic.select(self.size, self.modes, cpus) {
            return Some(chosen);
        }
        if let Some(chosen @ (variant, _)) = self.mnemonic.select(None, self.modes, cpus) {
            let guesses = self.target.has(Switch::GuessSizes)
                || self.target.has(Switch::Devpac) && self.mnemonic.name() == "moveq";
            let is_resized = self.target.has(Switch::AllBranches)
                && self.size == Some(Size::Long)
                && is_branch(self.mnemonic);
            let is_unknown = self.mnemonic.cpus_with(self.size, self.modes).is_none();
            let is_quiet = self.target.has(Switch::Devpac) && variant.form.sizes.is_empty();
            if is_resized || is_quiet || guesses && is_unknown && self.sizes(cpus).len() <= 1 {
                return Some(chosen);
            } else if variant.form.sizes.is_empty() {
                warnings.push(ProblemKind::Loose(Leniency::NeedlessSize).at(At::Mnemonic));
                return Some(chosen);
            }
        }
        let meant = IMMEDIATE_NAMES.iter().find(|&&name| name == self.mnemonic.name())?.strip_suffix('i')?;
        matches!(self.modes, [Mode::Register(Register::Data(_)), _]).then_some(())?;
        let chosen = Mnemonic::find(meant.as_bytes())?.select(self.size, self.modes, cpus)?;
        warnings.push(ProblemKind::Loose(Leniency::Alias(meant)).at(At::Mnemonic));
        Some(chosen)
    }

    #[cold]
    fn diagnose(&self) -> Problem {
        let mnemonic = self.mnemonic.name();
        if let Some(cpus) = self.mnemonic.cpus_with(self.size, self.modes) {
            let what = match self.size {
                _ if !self.mnemonic.exists_on(self.target) => format!("`{mnemonic}`"),
                Some(size) if !self.sizes(self.target.cpus).is_empty() => {
                    format!("`{mnemonic}.{}`", size.letter())
                }
                _ => format!("`{mnemonic}` with these operands"),
            };
            return ProblemKind::Cpu { what, cpus }.at(At::Mnemonic);
        }
        if let Some(size) = self.size.filter(|_| !self.sizes(Cpus::EVERY).is_empty()) {
            return self.wrong_size(&size.letter().to_string());
        }
        let forms: Vec<&Form> = self.forms().filter(|form| form.slots.len() == self.modes.len()).collect();
        let Some(operand) = self.first_misfit(&forms) else {
            let given = self.modes.iter().filter(|mode| !mode.is_braced()).count();
            let fix = self.forms().map(|form| format!("`{}`", sketch(mnemonic, form)));
            let fix = format!("write it as {}", alternatives(fix));
            return ProblemKind::OperandCount { mnemonic, given, fix }.at(At::Mnemonic);
        };
        let possible = forms.iter().filter(|form| self.fits_before(form, operand));
        let legal = alternatives(possible.flat_map(|form| form.slots[operand].notation()));
        ProblemKind::AddressingMode { mnemonic, fix: format!("it can be {legal}") }
            .at(place_of(self.modes, operand))
    }

    /// The error for a size that the instruction cannot have.
    pub fn wrong_size(&self, given: &str) -> Problem {
        let sizes = Some(self.sizes(self.target.cpus)).filter(|sizes| !sizes.is_empty());
        let sizes = sizes.unwrap_or_else(|| self.sizes(Cpus::EVERY));
        let fix = match alternatives(sizes.iter().map(|size| format!("`.{}`", size.letter()))) {
            none if none.is_empty() => "leave the size out".into(),
            legal => format!("it can be {legal}").into(),
        };
        ProblemKind::Size { mnemonic: self.mnemonic.name(), given: given.into(), fix }.at(At::Mnemonic)
    }

    /// The sizes that go with these operands.
    fn sizes(&self, cpus: Cpus) -> Vec<Size> {
        Size::all().filter(|&size| self.mnemonic.select(Some(size), self.modes, cpus).is_some()).collect()
    }

    /// The forms that the target has, or else all.
    fn forms(&self) -> impl Iterator<Item = &'static Form> {
        let cpus = if self.mnemonic.exists_on(self.target) { self.target.cpus } else { Cpus::EVERY };
        self.mnemonic
            .variants()
            .iter()
            .map(|variant| variant.form)
            .filter(move |form| form.cpus.meets(cpus) && form.meant.is_none())
    }

    /// The first operand that no form takes, given those before it.
    fn first_misfit(&self, forms: &[&Form]) -> Option<usize> {
        let last = self.modes.len().checked_sub(1).filter(|_| !forms.is_empty())?;
        Some(
            (0..last)
                .find(|&operand| !forms.iter().any(|form| self.fits_before(form, operand + 1)))
                .unwrap_or(last),
        )
    }

    fn fits_before(&self, form: &Form, operand: usize) -> bool {
        form.slots.iter().zip(&self.modes[..operand]).all(|(slot, &mode)| slot.accepts(mode, Cpus::EVERY))
    }
}

/// Whether the mode, as written, is one that the 68020 added.
pub(super) fn needs_68020(mode: Mode) -> bool {
    matches!(mode, Mode::Indexed(indexed) if indexed.needs_68020())
}

/// Where an operand is in the source, in which braces are part of the operand before them.
pub(super) fn place_of(modes: &[Mode], operand: usize) -> At {
    let written = modes.iter().take(operand + 1).filter(|mode| !mode.is_braced()).count();
    At::Operand(written.saturating_sub(1) as u8)
}

/// A form in brief, such as `lea <ea>,An`.
pub(super) fn sketch(mnemonic: &str, form: &Form) -> String {
    let mut text = mnemonic.to_owned();
    for (position, slot) in form.slots.iter().enumerate() {
        let notation = match (slot, slot.notation()) {
            (Slot::Ea(_), modes) if modes.len() > 2 => "<ea>".to_owned(),
            (_, ways) => ways.join("|"),
        };
        if !notation.starts_with('{') {
            text.push(if position == 0 { ' ' } else { ',' });
        }
        text += &notation;
    }
    text
}

/// `a, b or c`, without repeats.
fn alternatives(items: impl Iterator<Item = String>) -> String {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    match distinct.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => distinct.concat(),
    }
}

/// Whether its one operand is a destination.
pub(super) fn is_branch(mnemonic: Mnemonic) -> bool {
    matches!(mnemonic.variants(), [first, ..] if matches!(first.form.slots, [Slot::Destination]))
}
