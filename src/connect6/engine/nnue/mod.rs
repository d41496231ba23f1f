//! The learned evaluator: an efficiently updatable neural network (NNUE) in integers.
//!
//! `patterns` encodes the stones near an empty point on each of its four lines, and the embeddings
//! of those patterns sum to the point's features. The `accumulator` keeps them up to date as stones
//! come and go. One round of message passing from the points then gives features to the `segments`,
//! the stretches of lines on which a side can build threats. `network` has the weights, and
//! stacks the dense `layer`s that give the position's value and the policy for the next stone.
//! `inference` runs all this for a board, and `architecture` has the sizes, which the trainer shares.

mod accumulator;
pub mod architecture;
mod inference;
mod layer;
mod network;
pub mod patterns;
mod row;
pub mod segments;

pub(super) use architecture::POINTS_PER_LOGIT;
pub(super) use inference::{BIT, Nnue, Rated};
pub use network::Network;
pub(super) use network::{Evaluation, NETWORK};
