//! Searches over any game that implements the traits.
