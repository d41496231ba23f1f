//! The depth-first AND/OR search for a strategy.
//!
//! The checker verifies every candidate win before it counts, so the methods that propose wins may
//! be unsound. The recursion is shallow: each level plays one turn of the attacker, an iteration
//! allows only a few, and the final sequence of double threats is left to the threat search.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use super::checker::{Check, Checker};
use super::cover::Cover;
use super::error::StrategyError;
use super::node::{Block, MAX_HEIGHT, Node, Reply};
use super::params::{self, Query};
use super::zone::Zone;
use crate::connect6::book::book_win;
use crate::connect6::engine::{Engine, Tables};
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Board, Point, ThreatSet, Turn};
use crate::connect6::prover::{DisproofCache, Finding, Prices, ThreatSearch};
use crate::core::meter::Meter;
use crate::core::threads::{self, lock};
use crate::{Player, Score, Stop};

/// A strategy node that the checker has verified in the current position, with its relevance zone.
pub(super) struct Win {
    pub(super) node: Arc<Node>,
    zone: Zone,
}

/// The result of seeking a win in one position. `Ok(None)` means that none was found, which proves
/// nothing.
pub(super) type Attempt = Result<Option<Win>, Stop>;

/// Where a position stands in the search: in which iteration, and how far from the root.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage<'a> {
    /// The iteration of iterative deepening, from 0.
    pub(super) pass: usize,
    /// The number of turns that the attacker has played since the root.
    pub(super) ply: usize,
    /// The attacker's first turn on the path from the root to this position, for progress reports.
    /// It is `None` at the root itself.
    pub(super) first_turn: Option<Turn>,
    /// The number of stones that the attacker is to place in this turn, 1 or 2.
    pub(super) due: usize,
    /// The engine's hash tables, which all threads share.
    pub(super) tables: &'a Tables,
}

impl Stage<'_> {
    /// The stage after the attacker's `turn` and the defender's reply.
    fn after(self, turn: Turn) -> Self {
        Self { ply: self.ply + 1, first_turn: self.first_turn.or(Some(turn)), due: 2, ..self }
    }
}

/// The node counter, helper threads and progress callback of one thread's search.
pub(super) struct Context<'a> {
    pub(super) meter: &'a mut Meter,
    /// The search states of the helper threads, which share out the defender's replies to the
    /// attacker's turn. Empty except at the root.
    pub(super) helpers: &'a mut [Search],
    /// The progress callback, which is told the root turn that is being proved.
    pub(super) report: &'a mut dyn FnMut(Option<Turn>, &Meter),
}

/// The state of one thread's AND/OR search: its position, and the wins that it has found so far.
pub(super) struct Search {
    lines: Box<Lines>,
    size: usize,
    attacker: Player,
    threat_search: ThreatSearch,
    /// The killer heuristic: for each ply, the strategy nodes that most recently won there, the
    /// latest first.
    killers: Vec<VecDeque<Arc<Node>>>,
    /// The transposition table: winning strategy nodes, keyed by the Zobrist hash of their
    /// position. Wins that consist only of double threats from the threat search are not stored.
    proved: HashMap<u64, Arc<Node>, foldhash::fast::RandomState>,
    /// The bytes of all strategy nodes built so far, for the memory limit. Freed nodes are not
    /// subtracted.
    bytes: usize,
}

impl Search {
    pub(super) fn new(board: &Board, disproofs: DisproofCache) -> Self {
        Self {
            lines: Box::new(board.lines().clone()),
            size: board.size(),
            attacker: board.mover(),
            threat_search: ThreatSearch::new(Prices::CHAINS, disproofs),
            killers: vec![VecDeque::new(); params::quiet_turns(params::PASSES)],
            proved: HashMap::default(),
            bytes: 0,
        }
    }

    /// An OR node: seeks a winning turn for the attacker, trying the cheapest method first.
    pub(super) fn attack(&mut self, stage: Stage, context: &mut Context) -> Attempt {
        let mut win = self.by_known_node(stage, context.meter)?;
        if win.is_none() {
            win = self.by_double_threats(stage, context.meter)?;
        }
        if win.is_none() && stage.ply < params::quiet_turns(stage.pass) {
            win = self.by_any_turn(stage, context)?;
        }
        Ok(win.inspect(|win| self.add_killer(stage, &win.node)))
    }

    fn add_killer(&mut self, stage: Stage, node: &Arc<Node>) {
        let killers = &mut self.killers[stage.ply];
        killers.retain(|killer| !Arc::ptr_eq(killer, node));
        killers.push_front(Arc::clone(node));
        killers.truncate(params::KILLERS);
    }

    /// Tries to reuse a strategy node that has won before, in this position or at this ply (proof
    /// simulation). Most defences differ in nothing that matters, so the same win usually holds
    /// again.
    fn by_known_node(&mut self, stage: Stage, meter: &mut Meter) -> Attempt {
        let known = self.proved.get(&self.lines.key()).into_iter().chain(&self.killers[stage.ply]);
        let check = |node| checked(&mut self.lines, self.attacker, node, stage.due, meter);
        known.map(check).find_map(Result::transpose).transpose()
    }

    fn by_double_threats(&mut self, stage: Stage, meter: &mut Meter) -> Attempt {
        let mover = (self.attacker, stage.due);
        for effort in params::threat_searches(stage.pass) {
            if self.threat_search.run(&mut self.lines, mover, effort, meter)? == Finding::Win {
                let proof = self.threat_search.proof();
                let node = Node::from_threat_search(&proof, &mut self.lines, self.attacker);
                self.hold(node.bytes_with_descendants(), meter)?;
                return checked(&mut self.lines, self.attacker, &node, stage.due, meter);
            }
        }
        Ok(None)
    }

    /// Tries to prove a win with the opening book's turn, and then with the turns that the engine
    /// expects to win, at increasing search depths. The engine is asked even if the book has a
    /// turn, since another turn may be quicker to prove.
    fn by_any_turn(&mut self, stage: Stage, context: &mut Context) -> Attempt {
        let board = self.board(stage.due);
        let mut tried = Vec::from_iter(book_win(&board).map(|win| win.turn()));
        if !tried.is_empty()
            && let Some(win) = self.by_line(&tried, stage, context)?
        {
            return Ok(Some(win));
        }
        let takes_long_shots = stage.ply == 0 && tried.is_empty();
        for Query { depth, choices, min_score } in params::queries(stage.pass, takes_long_shots) {
            let engine = Engine::new()
                .book(false)
                .without_root_prover()
                .for_solver()
                .depth(depth)
                .choices(choices + tried.len().min(1 + stage.pass));
            let Ok(analysis) = engine.search(&board, stage.tables, context.meter, |_| Ok(()))
            else {
                break;
            };
            context.meter.check()?;
            for choice in analysis.choices() {
                if choice.score() < Score::new(min_score.into()) || tried.contains(&choice.turn()) {
                    continue;
                }
                tried.push(choice.turn());
                if let Some(win) = self.by_line(choice.line(), stage, context)? {
                    return Ok(Some(win));
                }
            }
        }
        Ok(None)
    }

    /// Tries to prove that the first turn of the engine's principal variation `line` wins. The
    /// line's second turn, if it has one, is the first defence to be searched.
    fn by_line(&mut self, line: &[Turn], stage: Stage, context: &mut Context) -> Attempt {
        let turn = line[0];
        let win = self.with(turn.points(), self.attacker, |search| {
            let Some(mut cover) = search.cover_after(turn, context.meter)? else { return Ok(None) };
            let may_pass = ThreatSet::new(&search.lines, search.attacker).is_empty();
            cover.try_first(line.get(1).copied(), may_pass);
            search.defend(turn, cover, stage, context)
        })?;
        if let Some(win) = &win {
            self.hold(win.node.bytes(), context.meter)?;
            self.proved.insert(self.lines.key(), Arc::clone(&win.node));
        }
        Ok(win)
    }

    /// The defences that need an answer after the attacker's `turn`, whose stones must already be
    /// on the board. Returns `None` if the turn loses at once or fills the board.
    fn cover_after(&self, turn: Turn, meter: &mut Meter) -> Result<Option<Cover>, Stop> {
        let mut zone = Zone::new();
        zone.points.extend(turn.ends());
        let mut checker = Checker { attacker: self.attacker, meter };
        let defences = unless_flawed(checker.defences_after(&self.lines, turn, None, &mut zone))?;
        Ok(defences.map(|defences| Cover::new(defences, zone)))
    }

    /// Searches an AND node: the attacker has played `turn`, and needs a win against every defence
    /// that is still unanswered in `cover`. The helper threads, if there are any, share that work.
    fn defend(&mut self, turn: Turn, cover: Cover, stage: Stage, context: &mut Context) -> Attempt {
        let cover = Mutex::new(cover);
        let stage = stage.after(turn);
        context.helpers.iter_mut().for_each(|helper| helper.lines.clone_from(&self.lines));
        let help = |helper: &mut Self, meter: &mut Meter| {
            let context = &mut Context { meter, helpers: &mut [], report: &mut |_, _| {} };
            helper.answer_blocks(&cover, stage, context)
        };
        threads::fan_out(context.meter, context.helpers, help, |meter| {
            let context = &mut Context { meter, helpers: &mut [], report: context.report };
            self.answer_blocks(&cover, stage, context)
        })?;

        let cover = cover.into_inner().unwrap_or_else(PoisonError::into_inner);
        let node = Node::new(turn, cover.replies);
        let is_win = cover.defences.is_empty() && node.height <= MAX_HEIGHT;
        Ok(is_win.then_some(Win { node, zone: cover.zone }))
    }

    /// Takes defences from `cover` and seeks a win against each, until none is left. If no win is
    /// found against one of them, the attacker's turn has failed, and the other threads are
    /// stopped.
    fn answer_blocks(
        &mut self,
        cover: &Mutex<Cover>,
        stage: Stage,
        context: &mut Context,
    ) -> Result<(), Stop> {
        let defender = self.attacker.opponent();
        loop {
            (context.report)(stage.first_turn, context.meter);
            let Some(block) = lock(cover).claim(&self.lines) else { return Ok(()) };
            let attack = |search: &mut Self| search.attack(stage, context);
            let Some(win) = self.with(block.stones(), defender, attack)? else {
                context.meter.finish_group();
                return Ok(());
            };
            // A win against the defender's two stones usually also holds against just the first, or
            // against a null move. It then answers far more of the defender's turns.
            let first_stone = block.stones().first().map(|&stone| Block::single(stone));
            for fewer in [Block::PASS].into_iter().chain(first_stone) {
                if fewer != block && lock(cover).is_worth_trying(fewer) {
                    let check =
                        |lines: &mut _| checked(lines, self.attacker, &win.node, 2, context.meter);
                    if let Some(wider) = self.lines.with(fewer.stones(), defender, check)? {
                        lock(cover).add(Reply { block: fewer, then: wider.node }, &wider.zone);
                    }
                }
            }
            lock(cover).add(Reply { block, then: win.node }, &win.zone);
        }
    }

    /// Places `stones` for `player`, runs `work`, and removes the stones again.
    fn with<T>(
        &mut self,
        stones: &[Point],
        player: Player,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        stones.iter().for_each(|&stone| self.lines.put(stone, player));
        let result = work(self);
        stones.iter().for_each(|&stone| self.lines.take(stone, player));
        result
    }

    /// The current position as a [`Board`] for the engine, with `due` stones for the attacker to
    /// place. It has no history, since the defender may have passed.
    fn board(&self, due: usize) -> Board {
        let phase = 2 * self.attacker.index() + 2 - due;
        Board::starting_from(self.size, (*self.lines).clone(), phase)
    }

    /// Charges `bytes` of new strategy nodes against the memory limit.
    fn hold(&mut self, bytes: usize, meter: &Meter) -> Result<(), Stop> {
        self.bytes += bytes;
        meter.check_fits(self.bytes)
    }
}

/// Adapts a strategy that wins a similar position, for the tool in `lab/` that builds the opening
/// book.
#[cfg(feature = "lab")]
impl Search {
    /// Tries to win with the turn of `node`, which won in a similar position. It reuses the node's
    /// replies that still hold, and searches only for the others.
    pub(super) fn adapt(&mut self, node: &Node, stage: Stage, context: &mut Context) -> Attempt {
        use super::checker::are_empty;

        let turn = node.turn;
        if !are_empty(&self.lines, turn.points()) || stage.ply >= params::quiet_turns(stage.pass) {
            return Ok(None);
        } else if node.replies.is_empty() {
            return self.by_line(&[turn], stage, context);
        }
        let next = stage.after(turn);
        self.with(turn.points(), self.attacker, |search| {
            let Some(mut cover) = search.cover_after(turn, context.meter)? else { return Ok(None) };
            for &Reply { block, ref then } in &node.replies {
                if are_empty(&search.lines, block.stones()) && !cover.defences.is_empty() {
                    let answer = |search: &mut Self| search.adapt_answer(then, next, context);
                    let win = search.with(block.stones(), search.attacker.opponent(), answer)?;
                    let Some(win) = win else { return Ok(None) };
                    cover.add(Reply { block, then: win.node }, &win.zone);
                }
            }
            search.defend(turn, cover, stage, context)
        })
    }

    /// Seeks a win as [`attack`](Self::attack) does, but first tries `node`, which won in a similar
    /// position: unchanged, and then adapted.
    fn adapt_answer(&mut self, node: &Arc<Node>, stage: Stage, context: &mut Context) -> Attempt {
        let mut win = checked(&mut self.lines, self.attacker, node, 2, context.meter)?;
        // Adapt `node` only if its turn is not a double threat, since a win by double threats is
        // quicker to search again. The sign of such a turn is a branch that specifies fewer than
        // two stones of the defender.
        if win.is_none() && node.replies.iter().any(|reply| reply.block.free_stones() > 0) {
            win = self.by_known_node(stage, context.meter)?;
            if win.is_none() {
                win = self.adapt(node, stage, context)?;
            }
        }
        let Some(win) = win else { return self.attack(stage, context) };
        self.add_killer(stage, &win.node);
        Ok(Some(win))
    }
}

/// Runs the checker on the candidate `node`, with `due` stones for `attacker` to place on `lines`.
fn checked(
    lines: &mut Lines,
    attacker: Player,
    node: &Arc<Node>,
    due: usize,
    meter: &mut Meter,
) -> Attempt {
    let verified = unless_flawed(Checker { attacker, meter }.check(lines, node, due))?;
    Ok(verified.map(|verified| Win { node: Arc::clone(node), zone: verified.zone }))
}

/// Turns a flaw that the checker found into `None`, since it only means that a candidate failed. A
/// limit that stopped the checker stays an error.
fn unless_flawed<T>(check: Check<T>) -> Result<Option<T>, Stop> {
    match check {
        Err(StrategyError::Stopped(stop)) => Err(stop),
        check => Ok(check.ok()),
    }
}
