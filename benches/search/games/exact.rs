//! The exact solver and retrograde analysis, beside programs that are written for one game.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use gridplay::search;
use gridplay::{Game, Player, Rules, Score, Status};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::othello::{Board, Othello, PASS};
use crate::connect_four::{ALL_CELLS, BOTTOM_ROW, ConnectFour, Rack, completing_cells};
use crate::morris::{self, Men, Morris};
use crate::race::Race;

const CELLS: i32 = 42;
const RACK_DISCS: usize = 16;
const EMPTY_CELLS: usize = 14;
const OTHELLO_START: &str = "---------------------------OX------XO--------------------------- X";

/// Middle games in which neither side can win within seven moves.
static RACKS: LazyLock<Vec<Rack>> = LazyLock::new(|| {
    let is_open = |rack: &Rack| {
        let outcome = search::alpha_beta(&ConnectFour, rack, |_: &Rack| Score::ZERO, 7);
        outcome.solved().is_some_and(|analysis| !analysis.is_exact())
    };
    let racks =
        (0..).filter_map(|seed| random_play(&ConnectFour, Rack::EMPTY, RACK_DISCS, seed, |_| true));
    racks.filter(is_open).take(40).collect()
});

static BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let start = OTHELLO_START.parse().expect("a board");
    let play = |seed| random_play(&Othello, start, 60 - EMPTY_CELLS, seed, |mv| mv != PASS);
    (0..).filter_map(play).take(10).collect()
});

/// The answers are checksums of the values, which the entrants must agree on.
pub fn races() -> [Race; 3] {
    [
        Race::new("solve, 40 Connect Four middle games", 1836, || {
            checksum(RACKS.iter().map(|rack| {
                let score = search::solve(&ConnectFour, rack).solved().expect("a value").score();
                let points =
                    score.moves_to_end().map_or(0, |moves| CELLS + 1 - (RACK_DISCS + moves) as i32);
                (if score.is_loss() { -points } else { points }).into()
            }))
        })
        .against("for this game alone", || {
            let mut solver = FourSolver { table: vec![(0, 0, 0); 1 << FourSolver::INDEX_BITS] };
            checksum(RACKS.iter().map(|rack| solver.solve(rack).into()))
        }),
        Race::new("solve, 10 Othello endgames of 14 empty cells", 712, || margins(&Othello))
            .against("gridplay without hooks", || margins(&Unaided))
            .against("plain negamax", || {
                checksum(BOARDS.iter().map(|board| negamax(board, -64, 64, &mut Vec::new())))
            }),
        Race::new("retrograde, three men's morris", 1209, || {
            let table = search::retrograde(&Morris, &morris::EMPTY).solved().expect("a table");
            let is_draw = |men: &&Men| table.score(men, Player::First) == Some(Score::ZERO);
            table.states().filter(is_draw).count() as u64
        })
        .against("plain sweeps", morris_draws),
    ]
}

fn checksum(values: impl Iterator<Item = i64>) -> u64 {
    values.zip(1..).map(|(value, weight)| value * weight).sum::<i64>().unsigned_abs()
}

/// The state after so many random moves, unless the game ends or a move is not `allowed`.
fn random_play<G: Game>(
    game: &G,
    mut state: G::State,
    moves: usize,
    seed: u64,
    allowed: impl Fn(G::Move) -> bool,
) -> Option<G::State> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..moves {
        let mut legal = Vec::new();
        game.moves(&state, &mut legal);
        let mv = legal[(random.next_u32() as usize).checked_rem(legal.len())?];
        game.apply(&mut state, Some(mv).filter(|&mv| allowed(mv))?);
    }
    (!game.status(&state).is_over()).then_some(state)
}

/// The usual design for Connect Four: bitboards, only moves that do not lose at once, ordered by
/// their threats, null windows, and a table of both bounds. A win is worth the cells that are empty
/// before its last move.
struct FourSolver {
    /// A key, a lower bound and an upper bound.
    table: Vec<(u64, i8, i8)>,
}

impl FourSolver {
    const INDEX_BITS: u32 = 20;

    fn solve(&mut self, rack: &Rack) -> i32 {
        let own = rack.discs[rack.to_move.index()];
        let other = rack.discs[rack.to_move.opponent().index()];
        let empty = CELLS - (own | other).count_ones() as i32;
        let (mut lower, mut upper) = (-empty, empty);
        while lower < upper {
            // Wide wins and losses are near, and so are cheap to rule out.
            let target = match (lower + upper + 1) >> 1 {
                middle @ 1.. => middle.max(upper / 2),
                middle => middle.min(lower / 2).max(lower + 1),
            };
            match self.search(own, other, empty, target) {
                bound if bound >= target => lower = bound,
                bound => upper = bound,
            }
        }
        lower
    }

    /// A lower bound of `target` or more, or else an upper bound. `own` cannot win at once.
    fn search(&mut self, own: u64, other: u64, empty: i32, target: i32) -> i32 {
        let filled = own | other;
        let playable = (filled + BOTTOM_ROW) & ALL_CELLS;
        let losing = completing_cells(other) & ALL_CELLS & !filled;
        let sensible = match (playable & losing).is_power_of_two() {
            true => playable & losing,
            false if playable & losing == 0 => playable,
            false => 0,
        } & !(losing >> 1);
        if sensible == 0 {
            return 1 - empty;
        } else if empty <= 2 {
            return 0;
        }
        let key = filled + BOTTOM_ROW + own;
        let slot = (key.wrapping_mul(0x2545_f491_4f6c_dd1d) >> (64 - Self::INDEX_BITS)) as usize;
        let (lower, upper) = match self.table[slot] {
            (found, lower, upper) if found == key => (lower.into(), upper.into()),
            _ => (3 - empty, empty - 2),
        };
        if lower >= target || upper < target {
            return if lower >= target { lower } else { upper };
        }
        let mut moves = [(0, 0); 7];
        let mut count = 0;
        for column in [3, 2, 4, 1, 5, 0, 6] {
            if let disc @ 1.. = sensible & 0x3f << (7 * column) {
                let threats = completing_cells(own | disc) & ALL_CELLS & !filled;
                moves[count] = (threats.count_ones(), disc);
                count += 1;
            }
        }
        moves[..count].sort_by_key(|&(threats, _)| Reverse(threats));
        let mut best = -CELLS;
        for &(_, disc) in &moves[..count] {
            best = best.max(-self.search(other, own | disc, empty - 1, 1 - target));
            if best >= target {
                break;
            }
        }
        let (lower, upper) = if best >= target { (best, upper) } else { (lower, best) };
        self.table[slot] = (key, lower as i8, upper as i8);
        best
    }
}

fn margins(game: &impl Game<State = Board>) -> u64 {
    let margin = |board| search::solve(game, board).solved().expect("a value").score().margin();
    checksum(BOARDS.iter().map(margin).map(Option::unwrap_or_default))
}

/// Othello with neither bounds nor an order of moves.
struct Unaided;

impl Rules for Unaided {
    type State = Board;
    type Move = u8;

    fn moves(&self, board: &Board, out: &mut Vec<u8>) {
        Othello.moves(board, out);
    }

    fn apply(&self, board: &mut Board, cell: u8) {
        Othello.apply(board, cell);
    }
}

impl Game for Unaided {
    fn status(&self, board: &Board) -> Status {
        Othello.status(board)
    }

    fn margin(&self, board: &Board) -> Option<u32> {
        Othello.margin(board)
    }
}

/// Recursive alpha-beta on the example's rules. `moves` is one stack for all plies.
fn negamax(board: &Board, mut alpha: i64, beta: i64, moves: &mut Vec<u8>) -> i64 {
    let first = moves.len();
    Othello.moves(board, moves);
    if moves.len() == first {
        let Status::Won(winner) = Othello.status(board) else { return 0 };
        let margin = Othello.margin(board).map_or(0, i64::from);
        return if winner == board.to_move { margin } else { -margin };
    }
    for at in first..moves.len() {
        let mut next = *board;
        Othello.apply(&mut next, moves[at]);
        alpha = alpha.max(-negamax(&next, -beta, -alpha, moves));
        if alpha >= beta {
            break;
        }
    }
    moves.truncate(first);
    alpha
}

/// Lists the states, and sweeps over them until no more winners are found. It finds no distances.
fn morris_draws() -> u64 {
    let mut states = vec![morris::EMPTY];
    let mut ids = HashMap::from([(morris::EMPTY, 0)]);
    let mut children: Vec<Vec<usize>> = Vec::new();
    while let Some(&men) = states.get(children.len()) {
        let mut moves = Vec::new();
        Morris.moves(&men, &mut moves);
        let id_after = |mv| {
            let mut next = men;
            Morris.apply(&mut next, mv);
            *ids.entry(next).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            })
        };
        children.push(moves.into_iter().map(id_after).collect());
    }
    let mut results: Vec<_> = states.iter().map(|men| Morris.status(men)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (id, children) in children.iter().enumerate().rev() {
            let Status::Turn(player) = results[id] else { continue };
            let (win, loss) = (Status::Won(player), Status::Won(player.opponent()));
            if children.iter().any(|&child| results[child] == win) {
                results[id] = win;
            } else if children.iter().all(|&child| results[child] == loss) {
                results[id] = loss;
            }
            has_changed |= results[id].is_over();
        }
    }
    results.iter().filter(|result| !result.is_over()).count() as u64
}
