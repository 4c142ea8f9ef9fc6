//! Which instructions have run.

/// One bit for each word of memory.
#[derive(Clone, Debug, Default)]
pub struct Coverage(Vec<u64>);

impl Coverage {
    /// Whether an instruction that starts at this address has run.
    pub fn has_run(&self, address: u32) -> bool {
        let (index, bit) = Self::place(address);
        self.0.get(index).is_some_and(|bits| bits & bit != 0)
    }

    #[inline]
    pub(super) fn mark(&mut self, address: u32) {
        let (index, bit) = Self::place(address);
        if index >= self.0.len() {
            self.0.resize(index + 1, 0);
        }
        self.0[index] |= bit;
    }

    fn place(address: u32) -> (usize, u64) {
        let word = (address & crate::memory::ADDRESS_MASK) as usize / 2;
        (word / 64, 1 << (word % 64))
    }
}
