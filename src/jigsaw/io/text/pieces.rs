//! Parses the rows of a piece list into pieces, and builds the puzzle from them and the list's
//! rules.

use super::error::{Fault, ParseError};
use super::fields::{self, is_one_of};
use super::link::{self, Link};
use super::lints;
use super::names::NamedEdges;
use super::preamble::Preamble;
use super::rules::{self, StatedRules};
use super::table::{self, Columns};
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Frame, Piece, Placement, Puzzle, PuzzleBuilder, PuzzleError, Side,
};

/// The labels that mark a spreadsheet's summary row, which is skipped instead of read as a piece.
const TOTALS: [&str; 8] =
    ["total", "total:", "totals", "grand total", "subtotal", "sum", "summe", "average"];

/// The notation of a list's pieces: four edges a row, four-digit TetraVex tiles, or a link of the
/// Eternity II viewer. One list cannot mix notations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Edges,
    TetraVex,
    Link,
}

pub(super) struct PieceReader<'a, 'n> {
    rules: StatedRules<'a>,
    notes: &'n mut Notes,
    /// The pieces read so far. Positive numbers are stored as tabs for now, since only the whole
    /// list shows whether they are colours (they are if no number is negative).
    list: Vec<Piece>,
    form: Form,
    has_heading: bool,
    names: NamedEdges<'a>,
    /// The index and the source line of each TetraVex tile that an `@` marks as pre-placed.
    fixed: Vec<(usize, Span<'a>)>,
    /// The source lines of the first and the last piece, to which warnings about the list refer.
    first_and_last_line: Option<[Span<'a>; 2]>,
}

impl<'a, 'n> PieceReader<'a, 'n> {
    pub(super) fn read(
        preamble: &Preamble<'a>,
        rules: StatedRules<'a>,
        notes: &'n mut Notes,
    ) -> Result<Self, ParseError> {
        let body = preamble.body.ok_or_else(|| Fault::from(PuzzleError::NoPieces).on(None))?;
        let columns = match preamble.heading {
            Some(heading) => Columns::new(heading, body, notes),
            None => Columns::PLAIN,
        };
        let mut pieces = Self {
            rules,
            notes,
            list: Vec::new(),
            form: Form::Edges,
            has_heading: preamble.heading.is_some(),
            names: NamedEdges::default(),
            fixed: Vec::new(),
            first_and_last_line: None,
        };
        pieces.read_body(body, &columns)?;
        match preamble.count {
            Some((count, line)) if count != pieces.list.len() => {
                Err(Fault::LoneNumber(count).on(line))
            }
            _ => Ok(pieces),
        }
    }

    fn read_body(&mut self, body: Span<'a>, columns: &Columns) -> Result<(), ParseError> {
        if let Some(delimiter) = columns.delimiter {
            return table::read_rows(body, delimiter, |row, cells| {
                if row.text.contains('\n') {
                    self.notes.add(row, "a quote that opens here makes several lines one row");
                }
                if self.is_row(row, columns) { self.read_row(row, cells, columns) } else { Ok(()) }
            });
        }
        let is_plain = columns.is_plain() && !self.rules.mates.are_stated();
        body.lines().try_for_each(|line| {
            let read = match fields::plain_piece(line.text).filter(|_| is_plain) {
                Some(edges) => self.add(Piece::typed(edges), Form::Edges, line),
                None if self.is_row(line, columns) => self.read_line(line, columns),
                None => Ok(()),
            };
            read.map_err(|fault| fault.on(line))
        })
    }

    /// Whether `line` should be parsed as a piece, rather than skipped as a rule, a comment or an
    /// empty row. Adds a warning if a skipped comment looks like a piece whose name starts with
    /// `#`.
    fn is_row(&mut self, line: Span<'a>, columns: &Columns) -> bool {
        let Some(comment) = fields::comment(line.text) else {
            return !fields::content(line.text).is_empty() && !rules::is_rule(line);
        };
        if columns.has_hash_names && fields::is_hash_name(line.text) {
            return true;
        }
        if columns.starts_with_name() && fields::is_attached_row(comment) {
            self.notes
                .add(line, "this is passed over as a comment; if it is a piece, quote its name");
        }
        false
    }

    fn read_line(&mut self, line: Span<'a>, columns: &Columns) -> Result<(), Fault> {
        if link::is_link(line.text) {
            return self.read_link(line);
        }
        let content = fields::content(fields::comment(line.text).unwrap_or(line.text));
        let has_names = self.rules.mates.are_stated();
        if let Some((colours, is_fixed)) = fields::tetravex(content).filter(|_| !has_names) {
            self.fixed.extend(is_fixed.then_some((self.list.len(), line)));
            return self.add(Piece::coloured(colours), Form::TetraVex, line);
        }
        if content.starts_with('{') {
            return Err(Fault::Json);
        }
        self.read_row(line, &fields::split(content, has_names), columns)
    }

    fn read_row(&mut self, line: Span<'a>, cells: &[&str], columns: &Columns) -> Result<(), Fault> {
        let label = cells.iter().map(|cell| fields::content(cell)).find(|cell| !cell.is_empty());
        if label.is_some_and(|label| is_one_of(label, &TOTALS)) {
            self.notes.add(line, "this is passed over as a row of totals");
            return Ok(());
        }
        let [top, right, bottom, left] = columns.pick(cells)?.map(|cell| self.edge(cell, line));
        self.add(Piece::new([top?, right?, bottom?, left?]), Form::Edges, line)
    }

    fn edge(&mut self, cell: &str, line: Span<'a>) -> Result<Edge, Fault> {
        let is_flat = || match &self.rules.builder.flat {
            Some(flat) => cell.to_lowercase() == flat.to_lowercase(),
            None => is_one_of(cell, &["0", "flat"]),
        };
        if cell.is_empty() {
            Err(Fault::EmptyField)
        } else if !self.rules.mates.are_stated() {
            fields::edge(cell)
        } else if is_flat() {
            Ok(Edge::FLAT)
        } else {
            self.names.edge(cell, &self.rules.mates, line)
        }
    }

    fn read_link(&mut self, line: Span<'a>) -> Result<(), Fault> {
        if !self.list.is_empty() {
            return Err(Fault::BesideLink);
        }
        let Link { size, pieces, hints, .. } = Link::read(line.text)?;
        self.rules.size.get_or_insert(size);
        pieces.into_iter().try_for_each(|piece| self.add(piece, Form::Link, line))?;
        hints.into_iter().try_for_each(|hint| self.rules.add_hint(hint, line))?;
        let filled = self.list.len();
        let cells = size.area();
        if filled < cells {
            let note = format!("the link has pieces in only {filled} of its {cells} cells");
            self.notes.add(line, note);
        }
        Ok(())
    }

    fn add(&mut self, piece: Piece, form: Form, line: Span<'a>) -> Result<(), Fault> {
        if form != self.form && !self.list.is_empty() {
            let follows_link = self.form == Form::Link;
            return Err(if follows_link { Fault::BesideLink } else { Fault::MixedForms });
        }
        if self.list.len() == Puzzle::MAX_PIECES {
            return Err(PuzzleError::TooManyPieces.into());
        }
        self.form = form;
        self.list.push(piece);
        self.first_and_last_line.get_or_insert([line; 2])[1] = line;
        Ok(())
    }

    /// Builds the puzzle from the parsed pieces. A rule set in `overrides` takes precedence over
    /// the same rule in the text.
    pub(super) fn build(mut self, overrides: PuzzleBuilder) -> Result<Puzzle, ParseError> {
        let mirrors = self.resolve_edges_and_mirrors()?;
        let mut builder = self.merged_rules(overrides);
        builder.mirrors.extend(mirrors);
        if !self.fixed.is_empty() {
            self.hint_fixed_tiles(&builder)?;
        }
        let hints = &self.rules.builder.hints;
        builder.hints.extend(hints);
        let has_free_rim = builder.border.is_some_and(|border| border != Border::Flat);
        let puzzle = builder.build(std::mem::take(&mut self.list)).map_err(|error| {
            let at_fault = hints.iter().position(|&hint| Some(hint) == error.hint());
            Fault::from(error).on(at_fault.map(|hint| self.rules.hint_lines[hint]))
        })?;
        self.run_lints(&puzzle, has_free_rim)?;
        Ok(puzzle)
    }

    /// Merges the rules by precedence: first the caller's `overrides`, then the rules stated in the
    /// text, then the defaults of the notation (TetraVex has no border rule and no rotation).
    fn merged_rules(&self, overrides: PuzzleBuilder) -> PuzzleBuilder {
        let own = &self.rules.builder;
        let is_tetravex = self.form == Form::TetraVex;
        let usual_border = (is_tetravex && own.flat.is_none()).then_some(Border::None);
        let own_frame = own.frame.clone().or(self.rules.size.map(Frame::rectangle));
        PuzzleBuilder {
            frame: overrides.frame.or(own_frame),
            two_sided: overrides.two_sided.or(own.two_sided),
            border: overrides.border.or(own.border).or(usual_border),
            turns: overrides.turns.or(own.turns).or(is_tetravex.then_some(false)),
            ..overrides
        }
    }

    fn run_lints(&mut self, puzzle: &Puzzle, has_free_rim: bool) -> Result<(), ParseError> {
        self.names.note_unmatched(self.notes);
        let has_numbers = self.form == Form::Edges && !self.rules.mates.are_stated();
        let Some(lines) = self.first_and_last_line.filter(|_| has_numbers) else { return Ok(()) };
        lints::check_stray_rows(puzzle, lines, self.has_heading, self.notes)?;
        if self.rules.builder.flat.is_none() && !has_free_rim && puzzle.frame().is_rectangle() {
            lints::note_other_flat(puzzle.pieces(), lines[0], self.notes);
        }
        Ok(())
    }

    /// Runs [`resolve_edges`](Self::resolve_edges), and returns the pairs of an edge and its mirror
    /// image that `mirror` lines state. The pairs are appended to the list as temporary pieces, so
    /// that their numbers are interpreted in the same way as those of the real pieces.
    fn resolve_edges_and_mirrors(&mut self) -> Result<Vec<[Edge; 2]>, ParseError> {
        let pieces = self.list.len();
        for (pair, line) in std::mem::take(&mut self.rules.mirrors) {
            let [edge, image] =
                pair.map(|cell| self.edge(cell, line).map_err(|fault| fault.on(line)));
            let [edge, image] = [edge?, image?];
            self.list.push(Piece::new([edge, image, edge, image]));
        }
        self.resolve_edges().map_err(|fault| fault.on(None))?;
        let pairs = self.list.drain(pieces..);
        Ok(pairs.map(|pair| [pair.edge(Side::Top), pair.edge(Side::Right)]).collect())
    }

    /// Gives the edge numbers their final meaning, now that the whole list is known. Applies a
    /// `flat N` line, which makes N the flat edge. Positive numbers, so far stored as tabs, become
    /// colours unless some number is negative or a `typed` line is present. Named edges need no
    /// such step.
    fn resolve_edges(&mut self) -> Result<(), Fault> {
        if self.rules.mates.are_stated() {
            return Ok(());
        }
        if let Some(flat) = &self.rules.builder.flat {
            renumber_flat(&mut self.list, fields::number(flat)?.into())?;
        }
        let has_blank = |piece: &Piece| piece.edges().map(Edge::kind).contains(&EdgeKind::Inner);
        if self.rules.is_typed != Some(true) && !self.list.iter().any(has_blank) {
            for piece in &mut self.list {
                *piece = Piece::coloured(piece.edges().map(Edge::number));
            }
        }
        Ok(())
    }

    /// Turns each TetraVex tile marked with `@` into a hint (a pre-placed piece). If it is the nth
    /// tile of the list, it is fixed in the nth cell in row-major order. The puzzle is built once
    /// without those hints, to learn the width of the frame.
    fn hint_fixed_tiles(&mut self, builder: &PuzzleBuilder) -> Result<(), ParseError> {
        let plain = builder.clone().build(self.list.iter().copied());
        let width = plain.map_err(|error| Fault::from(error).on(None))?.size().width();
        self.fixed.iter().try_for_each(|&(tile, line)| {
            let hint = Placement::new((tile % width, tile / width), tile, 0);
            self.rules.add_hint(hint, line).map_err(|fault| fault.on(line))
        })
    }
}

/// Applies a `flat N` rule: edges numbered `flat` become flat, and edges numbered 0 become an
/// ordinary colour, numbered one above the highest remaining number.
fn renumber_flat(pieces: &mut [Piece], flat: i64) -> Result<(), Fault> {
    let edges = || pieces.iter().flat_map(|piece| piece.edges());
    if !edges().any(|edge| edge.signed() == flat) {
        return Err(Fault::NoSuchFlat(quote(&flat.to_string())));
    }
    let highest = edges().filter(|edge| edge.signed() != flat).map(Edge::number).max();
    let exchanged = |edge: Edge| match edge.signed() {
        number if number == flat => Edge::FLAT,
        0 => Edge::colour(highest.unwrap_or(0) + 1),
        _ => edge,
    };
    pieces.iter_mut().for_each(|piece| *piece = Piece::new(piece.edges().map(exchanged)));
    Ok(())
}
