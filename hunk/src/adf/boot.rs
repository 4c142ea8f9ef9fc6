//! The boot block: the first two sectors, which Kickstart runs if their checksum holds.

use super::{BLOCK_SIZE, DISK_SIZE, DiskError, ofs};

const SIZE: usize = 2 * BLOCK_SIZE;
const CHECKSUM: std::ops::Range<usize> = 4..8;
const CODE_START: usize = 12;

/// Hands dos.library's start-up routine to Kickstart, with zero in d0 for success.
const START_DOS: [u16; 12] = [
    0x43fa, 0x0016, //        lea     name(pc),a1
    0x4eae, 0xffa0, //        jsr     FindResident(a6)
    0x2040, //                move.l  d0,a0
    0x4a80, //                tst.l   d0
    0x57c0, //                seq     d0
    0x4880, 0x48c0, //        ext.w   d0 / ext.l d0
    0x2068, 0x0016, //        move.l  RT_INIT(a0),a0
    0x4e75, //                rts
];

/// Whether the bytes start as a boot block does. No text starts so.
pub fn is_boot_block(bytes: &[u8]) -> bool {
    matches!(bytes, [b'D', b'O', b'S', 0..=7, ..]) && bytes.len() > CODE_START
}

/// A disk with no file system: these bytes from its first sector on, with the checksum filled in.
pub fn raw_image(bytes: &[u8]) -> Result<Vec<u8>, DiskError> {
    if !is_boot_block(bytes) {
        return Err(DiskError::NotBootBlock);
    }
    let mut image = vec![0; DISK_SIZE];
    image.get_mut(..bytes.len()).ok_or(DiskError::TooLong(bytes.len()))?.copy_from_slice(bytes);
    seal(&mut image);
    Ok(image)
}

pub fn install(image: &mut [u8]) {
    let code = START_DOS.map(u16::to_be_bytes);
    let root = (ofs::ROOT as u32).to_be_bytes();
    let block = [b"DOS\0\0\0\0\0", &root[..], code.as_flattened(), b"dos.library"].concat();
    image[..block.len()].copy_from_slice(&block);
    seal(image);
}

/// Makes the long words add up to -1, with each carry added back in.
fn seal(image: &mut [u8]) {
    image[CHECKSUM].fill(0);
    let sum = image[..SIZE].as_chunks().0.iter().fold(0u32, |sum, &long| {
        let (sum, carry) = sum.overflowing_add(u32::from_be_bytes(long));
        sum + u32::from(carry)
    });
    image[CHECKSUM].copy_from_slice(&(!sum).to_be_bytes());
}
