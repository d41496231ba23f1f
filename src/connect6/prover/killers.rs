//! The killer heuristic: an attack that has just won is likely to win in the next position too, since
//! most of the defender's turns leave it untouched.

use super::attacks::Attack;
use crate::connect6::model::Turn;
use crate::connect6::model::lines::scramble;

const SLOTS: usize = 64;

/// The attacks of the latest wins.
#[derive(Clone, Debug)]
pub(super) struct Killers([Option<Turn>; SLOTS]);

impl Killers {
    pub(super) const NONE: Self = Self([None; SLOTS]);

    pub(super) fn remember(&mut self, turn: Turn) {
        self.0[slot_of(turn)] = Some(turn);
    }

    /// Moves the first of `attacks` that has won before to the front, and makes it free.
    pub(super) fn promote(&self, attacks: &mut [Attack]) {
        let has_won = |attack: &Attack| self.0[slot_of(attack.turn)] == Some(attack.turn);
        if let Some(killer) = attacks.iter().position(has_won) {
            attacks[..=killer].rotate_right(1);
            attacks[0].cost = 0;
        }
    }
}

fn slot_of(turn: Turn) -> usize {
    scramble(turn.code().into()) as usize % SLOTS
}
