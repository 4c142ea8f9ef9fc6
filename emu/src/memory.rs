//! The address map and the RAM in it.

use std::ops::Range;

use crate::short;

const KB: u32 = 1024;
const FAST_START: u32 = 0x20_0000;
const SLOW_START: u32 = 0xc0_0000;
/// Where Kickstart would be.
pub(crate) const ROM: Range<u32> = ROM_START..ADDRESS_MASK + 1;
const ROM_START: u32 = 0xf8_0000;

/// The 68000 has 24 address lines.
pub const ADDRESS_MASK: u32 = 0xff_ffff;

/// How much RAM of each kind is fitted. The default is an A500 with its usual expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RamSizes {
    /// Bytes that the custom chips can reach: 512K, 1M or 2M.
    pub chip: u32,
    /// Bytes at `$c00000`, for the CPU only but on the chip bus: up to 1.5M.
    pub slow: u32,
    /// Bytes at `$200000`, which no DMA delays: up to 8M.
    pub fast: u32,
}

impl Default for RamSizes {
    fn default() -> Self {
        Self { chip: 512 * KB, slow: 512 * KB, fast: 0 }
    }
}

/// An amount of RAM that no A500 can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RamError {
    /// Of chip RAM.
    #[error("chip RAM must be 512K, 1M or 2M")]
    Chip,
    /// Of slow RAM.
    #[error("slow RAM must be 512K, 1M or 1536K")]
    Slow,
    /// Of fast RAM.
    #[error("fast RAM must be a multiple of 64K, up to 8M")]
    Fast,
}

/// What answers at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Chip RAM, which repeats up to `$1fffff`.
    Chip,
    /// Fast RAM.
    Fast,
    /// The two CIAs.
    Cia,
    /// Slow RAM.
    Slow,
    /// The custom registers, which also repeat wherever slow RAM could be but is not.
    Custom,
    /// The ROM.
    Rom,
    /// Nothing.
    Unmapped,
}

/// All RAM. Access through these methods takes no time; outside RAM, reads give 0 and writes are lost.
#[derive(Clone, PartialEq, Eq)]
pub struct Memory {
    /// Chip, slow and fast RAM, one after the other.
    bytes: Box<[u8]>,
    sizes: RamSizes,
}

impl Default for Memory {
    fn default() -> Self {
        Self::zeroed(RamSizes::default())
    }
}

impl Memory {
    /// Zeroed RAM of these sizes.
    pub fn new(sizes: RamSizes) -> Result<Self, RamError> {
        if ![512 * KB, 1024 * KB, 2048 * KB].contains(&sizes.chip) {
            Err(RamError::Chip)
        } else if ![512 * KB, 1024 * KB, 1536 * KB].contains(&sizes.slow) {
            Err(RamError::Slow)
        } else if !sizes.fast.is_multiple_of(64 * KB) || sizes.fast > 8192 * KB {
            Err(RamError::Fast)
        } else {
            Ok(Self::zeroed(sizes))
        }
    }

    fn zeroed(sizes: RamSizes) -> Self {
        Self { bytes: vec![0; (sizes.chip + sizes.slow + sizes.fast) as usize].into(), sizes }
    }

    /// The addresses of chip RAM.
    pub fn chip(&self) -> Range<u32> {
        0..self.sizes.chip
    }

    /// The addresses of slow RAM.
    pub fn slow(&self) -> Range<u32> {
        SLOW_START..SLOW_START + self.sizes.slow
    }

    /// The addresses of fast RAM, if any.
    pub fn fast(&self) -> Range<u32> {
        FAST_START..FAST_START + self.sizes.fast
    }

    /// What answers at this address.
    #[inline]
    pub fn region(&self, address: u32) -> Region {
        match address & ADDRESS_MASK {
            ..FAST_START => Region::Chip,
            address if self.slow().contains(&address) => Region::Slow,
            SLOW_START..0xd8_0000 | 0xde_0000..0xe0_0000 => Region::Custom,
            address if self.fast().contains(&address) => Region::Fast,
            0xa0_0000..SLOW_START => Region::Cia,
            ROM_START.. => Region::Rom,
            _ => Region::Unmapped,
        }
    }

    /// Where an address is kept in `bytes`. Past the end, if it is not in RAM.
    #[inline]
    fn index(&self, address: u32) -> usize {
        let (address, RamSizes { chip, slow, .. }) = (address & ADDRESS_MASK, self.sizes);
        match self.place_on_chip_bus(address) {
            Some(place) => 2 * place + address as usize % 2,
            None if self.fast().contains(&address) => (address - FAST_START + chip + slow) as usize,
            None => self.bytes.len(),
        }
    }

    /// The byte at an address.
    #[inline]
    pub fn byte(&self, address: u32) -> u8 {
        self.bytes.get(self.index(address)).copied().unwrap_or(0)
    }

    /// The word at an address, which may be odd.
    pub fn word(&self, address: u32) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    /// The long word at an address, which may be odd.
    pub fn long(&self, address: u32) -> u32 {
        u32::from(self.word(address)) << 16 | u32::from(self.word(address.wrapping_add(2)))
    }

    /// Changes a byte.
    #[inline]
    pub fn set_byte(&mut self, address: u32, value: u8) {
        if let Some(byte) = self.bytes.get_mut(self.index(address)) {
            *byte = value;
        }
    }

    /// Changes a word.
    pub fn set_word(&mut self, address: u32, value: u16) {
        self.set_bytes(address, &value.to_be_bytes());
    }

    /// Changes a long word.
    pub fn set_long(&mut self, address: u32, value: u32) {
        self.set_bytes(address, &value.to_be_bytes());
    }

    /// Changes consecutive bytes.
    pub fn set_bytes(&mut self, address: u32, values: &[u8]) {
        for (offset, &value) in (0..).zip(values) {
            self.set_byte(address.wrapping_add(offset), value);
        }
    }
}

/// What the chip bus sees. Chip addresses wrap at the end of chip RAM, and bit 0 is ignored.
impl Memory {
    #[inline]
    fn chip_index(&self, address: u32) -> usize {
        (address & (self.sizes.chip - 1)) as usize / 2
    }

    /// Which word of all RAM a 24-bit address is, if it is in chip or slow RAM.
    #[inline]
    pub(crate) fn place_on_chip_bus(&self, address: u32) -> Option<usize> {
        if address < FAST_START {
            return Some(self.chip_index(address));
        }
        let offset = address.wrapping_sub(SLOW_START);
        (offset < self.sizes.slow).then(|| (self.sizes.chip + offset) as usize / 2)
    }

    #[inline]
    pub(crate) fn is_chip(&self, place: usize) -> bool {
        place < self.sizes.chip as usize / 2
    }

    #[inline]
    pub(crate) fn word_at(&self, index: usize) -> u16 {
        self.bytes.as_chunks().0.get(index).map_or(0, |&word| u16::from_be_bytes(word))
    }

    #[inline]
    fn set_word_at(&mut self, index: usize, value: u16) {
        if let Some(word) = self.bytes.as_chunks_mut().0.get_mut(index) {
            *word = value.to_be_bytes();
        }
    }

    /// The word of any kind of RAM that holds this address.
    #[inline]
    pub(crate) fn aligned_word(&self, address: u32) -> u16 {
        self.word_at(self.index(address) / 2)
    }

    #[inline]
    pub(crate) fn set_aligned_word(&mut self, address: u32, value: u16) {
        self.set_word_at(self.index(address) / 2, value);
    }

    #[inline]
    pub(crate) fn chip_word(&self, address: u32) -> u16 {
        self.word_at(self.chip_index(address))
    }

    #[inline]
    pub(crate) fn set_chip_word(&mut self, address: u32, value: u16) {
        self.set_word_at(self.chip_index(address), value);
    }

    /// Reads consecutive words, high byte first.
    #[inline]
    pub(crate) fn chip_words(&self, address: u32, words: &mut [[u8; 2]]) {
        let (chip, first) =
            (self.bytes[..self.sizes.chip as usize].as_chunks::<2>().0, self.chip_index(address));
        if let Some(source) = chip.get(first..first + words.len()) {
            short::copy::<32>(words.as_flattened_mut(), source.as_flattened());
        } else {
            (0..)
                .zip(words)
                .for_each(|(n, word)| *word = self.chip_word(address.wrapping_add(2 * n)).to_be_bytes());
        }
    }

    /// Whether a range of addresses, which may wrap, holds the byte of chip RAM at this address.
    #[inline]
    pub(crate) fn chip_holds(&self, range: &Range<u32>, address: u32) -> bool {
        address.wrapping_sub(range.start) & (self.sizes.chip - 1) < range.end.wrapping_sub(range.start)
    }

    /// True whenever two ranges of addresses share a byte of chip RAM.
    #[inline]
    pub(crate) fn chip_overlaps(&self, one: &Range<u32>, other: &Range<u32>) -> bool {
        self.chip_holds(one, other.start) | self.chip_holds(other, one.start)
    }
}
