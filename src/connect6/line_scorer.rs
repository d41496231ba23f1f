//! A simple static evaluation: a weighted count of the six-point windows that hold stones of one
//! side only.

use std::fmt;

use crate::connect6::model::lines::{LINES, RUN, bits, crossings, runs_holding, zobrist};
use crate::connect6::model::{BLACK, Board, Connect6, Point, Run, ThreatSet, WHITE, player_on};
use crate::core::sort::SortByNumber;
use crate::{Player, Score, Scorer, Status};

/// How many moves [`Scorer::candidates`] offers when neither side has a threat. A round figure.
const CANDIDATES: usize = 12;

/// Scores a board by its lines: each run of six points that holds stones of one side only adds a
/// weight, by default 1, 10, 100, 1000 or 10000 for 1 to 5 stones. Six is a win.
///
/// As a [`Scorer`] it updates the score incrementally with each stone. Its candidate moves are an
/// immediate win if there is one, else the points that block a threat, else the twelve points that
/// gain the most.
///
/// ```
/// use gridplay::Score;
/// use gridplay::connect6::{BLACK, Board, LineScorer, WHITE};
///
/// let mut board = Board::default();
/// board.place("j10".parse()?)?;
/// let scorer = LineScorer::new();
/// assert_eq!(scorer.score_for(&board, BLACK), Score::new(24));
/// assert_eq!(scorer.score_for(&board, WHITE), Score::new(-24));
/// assert_eq!(scorer.breakdown(&board).len(), 24);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct LineScorer {
    /// The value of a six-point window to the side that owns it, indexed by its number of stones.
    weights: [i64; RUN + 1],
    /// The change in Black's score when a stone is added to a six-point window. The first index is
    /// the side that plays. The second is 0 if the window's stones are that side's, and 1 if they
    /// are the opponent's. The third is the bit mask of those stones.
    gains: Box<[[[i64; 64]; 2]; 2]>,
    /// A stack with the hash key and the score of each position from the search's root to the
    /// current one.
    totals: Vec<(u64, i64)>,
}

impl LineScorer {
    /// The scorer with the default weights.
    pub fn new() -> Self {
        Self::with_weights([1, 10, 100, 1000, 10_000])
    }

    /// A scorer with your own weights for a window of six points that holds 1 to 5 stones of one
    /// side and none of the other.
    pub fn with_weights([one, two, three, four, five]: [i32; 5]) -> Self {
        let weights = [0, one, two, three, four, five, 0].map(i64::from);
        let gains = [1, -1].map(|sign: i64| {
            let stones = |set: usize| (set.count_ones() as usize).min(RUN - 1);
            let grown = |set: usize| sign * (weights[stones(set) + 1] - weights[stones(set)]);
            let spoilt = |set: usize| sign * weights[stones(set)];
            [std::array::from_fn(grown), std::array::from_fn(spoilt)]
        });
        Self { weights, gains: Box::new(gains), totals: Vec::new() }
    }

    /// The score of `board` as `player` sees it.
    #[inline]
    pub fn score_for(&self, board: &Board, player: Player) -> Score {
        match board.status() {
            Status::Won(winner) => Score::WIN.for_player(winner).for_player(player),
            Status::Draw | Status::Turn(_) => Score::new(self.total(board)).for_player(player),
        }
    }

    /// The windows of six points that make up the score, each with what it adds to Black's score.
    /// Those with the most stones come first.
    pub fn breakdown(&self, board: &Board) -> Vec<(Run, Score)> {
        let mut runs: Vec<Run> = runs_of(board).collect();
        runs.sort_by_number(|run| -(run.stone_count() as f64));
        let worth = |run: &Run| match run.stone_count() {
            RUN => Score::WIN.for_player(run.owner()),
            _ => Score::new(self.worth(run)),
        };
        runs.into_iter().map(|run| (run, worth(&run))).collect()
    }

    /// Black's score on `board`. It is read from the top of the stack `totals` if that entry is for
    /// this board, and recomputed otherwise. So a caller who skips `enter` and `leave` still gets
    /// the right score.
    #[inline]
    fn total(&self, board: &Board) -> i64 {
        match self.totals.last() {
            Some(&(key, total)) if key == board.lines().key() => total,
            _ => runs_of(board).map(|run| self.worth(&run)).sum(),
        }
    }

    fn worth(&self, run: &Run) -> i64 {
        self.weights[run.stone_count()] * if run.owner() == BLACK { 1 } else { -1 }
    }

    /// The change in Black's score from a stone of `player` on `point`, whether or not the stone is
    /// on the board yet.
    ///
    /// Only the six-point windows through the point change. Those without an opposing stone gain a
    /// stone, and those that held only opposing stones lose their value.
    #[inline]
    fn gain(&self, board: &Board, point: Point, player: Player) -> i64 {
        let [grown, spoilt] = &self.gains[player.index()];
        let mut gain = 0;
        for crossing in crossings(point) {
            let line = board.lines().line(crossing.line());
            let own = line.stones(player) & !(1 << crossing.place());
            let other = line.stones(player.opponent());
            for start in bits(line.runs_on_board() & runs_holding(crossing.place())) {
                let [own, other] = [own, other].map(|stones| (stones >> start & 0x3f) as usize);
                gain += if other == 0 { grown[own] } else { spoilt[other] * i64::from(own == 0) };
            }
        }
        gain
    }
}

fn runs_of(board: &Board) -> impl Iterator<Item = Run> {
    let of_side =
        move |side: Player| (0..LINES).flat_map(move |l| Run::on_line(board.lines(), l, side, 1));
    [BLACK, WHITE].into_iter().flat_map(of_side)
}

impl Scorer<Connect6> for LineScorer {
    #[inline]
    fn score(&mut self, _: &Connect6, board: &Board) -> Score {
        self.score_for(board, BLACK)
    }

    fn reset(&mut self, _: &Connect6, board: &Board) {
        self.totals = vec![(board.lines().key(), self.total(board))];
    }

    #[inline]
    fn enter(&mut self, _: &Connect6, board: &Board, point: Point) {
        let player = player_on(board.phase() + 3);
        let key = board.lines().key();
        let total = match self.totals.last() {
            Some(&(before, total)) if before == key ^ zobrist(point, player) => {
                total + self.gain(board, point, player)
            }
            _ => self.total(board),
        };
        self.totals.push((key, total));
    }

    #[inline]
    fn leave(&mut self, _: &Connect6, _: &Board, _: Point) {
        self.totals.pop();
    }

    fn candidates(&mut self, _: &Connect6, board: &Board, out: &mut Vec<Point>) {
        let Status::Turn(player) = board.status() else { return };
        if let Some(win) = ThreatSet::new(board.lines(), player).completion(board.stones_due()) {
            return out.extend(win.points());
        }
        let mut points = ThreatSet::new(board.lines(), player.opponent()).points().into_vec();
        let mut kept = points.len();
        if points.is_empty() {
            points.extend(board.empty_points());
            kept = CANDIDATES;
        }
        let sign = if player == BLACK { -1 } else { 1 };
        points.sort_by_cached_key(|&point| sign * self.gain(board, point, player));
        out.extend(points.into_iter().take(kept));
    }
}

impl Default for LineScorer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for LineScorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineScorer").field("weights", &&self.weights[1..RUN]).finish()
    }
}
