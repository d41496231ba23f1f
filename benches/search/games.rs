//! `alpha_beta` and MCTS beside `minimax`.

mod exact;
#[allow(dead_code)]
#[path = "../../examples/othello/game.rs"]
mod othello;

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use gridplay::search::{self, AlphaBeta, Mcts};
use gridplay::{Game, Limits, Player, Rules, Score, Status};
use minimax::{
    IterativeOptions, IterativeSearch, MCTSOptions, MonteCarloTreeSearch, Strategy, Winner,
};

use crate::connect_four::{self, ConnectFour, Rack};
use crate::hex::{Board, Hex};
use crate::morris::{self, Morris};
use crate::race::Race;
use crate::rook::{self, RookEnding};

/// The columns played before each search of Connect Four.
const OPENINGS: [&[u8]; 4] = [&[], &[3, 3, 2, 4], &[0, 6, 1, 3, 3], &[3, 2, 3, 3, 4, 5, 2, 4]];
const MATCH_GAMES: u64 = 200;
const TIME_PER_MOVE: Duration = Duration::from_millis(2);

type Report = (&'static str, fn() -> String);

pub const REPORTS: [Report; 3] = [
    ("nodes, three men's morris to depth 24", || {
        nodes::<Morris>(&morris::EMPTY, morris::judge, 24)
    }),
    ("nodes, king and rook to depth 12", || nodes::<RookEnding>(&rook::START, rook::judge, 12)),
    ("match, 7x7 Hex", hex_match),
];

pub fn races() -> impl Iterator<Item = Race> {
    [connect_four(8), connect_four(14), playouts(1000), playouts(100_000)]
        .into_iter()
        .chain(exact::races())
}

/// Rules without data, for `minimax`, which takes a game as a type. Players must alternate.
trait Fixed: Game + 'static {
    const RULES: &Self;
}

impl Fixed for ConnectFour {
    const RULES: &Self = &Self;
}

impl Fixed for Hex {
    const RULES: &Self = &Self;
}

impl Fixed for Morris {
    const RULES: &Self = &Self;
}

impl Fixed for RookEnding {
    const RULES: &Self = &Self;
}

thread_local! {
    static PEER_NODES: Cell<u64> = const { Cell::new(0) };
}

/// With `COUNTS`, it counts the moves applied in `PEER_NODES`.
struct Peer<G, const COUNTS: bool = false>(PhantomData<G>);

impl<G: Fixed, const COUNTS: bool> minimax::Game for Peer<G, COUNTS> {
    type S = G::State;
    type M = G::Move;

    #[inline]
    fn generate_moves(state: &G::State, moves: &mut Vec<G::Move>) -> Option<Winner> {
        G::RULES.moves(state, moves);
        if moves.is_empty() { Self::get_winner(state) } else { None }
    }

    #[inline]
    fn apply(state: &mut G::State, mv: G::Move) -> Option<G::State> {
        if COUNTS {
            PEER_NODES.set(PEER_NODES.get() + 1);
        }
        let mut next = state.clone();
        G::RULES.apply(&mut next, mv);
        Some(next)
    }

    #[inline]
    fn get_winner(state: &G::State) -> Option<Winner> {
        match G::RULES.status(state) {
            Status::Turn(_) => None,
            Status::Won(_) => Some(Winner::PlayerJustMoved),
            Status::Draw => Some(Winner::Draw),
        }
    }

    #[inline]
    fn zobrist_hash(state: &G::State) -> u64 {
        G::RULES.key(state)
    }
}

/// A scorer `F` that judges for the side to move.
struct Judge<P, F>(F, PhantomData<P>);

impl<P: minimax::Game, F: Fn(&P::S) -> Score> minimax::Evaluator for Judge<P, F> {
    type G = P;

    #[inline]
    fn evaluate(&self, state: &P::S) -> minimax::Evaluation {
        self.0(state).points().unwrap_or(0) as minimax::Evaluation
    }
}

fn peer_search<P: minimax::Game<S: Clone, M: Eq>>(
    state: &P::S,
    judge: impl Fn(&P::S) -> Score,
    depth: u8,
    options: IterativeOptions,
) -> Option<P::M> {
    let mut peer = IterativeSearch::new(Judge::<P, _>(judge, PhantomData), options);
    peer.set_max_depth(depth);
    peer.choose_move(state)
}

fn large_table() -> IterativeOptions {
    IterativeOptions::new().with_table_byte_size(16 << 20)
}

/// The answer is the number of openings for which a move was found.
fn connect_four(depth: u8) -> Race {
    let racks = OPENINGS.map(|columns| {
        let mut rack = Rack::EMPTY;
        columns.iter().for_each(|&column| ConnectFour.apply(&mut rack, column));
        rack
    });
    let search = AlphaBeta::new().depth(depth.into());
    let ours = move |rack: &Rack| search.solve(&ConnectFour, rack, connect_four::judge).solved();
    let peer = |options| {
        let judge = |rack: &Rack| connect_four::judge(rack).for_player(rack.to_move);
        let choose =
            move |rack: &Rack| peer_search::<Peer<ConnectFour>>(rack, judge, depth, options);
        move || racks.iter().filter_map(choose).count() as u64
    };
    let name = format!("alpha_beta, Connect Four to depth {depth}");
    Race::new(name, 4, move || racks.iter().filter_map(&ours).count() as u64)
        .against("minimax", peer(IterativeOptions::new()))
        .against("minimax, 16 MiB table", peer(large_table()))
}

/// The peer shuffles its first moves, so its figure is a mean.
fn nodes<G: Fixed>(start: &G::State, judge: fn(&G::State) -> Score, depth: u8) -> String {
    const RUNS: u64 = 5;
    let analysis = search::alpha_beta(G::RULES, start, judge, depth.into()).solved();
    let ours = analysis
        .filter(|found| found.depth() == usize::from(depth))
        .expect("the full depth")
        .nodes();
    let for_mover = |state: &G::State| {
        judge(state).for_player(G::RULES.status(state).to_move().unwrap_or(Player::First))
    };
    PEER_NODES.set(0);
    for _ in 0..RUNS {
        peer_search::<Peer<G, true>>(start, for_mover, depth, large_table());
    }
    let theirs = PEER_NODES.get() / RUNS;
    format!("{ours} against minimax's {theirs}, {:.2} times as many", ours as f64 / theirs as f64)
}

fn peer_mcts() -> MonteCarloTreeSearch<Peer<Hex>> {
    MonteCarloTreeSearch::new(MCTSOptions::default().with_num_threads(1))
}

fn playouts(count: u32) -> Race {
    let search = Mcts::new().playouts(count.into());
    let ours = move || search.solve(&Hex, &Board::EMPTY).solved().expect("a move").playouts();
    Race::new(format!("MCTS, 7x7 Hex, {count} playouts"), count.into(), ours).against(
        "minimax",
        move || {
            let mut peer = peer_mcts();
            peer.set_max_rollouts(count);
            peer.choose_move(&Board::EMPTY).map_or(0, |_| count.into())
        },
    )
}

/// Each side has the same time for a move, and opens half of the games.
fn hex_match() -> String {
    let mut peer = peer_mcts();
    peer.set_timeout(TIME_PER_MOVE);
    let mut wins = 0;
    let mut spent = [Duration::ZERO; 2];
    for seed in 0..MATCH_GAMES {
        let us = if seed % 2 == 0 { Player::First } else { Player::Second };
        let ours = Mcts::new().seed(seed).limits(Limits::new().time(TIME_PER_MOVE));
        let mut board = Board::EMPTY;
        while let Status::Turn(player) = Hex.status(&board) {
            let start = Instant::now();
            let cell = match player == us {
                true => ours.solve(&Hex, &board).best().map(|analysis| analysis.best_move()),
                false => peer.choose_move(&board),
            };
            spent[usize::from(player != us)] += start.elapsed();
            Hex.apply(&mut board, cell.expect("a move"));
        }
        wins += u64::from(Hex.status(&board) == Status::Won(us));
    }
    format!(
        "won {wins} of {MATCH_GAMES} against minimax, in {:.1?} against its {:.1?}",
        spent[0], spent[1]
    )
}
