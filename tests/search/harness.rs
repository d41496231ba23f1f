//! The harness notices each law that is broken.

use std::ops::RangeInclusive;

use gridplay::search::laws::{self, LawError};
use gridplay::{Game, Heuristic, IllegalMove, Player, Puzzle, Rules, Score, Scorer, Status, Undo};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    None,
    RepeatedMove,
    ClearedList,
    RefusedMove,
    WrongUndo,
    IllegalBranch,
    LostSolution,
    EarlyEnd,
    ConstantKey,
    WrongBounds,
    EmptyBounds,
    BoundsInPoints,
    IllegalNoisyMove,
    ForgottenLeave,
    ForgottenReset,
    IllegalCandidate,
    NegativePrior,
    Overestimate,
    WrongUpdate,
}

/// Take one or two from a heap, with one fault.
struct Heap(Fault);

impl Rules for Heap {
    type State = i64;
    type Move = i64;

    const UNDO: Option<Undo<Self>> =
        Some(|heap, left, taken| *left += if heap.0 == Fault::WrongUndo { 1 } else { taken });

    fn moves(&self, &left: &i64, out: &mut Vec<i64>) {
        match self.0 {
            Fault::RepeatedMove if left == 1 => out.push(1),
            Fault::ClearedList => out.clear(),
            _ => {}
        }
        out.extend(1..=left.min(2));
    }

    fn apply(&self, left: &mut i64, taken: i64) {
        *left -= taken;
    }

    fn try_apply(&self, left: &mut i64, taken: i64) -> Result<(), IllegalMove<i64>> {
        if taken > *left - i64::from(self.0 == Fault::RefusedMove) {
            return Err(IllegalMove(taken));
        }
        self.apply(left, taken);
        Ok(())
    }
}

impl Puzzle for Heap {
    fn is_solved(&self, &left: &i64) -> bool {
        left == 0
    }

    fn branches(&self, left: &i64, out: &mut Vec<i64>) {
        match self.0 {
            Fault::IllegalBranch => out.push(1),
            Fault::LostSolution => out.extend((*left >= 2).then_some(2)),
            _ => self.moves(left, out),
        }
    }
}

impl Game for Heap {
    fn status(&self, &left: &i64) -> Status {
        let end = i64::from(self.0 == Fault::EarlyEnd);
        if left <= end { Status::Draw } else { Status::Turn(Player::First) }
    }

    fn key(&self, &left: &i64) -> u64 {
        if self.0 == Fault::ConstantKey { 0 } else { left as u64 }
    }

    fn score_bounds(&self, _: &i64) -> RangeInclusive<Score> {
        match self.0 {
            Fault::WrongBounds => Score::win_in(9)..=Score::WIN,
            Fault::EmptyBounds => Score::WIN..=Score::LOSS,
            Fault::BoundsInPoints => Score::new(-64)..=Score::new(64),
            _ => Score::ZERO..=Score::WIN,
        }
    }
}

struct Left(i64);

impl Scorer<Heap> for Left {
    fn score(&mut self, _: &Heap, _: &i64) -> Score {
        Score::new(self.0)
    }

    fn reset(&mut self, heap: &Heap, &left: &i64) {
        self.0 = left + if heap.0 == Fault::ForgottenReset { self.0 } else { 0 };
    }

    fn enter(&mut self, _: &Heap, _: &i64, taken: i64) {
        self.0 -= taken;
    }

    fn leave(&mut self, heap: &Heap, _: &i64, taken: i64) {
        self.0 += if heap.0 == Fault::ForgottenLeave { 0 } else { taken };
    }

    fn candidates(&mut self, heap: &Heap, left: &i64, out: &mut Vec<i64>) {
        heap.moves(left, out);
        out.extend((heap.0 == Fault::IllegalCandidate).then_some(3));
    }

    fn noisy_moves(&mut self, heap: &Heap, _: &i64, out: &mut Vec<i64>) {
        out.push(if heap.0 == Fault::IllegalNoisyMove { 2 } else { 1 });
    }

    fn candidate_priors(&mut self, heap: &Heap, _: &i64, _: &[i64], priors: &mut [f32]) {
        priors[0] = if heap.0 == Fault::NegativePrior { -1.0 } else { 0.0 };
    }
}

struct Halves;

impl Heuristic<Heap> for Halves {
    fn estimate(&mut self, heap: &Heap, &left: &i64) -> u64 {
        left as u64 / if heap.0 == Fault::Overestimate { 1 } else { 2 }
    }

    fn estimate_after(&mut self, heap: &Heap, left: &i64, _: i64, before: u64) -> u64 {
        if heap.0 == Fault::WrongUpdate { before } else { self.estimate(heap, left) }
    }
}

fn check_all(fault: Fault) -> Result<(), LawError> {
    let heap = Heap(fault);
    laws::check_puzzle(&heap, &15)?;
    laws::check_branches_keep_solutions(&heap, &15)?;
    laws::check_game(&heap, &15)?;
    laws::check_scorer(&heap, &15, || Left(0))?;
    laws::check_heuristic(&heap, &15, Halves)
}

#[test]
fn each_fault_is_named() {
    assert_eq!(check_all(Fault::None), Ok(()));
    for (fault, complaint) in [
        (Fault::RepeatedMove, "moves has 1 twice"),
        (Fault::ClearedList, "moves must append"),
        (Fault::RefusedMove, "try_apply"),
        (Fault::WrongUndo, "UNDO of 2"),
        (Fault::IllegalBranch, "the branch 1 is not legal"),
        (Fault::LostSolution, "lose the solution 0"),
        (Fault::EarlyEnd, "Draw with the moves [1]"),
        (Fault::ConstantKey, "the key after"),
        (Fault::WrongBounds, "where the value is 0"),
        (Fault::EmptyBounds, "which is empty"),
        (Fault::BoundsInPoints, "not wins, losses or zero"),
        (Fault::IllegalNoisyMove, "the noisy move 2"),
        (Fault::ForgottenLeave, "the score after leave"),
        (Fault::ForgottenReset, "the score after reset"),
        (Fault::IllegalCandidate, "the candidate 3"),
        (Fault::NegativePrior, "the priors [-1.0"),
        (Fault::Overestimate, "is above the cost"),
        (Fault::WrongUpdate, "estimate_after gives"),
    ] {
        let message = check_all(fault).expect_err(complaint).to_string();
        assert!(message.contains(complaint), "{fault:?}: {message}");
    }
}
