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

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Ruleset, Wiring};

/// The rules as equations modulo the second field. The coefficients are the steps of the wires.
///
/// The unknowns are the buttons, and the equations the cells. The row-column stencil would make
/// them dense, so it gets one more of each for every row and column: a line's unknown and its
/// presses sum to zero. A light's own press and its two lines then sum to *minus* its change.
#[derive(Clone, Copy)]
pub(super) struct Equations<'a>(pub(super) &'a Ruleset, pub(super) u8);

impl Equations<'_> {
    #[inline]
    pub(super) fn has_lines(self) -> bool {
        matches!(self.0.wiring(), Wiring::RowColumn)
    }

    fn lines(self) -> usize {
        if self.has_lines() { self.0.size().height() + self.0.size().width() } else { 0 }
    }

    pub(super) fn len(self) -> usize {
        self.0.size().area() + self.lines()
    }

    fn unknowns(self) -> usize {
        self.0.button_size().area() + self.lines()
    }

    /// About how many equations an unknown is in.
    pub(super) fn steps_each(self) -> usize {
        if self.has_lines() { 5 } else { self.0.widest_reach() }
    }

    /// The unknowns in the order in which they become seeds: across the short side. The lines come
    /// last, when their presses have forced them, so that every seed is a button.
    fn seed_order(self) -> impl Iterator<Item = usize> {
        let size = self.0.button_size();
        let (width, height) = (size.width(), size.height());
        let is_wide = width > height && self.0.stencil().is_some();
        let buttons = (0..size.area()).map(move |place| {
            if is_wide { place % height * width + place / height } else { place }
        });
        buttons.filter(move |&b| self.0.has_button(b)).chain(size.area()..self.unknowns())
    }

    /// Visits the equations that hold `unknown`, each with its coefficient there.
    #[inline]
    pub(super) fn holding(self, unknown: usize, mut visit: impl FnMut(usize, u8)) {
        if !self.has_lines() {
            return self.0.reach(unknown, visit);
        }
        let (size, mut visit) = (self.0.size(), |equation| visit(equation, 1));
        let (rows, columns) = (size.area(), size.area() + size.height());
        visit(unknown);
        let (first, stride, length) = if unknown < rows {
            let cell = size.cell_at(unknown);
            return [rows + cell.y(), columns + cell.x()].into_iter().for_each(visit);
        } else if unknown < columns {
            ((unknown - rows) * size.width(), 1, size.width())
        } else {
            (unknown - columns, size.width(), size.height())
        };
        (first..).step_by(stride).take(length).filter(|&c| self.0.has_light(c)).for_each(visit);
    }

    /// The inverse of the coefficient of a step's unknown in its equation, if there is one.
    #[inline]
    fn inverse(self, step: Step) -> Option<u8> {
        if !self.0.has_steps() {
            return Some(1);
        }
        let mut coefficient = 0;
        self.holding(step.unknown as usize, |equation, found| {
            if equation == step.equation as usize {
                coefficient = found;
            }
        });
        (1..self.1).find(|inverse| inverse * coefficient % self.1 == 1)
    }
}

/// An unknown, and the equation that forces it.
#[derive(Clone, Copy, Debug)]
struct Step {
    unknown: u32,
    equation: u32,
}

/// The order in which the seeds settle the other unknowns.
#[derive(Debug)]
pub(super) struct Chase {
    steps: Vec<Step>,
    pub(super) checks: Vec<u32>,
}

impl Chase {
    pub(super) const BYTES_PER_STEP: usize = size_of::<Step>();

    /// The chase and its seeds.
    pub(super) fn plan(
        equations: Equations<'_>,
        meter: &mut Meter,
    ) -> Result<(Self, Vec<u32>), Stop> {
        meter.hold((equations.len() + equations.unknowns()).saturating_mul(10))?;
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

    /// Settles every unknown from the values of some `seeds`, the others being zero, and tells
    /// `found` of each that is not zero.
    ///
    /// `needs` holds what each equation lacks; afterwards only the checks can lack anything. A
    /// value may be one number or many side by side.
    #[inline]
    pub(super) fn run<T: Copy + Default + PartialEq>(
        &self,
        equations: Equations<'_>,
        needs: &mut [T],
        (seeds, subtract): (impl Iterator<Item = (u32, T)>, impl Fn(&mut T, &T)),
        mut found: impl FnMut(usize, T),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (steps_each, has_steps) = (equations.steps_each(), equations.0.has_steps());
        let mut settle = |unknown: u32, value: T, needs: &mut [T]| {
            if value == T::default() {
                return;
            }
            // Most wirings have no steps, and should not pay for a loop at each wire.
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
                // Multiply by the inverse: subtract `modulus - inverse` times from zero.
                let need = mem::take(&mut value);
                (inverse..equations.1).for_each(|_| subtract(&mut value, &need));
            }
            settle(step.unknown, value, needs);
        }
        Ok(())
    }

    /// Given weights for the checks, weighs each forcing equation so that the equations of its
    /// unknown sum to zero. Going backwards, all others of them have their weights by then.
    pub(super) fn spread_weights(
        &self,
        equations: Equations<'_>,
        weights: &mut [u8],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let modulus = u64::from(equations.1);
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

struct Planner<'a> {
    equations: Equations<'a>,
    /// For each equation, how many unknowns are left and their XOR, which names the last.
    open: Vec<(u32, u32)>,
    is_settled: BitVec,
    has_forced: BitVec,
    /// The equations that have come down to one unknown, oldest first.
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
        let (rules, mut checks) = (self.equations.0, Vec::new());
        for equation in self.has_forced.iter_zeros() {
            meter.poll(1)?;
            if equation >= rules.size().area() || rules.has_light(equation) {
                checks.push(equation as u32);
            }
        }
        Ok(checks)
    }
}
