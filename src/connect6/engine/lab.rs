//! What the trainer, the tuner and the match runner in `lab/` need of the engine's insides. It is no
//! part of the supported API, and changes with the engine.

use std::iter;
use std::sync::Arc;

pub use super::nnue::{Network, architecture, patterns, segments};
pub use super::params::Params;

use super::Engine;
use super::move_picker::{self, MovePicker};
use super::nnue::Evaluator;
use super::params::TURN;
use super::value::INFINITE;
use crate::connect6::model::{Board, Point, ThreatSet, Turn};
use crate::connect6::prover::{DisproofCache, Finding, ThreatSearch};
use crate::core::meter::Meter;
use crate::{Limits, Player};

/// Self-play searches wider than is best for play, or the policy would only learn to repeat itself.
const SELF_PLAY: Params = Params {
    reduction: 48,
    overdraft: 52,
    root_width: 24,
    stones: 10,
    spread: 96,
    ..Params::TUNED
};

/// An engine with other weights and other constants. It has no book, which would hide their play.
pub fn engine(network: &Arc<Network>, params: Params) -> Engine {
    let mut engine = Engine::new().book(false);
    engine.options.network = Some(Arc::clone(network));
    engine.options.params = params;
    engine
}

/// An engine for self-play, from positions that [`has_quick_win`] has searched in vain.
pub fn quiet_engine(network: &Arc<Network>) -> Engine {
    engine(network, SELF_PLAY).without_root_prover()
}

/// The turns that the search would try first, in order. The side to move must be unable to make six.
pub fn likely_turns(network: &Arc<Network>, board: &Board) -> impl Iterator<Item = Turn> + use<> {
    let (mut board, mut evaluator) = (board.clone(), Evaluator::with_network(board, network));
    let danger = ThreatSet::new(board.lines(), board.mover().opponent());
    let mut picker = MovePicker::new(&board, &mut evaluator, danger, SELF_PLAY.width(TURN));
    iter::from_fn(move || Some(picker.next(&mut board, &mut evaluator, INFINITE)?.turn))
}

/// Visits the stones that the policy chooses among, and tells whether they must block a threat.
pub fn open_stones(board: &Board, visit: impl FnMut(Point)) -> bool {
    let danger = ThreatSet::new(board.lines(), board.mover().opponent());
    move_picker::open_stones(board, &danger, visit);
    !danger.is_empty()
}

/// Whether the search would find a win by double threats for `side`, were it to place two stones now.
pub fn has_quick_win(board: &Board, side: Player) -> bool {
    let mut search = ThreatSearch::new(Params::TUNED.prices(), DisproofCache::new(1 << 10));
    let (mut lines, mut meter) = (board.lines().clone(), Meter::start(&Limits::new()));
    Params::TUNED
        .threat_passes(TURN, INFINITE / 2)
        .any(|pass| search.run(&mut lines, (side, 2), pass, &mut meter) == Ok(Finding::Win))
}
