//! `hunker diff`: where two hunk files differ, or where vasm's output differs from ours.

mod compare;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use hunker_assembler::Assembly;
use hunker_hunk::{Hunk, Kind, Name, Unit};

use self::compare::{Comparison, Difference};
use super::asm;
use super::dump::{Contents, Machine};
use crate::failure::{Failure, Outcome};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// A hunk file, or with --vasm a source
    first: PathBuf,
    /// The file to compare it with
    #[arg(required_unless_present = "vasm", conflicts_with = "vasm")]
    second: Option<PathBuf>,
    /// Assemble the source with hunker and with this vasm, and compare the results
    #[arg(long, value_name = "PATH")]
    vasm: Option<PathBuf>,
    /// Show at most this many differences
    #[arg(long, value_name = "N", default_value_t = 10)]
    most: usize,
    #[command(flatten)]
    machine: Machine,
    /// Flags for both assemblers
    #[arg(last = true, requires = "vasm")]
    flags: Vec<OsString>,
}

/// One of the two files.
struct Side {
    name: String,
    bytes: Vec<u8>,
}

impl Side {
    fn read(path: &Path) -> Outcome<Self> {
        Ok(Self { name: path.display().to_string(), bytes: files::read(path)? })
    }

    /// A raw binary is compared as if it were one hunk of code.
    fn contents(&self) -> Outcome<Contents> {
        if hunker_hunk::is_hunk_file(&self.bytes) {
            return Contents::read(Path::new(&self.name), &self.bytes);
        }
        let hunks = vec![Hunk::new("", Kind::Code, self.bytes.clone())];
        Ok(Contents { kind: "not a hunk file", units: vec![Unit { name: Name::default(), hunks }] })
    }
}

pub fn run(args: Args) -> Outcome {
    let (sides, assembly) = match (&args.vasm, &args.second) {
        (Some(vasm), _) => {
            let assembly = asm::load(&args.first, &args.flags, Path::new(""))?;
            let ours = Side { name: "hunker".into(), bytes: assembly.to_bytes() };
            ([ours, assemble_with(vasm, &args.first, &args.flags)?], Some(assembly))
        }
        (None, second) => {
            ([Side::read(&args.first)?, Side::read(second.as_ref().unwrap_or(&args.first))?], None)
        }
    };
    let [first, second] = &sides;
    let mut out = io::stdout().lock();
    if first.bytes == second.bytes {
        return Ok(writeln!(
            out,
            "{} and {} are identical: {} bytes",
            first.name,
            second.name,
            first.bytes.len()
        )?);
    }
    let mut differences = Comparison::of(
        [&first.contents()?, &second.contents()?],
        args.machine.cpus(),
        args.most.saturating_add(1),
    );
    if differences.is_empty() {
        differences.push(Difference::of_encoding([&first.bytes, &second.bytes]));
    }
    let width = first.name.len().max(second.name.len());
    for difference in differences.iter().take(args.most) {
        writeln!(out, "{}", difference.subject)?;
        if let Some(line) = assembly.as_ref().and_then(|assembly| source_line(assembly, difference)) {
            writeln!(out, "  {line}")?;
        }
        for (side, text) in sides.iter().zip(&difference.sides) {
            writeln!(out, "  {:width$}  {text}", side.name)?;
        }
    }
    if differences.len() > args.most {
        writeln!(out, "and more, which `--most` shows")?;
    }
    Err(Failure::REPORTED)
}

fn assemble_with(vasm: &Path, source: &Path, flags: &[OsString]) -> Outcome<Side> {
    let folder = tempfile::tempdir()
        .map_err(|error| Failure::file("create a folder in", &std::env::temp_dir(), error))?;
    let output = folder.path().join("vasm.out");
    let mut command = Command::new(vasm);
    if !flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"-F")) {
        command.args(["-Fhunkexe", "-kick1hunks"]);
    }
    command
        .arg("-quiet")
        .arg("-o")
        .arg(&output)
        .args(flags.iter().filter(|flag| *flag != "-lax"))
        .arg(source);
    let done = command.output().map_err(|error| Failure::file("run", vasm, error))?;
    if !done.status.success() {
        let said = String::from_utf8_lossy(&done.stderr);
        return Err(Failure::input(
            "vasm",
            format_args!("vasm refuses what hunker accepts:\n{}", said.trim()),
        ));
    }
    Ok(Side { name: "vasm".into(), bytes: files::read(&output)? })
}

/// The statement that gave our side of a difference.
fn source_line(assembly: &Assembly, difference: &Difference) -> Option<String> {
    let (hunk, offset) = difference.place?;
    let span = assembly.piece_at(hunk, offset)?.span;
    Some(format!(
        "{}: {}",
        assembly.sources.locate(span),
        String::from_utf8_lossy(assembly.sources.text(span))
    ))
}
