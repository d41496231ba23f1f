//! The game tree of a record, stored as a flat list in preorder so that a deep tree cannot overflow
//! the stack.

use super::letters::write_point;
use super::properties::{COLOURS, Properties, SETUP, STONES_DUE};
use crate::Player;
use crate::connect6::{Board, Point};

/// A node of SGF, with at most one stone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    /// The node's depth in the tree; the root has 0.
    pub(super) depth: usize,
    pub(super) stone: Option<(Player, Point)>,
    pub(super) properties: Properties,
}

/// The nodes in preorder. The root comes first and has no stone, and the main line follows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tree(pub(super) Vec<Node>);

impl Default for Tree {
    fn default() -> Self {
        Self(vec![Node::default()])
    }
}

impl Tree {
    /// Appends a node that holds `stone` and no properties, at `depth` in the tree.
    pub(super) fn push(&mut self, depth: usize, stone: Option<(Player, Point)>) {
        self.0.push(Node { depth, stone, properties: Properties::default() });
    }

    pub(super) fn last_mut(&mut self) -> &mut Properties {
        &mut self.0.last_mut().expect("a tree has a root").properties
    }

    pub(super) fn root_mut(&mut self) -> &mut Properties {
        &mut self.0[0].properties
    }

    /// The nodes of the main line, each with the number of stones played by then.
    pub(super) fn main_line(&self) -> impl Iterator<Item = (usize, &Node)> {
        let nodes = self.0.iter().enumerate().take_while(|(index, node)| node.depth == *index);
        nodes.scan(0, |stones, (_, node)| {
            *stones += usize::from(node.stone.is_some());
            Some((*stones, node))
        })
    }

    /// The index of the main line's node for the stone with this number, or of the root for 0.
    pub(super) fn index_of(&self, stone: usize) -> Option<usize> {
        self.main_line().position(|(stones, _)| stones == stone)
    }

    /// Replaces the main line with the history of `board`, whose first `shared` stones the main
    /// line already has. Variations are kept if they branch off before the part that is replaced.
    pub(super) fn follow(&mut self, board: &Board, shared: usize) {
        let length = self.main_line().count();
        let kept = self.index_of(shared + 1).unwrap_or(length);
        let mut variations = self.0.split_off(length);
        let dropped = variations.iter().take_while(|node| node.depth > kept).count();
        variations.drain(..dropped);
        self.0.truncate(kept);
        for &point in &board.stones()[shared..] {
            self.push(self.0.len(), board.get(point).map(|player| (player, point)));
        }
        // The first child of a node is its main line. So if the main line now ends where a
        // variation branches off, insert an empty first child, or that variation would become the
        // main line.
        if variations.first().is_some_and(|node| node.depth == self.0.len()) {
            self.push(self.0.len(), None);
        }
        self.0.append(&mut variations);
    }

    /// Writes the starting position of `board` into the root as SGF set-up properties. Exception:
    /// if the main line has set-up properties in nodes after the root, all set-up stones stay in
    /// the nodes where they are, since a variation may branch off between those nodes.
    pub(super) fn set_up(&mut self, board: &Board) {
        let setup_nodes = self.main_line().filter(|(_, node)| node.properties.has_any(&SETUP));
        let last = setup_nodes.last().map_or(0, |(_, node)| node.depth);
        let properties = &mut self.0[last].properties;
        let start = board.rewound();
        if last == 0 {
            SETUP.iter().for_each(|name| properties.remove(name));
            for (point, owner) in start.occupied() {
                properties.add(SETUP[owner.index()], write_point(point).as_str().into());
            }
        }
        if board.is_set_up() {
            properties.set("PL", COLOURS[start.mover().index()]);
            properties.set(STONES_DUE, &(2 - start.phase() % 2).to_string());
        }
    }
}
