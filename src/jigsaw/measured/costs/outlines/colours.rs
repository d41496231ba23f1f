//! The colours along the sides, and how much they should count beside the shapes.
//!
//! The gap between two shapes is multiplied by a power of the difference between their colours. The
//! power is the one that best sets a sample of sides' best mates apart from the runners-up. So it is
//! zero for the backs of pieces, and high where all tabs have one shape.

use super::outline::Outline;
use super::profile::{MIN_GAP, POINTS, Profile, cosine_transform};
use crate::Stop;
use crate::core::meter::Meter;

/// How many colours of a side are compared, and how many of them a descriptor takes together.
const SAMPLES: usize = POINTS;
const STRETCH: usize = 8;
/// Cosine waves of each channel that the assembler learns from. More only added noise on real fronts.
const FEATURE_WAVES: usize = 8;
/// A scanner's light differs across a sheet and with a side's direction, so brightness counts less
/// than hue.
const BRIGHTNESS: f32 = 0.5;
/// Colours that differ by this many of 255 levels are as good as equal.
const NOISE: f32 = 2.0;
/// The powers that are tried, on this many sides, each against this many runners-up.
const POWERS: [f32; 4] = [0.0, 0.5, 1.0, 2.0];
const TRIED_SIDES: usize = 96;
const RUNNERS_UP: usize = 6;
/// The lowest power is taken that does this well beside the best, since a sample is noisy.
const NEARLY: f32 = 0.9;

/// Brightness and two opponent colours, at equal steps along a side.
#[derive(Clone, Debug)]
struct Strip([[f32; SAMPLES]; 3]);

impl Strip {
    fn new(colours: &[[u8; 3]]) -> Self {
        let sample = |place: usize| {
            let start = place * colours.len() / SAMPLES;
            let part = &colours[start..((place + 1) * colours.len()).div_ceil(SAMPLES)];
            let mean = |channel| {
                part.iter().map(|rgb: &[u8; 3]| f32::from(rgb[channel])).sum::<f32>()
                    / part.len() as f32
            };
            let [red, green, blue] = [0, 1, 2].map(mean);
            [
                BRIGHTNESS * (red + green + blue) / 3.0,
                (red - blue) / 2.0,
                (red + blue) / 4.0 - green / 2.0,
            ]
        };
        let samples: [_; SAMPLES] = std::array::from_fn(sample);
        Self([0, 1, 2].map(|channel| samples.map(|sample| sample[channel])))
    }

    /// The mean distance between facing colours. A mate runs the other way.
    fn difference(&self, mate: &Self) -> f32 {
        let distances: [f32; SAMPLES] = std::array::from_fn(|i| {
            let apart =
                [0, 1, 2].map(|channel| self.0[channel][i] - mate.0[channel][SAMPLES - 1 - i]);
            (apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]).sqrt()
        });
        NOISE + distances.iter().sum::<f32>() / SAMPLES as f32
    }
}

/// The lowest frequencies of a side's `colours`, and those of a perfect mate's. A side without
/// colours counts as black.
pub(super) fn features(colours: &[[u8; 3]]) -> [impl Iterator<Item = f32> + use<>; 2] {
    let Strip(own) = Strip::new(if colours.is_empty() { &[[0; 3]] } else { colours });
    let mut mate = own;
    mate.iter_mut().for_each(|channel| channel.reverse());
    let waves = |channel: [f32; SAMPLES]| {
        (0..FEATURE_WAVES).map(move |wave| cosine_transform(&channel, wave) / 255.0)
    };
    [own, mate].map(|channels| channels.into_iter().flat_map(waves))
}

#[derive(Clone, Debug)]
pub(super) struct Colours {
    /// By side; `None` for a flat one.
    strips: Vec<Option<Strip>>,
    power: f32,
    /// The usual gap and colour difference of a side and its best mate.
    typical_gap: f32,
    typical_difference: f32,
}

impl Colours {
    /// `None` if a side that is not flat has no colours, or if they do not help.
    pub(super) fn fit(
        outlines: &[Outline],
        profiles: &[Profile],
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        if outlines.iter().any(|side| !side.is_flat() && side.colours().is_empty()) {
            return Ok(None);
        }
        let strip = |side: &Outline| {
            meter.poll(256 + side.colours().len())?;
            Ok((!side.is_flat()).then(|| Strip::new(side.colours())))
        };
        let strips = outlines.iter().map(strip).collect::<Result<Vec<_>, Stop>>()?;
        let sides =
            strips.iter().enumerate().filter_map(|(side, strip)| Some((side, strip.as_ref()?)));
        let sides: Vec<_> = sides.collect();
        // A side has at most three others on its own piece.
        if sides.len() < RUNNERS_UP + 6 {
            return Ok(None);
        }
        let mut trials = POWERS.map(Trial::new);
        for &(own, strip) in sides.iter().step_by(sides.len().div_ceil(TRIED_SIDES)) {
            let wanted = profiles[own].mate();
            let others = sides.iter().filter(|(other, _)| other / 4 != own / 4);
            let compare = |&(other, theirs): &(usize, &Strip)| {
                meter.poll(64)?;
                let gap = wanted.distance(&profiles[other]).max(MIN_GAP);
                Ok([gap, strip.difference(theirs)].map(f32::ln))
            };
            let mut logs = others.map(compare).collect::<Result<Vec<_>, Stop>>()?;
            trials.iter_mut().for_each(|trial| trial.add(&mut logs));
        }
        let enough = NEARLY * trials.iter().map(Trial::separation).fold(0.0, f32::max);
        let best = trials.into_iter().find(|trial| trial.separation() >= enough);
        Ok(best.filter(|best| best.power > 0.0).map(|best| {
            let [typical_gap, typical_difference] = best.logs.map(|sum| (sum / best.sides).exp());
            Self { strips, power: best.power, typical_gap, typical_difference }
        }))
    }

    /// What the gap between two sides is multiplied by: 1 for a usual pair of mates.
    pub(super) fn factor(&self, a: usize, b: usize) -> f32 {
        let both = self.strips[a].as_ref().zip(self.strips[b].as_ref());
        both.map_or(1.0, |(a, b)| (a.difference(b) / self.typical_difference).powf(self.power))
    }

    /// The mean colours of each stretch of a side, on the scale of a profile's descriptor.
    pub(super) fn descriptor(&self, side: usize) -> impl DoubleEndedIterator<Item = [f32; 3]> {
        let scale = self.power * self.typical_gap / self.typical_difference;
        let strip = self.strips[side].as_ref();
        (0..SAMPLES).step_by(STRETCH).map(move |start| {
            let sum = |channel: &[f32; SAMPLES]| {
                scale * channel[start..start + STRETCH].iter().sum::<f32>()
            };
            strip.map_or([0.0; 3], |strip| strip.0.each_ref().map(sum))
        })
    }
}

/// How one power does on the sample.
struct Trial {
    power: f32,
    sides: f32,
    /// Sums over the sides: of the logarithms of the best mate's gap and difference, of its lead,
    /// and of the spread of the runners-up.
    logs: [f32; 2],
    lead: f32,
    spread: f32,
}

impl Trial {
    const fn new(power: f32) -> Self {
        Self { power, sides: 0.0, logs: [0.0; 2], lead: 0.0, spread: f32::MIN_POSITIVE }
    }

    /// Adds a side, given the logarithms of its gap and difference to each other side.
    fn add(&mut self, logs: &mut [[f32; 2]]) {
        let power = self.power;
        let cost = |[gap, difference]: [f32; 2]| gap + power * difference;
        let order = |a: &[f32; 2], b: &[f32; 2]| cost(*a).total_cmp(&cost(*b));
        let (best, &mut last, _) = logs.select_nth_unstable_by(RUNNERS_UP, order);
        best.sort_unstable_by(order);
        self.sides += 1.0;
        self.logs = [0, 1].map(|part| self.logs[part] + best[0][part]);
        self.lead += cost(best[1]) - cost(best[0]);
        self.spread += cost(last) - cost(best[1]);
    }

    fn separation(&self) -> f32 {
        self.lead / self.spread
    }
}
