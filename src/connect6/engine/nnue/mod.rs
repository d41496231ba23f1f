//! The learned evaluator: an efficiently updatable neural network (NNUE) in integers.

mod architecture;
mod evaluator;
mod network;
mod patterns;

pub(super) use evaluator::Evaluator;
