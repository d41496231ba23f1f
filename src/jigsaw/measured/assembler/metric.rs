//! A cost that is learned from examples of true joins: KISSME (Köstinger and others, 2012).
//!
//! The residual of a join is the tab's features less those that its blank expects. The part of it
//! that the two sides' directions in the image predict, which is shadow and thickness, is regressed
//! out. The rest is whitened by its covariance, and each axis weighed by how much more widely
//! strangers spread along it.
//!
//! Two things keep a small puzzle from overfitting. The covariance is shrunk towards its diagonal.
//! And the metric is cross-fitted: all pairs of pieces fall into folds, and a pair is judged only by
//! what the examples of the other folds taught, so no wrong example can vouch for itself.

use nalgebra::{DMatrix, DVector};

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::costs::{EdgeCost, Features};
use crate::jigsaw::model::PieceSide;

const FOLDS: usize = 4;
/// Fewer examples than this teach nothing, and more than that only take time.
const MIN_EXAMPLES: usize = 16;
const MAX_EXAMPLES: usize = 2000;
/// The axes that are kept, the most telling first, and how many of them make a descriptor.
const AXES: usize = 32;
const DESCRIPTOR_AXES: usize = 20;
/// The penalty of the ridge regression on directions, in examples.
const RIDGE: f64 = 2.0;
/// Added to each feature's variance, since a grey image has no variance in hue.
const MIN_VARIANCE: f64 = 1e-5;
/// The least squared weight of an axis, which few examples may have judged wrongly.
const MIN_WEIGHT: f64 = 0.02;

/// A side in one fold's space, where true joins have about unit variance on each axis.
struct Embedding {
    as_tab: [f32; AXES],
    as_blank: [f32; AXES],
}

pub(super) struct Metric<'a> {
    pieces: &'a dyn EdgeCost,
    /// By side: its bulge, and its embedding in each fold.
    sides: Vec<(f32, [Embedding; FOLDS])>,
}

impl<'a> Metric<'a> {
    /// `None` if the examples are too few, or if the metric would take too much of the memory.
    pub(super) fn learn(
        pieces: &'a dyn EdgeCost,
        examples: &[[PieceSide; 2]],
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let count = 4 * pieces.pieces();
        // A pass needs about as much again.
        if examples.len() < MIN_EXAMPLES
            || meter.hold(2 * count * size_of::<[Embedding; FOLDS]>()).is_err()
        {
            return Ok(None);
        }
        let measure = |&pair: &[PieceSide; 2]| {
            let [a, b] = [pieces.features(pair[0])?, pieces.features(pair[1])?];
            Some((fold_of(pair), if a.bulge < b.bulge { [b, a] } else { [a, b] }))
        };
        let sample = examples.iter().step_by(examples.len().div_ceil(MAX_EXAMPLES));
        let sample: Vec<_> = sample.filter_map(measure).collect();
        let mut projections = Vec::new();
        for fold in 0..FOLDS {
            meter.check()?;
            let others = sample.iter().filter(|(own, _)| *own != fold).map(|(_, pair)| pair);
            let Some(projection) = Projection::fit(&others.collect::<Vec<_>>()) else {
                return Ok(None);
            };
            projections.push(projection);
        }
        let mut sides = Vec::with_capacity(count);
        for side in (0..count).filter_map(|side| pieces.features(PieceSide::at(side))) {
            meter.poll(4096)?;
            sides.push((side.bulge, std::array::from_fn(|fold| projections[fold].embed(&side))));
        }
        Ok(Some(Self { pieces, sides }))
    }
}

fn fold_of([a, b]: [PieceSide; 2]) -> usize {
    (a.piece() + b.piece()) % FOLDS
}

impl EdgeCost for Metric<'_> {
    fn pieces(&self) -> usize {
        self.pieces.pieces()
    }

    fn is_flat(&self, side: PieceSide) -> bool {
        self.pieces.is_flat(side)
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        let fold = fold_of([a, b]);
        let [a, b] = [a, b].map(|side| &self.sides[side.index()]);
        let [tab, blank] = if a.0 < b.0 { [b, a] } else { [a, b] };
        let axes = tab.1[fold].as_tab.iter().zip(&blank.1[fold].as_blank);
        axes.map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt().into()
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.sides[side.index()].1[0].as_tab[..DESCRIPTOR_AXES].to_vec()
    }

    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.sides[side.index()].1[0].as_blank[..DESCRIPTOR_AXES].to_vec()
    }
}

/// The linear map of one fold.
struct Projection {
    /// The residual that each of the [`covariates`] predicts, a column each.
    bias: DMatrix<f64>,
    /// The weighted axes, a row each.
    axes: DMatrix<f64>,
}

/// A constant and the direction of the tab, and then the direction of the blank.
fn covariates(tab: Option<&Features>, blank: Option<&Features>) -> DVector<f64> {
    let [one, x, y] = tab.map_or([0.0; 3], |tab| [1.0, tab.direction.re, tab.direction.im]);
    let blank = blank.map(|blank| blank.direction).unwrap_or_default();
    DVector::from_vec(vec![one, x, y, blank.re, blank.im])
}

fn vector(features: &[f32]) -> DVector<f64> {
    DVector::from_iterator(features.len(), features.iter().copied().map(f64::from))
}

impl Projection {
    /// Each example is a tab and its blank. `None` if there are none, or a decomposition fails.
    fn fit(examples: &[&[Features; 2]]) -> Option<Self> {
        let count = examples.len() as f64;
        let dimensions = examples.first()?[0].own.len();
        let columns = |column: &dyn Fn(&Features, &Features) -> DVector<f64>| {
            DMatrix::from_columns(
                &examples.iter().map(|[tab, blank]| column(tab, blank)).collect::<Vec<_>>(),
            )
        };
        let scatter = |columns: &DMatrix<f64>| columns * columns.transpose();

        let residuals = columns(&|tab, blank| vector(&tab.own) - vector(&blank.mate));
        let covariates = columns(&|tab, blank| covariates(Some(tab), Some(blank)));
        let gram = scatter(&covariates) + DMatrix::identity(5, 5) * RIDGE;
        let bias = &residuals * covariates.transpose() * gram.cholesky()?.inverse();

        let mut mates = scatter(&(residuals - &bias * covariates)) / count;
        let variances = mates.diagonal().add_scalar(MIN_VARIANCE);
        // The diagonal counts as one example for each dimension.
        mates *= count / (count + dimensions as f64);
        mates.set_diagonal(&variances);
        let whitening = mates
            .cholesky()?
            .l()
            .solve_lower_triangular(&DMatrix::identity(dimensions, dimensions))?;

        // The difference of two strangers has twice the covariance of one side.
        let mut tabs =
            columns(&|tab, _| vector(&tab.own) - &bias * self::covariates(Some(tab), None));
        let mean = tabs.column_mean();
        tabs.column_iter_mut().for_each(|mut tab| tab -= &mean);
        let strangers =
            (scatter(&(&whitening * tabs)) * (2.0 / count)).try_symmetric_eigen(1e-9, 10_000)?;
        let mut order: Vec<_> = (0..dimensions).collect();
        order.sort_by(|&a, &b| strangers.eigenvalues[b].total_cmp(&strangers.eigenvalues[a]));
        let weighted = DMatrix::from_fn(AXES.min(dimensions), dimensions, |axis, feature| {
            let spread = strangers.eigenvalues[order[axis]].max(1.0);
            strangers.eigenvectors[(feature, order[axis])]
                * (1.0 - spread.recip()).max(MIN_WEIGHT).sqrt()
        });
        Some(Self { bias, axes: weighted * whitening })
    }

    fn embed(&self, side: &Features) -> Embedding {
        let project = |features: DVector<f64>| {
            let point = &self.axes * features;
            std::array::from_fn(|axis| point.get(axis).map_or(0.0, |&at| at as f32))
        };
        Embedding {
            as_tab: project(vector(&side.own) - &self.bias * covariates(Some(side), None)),
            as_blank: project(vector(&side.mate) + &self.bias * covariates(None, Some(side))),
        }
    }
}
