//! Splits the quiet patterns into groups that have no button in common.
//!
//! Holes and sparse wirings leave many small patterns. Apart, their costs add up and do not multiply.

use super::code::{Code, size_of_span};
use crate::flip::grid::Grid;
use crate::flip::linear::{BLOCK_BYTES, Block, Row, System};
use crate::flip::work::Work;
use crate::{Size, Stop};

/// Smaller spans are searched sooner than split.
const MIN_SIZE_TO_SPLIT: u64 = 1 << 8;
/// A part is gathered from a grid without a look at the limits.
const MAX_BUTTONS_TO_SPLIT: usize = 1 << 20;
const NOBODY: u32 = u32::MAX;

pub(super) struct Part {
    size: Size,
    /// The button of each entry of a row, unless rows hold the whole grid.
    buttons: Option<Vec<u32>>,
    pub(super) code: Code,
}

impl Part {
    pub(super) fn gather(&self, grid: &Grid) -> Row {
        match &self.buttons {
            None => self.code.ring.row_of(grid),
            Some(buttons) => self.code.ring.row_from(buttons.iter().map(|&b| grid.at(b as usize))),
        }
    }

    pub(super) fn scatter(&self, row: &[Block], grid: &mut Grid) {
        let ring = self.code.ring;
        let Some(buttons) = &self.buttons else { return *grid = ring.grid_of(row, self.size) };
        for (entry, &button) in buttons.iter().enumerate() {
            grid.put(button as usize, ring.get(row, entry));
        }
    }

    /// The presses of `grid` that lie in this part.
    pub(super) fn weight(&self, grid: &Grid) -> u64 {
        if self.buttons.is_some() { self.code.weight(&self.gather(grid)) } else { grid.total() }
    }

    /// From 0 to 3, by the parity of the row and the column of an entry's button.
    pub(super) fn class_of(&self, entry: usize) -> usize {
        let button = self.buttons.as_ref().map_or(entry, |buttons| buttons[entry] as usize);
        let cell = self.size.cell_at(button);
        cell.y() % 2 * 2 + cell.x() % 2
    }
}

/// The parts of all quiet patterns, the smallest first.
pub(super) fn of(system: System<'_>, work: &mut Work<'_>) -> Result<Vec<Part>, Stop> {
    let (ring, size, orders) = (system.ring(), system.rules.button_size(), system.orders());
    // A search holds a few rows beside the generators.
    work.keep(orders.len() + 4, ring.blocks(size.area()) * BLOCK_BYTES)?;
    let mut generators = Vec::new();
    for index in 0..orders.len() {
        work.spend(system.nodes_each())?;
        generators.push(ring.row_of(&system.generator(index, work)?));
    }
    let is_worth_it =
        size_of_span(&orders) > MIN_SIZE_TO_SPLIT && size.area() <= MAX_BUTTONS_TO_SPLIT;
    let code = Code { ring, length: size.area(), generators, orders };
    let split = if is_worth_it { split(&code, size, work)? } else { None };
    Ok(split.unwrap_or_else(|| vec![Part { size, buttons: None, code }]))
}

/// `None` if the code is one part that covers most buttons.
fn split(whole: &Code, size: Size, work: &mut Work<'_>) -> Result<Option<Vec<Part>>, Stop> {
    let ring = whole.ring;
    let groups = groups(whole, work)?;
    if matches!(&groups[..], [only] if only.buttons.len() > whole.length / 2) {
        return Ok(None);
    }
    let mut parts = Vec::new();
    for Group { buttons, members } in groups {
        work.keep(members.len(), ring.blocks(buttons.len()) * BLOCK_BYTES)?;
        let mut code =
            Code { ring, length: buttons.len(), generators: Vec::new(), orders: Vec::new() };
        for member in members {
            work.spend(buttons.len() as u64 / 2)?;
            let entries = buttons.iter().map(|&b| ring.get(&whole.generators[member], b as usize));
            code.generators.push(ring.row_from(entries));
            code.orders.push(whole.orders[member]);
        }
        parts.push(Part { size, buttons: Some(buttons), code });
    }
    parts.sort_by_key(|part| part.code.size());
    Ok(Some(parts))
}

#[derive(Clone, Default)]
struct Group {
    buttons: Vec<u32>,
    members: Vec<usize>,
}

/// Joins the generators that share a button, in a forest whose roots name the groups.
fn groups(code: &Code, work: &mut Work<'_>) -> Result<Vec<Group>, Stop> {
    work.keep(code.length, 2 * size_of::<u32>())?;
    let mut parents: Vec<u32> = (0..code.generators.len() as u32).collect();
    let mut owners = vec![NOBODY; code.length];
    for (member, generator) in (0..).zip(&code.generators) {
        work.spend(code.nodes_each() + code.weight(generator))?;
        for button in code.ring.support(generator) {
            let owner = std::mem::replace(&mut owners[button], member);
            if owner != NOBODY {
                let root = root(&mut parents, owner);
                parents[root] = member;
            }
        }
    }
    let mut groups = vec![Group::default(); parents.len()];
    for member in 0..parents.len() {
        groups[root(&mut parents, member as u32)].members.push(member);
    }
    for (button, owner) in (0..).zip(owners).filter(|&(_, owner)| owner != NOBODY) {
        groups[root(&mut parents, owner)].buttons.push(button);
    }
    groups.retain(|group| !group.members.is_empty());
    Ok(groups)
}

fn root(parents: &mut [u32], member: u32) -> usize {
    let mut node = member as usize;
    while parents[node] as usize != node {
        parents[node] = parents[parents[node] as usize];
        node = parents[node] as usize;
    }
    node
}
