//! The traits for two-player games, and for the scorers that guide a search.

use std::hash::{BuildHasher, Hash};
use std::ops::RangeInclusive;

use crate::{Never, Rules, Score, Status};

/// Rules for two players, who need not alternate.
///
/// ```
/// use gridplay::{Game, Player, Rules, Status, search};
///
/// /// Take one to three matches; whoever takes the last wins.
/// struct Matches;
///
/// impl Rules for Matches {
///     type State = (u32, Player);
///     type Move = u32;
///
///     fn moves(&self, &(heap, _): &Self::State, out: &mut Vec<u32>) {
///         out.extend(1..=heap.min(3));
///     }
///
///     fn apply(&self, (heap, player): &mut Self::State, taken: u32) {
///         (*heap, *player) = (*heap - taken, player.opponent());
///     }
/// }
///
/// impl Game for Matches {
///     fn status(&self, &(heap, player): &Self::State) -> Status {
///         if heap == 0 { Status::Won(player.opponent()) } else { Status::Turn(player) }
///     }
/// }
///
/// let analysis = search::mcts(&Matches, &(10, Player::First), 1000).best().unwrap();
/// assert_eq!(analysis.best_move(), 2);
/// ```
pub trait Game: Rules<State: Hash> {
    /// Whose turn it is, or how the game ended. There are legal moves exactly while it is
    /// someone's turn.
    fn status(&self, state: &Self::State) -> Status;

    /// The key of `state` in a transposition table. Override it if the state keeps its own hash,
    /// such as a Zobrist key. If you do, states with equal keys count as one position.
    fn key(&self, state: &Self::State) -> u64 {
        default_key(state)
    }

    /// By how much the winner has won, in a `state` whose status is [`Won`](Status::Won). Every
    /// search then plays for the widest win or the narrowest loss. `None`, the default, is an
    /// outright win, which ranks above every margin.
    fn margin(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// Lower and upper bounds on the value of an unfinished `state` for the side to move. The
    /// [exact solver](crate::search::solve) prunes the states whose bounds fall outside its window.
    ///
    /// Each bound is a win, a loss or [`Score::ZERO`] for a draw, with moves counted from `state`.
    /// For example, the upper bound is `Score::win_in(2)` if the side cannot win at once. The lower
    /// bound is `Score::LOSS.with_margin(10)` if it cannot lose by a margin of more than 10.
    fn score_bounds(&self, _state: &Self::State) -> RangeInclusive<Score> {
        Score::LOSS..=Score::WIN
    }

    /// How promising the legal move `mv` is. The [exact solver](crate::search::solve) tries the
    /// highest first, which changes only its speed, never a score. If the game gives no priorities,
    /// the solver first tries the moves that leave the opponent the fewest replies. Where those
    /// counts differ by at most one, it keeps the order of [`moves`](Rules::moves).
    fn move_priority(&self, _state: &Self::State, _mv: Self::Move) -> i32 {
        0
    }
}

/// The [`Game::key`] of a game that has none of its own.
#[inline]
pub(crate) fn default_key(state: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(state)
}

/// The first player's score if the game is over, given the `status` of `state`.
#[inline]
pub(crate) fn final_score<G: Game>(game: &G, state: &G::State, status: Status) -> Option<Score> {
    match status {
        Status::Turn(_) => None,
        Status::Draw => Some(Score::ZERO),
        Status::Won(winner) => {
            let win = game.margin(state).map_or(Score::WIN, |by| Score::WIN.with_margin(by));
            Some(win.for_player(winner))
        }
    }
}

/// An evaluation function: it scores states to guide a search.
///
/// Any closure from `&State` to [`Score`] is a scorer. An incremental scorer also implements the
/// three hooks: a search calls [`reset`](Self::reset) with its starting state, and from there
/// brackets every move with [`enter`](Self::enter) and [`leave`](Self::leave).
///
/// ```
#[doc = include_str!("../search/doc_games/matches.txt")]
/// use gridplay::{Score, Scorer, search};
///
/// /// Knows that a multiple of four is bad for the side to move.
/// struct Fours;
///
/// impl Scorer<Matches> for Fours {
///     fn score(&mut self, _: &Matches, &(heap, mover): &(u32, Player)) -> Score {
///         Score::new(if heap % 4 == 0 { -100 } else { 100 }).for_player(mover)
///     }
/// }
///
/// let analysis = search::alpha_beta(&Matches, &(1003, Player::First), Fours, 1).best().unwrap();
/// assert_eq!(analysis.best_move(), 3);
/// ```
pub trait Scorer<R: Rules> {
    /// The evaluation of `state`, where higher is better. In a game it is from the first player's
    /// point of view, whoever is to move.
    fn score(&mut self, rules: &R, state: &R::State) -> Score;

    /// Called when the search jumps to `state`, which may be unrelated to the previous state.
    fn reset(&mut self, _rules: &R, _state: &R::State) {}

    /// Called just after `mv` has been applied, giving `state`.
    fn enter(&mut self, _rules: &R, _state: &R::State, _mv: R::Move) {}

    /// Called just before `mv` is undone; `state` is still the state after the move.
    fn leave(&mut self, _rules: &R, _state: &R::State, _mv: R::Move) {}

    /// Appends the legal moves worth searching, best first; all of them by default.
    fn candidates(&mut self, rules: &R, state: &R::State, out: &mut Vec<R::Move>) {
        rules.moves(state, out);
    }

    /// Appends the legal moves that must be played out before the score of `state` is trusted, such
    /// as captures; none by default. Alpha-beta follows them beyond its depth, in a quiescence
    /// search. The side to move may decline them all, unless it has no other legal move.
    fn noisy_moves(&mut self, _rules: &R, _state: &R::State, _out: &mut Vec<R::Move>) {}

    /// Says how promising each of the `candidates` of `state` is, for Monte Carlo tree search.
    /// `priors` holds one weight per candidate, each 1 on entry. Overwrite them with weights of
    /// zero or more, which need not add up to one.
    fn candidate_priors(
        &mut self,
        _rules: &R,
        _state: &R::State,
        _candidates: &[R::Move],
        _priors: &mut [f32],
    ) {
    }

    /// The lead in points that multiplies the odds of winning by e; 100 by default. Monte Carlo tree
    /// search turns scores into expected results with it.
    fn score_scale(&self) -> u32 {
        100
    }
}

impl<R: Rules, F: FnMut(&R::State) -> Score> Scorer<R> for F {
    fn score(&mut self, _: &R, state: &R::State) -> Score {
        self(state)
    }
}

/// `Never` is the scorer type of a search that has no scorer. It has no values, so it is never
/// called.
impl<R: Rules> Scorer<R> for Never {
    fn score(&mut self, _: &R, _: &R::State) -> Score {
        match *self {}
    }
}
