//! Splits a board into *islands*: the connected components of its wiring.
//!
//! Each island gets rules of its own, with its lights in one row and the goal off. Islands with
//! equal wiring share them, as one *shape*, so that they share their set-up too.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::graph::Graph;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Buttons, Grid, Ruleset, Stencil, Wiring};

/// What a shape takes beside its wires, with the empty tables of its linear system.
const BYTES_PER_SHAPE: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub(super) shapes: Vec<Ruleset>,
    /// The shape of each island, and its numbers of buttons and of lights.
    islands: Vec<[u32; 3]>,
    /// The buttons and then the lights of each island, by their indices on the whole board.
    members: Vec<u32>,
    pub(super) bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Island<'a> {
    pub(crate) shape: usize,
    pub(crate) rules: &'a Ruleset,
    pub(crate) buttons: &'a [u32],
    pub(crate) lights: &'a [u32],
}

impl Island<'_> {
    /// This island's part of a grid over the lights of the whole board.
    pub(crate) fn lights_in(self, whole: &Grid, meter: &mut Meter) -> Result<Grid, Stop> {
        let mut part = Grid::zeros(self.rules.size());
        for (index, &place) in self.lights.iter().enumerate() {
            meter.poll(2)?;
            part.put(index, whole.at(place as usize));
        }
        Ok(part)
    }
}

/// Writes an island's grid to its `places` in `whole`, where there are zeros.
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
    /// `None` where splitting would gain nothing, or would not fit in memory.
    pub(super) fn of(rules: &Ruleset, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        if !may_fall_apart(rules) {
            return Ok(None);
        }
        let graph = Graph::new(rules, meter)?;
        // A button outside the largest island adds at most one seed to the chase. Up to a row's
        // worth of them costs less than the split.
        let others = rules.button_count() - graph.largest;
        let wire_bytes = graph.wires.saturating_mul(2 * Buttons::BYTES_PER_BUNDLE);
        if others * others <= rules.button_count() || meter.hold(wire_bytes).is_err() {
            return Ok(None);
        }
        let mut islands = Self::default();
        let mut places = vec![0; rules.size().area()];
        let mut shapes_by_hash = HashMap::default();
        for root in rules.buttons().filter(|&button| graph.sizes[button] != 0) {
            let (buttons, lights) = islands.add_members(&graph, root, meter)?;
            let wiring = local_wiring(rules, buttons, lights, &mut places, meter)?;
            let counts = [buttons.len(), lights.len()];
            let shape = islands.intern(rules, wiring, counts[1], &mut shapes_by_hash, meter)?;
            meter.reserve(&mut islands.islands, 1)?;
            islands.islands.push([shape, counts[0], counts[1]].map(|number| number as u32));
        }
        islands.bytes += size_of_val(&islands.islands[..]) + size_of_val(&islands.members[..]);
        Ok(Some(islands))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Island<'_>> {
        let mut rest = &self.members[..];
        self.islands.iter().map(move |island| {
            let [shape, buttons, lights] = island.map(|number| number as usize);
            let members;
            (members, rest) = rest.split_at(buttons + lights);
            let (buttons, lights) = members.split_at(buttons);
            Island { shape, rules: &self.shapes[shape], buttons, lights }
        })
    }

    /// Appends the buttons and the lights of the island of `root`, and gives them.
    fn add_members(
        &mut self,
        graph: &Graph<'_>,
        root: usize,
        meter: &mut Meter,
    ) -> Result<(&[u32], &[u32]), Stop> {
        let (start, first_light) = (self.members.len(), graph.rules.button_size().area());
        for node in graph.nodes_of(root) {
            meter.poll(4)?;
            meter.reserve(&mut self.members, 1)?;
            self.members.push(node.checked_sub(first_light).unwrap_or(node) as u32);
        }
        let (buttons, lights) = self.members[start..].split_at_mut(graph.sizes[root] as usize);
        if graph.rules.stencil().is_some() && is_wide(graph.rules, buttons, meter)? {
            // The chase takes its seeds in this order, and needs fewest across the short side.
            let width = graph.rules.size().width() as u32;
            buttons.sort_by_key(|cell| cell % width);
            meter.check()?;
            lights.sort_by_key(|cell| cell % width);
        }
        Ok((buttons, lights))
    }

    /// The number of the shape with this wiring, which is added if it is new.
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
        meter.keep(bytes)?;
        self.bytes += bytes;
        shapes_by_hash.insert(key, self.shapes.len());
        self.shapes.push(rules.of_part(wiring, lights));
        Ok(self.shapes.len() - 1)
    }
}

/// Without holes, a named stencil leaves at most a few large islands. Rows and columns reach past
/// holes, and their wires would be too many to list.
fn may_fall_apart(rules: &Ruleset) -> bool {
    match rules.stencil() {
        Some(Stencil::RowColumn) => false,
        Some(Stencil::Cross | Stencil::Diagonal | Stencil::Knight) => rules.holes().is_some(),
        Some(Stencil::Offsets(_)) | None => true,
    }
}

/// Whether `cells`, which are in reading order, span far more columns than rows.
fn is_wide(rules: &Ruleset, cells: &[u32], meter: &mut Meter) -> Result<bool, Stop> {
    let at = |cell: u32| rules.size().cell_at(cell as usize);
    let (mut left, mut right) = (usize::MAX, 0);
    for &cell in cells {
        meter.poll(2)?;
        (left, right) = (left.min(at(cell).x()), right.max(at(cell).x()));
    }
    Ok(right - left > 2 * (at(cells[cells.len() - 1]).y() - at(cells[0]).y() + 1))
}

/// The wires of `buttons`, to the positions in `lights`. `places` is scratch space for all cells.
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
    let (mut wiring, mut wires) = (Buttons::default(), Vec::new());
    for &button in buttons {
        rules.reach(button as usize, |light, step| {
            wires.push((places[light] as usize, step.into()))
        });
        meter.poll(8 * (1 + wires.len()))?;
        wiring.push(wires.drain(..));
    }
    Ok(wiring)
}
