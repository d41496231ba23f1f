//! A cost that is learned from examples of true joins: KISSME (Köstinger and others, 2012).
//!
//! The residual of a join is the tab's features minus those that a perfect mate of its blank would
//! have. Shadow and thickness make part of the residual depend on the two sides' directions in the
//! image; that part is regressed out. The rest is whitened by its covariance, and each principal
//! axis is weighted by how much more widely non-mates spread along it than mates.
//!
//! Two things keep a small puzzle from overfitting. The covariance is shrunk towards its diagonal.
//! And the metric is cross-fitted: the pairs of pieces are split into folds, and a pair is scored
//! by a model trained on the other folds, so no wrong example can confirm itself.

use nalgebra::{DMatrix, DVector};

use crate::Stop;
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::costs::{EdgeCost, Features};
use crate::jigsaw::model::PieceSide;

/// The number of folds into which the example joins are split for cross-fitting: a join is scored
/// by a metric that was learned from the other folds.
const FOLDS: usize = 4;
/// The fewest example joins from which a metric is learned.
const MIN_EXAMPLES: usize = 16;
/// The most example joins that are used. A larger set is subsampled to save time.
const MAX_EXAMPLES: usize = 2000;
/// The dimension of the learned embedding. The most discriminative axes are kept.
const AXES: usize = 32;
/// How many leading axes of the embedding form the descriptor for nearest-neighbour search.
const DESCRIPTOR_AXES: usize = 20;
/// The ridge penalty of the regression that predicts the difference between two mates' features
/// from the directions of the two sides in the image. The penalty is added to the diagonal of the
/// Gram matrix, to which one example adds about 1.
const RIDGE: f64 = 2.0;
/// Added to each feature's variance, since a grey image has no variance in hue.
const MIN_VARIANCE: f64 = 1e-5;
/// The floor on the squared weight of an axis of the learned embedding, since a small sample may
/// underrate how well the axis tells mates from non-mates.
const MIN_WEIGHT: f64 = 0.02;

/// A side's coordinates in the learned feature space of one cross-fitting fold. It has one set for
/// joins in which it is the tab, and one for those in which it is the blank.
struct Embedding {
    as_tab: [f32; AXES],
    as_blank: [f32; AXES],
}

pub(super) struct Metric<'a> {
    pieces: &'a dyn EdgeCost,
    /// Indexed by side: its bulge (positive for a tab, negative for a blank), and its embedding in
    /// each fold.
    sides: Vec<(f32, [Embedding; FOLDS])>,
}

impl<'a> Metric<'a> {
    /// Learns a metric from `examples`, which are pairs of sides believed to be mates. Returns
    /// `None` if the examples are too few, the memory limit is too low, or the fit fails.
    pub(super) fn learn(
        pieces: &'a dyn EdgeCost,
        examples: &[[PieceSide; 2]],
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let count = 4 * pieces.pieces();
        // Check for twice the embeddings' memory, since the assembly pass that uses them needs
        // about as much again.
        if examples.len() < MIN_EXAMPLES
            || meter.check_fits(2 * count * size_of::<[Embedding; FOLDS]>()).is_err()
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

/// The map from a side's features to its embedding, fitted for one cross-fitting fold.
struct Projection {
    /// The regression coefficients that predict the feature difference of two mates from their
    /// [`covariates`]: one row for each feature, and one column for each covariate.
    bias: DMatrix<f64>,
    /// The projection matrix: each row is one whitened and weighted axis.
    axes: DMatrix<f64>,
}

/// The five regressors that predict the difference between two mates' features: an intercept, the x
/// and y of the tab's direction in the image, and those of the blank's. A side that is `None` gives
/// zeros; the intercept belongs to the tab.
fn covariates(tab: Option<&Features>, blank: Option<&Features>) -> DVector<f64> {
    let [one, x, y] = tab.map_or([0.0; 3], |tab| [1.0, tab.direction.re, tab.direction.im]);
    let blank = blank.map(|blank| blank.direction).unwrap_or_default();
    DVector::from_vec(vec![one, x, y, blank.re, blank.im])
}

fn vector(features: &[f32]) -> DVector<f64> {
    DVector::from_iterator(features.len(), features.iter().copied().map(f64::from))
}

impl Projection {
    /// Fits the projection to `examples`, each the features of a tab and of its blank. Returns
    /// `None` if there are no examples or a matrix decomposition fails.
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
        // Shrink the covariance towards its diagonal. The diagonal gets the weight of `dimensions`
        // examples, against `count` for the full covariance.
        mates *= count / (count + dimensions as f64);
        mates.set_diagonal(&variances);
        let whitening = mates
            .cholesky()?
            .l()
            .solve_lower_triangular(&DMatrix::identity(dimensions, dimensions))?;

        // The difference of two independent non-mates has twice the covariance of one side.
        let mut tabs =
            columns(&|tab, _| vector(&tab.own) - &bias * self::covariates(Some(tab), None));
        let mean = tabs.column_mean();
        tabs.column_iter_mut().for_each(|mut tab| tab -= &mean);
        let non_mates =
            (scatter(&(&whitening * tabs)) * (2.0 / count)).try_symmetric_eigen(1e-9, 10_000)?;
        let mut order: Vec<_> = (0..dimensions).collect();
        order.sort_by_number(|&axis| -non_mates.eigenvalues[axis]);
        let weighted = DMatrix::from_fn(AXES.min(dimensions), dimensions, |axis, feature| {
            let spread = non_mates.eigenvalues[order[axis]].max(1.0);
            non_mates.eigenvectors[(feature, order[axis])]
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
