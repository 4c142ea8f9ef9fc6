//! `hunker adf`: a bootable disk from a program and its files, or from a raw boot block.

use std::path::{Component, Path, PathBuf};

use hunker_hunk::adf::{self, Disk, DiskError};
use hunker_hunk::{Executable, Kind, WriteOptions};

use crate::failure::{Failure, Outcome};
use crate::program::{BuildLog, Spec};
use crate::{files, report};

const STARTUP: [&str; 2] = ["s", "startup-sequence"];

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true).help(
    "A source, an executable or a boot block; then files and folders to put on the disk beside it"
)))]
pub struct Args {
    /// The disk image [default: PROGRAM's name with .adf]
    #[arg(short, long, value_name = "DISK")]
    output: Option<PathBuf>,
    /// The volume's name [default: PROGRAM's name]
    #[arg(long)]
    name: Option<String>,
    /// PROGRAM is the disk's raw bytes from the boot block on [default if it is a binary that starts with DOS]
    #[arg(long, conflicts_with = "name")]
    bootblock: bool,
    #[command(flatten)]
    spec: Spec,
}

impl From<DiskError> for Failure {
    fn from(error: DiskError) -> Self {
        Self::input("disk", error)
    }
}

pub fn run(mut args: Args) -> Outcome {
    let extras = args.spec.files.split_off(1);
    let program = &args.spec.files[0];
    let output = args.output.clone().unwrap_or_else(|| program.with_extension("adf"));
    let bytes = files::read(program)?;
    let mut inputs = vec![program.clone()];
    let image = if args.bootblock || adf::is_boot_block(&bytes) {
        if !extras.is_empty() {
            return Err(Failure::Usage(
                "a disk made from a boot block has no file system for more files".into(),
            ));
        }
        adf::raw_image(&bytes)?
    } else {
        let executable =
            BuildLog::aloud(|log| args.spec.build(log).inspect(|_| inputs.append(&mut log.inputs)))?
                .executable;
        let name = command_name(program, hunker_hunk::is_hunk_file(&bytes));
        let mut disk = Disk::new(args.name.as_ref().unwrap_or(&name))?;
        disk.add_file(&[&name], for_kickstart1(executable, bytes, program))?;
        for extra in &extras {
            add(&mut disk, extra, files::folder_of(program), &mut inputs)?;
        }
        match disk.add_file(&STARTUP, format!("{name}\n").into_bytes()) {
            // The user's own comes first.
            Err(DiskError::Duplicate(path)) if path == STARTUP.join("/") => {}
            added => added?,
        }
        disk.image()?
    };
    files::protect_inputs(&output, &inputs)?;
    files::write(&output, &image)
}

/// The program's name on the disk, in which no shell finds anything special.
fn command_name(program: &Path, is_executable: bool) -> String {
    let name = if is_executable { program.file_name() } else { program.file_stem() };
    let plain = |character: char| {
        if character.is_ascii_alphanumeric() || ".-".contains(character) { character } else { '_' }
    };
    let name: String = name.unwrap_or_default().to_string_lossy().chars().map(plain).take(30).collect();
    if name.eq_ignore_ascii_case(STARTUP[0]) { name + ".exe" } else { name }
}

/// Kickstart 1.3 knows no short relocations, and does not clear the part of a hunk that a file leaves out.
/// An executable that needs neither goes on the disk as it is.
fn for_kickstart1(mut executable: Executable, file: Vec<u8>, path: &Path) -> Vec<u8> {
    if hunker_hunk::suits_kickstart1(&file) {
        return file;
    }
    if hunker_hunk::is_hunk_file(&file) {
        report::say(&format!(
            "note: `{}` needs Kickstart 2.0, so the disk has it in 1.3's form\n",
            path.display()
        ));
    }
    for hunk in executable.hunks.iter_mut().filter(|hunk| hunk.kind != Kind::Bss) {
        hunk.data.resize((hunk.size as usize).min(adf::DISK_SIZE).max(hunk.data.len()), 0);
    }
    hunker_hunk::write_executable(&executable, WriteOptions { kickstart1: true, ..WriteOptions::default() })
}

/// What lies under the program's folder keeps its path from there, which is how the program opens it.
/// Anything else goes in the root.
fn add(disk: &mut Disk, extra: &Path, home: &Path, inputs: &mut Vec<PathBuf>) -> Outcome {
    let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let (whole, home) = (absolute(extra), absolute(home));
    let below_home = whole
        .strip_prefix(home)
        .ok()
        .filter(|path| !path.components().any(|part| part == Component::ParentDir));
    let start = below_home.or(whole.file_name().map(Path::new)).unwrap_or(Path::new(""));
    for entry in files::walk(extra, true) {
        let entry = entry?;
        let inside = entry.path().strip_prefix(extra).unwrap_or(Path::new(""));
        let path: Vec<_> = start.iter().chain(inside).map(|part| part.to_string_lossy()).collect();
        if entry.file_type().is_dir() {
            disk.add_folder(&path)?;
        } else {
            disk.add_file(&path, files::read(entry.path())?)?;
            inputs.push(entry.into_path());
        }
    }
    Ok(())
}
