//! Points as two letters, column then row, as SGF and the Cloudict protocol write them.

use crate::connect6::model::point::column_letter;
use crate::connect6::{NotationError, Point, Turn};
use crate::core::text::quote;

impl Turn {
    /// Reads the notation of Cloudict and ConnectMore, in either case: `KKLJ`, or one stone as
    /// `JJ`, `JJJJ` or `JJ@@`.
    ///
    /// ```
    /// use gridplay::connect6::Turn;
    ///
    /// assert_eq!(Turn::from_letters("KKLJ")?, "k11 l10".parse()?);
    /// assert_eq!(Turn::from_letters("jj")?.to_letters(), "JJJJ");
    /// # Ok::<(), gridplay::connect6::NotationError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not two or four letters from A to S.
    pub fn from_letters(text: &str) -> Result<Self, NotationError> {
        let (first, second) = text.split_at_checked(2).unwrap_or((text, ""));
        let second = if matches!(second, "" | "@@") { first } else { second };
        let turn = read_point(first).zip(read_point(second)).map(|(a, b)| Self::pair(a, b));
        turn.ok_or_else(|| NotationError::Letters(quote(text)))
    }

    /// The turn in the notation of Cloudict and ConnectMore: four capitals, such as `KKLJ`. A
    /// single stone is written twice.
    pub fn to_letters(self) -> String {
        self.ends().map(write_point).concat()
    }
}

pub(super) fn read_point(text: &str) -> Option<Point> {
    let index = |letter: u8| usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a'));
    let &[x, y] = text.as_bytes() else { return None };
    Point::new(index(x), index(y))
}

pub(super) fn write_point(point: Point) -> String {
    String::from_iter([point.x(), point.y()].map(column_letter)).to_uppercase()
}
