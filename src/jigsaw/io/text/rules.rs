//! Parses the lines of a piece list that state rules and hints. Such lines may stand anywhere in
//! the text, so they are read in a pass of their own.

use super::error::{Fault, MAX_ROW_BYTES, ParseError};
use super::fields::{self, Fields, is_one_of};
use super::names::Mates;
use crate::Size;
use crate::core::span::Span;
use crate::core::text::{quote, trim};
use crate::jigsaw::model::{
    Border, Frame, Mirrors, Orientation, Placement, Puzzle, PuzzleBuilder, PuzzleError, check_size,
};

/// Each rule's keyword, and the maximum number of values after it. A line with more values is not
/// taken for a rule, since it may be a piece whose name or first edge equals the keyword.
const KEYWORDS: [(&str, usize); 10] = [
    ("hint", usize::MAX),
    ("size", 3),
    ("border", 2),
    ("no-turns", 2),
    ("two-sided", 2),
    ("frame", 2),
    ("mirror", 2),
    ("typed", 2),
    ("flat", 2),
    ("mates", 2),
];

/// The rules and hints that the text of a piece list states.
#[derive(Default)]
pub(super) struct StatedRules<'a> {
    pub(super) builder: PuzzleBuilder,
    /// The source line of each hint in `builder`, for error messages.
    pub(super) hint_lines: Vec<Span<'a>>,
    /// The width and height of the puzzle, if the text states them. They are kept apart from
    /// `builder`, which has a frame only if a `frame` rule gives its shape.
    pub(super) size: Option<Size>,
    size_line: Option<Span<'a>>,
    /// The value of the `typed` rule. It makes positive edge numbers mean tabs rather than colours,
    /// even if the list has no negative number (a blank).
    pub(super) is_typed: Option<bool>,
    pub(super) mates: Mates,
    /// For each `mirror` line, the edge and the mirror image that it names, and the line itself.
    /// The edges stay text until the pieces are read, since their meaning depends on the whole
    /// list.
    pub(super) mirrors: Vec<([&'a str; 2], Span<'a>)>,
}

impl<'a> StatedRules<'a> {
    pub(super) fn read(text: Span<'a>) -> Result<Self, ParseError> {
        let mut rules = Self::default();
        for line in lines_with_letters(text) {
            if line.text.len() > MAX_ROW_BYTES && line.rule("frame").is_none() {
                return Err(Fault::LONG_ROW.on(line));
            }
            let Some((keyword, values)) = split(line) else { continue };
            let on_line = |fault: Fault| fault.on(line);
            match keyword {
                "size" => {
                    rules.set_size(size(&values).ok_or_else(|| Fault::BadSize.on(line))?, line)?
                }
                "frame" => {
                    let frame: Frame =
                        values.join(" ").parse().map_err(Fault::Frame).map_err(on_line)?;
                    rules.set_size(frame.size(), line)?;
                    set_once(&mut rules.builder.frame, frame, "frame").map_err(on_line)?;
                }
                _ => rules.add(keyword, &values, line).map_err(on_line)?,
            }
        }
        Ok(rules)
    }

    fn add(&mut self, word: &str, values: &[&'a str], line: Span<'a>) -> Result<(), Fault> {
        let bad_rule = || Fault::BadRule(quote(fields::content(line.text)));
        let is_on = || switch(values).ok_or_else(bad_rule);
        let builder = &mut self.builder;
        match word {
            "hint" => self.add_hint(hint(values).ok_or(Fault::BadHint)?, line),
            "border" => {
                set_once(&mut builder.border, border(values).ok_or_else(bad_rule)?, "border")
            }
            "no-turns" => set_once(&mut builder.turns, !is_on()?, "rule"),
            "two-sided" => set_once(&mut builder.two_sided, is_on()?, "rule"),
            "mirror" if self.mirrors.len() == Mirrors::MAX_PAIRS => {
                Err(PuzzleError::TooManyMirrors.into())
            }
            "mirror" => values
                .try_into()
                .map(|pair| self.mirrors.push((pair, line)))
                .map_err(|_| bad_rule()),
            "typed" => set_once(&mut self.is_typed, is_on()?, "rule"),
            "flat" if values.len() == 1 => {
                set_once(&mut builder.flat, values[0].into(), "flat edge")
            }
            "mates" => self.mates.add(values).ok_or_else(bad_rule),
            _ => Err(bad_rule()),
        }
    }

    pub(super) fn add_hint(&mut self, hint: Placement, line: Span<'a>) -> Result<(), Fault> {
        if self.hint_lines.len() == Puzzle::MAX_HINTS {
            return Err(PuzzleError::TooManyHints.into());
        }
        self.builder.hints.push(hint);
        self.hint_lines.push(line);
        Ok(())
    }

    /// Records the `size` that `line` states. If two lines state different sizes, the error names
    /// the one that is later in the text, even if that one was parsed first.
    pub(super) fn set_size(&mut self, size: Size, line: Span<'a>) -> Result<(), ParseError> {
        check_size(size).map_err(|error| Fault::from(error).on(line))?;
        let lines = [self.size_line.replace(line), Some(line)].into_iter().flatten();
        let later = lines.max_by_key(|line| line.before().len());
        set_once(&mut self.size, size, "size").map_err(|fault| fault.on(later))
    }
}

/// The lines that contain an ASCII letter, which are the only ones that can state a rule. For
/// speed, blocks whose bytes are all below 64 (digits, signs and white space, but no letter) are
/// skipped without being split into lines.
fn lines_with_letters(text: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    const BLOCK: usize = 64;
    let mut rest = text.text;
    std::iter::from_fn(move || {
        let has_no_letter =
            |block: &&[u8; BLOCK]| block.iter().fold(0, |bits, byte| bits | byte) < 64;
        let skipped =
            BLOCK * rest.as_bytes().as_chunks().0.iter().take_while(has_no_letter).count();
        let letter =
            skipped + rest.as_bytes()[skipped..].iter().position(u8::is_ascii_alphabetic)?;
        let start = rest[..letter].rfind(['\n', '\r']).unwrap_or(0);
        let end = rest[letter..].find(['\n', '\r']).map_or(rest.len(), |length| letter + length);
        let line = trim(&rest[start..end]);
        rest = &rest[end..];
        Some(text.part(line))
    })
}

/// Splits `line` into a rule's keyword and its values; `None` if the line states no rule.
fn split(line: Span<'_>) -> Option<(&'static str, Fields<'_>)> {
    // Fast rejection: most lines are pieces, whose first letter or digit is a digit.
    line.text.bytes().find(u8::is_ascii_alphanumeric).filter(u8::is_ascii_alphabetic)?;
    let content = line.part(fields::content(line.text));
    KEYWORDS.into_iter().find_map(|(word, most)| {
        let values = fields::words(content.rule(word)?.text);
        (values.len() <= most).then_some((word, values))
    })
}

pub(super) fn is_rule(line: Span<'_>) -> bool {
    split(line).is_some()
}

/// Whether a line that did not parse as a rule looks like a misspelt rule. Such a line is an error,
/// since skipping it as a title would silently change the puzzle.
pub(super) fn is_misspelt(content: Span<'_>) -> bool {
    let has = |stem: &&str| content.text.to_lowercase().contains(stem);
    KEYWORDS.iter().any(|(word, _)| content.rule(word).is_some())
        || match fields::words(content.text)[..] {
            [_, value] if border(&[value]).is_some() => true,
            [_] | [_, _] => ["turn", "rotat", "sided"].iter().any(has),
            _ => false,
        }
}

/// Sets `rule` to `value`, or fails if an earlier line gave the rule a different value.
fn set_once<T: PartialEq>(rule: &mut Option<T>, value: T, name: &'static str) -> Result<(), Fault> {
    if rule.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(Fault::Contradiction(name));
    }
    *rule = Some(value);
    Ok(())
}

/// Parses the optional `true`, `yes`, `false` or `no` after a keyword. No value means `true`.
fn switch(values: &[&str]) -> Option<bool> {
    match values {
        [] => Some(true),
        [value] if is_one_of(value, &["true", "yes"]) => Some(true),
        [value] if is_one_of(value, &["false", "no"]) => Some(false),
        _ => None,
    }
}

fn border(values: &[&str]) -> Option<Border> {
    let [name] = values else { return None };
    name.parse().ok()
}

fn hint(values: &[&str]) -> Option<Placement> {
    let (values, over) = values.split_first_chunk::<4>()?;
    let [x, y, piece, turns] = values.map(fields::index);
    let is_over = matches!(over, [] | ["0"] | ["1"]).then_some(over == ["1"])?;
    let orientation = Orientation::new(turns.filter(|&turns| turns < 4)? as u8, is_over);
    Some(Placement::oriented((x?, y?).into(), piece?, orientation))
}

pub(super) fn size(values: &[&str]) -> Option<Size> {
    match *values {
        [size] => size.parse().ok(),
        [width, height] | [width, "x" | "X" | "×", height] => format!("{width}x{height}")
            .parse()
            .ok()
            .or_else(|| Some(Size::new(fields::index(width)?, fields::index(height)?))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    #[test]
    fn skipping_blocks_misses_no_line_with_a_letter() {
        let parts = [
            "12 -3 4 5\n".repeat(9),
            "0 ".repeat(40),
            "é[".into(),
            "a".into(),
            "\r".into(),
            "\n".into(),
        ];
        let mut random = Random::new(1);
        for _ in 0..500 {
            let text: String = (0..12).map(|_| &*parts[random.below(parts.len())]).collect();
            let plain =
                Span::whole(&text).lines().map(|line| line.text).filter(|line| line.contains('a'));
            assert!(
                lines_with_letters(Span::whole(&text)).map(|line| line.text).eq(plain),
                "{text:?}"
            );
        }
    }
}
