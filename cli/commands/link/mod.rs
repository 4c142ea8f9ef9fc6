//! `hunker link`, which is also `vlink`.

mod diagnostics;
mod flags;
mod inputs;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use diagnostics::render_errors;
use flags::Request;
use hunker_hunk::link::{self, Format, LinkError, Script, Warning};
pub use inputs::is_library;

use crate::failure::{Failure, Outcome};
use crate::files;

pub fn run(arguments: &[OsString]) -> Outcome {
    let mut request = flags::parse(arguments)?;
    if request.help {
        return help();
    }
    if request.version {
        return Ok(writeln!(io::stdout(), "hunker {}, as vlink 0.17a", env!("CARGO_PKG_VERSION"))?);
    }
    let output = request.output.take().unwrap_or_else(|| PathBuf::from("a.out"));
    request.options.format = format(&request, &output)?;
    let inputs = inputs::read(&request)?;
    let outputs: Vec<_> = std::iter::once(&output).chain(&request.map_file).collect();
    files::check_outputs(&outputs, inputs.suspects(&outputs))?;

    let linked = link::link(&inputs.objects(), &request.options)
        .map_err(|errors| report_errors(&errors, request.script.as_deref()))?;
    warn(&linked.warnings, &request)?;
    files::write(&output, &linked.output.into_bytes(request.short_relocations))?;
    // The process ends here, so freeing every symbol would only cost time.
    std::mem::forget(inputs);
    match (linked.map, request.map_file) {
        (Some(map), Some(path)) => files::write(&path, map.as_bytes()),
        (Some(map), None) => Ok(io::stdout().write_all(map.as_bytes())?),
        (None, _) => Ok(()),
    }
}

fn report_errors(errors: &[LinkError], script: Option<&Path>) -> Failure {
    io::stderr()
        .write_all(render_errors(errors, script).as_bytes())
        .map_or_else(Failure::from, |()| Failure::REPORTED)
}

fn help() -> Outcome {
    let mut out = io::stdout().lock();
    writeln!(out, "Link object files and libraries.\n\nUsage: hunker link [FLAGS] OBJECT...\n")?;
    Ok(flags::descriptions().try_for_each(|(usage, help)| writeln!(out, "  {usage:<21}{help}"))?)
}

fn format(request: &Request, output: &Path) -> Outcome<Format> {
    let refuse = |message: &str| Err(Failure::Usage(message.into()));
    match (request.raw, request.relocatable) {
        (true, true) => refuse("`-r` makes an object file, so it cannot go with `-brawbin1`"),
        (true, false) => {
            let script = request.script.as_deref().map(script).transpose()?.unwrap_or_default();
            Ok(Format::Raw(script))
        }
        _ if request.script.is_some() => {
            refuse("`-T` needs `-brawbin1`, since AmigaDOS chooses where hunks go")
        }
        (false, true) => Ok(Format::Object { name: output.as_os_str().as_encoded_bytes().into() }),
        (false, false) => Ok(Format::Executable),
    }
}

fn script(path: &Path) -> Outcome<Script> {
    Script::parse(files::read_text(path)?.as_bytes())
        .map_err(|error| report_errors(&[error.into()], Some(path)))
}

fn warn(warnings: &[Warning], request: &Request) -> Outcome {
    let hidden = |warning: &Warning| {
        request.hide_warnings || request.hide_unplaced && matches!(warning, Warning::Unplaced { .. })
    };
    let shown: Vec<_> = warnings.iter().filter(|warning| !hidden(warning)).collect();
    for warning in &shown {
        writeln!(io::stderr(), "warning[{}]: {warning}", warning.name())?;
    }
    match request.warnings_fail && !shown.is_empty() {
        true => Err(Failure::input("warnings", "`-wfail` makes these warnings errors")),
        false => Ok(()),
    }
}
