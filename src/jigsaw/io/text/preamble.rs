//! The lines above the pieces: titles, the size, and a heading.

use super::error::{Fault, ParseError};
use super::fields::{self, Fields};
use super::heading::{Heading, is_side};
use super::link;
use super::rules::{self, Rules};
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::quote;

/// A text with more titles than this is prose.
const MAX_TITLES: usize = 1000;
const MAX_LINES: usize = 100_000;

#[derive(Default)]
pub(super) struct Preamble<'a> {
    pub(super) heading: Option<Heading<'a>>,
    /// A number that stands alone. Heule's lists start with how many hints they have, and others
    /// with how many pieces.
    pub(super) count: Option<(usize, Span<'a>)>,
    /// The text from the line of the first piece.
    pub(super) body: Option<Span<'a>>,
    titles: Vec<Span<'a>>,
}

impl<'a> Preamble<'a> {
    pub(super) fn read(
        text: Span<'a>,
        rules: &mut Rules<'a>,
        notes: &mut Notes,
    ) -> Result<Self, ParseError> {
        let mut preamble = Self::default();
        for (count, line) in text.lines().filter(|&line| !rules::is_rule(line)).enumerate() {
            if count > MAX_LINES {
                return Err(Fault::Limit(MAX_LINES, "lines above the pieces").on(line));
            } else if let Some(size) = rules::size(&fields::words(fields::content(line.text))) {
                rules.set_size(size, line)?;
            } else if !preamble.take(line, rules).map_err(|fault| fault.on(line))? {
                preamble.check_last_title(line, rules)?;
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

    /// Takes `line` unless the pieces start there.
    fn take(&mut self, line: Span<'a>, rules: &Rules<'a>) -> Result<bool, Fault> {
        if let Some(comment) = fields::comment(line.text) {
            return Ok(self.take_comment(line.part(comment)));
        }
        let content = line.part(fields::content(line.text));
        if content.text.starts_with('{') {
            return Err(Fault::Json);
        }
        if content.text.contains("--") && !content.text.contains(char::is_alphanumeric) {
            // A ruler, as under the heading of a table in Markdown.
            return Ok(true);
        }
        let words = fields::words(content.text);
        if link::is_link(line.text) || fields::tetravex(content.text).is_some() {
            return Ok(false);
        } else if let Some(count) = fields::index(content.text).filter(|_| self.count.is_none()) {
            self.count = Some((count, line)).filter(|_| count != 0);
        } else if holds_piece(&words, rules) {
            return Ok(false);
        } else if let Some(heading) = self.read_heading(line, rules)? {
            self.heading = Some(heading);
        } else if self.is_row(content.text, rules) {
            return Ok(false);
        } else if rules::is_misspelt(content) {
            return Err(Fault::BadRule(quote(content.text)));
        } else if content.text.contains(char::is_alphanumeric) {
            self.titles.push(content);
        }
        Ok(true)
    }

    /// Under a heading, what looks like a comment may be a row whose name starts with `#`.
    fn take_comment(&mut self, comment: Span<'a>) -> bool {
        if !self.has_plain_heading()
            && let Ok(Some(heading)) = Heading::read(comment, true)
        {
            self.heading = Some(heading);
            return true;
        }
        self.heading.is_none() || !fields::is_attached_row(comment.text)
    }

    fn has_plain_heading(&self) -> bool {
        self.heading.is_some_and(|heading| !heading.is_comment)
    }

    fn read_heading(
        &self,
        line: Span<'a>,
        rules: &Rules<'_>,
    ) -> Result<Option<Heading<'a>>, Fault> {
        let heading = Heading::read(with_indent(line), false);
        // Colours such as `r g b w` look like most of a heading.
        if rules.mates.same {
            return Ok(heading.ok().flatten().filter(|_| !self.has_plain_heading()));
        }
        heading
    }

    /// Whether a line without a piece's numbers is a row all the same, of names or with a slip.
    fn is_row(&self, content: &str, rules: &Rules<'_>) -> bool {
        let values = values(content, rules).len();
        let letters = content.chars().filter(|c| c.is_alphabetic()).take(3).count();
        (self.has_plain_heading() && values > 4)
            || (rules.mates.same && values == 4)
            || (letters < 3 && content.contains(|c: char| c.is_ascii_digit()))
    }

    /// A title as wide as a `row` with other columns is a heading that was not understood.
    fn check_last_title(&self, row: Span<'_>, rules: &Rules<'_>) -> Result<(), ParseError> {
        let width = |line: Span<'_>| values(fields::content(line.text), rules).len();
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

fn values<'a>(content: &'a str, rules: &Rules<'_>) -> Fields<'a> {
    fields::split(content, rules.mates.are_stated())
}

/// Whether four edges stand together in `words`, or three in a line too short for a title.
fn holds_piece(words: &[&str], rules: &Rules<'_>) -> bool {
    let is_number = |word: &&str| word.starts_with('#') || fields::edge(word).is_ok();
    let halves = words.iter().filter(|word| rules.mates.has_half(word) && !is_side(word)).count();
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

/// `line` with the tabs before it, which may be the empty cells of a table.
fn with_indent(line: Span<'_>) -> Span<'_> {
    let before = line.before();
    line.part(&before[before.trim_end_matches([' ', '\t']).len()..]).through(line)
}
