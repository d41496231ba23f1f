//! Splits the quiet patterns (presses that change no light) into components that share no button.
//!
//! Holes and sparse wirings leave many small patterns. Searching each component on its own makes
//! the total cost the sum of the components' costs instead of their product.

use std::rc::Rc;

use super::code::{Code, size_of_span};
use crate::core::meter::Meter;
use crate::flip::model::Grid;
use crate::flip::solve::linear::{BLOCK_BYTES, Block, Row, System};
use crate::flip::solve::union_find::UnionFind;
use crate::{Size, Stop};

/// A code with at most this many codewords is not split into components, as searching it whole is
/// quicker. A round figure.
const MIN_SIZE_TO_SPLIT: u64 = 1 << 8;
/// The largest board, in buttons, whose null space is split into components. `Component::gather`
/// cannot be cancelled, so this round cap keeps it short.
const MAX_BUTTONS_TO_SPLIT: usize = 1 << 20;
const NO_OWNER: u32 = u32::MAX;

/// A set of buttons whose presses can be minimised independently of all others, with the linear
/// code of the quiet patterns on those buttons.
pub(super) struct Component {
    size: Size,
    /// The board's button index for each position of a codeword, or `None` if the codewords cover
    /// the whole grid.
    buttons: Option<Vec<u32>>,
    /// The linear code of the component's press patterns that change no light. Identically wired
    /// parts of the board share one.
    pub(super) code: Rc<Code>,
}

impl Component {
    /// The press counts that `grid` has for this component's buttons, as a packed vector.
    pub(super) fn gather(&self, grid: &Grid) -> Row {
        match &self.buttons {
            None => self.code.ring.row_of(grid),
            Some(buttons) => self.code.ring.row_from(buttons.iter().map(|&b| grid.at(b as usize))),
        }
    }

    /// The inverse of [`gather`](Self::gather): writes `row` to this component's buttons in `grid`.
    pub(super) fn scatter(&self, row: &[Block], grid: &mut Grid) {
        let ring = self.code.ring;
        let Some(buttons) = &self.buttons else { return *grid = ring.grid_of(row, self.size) };
        for (entry, &button) in buttons.iter().enumerate() {
            grid.put(button as usize, ring.get(row, entry));
        }
    }

    /// The number of presses that `grid` makes on this component's buttons.
    pub(super) fn weight(&self, grid: &Grid) -> u64 {
        if self.buttons.is_some() { self.code.weight(&self.gather(grid)) } else { grid.total() }
    }

    /// The index on the board of the button at position `entry` of this component's codewords.
    pub(super) fn button(&self, entry: usize) -> usize {
        self.buttons.as_ref().map_or(entry, |buttons| buttons[entry] as usize)
    }

    /// The parity class of the button at position `entry`: `2 * (y % 2) + x % 2`, from 0 to 3.
    pub(super) fn class_of(&self, entry: usize) -> usize {
        let cell = self.size.cell_at(self.button(entry));
        cell.y() % 2 * 2 + cell.x() % 2
    }
}

/// Splits the null space of `system` into independent components, sorted by number of codewords.
pub(super) fn of(system: System<'_>, meter: &mut Meter) -> Result<Vec<Component>, Stop> {
    let mut components =
        if system.is_split() { of_islands(system, meter)? } else { of_whole(system, meter)? };
    components.sort_by_cached_key(|component| component.code.size());
    Ok(components)
}

/// The components of a board whose wiring is disconnected. They are computed once for each distinct
/// wiring (shape), and mapped onto every island with that wiring.
fn of_islands(system: System<'_>, meter: &mut Meter) -> Result<Vec<Component>, Stop> {
    let mut components = Vec::new();
    let mut by_shape = Vec::new();
    for (island, own_system) in system.islands() {
        meter.poll(8)?;
        if island.shape == by_shape.len() {
            by_shape.push(of_whole(own_system, meter)?);
        }
        for Component { buttons, code, .. } in &by_shape[island.shape] {
            meter.poll(16 + code.length)?;
            meter.charge((8 + code.length) * size_of::<u32>())?;
            meter.reserve(&mut components, 1)?;
            let buttons = match buttons {
                Some(own) => own.iter().map(|&button| island.buttons[button as usize]).collect(),
                None => island.buttons.to_vec(),
            };
            let size = system.rules.button_size();
            components.push(Component { size, buttons: Some(buttons), code: Rc::clone(code) });
        }
    }
    Ok(components)
}

fn of_whole(system: System<'_>, meter: &mut Meter) -> Result<Vec<Component>, Stop> {
    let ring = system.ring();
    let size = system.rules.button_size();
    let orders = system.orders();
    if orders.is_empty() {
        return Ok(Vec::new());
    }
    // Charge memory for the generators, and for four working rows of the search.
    meter.charge((orders.len() + 4).saturating_mul(ring.blocks(size.area()) * BLOCK_BYTES))?;
    let mut generators = Vec::new();
    for index in 0..orders.len() {
        meter.spend(system.nodes_each())?;
        generators.push(ring.row_of(&system.generator(index, meter)?));
    }
    let is_worth_it =
        size_of_span(&orders) > MIN_SIZE_TO_SPLIT && size.area() <= MAX_BUTTONS_TO_SPLIT;
    let code = Code { ring, length: size.area(), generators, orders };
    let split = if is_worth_it { split(&code, size, meter)? } else { None };
    Ok(split.unwrap_or_else(|| vec![Component { size, buttons: None, code: code.into() }]))
}

/// Splits `whole` into codes with disjoint supports. Returns `None` if there is only one and it
/// covers more than half of the buttons, since copying it would gain little.
fn split(whole: &Code, size: Size, meter: &mut Meter) -> Result<Option<Vec<Component>>, Stop> {
    let ring = whole.ring;
    let groups = groups(whole, meter)?;
    if matches!(&groups[..], [only] if only.buttons.len() > whole.length / 2) {
        return Ok(None);
    }
    let mut components = Vec::new();
    for Group { buttons, members } in groups {
        meter.charge(members.len().saturating_mul(ring.blocks(buttons.len()) * BLOCK_BYTES))?;
        let mut generators = Vec::new();
        for row in members.iter().map(|&member| &whole.generators[member]) {
            meter.spend(buttons.len() as u64 / 2)?;
            generators.push(ring.row_from(buttons.iter().map(|&b| ring.get(row, b as usize))));
        }
        let orders = members.iter().map(|&member| whole.orders[member]).collect();
        let code = Code { ring, length: buttons.len(), generators, orders };
        components.push(Component { size, buttons: Some(buttons), code: code.into() });
    }
    Ok(Some(components))
}

/// The indices of some generators of the null space (`members`), and the buttons that any of them
/// presses.
#[derive(Clone, Default)]
struct Group {
    buttons: Vec<u32>,
    members: Vec<usize>,
}

/// Partitions the generators by union-find, so that any two that share a button are in one group.
fn groups(code: &Code, meter: &mut Meter) -> Result<Vec<Group>, Stop> {
    meter.charge(code.length.saturating_mul(2 * size_of::<u32>()))?;
    let mut sets = UnionFind::new(code.generators.len());
    let mut owners = vec![NO_OWNER; code.length];
    for (member, generator) in (0..).zip(&code.generators) {
        meter.spend(code.nodes_each() + code.weight(generator))?;
        for button in code.ring.support(generator) {
            let owner = std::mem::replace(&mut owners[button], member);
            if owner != NO_OWNER {
                sets.join(owner as usize, member as usize);
            }
        }
    }
    let mut groups = vec![Group::default(); code.generators.len()];
    for member in 0..code.generators.len() {
        groups[sets.root(member)].members.push(member);
    }
    for (button, owner) in (0..).zip(owners).filter(|&(_, owner)| owner != NO_OWNER) {
        groups[sets.root(owner as usize)].buttons.push(button);
    }
    groups.retain(|group| !group.members.is_empty());
    Ok(groups)
}
