//! The chess ending of king and rook against king.

use gridplay::{Game, Player, Rules, Score, Status};

const WHITE_KING: usize = 0;
const ROOK: usize = 1;
const BLACK_KING: usize = 2;
/// The rook's four directions come first.
const STEPS: [(i8, i8); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

type Square = (i8, i8);

pub struct RookEnding;

/// A rook that was taken stands under the black king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    squares: [Square; 3],
    to_move: Player,
}

/// King on a1 and rook on h1, against a king on e5.
pub const START: Position = Position { squares: [(0, 0), (7, 0), (4, 4)], to_move: Player::First };

fn ray(from: Square, (dx, dy): (i8, i8)) -> impl Iterator<Item = Square> {
    let squares = (1..).map(move |steps| (from.0 + steps * dx, from.1 + steps * dy));
    squares.take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y))
}

fn king_steps(from: Square) -> impl Iterator<Item = Square> {
    STEPS.into_iter().filter_map(move |step| ray(from, step).next())
}

fn distance(a: Square, b: Square) -> i8 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

impl Position {
    fn rook_attacks(&self, square: Square) -> bool {
        let [king, rook, _] = self.squares;
        let step = ((square.0 - rook.0).signum(), (square.1 - rook.1).signum());
        STEPS[..4].contains(&step)
            && ray(rook, step).find(|&at| at == king || at == square) == Some(square)
    }

    fn escapes(&self) -> impl Iterator<Item = Square> {
        let is_safe =
            |&to: &Square| distance(to, self.squares[WHITE_KING]) > 1 && !self.rook_attacks(to);
        king_steps(self.squares[BLACK_KING]).filter(is_safe)
    }
}

impl Rules for RookEnding {
    type State = Position;
    /// A piece, and where it goes.
    type Move = (u8, Square);

    fn moves(&self, position: &Position, out: &mut Vec<(u8, Square)>) {
        let [king, rook, black] = position.squares;
        if position.to_move == Player::Second {
            out.extend(position.escapes().map(|to| (BLACK_KING as u8, to)));
        } else if rook != black {
            let steps = king_steps(king).filter(|&to| to != rook && distance(to, black) > 1);
            out.extend(steps.map(|to| (WHITE_KING as u8, to)));
            for &step in &STEPS[..4] {
                out.extend(ray(rook, step).take_while(|&to| to != king).map(|to| (ROOK as u8, to)));
            }
        }
    }

    fn apply(&self, position: &mut Position, (piece, to): (u8, Square)) {
        position.squares[usize::from(piece)] = to;
        position.to_move = position.to_move.opponent();
    }
}

impl Game for RookEnding {
    fn status(&self, position: &Position) -> Status {
        let black = position.squares[BLACK_KING];
        match position.to_move {
            Player::First if position.squares[ROOK] == black => Status::Draw,
            Player::Second if position.escapes().next().is_none() => {
                if position.rook_attacks(black) { Status::Won(Player::First) } else { Status::Draw }
            }
            player => Status::Turn(player),
        }
    }
}

/// White wants the black king far from the centre, and near its own.
pub fn judge(position: &Position) -> Score {
    let [king, _, (x, y)] = position.squares;
    let from_centre = (2 * x - 7).abs() + (2 * y - 7).abs();
    Score::new(100 + 5 * i64::from(from_centre) - 4 * i64::from(distance(king, (x, y))))
}
