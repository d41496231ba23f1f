//! Packs of levels that differ up to symmetry.

use std::iter::FusedIterator;

use foldhash::HashSet;

use super::builder::Generator;
use super::deferred_bfs::DeferredBfs;
use super::scrambler::{self, GenerateError, NODES_PER_TRY};
use super::symmetries::Symmetries;
use crate::flip::model::{Board, Grid};
use crate::flip::solve::job::Job;
use crate::flip::solve::solver::DEFAULT_NODES;

impl Generator {
    /// The boards of this seed and the following seeds, each with its seed, leaving out any board
    /// that is a symmetric image of an earlier one.
    ///
    /// The images of a board are its rotations, its reflections and on a torus its translations, as
    /// far as these preserve the wiring, the holes and the goal. With
    /// [`Goal::Uniform`](crate::flip::Goal::Uniform), unless the rules are lit-only, advancing
    /// every light by the same amount gives an image too.
    ///
    /// ```
    /// use gridplay::flip::{Generator, Ruleset};
    ///
    /// // One press on a 3x3 board is in a corner, on a side or in the middle.
    /// let pack = Generator::new(&Ruleset::new((3, 3))?).presses(1).levels();
    /// assert_eq!(pack.take(50).collect::<Result<Vec<_>, _>>()?.len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn levels(&self) -> Levels {
        Levels {
            generator: Some(self.clone()),
            symmetries: None,
            seen: HashSet::default(),
            covered: 0,
            total: None,
        }
    }
}

/// The iterator of [`Generator::levels`].
///
/// The iterator ends when it has proved that no other level exists, or after an error. The limits
/// apply to each level separately.
#[derive(Clone, Debug)]
#[must_use]
pub struct Levels {
    /// The generator, set to the next seed to try, or `None` once the iteration has ended.
    generator: Option<Generator>,
    symmetries: Option<Symmetries>,
    /// The canonical forms of the levels so far.
    seen: HashSet<Grid>,
    /// The number of boards that are symmetric images of the levels so far: the sum of their
    /// orbits' sizes.
    covered: u64,
    /// The number of boards that qualify as levels, once a BFS has counted them.
    total: Option<u64>,
}

impl Levels {
    fn step(&mut self) -> Result<Option<(u64, Board)>, GenerateError> {
        let Some(Generator { rules, presses, seed, limits }) = &mut self.generator else {
            return Ok(None);
        };
        let job = &mut Job::start(&limits.or_nodes(DEFAULT_NODES), |_| {});
        let symmetries = match &self.symmetries {
            Some(symmetries) => symmetries,
            None => self.symmetries.insert(job.meter.scoped(|meter| Symmetries::of(rules, meter))?),
        };
        let mut full_search = DeferredBfs::new(rules, presses.unwrap_or(u64::MAX), job);
        while self.total.is_none_or(|total| self.covered < total) {
            let own_seed = *seed;
            *seed = seed.wrapping_add(1);
            let board = scrambler::generate(rules, *presses, own_seed, job)?;
            let (canonical, images) =
                symmetries.canonical(rules, board.lights(), &mut job.meter)?;
            let bytes_per_level = 2 * size_of::<Grid>() + canonical.bytes();
            job.meter.check_fits((self.seen.len() + 1).saturating_mul(bytes_per_level))?;
            if self.seen.insert(canonical) {
                self.covered += images;
                return Ok(Some((own_seed, board)));
            }
            let wires = rules.button_count() * rules.widest_reach() as u64;
            job.meter.spend(NODES_PER_TRY + 4 * wires)?;
            if self.total.is_none()
                && let Some(counts) = full_search.run_if_due(job)?
            {
                // If no number of presses was asked for, any board but a solved one is a level.
                self.total = Some(counts.iter().skip(presses.unwrap_or(1) as usize).sum());
            }
        }
        Ok(None)
    }
}

impl Iterator for Levels {
    type Item = Result<(u64, Board), GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.step();
        if !matches!(item, Ok(Some(_))) {
            self.generator = None;
        }
        item.transpose()
    }
}

impl FusedIterator for Levels {}
