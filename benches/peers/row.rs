//! A row of a table: two sides to time, and what to make of the result.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use crate::inputs::{Bench, Inputs};
use crate::job::{Cost, Job, race};

pub const PEER_HEADING: &str = "\
| Work | hunker | Peer | Speed | Target | hunker's memory | Peer's memory |
|---|--:|--:|--:|--:|--:|--:|";

pub const GROWTH_HEADING: &str = "\
| Work | Small | 10 times as large | Time grows | Small's memory | Large's memory | Memory grows |
|---|--:|--:|--:|--:|--:|--:|";

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("skipped: no {0}")]
    Missing(String),
    #[error("FAILED: {0}")]
    Failed(String),
    #[error("FAILED: {0}")]
    Io(#[from] io::Error),
    #[error("FAILED: {0}")]
    Picture(#[from] png::DecodingError),
}

pub type Outcome<T> = Result<T, Trouble>;

/// The jobs to time. Whatever ran in making them is not timed.
pub enum Contest {
    Peer { ours: Vec<Job>, theirs: Vec<Job>, target: u32, same: Same },
    Growth { small: Job, large: Job },
}

/// How to tell that both sides did the same work. The files are in the row's scratch folder.
pub enum Same {
    Bytes(&'static str, &'static str),
    Pixels(String, String),
    /// Our side is a test, which fails unless it shows its golden frames.
    Tested,
}

type Prepare = dyn Fn(&Bench) -> Outcome<Contest>;

pub struct Row {
    pub name: String,
    prepare: Box<Prepare>,
}

impl Row {
    pub fn new(name: impl Into<String>, prepare: impl Fn(&Bench) -> Outcome<Contest> + 'static) -> Self {
        Self { name: name.into(), prepare: Box::new(prepare) }
    }

    /// Its line of the table.
    pub fn run(&self, inputs: &Inputs) -> Outcome<String> {
        let bench = Bench::new(inputs)?;
        let patience = Duration::from_millis(inputs.patience);
        let cells = match (self.prepare)(&bench)? {
            Contest::Peer { ours, theirs, target, same } => {
                let [ours, theirs] = race([&ours, &theirs], patience)?;
                if !same.holds(&bench)? {
                    return Err(Trouble::Failed("the outputs differ".into()));
                }
                let speed = theirs.cpu.div_duration_f64(ours.cpu);
                let missed = if speed < f64::from(target) { ", missed" } else { "" };
                let (speed, target) = (format!("**{speed:.1}x**"), format!("{target}x{missed}"));
                [time(ours), time(theirs), speed, target, memory(ours), memory(theirs)]
            }
            Contest::Growth { small, large } => {
                let [small, large] = race([&[small], &[large]], patience)?;
                let slower = format!("{:.1}x", large.cpu.div_duration_f64(small.cpu));
                let larger = format!("{:.1}x", large.memory as f64 / small.memory as f64);
                [time(small), time(large), slower, memory(small), memory(large), larger]
            }
        };
        Ok(format!("| {} | {} |", self.name, cells.join(" | ")))
    }
}

impl Same {
    fn holds(&self, bench: &Bench) -> Outcome<bool> {
        Ok(match self {
            Self::Bytes(ours, theirs) => digest(&bench.path(ours))? == digest(&bench.path(theirs))?,
            Self::Pixels(ours, theirs) => pixels(&bench.path(ours))? == pixels(&bench.path(theirs))?,
            Self::Tested => true,
        })
    }
}

/// Reads piece by piece: memory that this process once held would count towards every later child's.
fn digest(path: &Path) -> io::Result<u128> {
    let mut file = BufReader::new(File::open(path)?);
    let mut hash = Xxh3::new();
    while let piece @ [_, ..] = file.fill_buf()? {
        hash.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    Ok(hash.digest128())
}

fn pixels(path: &Path) -> Outcome<Vec<u8>> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    reader.next_frame(&mut pixels)?;
    Ok(pixels)
}

fn time(cost: Cost) -> String {
    let milliseconds = cost.cpu.as_secs_f64() * 1e3;
    format!("{milliseconds:.*} ms", usize::from(milliseconds < 100.0))
}

fn memory(cost: Cost) -> String {
    format!("{:.0} MB", cost.memory as f64 / 1e6)
}
