//! What a row was drawn from, packed so that one pass over a few cache lines tells if it still stands.

use super::scene::Scene;
use crate::agnus::Loads;
use crate::short;

/// A scene and the plane words that it shows.
#[derive(Clone, Debug, Default)]
pub struct Record(Vec<u8>);

impl Record {
    pub fn set(&mut self, scene: &Scene, loads: &Loads) {
        self.0.clear();
        spell(scene, loads, &mut self.0);
    }

    #[inline]
    pub fn is_of(&self, scene: &Scene, loads: &Loads) -> bool {
        spell(scene, loads, &mut self.0.as_slice())
    }
}

/// Takes the bytes of a record piece by piece, and says whether to go on.
trait Listener {
    /// There are mostly from `USUAL` to twice as many.
    fn bytes<const USUAL: usize>(&mut self, bytes: &[u8]) -> bool;

    #[inline(always)]
    fn words<const N: usize>(&mut self, words: [u16; N]) -> bool {
        self.bytes::<32>(words.map(u16::to_ne_bytes).as_flattened())
    }
}

/// Keeps them.
impl Listener for Vec<u8> {
    #[inline(always)]
    fn bytes<const USUAL: usize>(&mut self, bytes: &[u8]) -> bool {
        self.extend_from_slice(bytes);
        true
    }
}

/// Expects them.
impl Listener for &[u8] {
    #[inline(always)]
    fn bytes<const USUAL: usize>(&mut self, bytes: &[u8]) -> bool {
        self.split_off(..bytes.len()).is_some_and(|expected| short::are_equal::<USUAL>(expected, bytes))
    }
}

/// The lengths of the lists come first, so no record is the start of another.
#[inline(always)]
fn spell(scene: &Scene, loads: &Loads, to: &mut impl Listener) -> bool {
    let Scene { colours, colour_changes, mode, mode_changes, open, stamps, .. } = scene;
    let lengths = [colour_changes.len(), mode_changes.len(), open.len(), stamps.len()];
    let mut goes_on = to.words(lengths.map(|length| length as u16))
        && to.words(mode.to_words())
        && to.words(*colours)
        && colour_changes.iter().all(|change| to.words([change.x, change.register, change.colour]))
        && mode_changes.iter().all(|&(x, mode)| to.words([x as u16]) && to.words(mode.to_words()))
        && open.iter().all(|open| to.words([open.start as u16, open.end as u16]))
        && stamps.iter().all(|stamp| to.words(stamp.to_words()));
    if goes_on && !open.is_empty() {
        goes_on = to.words([loads.at().len() as u16]) && to.bytes::<16>(loads.at());
        for plane in 0..scene.planes() {
            goes_on = goes_on && to.bytes::<32>(loads.words(plane).as_flattened());
        }
    }
    goes_on
}
