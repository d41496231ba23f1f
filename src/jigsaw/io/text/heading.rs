//! The lines of words above the pieces: a title, or the names of the columns.

use super::error::Fault;
use super::fields::{self, Fields};
use crate::core::text::quote;

const SIDE_NAMES: [&[&str]; 4] = [
    &["top", "north", "up", "t", "n", "u"],
    &["right", "east", "r", "e"],
    &["bottom", "south", "down", "b", "s", "d"],
    &["left", "west", "l", "w"],
];

/// Which column holds which side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Columns {
    of_side: [usize; 4],
    count: usize,
}

impl Columns {
    /// Clockwise from the top, and nothing else.
    pub(super) const PLAIN: Self = Self { of_side: [0, 1, 2, 3], count: 4 };

    /// The columns that `names` give, or `None` if fewer than three of them are sides.
    pub(super) fn named(names: &[&str]) -> Result<Option<Self>, Fault> {
        let names: Fields<'_> =
            names.iter().copied().filter(|name| !is_one_of(name, &["edge", "side"])).collect();
        let found = SIDE_NAMES.map(|spellings| {
            let is_side = |name: &str| name.split(['_', '-']).any(|w| is_one_of(w, spellings));
            (0..names.len()).filter(|&column| is_side(names[column])).collect::<Vec<_>>()
        });
        if found.iter().filter(|columns| !columns.is_empty()).count() < 3 {
            return Ok(None);
        }
        if found.iter().any(|columns| columns.len() != 1) {
            return Err(Fault::BadHeading);
        }
        Ok(Some(Self { of_side: found.map(|columns| columns[0]), count: names.len() }))
    }

    /// The top, right, bottom and left values of a row.
    pub(super) fn pick<'a>(&self, row: &[&'a str]) -> Result<[&'a str; 4], Fault> {
        let mut columns = self.of_side;
        if row.len() == 4 {
            // The heading's other words named no columns, so only the order of the sides counts.
            columns = columns.map(|column| columns.iter().filter(|&&c| c < column).count());
        } else if self.count == 4 {
            return Err(Fault::EdgeCount(row.len()));
        } else if row.len() != self.count {
            return Err(Fault::ColumnCount { expected: self.count, found: row.len() });
        }
        Ok(columns.map(|column| row[column]))
    }
}

pub(super) fn is_one_of(word: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling))
}

/// Whether `words` are a title, and not a piece with a slip in it. A misspelt rule is refused,
/// since skipping it would change the puzzle.
pub(super) fn is_title(content: &str, words: &[&str]) -> Result<bool, Fault> {
    let is_rule = match words {
        [_, rule] if is_one_of(rule, &["flat", "none", "rim"]) => true,
        [_] | [_, _] => ["turn", "rotat"].iter().any(|stem| content.to_lowercase().contains(stem)),
        _ => false,
    };
    if is_rule {
        return Err(Fault::BadRule(quote(content)));
    }
    let is_value = |word: &str| word.starts_with('#') || fields::number(word).is_ok();
    let values = words.iter().filter(|word| is_value(word)).count();
    let letters = content.chars().filter(|c| c.is_alphabetic()).count();
    let is_worded = letters >= 3 || !content.contains(|c: char| c.is_ascii_digit());
    Ok(is_worded && (values < 3 || words.len() > 5))
}
