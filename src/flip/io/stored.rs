//! With `serde`, boards and their parts are stored as their text.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::core::text::serde_as_text;
use crate::flip::{Board, Goal, Grid, Ruleset, Stencil};

serde_as_text!(Board);
serde_as_text!(Goal);
serde_as_text!(Grid);
serde_as_text!(Stencil);

impl Serialize for Ruleset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Board::blank(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ruleset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Board::deserialize(deserializer).map(|board| board.rules().clone())
    }
}
