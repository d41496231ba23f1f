//! Bidirectional breadth-first search (Pohl, 1971).
//!
//! The two searches share one table, in which each state is labelled with the side that reached it,
//! so one look-up tells both whether a state is new and whether the sides have met. The side with
//! the smaller frontier expands a whole layer, which makes the first meeting a shortest path.

use std::hash::Hash;
use std::ops::Range;

use super::path::Trail;
use super::progress::{Progress, Reporter};
use super::visited::{Node, Visited};
use super::walk::{Halt, each_child};
use crate::core::hash_index::Id;
use crate::core::meter::{Meter, USER_CALL};
use crate::{Rules, Stop};

type TrailOf<R> = Trail<<R as Rules>::State, <R as Rules>::Move>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Forward,
    Backward,
}

pub(super) struct Search<R: Rules, F> {
    visited: Visited<R::State, R::Move, Side>,
    meter: Meter,
    reporter: Reporter<F>,
    moves: Vec<R::Move>,
    /// The number of layers expanded so far, summed over both sides.
    depth: usize,
}

impl<R: Rules<State: Eq + Hash>, F: FnMut(&Progress)> Search<R, F> {
    pub(super) fn new(meter: Meter, reporter: Reporter<F>) -> Self {
        Self { visited: Visited::new(), meter, reporter, moves: Vec::new(), depth: 0 }
    }

    pub(super) fn run(
        mut self,
        rules: &R,
        reverse: &impl Rules<State = R::State, Move = R::Move>,
        starts: impl IntoIterator<Item = R::State>,
        goals: impl IntoIterator<Item = R::State>,
    ) -> Result<Option<TrailOf<R>>, Stop> {
        self.add_ends(rules, starts, Side::Forward)?;
        let mut forward = 0..self.visited.len();
        if let Some(both) = self.add_ends(rules, goals, Side::Backward)? {
            return Ok(Some(self.visited.trail(&self.visited[both], 0)));
        }
        let mut backward = forward.end..self.visited.len();
        // Only the forward search can prove that there is no path, since the caller's `reverse`
        // rules may miss some predecessors.
        while !forward.is_empty() {
            let meeting = if backward.is_empty() || forward.len() <= backward.len() {
                self.expand(rules, rules, &mut forward)?
            } else {
                self.expand(rules, reverse, &mut backward)?.map(|(from, to)| (to, from))
            };
            if let Some((front, back)) = meeting {
                return self.join(rules, front, back).map(Some);
            }
        }
        Ok(None)
    }

    /// Adds the root states of `side`. Returns the first that is also a root of the other side, if
    /// any.
    fn add_ends(
        &mut self,
        rules: &R,
        ends: impl IntoIterator<Item = R::State>,
        side: Side,
    ) -> Result<Option<Id>, Stop> {
        for end in ends {
            self.meter.poll(USER_CALL)?;
            let (id, node) = self.visited.insert(rules, Node::start(end, side), &mut self.meter)?;
            if node.label != side {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Replaces `layer` with the next breadth-first layer. `stepping` gives the moves: the forward
    /// or the reverse rules. If the two searches meet, returns the edge where they do: a state of
    /// `layer`, and its successor, which the other search has already reached.
    fn expand(
        &mut self,
        rules: &R,
        stepping: &impl Rules<State = R::State, Move = R::Move>,
        layer: &mut Range<Id>,
    ) -> Result<Option<(Id, Id)>, Stop> {
        let first_child = self.visited.len();
        self.depth += 1;
        for parent in layer.clone() {
            let Node { state: from, label: side, .. } = self.visited[parent].clone();
            let ending =
                each_child(stepping, &from, &mut self.moves, &mut self.meter, |child, meter| {
                    let node = Node::child(child.state, parent, child.mv, side);
                    let (id, node) = self.visited.insert(rules, node, meter)?;
                    if node.label == side { Ok(()) } else { Err(Halt::Found((parent, id))) }
                });
            if let Err(halt) = ending {
                return halt.into_found().map(Some);
            }
            self.reporter.offer(Progress::at(self.meter.nodes(), self.depth));
        }
        *layer = first_child..self.visited.len();
        Ok(None)
    }

    /// Joins the forward path to `front` with the backward path from `back` to a goal. Fails with
    /// `Stop::GaveUp` if `rules` have no forward move for some step of the backward path.
    fn join(&mut self, rules: &R, front: Id, back: Id) -> Result<TrailOf<R>, Stop> {
        let mut trail = self.visited.trail(&self.visited[front], 0);
        let mut from = &self.visited[front].state;
        for Node { state: to, .. } in self.visited.ancestry(&self.visited[back]) {
            let ending = each_child(rules, from, &mut self.moves, &mut self.meter, |child, _| {
                if child.state == *to { Err(Halt::Found(child.mv)) } else { Ok(()) }
            });
            trail.moves.push(ending.err().ok_or(Stop::GaveUp)?.into_found()?);
            trail.states.push(to.clone());
            from = to;
        }
        Ok(trail.priced(rules))
    }
}
