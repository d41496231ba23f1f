//! The tuned constants of Monte Carlo tree search.

/// The default exploration constant of UCT, for rewards from 0 to 1. It is the largest standard
/// deviation that such rewards can have, and so the largest constant that UCB1-Tuned would use.
pub(super) const UCT_EXPLORATION: f32 = 0.5;
/// The default exploration constant of PUCT, for rewards from 0 to 1.
pub(super) const PUCT_EXPLORATION: f32 = 1.0;
/// First-play urgency: PUCT values an unvisited move at its parent's reward less this amount.
pub(super) const FIRST_PLAY_REDUCTION: f32 = 0.1;
/// The number of visits at which a leaf is expanded under random playouts. Most leaves never reach
/// it, which saves time and memory. With a scorer, a leaf is expanded at its first visit, since a
/// second would give the same score.
pub(super) const VISITS_TO_EXPAND: u64 = 8;
/// A random playout that has not ended after this many moves counts as a draw. The figure is a
/// round one.
pub(super) const MAX_PLAYOUT_MOVES: usize = 1000;
/// How much of a win's reward depends on the margin of victory, as a fraction of the range from a
/// draw (0.5) to the widest win (1). At one half, the narrowest win earns 0.75, which is well clear
/// of a draw.
pub(super) const MARGIN_WEIGHT: f32 = 0.5;
