//! Threats, and the ways to block them.

use smallvec::SmallVec;

use super::lines::{LineSet, Lines, THREAT, bits, point_at};
use super::point::{Point, Turn};
use super::run::Run;
use crate::Player;

/// One side's threats: the windows of six points that it could fill in one turn. From
/// [`Board::threats`](crate::connect6::Board::threats).
///
/// ```
/// use gridplay::connect6::{BLACK, Setup};
///
/// let open_four = ["f6", "g6", "h6", "i6"].map(|point| point.parse().unwrap());
/// let threats = Setup::new(19).stones(BLACK, open_four).build()?.threats(BLACK);
/// assert_eq!(threats.runs().len(), 3);
/// assert_eq!(threats.stones_to_block(), Some(2));
/// assert!(threats.blocks().contains(&"e6 k6".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threats {
    runs: Vec<Run>,
    stones_to_block: Option<usize>,
    blocks: Vec<Turn>,
}

impl Threats {
    pub(crate) fn new(lines: &Lines, player: Player) -> Self {
        let on_line = |line: usize| Run::on_line(lines, line, player, THREAT);
        let runs = lines.threatening(player).flat_map(on_line).collect();
        if lines.has_six(player) {
            return Self { runs, stones_to_block: None, blocks: Vec::new() };
        }
        let threats = ThreatSet::new(lines, player);
        let mut blocks: Vec<Turn> = threats.single_blocks().map(Turn::single).collect();
        if blocks.is_empty() {
            blocks = threats.pair_blocks().into_vec();
        }
        let stones = blocks.first().map(|block| block.points().len());
        Self { runs, stones_to_block: if threats.is_empty() { Some(0) } else { stones }, blocks }
    }

    /// The windows of six points with four or more of the side's stones and none of the other's.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The fewest stones that block every threat: 0, 1 or 2. `None` if one turn is not enough.
    pub const fn stones_to_block(&self) -> Option<usize> {
        self.stones_to_block
    }

    /// Every way to block all threats with the fewest stones.
    pub fn blocks(&self) -> &[Turn] {
        &self.blocks
    }
}

/// One side's threats, in a compact form for searches. Each threat is stored as its *gaps*: the one
/// or two empty points that would complete six in a row. The side must not have six already.
#[derive(Clone, Debug, Default)]
pub(crate) struct ThreatSet(SmallVec<[Turn; 8]>);

impl ThreatSet {
    #[inline(always)]
    pub(crate) fn new(lines: &Lines, player: Player) -> Self {
        let mut gaps = SmallVec::new();
        for index in lines.threatening(player) {
            let line = lines.line(index);
            for start in bits(line.runs(player, THREAT)) {
                let empty = line.empty() & 0x3f << start;
                let ends = [empty.trailing_zeros(), empty.ilog2()];
                let [low, high] = ends.map(|place| point_at(index, place as usize));
                gaps.push(Turn::pair(low, high));
            }
        }
        Self(gaps)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rows, columns and diagonals through the empty points of the first threat. Any turn that
    /// blocks all threats has a stone on one of those points. If there is no threat, returns all
    /// lines.
    #[inline]
    pub(crate) fn blocking_lines(&self) -> LineSet {
        self.0.first().map_or(LineSet::ALL, |&gaps| LineSet::through(gaps))
    }

    /// The turn that completes six in a row with the fewest stones, if that takes at most `stones`.
    pub(crate) fn completion(&self, stones: usize) -> Option<Turn> {
        let shortest = self.0.iter().copied().min_by_key(|gap| gap.points().len());
        shortest.filter(|gap| gap.points().len() <= stones)
    }

    /// The empty points of every threat. A point may be listed more than once.
    #[inline]
    pub(crate) fn gaps(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(|gap| gap.ends())
    }

    /// Every point that blocks some threat, each once.
    pub(crate) fn points(&self) -> SmallVec<[Point; 16]> {
        let mut points: SmallVec<_> = self.gaps().collect();
        points.sort_unstable();
        points.dedup();
        points
    }

    #[inline(always)]
    pub(crate) fn are_blocked_by(&self, turn: Turn) -> bool {
        let [a, b] = turn.ends();
        self.0.iter().all(|gap| gap.contains(a) || gap.contains(b))
    }

    /// The threats that a stone on `point` does not block.
    pub(crate) fn left_by(&self, point: Point) -> Self {
        Self(self.0.iter().copied().filter(|gap| !gap.contains(point)).collect())
    }

    /// The points where a single stone blocks every threat. Empty if there is no threat.
    #[inline]
    pub(crate) fn single_blocks(&self) -> impl Iterator<Item = Point> {
        let first = self.0.first().map_or(&[][..], Turn::points);
        first.iter().copied().filter(|&point| self.are_blocked_by(Turn::single(point)))
    }

    /// Whether this is a double threat: there are threats, and no single stone blocks them all.
    #[inline(always)]
    pub(crate) fn need_two(&self) -> bool {
        !self.is_empty() && self.single_blocks().next().is_none()
    }

    /// The pairs of stones that block every threat. Call it only if no single stone does.
    ///
    /// One stone of a pair must block the first threat, and the other must block the first threat
    /// that remains, so at most four pairs are tested.
    #[inline(always)]
    pub(crate) fn pair_blocks(&self) -> SmallVec<[Turn; 4]> {
        let mut blocks = SmallVec::new();
        for &a in self.0.first().map_or(&[][..], Turn::points) {
            let Some(left) = self.0.iter().find(|gap| !gap.contains(a)) else { continue };
            for &b in left.points() {
                let pair = Turn::pair(a, b);
                if self.are_blocked_by(pair) && !blocks.contains(&pair) {
                    blocks.push(pair);
                }
            }
        }
        blocks
    }
}
