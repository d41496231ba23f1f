//! Splits a line of a piece list into values.

use smallvec::{SmallVec, smallvec};

use super::error::{Fault, MAX_FIELDS};
use crate::core::text::{is_blank, quote};
use crate::jigsaw::model::Edge;

pub(super) type Fields<'a> = SmallVec<[&'a str; 8]>;

/// What a spreadsheet writes after `#` in a cell without a value.
const FAILED_CELLS: [&str; 7] = ["N/A", "VALUE!", "REF!", "DIV/0!", "NAME?", "NUM!", "NULL!"];

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '|')
}

/// White space, and what spreadsheets and programs put round values.
fn is_padding(c: char) -> bool {
    is_blank(c) || matches!(c, '"' | '\'' | '[' | ']' | '(' | ')')
}

pub(super) fn is_one_of(word: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling))
}

/// Where the comment of `line` starts, at `#` or `//`.
fn comment_start(line: &str) -> Option<usize> {
    let is_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        // As in the rows `Sky #1,0,1,-2,0` and `"#a",0,1,-2,0`, or the heading `Piece #,top,…`.
        let is_attached = after
            .starts_with(|c: char| c.is_ascii_digit() || is_separator(c) || "\t\"".contains(c))
            || (before.ends_with('"') && !after.starts_with(' '));
        let is_in_name =
            at > 0 && is_attached && words(before).len() < 4 && words(after).len() >= 4;
        !is_in_name && !FAILED_CELLS.iter().any(|cell| after.starts_with(cell))
    };
    let hash = line.match_indices('#').map(|(at, _)| at).take(8).find(is_comment);
    let slashes = line.find("//").filter(|&at| !line[..at].ends_with(':'));
    hash.into_iter().chain(slashes).min()
}

pub(super) fn has_comment(text: &str) -> bool {
    comment_start(text).is_some()
}

/// What follows the mark, if all of `line` is a comment.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.strip_prefix('#').or(line.strip_prefix("//")).filter(|_| comment_start(line) == Some(0))
}

/// Whether the text right after a comment's mark is a name and a piece.
pub(super) fn is_attached_row(comment: &str) -> bool {
    let (words, is_number) = (words(comment), |word: &&str| number(word).is_ok());
    comment.starts_with(char::is_alphanumeric)
        && words[1..].iter().copied().filter(is_number).count() >= 4
}

/// Whether `line` could be a row with a name such as `#1`.
pub(super) fn is_hash_name(line: &str) -> bool {
    let row = line.strip_prefix('#');
    row.is_some_and(|row| row.starts_with(|c: char| c.is_ascii_digit()) && is_attached_row(row))
}

/// A line or a cell without its comment or Markdown fence, its padding, and empty columns at its ends.
pub(super) fn content(line: &str) -> &str {
    let end = if line.starts_with("```") { Some(0) } else { comment_start(line) };
    line[..end.unwrap_or(line.len())].trim_matches(|c| is_separator(c) || is_padding(c))
}

/// The words of `content`, up to one more than the limit.
pub(super) fn words(content: &str) -> Fields<'_> {
    let words = content.split(|c| is_separator(c) || is_padding(c));
    words.filter(|word| !word.is_empty()).take(MAX_FIELDS + 1).collect()
}

/// The values of `content`, with an empty one for each empty column. Names may hold spaces where
/// something else parts them.
pub(super) fn split(content: &str, has_names: bool) -> Fields<'_> {
    let parts_names = |c| is_separator(c) || c == '\t';
    if has_names && content.contains(parts_names) {
        let names = content.split(parts_names).map(|name| name.trim_matches(is_padding));
        return names.take(MAX_FIELDS + 1).collect();
    }
    let columns = content.split(is_separator).map(words);
    let values = columns.flat_map(|words| if words.is_empty() { smallvec![""] } else { words });
    values.take(MAX_FIELDS + 1).collect()
}

/// The common line, read in one pass: four short numbers with a space between them.
pub(super) fn plain_piece(line: &str) -> Option<[i32; 4]> {
    let (mut numbers, mut side) = ([0; 4], 0);
    let (mut sign, mut value, mut digits) = (1, 0, 0);
    for byte in line.bytes() {
        match byte {
            b'0'..=b'9' if digits < 9 => {
                (value, digits) = (10 * value + i32::from(byte - b'0'), digits + 1)
            }
            b'-' if digits == 0 && sign == 1 => sign = -1,
            b' ' if digits > 0 && side < 3 => {
                numbers[side] = sign * value;
                (side, sign, value, digits) = (side + 1, 1, 0, 0);
            }
            _ => return None,
        }
    }
    numbers[3] = sign * value;
    (side == 3 && digits > 0).then_some(numbers)
}

/// A whole number, perhaps with a typeset minus, a spreadsheet's `.0` or NumPy's exponent.
pub(super) fn number(field: &str) -> Result<i32, Fault> {
    let (sign, unsigned) = match field.strip_prefix(['-', '−', '–']) {
        Some(rest) => (-1, rest),
        None => (1, field.strip_prefix('+').unwrap_or(field)),
    };
    let expanded = without_exponent(unsigned);
    // Three zeros could be a thousand.
    let without_point = unsigned.strip_suffix(".0").or(unsigned.strip_suffix(".00"));
    let digits = expanded.as_deref().or(without_point).unwrap_or(unsigned);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Fault::NotANumber(quote(field)));
    }
    let value = digits.parse::<i64>().ok().and_then(|value| i32::try_from(sign * value).ok());
    value.ok_or_else(|| Fault::OutOfRange(quote(field)))
}

/// A whole number from 0.
pub(super) fn index(field: &str) -> Option<usize> {
    number(field).ok()?.try_into().ok()
}

/// The digits of a whole number such as `1.20e+01`. `None` if they are not all spelt out, since
/// they may then have been rounded.
fn without_exponent(number: &str) -> Option<String> {
    let (mantissa, exponent) = number.split_once(['e', 'E'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (shifted, rest) = fraction.split_at_checked(exponent.strip_prefix('+')?.parse().ok()?)?;
    rest.bytes().all(|digit| digit == b'0').then(|| [whole, shifted].concat())
}

/// An edge as it would be among typed ones, where a colour is marked with `=`.
pub(super) fn edge(field: &str) -> Result<Edge, Fault> {
    match field.strip_prefix('=').map(number) {
        None if field.starts_with(char::is_alphabetic) => Err(Fault::Name(quote(field))),
        None => number(field).map(Edge::typed),
        Some(Ok(colour @ 0..)) => Ok(Edge::colour(colour.unsigned_abs())),
        Some(_) => Err(Fault::NotANumber(quote(field))),
    }
}

/// The top, right, bottom and left of a TetraVex tile, which is written top, left, right, bottom,
/// and whether an `@` fixes it.
pub(super) fn tetravex(content: &str) -> Option<([u32; 4], bool)> {
    let fixed = content.strip_suffix('@').map(self::content);
    let digits: [u8; 4] = fixed.unwrap_or(content).as_bytes().try_into().ok()?;
    let [top, left, right, bottom] = digits.map(|digit| char::from(digit).to_digit(10));
    Some(([top?, right?, bottom?, left?], fixed.is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    #[test]
    fn the_quick_reader_agrees_with_the_general_one() {
        let words = ["0", "7", "-12", "999999999", "1234567890", "-", "", "3x", "007", "-0"];
        let mut random = Random::new(1);
        let mut quick = 0;
        for _ in 0..5000 {
            let count = 3 + random.below(3);
            let line: Vec<_> = (0..count).map(|_| words[random.below(words.len())]).collect();
            let line = line.join(" ");
            if let Some(numbers) = plain_piece(&line) {
                let general: Vec<_> = split(&line, false).into_iter().map(number).collect();
                assert_eq!(general, numbers.map(Ok), "{line}");
                quick += 1;
            }
        }
        assert!(quick > 100);
    }
}
