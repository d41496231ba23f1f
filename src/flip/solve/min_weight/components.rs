//! Splits the quiet patterns into groups that have no button in common.
//!
//! Holes and sparse wirings leave many small patterns. Apart, their costs add up and do not multiply.

use super::code::{Code, size_of_span};
use crate::core::meter::Meter;
use crate::flip::model::Grid;
use crate::flip::solve::linear::{BLOCK_BYTES, Block, Row, System};
use crate::{Size, Stop};

/// Smaller spans are searched sooner than split.
const MIN_SIZE_TO_SPLIT: u64 = 1 << 8;
/// `gather` does not poll the meter, so it must be short.
const MAX_BUTTONS_TO_SPLIT: usize = 1 << 20;
const NOBODY: u32 = u32::MAX;

pub(super) struct Component {
    size: Size,
    /// The button of each entry of a row, unless rows hold the whole grid.
    buttons: Option<Vec<u32>>,
    pub(super) code: Code,
}

impl Component {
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

    /// The presses of `grid` that lie in this component.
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

/// The components of all quiet patterns, the smallest first.
pub(super) fn of(system: System<'_>, meter: &mut Meter) -> Result<Vec<Component>, Stop> {
    let (ring, size, orders) = (system.ring(), system.rules.button_size(), system.orders());
    // A search holds a few rows beside the generators.
    meter.keep((orders.len() + 4).saturating_mul(ring.blocks(size.area()) * BLOCK_BYTES))?;
    let mut generators = Vec::new();
    for index in 0..orders.len() {
        meter.spend(system.nodes_each())?;
        generators.push(ring.row_of(&system.generator(index, meter)?));
    }
    let is_worth_it =
        size_of_span(&orders) > MIN_SIZE_TO_SPLIT && size.area() <= MAX_BUTTONS_TO_SPLIT;
    let code = Code { ring, length: size.area(), generators, orders };
    let split = if is_worth_it { split(&code, size, meter)? } else { None };
    Ok(split.unwrap_or_else(|| vec![Component { size, buttons: None, code }]))
}

/// `None` if the code is one component that covers most buttons.
fn split(whole: &Code, size: Size, meter: &mut Meter) -> Result<Option<Vec<Component>>, Stop> {
    let ring = whole.ring;
    let groups = groups(whole, meter)?;
    if matches!(&groups[..], [only] if only.buttons.len() > whole.length / 2) {
        return Ok(None);
    }
    let mut components = Vec::new();
    for Group { buttons, members } in groups {
        meter.keep(members.len().saturating_mul(ring.blocks(buttons.len()) * BLOCK_BYTES))?;
        let mut generators = Vec::new();
        for row in members.iter().map(|&member| &whole.generators[member]) {
            meter.spend(buttons.len() as u64 / 2)?;
            generators.push(ring.row_from(buttons.iter().map(|&b| ring.get(row, b as usize))));
        }
        let orders = members.iter().map(|&member| whole.orders[member]).collect();
        let code = Code { ring, length: buttons.len(), generators, orders };
        components.push(Component { size, buttons: Some(buttons), code });
    }
    components.sort_by_key(|component| component.code.size());
    Ok(Some(components))
}

#[derive(Clone, Default)]
struct Group {
    buttons: Vec<u32>,
    members: Vec<usize>,
}

/// Joins the generators that share a button, by union-find.
fn groups(code: &Code, meter: &mut Meter) -> Result<Vec<Group>, Stop> {
    meter.keep(code.length.saturating_mul(2 * size_of::<u32>()))?;
    let mut parents: Vec<u32> = (0..code.generators.len() as u32).collect();
    let mut owners = vec![NOBODY; code.length];
    for (member, generator) in (0..).zip(&code.generators) {
        meter.spend(code.nodes_each() + code.weight(generator))?;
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
