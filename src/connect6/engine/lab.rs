//! The engine's internals that the trainer, the tuner and the match runner in `lab/` need. They are no
//! part of the supported API, and change with the engine.

use std::iter;
use std::sync::Arc;

pub use super::nnue::{Network, architecture, patterns, segments};
pub use super::params::Params;

use super::Engine;
use super::move_picker::{self, MovePicker};
use super::nnue::Nnue;
use super::params::TURN;
use super::value::INFINITE;
use crate::connect6::model::{Board, Point, ThreatSet, Turn};
use crate::connect6::prover::{DisproofCache, Finding, ThreatSearch};
use crate::core::meter::Meter;
use crate::{Limits, Player};

/// The search constants for self-play. They prune less than is best for play, since the policy
/// could otherwise learn only the turns that it already likes.
const SELF_PLAY: Params = Params {
    reduction: 48,
    overdraft: 52,
    root_width: 24,
    first_stones: 10,
    second_stones: 10,
    spread: 96,
    ..Params::TUNED
};

/// An engine with these weights and search constants. Its opening book is off, so that the weights
/// and constants decide every turn.
pub fn engine(network: &Arc<Network>, params: Params) -> Engine {
    let mut engine = Engine::new().book(false);
    engine.options.network = Some(Arc::clone(network));
    engine.options.params = params;
    engine
}

/// An engine for self-play. It skips the root's prover, so use it only on positions where
/// [`has_quick_win`] has found no win.
pub fn quiet_engine(network: &Arc<Network>) -> Engine {
    engine(network, SELF_PLAY).without_root_prover()
}

/// The turns that the search would try first, in order. The side to move must be unable to make six.
pub fn likely_turns(network: &Arc<Network>, board: &Board) -> impl Iterator<Item = Turn> + use<> {
    let mut nnue = Nnue::with_network(board, network);
    let mut board = board.clone();
    let danger = ThreatSet::new(board.lines(), board.mover().opponent());
    let mut picker = MovePicker::new(&board, &mut nnue, danger, SELF_PLAY.width(TURN));
    iter::from_fn(move || Some(picker.next(&mut board, &mut nnue, INFINITE)?.turn))
}

/// Visits the candidates for the next stone, and returns whether that stone must block a threat.
pub fn open_stones(board: &Board, visit: impl FnMut(Point)) -> bool {
    let danger = ThreatSet::new(board.lines(), board.mover().opponent());
    move_picker::open_stones(board, &danger, visit);
    !danger.is_empty()
}

/// Whether the search would find a win by double threats for `side`, were it to place two stones now.
pub fn has_quick_win(board: &Board, side: Player) -> bool {
    let mut search = ThreatSearch::new(Params::TUNED.prices(), DisproofCache::new(1 << 10));
    let mut lines = board.lines().clone();
    let mut meter = Meter::start(&Limits::new());
    Params::TUNED
        .threat_passes(TURN, INFINITE / 2)
        .any(|pass| search.run(&mut lines, (side, 2), pass, &mut meter) == Ok(Finding::Win))
}
