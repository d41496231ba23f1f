//! The colours along the pieces' sides, and their weight relative to shape in the cost of a join.
//!
//! The gap between two shapes is multiplied by a power of the difference between their colours. The
//! exponent is chosen to best separate the best mates of a sample of sides from the runners-up. It
//! is therefore zero for the plain backs of pieces, and high where all tabs have one shape.

use super::outline::Outline;
use super::profile::{MIN_GAP, POINTS, Profile, cosine_transform};
use crate::Stop;
use crate::core::meter::Meter;

/// The number of colour samples along a side.
const SAMPLES: usize = POINTS;
/// The number of consecutive colour samples that are summed into one entry of a descriptor.
const SAMPLES_PER_BIN: usize = 8;
/// The number of DCT frequencies of each colour channel in the features for metric learning. On
/// scans of the printed faces of real pieces, further frequencies only added noise.
const FEATURE_WAVES: usize = 8;
/// The weight of brightness relative to the two opponent-colour channels. It is lower because a
/// scanner's lighting varies across a sheet and with a side's direction.
const BRIGHTNESS_WEIGHT: f32 = 0.5;
/// The noise floor that is added to every colour difference, in levels out of 255, so that tiny
/// differences count as about equal.
const NOISE: f32 = 2.0;
/// The exponents that are tried for the colour difference, in ascending order. A join's cost is
/// `gap * difference^exponent`, where `gap` is the distance between the two sides' shapes. Zero
/// ignores colour.
const POWERS: [f32; 4] = [0.0, 0.5, 1.0, 2.0];
/// The most sides that are sampled to choose the exponent of the colour difference in the cost.
const TRIED_SIDES: usize = 96;
/// How many of a side's next-best mates, after the best, are used to rate an exponent of the colour
/// difference. The rating is the margin in log cost between the best mate and the second best,
/// divided by the range of log costs among these runners-up.
const RUNNERS_UP: usize = 6;
/// The tolerance in choosing the exponent of the colour difference. Each exponent is rated by how
/// well it separates best mates from runners-up, and the lowest one that reaches this fraction of
/// the top rating is chosen. The sample is too noisy to trust a smaller gain.
const NEAR_BEST_RATIO: f32 = 0.9;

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
                BRIGHTNESS_WEIGHT * (red + green + blue) / 3.0,
                (red - blue) / 2.0,
                (red + blue) / 4.0 - green / 2.0,
            ]
        };
        let samples: [_; SAMPLES] = std::array::from_fn(sample);
        Self([0, 1, 2].map(|channel| samples.map(|sample| sample[channel])))
    }

    /// The mean Euclidean distance between this side's colours and the facing colours of `mate`,
    /// which runs in the opposite direction, plus [`NOISE`].
    fn difference(&self, mate: &Self) -> f32 {
        let distances: [f32; SAMPLES] = std::array::from_fn(|i| {
            let apart =
                [0, 1, 2].map(|channel| self.0[channel][i] - mate.0[channel][SAMPLES - 1 - i]);
            (apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]).sqrt()
        });
        NOISE + distances.iter().sum::<f32>() / SAMPLES as f32
    }
}

/// The lowest DCT coefficients of a side's `colours`, and of the same colours reversed, as a
/// perfect mate would have them. A side without colours counts as black.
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
    /// The colours of each side, by side index; `None` for a flat side.
    strips: Vec<Option<Strip>>,
    power: f32,
    /// The distance between the shapes of a side and its best mate, as a geometric mean over the
    /// sampled sides.
    typical_gap: f32,
    /// The geometric mean of the colour difference between a sampled side and its best mate.
    typical_difference: f32,
}

impl Colours {
    /// Fits the exponent with which the colour difference enters the cost of a join. Returns `None`
    /// if a non-flat side has no colours, if there are too few sides, or if colours do not help to
    /// tell mates apart.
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
        // Each side needs a best mate and `RUNNERS_UP` more among the sides of other pieces, and up
        // to four of the sides are on its own piece.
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
        let enough = NEAR_BEST_RATIO * trials.iter().map(Trial::separation).fold(0.0, f32::max);
        let best = trials.into_iter().find(|trial| trial.separation() >= enough);
        Ok(best.filter(|best| best.power > 0.0).map(|best| {
            let [typical_gap, typical_difference] = best.logs.map(|sum| (sum / best.sides).exp());
            Self { strips, power: best.power, typical_gap, typical_difference }
        }))
    }

    /// The factor by which colour scales the cost of joining the sides with indices `a` and `b`. It
    /// is 1 for a typical pair of mates.
    pub(super) fn factor(&self, a: usize, b: usize) -> f32 {
        let both = self.strips[a].as_ref().zip(self.strips[b].as_ref());
        both.map_or(1.0, |(a, b)| (a.difference(b) / self.typical_difference).powf(self.power))
    }

    /// The colour part of a side's descriptor: its colours summed in bins along the side, and
    /// scaled to be comparable with the shape part.
    pub(super) fn descriptor(&self, side: usize) -> impl DoubleEndedIterator<Item = [f32; 3]> {
        let scale = self.power * self.typical_gap / self.typical_difference;
        let strip = self.strips[side].as_ref();
        (0..SAMPLES).step_by(SAMPLES_PER_BIN).map(move |start| {
            let sum = |channel: &[f32; SAMPLES]| {
                scale * channel[start..start + SAMPLES_PER_BIN].iter().sum::<f32>()
            };
            strip.map_or([0.0; 3], |strip| strip.0.each_ref().map(sum))
        })
    }
}

/// Statistics on how well one exponent of the colour difference separates best mates from
/// runners-up, summed over the sampled sides.
struct Trial {
    power: f32,
    sides: f32,
    /// Two sums over the sampled sides, each side being compared with its best mate: of the log
    /// distance between their shapes, and of the log difference between their colours.
    logs: [f32; 2],
    /// The sum, over the sampled sides, of the log cost of a side's second-best mate minus that of
    /// its best.
    lead: f32,
    /// The sum, over the sampled sides, of the range of log costs among a side's [`RUNNERS_UP`]
    /// next-best mates after the best.
    spread: f32,
}

impl Trial {
    const fn new(power: f32) -> Self {
        Self { power, sides: 0.0, logs: [0.0; 2], lead: 0.0, spread: f32::MIN_POSITIVE }
    }

    /// Adds one sampled side to the sums. `logs` has an entry for each side that it is compared
    /// with: the log distance between their shapes, and the log difference between their colours.
    /// The entries are reordered.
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
