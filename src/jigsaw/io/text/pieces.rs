//! The pieces of a list, row by row, and the puzzle that they make with its rules.

use super::doubts;
use super::error::{Fault, ParseError};
use super::fields::{self, is_one_of};
use super::link::{self, Link};
use super::names::Names;
use super::preamble::Preamble;
use super::rules::{self, Rules};
use super::table::{self, Columns};
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Piece, Placement, Puzzle, PuzzleBuilder, PuzzleError, Side,
};

/// How a spreadsheet's rows of totals start.
const TOTALS: [&str; 8] =
    ["total", "total:", "totals", "grand total", "subtotal", "sum", "summe", "average"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Edges,
    TetraVex,
    Link,
}

pub(super) struct Pieces<'a, 'n> {
    rules: Rules<'a>,
    notes: &'n mut Notes,
    /// Positive numbers are tabs here, until the end shows whether they are colours.
    list: Vec<Piece>,
    form: Form,
    names: Names<'a>,
    /// The TetraVex tiles that `@` fixes, and their lines.
    fixed: Vec<(usize, Span<'a>)>,
    /// The lines of the first piece and the last.
    ends: Option<[Span<'a>; 2]>,
}

impl<'a, 'n> Pieces<'a, 'n> {
    pub(super) fn read(
        preamble: &Preamble<'a>,
        rules: Rules<'a>,
        notes: &'n mut Notes,
    ) -> Result<Self, ParseError> {
        let body = preamble.body.ok_or_else(|| Fault::from(PuzzleError::NoPieces).on(None))?;
        let columns = match preamble.heading {
            Some(heading) => Columns::new(heading, body, notes),
            None => Columns::PLAIN,
        };
        let (list, names, fixed) = Default::default();
        let mut pieces = Self { rules, notes, list, form: Form::Edges, names, fixed, ends: None };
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

    /// Whether `line` is to be a piece, and not a rule, a comment or an empty row.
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
        self.rules.builder.size.get_or_insert(size);
        pieces.into_iter().try_for_each(|piece| self.add(piece, Form::Link, line))?;
        hints.into_iter().try_for_each(|hint| self.rules.add_hint(hint, line))?;
        let (filled, cells) = (self.list.len(), size.area());
        if filled < cells {
            self.notes.add(
                line,
                format_args!("the link has pieces in only {filled} of its {cells} cells"),
            );
        }
        Ok(())
    }

    fn add(&mut self, piece: Piece, form: Form, line: Span<'a>) -> Result<(), Fault> {
        if form != self.form && !self.list.is_empty() {
            return Err(if self.form == Form::Link {
                Fault::BesideLink
            } else {
                Fault::MixedForms
            });
        }
        if self.list.len() == Puzzle::MAX_PIECES {
            return Err(PuzzleError::TooManyPieces.into());
        }
        self.form = form;
        self.list.push(piece);
        self.ends.get_or_insert([line; 2])[1] = line;
        Ok(())
    }

    /// The puzzle, with the rules of `overrides` in place of the list's own.
    pub(super) fn build(mut self, overrides: PuzzleBuilder) -> Result<Puzzle, ParseError> {
        let mirrors = self.settle_edges_and_mirrors()?;
        let mut builder = self.rules_under(overrides);
        builder.mirrors.extend(mirrors);
        if !self.fixed.is_empty() {
            self.hint_fixed_tiles(&builder)?;
        }
        let (hints, lines) = (&self.rules.builder.hints, &self.rules.hint_lines);
        builder.hints.extend(hints);
        let has_free_rim = builder.border.is_some_and(|border| border != Border::Flat);
        let puzzle = builder.build(std::mem::take(&mut self.list)).map_err(|error| {
            let at_fault = hints.iter().position(|&hint| Some(hint) == error.hint());
            Fault::from(error).on(at_fault.map(|hint| lines[hint]))
        })?;
        self.note_doubts(&puzzle, has_free_rim);
        Ok(puzzle)
    }

    /// Each rule as `overrides` has it, or else the list, or else the list's form.
    fn rules_under(&self, overrides: PuzzleBuilder) -> PuzzleBuilder {
        let (own, is_tetravex) = (&self.rules.builder, self.form == Form::TetraVex);
        let usual_border = (is_tetravex && own.flat.is_none()).then_some(Border::None);
        let frame = if overrides.size.is_some() { &overrides.frame } else { &own.frame };
        PuzzleBuilder {
            size: overrides.size.or(own.size),
            frame: frame.clone(),
            two_sided: overrides.two_sided.or(own.two_sided),
            border: overrides.border.or(own.border).or(usual_border),
            turns: overrides.turns.or(own.turns).or(is_tetravex.then_some(false)),
            ..overrides
        }
    }

    fn note_doubts(&mut self, puzzle: &Puzzle, has_free_rim: bool) {
        self.names.note_lone(self.notes);
        let has_numbers = self.form == Form::Edges && !self.rules.mates.are_stated();
        let Some(ends) = self.ends.filter(|_| has_numbers) else { return };
        doubts::note_stray_rows(puzzle, ends, self.notes);
        if self.rules.builder.flat.is_none() && !has_free_rim && puzzle.frame().is_rectangle() {
            doubts::note_other_flat(puzzle.pieces(), ends[0], self.notes);
        }
    }

    /// The pairs of the `mirror` lines. They pass for pieces while their numbers are settled.
    fn settle_edges_and_mirrors(&mut self) -> Result<Vec<[Edge; 2]>, ParseError> {
        let pieces = self.list.len();
        for (pair, line) in std::mem::take(&mut self.rules.mirrors) {
            let [edge, image] =
                pair.map(|cell| self.edge(cell, line).map_err(|fault| fault.on(line)));
            let (edge, image) = (edge?, image?);
            self.list.push(Piece::new([edge, image, edge, image]));
        }
        self.settle_edges().map_err(|fault| fault.on(None))?;
        let pairs = self.list.drain(pieces..);
        Ok(pairs.map(|pair| [pair.edge(Side::Top), pair.edge(Side::Right)]).collect())
    }

    /// Makes numbers what the whole list shows them to be: flat, colours, or tabs and blanks.
    fn settle_edges(&mut self) -> Result<(), Fault> {
        if self.rules.mates.are_stated() {
            return Ok(());
        }
        if let Some(flat) = &self.rules.builder.flat {
            exchange_flat(&mut self.list, fields::number(flat)?.into())?;
        }
        let has_blank = |piece: &Piece| piece.edges().map(Edge::kind).contains(&EdgeKind::Inner);
        if self.rules.is_typed != Some(true) && !self.list.iter().any(has_blank) {
            self.list
                .iter_mut()
                .for_each(|piece| *piece = Piece::coloured(piece.edges().map(Edge::number)));
        }
        Ok(())
    }

    /// The nth tile belongs in the nth cell of the frame that `builder` finds for the tiles.
    fn hint_fixed_tiles(&mut self, builder: &PuzzleBuilder) -> Result<(), ParseError> {
        let plain = builder.clone().build(self.list.iter().copied());
        let width = plain.map_err(|error| Fault::from(error).on(None))?.size().width();
        self.fixed.iter().try_for_each(|&(tile, line)| {
            let hint = Placement::new((tile % width, tile / width), tile, 0);
            self.rules.add_hint(hint, line).map_err(|fault| fault.on(line))
        })
    }
}

/// Makes the edges numbered `flat` flat, and 0 a colour above all others.
fn exchange_flat(pieces: &mut [Piece], flat: i64) -> Result<(), Fault> {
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
