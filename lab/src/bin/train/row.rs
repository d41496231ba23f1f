//! Vectors of floats, with the forward and backward passes of a dense layer and a clipped ReLU.

use gridplay::connect6::lab::architecture::{CHANNELS, LANES};

pub type Row = [f32; LANES];

pub const ZERO: Row = [0.0; LANES];

#[inline(always)]
pub fn swapped(row: &Row) -> Row {
    let mut swapped = *row;
    let (own, other) = swapped.split_at_mut(CHANNELS);
    own.swap_with_slice(other);
    swapped
}

#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for lane in 0..LANES {
        sum[lane] += row[lane] * factor;
    }
}

/// The clipped ReLU.
#[inline(always)]
pub fn clipped(mut row: Row, ceiling: f32) -> Row {
    for value in &mut row {
        *value = value.clamp(0.0, ceiling);
    }
    row
}

/// The backward pass of [`clipped`]: takes the gradient with respect to its output to that with
/// respect to its input.
#[inline(always)]
pub fn clipped_backwards(output: &Row, mut by_output: Row, ceiling: f32) -> Row {
    for (slope, &value) in by_output.iter_mut().zip(output) {
        // A bit mask vectorises, where an `if` would be compiled to branches.
        let mask = u32::from((value > 0.0) & (value < ceiling)).wrapping_neg();
        *slope = f32::from_bits(slope.to_bits() & mask);
    }
    by_output
}

/// The dot product, in eight partial sums. The compiler may not reorder floating-point additions, so
/// it would not vectorise a single sum.
#[inline(always)]
pub fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    (0..4).map(|lane| lanes[lane] + lanes[lane + 4]).sum()
}

/// The forward pass of a dense layer. `weights` begins with a row for each input, then one of biases.
#[inline(always)]
pub fn layer(weights: &[Row], inputs: &[f32]) -> Row {
    let mut output = weights[inputs.len()];
    for (row, &input) in weights.iter().zip(inputs).filter(|&(_, &input)| input != 0.0) {
        add_scaled(&mut output, row, input);
    }
    output
}

/// The backward pass of [`layer`]: adds its gradients to `by_weights` and `by_inputs`. An input of 0
/// comes from an inactive ReLU, so it is skipped.
#[inline(always)]
pub fn layer_backwards(
    (weights, by_weights): (&[Row], &mut [Row]),
    (inputs, by_inputs): (&[f32], &mut [f32]),
    by_output: &Row,
) {
    add_scaled(&mut by_weights[inputs.len()], by_output, 1.0);
    for (index, &input) in inputs.iter().enumerate().filter(|&(_, &input)| input != 0.0) {
        add_scaled(&mut by_weights[index], by_output, input);
        by_inputs[index] += dot(&weights[index], by_output);
    }
}
