//! `hunker new`: a small working game to start from.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::failure::{Failure, Outcome};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to create
    name: PathBuf,
}

const TEMPLATE: [(&str, &[u8]); 8] = [
    ("game.asm", include_bytes!("template/game.asm")),
    ("game.scenario", include_bytes!("template/game.scenario")),
    ("golden/caught.png", include_bytes!("template/golden/caught.png")),
    ("golden/missed.png", include_bytes!("template/golden/missed.png")),
    ("Makefile", include_bytes!("template/Makefile")),
    ("README.md", include_bytes!("template/README.md")),
    (".gitignore", include_bytes!("template/gitignore")),
    (".github/workflows/test.yml", include_bytes!("template/workflow.yml")),
];

pub fn run(Args { name }: Args) -> Outcome {
    // Creating the folder is also the test that nothing of the user's is there.
    fs::create_dir(&name).map_err(|error| Failure::file("create", &name, error))?;
    let written = TEMPLATE.iter().try_for_each(|(path, bytes)| {
        let path = name.join(path);
        files::create_folder(files::folder_of(&path))?;
        files::write(&path, bytes)
    });
    if written.is_err() {
        let _ = fs::remove_dir_all(&name);
    }
    written?;
    Ok(writeln!(
        io::stdout(),
        "created {}; in it, try `hunker run game.asm` and `hunker test`",
        name.display()
    )?)
}
