//! A wiring that is listed button by button.

use super::bounds::{MAX_BUTTONS, MAX_WIRES};
use super::kernels::ones;

/// For each button, the set of its lights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Buttons {
    /// Where each button's run in `bundles` ends.
    ends: Vec<u32>,
    bundles: Vec<Bundle>,
    wires: usize,
    widest: usize,
}

/// The wires to some of 32 lights in a row, so that a dense wiring takes two bits a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bundle {
    first: u32,
    mask: u32,
}

impl Buttons {
    /// Adds a button, whose lights may repeat and come in any order.
    pub(crate) fn push(&mut self, lights: impl IntoIterator<Item = usize>) {
        let (mut bundles, mut wires) = (Vec::<Bundle>::new(), 0);
        for light in lights.into_iter().take(MAX_WIRES + 1) {
            // An index past 32 bits stays past the last light, for the builder to refuse.
            let light = u32::try_from(light).unwrap_or(u32::MAX);
            let (first, mask) = (light / 32 * 32, 1 << (light % 32));
            match bundles.last_mut() {
                Some(last) if last.first == first => last.mask |= mask,
                _ => bundles.push(Bundle { first, mask }),
            }
            wires += 1;
        }
        if wires <= MAX_WIRES {
            wires = self.push_merged(bundles);
        }
        self.wires += wires;
        self.widest = self.widest.max(wires);
        self.ends.push(self.bundles.len() as u32);
    }

    /// Gives the number of distinct wires.
    fn push_merged(&mut self, mut bundles: Vec<Bundle>) -> usize {
        bundles.sort_unstable_by_key(|bundle| bundle.first);
        let mut wires = 0;
        for same in bundles.chunk_by(|a, b| a.first == b.first) {
            let mask = same.iter().fold(0, |mask, bundle| mask | bundle.mask);
            self.bundles.push(Bundle { mask, ..same[0] });
            wires += mask.count_ones() as usize;
        }
        wires
    }

    pub(crate) const fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) const fn is_too_large(&self) -> bool {
        self.len() > MAX_BUTTONS || self.wires > MAX_WIRES
    }

    /// The most lights that any button has.
    pub(crate) const fn widest(&self) -> usize {
        self.widest
    }

    /// The lights of `button`, in order.
    #[inline]
    pub(crate) fn lights(&self, button: usize) -> impl Iterator<Item = usize> + '_ {
        self.bundles_of(button).iter().flat_map(|bundle| {
            ones(bundle.mask.into()).map(move |place| bundle.first as usize + place)
        })
    }

    pub(crate) fn last_light(&self, button: usize) -> Option<usize> {
        self.bundles_of(button).last().map(|last| (last.first + last.mask.ilog2()) as usize)
    }

    #[inline]
    fn bundles_of(&self, button: usize) -> &[Bundle] {
        let start = button.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bundles[start as usize..self.ends[button] as usize]
    }
}
