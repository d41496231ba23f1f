//! Reads and writes the opening book's file, whose format `src/connect6/book.rs` describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridplay::connect6::{Board, Point, Strategy};

use crate::opening::Opening;

const ENTRY_BYTES: usize = 9;

#[derive(Debug)]
pub struct Book {
    path: PathBuf,
    /// The entries of the file, keyed by their first four bytes, which are the coordinates of
    /// White's stones.
    entries: BTreeMap<[u8; 4], [u8; ENTRY_BYTES]>,
}

impl Book {
    /// Reads the book at `path`. An empty file is a valid book with no entries.
    pub fn open(path: &Path) -> Result<Self> {
        let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (entries, rest) = file.as_chunks::<ENTRY_BYTES>();
        let keyed = |entry: &[u8; ENTRY_BYTES]| ([0, 1, 2, 3].map(|at| entry[at]), *entry);
        let is_on_board = |entry: &[u8; ENTRY_BYTES]| entry[..8].iter().all(|&line| line < 19);
        let is_book = rest.is_empty() && entries.is_sorted() && entries.iter().all(is_on_board);
        ensure!(is_book, "{} is not an opening book", path.display());
        Ok(Self { path: path.to_owned(), entries: entries.iter().map(keyed).collect() })
    }

    pub fn contains(&self, opening: &Opening) -> bool {
        self.entries.contains_key(&bytes(opening.white()))
    }

    /// Verifies that `strategy` wins on `board`, an opening in any orientation, and adds the
    /// strategy's first turn to the book in the canonical orientation.
    pub fn add(&mut self, board: &Board, strategy: &Strategy) -> Result<()> {
        let win_in = strategy.check(board).context("the solver's strategy does not hold")?;
        let (canonical, symmetry) = board.canonical();
        let mut white = [canonical.stones()[1], canonical.stones()[2]];
        white.sort_unstable();
        let turn = symmetry.turn(strategy.turn(), board.size()).context("a turn off the board")?;
        let entry = [&bytes(white)[..], &bytes(turn.points().try_into()?), &[win_in.try_into()?]];
        self.entries.insert(bytes(white), entry.concat().as_slice().try_into()?);
        Ok(())
    }

    /// Saves the book atomically, by a rename, so that killing the tool never leaves a partial
    /// file.
    pub fn save(&self) -> Result<()> {
        let draft = self.path.with_extension(format!("draft-{}", std::process::id()));
        fs::write(&draft, self.entries.values().flatten().copied().collect::<Vec<u8>>())
            .and_then(|()| fs::rename(&draft, &self.path))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn bytes([first, second]: [Point; 2]) -> [u8; 4] {
    [first.y(), first.x(), second.y(), second.x()].map(|line| line as u8)
}

#[cfg(test)]
mod tests {
    use gridplay::connect6::{self, Symmetry};

    use super::*;
    use crate::opening;

    #[test]
    fn entries_are_read_and_written_as_the_library_reads_them() {
        let path = Path::new(crate::BOOK);
        let committed = Book::open(path).unwrap();
        let openings = opening::all();
        for opening in &openings {
            assert_eq!(committed.contains(opening), connect6::book_win(opening.board()).is_some());
        }

        let far = &openings[openings.len() - 2];
        let turned = far.board().transformed(Symmetry::Rotate90);
        let mut book = Book { path: path.to_owned(), entries: BTreeMap::new() };
        book.add(&turned, &connect6::solve(&turned).win().unwrap()).unwrap();
        let key = bytes(far.white());
        assert_eq!(book.entries[&key][..8], committed.entries[&key][..8]);
        assert!(Book::open(Path::new("Cargo.toml")).is_err());
    }
}
