//! What the assembler reports as it works.

/// How an [`Assembler`](super::Assembler) is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyProgress {
    /// The nodes spent so far.
    pub nodes: u64,
    /// How many pieces have had their sides' likeliest mates found, which comes first.
    pub compared: usize,
    /// How many pieces are laid now.
    pub laid: usize,
}
