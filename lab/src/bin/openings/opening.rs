//! White's first turns that differ by more than symmetry.

use gridplay::connect6::{Board, Point, Turn};

const CENTRE: usize = 9;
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
    openings.sort_by_key(|opening| (opening.steps(), opening.white().map(steps).into_iter().min()));
    openings
}

impl Opening {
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

    /// How far White's farther stone is from the centre, in king's moves.
    pub fn steps(&self) -> usize {
        let [first, second] = self.white().map(steps);
        first.max(second)
    }
}

fn steps(point: Point) -> usize {
    point.x().abs_diff(CENTRE).max(point.y().abs_diff(CENTRE))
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
