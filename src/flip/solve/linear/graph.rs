//! Finds the connected components of a wiring, by union-find.

use std::iter;

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;
use crate::flip::solve::union_find::UnionFind;

/// The connected components of the bipartite graph whose nodes are the buttons and then the lights.
/// The root of a component is its first button.
pub(super) struct Graph<'a> {
    pub(super) rules: &'a Ruleset,
    /// For each node the next of its component, or 0 after the last.
    next: Vec<u32>,
    /// For each root, the buttons of its component.
    pub(super) sizes: Vec<u32>,
    /// The most buttons in a component.
    pub(super) largest: u64,
    pub(super) wires: usize,
}

impl<'a> Graph<'a> {
    pub(super) fn new(rules: &'a Ruleset, meter: &mut Meter) -> Result<Self, Stop> {
        let (first_light, cells) = (rules.button_size().area(), rules.size().area());
        meter.keep((first_light + cells).saturating_mul(3 * size_of::<u32>()))?;
        let (mut sets, mut wires) = (UnionFind::new(first_light + cells), 0);
        for button in rules.buttons() {
            let before = wires;
            rules.reach(button, |light, _| {
                sets.join(button, first_light + light);
                wires += 1;
            });
            if rules.is_lit_only() {
                sets.join(button, first_light + button);
            }
            meter.poll(4 * (1 + wires - before))?;
        }

        let (next, sizes) = (vec![0; first_light + cells], vec![0; first_light]);
        let mut graph = Self { rules, next, sizes, largest: 0, wires };
        let Some(first_button) = rules.buttons().next() else { return Ok(graph) };
        for node in (0..first_light + cells).rev() {
            meter.poll(4)?;
            let is_button = node < first_light;
            let exists = if is_button {
                rules.has_button(node)
            } else {
                rules.has_light(node - first_light)
            };
            if exists {
                // A light that no button reaches goes to the first island, whose system refutes it.
                let root = Some(sets.root(node)).filter(|&root| root < first_light);
                graph.insert(node, root.unwrap_or(first_button), is_button);
            }
        }
        Ok(graph)
    }

    /// Puts `node` right after its root. Nodes come last first, so each list ends up in order.
    fn insert(&mut self, node: usize, root: usize, is_button: bool) {
        if node != root {
            (self.next[node], self.next[root]) = (self.next[root], node as u32);
        }
        self.sizes[root] += u32::from(is_button);
        self.largest = self.largest.max(self.sizes[root].into());
    }

    pub(super) fn nodes_of(&self, root: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(root), |&node| {
            Some(self.next[node] as usize).filter(|&next| next != 0)
        })
    }
}
