//! Splits a board into *islands*: the connected components of its wiring, found by union-find.
//!
//! Each island gets a ruleset of its own, with its lights laid out in one row and the goal of all
//! lights off. Islands with equal wiring share one ruleset, called a *shape*, so that its linear
//! system is set up only once.

use std::hash::BuildHasher;
use std::iter;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Buttons, Grid, Ruleset, Stencil, Wiring};
use crate::flip::solve::union_find::UnionFind;

/// A round estimate of the fixed bytes of one island's ruleset and linear system, without its
/// wires.
const BYTES_PER_SHAPE: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub(super) shapes: Vec<Ruleset>,
    /// The ruleset index and size of each island (connected component of the wiring), in the order
    /// of `members`.
    islands: Vec<Header>,
    /// The buttons and then the lights of each island, by their indices on the whole board.
    members: Vec<u32>,
    pub(super) bytes: usize,
}

/// A summary of one island (connected component of the wiring): the index of its ruleset in
/// `Islands::shapes`, and how many buttons and lights it has.
#[derive(Debug)]
struct Header {
    shape: u32,
    buttons: u32,
    lights: u32,
}

/// One connected component of the wiring. `buttons` and `lights` map the indices of the island's
/// own `rules` to those of the whole board.
#[derive(Clone, Copy)]
pub(crate) struct Island<'a> {
    /// The index of the island's ruleset among the distinct ones, which identically wired islands
    /// share. They are numbered in order of first appearance.
    pub(crate) shape: usize,
    pub(crate) rules: &'a Ruleset,
    pub(crate) buttons: &'a [u32],
    pub(crate) lights: &'a [u32],
}

impl Island<'_> {
    /// Extracts this island's lights from `whole`, a grid over the lights of the whole board.
    pub(crate) fn lights_in(self, whole: &Grid, meter: &mut Meter) -> Result<Grid, Stop> {
        let mut part = Grid::zeros(self.rules.size());
        for (index, &place) in self.lights.iter().enumerate() {
            meter.poll(2)?;
            part.put(index, whole.at(place as usize));
        }
        Ok(part)
    }
}

/// Copies each entry `i` of an island's grid `part` to index `places[i]` of `whole`. Those entries
/// of `whole` must be zero.
pub(super) fn scatter(
    part: &Grid,
    places: &[u32],
    whole: &mut Grid,
    meter: &mut Meter,
) -> Result<(), Stop> {
    part.support().try_for_each(|index| {
        whole.put(places[index] as usize, part.at(index));
        meter.poll(4)
    })
}

impl Islands {
    /// Splits `rules` into connected components. Returns `None` if splitting would gain nothing, or
    /// would not fit in memory.
    pub(super) fn of(rules: &Ruleset, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        if !may_fall_apart(rules) {
            return Ok(None);
        }
        let graph = Graph::new(rules, meter)?;
        // On an unsplit board, each button outside the largest island adds at most one free
        // variable to light chasing. Up to sqrt(buttons) extra free variables, about one row's
        // worth, cost less than splitting the board.
        let others = rules.button_count() - graph.largest;
        let wire_bytes = graph.wires.saturating_mul(2 * Buttons::BYTES_PER_BUNDLE);
        if others * others <= rules.button_count() || meter.check_fits(wire_bytes).is_err() {
            return Ok(None);
        }
        let mut islands = Self::default();
        let mut places = vec![0; rules.size().area()];
        let mut shapes_by_hash = HashMap::default();
        for root in rules.buttons().filter(|&button| graph.sizes[button] != 0) {
            let (buttons, lights) = islands.add_members(rules, &graph, root, meter)?;
            let wiring = local_wiring(rules, buttons, lights, &mut places, meter)?;
            let (buttons, lights) = (buttons.len() as u32, lights.len() as u32);
            let shape =
                islands.intern(rules, wiring, lights as usize, &mut shapes_by_hash, meter)?;
            meter.reserve(&mut islands.islands, 1)?;
            islands.islands.push(Header { shape: shape as u32, buttons, lights });
        }
        islands.bytes += size_of_val(&islands.islands[..]) + size_of_val(&islands.members[..]);
        Ok(Some(islands))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Island<'_>> {
        let mut rest = &self.members[..];
        self.islands.iter().map(move |island| {
            let shape = island.shape as usize;
            let members;
            (members, rest) = rest.split_at((island.buttons + island.lights) as usize);
            let (buttons, lights) = members.split_at(island.buttons as usize);
            Island { shape, rules: &self.shapes[shape], buttons, lights }
        })
    }

    /// Appends to `members` the buttons and the lights of the component of `root`, and returns the
    /// two slices.
    fn add_members(
        &mut self,
        rules: &Ruleset,
        graph: &Graph,
        root: usize,
        meter: &mut Meter,
    ) -> Result<(&[u32], &[u32]), Stop> {
        let start = self.members.len();
        let first_light = rules.button_size().area();
        for node in graph.nodes_of(root) {
            meter.poll(4)?;
            meter.reserve(&mut self.members, 1)?;
            self.members.push(node.checked_sub(first_light).unwrap_or(node) as u32);
        }
        let (buttons, lights) = self.members[start..].split_at_mut(graph.sizes[root] as usize);
        if rules.stencil().is_some() && is_wide(rules, buttons, meter)? {
            // Sort a wide island by column. Light chasing picks its free variables in this order,
            // and needs fewest when it starts across the short side.
            let width = rules.size().width() as u32;
            buttons.sort_by_key(|cell| cell % width);
            meter.check()?;
            lights.sort_by_key(|cell| cell % width);
        }
        Ok((buttons, lights))
    }

    /// The index in `shapes` of the ruleset with this `wiring` and number of `lights`. The ruleset
    /// is added if it is new.
    fn intern(
        &mut self,
        rules: &Ruleset,
        wiring: Buttons,
        lights: usize,
        shapes_by_hash: &mut HashMap<(u64, usize), usize>,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let key = (FixedState::default().hash_one(&wiring), lights);
        let is_same = |shape: &&usize| matches!(self.shapes[**shape].wiring(), Wiring::Listed(known) if *known == wiring);
        if let Some(&shape) = shapes_by_hash.get(&key).filter(is_same) {
            return Ok(shape);
        }
        let bytes = BYTES_PER_SHAPE + (wiring.bundles() + wiring.len()) * Buttons::BYTES_PER_BUNDLE;
        meter.charge(bytes)?;
        self.bytes += bytes;
        shapes_by_hash.insert(key, self.shapes.len());
        self.shapes.push(rules.of_part(wiring, lights));
        Ok(self.shapes.len() - 1)
    }
}

/// Whether it is worth looking for connected components of the wiring. Without holes, the cross,
/// diagonal and knight stencils leave at most a few large ones. The row-column stencil reaches past
/// holes, and has too many button-light pairs to list.
fn may_fall_apart(rules: &Ruleset) -> bool {
    match rules.stencil() {
        Some(Stencil::RowColumn) => false,
        Some(Stencil::Cross | Stencil::Diagonal | Stencil::Knight) => rules.holes().is_some(),
        Some(Stencil::Offsets(_)) | None => true,
    }
}

/// Whether `cells`, which are in row-major order, span more than twice as many columns as rows.
fn is_wide(rules: &Ruleset, cells: &[u32], meter: &mut Meter) -> Result<bool, Stop> {
    let at = |cell: u32| rules.size().cell_at(cell as usize);
    let (mut left, mut right) = (usize::MAX, 0);
    for &cell in cells {
        meter.poll(2)?;
        (left, right) = (left.min(at(cell).x()), right.max(at(cell).x()));
    }
    Ok(right - left > 2 * (at(cells[cells.len() - 1]).y() - at(cells[0]).y() + 1))
}

/// The wiring of one island's `buttons`, with each light renumbered to its position in `lights`.
/// `places` is scratch space, with an entry for every cell of the board.
fn local_wiring(
    rules: &Ruleset,
    buttons: &[u32],
    lights: &[u32],
    places: &mut [u32],
    meter: &mut Meter,
) -> Result<Buttons, Stop> {
    for (place, &light) in (0..).zip(lights) {
        meter.poll(1)?;
        places[light as usize] = place;
    }
    let mut wiring = Buttons::default();
    let mut wires = Vec::new();
    for &button in buttons {
        rules.reach(button as usize, |light, step| {
            wires.push((places[light] as usize, step.into()))
        });
        meter.poll(8 * (1 + wires.len()))?;
        wiring.push(wires.drain(..));
    }
    Ok(wiring)
}

/// The connected components of the bipartite graph whose nodes are the buttons and then the lights.
/// The root of a component is its first button.
struct Graph {
    /// A linked list through each component: the node after each node, or 0 after the last.
    next: Vec<u32>,
    /// For each root, the number of buttons in its component. Zero for other buttons.
    sizes: Vec<u32>,
    /// The number of buttons in the largest component.
    largest: u64,
    wires: usize,
}

impl Graph {
    fn new(rules: &Ruleset, meter: &mut Meter) -> Result<Self, Stop> {
        let first_light = rules.button_size().area();
        let cells = rules.size().area();
        meter.charge((first_light + cells).saturating_mul(3 * size_of::<u32>()))?;
        let mut sets = UnionFind::new(first_light + cells);
        let mut wires = 0;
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

        let mut next = vec![0; first_light + cells];
        let mut sizes = vec![0; first_light];
        let mut largest = 0;
        let first_button = rules.buttons().next().unwrap_or(0);
        // Each node is inserted into its component's linked list right after the root. Taking the
        // nodes in descending order therefore leaves each list in ascending order.
        for node in (0..first_light + cells).rev() {
            meter.poll(4)?;
            let light = node.checked_sub(first_light);
            if !light.map_or_else(|| rules.has_button(node), |light| rules.has_light(light)) {
                continue;
            }
            // A light that no button reaches joins the first component, whose linear system then
            // has no solution if that light has to change.
            let root = Some(sets.root(node)).filter(|&root| root < first_light);
            let root = root.unwrap_or(first_button);
            if node != root {
                (next[node], next[root]) = (next[root], node as u32);
            }
            sizes[root] += u32::from(light.is_none());
            largest = largest.max(sizes[root].into());
        }
        Ok(Self { next, sizes, largest, wires })
    }

    fn nodes_of(&self, root: usize) -> impl Iterator<Item = usize> {
        let after = |&node: &usize| Some(self.next[node] as usize).filter(|&next| next != 0);
        iter::successors(Some(root), after)
    }
}
