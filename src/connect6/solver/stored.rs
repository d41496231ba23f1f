//! The `serde` form of a strategy: a list of nodes that refer to each other by index, with the root
//! first.

use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::StrategyError;
use super::listing::{ListedNode, list};
use super::node::{Block, MAX_HEIGHT, Node, Reply};
use super::strategy::Strategy;
use crate::connect6::model::{Point, Turn};

impl Serialize for Strategy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        list(&self.root).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Strategy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let listed = Vec::<ListedNode>::deserialize(deserializer)?;
        if listed.is_empty() {
            return Err(D::Error::custom(StrategyError::Empty));
        }
        let root = link(&listed, 0, MAX_HEIGHT, &mut vec![None; listed.len()]);
        root.map(|root| Self { root }).map_err(D::Error::custom)
    }
}

/// Builds the node with the index `number` and its descendants, memoised in `built`. Fails if a
/// path from it has more than `height` nodes, which also rejects cycles and bounds the recursion.
fn link(
    listed: &[ListedNode],
    number: usize,
    height: usize,
    built: &mut [Option<Arc<Node>>],
) -> Result<Arc<Node>, StrategyError> {
    match built.get(number).ok_or(StrategyError::MissingNode(number))? {
        Some(node) if node.height <= height => return Ok(Arc::clone(node)),
        None if height > 0 => {}
        _ => return Err(StrategyError::TooDeep),
    }
    let mut replies = Vec::new();
    for reply in &listed[number].replies {
        let then = link(listed, reply.then, height - 1, built)?;
        replies.push(Reply { block: reply.block, then });
    }
    Ok(Arc::clone(built[number].insert(Node::new(listed[number].turn, replies))))
}

impl Serialize for Block {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stones().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Block {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::<Point>::deserialize(deserializer)?[..] {
            [] => Ok(Self::PASS),
            [stone] => Ok(Self::single(stone)),
            [first, second] if first != second => Ok(Self::whole(Turn::pair(first, second))),
            _ => Err(D::Error::custom("a block is at most two different points")),
        }
    }
}
