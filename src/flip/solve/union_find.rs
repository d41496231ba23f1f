//! Union-find, with path halving.

/// Disjoint sets of the integers from 0 to `members - 1`. The least member of a set is its root.
pub(super) struct UnionFind {
    /// Each member's index minus its parent's. With offsets, zeroed memory represents singleton
    /// sets, and needs no initialising pass.
    to_parent: Vec<u32>,
}

impl UnionFind {
    pub(super) fn new(members: usize) -> Self {
        Self { to_parent: vec![0; members] }
    }

    pub(super) fn root(&mut self, mut member: usize) -> usize {
        while self.to_parent[member] != 0 {
            self.to_parent[member] += self.to_parent[member - self.to_parent[member] as usize];
            member -= self.to_parent[member] as usize;
        }
        member
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.to_parent[a.max(b)] = a.abs_diff(b) as u32;
    }
}
