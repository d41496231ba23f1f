//! The `serde` forms of an outline, a scan and an assembly.
//!
//! Binary formats such as postcard have no field names, so a reader cannot tell whether the fields
//! added after version 0.1 follow. In those formats, a list that every version stores ends in a
//! marker if they do: a NaN point in an outline, or one surplus cell in an assembly. Version 0.1
//! wrote neither marker.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::jigsaw::measured::{Assembler, Assembly, AssemblyStatus, Outline, Scan, Seam};
use crate::jigsaw::model::{Placement, Puzzle};
use crate::{Cell, Size};

/// A stored struct that has gained a last field since version 0.1. In a binary format that field is
/// present only if a marker in an earlier field announces it.
trait Extended: DeserializeOwned {
    const NAME: &str;
    const FIELDS: &[&str];

    fn from_fields<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error>;

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Self::deserialize(deserializer)
        } else {
            deserializer.deserialize_struct(Self::NAME, Self::FIELDS, BinaryVisitor(PhantomData))
        }
    }
}

struct BinaryVisitor<T>(PhantomData<T>);

impl<'de, T: Extended> Visitor<'de> for BinaryVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", T::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        T::from_fields(&mut fields)
    }
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| Error::custom("a field is missing"))
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outline")]
struct StoredOutline<'a> {
    flat: bool,
    points: Cow<'a, [[f64; 2]]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    colours: Cow<'a, [[u8; 3]]>,
}

fn has_marker(points: &[[f64; 2]]) -> bool {
    points.last().is_some_and(|[x, y]| x.is_nan() && y.is_nan())
}

impl Extended for StoredOutline<'_> {
    const NAME: &'static str = "Outline";
    const FIELDS: &'static [&'static str] = &["flat", "points", "colours"];

    fn from_fields<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        let flat = next(fields)?;
        let points: Cow<'_, [_]> = next(fields)?;
        let colours = if has_marker(&points) { next(fields)? } else { Cow::default() };
        Ok(Self { flat, points, colours })
    }
}

impl Serialize for Outline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut points = Cow::from(self.points());
        if !serializer.is_human_readable() && !self.colours().is_empty() {
            points.to_mut().push([f64::NAN; 2]);
        }
        StoredOutline { flat: self.is_flat(), points, colours: self.colours().into() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_binary = !deserializer.is_human_readable();
        let StoredOutline { flat, mut points, colours } = Extended::read(deserializer)?;
        points.to_mut().pop_if(|&mut last| is_binary && !colours.is_empty() && has_marker(&[last]));
        let outline = Self::checked(flat, points.into()).map_err(D::Error::custom)?;
        Ok(outline.with_colours(colours.iter().copied()))
    }
}

/// The stored form of one piece of a scan: an object whose `sides` are its outlines.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece<S> {
    pub(super) sides: S,
}

impl Serialize for Scan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.outlines().iter().map(|sides| Piece { sides }))
    }
}

impl<'de> Deserialize<'de> for Scan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pieces = Vec::<Piece<_>>::deserialize(deserializer)?;
        Self::new(pieces.into_iter().map(|piece| piece.sides)).map_err(D::Error::custom)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Assembly")]
struct Stored {
    width: usize,
    height: usize,
    pieces: usize,
    cells: Cells,
    joins: Vec<StoredSeam>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    solved: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    uncertain: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extension: Option<Extension>,
}

/// The fields of an assembly that were added after version 0.1, as binary formats store them. Text
/// formats use optional named fields instead.
#[derive(Serialize, Deserialize)]
struct Extension {
    has_rim: bool,
    other_groups: Vec<Group>,
    /// For every join, its [`Seam::lead`]: the margin by which it beats the best alternative match.
    /// The joins of the main group of pieces come first, then those of each other group.
    leads: Vec<Option<f64>>,
}

impl Extended for Stored {
    const NAME: &str = "Assembly";
    const FIELDS: &[&str] = &["width", "height", "pieces", "cells", "joins", "extension"];

    fn from_fields<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        let mut stored = Self {
            width: next(fields)?,
            height: next(fields)?,
            pieces: next(fields)?,
            cells: next(fields)?,
            joins: next(fields)?,
            ..Self::default()
        };
        if stored.cells.len() > stored.width.saturating_mul(stored.height) {
            stored.extension = next(fields)?;
        }
        Ok(stored)
    }
}

/// The cells of a frame in reading order: a piece number and its quarter turns, or `None` for a
/// hole.
type Cells = Vec<Option<(usize, u8)>>;

#[derive(Serialize, Deserialize)]
struct Group {
    width: usize,
    height: usize,
    cells: Cells,
    joins: Vec<StoredSeam>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Seam")]
struct StoredSeam {
    cells: [Cell; 2],
    cost: f64,
    doubtful: bool,
    #[serde(default, deserialize_with = "text_only", skip_serializing_if = "Option::is_none")]
    lead: Option<f64>,
}

fn text_only<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    if deserializer.is_human_readable() { Option::deserialize(deserializer) } else { Ok(None) }
}

impl Serialize for Assembly {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_text = serializer.is_human_readable();
        let Group { width, height, cells, joins } = Group::of(self, is_text);
        let other_groups = self.other_groups().iter().map(|g| Group::of(g, is_text)).collect();
        let mut stored =
            Stored { width, height, pieces: self.pieces(), cells, joins, ..Stored::default() };
        let status = self.status();
        if is_text {
            stored.solved = status == AssemblyStatus::Solved;
            stored.uncertain = status == AssemblyStatus::Uncertain;
            stored.other_groups = other_groups;
        } else {
            let has_rim = status != AssemblyStatus::Incomplete;
            let leads = self.all_joins().map(Seam::lead).collect();
            stored.cells.push(None);
            stored.extension = Some(Extension { has_rim, other_groups, leads });
        }
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Assembly {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::read(deserializer)?.check().map_err(D::Error::custom)
    }
}

impl Stored {
    fn check(mut self) -> Result<Assembly, String> {
        let mut has_rim = self.solved || self.uncertain;
        if let Some(extension) = self.extension.take() {
            self.cells.pop_if(|marker| marker.is_none());
            has_rim = extension.has_rim;
            self.other_groups = extension.other_groups;
            let others = self.other_groups.iter_mut().flat_map(|group| &mut group.joins);
            for (seam, lead) in self.joins.iter_mut().chain(others).zip(extension.leads) {
                seam.lead = lead;
            }
        }
        let Self { width, height, pieces, cells, joins, other_groups, .. } = self;
        if !(1..=Assembler::MAX_PIECES).contains(&pieces) {
            return Err(format!("an assembly has 1 to {} pieces", Assembler::MAX_PIECES));
        }
        let mut is_laid = vec![false; pieces];
        let main = Group { width, height, cells, joins }.check(&mut is_laid)?;
        if has_rim && !main.is_full() {
            return Err("a frame with holes is not solved".into());
        }
        let others = other_groups.into_iter().map(|group| group.check(&mut is_laid));
        Ok(main.with_rim(has_rim).with_other_groups(others.collect::<Result<_, _>>()?))
    }
}

impl Group {
    fn of(block: &Assembly, with_leads: bool) -> Self {
        let laid = |cell| block.get(cell).map(|placement| (placement.piece(), placement.turns()));
        let store = |seam: Seam| StoredSeam {
            cells: seam.cells(),
            cost: seam.cost(),
            doubtful: seam.is_doubtful(),
            lead: seam.lead().filter(|_| with_leads),
        };
        let (width, height) = (block.size().width(), block.size().height());
        let cells = block.size().cells().map(laid).collect();
        Self { width, height, cells, joins: block.joins().map(store).collect() }
    }

    /// Validates this stored group of joined pieces and converts it to an [`Assembly`]. `is_laid`
    /// flags the pieces that earlier groups hold, so that none is used twice; this group's pieces
    /// are added to it.
    fn check(self, is_laid: &mut [bool]) -> Result<Assembly, String> {
        let size = Size::new(self.width, self.height);
        if !(1..=Puzzle::MAX_PIECES).contains(&size.area()) || size.area() != self.cells.len() {
            return Err(format!("{} cells do not make a {size} frame", self.cells.len()));
        }
        let mut block = Assembly::new(size, is_laid.len(), self.placements(size, is_laid)?);
        if !block.joins().map(Seam::cells).eq(self.joins.iter().map(|seam| seam.cells)) {
            return Err("the joins must be those of the cells, in reading order".into());
        }
        for (seam, stored) in block.joins_mut().iter_mut().zip(self.joins) {
            let StoredSeam { cells: [cell, _], cost, doubtful, lead } = stored;
            if !cost.is_finite() || !lead.is_none_or(f64::is_finite) {
                return Err(format!("the cost or lead of a join at {cell} is not finite"));
            }
            seam.cost = cost;
            seam.lead = lead;
            seam.is_doubtful = doubtful;
        }
        Ok(block)
    }

    fn placements(&self, size: Size, is_laid: &mut [bool]) -> Result<Vec<Placement>, String> {
        let filled = size.cells().zip(&self.cells).filter_map(|(cell, &laid)| Some((cell, laid?)));
        let place = |(cell, (piece, turns)): (Cell, (usize, u8))| match is_laid.get_mut(piece) {
            None => Err(format!("there is no piece {piece}")),
            Some(true) => Err(format!("piece {piece} is laid twice")),
            Some(_) if turns > 3 => Err(format!("piece {piece} has {turns} turns; 3 is the most")),
            Some(is_laid) => {
                *is_laid = true;
                Ok(Placement::new(cell, piece, turns))
            }
        };
        filled.map(place).collect()
    }
}
