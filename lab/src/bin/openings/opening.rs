//! Enumerates White's first turns after `j10`, up to rotation and reflection.

use gridplay::connect6::{Board, Point, Turn};

const CENTRE: Point = Point::new(9, 9).unwrap();
/// The distance from the centre, in king's moves, within which players usually place their first
/// stones.
pub const NEAR: usize = 3;

/// The board after `j10` and White's first turn, in its canonical orientation.
#[derive(Debug)]
pub struct Opening(Board);

/// Every opening up to symmetry, sorted by the distance from the centre of White's farther stone,
/// and then of the nearer one.
pub fn all() -> Vec<Opening> {
    let start: Board = "j10".parse().expect("a legal game");
    let points: Vec<Point> = start.empty_points().collect();
    let mut openings = Vec::new();
    for (index, &first) in points.iter().enumerate() {
        for &second in &points[index + 1..] {
            let mut board = start.clone();
            board.play(Turn::pair(first, second)).expect("two empty points");
            if board.canonical().0 == board {
                openings.push(Opening(board));
            }
        }
    }
    openings.sort_by_key(|opening| (opening.steps(), steps(opening.near_and_far()[0])));
    openings
}

impl Opening {
    /// The canonical form of `board`, or `None` unless it is a 19x19 game of `j10` and one turn of
    /// White.
    pub fn of(board: &Board) -> Option<Self> {
        let (canonical, _) = board.canonical();
        let [CENTRE, first, second] = *canonical.stones() else { return None };
        let mut opening = Board::default();
        opening.place(CENTRE).ok()?;
        opening.play(Turn::pair(first.min(second), first.max(second))).ok()?;
        (opening == canonical).then_some(Self(opening))
    }

    pub const fn board(&self) -> &Board {
        &self.0
    }

    pub fn white(&self) -> [Point; 2] {
        [self.0.stones()[1], self.0.stones()[2]]
    }

    pub fn name(&self) -> String {
        let [first, second] = self.white();
        format!("{first} {second}")
    }

    /// White's stones, the one nearer to the centre first.
    pub fn near_and_far(&self) -> [Point; 2] {
        let mut stones = self.white();
        stones.sort_by_key(|&stone| steps(stone));
        stones
    }

    /// The distance of White's farther stone from the centre, in king's moves.
    pub fn steps(&self) -> usize {
        steps(self.near_and_far()[1])
    }
}

fn steps(point: Point) -> usize {
    distance(point, CENTRE)
}

/// The Chebyshev distance between two points: the number of king's moves from one to the other.
pub fn distance(a: Point, b: Point) -> usize {
    a.x().abs_diff(b.x()).max(a.y().abs_diff(b.y()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_as_many_as_burnsides_lemma_gives() {
        let openings = all();
        assert_eq!(openings.len(), 8262);
        assert_eq!(openings.iter().take_while(|opening| opening.steps() <= NEAR).count(), 162);
    }
}
