//! The learned evaluator: an efficiently updatable neural network (NNUE) in integers.
//!
//! `patterns` names what an empty point sees along each of its lines. `evaluator` keeps the first
//! layer, the accumulator, up to date as stones come and go. `network` has the weights and the small
//! layers above it, which give the position's value and the policy for the next stone.
//! `architecture` has the sizes, which the trainer shares.

pub mod architecture;
mod evaluator;
mod network;
pub mod patterns;

pub(super) use architecture::POINTS_PER_LOGIT;
pub(super) use evaluator::{BIT, Evaluator, Rated};
pub use network::Network;
pub(super) use network::{Evaluation, NETWORK};
