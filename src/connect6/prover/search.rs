//! The depth-first search for a win by double threats.
//!
//! An open four can be blocked in three ways, so a proof triples with each turn. A search that need
//! not be complete can instead give the defender the stones of all blocks at once: extra stones never
//! hurt a side, so a win against them all is a win against each.
//!
//! Each level of the recursion fills four points or more, so the board bounds its depth.

use smallvec::SmallVec;

use super::attacks::{Attack, AttackGenerator, Prices, promise};
use super::disproof_cache::DisproofCache;
use super::killers::Killers;
use super::proof::Proof;
use crate::connect6::model::lines::{Lines, scramble};
use crate::connect6::model::{Point, PointSet, ThreatSet, Turn};
use crate::core::meter::Meter;
use crate::{Player, Stop};

/// What a search within a budget found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Win,
    /// No win within the budget.
    Unknown,
    /// No win at any budget, against blocks tried in that way.
    NoWin,
}

/// How far a search goes from a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// What the attacks of a line may cost together, but for the last.
    pub(crate) budget: u16,
    /// For this many turns the blocks are tried one by one, and after that all at once.
    pub(crate) exact_turns: u16,
}

impl Reach {
    /// Tries the blocks one by one throughout.
    pub(crate) const fn exact(budget: u16) -> Self {
        Self { budget, exact_turns: u16::MAX }
    }

    /// Gives the defender all its blocks at once throughout.
    pub(crate) const fn merged(budget: u16) -> Self {
        Self { budget, exact_turns: 0 }
    }

    /// What is left after an attack, if it is within the budget.
    fn after(self, cost: u16) -> Option<Self> {
        Some(Self { budget: self.budget.checked_sub(cost)?, ..self })
    }

    /// Keeps apart the disproofs of searches that do not try the same blocks.
    fn key(self) -> u64 {
        if self.exact_turns >= self.budget {
            0
        } else {
            scramble(1 << 32 | u64::from(self.exact_turns))
        }
    }
}

/// One attack of a proof, in the order that a walk of the tree meets them.
#[derive(Clone, Copy, Debug)]
struct Step {
    /// The defender's turn before it; meaningless in the first step.
    block: Turn,
    attack: Turn,
    replies: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct ThreatSearch {
    prices: Prices,
    disproofs: DisproofCache,
    killers: Option<Killers>,
    /// The attacks of every level of the recursion, end to end.
    attacks: Vec<Attack>,
    steps: Vec<Step>,
    zone: PointSet,
    attacker: Player,
    /// Positions that the call in progress may still visit.
    allowance: u64,
}

impl ThreatSearch {
    pub(crate) fn new(prices: Prices, disproofs: DisproofCache) -> Self {
        Self {
            prices,
            disproofs,
            killers: None,
            attacks: vec![],
            steps: vec![],
            zone: PointSet::default(),
            attacker: Player::First,
            allowance: 0,
        }
    }

    /// For a search of many similar positions, in which a win may be longer than the budget.
    pub(crate) fn with_killers(self) -> Self {
        Self { killers: Some(Killers::NONE), ..self }
    }

    /// Seeks a win for `attacker`, who has `stones` to place and no six yet, within `reach` and
    /// `allowance` positions. `lines` ends as it began.
    pub(crate) fn run(
        &mut self,
        lines: &mut Lines,
        (attacker, stones): (Player, usize),
        (reach, allowance): (Reach, u64),
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        (self.attacker, self.allowance, self.zone) = (attacker, allowance, PointSet::default());
        self.attacks.clear();
        self.steps.clear();
        if let Some(attack) = ThreatSet::new(lines, attacker).completion(stones) {
            self.steps.push(Step { block: attack, attack, replies: 0 });
            return Ok(Finding::Win);
        }
        if stones == 1 {
            let danger = ThreatSet::new(lines, attacker.opponent());
            let blocks = lines.empty_points().filter(|&at| danger.are_blocked_by(Turn::single(at)));
            self.attacks.extend(blocks.map(Attack::single));
            return self.try_attacks(lines, 0, reach, meter);
        }
        self.attack(lines, None, reach, meter)
    }

    /// After a win: its first turn.
    pub(crate) fn first_turn(&self) -> Turn {
        self.steps[0].attack
    }

    /// After a win: the attacker's turns along the longest defence.
    pub(crate) fn turns(&self) -> usize {
        fn walk<'a>(steps: &mut impl Iterator<Item = &'a Step>) -> usize {
            let replies = steps.next().map_or(0, |step| step.replies);
            1 + (0..replies).map(|_| walk(steps)).max().unwrap_or(0)
        }
        walk(&mut self.steps.iter())
    }

    /// After a win by threats: the stones of its attacks and the points that block them, and maybe more.
    pub(crate) const fn zone(&self) -> PointSet {
        self.zone
    }

    /// After a win: its proof, which is whole if the search was [exact](Reach::exact).
    pub(crate) fn proof(&self) -> Proof {
        fn walk(steps: &mut &[Step]) -> (Turn, Proof) {
            let step = steps[0];
            *steps = &steps[1..];
            let replies = (0..step.replies).map(|_| walk(steps)).collect();
            (step.block, Proof::found(step.attack, replies))
        }
        walk(&mut &self.steps[..]).1
    }

    /// The attacker is to place two stones, and has no threat.
    fn attack(
        &mut self,
        lines: &mut Lines,
        last: Option<Turn>,
        reach: Reach,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let budget = reach.budget;
        let key = lines.key() ^ reach.key() ^ (self.attacker.index() as u64) << 63;
        match self.disproofs.budget_tried(key) {
            Some(DisproofCache::ANY_BUDGET) => return Ok(Finding::NoWin),
            Some(tried) if tried >= budget => return Ok(Finding::Unknown),
            _ => {}
        }
        if self.allowance == 0 {
            return Ok(Finding::Unknown);
        }
        self.allowance -= 1;
        meter.tick()?;

        let danger = ThreatSet::new(lines, self.attacker.opponent());
        let first = self.attacks.len();
        let mut generator = AttackGenerator {
            lines,
            attacker: self.attacker,
            danger: &danger,
            last: last.filter(|_| danger.is_empty()),
            prices: self.prices,
            budget,
            out: &mut self.attacks,
            is_partial: false,
        };
        generator.generate();
        let is_partial = generator.is_partial;
        if let Some(killers) = &self.killers {
            killers.promote(&mut self.attacks[first..]);
        }
        let verdict = match self.try_attacks(lines, first, reach, meter)? {
            Finding::NoWin if is_partial => Finding::Unknown,
            verdict => verdict,
        };
        self.attacks.truncate(first);
        match verdict {
            Finding::NoWin => self.disproofs.store(key, DisproofCache::ANY_BUDGET),
            Finding::Unknown if self.allowance > 0 => self.disproofs.store(key, budget),
            Finding::Unknown | Finding::Win => {}
        }
        Ok(verdict)
    }

    /// Tries the listed attacks from `first` on, until one wins.
    fn try_attacks(
        &mut self,
        lines: &mut Lines,
        first: usize,
        reach: Reach,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let (attacker, mut verdict) = (self.attacker, Finding::NoWin);
        for index in first..self.attacks.len() {
            let Attack { turn, cost, may_win, .. } = self.attacks[index];
            if self.allowance == 0 && !may_win {
                return Ok(Finding::Unknown);
            }
            let steps = self.steps.len();
            let left = reach.after(cost);
            let defend = |lines: &mut Lines| {
                let finding = self.defend(lines, turn, left, meter)?;
                if finding == Finding::Win {
                    self.remember(lines, turn);
                }
                Ok(finding)
            };
            match lines.with_block(turn.points(), attacker, defend)? {
                Finding::Win => return Ok(Finding::Win),
                Finding::Unknown => verdict = Finding::Unknown,
                Finding::NoWin => {}
            }
            self.steps.truncate(steps);
        }
        Ok(verdict)
    }

    /// The attacker has played `attack`, and it wins.
    #[cold]
    fn remember(&mut self, lines: &Lines, attack: Turn) {
        self.killers.iter_mut().for_each(|killers| killers.remember(attack));
        self.zone.extend(ThreatSet::new(lines, self.attacker).gaps().chain(attack.ends()));
    }

    /// The attacker has played `attack`, and wins if it does so against every block.
    fn defend(
        &mut self,
        lines: &mut Lines,
        attack: Turn,
        reach: Option<Reach>,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let (attacker, defender) = (self.attacker, self.attacker.opponent());
        let threats = ThreatSet::new(lines, attacker);
        if !threats.need_two() {
            return Ok(Finding::NoWin);
        }
        let mut blocks = threats.pair_blocks();
        self.steps.push(Step { block: attack, attack, replies: blocks.len() });
        let Some(mut reach) = reach.filter(|_| !blocks.is_empty()) else {
            return Ok(if blocks.is_empty() { Finding::Win } else { Finding::Unknown });
        };
        if reach.exact_turns == 0 && blocks.len() > 1 {
            return self.defend_at_once(lines, attack, &blocks, reach, meter);
        }
        reach.exact_turns = reach.exact_turns.saturating_sub(1);
        // One good block refutes the attack, so the likeliest goes first.
        let worth = |point: Point| {
            promise(lines, point, attacker, None) + promise(lines, point, defender, None)
        };
        let worths = blocks.iter().map(|block| block.ends().map(worth).iter().sum::<i16>());
        if let Some((best, _)) = worths.enumerate().max_by_key(|&(_, worth)| worth) {
            blocks.swap(0, best);
        }
        for block in blocks {
            let answer = self.steps.len();
            match lines.with_block(block.points(), defender, |lines| {
                self.attack(lines, Some(attack), reach, meter)
            })? {
                Finding::Win => self.steps[answer].block = block,
                failure => return Ok(failure),
            }
        }
        Ok(Finding::Win)
    }

    /// Goes on against the stones of all `blocks` together. The first stands for them in the steps.
    fn defend_at_once(
        &mut self,
        lines: &mut Lines,
        attack: Turn,
        blocks: &[Turn],
        reach: Reach,
        meter: &mut Meter,
    ) -> Result<Finding, Stop> {
        let mut stones = SmallVec::<[Point; 8]>::new();
        for point in blocks.iter().flat_map(|block| block.ends()) {
            if !stones.contains(&point) {
                stones.push(point);
            }
        }
        let (answer, defender) = (self.steps.len(), self.attacker.opponent());
        let verdict = lines.with_block(&stones, defender, |lines| {
            if lines.has_six(defender) {
                Ok(Finding::NoWin)
            } else {
                self.attack(lines, Some(attack), reach, meter)
            }
        })?;
        if verdict == Finding::Win {
            (self.steps[answer - 1].replies, self.steps[answer].block) = (1, blocks[0]);
        }
        Ok(verdict)
    }
}
