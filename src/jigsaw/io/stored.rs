//! The `serde` forms of the jigsaw model. Deserialising applies the same checks as the
//! constructors.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Cell;
use crate::jigsaw::model::{
    Board, Change, Edge, EdgeKind, Frame, Layout, Orientation, Placement, Puzzle,
};

crate::core::text::serde_as_text!(Puzzle);
crate::core::text::serde_as_text!(Frame);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Edge")]
struct StoredEdge {
    kind: EdgeKind,
    number: u32,
}

impl Serialize for Edge {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredEdge { kind: self.kind(), number: self.number() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Edge {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredEdge { kind, number } = Deserialize::deserialize(deserializer)?;
        if (kind == EdgeKind::Flat) != (number == 0) {
            return Err(D::Error::custom("the flat edge has number 0, and no other edge has"));
        }
        Ok(Self::numbered(kind, number))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Placement")]
struct StoredPlacement {
    cell: Cell,
    piece: usize,
    turns: u8,
}

/// Encodes a placement's orientation in one number: its quarter turns, plus 4 if the piece is
/// flipped. A separate field for the flip would break old data in formats without field names, such
/// as postcard.
fn stored_turns(placement: Placement) -> u8 {
    placement.turns() + 4 * u8::from(placement.is_turned_over())
}

impl StoredPlacement {
    /// Decodes the placement. Its `turns` field is the quarter turns, plus 4 if the piece is
    /// flipped. Fails if that field exceeds `most`.
    fn decode<E: Error>(self, most: u8) -> Result<Placement, E> {
        let Self { cell, piece, turns } = self;
        if turns <= most {
            Ok(Placement::oriented(cell, piece, Orientation::new(turns, turns >= 4)))
        } else {
            Err(E::custom(format_args!("piece {piece} has {turns} turns, and the most is {most}")))
        }
    }
}

impl Serialize for Placement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredPlacement { cell: self.cell(), piece: self.piece(), turns: stored_turns(*self) }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Placement {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredPlacement::deserialize(deserializer)?.decode(7)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Layout")]
struct StoredLayout {
    puzzle: Puzzle,
    /// For each cell in row-major order, its piece number and its orientation as encoded by
    /// [`stored_turns`]; `None` if the cell is empty.
    cells: Vec<Option<(usize, u8)>>,
}

impl Serialize for Layout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored =
            |cell| self.get(cell).map(|placement| (placement.piece(), stored_turns(placement)));
        let cells = self.size().cells().map(stored).collect();
        StoredLayout { puzzle: self.puzzle().clone(), cells }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Layout {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredLayout { puzzle, cells } = Deserialize::deserialize(deserializer)?;
        if cells.len() != puzzle.size().area() {
            let message = format!("{} cells are not a {} frame", cells.len(), puzzle.size());
            return Err(D::Error::custom(message));
        }
        let mut layout = Self::new(&puzzle);
        let most = if puzzle.is_two_sided() { 7 } else { 3 };
        for (cell, stored) in puzzle.size().cells().zip(cells) {
            let stored = stored.map(|(piece, turns)| StoredPlacement { cell, piece, turns });
            let placement = stored.map(|stored| stored.decode(most)).transpose()?;
            match (layout.get(cell), placement) {
                (None, Some(placement)) => layout.place(placement).map_err(D::Error::custom)?,
                (hint, placement) if hint == placement => {}
                _ => return Err(D::Error::custom(format_args!("the hint at {cell} is not kept"))),
            }
        }
        Ok(layout)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board")]
struct StoredBoard {
    puzzle: Puzzle,
    /// The pieces that the player has placed. The puzzle's own hints are left out.
    placements: Vec<Placement>,
    history: Vec<Change>,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let puzzle = self.puzzle().clone();
        let placements = self.placements().filter(|laid| !puzzle.is_hinted(laid.cell())).collect();
        StoredBoard { puzzle, placements, history: self.history.clone() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredBoard { puzzle, placements, history } = Deserialize::deserialize(deserializer)?;
        let mut board = Self::new(&puzzle);
        board.exchange(&[], &placements).map_err(D::Error::custom)?;
        // Validate the history by undoing every move on a copy, since `undo` itself checks nothing.
        let mut earlier = board.clone();
        for (index, change) in history.iter().enumerate().rev() {
            earlier.exchange(&change.laid, &change.lifted).map_err(|error| {
                D::Error::custom(format_args!("move {} cannot be undone: {error}", index + 1))
            })?;
        }
        Ok(Self { history, ..board })
    }
}
