//! Which column of a heading names which side.

use super::error::Fault;
use super::fields::{self, Fields, is_one_of};
use crate::core::span::Span;

/// The words for each side, and the initials, which count only where no column has such a word.
const SPELLINGS: [[&[&str]; 2]; 4] = [
    [&["top", "north", "up", "topedge"], &["t", "n", "u"]],
    [&["right", "east", "rightedge"], &["r", "e"]],
    [&["bottom", "south", "down", "bottomedge"], &["b", "s", "d"]],
    [&["left", "west", "leftedge"], &["l", "w"]],
];

/// A line that names the four sides.
#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    /// With the tabs that it starts with, and without the mark of a comment.
    pub(super) line: Span<'a>,
    /// NumPy writes its heading as a comment.
    pub(super) is_comment: bool,
    /// Which of its words is the top, right, bottom and left.
    pub(super) sides: [usize; 4],
    pub(super) words: usize,
}

impl<'a> Heading<'a> {
    pub(super) fn read(line: Span<'a>, is_comment: bool) -> Result<Option<Self>, Fault> {
        let mut words: Fields<'_> = fields::words(fields::content(line.text));
        words.retain(|word| !is_one_of(word, &["edge", "side", "and"]));
        Ok(sides(&words)?.map(|sides| Self { line, is_comment, sides, words: words.len() }))
    }
}

/// The columns of the top, right, bottom and left; `None` if fewer than three are named.
pub(super) fn sides(names: &[&str]) -> Result<Option<[usize; 4]>, Fault> {
    let columns_with = |spellings: &[&str]| -> Vec<usize> {
        let names_it = |name| parts(name).any(|part| is_one_of(part, spellings));
        (0..names.len()).filter(|&column| names_it(names[column])).collect()
    };
    let found = SPELLINGS.map(|[words, initials]| {
        Some(columns_with(words))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| columns_with(initials))
    });
    let is_shared = |side: usize| found[..side].contains(&found[side]);
    let named = (0..4).filter(|&side| !found[side].is_empty() && !is_shared(side)).count();
    match named {
        0..=2 => Ok(None),
        4 if found.iter().all(|columns| columns.len() == 1) => {
            Ok(Some(found.map(|found| found[0])))
        }
        _ => Err(Fault::BadHeading),
    }
}

pub(super) fn is_side(word: &str) -> bool {
    SPELLINGS.iter().any(|[words, _]| is_one_of(word, words))
}

/// The words in a name such as `Top edge`, `edge_top` or `topEdge`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split([' ', '_', '-', '.', ':', '(', ')', '*']).flat_map(|word| {
        let humps =
            word.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        humps.filter_map(|hump| str::from_utf8(hump).ok())
    })
}
