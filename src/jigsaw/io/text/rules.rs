//! The lines of a piece list that state rules and hints. They may stand anywhere.

use super::error::{Fault, MAX_ROW_BYTES, ParseError};
use super::fields::{self, Fields, is_one_of};
use super::names::Mates;
use crate::Size;
use crate::core::span::Span;
use crate::core::text::{quote, trim};
use crate::jigsaw::model::{
    Border, Frame, Mirrors, Orientation, Placement, Puzzle, PuzzleBuilder, PuzzleError, check_size,
};

/// Each rule's word, and the most values that it takes. A line with more may be a piece, whose
/// name or first edge happens to be that word.
const WORDS: [(&str, usize); 10] = [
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

#[derive(Default)]
pub(super) struct Rules<'a> {
    pub(super) builder: PuzzleBuilder,
    /// The line of each hint in `builder`.
    pub(super) hint_lines: Vec<Span<'a>>,
    size_line: Option<Span<'a>>,
    pub(super) is_typed: Option<bool>,
    pub(super) mates: Mates,
    /// Edges and their mirror images, as they are spelt.
    pub(super) mirrors: Vec<([&'a str; 2], Span<'a>)>,
}

impl<'a> Rules<'a> {
    pub(super) fn read(text: Span<'a>) -> Result<Self, ParseError> {
        let mut rules = Self::default();
        for line in lines_with_letters(text) {
            if line.text.len() > MAX_ROW_BYTES && line.rule("frame").is_none() {
                return Err(Fault::LONG_ROW.on(line));
            }
            match split(line) {
                Some(("size", values)) => {
                    rules.set_size(size(&values).ok_or_else(|| Fault::BadSize.on(line))?, line)?
                }
                Some(("frame", values)) => {
                    let frame: Frame =
                        values.join(" ").parse().map_err(|error| Fault::Frame(error).on(line))?;
                    rules.set_size(frame.size(), line)?;
                    set_once(&mut rules.builder.frame, frame, "frame")
                        .map_err(|fault| fault.on(line))?
                }
                Some((word, values)) => {
                    rules.add(word, &values, line).map_err(|fault| fault.on(line))?
                }
                None => {}
            }
        }
        Ok(rules)
    }

    fn add(&mut self, word: &str, values: &[&'a str], line: Span<'a>) -> Result<(), Fault> {
        let bad_rule = || Fault::BadRule(quote(fields::content(line.text)));
        let builder = &mut self.builder;
        match word {
            "hint" => self.add_hint(hint(values).ok_or(Fault::BadHint)?, line),
            "border" => {
                set_once(&mut builder.border, border(values).ok_or_else(bad_rule)?, "border")
            }
            "no-turns" => {
                set_once(&mut builder.turns, !switch(values).ok_or_else(bad_rule)?, "rule")
            }
            "two-sided" => {
                set_once(&mut builder.two_sided, switch(values).ok_or_else(bad_rule)?, "rule")
            }
            "mirror" if self.mirrors.len() == Mirrors::MAX_PAIRS => {
                Err(PuzzleError::TooManyMirrors.into())
            }
            "mirror" => values
                .try_into()
                .map(|pair| self.mirrors.push((pair, line)))
                .map_err(|_| bad_rule()),
            "typed" => set_once(&mut self.is_typed, switch(values).ok_or_else(bad_rule)?, "rule"),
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

    /// Of two lines that differ, the later is at fault, though it may be read first.
    pub(super) fn set_size(&mut self, size: Size, line: Span<'a>) -> Result<(), ParseError> {
        check_size(size).map_err(|error| Fault::from(error).on(line))?;
        let lines = [self.size_line.replace(line), Some(line)].into_iter().flatten();
        let later = lines.max_by_key(|line| line.before().len());
        set_once(&mut self.builder.size, size, "size").map_err(|fault| fault.on(later))
    }
}

/// The lines that hold an ASCII letter. Blocks of digits and spaces, whose bytes are all below
/// 64, are skipped without being split into lines.
fn lines_with_letters(text: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    const BLOCK: usize = 64;
    let mut rest = text.text;
    std::iter::from_fn(move || {
        let is_plain = |block: &&[u8; BLOCK]| block.iter().fold(0, |bits, byte| bits | byte) < 64;
        let skipped = BLOCK * rest.as_bytes().as_chunks().0.iter().take_while(is_plain).count();
        let letter =
            skipped + rest.as_bytes()[skipped..].iter().position(u8::is_ascii_alphabetic)?;
        let start = rest[..letter].rfind(['\n', '\r']).unwrap_or(0);
        let end = rest[letter..].find(['\n', '\r']).map_or(rest.len(), |length| letter + length);
        let line = trim(&rest[start..end]);
        rest = &rest[end..];
        Some(text.part(line))
    })
}

/// The rule's word and its values, if `line` states a rule.
fn split(line: Span<'_>) -> Option<(&'static str, Fields<'_>)> {
    // Most lines are pieces that start with a number, which this tells at once.
    line.text.bytes().find(u8::is_ascii_alphanumeric).filter(u8::is_ascii_alphabetic)?;
    let content = line.part(fields::content(line.text));
    WORDS.into_iter().find_map(|(word, most)| {
        let values = fields::words(content.rule(word)?.text);
        (values.len() <= most).then_some((word, values))
    })
}

pub(super) fn is_rule(line: Span<'_>) -> bool {
    split(line).is_some()
}

/// Whether a line that is no rule looks like one. To pass it over would change the puzzle.
pub(super) fn is_misspelt(content: Span<'_>) -> bool {
    let has = |stem: &&str| content.text.to_lowercase().contains(stem);
    WORDS.iter().any(|(word, _)| content.rule(word).is_some())
        || match fields::words(content.text)[..] {
            [_, value] if border(&[value]).is_some() => true,
            [_] | [_, _] => ["turn", "rotat", "sided"].iter().any(has),
            _ => false,
        }
}

fn set_once<T: PartialEq>(rule: &mut Option<T>, value: T, name: &'static str) -> Result<(), Fault> {
    if rule.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(Fault::Contradiction(name));
    }
    *rule = Some(value);
    Ok(())
}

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
