//! Reads a piece list.

use std::str::FromStr;

use super::error::{Fault, ParseError};
use super::fields;
use super::heading::{Columns, is_one_of, is_title};
use crate::Size;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Piece, Placement, Puzzle, PuzzleBuilder, PuzzleError, check_size,
};

impl FromStr for Puzzle {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::builder().parse(text)
    }
}

impl PuzzleBuilder {
    /// The puzzle of a piece list. Rules set here override those in the text, and hints add up.
    ///
    /// ```
    /// use gridplay::jigsaw::{Border, Puzzle};
    ///
    /// let puzzle = Puzzle::builder().border(Border::None).parse("border rim\n0 1 0 1")?;
    /// assert_eq!(puzzle.border(), Border::None);
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a line is not a piece, a hint or a rule, and as for [`build`](Self::build).
    pub fn parse(self, text: &str) -> Result<Puzzle, ParseError> {
        let mut reader = Reader::default();
        for line in Span::whole(text).lines() {
            reader.read(line).map_err(|fault| fault.on(line))?;
        }
        reader.finish(self)
    }
}

#[derive(Default)]
struct Reader<'a> {
    /// Positive numbers are tabs here, until the end shows whether they are colours.
    pieces: Vec<Piece>,
    rules: PuzzleBuilder,
    /// The line of each hint in `rules`.
    hint_lines: Vec<Span<'a>>,
    columns: Option<Columns>,
    /// The first line that was passed over as a title.
    title_line: Option<Span<'a>>,
    is_tetravex: bool,
    is_declared_typed: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: Span<'a>) -> Result<(), Fault> {
        if self.columns.is_none()
            && let Some(edges) = fields::plain_piece(line.text)
        {
            return self.add(Piece::typed(edges), false);
        }
        let content = fields::content(line.text);
        if content.is_empty() {
            return Ok(());
        }
        if content.starts_with('{') {
            return Err(Fault::Json);
        }
        let words = fields::split(content)?;
        if self.read_rule(line, &words)?
            || self.pieces.is_empty() && self.read_heading(line, &words)?
        {
            return Ok(());
        }
        self.read_piece(&words)
    }

    /// Whether the line was a rule or a hint.
    fn read_rule(&mut self, line: Span<'a>, words: &[&str]) -> Result<bool, Fault> {
        let keyword = words[0].trim_start_matches("--").trim_end_matches(':');
        if !keyword.starts_with(char::is_alphabetic) {
            return Ok(false);
        }
        let bad_rule = || Fault::BadRule(quote(fields::content(line.text)));
        match (keyword.to_ascii_lowercase().as_str(), &words[1..]) {
            ("hint", _) if self.hint_lines.len() == Puzzle::MAX_HINTS => {
                return Err(PuzzleError::TooManyHints.into());
            }
            ("hint", values) => {
                self.rules.hints.push(hint(values).ok_or(Fault::BadHint)?);
                self.hint_lines.push(line);
            }
            ("size", values) => self.set_size(size(values).ok_or(Fault::BadSize)?)?,
            ("border", [name]) => {
                let is_named = |border: &Border| is_one_of(name, &[&border.to_string()]);
                let border = Border::ALL.into_iter().find(is_named).ok_or_else(bad_rule)?;
                set_once(&mut self.rules.border, border, "border rule")?;
            }
            ("no-turns", []) => self.rules.turns = Some(false),
            ("typed", []) => self.is_declared_typed = true,
            ("border" | "no-turns", _) => return Err(bad_rule()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the line was one of those that may stand above the pieces.
    fn read_heading(&mut self, line: Span<'a>, words: &[&str]) -> Result<bool, Fault> {
        if words == ["0"] {
            return Ok(true);
        }
        if let Some(size) = size(words) {
            return self.set_size(size).map(|()| true);
        }
        if let Some(columns) = Columns::named(words)? {
            self.columns = Some(columns);
            return Ok(true);
        }
        // Under a heading, words belong to columns such as a piece's name.
        let is_row = self.columns.is_some() && words.len() > 4;
        let is_title = !is_row && is_title(fields::content(line.text), words)?;
        self.title_line = self.title_line.or(is_title.then_some(line));
        Ok(is_title)
    }

    fn read_piece(&mut self, words: &[&str]) -> Result<(), Fault> {
        if let [word] = words {
            if let Some(colours) = fields::tetravex(word) {
                return self.add(Piece::coloured(colours), true);
            }
            fields::number(word)?;
        }
        let [top, right, bottom, left] =
            self.columns.unwrap_or(Columns::PLAIN).pick(words)?.map(fields::edge);
        self.add(Piece::new([top?, right?, bottom?, left?]), false)
    }

    fn add(&mut self, piece: Piece, is_tetravex: bool) -> Result<(), Fault> {
        if is_tetravex != self.is_tetravex && !self.pieces.is_empty() {
            return Err(Fault::MixedForms);
        }
        if self.pieces.len() == Puzzle::MAX_PIECES {
            return Err(PuzzleError::TooManyPieces.into());
        }
        self.is_tetravex = is_tetravex;
        self.pieces.push(piece);
        Ok(())
    }

    fn set_size(&mut self, size: Size) -> Result<(), Fault> {
        check_size(size)?;
        set_once(&mut self.rules.size, size, "size")
    }

    fn finish(mut self, overrides: PuzzleBuilder) -> Result<Puzzle, ParseError> {
        if self.pieces.is_empty() && self.title_line.is_some() {
            return Err(Fault::OnlyWords.on(self.title_line));
        }
        let has_blank = |piece: &Piece| piece.edges().map(Edge::kind).contains(&EdgeKind::Inner);
        if !self.is_declared_typed && !self.pieces.iter().any(has_blank) {
            for piece in &mut self.pieces {
                *piece = Piece::coloured(piece.edges().map(Edge::number));
            }
        }
        let own = self.rules;
        let rules = PuzzleBuilder {
            size: overrides.size.or(own.size),
            border: overrides.border.or(own.border).or(self.is_tetravex.then_some(Border::None)),
            turns: overrides.turns.or(own.turns).or(self.is_tetravex.then_some(false)),
            hints: [overrides.hints, own.hints.clone()].concat(),
        };
        rules.build(self.pieces).map_err(|error| {
            let at_fault = own.hints.iter().position(|&hint| Some(hint) == error.hint());
            Fault::from(error).on(at_fault.map(|hint| self.hint_lines[hint]))
        })
    }
}

fn set_once<T: PartialEq>(rule: &mut Option<T>, value: T, name: &'static str) -> Result<(), Fault> {
    if rule.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(Fault::Contradiction(name));
    }
    *rule = Some(value);
    Ok(())
}

fn index(word: &str) -> Option<usize> {
    fields::number(word).ok()?.try_into().ok()
}

fn hint(values: &[&str]) -> Option<Placement> {
    let [x, y, piece, turns] = <[&str; 4]>::try_from(values).ok()?.map(index);
    Some(Placement::new((x?, y?), piece?, turns.filter(|&turns| turns < 4)? as u8))
}

fn size(values: &[&str]) -> Option<Size> {
    match *values {
        [size] => size.parse().ok(),
        [width, height] | [width, "x" | "X" | "×", height] => format!("{width}x{height}")
            .parse()
            .ok()
            .or_else(|| Some(Size::new(index(width)?, index(height)?))),
        _ => None,
    }
}
