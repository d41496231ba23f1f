//! The learned evaluator: an efficiently updatable neural network (NNUE) in integers.
//!
//! `patterns` names what an empty point sees along each of its lines, which gives the point its
//! features. The `accumulator` keeps those up to date as stones come and go. One round of message
//! passing then gives features to the `segments` through the points. `network` has the weights and
//! the small layers above both, which give the position's value and the policy for the next stone.
//! `inference` runs all this for a board, and `architecture` has the sizes, which the trainer shares.

mod accumulator;
pub mod architecture;
mod inference;
mod network;
pub mod patterns;
mod row;
pub mod segments;

pub(super) use architecture::POINTS_PER_LOGIT;
pub(super) use inference::{BIT, Nnue, Rated};
pub use network::Network;
pub(super) use network::{Evaluation, NETWORK};
