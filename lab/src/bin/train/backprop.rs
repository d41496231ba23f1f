//! Backpropagation: the network's loss on one position, and its gradient.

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
/// A stone this far below the top logit counts as impossible, which saves its exponential.
const NEGLIGIBLE: f32 = -9.0;

/// What the network should make of a position.
#[derive(Clone, Debug, Default)]
pub struct Lesson {
    /// Which stone of the turn is next: 0 or 1.
    pub stone: usize,
    /// For each output that is known, what it should be and how much its loss counts.
    pub outputs: [Option<(f32, f32)>; OUTPUTS],
    /// The spots that are right for the next stone, and how much the policy's loss counts.
    pub chosen: Vec<usize>,
    pub policy_weight: f32,
}

/// Cross-entropies in nats, where they are known; an output's less that of a perfect one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    pub policy: Option<f32>,
    pub outputs: [Option<f32>; OUTPUTS],
}

/// The rows of a model and of its flattened pattern table, each with the sum of its gradients.
#[derive(Debug)]
pub struct Weights<'a> {
    pub model: (&'a [Row], &'a mut [Row]),
    pub table: (&'a [Row], &'a mut [Row]),
}

/// A spot or a segment on the way through the network.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Node {
    features: Row,
    /// What it adds to the policy's logits, and on the way back the gradient by that.
    logit: f32,
}

/// The spots and then the segments of the last position.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    nodes: [Vec<Node>; 2],
    /// The gradient that the segments pass to each spot, where they pass any.
    messages: Vec<Option<Row>>,
}

/// Adds the gradient of `lesson` to `weights`, and leaves its likeliest chosen spot first.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+fma", "x86_64+avx2+fma"))]
pub fn learn(weights: &mut Weights, tape: &mut Tape, graph: &Graph, lesson: &mut Lesson) -> Loss {
    let head = HEADS[lesson.stone];
    let pooled = tape.forwards(weights, graph);
    let (model, by_model) = (weights.model.0, &mut *weights.model.1);
    let hidden = clipped(layer(&model[head.hidden..], pooled.as_flattened()), f32::MAX);

    let (mut loss, mut by_hidden, mut policies) = (Loss::default(), ZERO, [ZERO; 2]);
    if !lesson.chosen.is_empty() {
        for (policy, first) in policies.iter_mut().zip(head.policies) {
            *policy = layer(&model[first..], &hidden);
        }
        loss.policy = Some(tape.policy_loss(graph, &policies, lesson));
        for (nodes, first) in tape.nodes.iter().zip(head.policies) {
            let mut by_policy = ZERO;
            for node in nodes.iter().filter(|node| node.logit != 0.0) {
                add_scaled(&mut by_policy, &node.features, node.logit);
            }
            let rows = (&model[first..], &mut by_model[first..]);
            layer_backwards(rows, (&hidden, &mut by_hidden), &by_policy);
        }
    }
    loss.outputs = output_loss((model, by_model), (&hidden, &mut by_hidden), lesson);

    let (rows, mut by_pooled) = ((&model[head.hidden..], &mut by_model[head.hidden..]), [ZERO; 2]);
    layer_backwards(rows, (pooled.as_flattened(), by_pooled.as_flattened_mut()), &by_hidden);
    tape.backwards(weights, graph, &by_pooled, &policies);
    loss
}

impl Tape {
    /// Finds the features of all spots and segments, and gives their pooled sums.
    #[inline(always)]
    fn forwards(&mut self, weights: &Weights, graph: &Graph) -> [Row; 2] {
        let ([spots, segments], model) = (&mut self.nodes, weights.model.0);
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

    /// The loss of a softmax over the open spots. Each node is left with the gradient by its logit.
    ///
    /// Either stone of a turn can come first, so the target is the one that the network likes more
    /// (hard expectation-maximisation). A pair that must block is rated at once, so both count there.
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

    /// Takes the gradients by the pooled sums and by the logits down to the patterns.
    #[inline(always)]
    fn backwards(
        &mut self,
        weights: &mut Weights,
        graph: &Graph,
        by_pooled: &[Row; 2],
        policies: &[Row; 2],
    ) {
        let ([spots, segments], by_model) = (&self.nodes, &mut *weights.model.1);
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

/// The loss of each output that has a target. It adds to the gradient by the `hidden` units.
#[inline(always)]
fn output_loss(
    (model, by_model): (&[Row], &mut [Row]),
    (hidden, by_hidden): (&Row, &mut Row),
    lesson: &Lesson,
) -> [Option<f32>; OUTPUTS] {
    let units = clipped(layer(&model[VALUE_LAYER..], hidden), f32::MAX);
    let (mut losses, mut by_units) = ([None; OUTPUTS], ZERO);
    for (index, target) in lesson.outputs.into_iter().enumerate() {
        let Some((target, weight)) = target else { continue };
        let weights = &model[OUTPUT_WEIGHTS + index];
        let logit = model[OUTPUT_BIAS][index] + dot(weights, &units);
        let guess = 1.0 / (1.0 + (-logit.clamp(-20.0, 20.0)).exp());
        let surprise = |p: f32, q: f32| p * (p.max(1e-9) / q.max(1e-9)).ln();
        losses[index] = Some(surprise(target, guess) + surprise(1.0 - target, 1.0 - guess));
        let by_logit = weight * (guess - target);
        by_model[OUTPUT_BIAS][index] += by_logit;
        add_scaled(&mut by_model[OUTPUT_WEIGHTS + index], &units, by_logit);
        add_scaled(&mut by_units, weights, by_logit);
    }
    let rows = (&model[VALUE_LAYER..], &mut by_model[VALUE_LAYER..]);
    layer_backwards(rows, (hidden, by_hidden), &clipped_backwards(&units, by_units, f32::MAX));
    losses
}
