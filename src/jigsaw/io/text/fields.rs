//! The tokeniser of piece lists: strips comments, splits a line into values, and parses numbers.

use smallvec::{SmallVec, smallvec};

use super::error::{Fault, MAX_FIELDS};
use crate::core::text::{is_blank, quote};
use crate::jigsaw::model::Edge;

pub(super) type Fields<'a> = SmallVec<[&'a str; 8]>;

/// A spreadsheet's error values, such as `#N/A`, without their `#`. They must not be taken for the
/// start of a comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["N/A", "VALUE!", "REF!", "DIV/0!", "NAME?", "NUM!", "NULL!"];

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '|')
}

/// Whether `c` is white space, or a quote or bracket that spreadsheets and programs put around
/// values.
fn is_padding(c: char) -> bool {
    is_blank(c) || matches!(c, '"' | '\'' | '[' | ']' | '(' | ')')
}

pub(super) fn is_one_of(word: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling))
}

/// The byte offset of the `#` or `//` that starts a comment in `line`. A `#` in a piece's name or
/// in a spreadsheet's error value starts none, and neither does the `//` of a URL.
pub(super) fn comment_start(line: &str) -> Option<usize> {
    let is_comment = |&at: &usize| {
        let before = &line[..at];
        let after = &line[at + 1..];
        // A `#` can be part of a name, as in the rows `Sky #1,0,1,-2,0` and `"#a",0,1,-2,0`, or in
        // the heading `Piece #,top,…`.
        let is_attached = after
            .starts_with(|c: char| c.is_ascii_digit() || is_separator(c) || "\t\"".contains(c))
            || (before.ends_with('"') && !after.starts_with(' '));
        let is_in_name =
            at > 0 && is_attached && words(before).len() < 4 && words(after).len() >= 4;
        !is_in_name && !SPREADSHEET_ERRORS.iter().any(|cell| after.starts_with(cell))
    };
    let hash = line.match_indices('#').map(|(at, _)| at).take(8).find(is_comment);
    let slashes = line.find("//").filter(|&at| !line[..at].ends_with(':'));
    hash.into_iter().chain(slashes).min()
}

/// The text after the `#` or `//`, if the whole of `line` is a comment.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.strip_prefix('#').or(line.strip_prefix("//")).filter(|_| comment_start(line) == Some(0))
}

/// Whether `comment`, the text after a comment marker, looks like a table row: a name that follows
/// the marker with no space, and then at least four numbers.
pub(super) fn is_attached_row(comment: &str) -> bool {
    let is_number = |word: &&str| number(word).is_ok();
    comment.starts_with(char::is_alphanumeric)
        && words(comment)[1..].iter().copied().filter(is_number).count() >= 4
}

/// Whether `line` could be a table row whose piece has a name such as `#1`, rather than a comment.
pub(super) fn is_hash_name(line: &str) -> bool {
    let row = line.strip_prefix('#');
    row.is_some_and(|row| row.starts_with(|c: char| c.is_ascii_digit()) && is_attached_row(row))
}

/// Strips a line or a table cell of its comment, and of separators, quotes, brackets and white
/// space at both ends. A Markdown code fence becomes empty.
pub(super) fn content(line: &str) -> &str {
    let end = if line.starts_with("```") { Some(0) } else { comment_start(line) };
    line[..end.unwrap_or(line.len())].trim_matches(|c| is_separator(c) || is_padding(c))
}

/// Splits `content` at separators, white space, quotes and brackets, and drops empty words. It
/// returns at most `MAX_FIELDS + 1` words, which is enough for the caller to see that the limit is
/// exceeded.
pub(super) fn words(content: &str) -> Fields<'_> {
    let words = content.split(|c| is_separator(c) || is_padding(c));
    words.filter(|word| !word.is_empty()).take(MAX_FIELDS + 1).collect()
}

/// Splits `content` into values, keeping an empty string for each empty column. If edges are names
/// (`has_names`) and the line has tab characters or other separators, a name may contain spaces.
pub(super) fn split(content: &str, has_names: bool) -> Fields<'_> {
    let separates_names = |c| is_separator(c) || c == '\t';
    if has_names && content.contains(separates_names) {
        let names = content.split(separates_names).map(|name| name.trim_matches(is_padding));
        return names.take(MAX_FIELDS + 1).collect();
    }
    let columns = content.split(is_separator).map(words);
    let values = columns.flat_map(|words| if words.is_empty() { smallvec![""] } else { words });
    values.take(MAX_FIELDS + 1).collect()
}

/// The fast path for the most common line: four integers of at most nine digits, separated by
/// single spaces. Returns `None` for any other line, which the general tokeniser then handles.
pub(super) fn plain_piece(line: &str) -> Option<[i32; 4]> {
    let mut numbers = [0; 4];
    let mut side = 0;
    let mut sign = 1;
    let mut value = 0;
    let mut digits = 0;
    for byte in line.bytes() {
        match byte {
            b'0'..=b'9' if digits < 9 => {
                value = 10 * value + i32::from(byte - b'0');
                digits += 1;
            }
            b'-' if digits == 0 && sign == 1 => sign = -1,
            b' ' if digits > 0 && side < 3 => {
                numbers[side] = sign * value;
                side += 1;
                sign = 1;
                value = 0;
                digits = 0;
            }
            _ => return None,
        }
    }
    numbers[3] = sign * value;
    (side == 3 && digits > 0).then_some(numbers)
}

/// Parses an integer. It also accepts a Unicode minus or en dash as the sign, a spreadsheet's `.0`
/// or `.00`, and NumPy's scientific notation.
pub(super) fn number(field: &str) -> Result<i32, Fault> {
    let (sign, unsigned) = match field.strip_prefix(['-', '−', '–']) {
        Some(rest) => (-1, rest),
        None => (1, field.strip_prefix('+').unwrap_or(field)),
    };
    let expanded = without_exponent(unsigned);
    // `.000` is not accepted, since the point in `1.000` may be a thousands separator.
    let without_point = unsigned.strip_suffix(".0").or(unsigned.strip_suffix(".00"));
    let digits = expanded.as_deref().or(without_point).unwrap_or(unsigned);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Fault::NotANumber(quote(field)));
    }
    let value = digits.parse::<i64>().ok().and_then(|value| i32::try_from(sign * value).ok());
    value.ok_or_else(|| Fault::OutOfRange(quote(field)))
}

/// Parses a non-negative integer, in any notation that [`number`] accepts.
pub(super) fn index(field: &str) -> Option<usize> {
    number(field).ok()?.try_into().ok()
}

/// Expands an integer in scientific notation to plain digits, such as `1.20e+01` to `12`. Returns
/// `None` for a fraction, and if the mantissa does not spell out every digit, since the value may
/// then have been rounded.
fn without_exponent(number: &str) -> Option<String> {
    let (mantissa, exponent) = number.split_once(['e', 'E'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (shifted, rest) = fraction.split_at_checked(exponent.strip_prefix('+')?.parse().ok()?)?;
    rest.bytes().all(|digit| digit == b'0').then(|| [whole, shifted].concat())
}

/// Parses a numeric edge: `n` is a tab, `-n` a blank, 0 flat, and `=n` a colour. The caller
/// converts tabs to colours later if the whole list has no blanks.
pub(super) fn edge(field: &str) -> Result<Edge, Fault> {
    match field.strip_prefix('=').map(number) {
        None if field.starts_with(char::is_alphabetic) => Err(Fault::Name(quote(field))),
        None => number(field).map(Edge::typed),
        Some(Ok(colour @ 0..)) => Ok(Edge::colour(colour.unsigned_abs())),
        Some(_) => Err(Fault::NotANumber(quote(field))),
    }
}

/// Parses a TetraVex tile, which is four digits in the order top, left, right, bottom. Returns the
/// colours clockwise from the top, and whether a trailing `@` marks the tile as pre-placed.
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
