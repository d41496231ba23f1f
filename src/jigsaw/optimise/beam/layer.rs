//! Storage for the states (partial layouts) of a beam, in flat blocks that fit the cache.

/// The number of most recent moves (one per filled cell) that a state stores inline; older ones are
/// in the backpointers. Eleven makes a [`Head`] exactly 32 bytes.
pub(super) const RECENT: usize = 11;
/// The size of one block of states in bytes: 32 KiB, a common size of the L1 data cache.
const BLOCK_BYTES: usize = 1 << 15;

/// The fixed-size part of a beam state. The rest is a row of words whose length depends on the
/// puzzle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Head {
    /// The state's score, relative to the pruning threshold of its layer. Higher is better.
    pub(super) rank: i32,
    /// The index of this state's node in the newest level of the backpointer tree, which records
    /// the moves that are too old for `recent`.
    pub(super) link: u32,
    /// The number of joins that the state has left unmatched so far.
    pub(super) lost: u16,
    pub(super) recent: [u16; RECENT],
}

/// A cache-sized array of beam states. Each state is a [`Head`] and a row of `row_len` words, whose
/// layout the beam's plan defines.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) heads: Vec<Head>,
    rows: Vec<u16>,
    row_len: usize,
    capacity: usize,
}

impl Block {
    pub(super) fn new(row_len: usize) -> Self {
        let capacity = (BLOCK_BYTES / Self::state_bytes(row_len)).max(1);
        let rows = Vec::with_capacity(capacity * row_len);
        Self { heads: Vec::with_capacity(capacity), rows, row_len, capacity }
    }

    pub(super) const fn state_bytes(row_len: usize) -> usize {
        size_of::<Head>() + row_len * size_of::<u16>()
    }

    pub(super) fn len(&self) -> usize {
        self.heads.len()
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.heads.clone_from(&other.heads);
        self.rows.clone_from(&other.rows);
    }

    #[inline]
    pub(super) fn row(&self, state: usize) -> &[u16] {
        &self.rows[state * self.row_len..][..self.row_len]
    }

    #[inline]
    pub(super) fn states_mut(&mut self) -> impl Iterator<Item = (&mut Head, &mut [u16])> {
        self.heads.iter_mut().zip(self.rows.chunks_exact_mut(self.row_len))
    }

    #[inline]
    pub(super) fn push(&mut self, head: Head, row: &[u16]) -> (&mut Head, &mut [u16]) {
        let state = self.heads.len();
        let start = self.rows.len();
        self.heads.push(head);
        self.rows.extend_from_slice(row);
        (&mut self.heads[state], &mut self.rows[start..])
    }
}

/// The states at one depth of a beam, all of which have filled the same cells.
#[derive(Debug)]
pub(super) struct Layer {
    pub(super) blocks: Vec<Block>,
    /// A free list of blocks that were just read. They are still in the cache, so reusing them is
    /// faster than allocating.
    spare: Vec<Block>,
    row_len: usize,
}

impl Layer {
    pub(super) const fn new(row_len: usize) -> Self {
        Self { blocks: Vec::new(), spare: Vec::new(), row_len }
    }

    /// Appends a copy of a state, and returns references through which the caller can modify it.
    #[inline]
    pub(super) fn push(&mut self, head: Head, row: &[u16]) -> (&mut Head, &mut [u16]) {
        if self.blocks.last().is_none_or(|block| block.len() == block.capacity) {
            self.add_block();
        }
        let last = self.blocks.len() - 1;
        self.blocks[last].push(head, row)
    }

    #[cold]
    fn add_block(&mut self) {
        self.blocks.push(self.spare.pop().unwrap_or_else(|| Block::new(self.row_len)));
    }

    /// Empties `block` and keeps it for reuse, unless enough blocks are spare.
    pub(super) fn recycle(&mut self, mut block: Block) {
        const MAX_SPARE: usize = 16;
        if self.spare.len() < MAX_SPARE {
            block.heads.clear();
            block.rows.clear();
            self.spare.push(block);
        }
    }

    /// Replaces this layer's contents with every `stride`th state of `blocks`.
    pub(super) fn sample(&mut self, blocks: &[Block], stride: usize) {
        while let Some(block) = self.blocks.pop() {
            self.recycle(block);
        }
        let mut next = stride / 2;
        for block in blocks {
            while next < block.len() {
                self.push(block.heads[next], block.row(next));
                next += stride;
            }
            next -= block.len();
        }
    }
}
