//! Golden frames: comparing a picture with the one on record.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::failure::Outcome;
use crate::files;
use crate::media::Image;

const MARK: [u8; 3] = [255, 0, 255];

/// The `golden` folder beside a scenario.
pub struct Goldens(PathBuf);

pub enum Comparison {
    /// As the golden frame at this path.
    Same(PathBuf),
    Different(Mismatch),
}

/// A picture that is not the one on record.
pub struct Mismatch {
    pub golden: PathBuf,
    pub reason: String,
    pub expected: Option<Image>,
    pub actual: Image,
    /// The actual picture, dimmed, with each differing pixel in magenta.
    pub difference: Option<Image>,
}

impl Goldens {
    pub fn beside(folder: &Path) -> Self {
        Self(folder.join("golden"))
    }

    pub fn compare(&self, name: &str, actual: Image) -> Comparison {
        let golden = files::in_any_case(&self.0.join(format!("{name}.png")));
        let expected = match files::read_bytes(&golden) {
            Ok(bytes) => {
                Image::from_png(&bytes).map_err(|error| format!("it is not a readable PNG: {error}"))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err("it is missing".to_owned()),
            Err(error) => Err(format!("it cannot be read: {error}")),
        };
        let (reason, expected, difference) = match expected {
            Ok(expected) if expected == actual => {
                remove_evidence(&golden);
                return Comparison::Same(golden);
            }
            Ok(expected) if (expected.width, expected.height) == (actual.width, actual.height) => {
                let (reason, difference) = difference(&expected, &actual);
                (reason, Some(expected), Some(difference))
            }
            Ok(expected) => {
                let [old, new] =
                    [&expected, &actual].map(|image| format!("{}x{}", image.width, image.height));
                (format!("it is {old}, and the frame is {new}"), Some(expected), None)
            }
            Err(reason) => (reason, None, None),
        };
        Comparison::Different(Mismatch { golden, reason, expected, actual, difference })
    }
}

impl Mismatch {
    /// Writes the actual and the marked picture beside the golden one, and gives their paths.
    pub fn write_evidence(&self) -> Outcome<Vec<PathBuf>> {
        self.create_folder()?;
        remove_evidence(&self.golden);
        let pictures = [Some(&self.actual), self.difference.as_ref()].into_iter().flatten();
        pictures
            .zip(evidence(&self.golden))
            .map(|(image, path)| files::write(&path, &image.to_png()).map(|()| path))
            .collect()
    }

    /// Makes the actual picture the golden one.
    pub fn accept(&self) -> Outcome {
        self.create_folder()?;
        files::write(&self.golden, &self.actual.to_png())?;
        remove_evidence(&self.golden);
        Ok(())
    }

    fn create_folder(&self) -> Outcome {
        self.golden.parent().map_or(Ok(()), files::create_folder)
    }
}

/// Whether a snapshot of this name would be taken for the evidence of another.
pub fn is_reserved(name: &str) -> bool {
    EVIDENCE.iter().any(|ending| format!("{name}.png").to_lowercase().ends_with(&format!(".{ending}")))
}

const EVIDENCE: [&str; 2] = ["actual.png", "diff.png"];

fn evidence(golden: &Path) -> [PathBuf; 2] {
    EVIDENCE.map(|ending| golden.with_extension(ending))
}

fn remove_evidence(golden: &Path) {
    // There usually is none.
    evidence(golden).iter().for_each(|path| drop(fs::remove_file(path)));
}

/// For two pictures of one size that are not equal.
fn difference(expected: &Image, actual: &Image) -> (String, Image) {
    let pairs = || expected.pixels.iter().zip(&actual.pixels);
    let places: Vec<usize> =
        pairs().enumerate().filter(|(_, (old, new))| old != new).map(|(at, _)| at).collect();
    let (first, last) = (places[0], places[places.len() - 1]);
    let columns = places.iter().map(|at| at % actual.width);
    let (left, right) = columns.fold((usize::MAX, 0), |(left, right), x| (left.min(x), right.max(x)));
    let (x, top, bottom) = (first % actual.width, first / actual.width, last / actual.width);
    let count = match places.len() {
        1 => "1 pixel differs".to_owned(),
        count => format!("{count} pixels differ"),
    };
    let reason = format!(
        "{count}, in x {left} to {right}, y {top} to {bottom}; at ({x}, {top}) it has {} and the frame {}",
        colour(expected.pixels[first]),
        colour(actual.pixels[first]),
    );
    let pixels = pairs().map(|(old, new)| if old == new { new.map(|gun| gun / 3) } else { MARK }).collect();
    (reason, Image { pixels, ..*actual })
}

/// As the Amiga's 12 bits where it is such a colour.
fn colour([red, green, blue]: [u8; 3]) -> String {
    if [red, green, blue].iter().all(|gun| gun % 17 == 0) {
        format!("${:x}{:x}{:x}", red / 17, green / 17, blue / 17)
    } else {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
