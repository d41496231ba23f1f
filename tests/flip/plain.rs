//! Small random puzzles, and answers to them that use nothing of the library's.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use gridplay::Size;
use gridplay::flip::{Board, Goal, Grid, Ruleset, Stencil};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

/// The most cells for each number of colours that keep the states to a few thousand.
const MOST_CELLS: [usize; 11] = [0, 0, 12, 7, 6, 5, 4, 4, 4, 3, 3];

#[derive(Clone, Debug)]
pub enum Reach {
    Stencil {
        stencil: Stencil,
        wrap: bool,
    },
    /// For each button, the step of each of its lights.
    Buttons(Vec<BTreeMap<usize, i32>>),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub size: Size,
    pub colours: u8,
    pub reach: Reach,
    pub holes: Vec<bool>,
    pub goal: Goal,
    pub lit_only: bool,
    pub lights: Vec<u8>,
}

pub fn stencils() -> impl Strategy<Value = Stencil> {
    prop_oneof![
        3 => Just(Stencil::Cross),
        1 => Just(Stencil::Diagonal),
        1 => Just(Stencil::Knight),
        1 => Just(Stencil::RowColumn),
        2 => vec((-3..=3, -3..=3), 1..6).prop_map(Stencil::Offsets),
    ]
}

/// Any rules. Half of the boards are a few presses from a goal, since few random ones are solvable.
pub fn cases() -> impl Strategy<Value = Case> {
    let shapes = (prop_oneof![Just(2_u8), 2..=10_u8], 0..100_usize).prop_map(|(colours, pick)| {
        let most = MOST_CELLS[usize::from(colours)];
        let sizes = (1..=most).flat_map(|w| (1..=most / w).map(move |h| Size::new(w, h)));
        (colours, sizes.cycle().nth(pick).unwrap())
    });
    shapes.prop_flat_map(|(colours, size)| {
        let (cells, most) = (size.area(), MOST_CELLS[usize::from(colours)]);
        let buttons = |count, steps| {
            vec(btree_map(0..cells, steps, 0..=cells.min(4)), count).prop_map(Reach::Buttons)
        };
        let reach = prop_oneof![
            4 => (stencils(), prop::bool::weighted(0.3))
                .prop_map(|(stencil, wrap)| Reach::Stencil { stencil, wrap }),
            1 => buttons(cells..=cells, 1..=1),
            1 => buttons(1..=most, 1..=1),
            1 => buttons(cells..=cells, -11..=11),
            1 => buttons(1..=most, -11..=11),
        ];
        let holes = prop_oneof![Just(vec![false; cells]), vec(prop::bool::weighted(0.2), cells)];
        let pattern = vec(0..colours, cells).prop_map(move |d| Goal::Pattern(grid_of(size, &d)));
        let goal = prop_oneof![Just(Goal::Off), Just(Goal::On), Just(Goal::Uniform), pattern];
        let start = (vec(0..colours, cells), prop::option::of(vec(0..100_usize, 0..20)));
        (reach, holes, goal, prop::bool::weighted(0.2), start).prop_map(
            move |(reach, holes, goal, lit_only, (lights, presses))| {
                let mut case = Case { size, colours, reach, holes, goal, lit_only, lights };
                case.lit_only &= case.wiring().len() == cells;
                case.lights = presses.map_or(case.masked(&case.lights), |p| case.near_goal(&p));
                case
            },
        )
    })
}

/// Lit-only rules of any kind.
pub fn lit_only_cases() -> impl Strategy<Value = Case> {
    let on_cells = cases()
        .prop_filter("a button for each cell", |case| case.wiring().len() == case.size.area());
    on_cells.prop_map(|case| Case { lit_only: true, ..case })
}

fn grid_of(size: Size, digits: &[u8]) -> Grid {
    Grid::from_fn(size, |cell| digits[cell.y() * size.width() + cell.x()]).unwrap()
}

pub fn digits_of(grid: &Grid) -> Vec<u8> {
    grid.size().cells().map(|cell| grid.get(cell).unwrap()).collect()
}

impl Case {
    pub fn board(&self) -> Board {
        let holes = self.size.cells().zip(&self.holes).filter(|&(_, &is_hole)| is_hole);
        let builder = Ruleset::builder()
            .colours(self.colours)
            .holes(holes.map(|(cell, _)| cell))
            .goal(self.goal.clone())
            .lit_only(self.lit_only);
        let builder = match self.reach.clone() {
            Reach::Stencil { stencil, wrap } => builder.stencil(stencil).wrap(wrap),
            Reach::Buttons(buttons) => builder.dials(buttons),
        };
        Board::new(&builder.build(self.size).unwrap(), grid_of(self.size, &self.lights)).unwrap()
    }

    /// The lights of each button, with their steps; `None` at a hole.
    pub fn wiring(&self) -> Vec<Option<BTreeMap<usize, i32>>> {
        let cells = self.size.area();
        let lists: Vec<BTreeMap<_, _>> = match &self.reach {
            Reach::Stencil { stencil, wrap } => {
                let reached =
                    |from| (0..cells).filter(move |&to| self.joins(stencil, *wrap, from, to));
                (0..cells).map(|from| reached(from).map(|to| (to, 1)).collect()).collect()
            }
            Reach::Buttons(buttons) => buttons.clone(),
        };
        let lights = |list: &BTreeMap<usize, i32>| {
            list.clone().into_iter().filter(|&(l, _)| !self.holes[l]).collect()
        };
        let exists = |button: usize| lists.len() != cells || !self.holes[button];
        (0..lists.len()).map(|button| exists(button).then(|| lights(&lists[button]))).collect()
    }

    fn joins(&self, stencil: &Stencil, wrap: bool, from: usize, to: usize) -> bool {
        let (width, height) = (self.size.width() as i32, self.size.height() as i32);
        let (from, to) = (from as i32, to as i32);
        let (dx, dy) = (to % width - from % width, to / width - from / width);
        let is_offset = |x: i32, y: i32| match stencil {
            Stencil::Cross => x * x + y * y <= 1,
            Stencil::Diagonal => matches!(x * x + y * y, 0 | 2),
            Stencil::Knight => matches!(x * x + y * y, 0 | 5),
            Stencil::RowColumn => x == 0 || y == 0,
            Stencil::Offsets(offsets) => offsets.contains(&(x, y)),
            other => unreachable!("{other:?} is never drawn"),
        };
        let laps = if wrap { -4..=4 } else { 0..=0 };
        laps.clone().any(|i| laps.clone().any(|j| is_offset(dx + i * width, dy + j * height)))
    }

    fn masked(&self, lights: &[u8]) -> Vec<u8> {
        lights.iter().zip(&self.holes).map(|(&light, &hole)| if hole { 0 } else { light }).collect()
    }

    pub fn targets(&self) -> Vec<Vec<u8>> {
        let all = |colour| self.masked(&vec![colour; self.size.area()]);
        match &self.goal {
            Goal::Off => vec![all(0)],
            Goal::On => vec![all(1)],
            Goal::Uniform => (0..self.colours).map(all).collect(),
            Goal::Pattern(pattern) => vec![self.masked(&digits_of(pattern))],
            other => unreachable!("{other:?} is never drawn"),
        }
    }

    fn near_goal(&self, presses: &[usize]) -> Vec<u8> {
        let wiring = self.wiring();
        let pressed = presses.iter().filter_map(|&press| wiring[press % wiring.len()].as_ref());
        pressed.fold(self.targets().pop().unwrap(), |state, lights| self.pressed(&state, lights))
    }

    pub fn pressed(&self, state: &[u8], lights: &BTreeMap<usize, i32>) -> Vec<u8> {
        let mut next = state.to_vec();
        for (&light, step) in lights {
            next[light] = (i32::from(next[light]) + step).rem_euclid(self.colours.into()) as u8;
        }
        next
    }

    /// By a textbook breadth-first search.
    pub fn fewest(&self) -> Option<u64> {
        let (wiring, targets) = (self.wiring(), self.targets());
        let mut distances = HashMap::from([(self.lights.clone(), 0)]);
        let mut queue = VecDeque::from([self.lights.clone()]);
        while let Some(state) = queue.pop_front() {
            let distance = distances[&state];
            if targets.contains(&state) {
                return Some(distance);
            }
            for (button, lights) in wiring.iter().enumerate() {
                let Some(lights) = lights.as_ref().filter(|_| !self.lit_only || state[button] != 0)
                else {
                    continue;
                };
                distances.entry(self.pressed(&state, lights)).or_insert_with_key(|next| {
                    queue.push_back(next.clone());
                    distance + 1
                });
            }
        }
        None
    }

    /// How often each solution presses each button, by trying every combination.
    pub fn solutions(&self) -> BTreeSet<Vec<u8>> {
        let mut ways = vec![(Vec::new(), self.lights.clone())];
        for lights in self.wiring() {
            for (times, mut state) in std::mem::take(&mut ways) {
                for more in 0..if lights.is_some() { self.colours } else { 1 } {
                    ways.push(([&times[..], &[more]].concat(), state.clone()));
                    state = lights.iter().fold(state, |state, lights| self.pressed(&state, lights));
                }
            }
        }
        let targets = self.targets();
        ways.into_iter().filter(|(_, state)| targets.contains(state)).map(|way| way.0).collect()
    }

    pub fn is_refuted_by(&self, weights: &Grid) -> bool {
        let (weights, colours) = (digits_of(weights), usize::from(self.colours));
        let sum = |state: &[u8]| {
            state.iter().zip(&weights).map(|(a, b)| usize::from(a * b)).sum::<usize>() % colours
        };
        let own = sum(&self.lights);
        self.wiring().iter().flatten().all(|lights| sum(&self.pressed(&self.lights, lights)) == own)
            && self.targets().iter().all(|target| sum(target) != own)
    }
}
