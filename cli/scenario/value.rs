//! The assembler's expressions, over a program's symbols and the machine's state.

use hunker_assembler::expr::{self, Binary};
use hunker_assembler::isa::At;
use hunker_assembler::syntax::{Formula, Reference};
use hunker_assembler::{Diagnostic, Span};
use hunker_emu::memory::{ADDRESS_MASK, Region};

use super::{Parsed, Phrase};
use crate::program::Program;
use crate::session::{Action, SOUND_CHANNELS, Session, Target, Traps};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Constant(i64),
    Register(Target),
    Frame,
    Returned,
    Sound,
    Memory { bytes: usize, signed: bool },
    Pixel,
}

/// The names that are not the program's, beside `d0` to `a7`: name, number of arguments and meaning.
pub const BUILT_INS: [(&str, usize, Meaning); 14] = [
    ("sp", 0, Meaning::Register(Target::Register(15))),
    ("pc", 0, Meaning::Register(Target::Pc)),
    ("sr", 0, Meaning::Register(Target::Sr)),
    ("frame", 0, Meaning::Frame),
    ("returned", 0, Meaning::Returned),
    ("sound", 0, Meaning::Sound),
    ("sound", 1, Meaning::Sound),
    ("byte", 1, Meaning::Memory { bytes: 1, signed: false }),
    ("word", 1, Meaning::Memory { bytes: 2, signed: false }),
    ("long", 1, Meaning::Memory { bytes: 4, signed: false }),
    ("sbyte", 1, Meaning::Memory { bytes: 1, signed: true }),
    ("sword", 1, Meaning::Memory { bytes: 2, signed: true }),
    ("slong", 1, Meaning::Memory { bytes: 4, signed: true }),
    ("pixel", 2, Meaning::Pixel),
];

#[derive(Clone)]
pub struct Value {
    formula: Formula,
    /// By where the name starts in `text`, in order.
    meanings: Vec<(usize, Meaning)>,
    text: String,
    span: Span,
}

/// Why a value cannot be worked out.
struct Undefined(String);

impl From<expr::Error> for Undefined {
    fn from(error: expr::Error) -> Self {
        Self(error.to_string())
    }
}

impl Value {
    pub fn parse(phrase: Phrase, program: &Program) -> Parsed<Self> {
        if phrase.is_empty() {
            return phrase.fail("an expression is missing here");
        }
        let formula = Formula::parse(phrase.text).map_err(|problem| {
            let span = if let At::Bytes(range) = problem.at { phrase.span.part(range) } else { phrase.span };
            let error = phrase.error(&problem.kind).at(span);
            problem.kind.help().into_iter().fold(error, Diagnostic::help)
        })?;
        let meanings = formula
            .references()
            .map(|reference| Ok((reference.range.start, resolve(reference, phrase, program)?)));
        let mut meanings = meanings.collect::<Parsed<Vec<_>>>()?;
        meanings.sort_by_key(|&(start, _)| start);
        let value = Self { formula, meanings, text: phrase.text.to_owned(), span: phrase.span };
        if value.is_constant(&value.formula) {
            value.work_out(&value.formula, None)?;
        }
        Ok(value)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// Its value, if the machine has no part in it.
    pub fn constant(&self) -> Option<i64> {
        self.work_out(&self.formula, None).ok()
    }

    pub fn reads_pixels(&self) -> bool {
        self.meanings.iter().any(|&(_, meaning)| meaning == Meaning::Pixel)
    }

    pub fn evaluate(&self, session: &Session) -> Parsed<i64> {
        self.evaluate_watching(session, &mut Traps::default())
    }

    /// Also adds the traps that catch any change to it within a frame.
    pub fn evaluate_watching(&self, session: &Session, traps: &mut Traps) -> Parsed<i64> {
        self.work_out(&self.formula, Some((session, traps)))
    }

    /// Whether it names something that can be set.
    pub fn is_target(&self) -> bool {
        let meaning = self.formula.as_reference().map(|(reference, _)| self.meaning(reference));
        matches!(meaning, Some(Meaning::Register(_) | Meaning::Memory { .. }))
    }

    /// The register or memory that it names, if it [is a target](Self::is_target).
    pub fn target(&self, session: &Session) -> Parsed<Option<Target>> {
        let Some((reference, arguments)) = self.formula.as_reference() else { return Ok(None) };
        Ok(match (self.meaning(reference), arguments.as_slice()) {
            (Meaning::Register(register), _) => Some(register),
            (Meaning::Memory { bytes, .. }, [address]) => {
                let address = self.work_out(address, Some((session, &mut Traps::default())))?;
                Some(Target::Memory { address: self.located(present(address, session))?, bytes })
            }
            _ => None,
        })
    }

    /// The action that sets this target to `value`.
    pub fn assignment(&self, value: &Self, session: &Session) -> Parsed<Action> {
        let target = self.located(self.target(session)?.ok_or(Undefined("this cannot be set".into())))?;
        let number = value.evaluate(session)?;
        let bits = match target {
            Target::Memory { bytes, .. } => 8 * bytes,
            Target::Sr => 16,
            Target::Register(_) | Target::Pc => 32,
        };
        value.located(if !(-1 << (bits - 1)..1 << bits).contains(&number) {
            Err(Undefined(format!("{} does not fit in {bits} bits", show(number))))
        } else if target == Target::Pc && number % 2 != 0 {
            Err(Undefined(format!("no instruction can be at the odd address ${number:x}")))
        } else {
            Ok(Action::Set(target, number as u32))
        })
    }

    /// Shows what the parts of a false condition are worth.
    pub fn explain(&self, mut fault: Diagnostic, session: &Session) -> Diagnostic {
        const MOST_PARTS: usize = 8;
        let mut parts = vec![self.formula.clone()];
        for _ in 0..4 * MOST_PARTS {
            let Some(part) = parts.pop().filter(|_| fault.notes.len() < MOST_PARTS) else { break };
            let text = self.text.get(part.range()).unwrap_or_default();
            if let Some((_, left, right)) = part.as_binary().filter(|(operator, ..)| is_logic(*operator)) {
                parts.extend([right, left]);
            } else if let Ok(number) = self.work_out(&part, Some((session, &mut Traps::default())))
                && text != number.to_string()
            {
                fault = fault.note(format_args!("{text} is {}", show(number)));
            }
        }
        fault
    }

    fn is_constant(&self, part: &Formula) -> bool {
        part.references().all(|reference| matches!(self.meaning(reference), Meaning::Constant(_)))
    }

    fn meaning(&self, reference: &Reference) -> Meaning {
        self.meanings[self.meanings.partition_point(|&(start, _)| start < reference.range.start)].1
    }

    fn work_out(&self, part: &Formula, mut machine: Option<(&Session, &mut Traps)>) -> Parsed<i64> {
        self.located(part.evaluate(
            &mut |reference, arguments| match (self.meaning(reference), &mut machine) {
                (Meaning::Constant(number), _) => Ok(number),
                (meaning, Some((session, traps))) => look_up(meaning, arguments, session, traps),
                (_, None) => Err(Undefined("this must be a constant".into())),
            },
        ))
    }

    fn located<T>(&self, result: Result<T, Undefined>) -> Parsed<T> {
        result.map_err(|Undefined(reason)| Diagnostic::error("scenario", reason).at(self.span).into())
    }
}

/// As `12 ($c)`.
pub fn show(number: i64) -> String {
    match number {
        0..=9 => number.to_string(),
        _ => format!("{number} (${:x})", number as u32),
    }
}

fn is_logic(operator: Binary) -> bool {
    operator.is_comparison() || matches!(operator, Binary::Both | Binary::Either)
}

fn resolve(reference: &Reference, expression: Phrase, program: &Program) -> Parsed<Meaning> {
    let name = expression.part(reference.range.clone());
    let named = || BUILT_INS.iter().filter(|(built_in, ..)| name.is(built_in));
    let built_in = named().find(|&&(_, arguments, _)| arguments == reference.arguments).map(|row| row.2);
    if reference.arguments > 0 {
        return built_in.ok_or_else(|| match named().find(|row| row.1 > 0) {
            Some((_, count, _)) => {
                name.error(format_args!("`{}` takes {count} argument(s)", name.text)).into()
            }
            None => name.unknown("function", BUILT_INS.iter().filter(|row| row.1 > 0).map(|row| row.0)),
        });
    }
    let registers = (0..16).map(Target::Register);
    let built_in =
        built_in.or(registers.clone().find(|register| name.is(&register.to_string())).map(Meaning::Register));
    // Programs often have a variable called `frame`, and `word(frame)` can only mean that.
    let is_argument = expression.text[..reference.range.start]
        .trim_end()
        .strip_suffix('(')
        .is_some_and(|before| before.ends_with(|letter: char| letter.is_ascii_alphabetic()));
    let exact = program.symbols.values(name.text);
    let values = match built_in {
        Some(meaning @ Meaning::Register(_)) => return Ok(meaning),
        Some(Meaning::Frame) if name.text == "frame" && !is_argument => return Ok(Meaning::Frame),
        Some(meaning) if exact.is_empty() => return Ok(meaning),
        _ if exact.is_empty() => program.symbols.values_in_any_case(name.text),
        _ => exact.to_vec(),
    };
    match values.as_slice() {
        &[value] => Ok(Meaning::Constant((value as i32).into())),
        [] => {
            let mut known: Vec<&str> = program.symbols.names().collect();
            known.sort_unstable();
            known.extend(BUILT_INS.iter().filter(|row| row.1 == 0).map(|row| row.0));
            Err(name.unknown("symbol", known))
        }
        _ => {
            let error = name.error(format_args!(
                "`{}` has {} different values in the program",
                name.text,
                values.len()
            ));
            Err(error
                .help("write it in its own case, and a local label after its parent, as in `draw.loop`")
                .into())
        }
    }
}

fn look_up(
    meaning: Meaning,
    arguments: &[i64],
    session: &Session,
    traps: &mut Traps,
) -> Result<i64, Undefined> {
    let machine = &session.machine;
    Ok(match (meaning, arguments) {
        (Meaning::Register(register), _) => {
            traps.every_instruction = true;
            register.read(machine).into()
        }
        (Meaning::Memory { bytes, signed }, &[address]) => {
            let address = present(address, session)?;
            match machine.memory().region(address) {
                Region::Custom | Region::Cia => traps.every_instruction = true,
                _ => traps.writes.push(address..address + bytes as u32),
            }
            let (number, spare_bits) = (Target::Memory { address, bytes }.read(machine), 32 - 8 * bytes);
            if signed { ((number << spare_bits) as i32 >> spare_bits).into() } else { number.into() }
        }
        (Meaning::Pixel, &[x, y]) => {
            let picture = machine.picture();
            let colour =
                usize::try_from(x).ok().zip(usize::try_from(y).ok()).and_then(|(x, y)| picture.pixel(x, y));
            let (width, height) = (picture.width(), picture.height());
            colour
                .ok_or_else(|| Undefined(format!("({x}, {y}) is outside the picture of {width}x{height}")))?
                .into()
        }
        (Meaning::Sound, &[channel]) => match usize::try_from(channel) {
            Ok(channel @ ..SOUND_CHANNELS) => session.sounded(channel).into(),
            _ => return Err(Undefined(format!("there is no channel {channel}, only 0 to 3"))),
        },
        (Meaning::Sound, _) => (0..SOUND_CHANNELS).any(|channel| session.sounded(channel)).into(),
        (Meaning::Returned, _) => session.has_returned().into(),
        _ => machine.frame() as i64,
    })
}

/// Reading where nothing answers would give a number that means nothing.
fn present(address: i64, session: &Session) -> Result<u32, Undefined> {
    let masked = address as u32 & ADDRESS_MASK;
    match session.machine.memory().region(masked) {
        Region::Unmapped => Err(Undefined(format!("there is no memory at ${masked:06x}"))),
        _ => Ok(masked),
    }
}
