//! Parses the lines above the first piece: titles, the size, a count, and a table's heading.

use super::error::{Fault, ParseError};
use super::fields;
use super::heading::{Heading, is_side};
use super::link;
use super::names::Mates;
use super::rules::{self, StatedRules};
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::quote;

/// The maximum number of title lines above the pieces, a round number. A text with more is taken
/// for prose and rejected.
const MAX_TITLES: usize = 1000;
/// The maximum number of lines above the pieces, comments included but not rules. The limit, a
/// round number, bounds the time spent on a text that is not a piece list.
const MAX_LINES: usize = 100_000;

#[derive(Default)]
pub(super) struct Preamble<'a> {
    pub(super) heading: Option<Heading<'a>>,
    /// The piece count that the text states as a number on a line of its own, and that line. A lone
    /// 0 is not taken as a count: the piece lists published by Heule start with their number of
    /// hints, which may be 0.
    pub(super) count: Option<(usize, Span<'a>)>,
    /// The rest of the text, from the line of the first piece; `None` if no piece was found.
    pub(super) body: Option<Span<'a>>,
    titles: Vec<Span<'a>>,
}

impl<'a> Preamble<'a> {
    pub(super) fn read(
        text: Span<'a>,
        rules: &mut StatedRules<'a>,
        notes: &mut Notes,
    ) -> Result<Self, ParseError> {
        let mut preamble = Self::default();
        for (count, line) in text.lines().filter(|&line| !rules::is_rule(line)).enumerate() {
            if count > MAX_LINES {
                return Err(Fault::Limit(MAX_LINES, "lines above the pieces").on(line));
            } else if let Some(size) = rules::size(&fields::words(fields::content(line.text))) {
                rules.set_size(size, line)?;
            } else if !preamble.consume(line, &rules.mates).map_err(|fault| fault.on(line))? {
                preamble.check_last_title(line, &rules.mates)?;
                preamble.body = Some(with_indent(line).through(text));
                break;
            }
            if preamble.titles.len() > MAX_TITLES {
                break;
            }
        }
        if let (None, Some(&title)) = (preamble.body, preamble.titles.first()) {
            return Err(Fault::OnlyWords.on(title));
        }
        preamble.titles.iter().for_each(|&title| note_title(title, notes));
        Ok(preamble)
    }

    /// Consumes `line` as part of the preamble and returns `true`, or returns `false` if `line` is
    /// the first row of pieces.
    fn consume(&mut self, line: Span<'a>, mates: &Mates) -> Result<bool, Fault> {
        if let Some(comment) = fields::comment(line.text) {
            return Ok(self.consume_comment(line.part(comment)));
        }
        let content = line.part(fields::content(line.text));
        if content.text.starts_with('{') {
            return Err(Fault::Json);
        }
        if content.text.contains("--") && !content.text.contains(char::is_alphanumeric) {
            // The line is a horizontal rule, such as the one under the heading of a Markdown table.
            return Ok(true);
        }
        let words = fields::words(content.text);
        if link::is_link(line.text) || fields::tetravex(content.text).is_some() {
            return Ok(false);
        } else if let Some(count) = fields::index(content.text).filter(|_| self.count.is_none()) {
            self.count = Some((count, line)).filter(|_| count != 0);
        } else if holds_piece(&words, mates) {
            return Ok(false);
        } else if let Some(heading) = self.read_heading(line, mates)? {
            self.heading = Some(heading);
        } else if self.is_row(content.text, mates) {
            return Ok(false);
        } else if rules::is_misspelt(content) {
            return Err(Fault::BadRule(quote(content.text)));
        } else if content.text.contains(char::is_alphanumeric) {
            self.titles.push(content);
        }
        Ok(true)
    }

    /// Consumes a comment line, which may hold the table's column names, and returns `true`.
    /// Returns `false` if column names came before and the line looks like a piece whose name
    /// starts with `#`.
    fn consume_comment(&mut self, comment: Span<'a>) -> bool {
        if !self.has_real_heading()
            && let Ok(Some(heading)) = Heading::read(comment, true)
        {
            self.heading = Some(heading);
            return true;
        }
        self.heading.is_none() || !fields::is_attached_row(comment.text)
    }

    /// Whether a line of column names has been found outside a comment.
    fn has_real_heading(&self) -> bool {
        self.heading.is_some_and(|heading| !heading.is_comment)
    }

    fn read_heading(&self, line: Span<'a>, mates: &Mates) -> Result<Option<Heading<'a>>, Fault> {
        let heading = Heading::read(with_indent(line), false);
        // The rule `mates same` allows colours by name. A piece such as `r g b w` can then look
        // like column names (right, bottom, west) with one side missing. So under that rule, an
        // invalid or second line of column names is not an error.
        if mates.same {
            return Ok(heading.ok().flatten().filter(|_| !self.has_real_heading()));
        }
        heading
    }

    /// Whether a line that [`holds_piece`] rejected is still the first piece rather than a title.
    /// There are three such cases. The line has over four values and follows column names. Or it
    /// has four values, and the rule `mates same` allows colours by name. Or it has a digit and
    /// under three letters, which suggests a piece with a typo.
    fn is_row(&self, content: &str, mates: &Mates) -> bool {
        let values = count_values(content, mates);
        let letters = content.chars().filter(|c| c.is_alphabetic()).take(3).count();
        (self.has_real_heading() && values > 4)
            || (mates.same && values == 4)
            || (letters < 3 && content.contains(|c: char| c.is_ascii_digit()))
    }

    /// Fails if the last line that was skipped as a title seems to hold unrecognised column names.
    /// It does if no heading was found, `row` (the first piece) has more than four columns, and the
    /// title has equally many.
    fn check_last_title(&self, row: Span<'_>, mates: &Mates) -> Result<(), ParseError> {
        let width = |line: Span<'_>| count_values(fields::content(line.text), mates);
        match self.titles.last() {
            Some(&title)
                if self.heading.is_none() && width(row) > 4 && width(title) == width(row) =>
            {
                Err(Fault::BadHeading.on(title))
            }
            _ => Ok(()),
        }
    }
}

fn count_values(content: &str, mates: &Mates) -> usize {
    fields::split(content, mates.are_stated()).len()
}

/// Whether a line's `words` look like a piece rather than a title: four consecutive numbers, at
/// least three edges among at most five words, or at least four edges of which one is named. A word
/// that starts with `#`, such as a spreadsheet's `#N/A`, counts as a number.
fn holds_piece(words: &[&str], mates: &Mates) -> bool {
    let is_number = |word: &&str| word.starts_with('#') || fields::edge(word).is_ok();
    let halves = words.iter().filter(|word| mates.has_half(word) && !is_side(word)).count();
    let edges = halves + words.iter().copied().filter(is_number).count();
    words.windows(4).any(|run| run.iter().all(is_number))
        || (edges >= 3 && words.len() <= 5)
        || (edges >= 4 && halves > 0)
}

fn note_title(title: Span<'_>, notes: &mut Notes) {
    let advice = match fields::words(title.text).len() {
        4 => "; if it is a heading, name the columns top, right, bottom and left",
        _ => "",
    };
    notes.add(title, format_args!("{} is passed over as a title{advice}", quote(title.text)));
}

/// Extends the trimmed `line` back over its leading spaces and tabs, since leading tabs may be the
/// empty cells of a table.
fn with_indent(line: Span<'_>) -> Span<'_> {
    let before = line.before();
    line.part(&before[before.trim_end_matches([' ', '\t']).len()..]).through(line)
}
