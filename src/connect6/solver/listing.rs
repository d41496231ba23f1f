//! Flattens the DAG of a strategy into a list of nodes that refer to each other by index.
//! Strategies are compared and stored in this form.

use std::collections::HashMap;
use std::sync::Arc;

use super::node::{Block, Node};
use crate::connect6::model::Turn;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ListedNode {
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub(super) turn: Turn,
    pub(super) replies: Vec<ListedReply>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ListedReply {
    pub(super) block: Block,
    pub(super) then: usize,
}

/// Lists the nodes of a strategy in topological order, with `root` first. Structurally equal nodes
/// are listed once (hash consing).
pub(super) fn list(root: &Arc<Node>) -> Vec<ListedNode> {
    let mut lister = Lister::default();
    let last = lister.number(root);
    let mut numbered: Vec<_> = lister.by_value.into_iter().collect();
    numbered.sort_unstable_by_key(|&(_, number)| last - number);
    let mut nodes: Vec<ListedNode> = numbered.into_iter().map(|(node, _)| node).collect();
    for reply in nodes.iter_mut().flat_map(|node| &mut node.replies) {
        reply.then = last - reply.then;
    }
    nodes
}

/// Numbers the nodes of a strategy in postorder. `by_address` memoises shared nodes, and `by_value`
/// gives equal nodes the same number.
#[derive(Default)]
struct Lister {
    by_address: HashMap<*const Node, usize, foldhash::fast::RandomState>,
    by_value: HashMap<ListedNode, usize, foldhash::fast::RandomState>,
}

impl Lister {
    fn number(&mut self, node: &Arc<Node>) -> usize {
        if let Some(&number) = self.by_address.get(&Arc::as_ptr(node)) {
            return number;
        }
        let replies = node.replies.iter();
        let replies =
            replies.map(|reply| ListedReply { block: reply.block, then: self.number(&reply.then) });
        let listed = ListedNode { turn: node.turn, replies: replies.collect() };
        let next = self.by_value.len();
        let number = *self.by_value.entry(listed).or_insert(next);
        self.by_address.insert(Arc::as_ptr(node), number);
        number
    }
}
