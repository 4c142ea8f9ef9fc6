//! The files that `hunker asm` writes: the program, its listing and its dependencies.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hunker_assembler::{Assembly, Format, ListingOptions, Manner};
use hunker_emu::cpu::instruction_cycles;

use super::flags::{Dependencies, Request};
use crate::failure::Outcome;
use crate::files;

pub fn write(request: &Request, source: &Path, assembly: &mut Assembly) -> Outcome {
    let mut outputs = Vec::new();
    if let Some(wanted) = request.dependencies {
        let text = dependencies(wanted, request.output.as_deref(), &assembly.files_read);
        match &request.dependency_file {
            Some(path) => outputs.push((path.clone(), text.into_bytes())),
            None => return Ok(io::stdout().write_all(text.as_bytes())?),
        }
    }
    if let Some(path) = &request.listing_file {
        let cycles = request.cycles.then_some(&cycles as _);
        outputs.push((path.clone(), assembly.listing(&ListingOptions { cycles, ..request.listing })));
    }
    outputs.push((output_path(request, source, assembly), assembly.take_bytes()));
    files::check_outputs(outputs.iter().map(|(path, _)| path), &assembly.files_read)?;
    outputs.iter().try_for_each(|(path, bytes)| files::write(path, bytes))
}

fn output_path(request: &Request, source: &Path, assembly: &Assembly) -> PathBuf {
    // A source may name its output, but not put it in another folder or hide it.
    let asked = assembly.output_name.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
    let asked = asked.as_deref().and_then(|name| name.rsplit(':').next()).filter(|name| !name.is_empty());
    let extension = asked.and_then(|name| name.strip_prefix('.'));
    match (&request.output, asked, extension) {
        (Some(output), _, Some(extension)) if request.options.manner == Manner::Devpac => {
            output.with_extension(extension)
        }
        (Some(output), ..) => output.clone(),
        (None, _, Some(extension)) => source.with_extension(extension),
        (None, Some(asked), None) => asked.into(),
        _ if request.format_given && request.options.manner != Manner::PhxAss => "a.out".into(),
        _ => source.with_extension(if assembly.format == Format::Object { "o" } else { "" }),
    }
}

fn dependencies(wanted: Dependencies, output: Option<&Path>, files: &[PathBuf]) -> String {
    let files = files
        .iter()
        .enumerate()
        .filter(|(index, path)| wanted.absolute_too || *index == 0 || path.is_relative());
    let names = files.map(|(_, path)| path.to_string_lossy());
    if !wanted.for_make {
        return names.map(|name| format!("{name}\n")).collect();
    }
    let escaped = |name: &str| name.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let target = output.map(|output| escaped(&output.to_string_lossy()) + ":");
    names.fold(target.unwrap_or_default(), |rule, name| rule + " " + &escaped(&name)) + "\n"
}

/// On a 68000 with no waits for the bus.
fn cycles(code: &[u8]) -> Option<String> {
    let (least, most) = instruction_cycles(code)?.into_inner();
    Some(if least == most { least.to_string() } else { format!("{least}-{most}") })
}
