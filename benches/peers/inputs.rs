//! The peers and inputs that the user points at, and a scratch folder for each row.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use crate::job::Job;
use crate::row::{Outcome, Trouble};

const VARIABLES: &str = "\
Environment:
  VASM, VLINK        The peers' binaries
  VAMIGA             The driver that runs an executable on vAmiga's core
  VAMIGA_ROM         The driver's boot ROM
  VAMIGA_AROS        The AROS ROMs' path, without the endings -rom.bin and -ext.bin
  HUNKER_SHARED      The folder of tools/gen_workload.py, tutorial/ and bench/ [default: ../shared]
  BENCH_LARGE        A real source of over 20,000 lines
  BENCH_LARGE_FLAGS  The flags that it needs, read in its folder [default: -Fhunk]
  BENCH_TUTORIAL     A tutorial's source of about 2,000 lines
  BENCH_GAMES        Executables of more games that need no operating system, listed as in PATH
  BENCH_DEMOS        The same for demos that never idle";

/// Times whole hunker processes beside its peers. Times are CPU time, the best of several runs.
#[derive(clap::Parser)]
#[command(name = "cargo bench --bench peers --", after_help = VARIABLES)]
pub struct Inputs {
    /// Run only the rows whose names hold one of these
    filters: Vec<String>,
    /// The binary to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_hunker"))]
    hunker: PathBuf,
    /// For the generated sources
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Repeat each row until it has taken this long
    #[arg(long, default_value_t = 1200, value_name = "MILLISECONDS")]
    pub patience: u64,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

impl Inputs {
    pub fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

/// Where a row does its work.
pub struct Bench {
    seed: u32,
    scratch: tempfile::TempDir,
    hunker: PathBuf,
}

impl Bench {
    pub fn new(inputs: &Inputs) -> Outcome<Self> {
        Ok(Self { seed: inputs.seed, scratch: tempfile::tempdir()?, hunker: path::absolute(&inputs.hunker)? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Outcome<PathBuf> {
        fs::write(self.path(name), contents)?;
        Ok(self.path(name))
    }

    pub fn hunker(&self, words: &str) -> Job {
        Job::new(&self.hunker, self.scratch.path()).words(words)
    }

    pub fn peer(&self, variable: &str) -> Outcome<Job> {
        Ok(Job::new(&given(variable)?, self.scratch.path()))
    }

    pub fn shared(&self, name: &str) -> Outcome<PathBuf> {
        let path = given("HUNKER_SHARED").unwrap_or_else(|_| repository("../shared")).join(name);
        if path.exists() { Ok(path) } else { Err(Trouble::Missing(format!("{name} in HUNKER_SHARED"))) }
    }

    /// A generated source, or for the kind `objects` a folder of them. They are kept between runs.
    pub fn workload(&self, kind: &str, lines: u32) -> Outcome<PathBuf> {
        let seed = self.seed;
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let path = cache.join(format!("{kind}-{lines}-{seed}"));
        if !path.exists() {
            let script = self.shared("tools/gen_workload.py")?;
            let unfinished = tempfile::tempdir_in(cache)?;
            let made = unfinished.path().join(kind);
            let job =
                Job::new(Path::new("python3"), cache).arg(script).words(&format!("{kind} {lines} {seed}"));
            if kind == "objects" { job.arg(&made).run() } else { job.save(&made) }?;
            fs::rename(made, &path)?;
        }
        Ok(path)
    }

    /// Builds an executable in the scratch folder, with only the hunk types that the driver loads.
    pub fn executable(&self, name: &str, sources: &[PathBuf]) -> Outcome<PathBuf> {
        let assemble = |format: &str, source: &Path, output: &Path| {
            self.hunker("asm -quiet -kick1hunks").arg(format).arg("-o").arg(output).arg(source).run()
        };
        let output = self.path(name);
        if let [source] = sources {
            assemble("-Fhunkexe", source, &output)?;
        } else {
            let objects: Vec<_> = (0..sources.len()).map(|n| self.path(&format!("{name}{n}.o"))).collect();
            for (source, object) in sources.iter().zip(&objects) {
                assemble("-Fhunk", source, object)?;
            }
            self.hunker("link -bamigahunk -o").arg(&output).args(objects).run()?;
        }
        Ok(output)
    }
}

/// The path that a variable gave, as an absolute one.
pub fn given(variable: &str) -> Outcome<PathBuf> {
    Ok(path::absolute(env::var_os(variable).ok_or_else(|| Trouble::Missing(variable.into()))?)?)
}

pub fn example(path: &str) -> PathBuf {
    repository("examples").join(path)
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
