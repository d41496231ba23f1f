//! Three men's morris: place three men each on a 3x3 board, then slide them, to get three in a row.

use gridplay::{Game, Player, Rules, Score, Status};

const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
/// The points that a man can slide to from each point.
const LINKS: [u16; 9] = [0o32, 0o25, 0o62, 0o121, 0o757, 0o424, 0o230, 0o520, 0o260];
const CENTRE: u16 = 0o20;

pub struct Morris;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Men {
    men: [u16; 2],
    to_move: Player,
}

/// The first man may not take the centre, which would win by force.
pub const EMPTY: Men = Men { men: [0; 2], to_move: Player::First };

impl Men {
    /// Each move is the bits that it toggles.
    fn moves(self) -> impl Iterator<Item = u16> {
        let own = self.men[self.to_move.index()];
        let taken = if self == EMPTY { CENTRE } else { self.men[0] | self.men[1] };
        let free = (0..9).filter(move |to| taken >> to & 1 == 0);
        free.flat_map(move |to| {
            let sliders =
                (0..9).map(|from| 1 << from).filter(move |from| own & LINKS[to] & from != 0);
            let is_placing = own.count_ones() < 3;
            let froms =
                is_placing.then_some(0).into_iter().chain(sliders.filter(move |_| !is_placing));
            froms.map(move |from| from | 1 << to)
        })
    }

    fn has_lost(self) -> bool {
        LINES.contains(&self.men[self.to_move.opponent().index()])
    }
}

impl Rules for Morris {
    type State = Men;
    type Move = u16;

    fn moves(&self, men: &Men, out: &mut Vec<u16>) {
        if !men.has_lost() {
            out.extend(men.moves());
        }
    }

    fn apply(&self, men: &mut Men, toggled: u16) {
        men.men[men.to_move.index()] ^= toggled;
        men.to_move = men.to_move.opponent();
    }
}

impl Game for Morris {
    fn status(&self, men: &Men) -> Status {
        if men.has_lost() || men.moves().next().is_none() {
            Status::Won(men.to_move.opponent())
        } else {
            Status::Turn(men.to_move)
        }
    }
}

/// Counts the lines in which a player has two men and the other none.
pub fn judge(men: &Men) -> Score {
    let pairs = |own: u16, other: u16| {
        LINES.iter().filter(|&line| (own & line).count_ones() == 2 && other & line == 0).count()
            as i64
    };
    Score::new(pairs(men.men[0], men.men[1]) - pairs(men.men[1], men.men[0]))
}
