//! Light chasing for any wiring.
//!
//! Each light gives an equation in the presses of its buttons. An equation with one unknown left
//! forces that unknown, if its coefficient has an inverse; when none is forced, the next unknown
//! becomes a *seed*, to be chosen. Given the seeds, everything else follows in one pass, and only
//! the equations that forced nothing, the *checks*, can fail. A stencil leaves about as many seeds
//! as a few rows have cells.

use std::collections::VecDeque;
use std::mem;

use bitvec::vec::BitVec;

use super::ring::Ring;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Ruleset, Wiring};

/// A ruleset viewed as a sparse linear system over `ring`. A coefficient is the amount by which a
/// button advances a light.
///
/// Each button is an unknown, and each cell an equation. The row-column stencil would make the
/// system dense, so it gets an auxiliary unknown and equation for every row and column: the line's
/// unknown plus the line's presses is zero. A light's own press plus the unknowns of its two lines
/// is then *minus* the light's change.
#[derive(Clone, Copy)]
pub(super) struct Equations<'a> {
    pub(super) rules: &'a Ruleset,
    pub(super) ring: Ring,
}

impl Equations<'_> {
    /// Whether the system has the auxiliary unknowns and equations of the row-column stencil.
    #[inline]
    pub(super) fn has_lines(self) -> bool {
        matches!(self.rules.wiring(), Wiring::RowColumn)
    }

    fn lines(self) -> usize {
        if self.has_lines() { self.rules.size().height() + self.rules.size().width() } else { 0 }
    }

    /// The number of equations.
    pub(super) fn len(self) -> usize {
        self.rules.size().area() + self.lines()
    }

    fn unknowns(self) -> usize {
        self.rules.button_size().area() + self.lines()
    }

    /// About how many equations each unknown appears in, which is the cost of substituting its
    /// value.
    pub(super) fn steps_each(self) -> usize {
        if self.has_lines() { 5 } else { self.rules.widest_reach() }
    }

    /// The order in which light chasing picks its free variables. It runs along the board's short
    /// side, so that the fewest are needed. The row-column stencil's auxiliary unknowns, one for
    /// each row and column, come last. By then the buttons have determined them, so every free
    /// variable is a button.
    fn seed_order(self) -> impl Iterator<Item = usize> {
        let size = self.rules.button_size();
        let (width, height) = (size.width(), size.height());
        let is_wide = width > height && self.rules.stencil().is_some();
        let buttons = (0..size.area()).map(move |place| {
            if is_wide { place % height * width + place / height } else { place }
        });
        buttons.filter(move |&b| self.rules.has_button(b)).chain(size.area()..self.unknowns())
    }

    /// Calls `visit` with each equation that contains `unknown`, and its coefficient there.
    #[inline]
    pub(super) fn holding(self, unknown: usize, mut visit: impl FnMut(usize, u8)) {
        if !self.has_lines() {
            return self.rules.reach(unknown, visit);
        }
        let size = self.rules.size();
        let mut visit = |equation| visit(equation, 1);
        let (rows, columns) = (size.area(), size.area() + size.height());
        visit(unknown);
        let line = if unknown < rows {
            let cell = size.cell_at(unknown);
            return [rows + cell.y(), columns + cell.x()].into_iter().for_each(visit);
        } else if unknown < columns {
            let y = unknown - rows;
            (y * size.width()..(y + 1) * size.width()).step_by(1)
        } else {
            (unknown - columns..size.area()).step_by(size.width())
        };
        line.filter(|&cell| self.rules.has_light(cell)).for_each(visit);
    }

    /// The modular inverse of the coefficient of `step.unknown` in `step.equation`, if it has one.
    #[inline]
    fn inverse(self, step: Step) -> Option<u8> {
        if !self.rules.has_steps() {
            return Some(1);
        }
        let mut coefficient = 0;
        self.holding(step.unknown as usize, |equation, found| {
            if equation == step.equation as usize {
                coefficient = found;
            }
        });
        (1..self.ring.modulus).find(|inverse| inverse * coefficient % self.ring.modulus == 1)
    }
}

/// One substitution of light chasing: `equation` determines the value of `unknown`.
#[derive(Clone, Copy, Debug)]
struct Step {
    unknown: u32,
    equation: u32,
}

/// A plan for light chasing: the substitutions that determine all other unknowns from the freely
/// chosen ones (the seeds), and the equations that are left over as `checks`.
#[derive(Debug)]
pub(super) struct Chase {
    steps: Vec<Step>,
    pub(super) checks: Vec<u32>,
}

impl Chase {
    pub(super) const BYTES_PER_STEP: usize = size_of::<Step>();

    /// Plans the order of substitutions. Returns the plan, and the unknowns that it leaves free.
    pub(super) fn plan(
        equations: Equations<'_>,
        meter: &mut Meter,
    ) -> Result<(Self, Vec<u32>), Stop> {
        meter.check_fits((equations.len() + equations.unknowns()).saturating_mul(10))?;
        let mut planner = Planner::new(equations, meter)?;
        let mut steps = Vec::with_capacity(equations.unknowns().min(equations.len()));
        let mut seeds = Vec::new();
        for unknown in equations.seed_order() {
            while let Some(step) = planner.next_forced() {
                planner.settle(step.unknown, meter)?;
                steps.push(step);
            }
            meter.poll(1)?;
            if !planner.is_settled[unknown] {
                planner.settle(unknown as u32, meter)?;
                seeds.push(unknown as u32);
            }
        }
        Ok((Self { steps, checks: planner.checks(meter)? }, seeds))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.steps[..]) + size_of_val(&self.checks[..])
    }

    /// Forward substitution: computes every unknown from the freely chosen ones, and calls `found`
    /// with each unknown that is not zero. `seeds` lists the chosen unknowns with their values;
    /// those that it omits are zero.
    ///
    /// `needs` holds each equation's residual. Afterwards a residual can be nonzero only in an
    /// equation that determined no unknown. `T` is one number, or a SIMD block of independent
    /// numbers.
    #[inline]
    pub(super) fn run<T: Copy + Default + PartialEq>(
        &self,
        equations: Equations<'_>,
        needs: &mut [T],
        seeds: impl Iterator<Item = (u32, T)>,
        subtract: impl Fn(&mut T, &T),
        mut found: impl FnMut(usize, T),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let steps_each = equations.steps_each();
        let has_steps = equations.rules.has_steps();
        let mut settle = |unknown: u32, value: T, needs: &mut [T]| {
            if value == T::default() {
                return;
            }
            // In most wirings every coefficient is 1, which needs no inner loop of subtractions.
            if has_steps {
                equations.holding(unknown as usize, |e, coefficient| {
                    (0..coefficient).for_each(|_| subtract(&mut needs[e], &value));
                });
            } else {
                equations.holding(unknown as usize, |e, _| subtract(&mut needs[e], &value));
            }
            found(unknown as usize, value);
        };
        for (seed, value) in seeds {
            meter.poll(steps_each)?;
            settle(seed, value, needs);
        }
        for &step in &self.steps {
            meter.poll(steps_each)?;
            let mut value = needs[step.equation as usize];
            if has_steps && let Some(inverse) = equations.inverse(step) {
                // Multiply the residual by `inverse` with subtraction alone: subtract it
                // `modulus - inverse` times from zero.
                let need = mem::take(&mut value);
                (inverse..equations.ring.modulus).for_each(|_| subtract(&mut value, &need));
            }
            settle(step.unknown, value, needs);
        }
        Ok(())
    }

    /// Back substitution in the transposed system. `weights` starts with a multiplier for each
    /// equation that determines no unknown, and gains one for each of the others. That multiplier
    /// makes the unknown that the equation determines cancel in the weighted sum of all equations.
    /// Going in reverse order, the unknown's other equations already have their multipliers.
    pub(super) fn spread_weights(
        &self,
        equations: Equations<'_>,
        weights: &mut [u8],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let modulus = u64::from(equations.ring.modulus);
        for &step in self.steps.iter().rev() {
            meter.poll(equations.steps_each())?;
            let mut sum = 0;
            equations.holding(step.unknown as usize, |e, coefficient| {
                sum += u64::from(coefficient * weights[e])
            });
            let negated_inverse = modulus - u64::from(equations.inverse(step).unwrap_or(1));
            weights[step.equation as usize] = (sum * negated_inverse % modulus) as u8;
        }
        Ok(())
    }
}

/// Plans light chasing by peeling, as in the decoding of erasure codes: it repeatedly takes an
/// equation with only one undetermined unknown, which that equation then determines.
struct Planner<'a> {
    equations: Equations<'a>,
    /// For each equation, the number of its undetermined unknowns and the XOR of their indices.
    /// When one unknown is left, the XOR is its index.
    open: Vec<(u32, u32)>,
    is_settled: BitVec,
    has_forced: BitVec,
    /// A FIFO queue of the equations that were reduced to a single undetermined unknown.
    forcing: VecDeque<u32>,
}

impl<'a> Planner<'a> {
    fn new(equations: Equations<'a>, meter: &mut Meter) -> Result<Self, Stop> {
        let mut open = vec![(0, 0); equations.len()];
        for unknown in equations.seed_order() {
            meter.poll(equations.steps_each())?;
            equations
                .holding(unknown, |e, _| open[e] = (open[e].0 + 1, open[e].1 ^ unknown as u32));
        }
        let mut forcing = VecDeque::new();
        for (equation, &(left, _)) in (0..).zip(&open) {
            meter.poll(1)?;
            forcing.extend((left == 1).then_some(equation));
        }
        let is_settled = BitVec::repeat(false, equations.unknowns());
        let has_forced = BitVec::repeat(false, equations.len());
        Ok(Self { equations, open, is_settled, has_forced, forcing })
    }

    fn next_forced(&mut self) -> Option<Step> {
        while let Some(equation) = self.forcing.pop_front() {
            if let (1, unknown) = self.open[equation as usize]
                && self.equations.inverse(Step { unknown, equation }).is_some()
            {
                self.has_forced.set(equation as usize, true);
                return Some(Step { unknown, equation });
            }
        }
        None
    }

    fn settle(&mut self, unknown: u32, meter: &mut Meter) -> Result<(), Stop> {
        self.is_settled.set(unknown as usize, true);
        self.equations.holding(unknown as usize, |equation, _| {
            let (left, names) = &mut self.open[equation];
            (*left, *names) = (*left - 1, *names ^ unknown);
            if *left == 1 {
                self.forcing.push_back(equation as u32);
            }
        });
        meter.poll(self.equations.steps_each())
    }

    fn checks(self, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let rules = self.equations.rules;
        let mut checks = Vec::new();
        for equation in self.has_forced.iter_zeros() {
            meter.poll(1)?;
            if equation >= rules.size().area() || rules.has_light(equation) {
                checks.push(equation as u32);
            }
        }
        Ok(checks)
    }
}
