//! Splits a line of a piece list into values.

use smallvec::SmallVec;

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

/// `line` without its comment or Markdown fence, and without the empty columns at its ends.
pub(super) fn content(line: &str) -> &str {
    let is_comment = |text: &str| !FAILED_CELLS.iter().any(|cell| text.starts_with(cell));
    let code = match line.split_once('#') {
        _ if line.starts_with("```") => "",
        Some((code, rest)) if is_comment(rest) => code,
        _ => line,
    };
    code.trim_matches(|c| is_separator(c) || is_padding(c))
}

/// The values of `content`. A column with separators on both sides must not be empty.
pub(super) fn split(content: &str) -> Result<Fields<'_>, Fault> {
    let mut fields = Fields::new();
    for column in content.split(is_separator) {
        let before = fields.len();
        let words = column.split(is_padding).filter(|word| !word.is_empty());
        fields.extend(words.take(MAX_FIELDS + 1));
        if fields.len() == before {
            return Err(Fault::EmptyField);
        }
        if fields.len() > MAX_FIELDS {
            return Err(Fault::LongLine);
        }
    }
    Ok(fields)
}

/// The common line, read in one pass: four short numbers with a space between them.
pub(super) fn plain_piece(line: &str) -> Option<[i32; 4]> {
    let mut rest = line.as_bytes();
    let mut numbers = [0; 4];
    for (side, number) in numbers.iter_mut().enumerate() {
        if side > 0 {
            rest = rest.strip_prefix(b" ")?;
        }
        let sign = if rest.first() == Some(&b'-') { -1 } else { 1 };
        rest = &rest[usize::from(sign < 0)..];
        let length = rest.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count();
        if length == 0 {
            return None;
        }
        let (digits, after) = rest.split_at(length);
        *number = sign * digits.iter().fold(0, |n, digit| n * 10 + i32::from(digit - b'0'));
        rest = after;
    }
    rest.is_empty().then_some(numbers)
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
        None => number(field).map(Edge::typed),
        Some(Ok(colour @ 0..)) => Ok(Edge::colour(colour.unsigned_abs())),
        Some(_) => Err(Fault::NotANumber(quote(field))),
    }
}

/// The top, right, bottom and left of a TetraVex tile, which is written top, left, right, bottom.
pub(super) fn tetravex(field: &str) -> Option<[u32; 4]> {
    let digits: [u8; 4] = field.as_bytes().try_into().ok()?;
    let [top, left, right, bottom] = digits.map(|digit| char::from(digit).to_digit(10));
    Some([top?, right?, bottom?, left?])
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
                let general: Vec<_> = split(&line).unwrap().into_iter().map(number).collect();
                assert_eq!(general, numbers.map(Ok), "{line}");
                quick += 1;
            }
        }
        assert!(quick > 100);
    }
}
