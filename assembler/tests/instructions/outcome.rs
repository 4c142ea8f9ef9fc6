//! What an assembler makes of each line of a suite.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use hunker_assembler::{Format, Manner, Options, Severity, assemble};
use hunker_hunk::{File, Hunk};

/// A line's bytes, then two for each of its relocations. Nothing if it is refused.
pub type Outcome = Option<Vec<u8>>;

const BEFORE: &str = "\txref ext\n\tsection data,data\n\tdc.l ext\nother:\tdc.l 0\n\tsection code,code\n";
const AFTER: &str = "later_zero equ 0\nlater_five equ 5\n";

/// Assembles until no more lines are refused. An error that names no line refuses them all.
/// Line `n` has the label `Ln`.
fn of(lines: &[String], mut run: impl FnMut(&str) -> Result<Vec<u8>, Vec<usize>>) -> Vec<Outcome> {
    let mut live: Vec<usize> = (0..lines.len()).filter(|&index| !lines[index].is_empty()).collect();
    let object = loop {
        let mut source = BEFORE.to_owned();
        live.iter().for_each(|&index| writeln!(source, "L{index}:\t{}", lines[index]).unwrap());
        writeln!(source, "L{}:\n\tdc.w 0\n{AFTER}", lines.len()).unwrap();
        let refused = match run(&source) {
            Ok(object) => break object,
            Err(numbers) => numbers,
        };
        if refused.is_empty() {
            return vec![None; lines.len()];
        }
        refused.iter().for_each(|number| live[number - BEFORE.lines().count() - 1] = usize::MAX);
        live.retain(|&index| index != usize::MAX);
    };
    let Ok(File::Units(units)) = hunker_hunk::read(&object) else { panic!("not an object file") };
    let mut code = units[0].hunks[1].clone();
    let mut offsets = vec![0; lines.len() + 1];
    for symbol in &code.symbols {
        offsets[symbol.name.to_string()[1..].parse::<usize>().unwrap()] = symbol.offset as usize;
    }
    // An address in the code is counted from its own field, so that each line stands alone.
    for own in code.relocations.iter().filter(|relocation| relocation.target == 1) {
        let distance = own.kind.get(&code.data, own.offset).unwrap() - own.offset as i32;
        own.kind.set(&mut code.data, own.offset, distance);
    }
    let fields = fields_of(&code);
    let mut outcomes = vec![None; lines.len()];
    for (&index, &next) in live.iter().zip(live.iter().skip(1).chain([&lines.len()])) {
        let range = offsets[index]..offsets[next];
        let bytes = &code.data[range.clone()];
        let own = fields[range].iter().zip(0..=u8::MAX).filter_map(|(&field, offset)| Some([offset, field?]));
        // Of a block of space, the length is all that matters.
        let bytes = if lines[index].starts_with("ds.") { &(bytes.len() as u32).to_be_bytes() } else { bytes };
        outcomes[index] = Some(bytes.iter().copied().chain(own.flatten()).collect());
    }
    outcomes
}

/// At the offset of each relocation, its kind and its target in a byte.
fn fields_of(code: &Hunk) -> Vec<Option<u8>> {
    let mut fields = vec![None; code.data.len()];
    for relocation in &code.relocations {
        fields[relocation.offset as usize] = Some((relocation.kind as u8) << 4 | relocation.target as u8);
    }
    for reference in &code.references {
        reference
            .offsets
            .iter()
            .for_each(|&offset| fields[offset as usize] = Some((reference.kind as u8) << 4 | 0xe));
    }
    fields
}

pub fn of_hunker(flags: &str, lines: &[String]) -> Vec<Outcome> {
    let mut options = Options { format: Format::Object, ..Options::default() };
    options.warnings.shown = false;
    options.warnings.most_errors = 0;
    for flag in flags.split_whitespace() {
        match flag {
            "-devpac" => options.imitate(Manner::Devpac),
            "-phxass" => options.imitate(Manner::PhxAss),
            _ => assert!(options.target.flag(flag), "{flag}"),
        }
    }
    options.debug_symbols = hunker_assembler::DebugSymbols::Global;
    of(lines, |source| {
        let assembly = assemble("suite.s".as_ref(), &options, &mut [("suite.s", source)]);
        let errors = assembly.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let line_of = |error: &hunker_assembler::Diagnostic| {
            assembly.sources.locate(error.span.expect(&error.message)).line as usize
        };
        if assembly.failed() { Err(errors.map(line_of).collect()) } else { Ok(assembly.to_bytes()) }
    })
}

pub fn of_vasm(vasm: &Path, flags: &str, lines: &[String]) -> Vec<Outcome> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap());
    std::fs::create_dir_all(&folder).unwrap();
    // Devpac leaves symbols out unless it is asked.
    let symbols = if flags.contains("-devpac") { "-opt-d+" } else { "" };
    of(lines, |source| {
        std::fs::write(folder.join("suite.s"), source).unwrap();
        let arguments = format!("-quiet -Fhunk -w -maxerrors=0 {flags} {symbols} -o suite.o suite.s");
        let done =
            Command::new(vasm).args(arguments.split_whitespace()).current_dir(&folder).output().unwrap();
        if done.status.success() {
            return Ok(std::fs::read(folder.join("suite.o")).unwrap());
        }
        let said = String::from_utf8_lossy(&done.stderr);
        Err(said
            .split(" in line ")
            .skip(1)
            .map(|rest| rest.split(' ').next().unwrap().parse().unwrap())
            .collect())
    })
}

/// A byte of 128 or more stands for that many refused lines, less 127. A smaller one is the length
/// of the outcome that follows.
pub fn pack(outcomes: &[Outcome]) -> Vec<u8> {
    let runs = outcomes.chunk_by(|a, b| a.is_none() && b.is_none()).flat_map(|run| run.chunks(128));
    runs.flat_map(|run| match run {
        [Some(bytes)] => [&[bytes.len() as u8], &bytes[..]].concat(),
        refused => vec![127 + refused.len() as u8],
    })
    .collect()
}

pub fn unpack(mut packed: &[u8], lines: usize) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    while let Some(&count) = packed.split_off_first() {
        match count {
            128.. => outcomes.extend(vec![None; usize::from(count - 127)]),
            _ => outcomes.push(packed.split_off(..usize::from(count)).map(Vec::from)),
        }
    }
    assert_eq!(outcomes.len(), lines, "the recording is of other lines");
    outcomes
}
