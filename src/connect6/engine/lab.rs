//! What the trainer, the tuner and the match runner in `lab/` need of the engine's insides. It is no
//! part of the supported API, and changes with the engine.

use std::iter;
use std::sync::Arc;

pub use super::nnue::{Network, architecture, patterns};
pub use super::params::Params;

use super::Engine;
use super::move_picker::MovePicker;
use super::nnue::Evaluator;
use super::params::TURN;
use super::value::INFINITE;
use crate::connect6::model::{Board, ThreatSet, Turn};
use crate::connect6::prover::{DisproofCache, Finding, ThreatSearch};
use crate::core::meter::Meter;
use crate::{Limits, Player};

/// An engine with other weights and other constants.
pub fn engine(network: &Arc<Network>, params: Params) -> Engine {
    let mut engine = Engine::new();
    engine.options.variant = Some(Arc::new((Arc::clone(network), params)));
    engine
}

/// The turns that the search would try first, in order. The side to move must be unable to make six.
pub fn likely_turns(network: &Arc<Network>, board: &Board) -> impl Iterator<Item = Turn> + use<> {
    let (mut board, mut evaluator) = (board.clone(), Evaluator::with_network(board, network));
    let danger = ThreatSet::new(board.lines(), board.mover().opponent());
    let mut picker = MovePicker::new(&board, &mut evaluator, danger, Params::TUNED.width(TURN));
    iter::from_fn(move || Some(picker.next(&mut board, &mut evaluator, INFINITE)?.turn))
}

/// Whether the search would find a win by double threats for `side`, were it to place two stones now.
pub fn has_quick_win(board: &Board, side: Player) -> bool {
    let mut search = ThreatSearch::new(Params::TUNED.prices(), DisproofCache::new(1 << 10));
    let (mut lines, mut meter) = (board.lines().clone(), Meter::start(&Limits::new()));
    Params::TUNED
        .threat_passes(TURN, 1000)
        .any(|pass| search.run(&mut lines, (side, 2), pass, &mut meter) == Ok(Finding::Win))
}
