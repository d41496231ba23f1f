//! White's first turns that differ by more than symmetry.

use gridplay::connect6::{Board, Point, Turn};

const CENTRE: Point = Point::new(9, 9).unwrap();
/// The steps from the centre within which players place their first stones.
pub const NEAR: usize = 3;

/// The board after `j10` and White's turn.
#[derive(Debug)]
pub struct Opening(Board);

/// Every opening in its canonical form, by the steps of its far stone and then of its near one.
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
    /// The opening of which `board` is an image, if it is a game of `j10` and White's turn.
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

    /// How far White's farther stone is from the centre.
    pub fn steps(&self) -> usize {
        steps(self.near_and_far()[1])
    }
}

fn steps(point: Point) -> usize {
    distance(point, CENTRE)
}

/// In king's moves.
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
