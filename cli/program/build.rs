//! From sources, objects or an executable to one executable and what is known of its source.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hunker_assembler::Assembly;
use hunker_hunk::link::{self, Object, Output, Placement};
use hunker_hunk::{Executable, File, Unit};

use super::Spec;
use super::debug_info::DebugInfo;
use crate::commands::{asm, link as link_command};
use crate::failure::{Failure, Outcome};
use crate::{files, report};

/// What a build leaves behind, whether or not it succeeds.
#[derive(Default)]
pub struct BuildLog {
    /// Warnings and errors, rendered for the terminal.
    pub messages: String,
    /// Every file that was read, the main one first.
    pub inputs: Vec<PathBuf>,
}

impl BuildLog {
    /// Builds with the messages on standard error.
    pub fn aloud<T>(build: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let mut log = Self::default();
        let built = build(&mut log);
        report::say(&log.messages);
        built
    }
}

pub struct Build {
    pub executable: Executable,
    pub(super) debug_info: DebugInfo,
}

/// One unit for the linker.
struct Part {
    path: PathBuf,
    unit: Unit,
    assembly: Option<Assembly>,
    on_demand: bool,
}

impl Spec {
    pub fn build(&self, log: &mut BuildLog) -> Outcome<Build> {
        let paths: Vec<PathBuf> =
            self.files.iter().map(|file| files::in_any_case(&self.base.join(file))).collect();
        log.inputs.clone_from(&paths);
        match paths.as_slice() {
            [] => Err(Failure::Usage("name the PROGRAM: a source or an executable".into())),
            [path] => self.build_one(path, log),
            _ => self.link(&paths, log),
        }
    }

    fn build_one(&self, path: &Path, log: &mut BuildLog) -> Outcome<Build> {
        let (bytes, assembly) = self.hunk_file(path, None, log)?;
        let executable = hunker_hunk::read_executable(&bytes).map_err(|error| unreadable(path, error))?;
        let placements: Vec<_> =
            (0..executable.hunks.len()).map(|hunk| Some(Placement { hunk, offset: 0 })).collect();
        let mut debug_info = DebugInfo::default();
        debug_info.add(assembly, &executable.hunks, &placements, path);
        Ok(Build { executable, debug_info })
    }

    fn link(&self, paths: &[PathBuf], log: &mut BuildLog) -> Outcome<Build> {
        // Every source is assembled before any error counts, so that one run shows them all.
        let parts: Vec<Outcome<Vec<Part>>> = paths.iter().map(|path| self.parts(path, log)).collect();
        let parts: Vec<Part> =
            parts.into_iter().collect::<Outcome<Vec<_>>>()?.into_iter().flatten().collect();
        let names: Vec<String> = parts.iter().map(|part| part.path.display().to_string()).collect();
        let objects = parts.iter().zip(&names).map(|(part, file)| Object {
            file,
            unit: &part.unit,
            on_demand: part.on_demand,
        });
        let linked =
            link::link(&objects.collect::<Vec<_>>(), &link::Options::default()).map_err(|errors| {
                log.messages += &link_command::render_errors(&errors, None);
                Failure::REPORTED
            })?;
        let Output::Executable(executable) = linked.output else {
            unreachable!("the linker makes an executable by default");
        };
        let mut debug_info = DebugInfo::default();
        for (part, placements) in parts.into_iter().zip(&linked.placements) {
            debug_info.add(part.assembly, &part.unit.hunks, placements, &part.path);
        }
        Ok(Build { executable, debug_info })
    }

    fn parts(&self, path: &Path, log: &mut BuildLog) -> Outcome<Vec<Part>> {
        let (bytes, mut assembly) = self.hunk_file(path, Some("-Fhunk"), log)?;
        let file = hunker_hunk::read(&bytes).map_err(|error| unreadable(path, error))?;
        let on_demand = link_command::is_library(path, &file);
        let (File::Units(units) | File::Library(units)) = file else {
            return Err(unreadable(path, "it is an executable, which cannot be linked with other files"));
        };
        let part = |unit| Part { path: path.to_owned(), unit, assembly: assembly.take(), on_demand };
        Ok(units.into_iter().map(part).collect())
    }

    /// A source goes through its file's bytes too, so that what runs is just what `hunker asm` writes.
    fn hunk_file(
        &self,
        path: &Path,
        format: Option<&str>,
        log: &mut BuildLog,
    ) -> Outcome<(Vec<u8>, Option<Assembly>)> {
        let bytes = files::read(path)?;
        if hunker_hunk::is_hunk_file(&bytes) {
            return Ok((bytes, None));
        }
        let flags: Vec<OsString> =
            format.map(OsString::from).into_iter().chain(self.assembler_flags()).collect();
        let mut assembly = asm::build(path.strip_prefix(&self.base).unwrap_or(path), &flags, &self.base)?;
        log.inputs.extend_from_slice(&assembly.files_read);
        log.messages += &report::render_all(&assembly.sources, &assembly.diagnostics);
        if assembly.failed() { Err(Failure::REPORTED) } else { Ok((assembly.take_bytes(), Some(assembly))) }
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::input("hunk", format_args!("cannot load `{}`: {cause}", path.display()))
}
