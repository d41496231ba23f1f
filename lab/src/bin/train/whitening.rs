//! Preconditions the gradients of the dense layers by whitening their inputs.
//!
//! The inputs of a layer are all positive and strongly correlated. Plain Adam then moves all the
//! weights of a unit the same way at once, which learns slowly and kills ReLU units: a third of the
//! hidden units died so. Here Adam runs in coordinates in which the inputs are uncorrelated and of
//! unit size, as with the input factor of K-FAC. The model itself keeps its usual weights.

use anyhow::{Context, Result};
use gridplay::connect6::lab::architecture::{HEADS, VALUE_LAYER};
use nalgebra::{DMatrix, DVector};

use crate::row::{Row, ZERO, add_scaled};
use crate::sample::Sample;

/// The Tikhonov damping that is added to the second-moment matrix of a layer's inputs before
/// whitening. It keeps the optimiser's steps finite along inputs that hardly vary.
const DAMPING: f32 = 0.01;
/// The factor on the whitening matrices of the policy and value layers. It scales their learning
/// rate relative to that of the hidden layers.
const UPPER_RATE: f32 = 0.4;

/// The whitening transform of one dense layer: a change of coordinates in which the layer's inputs
/// are uncorrelated and of unit size.
#[derive(Debug)]
pub struct Whitening {
    /// The layer's first row in the model.
    first: usize,
    /// The inverse Cholesky factor of the second-moment matrix of the layer's inputs. The last
    /// input is the constant 1 that multiplies the bias.
    matrix: DMatrix<f32>,
}

impl Whitening {
    /// One whitening for each dense layer, from its inputs in `sample`.
    pub fn of_layers(sample: &Sample) -> Result<Vec<Self>> {
        let mut layers = Vec::new();
        for (stone, (head, passes)) in HEADS.iter().zip(&sample.0).enumerate() {
            let matrix = whiten(passes.iter().map(|pass| pass.pooled.as_flattened()))?;
            layers.push(Self { first: head.hidden, matrix });
            let matrix = whiten(passes.iter().map(|pass| &pass.hidden[..]))? * UPPER_RATE;
            let upper = head.policies.into_iter().chain((stone == 0).then_some(VALUE_LAYER));
            layers.extend(upper.map(|first| Self { first, matrix: matrix.clone() }));
        }
        Ok(layers)
    }

    /// Takes the layer's rows of a model's `gradient` into whitened coordinates.
    pub fn apply_to_gradient(&self, gradient: &mut [Row]) {
        multiply(&self.matrix, &mut gradient[self.first..]);
    }

    /// Takes the layer's rows of an optimiser's `step` back from whitened coordinates.
    pub fn apply_to_step(&self, step: &mut [Row]) {
        multiply(&self.matrix.transpose(), &mut step[self.first..]);
    }
}

fn whiten<'a>(inputs: impl Iterator<Item = &'a [f32]>) -> Result<DMatrix<f32>> {
    let columns: Vec<_> = inputs.map(|input| DVector::from_column_slice(input).push(1.0)).collect();
    let size = columns.first().context("there are too few examples")?.len();
    let inputs = DMatrix::from_columns(&columns);
    let identity = DMatrix::identity(size, size);
    let moments = &inputs * inputs.transpose() / columns.len() as f32 + &identity * DAMPING;
    let inverse = moments.cholesky().and_then(|root| root.l().solve_lower_triangular(&identity));
    inverse.context("the training has diverged")
}

/// Multiplies the leading `rows`, as many as `matrix` has columns, by `matrix` from the left, in
/// place.
fn multiply(matrix: &DMatrix<f32>, rows: &mut [Row]) {
    let mut product = vec![ZERO; matrix.nrows()];
    for (factors, row) in matrix.column_iter().zip(&*rows) {
        for (sum, &factor) in product.iter_mut().zip(&factors).filter(|(_, factor)| **factor != 0.0)
        {
            add_scaled(sum, row, factor);
        }
    }
    rows[..product.len()].copy_from_slice(&product);
}
