//! Directives that name files.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::assembly::PieceKind;
use crate::diagnostic::{Kind, Outcome};
use crate::expand::Role;
use crate::fields::Statement;
use crate::limits;
use crate::parse::Assembler;
use crate::source::{FileId, Found, Span, path_from, tidy};

/// What `incbin` is charged for opening a file, as if in bytes read.
const LEAST_COST: u64 = 1024;

/// The files that `include` has read.
#[derive(Default)]
pub(crate) struct Included {
    /// Those that vasm would find, by the name that was given.
    exact: FxHashMap<OsString, FileId>,
    /// The others, by that name and the index of the file that gave it.
    loose: FxHashMap<(OsString, usize), FileId>,
}

impl Assembler<'_> {
    pub(crate) fn add_source(&mut self, path: PathBuf, bytes: Vec<u8>) -> FileId {
        let tidied = tidy(bytes, !self.options.lax);
        let file = self.sources.add_file(path, tidied.text);
        if tidied.cut_short {
            let end = self.sources.whole(file);
            let message = "a NUL or a Ctrl-Z would end the source here, though more follows";
            let error = Kind::BinaryText.at(Span { start: end.end, ..end }, message);
            self.report(
                error.help("is this a binary file, or UTF-16 with no byte order mark? Save it as plain text"),
            );
        }
        file
    }

    pub(crate) fn enter_file(&mut self, file: FileId, again: bool, caller: Option<Span>) {
        self.enter(file, 0..self.sources.by_id(file).text().len(), Role::File { again }, caller);
    }

    fn find_file(&mut self, name: &Path, span: Span) -> Outcome<Found> {
        let beside = self.sources.file(span).path.parent().unwrap_or(Path::new(""));
        self.finder.find(name, beside).or_else(|error| {
            if error.kind() != ErrorKind::NotFound {
                return Kind::File.at(span, format_args!("cannot read `{}`: {error}", name.display())).fail();
            }
            let shown = |folder: &PathBuf| {
                format!("`{}`", Path::new(".").join(folder).components().as_path().display())
            };
            let folders: Vec<String> = self.finder.folders().iter().map(shown).collect();
            Kind::File
                .at(span, format_args!("cannot find `{}`", name.display()))
                .note(format_args!("looked in {}", folders.join(", ")))
                .help("`-I` and `incdir` add folders")
                .fail()
        })
    }

    /// The source that `name` leads to from `span`, and whether it has been read before.
    fn find_source(&mut self, name: &Path, span: Span) -> Outcome<(FileId, bool)> {
        let key = (name.as_os_str().to_owned(), self.sources.file_index(span));
        if let Some(&file) = self.included.exact.get(&key.0).or_else(|| self.included.loose.get(&key)) {
            return Ok((file, true));
        }
        // Without the file, what follows would be a flood of errors that are not real.
        let Found { path, bytes, is_exact } = self.find_file(name, span).inspect_err(|_| self.give_up())?;
        let known = if is_exact { None } else { self.sources.id_of(&path) };
        let file = known.unwrap_or_else(|| self.add_source(path, bytes));
        if is_exact {
            self.included.exact.insert(key.0, file);
        } else {
            self.included.loose.insert(key, file);
        }
        Ok((file, known.is_some()))
    }

    fn file_name(&self, statement: &mut Statement) -> Outcome<(PathBuf, Span)> {
        let start = statement.at;
        match statement.word() {
            [] => self.expected(statement, "a file name"),
            name => Ok((path_from(name), self.line.span(start..statement.at))),
        }
    }
}

/// `include name`
pub(super) fn include(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let (name, span) = assembler.file_name(statement)?;
    let (file, again) = assembler.find_source(&name, span)?;
    if again && assembler.options.include_once {
        return Ok(());
    }
    assembler.check_nesting(span, || {
        match assembler.expander.frames.iter().any(|frame| frame.file == file) {
            true => format!("`{}` includes itself", name.display()),
            false => "includes nest".into(),
        }
    })?;
    assembler.enter_file(file, again, Some(span));
    Ok(())
}

/// `incbin name[,skip[,length]]`
pub(super) fn include_binary(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let (name, span) = assembler.file_name(statement)?;
    let skip = if statement.spaced_comma() { assembler.constant(statement)? } else { 0 };
    let length = if statement.comma() { assembler.constant(statement)? } else { 0 };
    let bytes = assembler.find_file(&name, span)?.bytes;
    let Some(rest) = usize::try_from(skip).ok().and_then(|skip| bytes.get(skip..)) else {
        let message = format_args!("cannot skip {skip} bytes of a file that has {}", bytes.len());
        return Kind::DataRange.at(assembler.line.span(statement.so_far()), message).fail();
    };
    let wanted = rest.get(..length as usize).filter(|_| length > 0).unwrap_or(rest);
    assembler.sections.binary_bytes += LEAST_COST.max(bytes.len() as u64);
    if assembler.sections.binary_bytes > limits::BINARY_BYTES {
        return Kind::Limit
            .at(span, format_args!("`incbin` reads past the limit of {} bytes", limits::BINARY_BYTES))
            .fail();
    }
    assembler.open_piece(PieceKind::Data, 0);
    assembler.section().append(wanted);
    if wanted.iter().all(|&byte| byte == 0) { Ok(()) } else { assembler.check_stored(statement) }
}

/// `incdir folder,...`
pub(super) fn add_folders(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    statement.each_item(|statement| {
        if assembler.finder.add_folder(path_from(statement.word())) > limits::FOLDERS {
            let message = format_args!("this is past the limit of {} include folders", limits::FOLDERS);
            return Kind::Limit.at(assembler.line.span(statement.so_far()), message).fail();
        }
        Ok(())
    })
}

/// `output name`
pub(super) fn name_output(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assembler.extras.output_name = Some(statement.word()).filter(|name| !name.is_empty()).map(path_from);
    Ok(())
}

/// `idnt name`
pub(super) fn name_unit(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    assembler.extras.unit_name = Some(statement.word().into());
    Ok(())
}
