//! The tuned constants of Monte Carlo tree search.

/// The weight of exploration in UCT, for rewards from 0 to 1. It is the most that UCB1-Tuned uses.
pub(super) const UCT_EXPLORATION: f32 = 0.5;
/// The same for PUCT.
pub(super) const PUCT_EXPLORATION: f32 = 1.0;
/// First-play urgency: PUCT takes an untried move to be this much worse than its parent.
pub(super) const FIRST_PLAY_REDUCTION: f32 = 0.1;
/// A leaf gets children at this visit. Most never reach it, which saves time and memory. With a
/// scorer, a second visit would learn nothing, so the first one expands.
pub(super) const VISITS_TO_EXPAND: u64 = 8;
/// A random playout that is still going after so many moves counts as a draw.
pub(super) const MAX_PLAYOUT_MOVES: usize = 1000;
/// The share of a win's lead over a draw that depends on its margin. An even split keeps the
/// narrowest win well clear of a draw.
pub(super) const MARGIN_WEIGHT: f32 = 0.5;
