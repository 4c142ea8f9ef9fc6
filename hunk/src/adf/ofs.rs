//! The old file system.
//!
//! The root block lies in the middle of the disk. It and each folder hold a hash table of chains of
//! header blocks. A file's header lists its first 72 data blocks, backwards, and extension blocks list
//! the rest. Every block's long words add up to zero.

use super::{BLOCK_SIZE, BLOCKS, DiskError, Entry, Folder};

pub const ROOT: usize = BLOCKS / 2;
const BITMAP: usize = ROOT + 1;
/// The boot block's sectors, which the bitmap does not cover.
const RESERVED: usize = 2;
pub const FREE_BLOCKS: usize = BLOCKS - RESERVED - 2;
pub const DATA_SIZE: usize = BLOCK_SIZE - 4 * TABLE;
const TABLE_SIZE: usize = 72;

// The fields of a block, counted in long words.
const TYPE: usize = 0;
const HEADER_KEY: usize = 1;
/// The entries in a file's table, or a data block's place in its file.
const COUNT: usize = 2;
/// The size of the root's table, or the bytes in a data block.
const SIZE: usize = 3;
const NEXT_DATA: usize = 4;
const CHECKSUM: usize = 5;
const TABLE: usize = 6;
const BITMAP_VALID: usize = 78;
const BITMAP_BLOCK: usize = 79;
const FILE_SIZE: usize = 81;
const NAME: usize = 108;
const HASH_CHAIN: usize = 124;
const PARENT: usize = 125;
const EXTENSION: usize = 126;
const SUBTYPE: usize = 127;

const T_HEADER: usize = 2;
const T_DATA: usize = 8;
const T_LIST: usize = 16;
const ST_ROOT: usize = 1;
const ST_USERDIR: usize = 2;
const ST_FILE: usize = -3i32 as u32 as usize;

/// Long words, big-endian.
type Block = [[u8; 4]; BLOCK_SIZE / 4];

struct Volume {
    blocks: Vec<Block>,
    used: usize,
}

pub fn format(name: &[u8], root: &Folder) -> Result<Vec<u8>, DiskError> {
    let (bytes, needed) = measure(root);
    if needed > FREE_BLOCKS {
        return Err(DiskError::Full { bytes, needed });
    }
    let mut volume = Volume { blocks: vec![[[0; 4]; BLOCK_SIZE / 4]; BLOCKS], used: 0 };
    volume.set(ROOT, &[(TYPE, T_HEADER), (SIZE, TABLE_SIZE), (SUBTYPE, ST_ROOT)]);
    volume.set(ROOT, &[(BITMAP_VALID, usize::MAX), (BITMAP_BLOCK, BITMAP)]);
    volume.name(ROOT, name);
    volume.folder(ROOT, root);
    volume.finish();
    Ok(volume.blocks.into_flattened().into_flattened())
}

/// The bytes in a folder's files, and the blocks for all that it holds.
fn measure(folder: &Folder) -> (usize, usize) {
    folder.values().fold((0, 0), |(bytes, blocks), (_, entry)| match entry {
        Entry::File(contents) => {
            let data = contents.len().div_ceil(DATA_SIZE);
            (bytes + contents.len(), blocks + data + data.div_ceil(TABLE_SIZE).max(1))
        }
        Entry::Folder(inner) => {
            let inner = measure(inner);
            (bytes + inner.0, blocks + inner.1 + 1)
        }
    })
}

/// Blocks are used from the middle of the disk to its end, and then from its start.
fn nth_free(index: usize) -> usize {
    RESERVED + (BITMAP + 1 - RESERVED + index) % (BLOCKS - RESERVED)
}

fn hash(upper_case: &[u8]) -> usize {
    upper_case.iter().fold(upper_case.len(), |hash, &byte| (hash * 13 + usize::from(byte)) & 0x7ff)
        % TABLE_SIZE
}

impl Volume {
    fn set(&mut self, block: usize, fields: &[(usize, usize)]) {
        fields.iter().for_each(|&(field, value)| self.blocks[block][field] = (value as u32).to_be_bytes());
    }

    fn set_bytes(&mut self, block: usize, field: usize, bytes: &[u8]) {
        self.blocks[block][field..].as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    }

    fn name(&mut self, block: usize, name: &[u8]) {
        self.set_bytes(block, NAME, &[&[name.len() as u8], name].concat());
    }

    fn allocate(&mut self, kind: usize) -> usize {
        let block = nth_free(self.used);
        self.used += 1;
        self.set(block, &[(TYPE, kind), (HEADER_KEY, block)]);
        block
    }

    fn folder(&mut self, parent: usize, folder: &Folder) {
        for (key, (name, entry)) in folder {
            let (header, chain) = (self.allocate(T_HEADER), TABLE + hash(key));
            self.blocks[header][HASH_CHAIN] = self.blocks[parent][chain];
            self.set(parent, &[(chain, header)]);
            self.set(header, &[(PARENT, parent), (SUBTYPE, ST_USERDIR)]);
            self.name(header, name);
            match entry {
                Entry::Folder(inner) => self.folder(header, inner),
                Entry::File(contents) => self.file(header, contents),
            }
        }
    }

    fn file(&mut self, header: usize, contents: &[u8]) {
        self.set(header, &[(SUBTYPE, ST_FILE), (FILE_SIZE, contents.len())]);
        let (mut list, mut previous) = (header, header);
        for (index, chunk) in contents.chunks(DATA_SIZE).enumerate() {
            let slot = index % TABLE_SIZE;
            if slot == 0 && index > 0 {
                let extension = self.allocate(T_LIST);
                self.set(extension, &[(PARENT, header), (SUBTYPE, ST_FILE)]);
                self.set(std::mem::replace(&mut list, extension), &[(EXTENSION, extension)]);
            }
            let data = self.allocate(T_DATA);
            self.set(data, &[(HEADER_KEY, header), (COUNT, index + 1), (SIZE, chunk.len())]);
            self.set_bytes(data, TABLE, chunk);
            self.set(list, &[(COUNT, slot + 1), (TABLE + TABLE_SIZE - 1 - slot, data)]);
            self.set(std::mem::replace(&mut previous, data), &[(NEXT_DATA, data)]);
        }
    }

    /// Marks the free blocks in the bitmap, after its checksum, and seals every block.
    fn finish(&mut self) {
        for bit in (self.used..FREE_BLOCKS).map(|index| nth_free(index) - RESERVED) {
            self.blocks[BITMAP][1 + bit / 32][3 - bit % 32 / 8] |= 1 << (bit % 8);
        }
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let checksum = block.iter().fold(0u32, |sum, &long| sum.wrapping_sub(u32::from_be_bytes(long)));
            block[if number == BITMAP { 0 } else { CHECKSUM }] = checksum.to_be_bytes();
        }
    }
}
