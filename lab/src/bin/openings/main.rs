//! Tries to prove each first turn of White after `j10` lost, the near ones first.

mod ledger;
mod opening;
mod svg;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gridplay::Limits;
use gridplay::connect6::{Solver, Strategy, Symmetry};

use ledger::{Finding, Ledger};
use opening::{NEAR, Opening};

#[derive(Debug, Parser)]
struct Args {
    /// The nodes to spend on each opening. One that failed with fewer is tried again.
    #[arg(long, default_value_t = 3_000_000)]
    nodes: u64,
    /// Try only openings whose stones lie within this many steps of the centre
    #[arg(long, default_value_t = 9)]
    steps: usize,
    /// This process takes every SHARDS-th opening, from number SHARD on
    #[arg(long, default_value_t = 0)]
    shard: usize,
    #[arg(long, default_value_t = 1)]
    shards: usize,
    /// Where the findings of all shards are kept, so that a run can be resumed
    #[arg(long, default_value = "target/openings")]
    folder: PathBuf,
    /// Draw the near openings in this file at the end
    #[arg(long)]
    svg: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    ensure!(args.shard < args.shards, "--shard counts from 0, and must be below --shards");
    let (openings, mut ledger) = (opening::all(), Ledger::open(&args.folder, args.shard)?);
    let solver = Solver::new().limits(Limits::new().nodes(args.nodes));
    let own = openings.iter().skip(args.shard).step_by(args.shards);
    for opening in own.filter(|opening| opening.steps() <= args.steps) {
        ledger.catch_up()?;
        if ledger.get(opening) >= Some(Finding::Open { nodes: args.nodes }) {
            continue;
        }
        match solver.solve(opening.board()).win() {
            Some(strategy) => spread(&strategy, opening, &openings, &mut ledger)?,
            None => ledger.add(opening, Finding::Open { nodes: args.nodes })?,
        }
    }
    ledger.catch_up()?;
    let is_lost = |opening: &Opening| ledger.get(opening) == Some(Finding::Lost);
    for steps in [NEAR, 9] {
        let within = || openings.iter().filter(|opening| opening.steps() <= steps);
        let (all, lost) = (within().count(), within().filter(|opening| is_lost(opening)).count());
        let tried = within().filter(|opening| ledger.get(opening).is_some()).count();
        println!(
            "Within {steps} steps: {lost} of {all} openings are proved lost, of {tried} tried"
        );
    }
    if let Some(path) = args.svg {
        fs::write(&path, svg::near(&openings, is_lost))
            .with_context(|| path.display().to_string())?;
    }
    Ok(())
}

/// Marks as lost `found`, and each other opening that `strategy` beats in some orientation.
fn spread(
    strategy: &Strategy,
    found: &Opening,
    openings: &[Opening],
    ledger: &mut Ledger,
) -> Result<()> {
    let zone = strategy.zone(found.board()).context("the solver's strategy does not hold")?;
    ledger.add(found, Finding::Lost)?;
    for opening in openings {
        // A check takes as long as a short search, so only stones outside the zone get one.
        let is_beaten = |symmetry: Symmetry| {
            let image = opening.board().transformed(symmetry);
            image.stones().iter().all(|stone| !zone.contains(stone))
                && strategy.check(&image).is_ok()
        };
        if ledger.get(opening) != Some(Finding::Lost) && Symmetry::ALL.into_iter().any(is_beaten) {
            ledger.add(opening, Finding::Lost)?;
        }
    }
    Ok(())
}
