//! `hunker asm`, which is also `vasmm68k_mot`.

mod disk;
mod flags;
mod outputs;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;

use hunker_assembler::{Assembly, assemble};

use crate::failure::{Failure, Outcome};
use crate::report;
use disk::Disk;
use flags::{Request, Show};

pub fn run(arguments: &[OsString]) -> Outcome {
    let request = Request::parse(arguments)?;
    match request.show {
        Some(Show::Help) => return Ok(write!(io::stdout(), "{}", flags::help())?),
        Some(Show::Version) => return Ok(writeln!(io::stdout(), "hunker {}", env!("CARGO_PKG_VERSION"))?),
        None => {}
    }
    let mut disk = Disk::new(Path::new(""));
    let source = match &request.source {
        Some(source) => source,
        None => disk.use_standard_input(!arguments.is_empty())?,
    };
    let mut assembly = assemble(source, &request.options, &mut disk);
    io::stdout().write_all(&assembly.printed)?;
    let print = if request.json { report::print_json } else { report::print };
    print(&assembly.sources, &assembly.diagnostics);
    if assembly.failed() {
        return Err(Failure::REPORTED);
    }
    outputs::write(&request, source, &mut assembly)
}

/// Assembles for another command, with debug information, and prints nothing. The source and the
/// flags' paths are relative to `base`. Only wrong flags are an `Err`: see [`Assembly::failed`].
pub fn build(source: &Path, flags: &[impl AsRef<OsStr>], base: &Path) -> Outcome<Assembly> {
    let flags: Vec<OsString> = flags.iter().map(|flag| flag.as_ref().into()).collect();
    let mut request = Request::parse(&flags)?;
    if let Some(stray) = request.source {
        return Err(Failure::Usage(format!("`{}` is not an assembler flag", stray.display())));
    }
    request.options.debug_info = true;
    if request.options.debug_folder.is_absolute() {
        request.options.debug_folder.extend(base.components().filter(|part| part.as_os_str() != "."));
    }
    let mut assembly = assemble(source, &request.options, &mut Disk::new(base));
    assembly.sources.rebase(base);
    for path in &mut assembly.files_read {
        *path = base.join(&path);
    }
    Ok(assembly)
}

/// The same as [`build`], but prints the diagnostics, and fails if any is an error.
pub fn load(source: &Path, flags: &[impl AsRef<OsStr>], base: &Path) -> Outcome<Assembly> {
    let assembly = build(source, flags, base)?;
    report::print(&assembly.sources, &assembly.diagnostics);
    if assembly.failed() { Err(Failure::REPORTED) } else { Ok(assembly) }
}
