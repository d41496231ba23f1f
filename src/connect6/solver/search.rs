//! The depth-first AND/OR search for a strategy.
//!
//! Every win goes through the checker before it counts, so the ways to find one are free to guess.
//! Each level of the recursion spends one of the pass's few quiet turns, which bounds its depth.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use super::checker::Checker;
use super::cover::Cover;
use super::defences::Defences;
use super::error::StrategyError;
use super::node::{Block, MAX_HEIGHT, Node, Reply};
use super::params;
use super::zone::Zone;
use crate::connect6::book::book_win;
use crate::connect6::engine::{Engine, Tables};
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Board, Point, ThreatSet, Turn};
use crate::connect6::prover::{DisproofCache, Finding, Prices, ThreatSearch};
use crate::core::meter::Meter;
use crate::core::threads::{self, lock};
use crate::{Player, Score, Stop};

/// A node that the checker has passed in the position in hand.
pub(super) struct Win {
    pub(super) node: Arc<Node>,
    zone: Zone,
}

/// Where a position stands in the iterative deepening.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage<'a> {
    pub(super) pass: usize,
    /// The attacker's turns since the start.
    pub(super) ply: usize,
    /// The stones that the attacker is to place.
    pub(super) due: usize,
    pub(super) tables: &'a Tables,
}

/// The helper threads and the progress callback, which only the root has.
pub(super) struct RootContext<'a> {
    pub(super) helpers: &'a mut [Search],
    pub(super) report: &'a mut dyn FnMut(Turn, &Meter),
}

/// One thread's search.
pub(super) struct Search {
    lines: Box<Lines>,
    size: usize,
    attacker: Player,
    threat_search: ThreatSearch,
    /// For each ply, the nodes that won there lately, the latest first.
    killers: Vec<VecDeque<Arc<Node>>>,
    /// The transposition table: nodes that took the engine to find, by their position's hash.
    proved: HashMap<u64, Arc<Node>, foldhash::fast::RandomState>,
    /// The size of all nodes so far, as if none were ever freed.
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

    /// An OR node: seeks a win for the attacker, in the cheapest way first.
    pub(super) fn attack(
        &mut self,
        stage: Stage<'_>,
        root: &mut RootContext<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        let mut win = self.by_known_node(stage, meter)?;
        if win.is_none() {
            win = self.by_double_threats(stage, meter)?;
        }
        if win.is_none() && stage.ply < params::quiet_turns(stage.pass) {
            win = self.by_any_turn(stage, root, meter)?;
        }
        Ok(win.inspect(|win| self.add_killer(stage, &win.node)))
    }

    fn add_killer(&mut self, stage: Stage<'_>, node: &Arc<Node>) {
        let killers = &mut self.killers[stage.ply];
        killers.retain(|killer| !Arc::ptr_eq(killer, node));
        killers.push_front(Arc::clone(node));
        killers.truncate(params::KILLERS);
    }

    /// Simulation: tries nodes that won before, since most defences differ in nothing that matters.
    fn by_known_node(&mut self, stage: Stage<'_>, meter: &mut Meter) -> Result<Option<Win>, Stop> {
        let known = self.proved.get(&self.lines.key()).into_iter().chain(&self.killers[stage.ply]);
        let check =
            |node| checked(&mut self.lines, self.attacker, (node, stage.due), meter).transpose();
        known.filter_map(check).next().transpose()
    }

    fn by_double_threats(
        &mut self,
        stage: Stage<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        let mover = (self.attacker, stage.due);
        for effort in params::threat_searches(stage.pass) {
            if self.threat_search.run(&mut self.lines, mover, effort, meter)? == Finding::Win {
                let proof = self.threat_search.proof();
                let node = Node::from_threat_search(&proof, &mut self.lines, self.attacker);
                self.hold(node.bytes_with_descendants(), meter)?;
                return checked(&mut self.lines, self.attacker, (&node, stage.due), meter);
            }
        }
        Ok(None)
    }

    /// Tries the book's turn, and then the turns that the engine expects to win, asking it for more as
    /// they fail. The book's turn is known to win, but another may be quicker to prove.
    fn by_any_turn(
        &mut self,
        stage: Stage<'_>,
        root: &mut RootContext<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        let board = self.board(stage.due);
        let mut tried = Vec::from_iter(book_win(&board).map(|win| win.turn()));
        if !tried.is_empty()
            && let Some(win) = self.by_line(&tried, stage, root, meter)?
        {
            return Ok(Some(win));
        }
        let takes_long_shots = stage.ply == 0 && tried.is_empty();
        for params::Query { depth, choices, least } in params::queries(stage.pass, takes_long_shots)
        {
            let engine = Engine::new()
                .book(false)
                .without_root_prover()
                .without_static_pruning()
                .depth(depth)
                .choices(choices + tried.len().min(1 + stage.pass));
            let Ok(analysis) = engine.search(&board, stage.tables, meter, |_| Ok(())) else {
                break;
            };
            meter.check()?;
            for choice in analysis.choices() {
                if choice.score() < Score::new(least.into()) || tried.contains(&choice.turn()) {
                    continue;
                }
                tried.push(choice.turn());
                if let Some(win) = self.by_line(choice.line(), stage, root, meter)? {
                    return Ok(Some(win));
                }
            }
        }
        Ok(None)
    }

    /// Tries the first turn of `line`. Its second, if it has one, is the defence to expect.
    fn by_line(
        &mut self,
        line: &[Turn],
        stage: Stage<'_>,
        root: &mut RootContext<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        let turn = line[0];
        let win = self.with(turn.points(), self.attacker, |search| {
            let Some((defences, zone)) = search.defences_after(turn, meter)? else {
                return Ok(None);
            };
            let may_pass = ThreatSet::new(&search.lines, search.attacker).is_empty();
            let cover = Cover::new(defences, zone, line.get(1).copied(), may_pass);
            search.defend(turn, cover, stage, root, meter)
        })?;
        if let Some(win) = &win {
            self.hold(win.node.bytes(), meter)?;
            self.proved.insert(self.lines.key(), Arc::clone(&win.node));
        }
        Ok(win)
    }

    /// The defences to the attacker's `turn`, which is on the board, and the zone so far. `None` if
    /// the turn cannot win.
    fn defences_after(
        &self,
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<Option<(Defences, Zone)>, Stop> {
        let mut zone = Zone::new();
        zone.points.extend(turn.ends());
        let mut checker = Checker { attacker: self.attacker, meter };
        let defences = holds(checker.defences_after(&self.lines, turn, None, &mut zone))?;
        Ok(defences.map(|defences| (defences, zone)))
    }

    /// An AND node: the attacker has played `turn`, and needs an answer to every defence of `cover`.
    fn defend(
        &mut self,
        turn: Turn,
        cover: Cover,
        stage: Stage<'_>,
        RootContext { helpers, report }: &mut RootContext<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        let cover = Mutex::new(cover);
        let stage = Stage { ply: stage.ply + 1, due: 2, ..stage };
        helpers.iter_mut().for_each(|helper| helper.lines.clone_from(&self.lines));
        threads::fan_out(
            meter,
            helpers,
            |helper, meter| helper.answer_blocks(&cover, stage, &mut |_| {}, meter),
            |meter| self.answer_blocks(&cover, stage, &mut |meter| report(turn, meter), meter),
        )?;

        let Cover { zone, replies, defences, .. } =
            cover.into_inner().unwrap_or_else(PoisonError::into_inner);
        let node = Node::new(turn, replies);
        Ok((defences.is_empty() && node.height <= MAX_HEIGHT).then_some(Win { node, zone }))
    }

    /// Answers the blocks of `cover` until none is left, or one has no answer.
    fn answer_blocks(
        &mut self,
        cover: &Mutex<Cover>,
        stage: Stage<'_>,
        report: &mut dyn FnMut(&Meter),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        loop {
            report(meter);
            let Some(block) = lock(cover).claim(&self.lines) else { return Ok(()) };
            let root = &mut RootContext { helpers: &mut [], report: &mut |_, meter| report(meter) };
            let attack = |search: &mut Self| search.attack(stage, root, meter);
            let Some(win) = self.with(block.stones(), self.attacker.opponent(), attack)? else {
                meter.finish_group();
                return Ok(());
            };
            self.widen(cover, block, &win.node, meter)?;
            lock(cover).add(Reply { block, then: win.node }, &win.zone);
        }
    }

    /// A node that beats `block` mostly beats fewer stones too, and then covers far more defences.
    fn widen(
        &mut self,
        cover: &Mutex<Cover>,
        block: Block,
        node: &Arc<Node>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Some(&first) = block.stones().first() else { return Ok(()) };
        for fewer in [Block::PASS, Block::single(first)] {
            if fewer != block && lock(cover).is_worth_trying(fewer) {
                let check = |lines: &mut Lines| checked(lines, self.attacker, (node, 2), meter);
                if let Some(win) =
                    self.lines.with(fewer.stones(), self.attacker.opponent(), check)?
                {
                    lock(cover).add(Reply { block: fewer, then: win.node }, &win.zone);
                }
            }
        }
        Ok(())
    }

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

    /// The position in hand as a board, although the defender may have passed.
    fn board(&self, due: usize) -> Board {
        let stones = self.size * self.size - self.lines.empty_points().count();
        let phase = 2 * self.attacker.index() + 2 - due;
        Board::starting_from(self.size, (*self.lines).clone(), stones, phase)
    }

    fn hold(&mut self, bytes: usize, meter: &Meter) -> Result<(), Stop> {
        self.bytes += bytes;
        meter.check_fits(self.bytes)
    }
}

/// Adapts a strategy that wins a similar position, for the survey of openings.
#[cfg(feature = "lab")]
impl Search {
    /// Keeps the turn of `node` and the replies that still hold, and searches only for the others.
    pub(super) fn adapt(
        &mut self,
        node: &Node,
        stage: Stage<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        use super::checker::are_empty;

        let turn = node.turn;
        let context = &mut RootContext { helpers: &mut [], report: &mut |_, _| {} };
        if !are_empty(&self.lines, turn.points()) || stage.ply >= params::quiet_turns(stage.pass) {
            return Ok(None);
        } else if node.replies.is_empty() {
            return self.by_line(&[turn], stage, context, meter);
        }
        let next = Stage { ply: stage.ply + 1, due: 2, ..stage };
        self.with(turn.points(), self.attacker, |search| {
            let Some((defences, zone)) = search.defences_after(turn, meter)? else {
                return Ok(None);
            };
            let mut cover = Cover::new(defences, zone, None, false);
            for &Reply { block, ref then } in &node.replies {
                if are_empty(&search.lines, block.stones()) && !cover.defences.is_empty() {
                    let answer = |search: &mut Self| search.adapt_answer(then, next, meter);
                    let win = search.with(block.stones(), search.attacker.opponent(), answer)?;
                    let Some(win) = win else { return Ok(None) };
                    cover.add(Reply { block, then: win.node }, &win.zone);
                }
            }
            search.defend(turn, cover, stage, context, meter)
        })
    }

    /// As [`attack`](Self::attack), with `node` to try first, and to adapt before the engine is asked.
    fn adapt_answer(
        &mut self,
        node: &Arc<Node>,
        stage: Stage<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Win>, Stop> {
        let mut win = checked(&mut self.lines, self.attacker, (node, 2), meter)?;
        // A double threat is quicker to find again than to adapt.
        if win.is_none() && node.replies.iter().any(|reply| reply.block.free_stones() > 0) {
            win = self.by_known_node(stage, meter)?;
            if win.is_none() {
                win = self.adapt(node, stage, meter)?;
            }
        }
        let context = &mut RootContext { helpers: &mut [], report: &mut |_, _| {} };
        let Some(win) = win else { return self.attack(stage, context, meter) };
        self.add_killer(stage, &win.node);
        Ok(Some(win))
    }
}

fn checked(
    lines: &mut Lines,
    attacker: Player,
    (node, due): (&Arc<Node>, usize),
    meter: &mut Meter,
) -> Result<Option<Win>, Stop> {
    let mut zone = Zone::new();
    let turns = holds(Checker { attacker, meter }.check(lines, (node, due), &mut zone))?;
    Ok(turns.map(|_| Win { node: Arc::clone(node), zone }))
}

/// To the search, a flaw is only a guess that did not work.
fn holds<T>(check: Result<T, StrategyError>) -> Result<Option<T>, Stop> {
    match check {
        Err(StrategyError::Stopped(stop)) => Err(stop),
        check => Ok(check.ok()),
    }
}
