//! Edge-matching puzzles of square pieces.
