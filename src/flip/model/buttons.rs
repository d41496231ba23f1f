//! A wiring (which lights each button changes) that is stored as a list for each button.

use super::bounds::{MAX_BUTTONS, MAX_WIRES};
use super::error::BoardError;
use super::kernels::ones;

/// For each button, its *wires*. A wire names one light that the button changes. It also has a
/// *step*, which is the number of colours by which a press advances that light.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Buttons {
    /// For each button, the index in `bundles` at which its bundles end.
    ends: Vec<u32>,
    bundles: Vec<Bundle>,
    wires: usize,
    widest: usize,
    has_steps: bool,
}

/// A bitmask of the lights that one button advances by the same `step`, within one aligned block of
/// 32 lights. If buttons change most lights, this takes three bits per pair of a button and a
/// light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Bundle {
    first: u32,
    mask: u32,
    step: i32,
}

impl Buttons {
    pub(crate) const BYTES_PER_BUNDLE: usize = size_of::<Bundle>();

    /// Adds a button. Each of `wires` is a light's index and the number of colours by which a press
    /// advances it. They may repeat and come in any order. Returns the number of repeats that were
    /// dropped.
    pub(crate) fn push(&mut self, wires: impl IntoIterator<Item = (usize, i32)>) -> usize {
        let start = self.bundles.len();
        let mut listed = 0;
        for (light, step) in wires.into_iter().take(MAX_WIRES + 1) {
            // Saturate an index beyond 32 bits, so that it stays out of range and the builder
            // refuses it.
            let light = u32::try_from(light).unwrap_or(u32::MAX);
            self.join(start, Bundle { first: light / 32 * 32, mask: 1 << (light % 32), step });
            self.has_steps |= step != 1;
            listed += 1;
        }
        if listed <= MAX_WIRES && !self.bundles[start..].is_sorted_by_key(|b| (b.first, b.step)) {
            let mut unsorted = self.bundles.split_off(start);
            unsorted.sort_unstable_by_key(|bundle| (bundle.first, bundle.step));
            unsorted.into_iter().for_each(|bundle| self.join(start, bundle));
        }
        let mut distinct = 0;
        let mut advance = 0_usize;
        for Bundle { mask, step, .. } in &self.bundles[start..] {
            let count = mask.count_ones() as usize;
            distinct += count;
            advance = advance.saturating_add(count.saturating_mul(step.unsigned_abs() as usize));
        }
        self.wires += if listed > MAX_WIRES { listed } else { distinct };
        self.widest = self.widest.max(advance);
        self.ends.push(self.bundles.len() as u32);
        listed - distinct
    }

    /// Appends `bundle` to the current button's bundles, which begin at `start`. It is merged into
    /// the last of them if both cover the same block of 32 lights and have the same `step`.
    #[inline]
    fn join(&mut self, start: usize, bundle: Bundle) {
        match self.bundles[start..].last_mut() {
            Some(last) if (last.first, last.step) == (bundle.first, bundle.step) => {
                last.mask |= bundle.mask
            }
            _ => self.bundles.push(bundle),
        }
    }

    /// The same buttons, with the amount by which each advances each light reduced modulo
    /// `colours`. A light whose amount becomes 0 is dropped from its button. Fails if a button
    /// lists one light with two different amounts.
    pub(crate) fn modulo(self, colours: u8) -> Result<Self, BoardError> {
        if !self.has_steps {
            return Ok(self);
        }
        let mut reduced = Self::default();
        for button in 0..self.len() {
            let wires =
                self.wires(button).map(|(light, step)| (light, step.rem_euclid(colours.into())));
            let mut wires: Vec<_> = wires.collect();
            wires.sort_unstable();
            wires.dedup();
            if let Some(pair) = wires.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(BoardError::TwoSteps { button, light: pair[0].0 });
            }
            reduced.push(wires.into_iter().filter(|&(_, step)| step != 0));
        }
        Ok(reduced)
    }

    pub(crate) const fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) const fn bundles(&self) -> usize {
        self.bundles.len()
    }

    pub(crate) const fn is_too_large(&self) -> bool {
        self.len() > MAX_BUTTONS || self.wires > MAX_WIRES
    }

    /// The most that one press changes the lights in total: the largest sum, over one button's
    /// lights, of the absolute number of colours by which each is advanced.
    pub(crate) const fn widest(&self) -> usize {
        self.widest
    }

    /// Whether any button advances a light by an amount other than 1.
    pub(crate) const fn has_steps(&self) -> bool {
        self.has_steps
    }

    /// The lights that `button` changes, each with the number of colours by which a press advances
    /// it. Lights that advance equally come in ascending order.
    #[inline]
    pub(crate) fn wires(&self, button: usize) -> impl Iterator<Item = (usize, i32)> + '_ {
        self.bundles_of(button).iter().flat_map(|&Bundle { first, mask, step }| {
            ones(mask.into()).map(move |place| (first as usize + place, step))
        })
    }

    pub(crate) fn last_light(&self, button: usize) -> Option<usize> {
        let last_of = |bundle: &Bundle| (bundle.first + bundle.mask.ilog2()) as usize;
        self.bundles_of(button).iter().map(last_of).max()
    }

    #[inline]
    fn bundles_of(&self, button: usize) -> &[Bundle] {
        let start = button.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bundles[start as usize..self.ends[button] as usize]
    }
}
