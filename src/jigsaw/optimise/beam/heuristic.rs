//! The beam's heuristic: in how many ways the edges that are left can be paired off.
//!
//! Take one colour, with `loose` edges on pieces that are still to be laid and `waiting` edges
//! that face an empty cell. A waiting edge can pair with a loose one, and loose ones with each
//! other. The number of ways to do so, multiplied over all colours, estimates in how many ways
//! the layout can be finished. It favours using some colours up early, which leaves few colours
//! for the last cells, where there is little choice.

/// Ranks are natural logarithms in this fixed-point unit.
pub(super) const NAT: i32 = 1 << 12;

const TALLIES: usize = 1 << 16;
/// With less room than this for waiting edges, a tally says too little to be of use.
const MIN_STRIDE: usize = 8;

/// The logarithm of the number of pairings for each tally, `loose * stride + waiting`.
///
/// Tallies wrap round. Too many waiting edges spill into the loose ones, which blurs the estimate
/// for a while and does no other harm.
#[derive(Debug)]
pub(super) struct Heuristic {
    values: Box<[i32; TALLIES]>,
    stride: u16,
}

impl Heuristic {
    pub(super) const BYTES: usize = TALLIES * size_of::<i32>();

    /// For colours of at most `edges` edges. An edge may also stay unpaired, which counts for
    /// `unpaired` of a way.
    pub(super) fn new(edges: usize, unpaired: f64) -> Self {
        let stride = (edges + 1).min(TALLIES / (edges + 2)).max(1);
        let mut values: Box<[i32; TALLIES]> =
            vec![0; TALLIES].try_into().expect("the lengths are equal");
        if stride > edges || stride >= MIN_STRIDE {
            let logs = log_pairings(edges + 2, stride, unpaired);
            for (value, log) in values.iter_mut().zip(logs) {
                *value = (log * f64::from(NAT)) as i32;
            }
        }
        Self { values, stride: stride as u16 }
    }

    /// What one loose edge adds to a tally. A waiting edge adds 1.
    pub(super) const fn loose(&self) -> u16 {
        self.stride
    }

    /// How much better the estimate gets when `change` is added to `tally`.
    #[inline]
    pub(super) fn gain(&self, tally: u16, change: u16) -> i32 {
        self.values[usize::from(tally.wrapping_add(change))] - self.values[usize::from(tally)]
    }
}

/// The table by rows of equal `loose`. One edge either stays unpaired or takes a loose one.
fn log_pairings(rows: usize, stride: usize, unpaired: f64) -> Vec<f64> {
    let log_unpaired = unpaired.ln();
    let mut logs = vec![0.0; rows * stride];
    for index in 1..logs.len() {
        let (loose, waiting) = (index / stride, index % stride);
        let (without, partners) =
            if waiting > 0 { (index - 1, loose) } else { (index - stride, loose - 1) };
        logs[index] = logs[without] + log_unpaired;
        if partners > 0 {
            let paired = logs[without - stride] + (partners as f64).ln();
            logs[index] = paired + (logs[index] - paired).exp().ln_1p();
        }
    }
    logs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries every partner for the first edge; `true` is a waiting edge.
    fn pairings(edges: &[bool], unpaired: f64) -> f64 {
        let Some((&first, rest)) = edges.split_first() else { return 1.0 };
        let partners = (0..rest.len()).filter(|&other| !(first && rest[other]));
        let without = |other| [&rest[..other], &rest[other + 1..]].concat();
        unpaired * pairings(rest, unpaired)
            + partners.map(|other| pairings(&without(other), unpaired)).sum::<f64>()
    }

    #[test]
    fn the_table_counts_pairings() {
        let logs = log_pairings(6, 4, 0.4);
        for (index, log) in logs.into_iter().enumerate() {
            let edges = [vec![false; index / 4], vec![true; index % 4]].concat();
            assert!((log - pairings(&edges, 0.4).ln()).abs() < 1e-9, "{edges:?}");
        }
    }
}
