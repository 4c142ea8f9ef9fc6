//! A finished frame.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A 12-bit colour as little-endian bytes, so that a row can be hashed as it stands.
pub(super) type Dot = [u8; 2];

/// A frame in 12-bit colours: 384 by 286, or twice that each way if any of its lines is hires.
///
/// Lores pixel (x, y) is position `$51 + x` in the units of `DIWSTRT`, on line `26 + y`.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// One for each line, of hires width only if it has hires detail.
    rows: Vec<Vec<Dot>>,
    digests: Vec<[u8; 8]>,
    pub(super) hires: bool,
}

impl Picture {
    /// The width in lores pixels.
    pub const WIDTH: usize = 384;
    /// The height in lines.
    pub const HEIGHT: usize = 286;

    /// Whether the picture has the doubled size.
    pub fn is_hires(&self) -> bool {
        self.hires
    }

    /// The width in the picture's own pixels.
    pub fn width(&self) -> usize {
        Self::WIDTH << usize::from(self.hires)
    }

    /// The height in the picture's own pixels.
    pub fn height(&self) -> usize {
        Self::HEIGHT << usize::from(self.hires)
    }

    /// The colour of one of the picture's own pixels.
    pub fn pixel(&self, x: usize, y: usize) -> Option<u16> {
        self.row(y).nth(x)
    }

    /// The colours of a row from left to right; none below the picture.
    pub fn row(&self, y: usize) -> impl ExactSizeIterator<Item = u16> {
        let dots = self.rows.get(y >> usize::from(self.hires)).map_or(&[][..], Vec::as_slice);
        let doubled = usize::from(dots.len() < self.width());
        (0..dots.len() << doubled).map(move |x| u16::from_le_bytes(dots[x >> doubled]))
    }

    /// The red, green and blue bytes of a 12-bit colour.
    #[inline]
    pub fn rgb(colour: u16) -> [u8; 3] {
        [8, 4, 0].map(|gun| (colour >> gun & 15) as u8 * 17)
    }

    /// Red, green and blue bytes for each pixel, row by row.
    pub fn to_rgb(&self) -> Vec<u8> {
        let mut rgb = vec![[0; 3]; self.width() * self.height()];
        for (y, row) in rgb.chunks_exact_mut(self.width()).enumerate() {
            for (pixel, colour) in row.iter_mut().zip(self.row(y)) {
                *pixel = Self::rgb(colour);
            }
        }
        rgb.into_flattened()
    }

    /// A hash of the size and the pixels, the same on every host. It costs next to nothing.
    pub fn digest(&self) -> u64 {
        xxh3_64_with_seed(self.digests.as_flattened(), self.hires.into())
    }

    pub(super) fn set_row(&mut self, y: usize, dots: &[Dot]) {
        let (row, (pairs, _)) = (&mut self.rows[y], dots.as_chunks::<2>());
        row.clear();
        if dots.len() > Self::WIDTH && pairs.iter().all(|[left, right]| left == right) {
            row.extend(pairs.iter().map(|[left, _]| left));
        } else {
            row.extend_from_slice(dots);
        }
        self.digests[y] = xxh3_64(row.as_flattened()).to_le_bytes();
    }
}

/// A black picture.
impl Default for Picture {
    fn default() -> Self {
        let black = vec![Dot::default(); Self::WIDTH];
        let digests = vec![xxh3_64(black.as_flattened()).to_le_bytes(); Self::HEIGHT];
        Self { rows: vec![black; Self::HEIGHT], digests, hires: false }
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Picture({}x{}, {:016x})", self.width(), self.height(), self.digest())
    }
}
