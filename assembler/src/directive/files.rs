//! Directives that name files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::assembly::PieceKind;
use crate::diagnostic::{Kind, Outcome};
use crate::expand::Role;
use crate::fields::Statement;
use crate::limits;
use crate::parse::Assembler;
use crate::source::{FileId, Span, path_from, tidy};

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

    fn find_file(&mut self, name: &Path, span: Span) -> Outcome<(PathBuf, Vec<u8>)> {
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
    let known = assembler.included.get(name.as_os_str()).copied();
    let file = match known {
        Some(_) if assembler.options.include_once => return Ok(()),
        Some(file) => file,
        None => {
            // Without the file, what follows would be a flood of errors that are not real.
            let (path, bytes) = assembler.find_file(&name, span).inspect_err(|_| assembler.give_up())?;
            let file = assembler.add_source(path, bytes);
            *assembler.included.entry(name.clone().into()).or_insert(file)
        }
    };
    let is_open = assembler.expander.frames.iter().any(|frame| frame.file == file);
    assembler.check_nesting(span, || match is_open {
        true => format!("`{}` includes itself", name.display()),
        false => "includes nest".into(),
    })?;
    assembler.enter_file(file, known.is_some(), Some(span));
    Ok(())
}

/// `incbin name[,skip[,length]]`
pub(super) fn include_binary(assembler: &mut Assembler, statement: &mut Statement) -> Outcome {
    let (name, span) = assembler.file_name(statement)?;
    let skip = if statement.spaced_comma() { assembler.constant(statement)? } else { 0 };
    let length = if statement.comma() { assembler.constant(statement)? } else { 0 };
    let (_, bytes) = assembler.find_file(&name, span)?;
    let Some(rest) = usize::try_from(skip).ok().and_then(|skip| bytes.get(skip..)) else {
        let message = format_args!("cannot skip {skip} bytes of a file that has {}", bytes.len());
        return Kind::DataRange.at(assembler.line.span(statement.so_far()), message).fail();
    };
    let wanted = rest.get(..length as usize).filter(|_| length > 0).unwrap_or(rest);
    /// What opening a file costs, as if in bytes read.
    const LEAST_COST: u64 = 1024;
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
    loop {
        if assembler.finder.add_folder(path_from(statement.word())) > limits::FOLDERS {
            let message = format_args!("this is past the limit of {} include folders", limits::FOLDERS);
            return Kind::Limit.at(assembler.line.span(statement.so_far()), message).fail();
        }
        if !statement.spaced_comma() {
            return Ok(());
        }
    }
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
