//! Taking long words and names from a file, knowing always where and within what.

use super::{Problem, ReadError};
use crate::Name;

pub type Result<T> = std::result::Result<T, ReadError>;

#[derive(Clone)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    /// The offset in the file at which `rest` ends.
    end: usize,
    /// What is being read, to complete "in ...".
    pub within: &'static str,
    pub hunk: Option<usize>,
    /// Whether anything so far needs the loader of Kickstart 2.0.
    pub needs_kickstart2: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { rest: file, end: file.len(), within: "the header", hunk: None, needs_kickstart2: false }
    }

    pub fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn error(&self, problem: Problem) -> ReadError {
        self.error_at(self.position(), problem)
    }

    pub fn error_at(&self, offset: usize, problem: Problem) -> ReadError {
        ReadError::Damaged { offset, within: self.within, hunk: self.hunk, problem }
    }

    pub fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count));
        taken.ok_or_else(|| self.error_at(self.end, Problem::Truncated))
    }

    pub fn longs(&mut self, count: u32) -> Result<&'a [u8]> {
        self.bytes(u64::from(count) * 4)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) =
            self.rest.split_first_chunk().ok_or_else(|| self.error_at(self.end, Problem::Truncated))?;
        self.rest = rest;
        Ok(*array)
    }

    pub fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn long(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn peek(&self) -> Option<u32> {
        self.rest.first_chunk().copied().map(u32::from_be_bytes)
    }

    pub fn numbers(&mut self, count: u32) -> Result<impl Iterator<Item = u32> + use<'a>> {
        Ok(self.longs(count)?.as_chunks().0.iter().copied().map(u32::from_be_bytes))
    }

    pub fn name(&mut self, longs: u32) -> Result<Name> {
        self.longs(longs).map(until_nul)
    }

    pub fn counted_name(&mut self) -> Result<Name> {
        let longs = self.long()?;
        self.name(longs)
    }

    /// Takes a block that starts with its length in long words.
    pub fn counted_block(&mut self) -> Result<Self> {
        let longs = self.long()?;
        let rest = self.longs(longs)?;
        Ok(Self { rest, end: self.position(), ..*self })
    }

    pub fn align(&mut self) -> Result<()> {
        self.bytes((self.position().next_multiple_of(4) - self.position()) as u64).map(drop)
    }
}

pub fn until_nul(bytes: &[u8]) -> Name {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default().into()
}
