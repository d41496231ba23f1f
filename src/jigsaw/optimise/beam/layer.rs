//! The partial layouts of a beam, stored flat in blocks that fit the cache.

/// How many of its latest choices a state holds itself; the backpointers hold the rest.
pub(super) const RECENT: usize = 11;
const BLOCK_BYTES: usize = 1 << 15;

/// The part of a state that has the same size for every puzzle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Head {
    /// How promising the state is, counted from the cutoff of its layer.
    pub(super) rank: i32,
    /// Its node in the newest generation of the backpointers.
    pub(super) link: u32,
    /// The joins that it has failed to match.
    pub(super) lost: u16,
    pub(super) recent: [u16; RECENT],
}

/// States, each a head and a row of words that the plan gives a meaning to.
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
        let (state, start) = (self.heads.len(), self.rows.len());
        self.heads.push(head);
        self.rows.extend_from_slice(row);
        (&mut self.heads[state], &mut self.rows[start..])
    }
}

/// States that have filled the same cells.
#[derive(Debug)]
pub(super) struct Layer {
    pub(super) blocks: Vec<Block>,
    /// Blocks that have just been read. Writing to them again spares a trip to main memory.
    spare: Vec<Block>,
    row_len: usize,
}

impl Layer {
    pub(super) const fn new(row_len: usize) -> Self {
        Self { blocks: Vec::new(), spare: Vec::new(), row_len }
    }

    /// Adds a copy of a state, for the caller to change.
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

    pub(super) fn recycle(&mut self, mut block: Block) {
        const MAX_SPARE: usize = 16;
        if self.spare.len() < MAX_SPARE {
            block.heads.clear();
            block.rows.clear();
            self.spare.push(block);
        }
    }

    pub(super) fn clear(&mut self) {
        while let Some(block) = self.blocks.pop() {
            self.recycle(block);
        }
    }

    /// Becomes a copy of every `stride`th state of `blocks`.
    pub(super) fn sample(&mut self, blocks: &[Block], stride: usize) {
        self.clear();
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
