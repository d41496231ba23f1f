//! What the match runner, the tuner and the trainer share.

mod dice;
mod openings;
mod variant;

pub use dice::Dice;
pub use openings::{even_opening, is_even, random_opening};
pub use variant::{Variant, read_weights};
