//! A point of the board and a turn of one or two stones, with their text notation.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::Cell;
use crate::core::text::{quote, trim};

/// The side of the largest board, in points. Smaller boards use its top left corner, so that a
/// [`Point`] has the same coordinates and index on every board.
pub(crate) const SIDE: usize = 19;
pub(crate) const POINTS: usize = SIDE * SIDE;

/// A point of the board, written as a column `a` to `s` and a row from 1: `j10` is the centre of
/// the full board.
///
/// ```
/// use gridplay::connect6::Point;
///
/// let centre: Point = "j10".parse()?;
/// assert_eq!(Point::new(9, 9), Some(centre));
/// assert_eq!(Point::new(19, 0), None);
/// # Ok::<(), gridplay::connect6::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// The point in column `x` and row `y`, both from 0, or `None` if that lies outside the 19x19
    /// board.
    pub const fn new(x: usize, y: usize) -> Option<Self> {
        if x < SIDE && y < SIDE { Some(Self::from_index(y * SIDE + x)) } else { None }
    }

    /// The column, from 0 for `a`.
    pub const fn x(self) -> usize {
        self.index() % SIDE
    }

    /// The row, from 0 for `1`.
    pub const fn y(self) -> usize {
        self.index() / SIDE
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Point> for Cell {
    fn from(point: Point) -> Self {
        Self::new(point.x(), point.y())
    }
}

/// The letter of column `x`.
pub(crate) fn column_letter(x: usize) -> char {
    char::from(b'a' + x as u8)
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", column_letter(self.x()), self.y() + 1))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let read = |text: &str| {
            let (column, row) = text.split_at_checked(1)?;
            let x = column.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
            let row = row.bytes().all(|byte| byte.is_ascii_digit()).then_some(row)?;
            Self::new(x.into(), row.parse::<usize>().ok()?.checked_sub(1)?)
        };
        read(trim(text)).ok_or_else(|| NotationError::Point(quote(text)))
    }
}

/// The one or two stones of a turn, written `k11 l10`. Equality and hashing ignore the order of the
/// two stones.
///
/// ```
/// use gridplay::connect6::Turn;
///
/// let turn: Turn = "k11 l10".parse()?;
/// assert_eq!(turn.points().len(), 2);
/// assert_eq!(turn, "L10K11".parse()?);
/// # Ok::<(), gridplay::connect6::NotationError>(())
/// ```
#[derive(Clone, Copy, Eq)]
pub struct Turn([Point; 2]);

impl Turn {
    /// A turn of one stone: Black's opening stone, a stone that wins at once, or the second stone
    /// of a turn whose first is already placed.
    pub const fn single(point: Point) -> Self {
        Self([point; 2])
    }

    /// A turn of two stones. Giving the same point twice makes a turn of one stone.
    pub const fn pair(first: Point, second: Point) -> Self {
        Self([first, second])
    }

    /// The stones, in the order of play.
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.0[..1 + usize::from(self.0[0] != self.0[1])]
    }

    /// The turn's first and last stone. For a turn of one stone, both are that stone.
    #[inline]
    pub(crate) const fn ends(self) -> [Point; 2] {
        self.0
    }

    #[inline]
    pub(crate) fn contains(self, point: Point) -> bool {
        (self.0[0] == point) | (self.0[1] == point)
    }

    /// Packs the turn into 18 bits, as the 9-bit indices of its two points with the lower one
    /// first, so that the order of the stones does not matter.
    #[inline]
    pub(crate) fn code(self) -> u32 {
        let [a, b] = self.0.map(|point| u32::from(point.0));
        a.min(b) << 9 | a.max(b)
    }

    /// The inverse of [`code`](Self::code).
    #[inline]
    pub(crate) const fn from_code(code: u32) -> Self {
        Self([Point((code >> 9 & 511) as u16), Point((code & 511) as u16)])
    }
}

impl PartialEq for Turn {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code()
    }
}

impl Hash for Turn {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code().hash(state);
    }
}

impl From<Point> for Turn {
    fn from(point: Point) -> Self {
        Self::single(point)
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.points() {
            [first, second] => f.pad(&format!("{first} {second}")),
            _ => self.0[0].fmt(f),
        }
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}

impl FromStr for Turn {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let text = trim(text);
        let letters = text.match_indices(|c: char| c.is_ascii_alphabetic());
        match letters.map(|(at, _)| at).take(3).collect::<Vec<_>>()[..] {
            [0] => Ok(Self::single(text.parse()?)),
            [0, second] => {
                let first = trim(&text[..second]).trim_end_matches([',', ';', '+']).parse()?;
                let turn = Self::pair(first, text[second..].parse()?);
                if turn.points().len() == 2 { Ok(turn) } else { Err(NotationError::Twice(first)) }
            }
            _ => Err(NotationError::Turn(quote(text))),
        }
    }
}

#[cfg(feature = "serde")]
crate::core::text::serde_as_text!(Point);

#[cfg(feature = "serde")]
impl serde::Serialize for Turn {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.points().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Turn {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::<Point>::deserialize(deserializer)?[..] {
            [point] => Ok(Self::single(point)),
            [first, second] if first != second => Ok(Self::pair(first, second)),
            _ => Err(serde::de::Error::custom("a turn is one point, or two different ones")),
        }
    }
}

/// Text that is not a [`Point`] or a [`Turn`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The quoted text is not a point.
    #[error("{0} is not a point; write a column from a to s and a row from 1 to 19, as in j10")]
    Point(String),
    /// The quoted text is not one or two points.
    #[error("{0} is not a turn; write one or two points, as in k11 l10")]
    Turn(String),
    /// A turn names one point twice.
    #[error("the turn names {0} twice")]
    Twice(Point),
    /// The quoted text is not a turn in the notation of [`Turn::from_letters`].
    #[error("{0} is not a turn; write two or four letters from A to S")]
    Letters(String),
}
