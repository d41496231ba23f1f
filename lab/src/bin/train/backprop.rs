//! Backpropagation: the network's loss on one position, and its gradient.
//!
//! Here and in the rest of the trainer, `by_x` is the gradient of the loss with respect to `x`.

use gridplay::connect6::lab::architecture::{
    FEATURE_ONE, HEADS, MAX_FEATURE, MAX_SEGMENT_FEATURE, OUTPUT_BIAS, OUTPUT_WEIGHTS, OUTPUTS,
    POINT_BIAS, POOL_DIVISORS, SEGMENT_BIASES, VALUE_LAYER,
};
use multiversion::multiversion;

use crate::graph::Graph;
use crate::row::{
    Row, ZERO, add_scaled, clipped, clipped_backwards, dot, layer, layer_backwards, swapped,
};

const POINT_CEILING: f32 = MAX_FEATURE as f32 / FEATURE_ONE as f32;
const SEGMENT_CEILING: f32 = MAX_SEGMENT_FEATURE as f32 / FEATURE_ONE as f32;
const POOL_SHARES: [f32; 2] = [1.0 / POOL_DIVISORS[0] as f32, 1.0 / POOL_DIVISORS[1] as f32];
/// A stone whose logit minus the top logit is at most this gets probability 0, which saves an
/// exponential.
const NEGLIGIBLE: f32 = -9.0;

/// The training targets for one position.
#[derive(Clone, Debug, Default)]
pub struct Lesson {
    /// Which stone of the turn is next: 0 or 1.
    pub stone: usize,
    /// For each output that has a label, the target probability and the weight of its loss.
    pub outputs: [Option<(f32, f32)>; OUTPUTS],
    /// The policy's target: the indices in the graph of the stones that the search chose.
    pub chosen: Vec<usize>,
    pub policy_weight: f32,
}

/// The losses and activations of one forward pass.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The policy's cross-entropy in nats, if the lesson has a chosen stone.
    pub policy_loss: Option<f32>,
    /// The Kullback-Leibler divergence in nats of each output that has a target.
    pub output_losses: [Option<f32>; OUTPUTS],
    /// The inputs of the hidden layer: the summed features of all points, and of all segments.
    pub pooled: [Row; 2],
    pub hidden: Row,
    /// The units of the value layer, between `hidden` and the outputs.
    pub units: Row,
}

/// The model's rows of weights and its flattened table of embeddings, each paired with the gradient
/// that has been accumulated for it.
#[derive(Debug)]
pub struct Weights<'a> {
    pub model: (&'a [Row], &'a mut [Row]),
    pub table: (&'a [Row], &'a mut [Row]),
}

/// The activations of one point or segment.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Node {
    features: Row,
    /// This point's or segment's contribution to the policy logits. The backward pass overwrites it
    /// with the gradient of that contribution.
    logit: f32,
}

/// The activations that the forward pass keeps for the backward pass.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    /// The activations of each point, and those of each segment.
    nodes: [Vec<Node>; 2],
    /// For each empty point, the gradient of its features, from the pooling and from the line
    /// segments through it. `None` if it lies in no segment.
    messages: Vec<Option<Row>>,
}

/// Runs the forward and backward pass, and adds the gradient for `lesson` to `weights`. It also
/// sorts `lesson.chosen` by falling logit.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+fma", "x86_64+avx2+fma"))]
pub fn learn(weights: &mut Weights, tape: &mut Tape, graph: &Graph, lesson: &mut Lesson) -> Pass {
    let head = HEADS[lesson.stone];
    let pooled = tape.forwards(weights, graph);
    let (model, by_model) = (weights.model.0, &mut *weights.model.1);
    let hidden = clipped(layer(&model[head.hidden..], pooled.as_flattened()), f32::MAX);
    let units = clipped(layer(&model[VALUE_LAYER..], &hidden), f32::MAX);
    let mut pass =
        Pass { policy_loss: None, output_losses: [None; OUTPUTS], pooled, hidden, units };

    let mut by_hidden = ZERO;
    let mut policies = [ZERO; 2];
    if !lesson.chosen.is_empty() {
        for (policy, first) in policies.iter_mut().zip(head.policies) {
            *policy = layer(&model[first..], &hidden);
        }
        pass.policy_loss = Some(tape.policy_loss(graph, &policies, lesson));
        for (nodes, first) in tape.nodes.iter().zip(head.policies) {
            let mut by_policy = ZERO;
            for node in nodes.iter().filter(|node| node.logit != 0.0) {
                add_scaled(&mut by_policy, &node.features, node.logit);
            }
            let rows = (&model[first..], &mut by_model[first..]);
            layer_backwards(rows, (&hidden, &mut by_hidden), &by_policy);
        }
    }
    pass.output_losses = output_loss((model, by_model), (&hidden, &mut by_hidden), &units, lesson);

    let rows = (&model[head.hidden..], &mut by_model[head.hidden..]);
    let mut by_pooled = [ZERO; 2];
    layer_backwards(rows, (pooled.as_flattened(), by_pooled.as_flattened_mut()), &by_hidden);
    tape.backwards(weights, graph, &by_pooled, &policies);
    pass
}

impl Tape {
    /// Computes the features of all points and segments. Returns the sum-pooled features of the
    /// points, and those of the segments.
    #[inline(always)]
    fn forwards(&mut self, weights: &Weights, graph: &Graph) -> [Row; 2] {
        let [spots, segments] = &mut self.nodes;
        let model = weights.model.0;
        spots.clear();
        for spot in &graph.spots {
            let mut sum = model[POINT_BIAS];
            for row in spot.rows() {
                add_scaled(&mut sum, &weights.table.0[row], 1.0);
            }
            spots.push(Node { features: clipped(sum, POINT_CEILING), logit: 0.0 });
        }
        segments.clear();
        for segment in &graph.segments {
            let bias = &model[SEGMENT_BIASES + segment.kind];
            let mut sum = if segment.is_opponents { swapped(bias) } else { *bias };
            for &(spot, weight) in graph.gaps(segment) {
                add_scaled(&mut sum, &spots[spot].features, weight);
            }
            segments.push(Node { features: clipped(sum, SEGMENT_CEILING), logit: 0.0 });
        }
        let mut pooled = [ZERO; 2];
        for ((pooled, nodes), share) in pooled.iter_mut().zip(&self.nodes).zip(POOL_SHARES) {
            let mut sum = ZERO;
            for node in nodes {
                add_scaled(&mut sum, &node.features, 1.0);
            }
            add_scaled(pooled, &sum, share);
        }
        pooled
    }

    /// The cross-entropy of the softmax over the candidate stones. Each node's `logit` is replaced
    /// by its gradient.
    ///
    /// A turn's two stones can be played in either order, so the target is whichever the network
    /// rates higher (hard expectation-maximisation). Where the stones must block a threat, both are
    /// targets, since the engine rates the two stones of a forced block together.
    #[inline(always)]
    fn policy_loss(&mut self, graph: &Graph, policies: &[Row; 2], lesson: &mut Lesson) -> f32 {
        let [spots, segments] = &mut self.nodes;
        for (node, spot) in spots.iter_mut().zip(&graph.spots) {
            node.logit = if spot.is_open { dot(&node.features, &policies[0]) } else { f32::MIN };
        }
        for (node, segment) in segments.iter().zip(&graph.segments) {
            let logit = dot(&node.features, &policies[1]);
            graph
                .gaps(segment)
                .iter()
                .for_each(|&(spot, weight)| spots[spot].logit += weight * logit);
        }
        lesson.chosen.sort_by(|&a, &b| spots[b].logit.total_cmp(&spots[a].logit));
        let targets = if graph.must_block { &lesson.chosen[..] } else { &lesson.chosen[..1] };
        let share = 1.0 / targets.len() as f32;
        let top = spots.iter().fold(f32::MIN, |top, node| top.max(node.logit));
        let behind: f32 = targets.iter().map(|&spot| share * (top - spots[spot].logit)).sum();

        let mut total = 0.0;
        for Node { logit, .. } in spots.iter_mut() {
            *logit = if *logit - top > NEGLIGIBLE { (*logit - top).exp() } else { 0.0 };
            total += *logit;
        }
        spots.iter_mut().for_each(|node| node.logit *= lesson.policy_weight / total);
        targets.iter().for_each(|&spot| spots[spot].logit -= lesson.policy_weight * share);
        for (node, segment) in segments.iter_mut().zip(&graph.segments) {
            let gaps = graph.gaps(segment).iter();
            node.logit = gaps.map(|&(spot, weight)| weight * spots[spot].logit).sum();
        }
        behind + total.ln()
    }

    /// Backpropagates from the pooled features and the policy logits down to the embeddings.
    #[inline(always)]
    fn backwards(
        &mut self,
        weights: &mut Weights,
        graph: &Graph,
        by_pooled: &[Row; 2],
        policies: &[Row; 2],
    ) {
        let [spots, segments] = &self.nodes;
        let by_model = &mut *weights.model.1;
        let mut shared = [ZERO; 2];
        (0..2).for_each(|at| add_scaled(&mut shared[at], &by_pooled[at], POOL_SHARES[at]));
        self.messages.clear();
        self.messages.resize_with(spots.len(), || None);
        for (node, segment) in segments.iter().zip(&graph.segments) {
            let mut by_features = shared[1];
            add_scaled(&mut by_features, &policies[1], node.logit);
            let by_sum = clipped_backwards(&node.features, by_features, SEGMENT_CEILING);
            let by_bias = if segment.is_opponents { swapped(&by_sum) } else { by_sum };
            add_scaled(&mut by_model[SEGMENT_BIASES + segment.kind], &by_bias, 1.0);
            for &(spot, weight) in graph.gaps(segment) {
                add_scaled(self.messages[spot].get_or_insert(shared[0]), &by_sum, weight);
            }
        }
        for ((node, spot), message) in spots.iter().zip(&graph.spots).zip(&self.messages) {
            let mut by_features = *message.as_ref().unwrap_or(&shared[0]);
            add_scaled(&mut by_features, &policies[0], node.logit);
            let by_sum = clipped_backwards(&node.features, by_features, POINT_CEILING);
            add_scaled(&mut by_model[POINT_BIAS], &by_sum, 1.0);
            for row in spot.rows() {
                add_scaled(&mut weights.table.1[row], &by_sum, 1.0);
            }
        }
    }
}

/// Returns the loss of each network output that has a target in `lesson`. Adds the gradients to
/// `by_model` for the weights, and to `by_hidden` for the hidden units. `units` holds the
/// activations of the layer between `hidden` and the outputs.
#[inline(always)]
fn output_loss(
    (model, by_model): (&[Row], &mut [Row]),
    (hidden, by_hidden): (&Row, &mut Row),
    units: &Row,
    lesson: &Lesson,
) -> [Option<f32>; OUTPUTS] {
    let mut losses = [None; OUTPUTS];
    let mut by_units = ZERO;
    for (index, target) in lesson.outputs.into_iter().enumerate() {
        let Some((target, weight)) = target else { continue };
        let weights = &model[OUTPUT_WEIGHTS + index];
        let logit = model[OUTPUT_BIAS][index] + dot(weights, units);
        let guess = 1.0 / (1.0 + (-logit.clamp(-20.0, 20.0)).exp());
        let surprise = |p: f32, q: f32| p * (p.max(1e-9) / q.max(1e-9)).ln();
        losses[index] = Some(surprise(target, guess) + surprise(1.0 - target, 1.0 - guess));
        let by_logit = weight * (guess - target);
        by_model[OUTPUT_BIAS][index] += by_logit;
        add_scaled(&mut by_model[OUTPUT_WEIGHTS + index], units, by_logit);
        add_scaled(&mut by_units, weights, by_logit);
    }
    let rows = (&model[VALUE_LAYER..], &mut by_model[VALUE_LAYER..]);
    layer_backwards(rows, (hidden, by_hidden), &clipped_backwards(units, by_units, f32::MAX));
    losses
}
