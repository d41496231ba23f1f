//! The beam's heuristic: the logarithm of the number of ways to pair up the unmatched edges.
//!
//! For one colour, `loose` counts the edges on unplaced pieces, and `waiting` the edges of placed
//! pieces that face an empty cell. A waiting edge can pair with a loose one, and loose edges with
//! each other. The number of such pairings, multiplied over all colours, estimates the number of
//! ways to complete the layout. The heuristic favours using up some colours early, which leaves few
//! colours for the last cells, where there is little choice.

/// One nat in the fixed-point scale of the beam's scores, which are natural logarithms with 12
/// fractional bits.
pub(super) const NAT: i32 = 1 << 12;

/// The number of entries in the heuristic's table: one for each `u16`, so that look-ups need no
/// bounds check.
const TALLIES: usize = 1 << 16;
/// The least usable `stride`, a round number. A colour's two edge counts are packed in 16 bits as
/// `unplaced * stride + waiting`, where waiting edges are placed and face an empty cell. The more
/// edges a colour has, the smaller the stride must be. If it is below this value and `waiting`
/// could overflow it, the heuristic is switched off (zero everywhere).
const MIN_STRIDE: usize = 8;

/// A look-up table from a colour's tally to the logarithm of the number of ways to pair its edges.
/// A tally packs two counts as `loose * stride + waiting`: the edges on unplaced pieces, and the
/// placed edges that face an empty cell.
///
/// Tallies use wrapping arithmetic. If `waiting` overflows into `loose`, the estimate is inaccurate
/// for a while, and nothing else is affected.
#[derive(Debug)]
pub(super) struct Heuristic {
    values: Box<[i32; TALLIES]>,
    stride: u16,
}

impl Heuristic {
    pub(super) const BYTES: usize = TALLIES * size_of::<i32>();

    /// Builds the look-up table for colours with up to `edges` edges. An entry is the log of the
    /// weighted number of ways to pair up one colour's edges. A way that leaves k edges unpaired
    /// has the weight `unpaired` to the power k.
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

    /// The amount that one edge of an unplaced piece adds to its colour's tally, a word that packs
    /// two edge counts. A placed edge that faces an empty cell adds 1.
    pub(super) const fn loose(&self) -> u16 {
        self.stride
    }

    /// The increase in the heuristic value when `change` is added to `tally`, the packed edge
    /// counts of one colour.
    #[inline]
    pub(super) fn gain(&self, tally: u16, change: u16) -> i32 {
        self.values[usize::from(tally.wrapping_add(change))] - self.values[usize::from(tally)]
    }
}

/// Computes the log of the weighted number of ways to pair up one colour's edges, at each index
/// `loose * stride + waiting`. Loose edges are on unplaced pieces; waiting edges are placed and
/// face an empty cell. The recurrence removes one edge, which either stays unpaired, with weight
/// `unpaired`, or pairs with one of the loose edges.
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

    /// Counts by brute force the ways to pair up `edges`, each weighted by a factor of `unpaired`
    /// for every edge left over. Two edges that are both `true` (already placed) cannot pair.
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
