//! What to run and on which machine, as a command line or a scenario's `program` line says it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hunker_emu::memory::RamSizes;

use crate::files;

#[derive(clap::Args, Clone, Default)]
pub struct Spec {
    /// A source or an executable; several sources or objects are linked
    #[arg(value_name = "PROGRAM")]
    pub files: Vec<PathBuf>,
    /// Define a symbol
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "Assembly")]
    defines: Vec<String>,
    /// Look for includes here too
    #[arg(short = 'I', value_name = "FOLDER", help_heading = "Assembly")]
    includes: Vec<PathBuf>,
    /// Any other flag of `hunker asm`; it may also stand alone, as in -no-opt
    #[arg(long = "asm", value_name = "FLAG", allow_hyphen_values = true, help_heading = "Assembly")]
    flags: Vec<OsString>,
    /// The folder that the paths are relative to.
    #[arg(skip)]
    pub base: PathBuf,
}

impl Spec {
    /// The folder of the main file.
    pub fn home(&self) -> PathBuf {
        self.files.first().map(|file| files::folder_of(&self.base.join(file)).to_owned()).unwrap_or_default()
    }

    pub fn assembler_flags(&self) -> Vec<OsString> {
        let joined = |flag: &str, value: OsString| OsString::from_iter([flag.into(), value]);
        let defines = self.defines.iter().map(|define| joined("-D", define.into()));
        let includes = self.includes.iter().map(|folder| joined("-I", folder.into()));
        defines.chain(includes).chain(self.flags.iter().cloned()).collect()
    }
}

#[derive(clap::Args, Clone)]
pub struct Setup {
    #[command(flatten)]
    pub spec: Spec,
    /// Chip RAM: 512K, 1M or 2M
    #[arg(long, value_name = "SIZE", default_value = "512K", value_parser = size, help_heading = "Machine")]
    chip: u32,
    /// Slow RAM: 512K, 1M or 1536K
    #[arg(long, value_name = "SIZE", default_value = "512K", value_parser = size, help_heading = "Machine")]
    slow: u32,
    /// Fast RAM: up to 8M
    #[arg(long, value_name = "SIZE", default_value = "0", value_parser = size, help_heading = "Machine")]
    fast: u32,
    /// The program's own command line
    #[arg(long = "args", value_name = "TEXT", allow_hyphen_values = true, help_heading = "Machine")]
    pub arguments: Option<String>,
    /// Whether the program may write files. Only the user's own command line grants that.
    #[arg(skip)]
    pub writable: bool,
}

impl Setup {
    /// The first line of a scenario in `folder` that runs the same.
    pub fn program_line(&self, folder: &Path) -> String {
        let real = |path: &Path| std::fs::canonicalize(Path::new(".").join(path)).unwrap_or(path.to_owned());
        let relative = |path: &PathBuf| {
            let path = real(&self.spec.base.join(path));
            Path::new(".").join(pathdiff::diff_paths(&path, real(folder)).unwrap_or(path))
        };
        let spec = Spec { includes: self.spec.includes.iter().map(relative).collect(), ..self.spec.clone() };
        let files =
            self.spec.files.iter().map(relative).map(|path| path.strip_prefix(".").unwrap_or(&path).into());
        let mut words: Vec<String> =
            files.chain(spec.assembler_flags()).map(|word: OsString| word.display().to_string()).collect();
        let usual = RamSizes::default();
        let sizes = [
            ("chip", self.chip, usual.chip),
            ("slow", self.slow, usual.slow),
            ("fast", self.fast, usual.fast),
        ];
        words.extend(
            sizes
                .iter()
                .filter(|(_, size, usual)| size != usual)
                .map(|(kind, size, _)| format!("--{kind}={}K", size >> 10)),
        );
        words.extend(self.arguments.iter().map(|arguments| format!("--args={arguments}")));
        format!(
            "program {}\n",
            shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
        )
    }

    pub fn ram(&self) -> RamSizes {
        RamSizes { chip: self.chip, slow: self.slow, fast: self.fast }
    }
}

fn size(text: &str) -> Result<u32, &'static str> {
    let upper = text.to_ascii_uppercase();
    let number = upper.trim_end_matches(char::is_alphabetic);
    let unit = match &upper[number.len()..] {
        "K" | "KB" => Some(1 << 10),
        "M" | "MB" => Some(1 << 20),
        _ => (upper == "0").then_some(1),
    };
    unit.and_then(|unit| number.parse::<u32>().ok()?.checked_mul(unit))
        .ok_or("write a size such as 512K or 2M")
}

/// Turns vasm's flags, such as `-no-opt`, into `--asm=-no-opt`, or clap would read them letter by letter.
pub fn mark_assembler_flags(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut marked: Vec<OsString> = Vec::new();
    for word in words {
        let is_value = marked.last().is_some_and(|last| last == "--args" || last == "--asm");
        let is_flag = match word.as_encoded_bytes() {
            [b'-', b'-' | b'D' | b'I', ..] | [b'-', b'h' | b'o'] => false,
            [b'-', _, ..] => !is_value && !marked.iter().any(|earlier| earlier == "--"),
            _ => false,
        };
        marked.push(if is_flag { OsString::from_iter(["--asm=".into(), word]) } else { word });
    }
    marked
}
