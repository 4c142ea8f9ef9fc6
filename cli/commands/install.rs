//! Fitting hunker into a system: its other names, shell completions and a man page.

use std::env::consts::EXE_SUFFIX;
#[cfg(not(unix))]
use std::fs::hard_link as link;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink as link;
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::failure::{Failure, Outcome};
use crate::{ALIASES, Cli, files};

/// Never replaces a file: one of these names may well be the real vasm.
pub fn links(folder: Option<PathBuf>) -> Outcome {
    let binary =
        std::env::current_exe().map_err(|error| Failure::file("find", Path::new("hunker"), error))?;
    let folder = folder.unwrap_or_else(|| files::folder_of(&binary).to_owned());
    let paths = ALIASES.map(|(name, _)| folder.join(format!("{name}{EXE_SUFFIX}")));
    let is_ours = |path: &Path| same_file::is_same_file(path, &binary).unwrap_or(false);
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok() && !is_ours(path)) {
        return Err(Failure::file(
            "create",
            taken,
            "another file has that name; move it, or name another folder",
        ));
    }
    files::create_folder(&folder)?;
    for path in &paths {
        if !is_ours(path) {
            link(&binary, path).map_err(|error| Failure::file("create", path, error))?;
        }
        writeln!(io::stdout(), "{} -> {}", path.display(), binary.display())?;
    }
    Ok(())
}

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    // Through a buffer, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hunker", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// To standard output for the whole, or into a folder with a page for each command too.
pub fn manual(folder: Option<PathBuf>) -> Outcome {
    let mut hunker = Cli::command().disable_help_subcommand(true);
    hunker.build();
    let Some(folder) = folder else { return Ok(clap_mangen::Man::new(hunker).render(&mut io::stdout())?) };
    files::create_folder(&folder)?;
    for command in hunker.get_subcommands().chain([&hunker]) {
        let (manual, mut page) = (clap_mangen::Man::new(command.clone()), Vec::new());
        manual.render(&mut page)?;
        files::write(&folder.join(manual.get_filename()), &page)?;
    }
    Ok(())
}
