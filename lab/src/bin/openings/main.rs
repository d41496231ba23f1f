//! Extends the opening book. For each first turn of White that the book lacks, it tries to prove a
//! win for Black.

mod book;
mod ledger;
mod opening;
mod precedents;
mod svg;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gridplay::Limits;
use gridplay::connect6::{Board, Engine, Proof, Solver, Strategy};

use book::Book;
use ledger::Ledger;
use opening::{NEAR, Opening};
use precedents::Precedents;

/// The path of the opening book that the library embeds.
const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/connect6/book.bin");
/// Each attempt to adapt a similar opening's strategy gets `--nodes` divided by this number.
const ADAPTATION_DIVISOR: u64 = 8;
/// The engine search that estimates Black's chance of winning gets `--nodes` divided by this
/// number.
const ESTIMATE_DIVISOR: u64 = 100;

#[derive(Debug, Parser)]
struct Args {
    /// Try only these guesses at a winning turn for Black, each given as a game that ends with it,
    /// such as "j10 i7 j8 k9 i11"
    guesses: Vec<Board>,
    /// The node limit for each opening. An opening that failed under a lower limit is tried again.
    #[arg(long, default_value_t = 3_000_000)]
    nodes: u64,
    /// Try only openings in which the engine gives Black at least this chance, in percent
    #[arg(long, default_value_t = 65.0)]
    chance: f64,
    /// Try only openings whose stones lie within this many steps of the centre
    #[arg(long, default_value_t = 9)]
    steps: usize,
    /// Adapt the strategies of this many similar openings before the solver starts afresh
    #[arg(long, default_value_t = 1)]
    adaptations: usize,
    /// The threads of the solver
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// The book to extend. An empty file starts a new one.
    #[arg(long, default_value = BOOK)]
    book: PathBuf,
    /// Where the searches that failed are noted, so that a run can be resumed
    #[arg(long, default_value = "target/openings.tsv")]
    ledger: PathBuf,
    /// At the end, write an SVG picture of the openings near the centre to this file
    #[arg(long)]
    svg: Option<PathBuf>,
}

impl Args {
    /// Tries to win `opening` by adapting the strategies of similar openings. Returns the new
    /// strategy, with the rotation or reflection of the opening to which it applies.
    fn adapt(&self, opening: &Opening, precedents: &Precedents) -> Option<(Board, Strategy)> {
        let solver = Solver::new().limits(Limits::new().nodes(self.nodes / ADAPTATION_DIVISOR));
        precedents.similar(opening, self.adaptations).into_iter().find_map(|(image, similar)| {
            solver.adapt(&image, similar).map(|strategy| (image, strategy))
        })
    }

    fn solve(&self, opening: &Opening) -> Option<(Board, Strategy)> {
        let solver = Solver::new().threads(self.threads).limits(Limits::new().nodes(self.nodes));
        Some((opening.board().clone(), solver.solve(opening.board()).win()?))
    }

    /// The engine's estimate of Black's chance of winning, in percent.
    fn estimate(&self, opening: &Opening) -> Result<f64> {
        let limits = Limits::new().nodes(self.nodes / ESTIMATE_DIVISOR);
        let analysis = Engine::new().book(false).limits(limits).best(opening.board())?;
        Ok(100.0 * analysis.choices()[0].win_probability())
    }

    /// Tries to prove that the last turn of `guess` wins for Black, and if so adds it to the book.
    /// That one turn gets all the nodes, which the solver would otherwise divide among several
    /// turns.
    fn try_guess(&self, book: &mut Book, guess: &Board) -> Result<()> {
        let started = Instant::now();
        let mut board = guess.clone();
        let turn = board.undo_turn().context("a guess is empty")?;
        let opening =
            Opening::of(&board).context("a guess is j10 and a turn of each side, on 19x19")?;
        let solver = Solver::new().limits(Limits::new().nodes(self.nodes));
        let win = solver.adapt(&board, &Strategy::from(&Proof::new(turn, Vec::new())?));
        if let Some(strategy) = &win {
            book.add(&board, strategy)?;
            book.save()?;
        }
        let finding = if win.is_some() { "lost to" } else { "still open after" };
        println!(
            "{}: {finding} the guess, {:.2} s",
            opening.name(),
            started.elapsed().as_secs_f64()
        );
        Ok(())
    }

    /// Tries to prove a win against each opening that the book lacks. Openings far from the centre
    /// go first: they are the easiest, and their strategies can be adapted to nearer ones.
    fn extend(&self, book: &mut Book, openings: &[Opening]) -> Result<()> {
        let mut ledger =
            Ledger::open(&self.ledger).with_context(|| self.ledger.display().to_string())?;
        let mut precedents = Precedents::default();
        for opening in openings.iter().rev().filter(|opening| opening.steps() <= self.steps) {
            if book.contains(opening) || ledger.has_failed(opening, self.nodes) {
                continue;
            }
            let started = Instant::now();
            let mut win = self.adapt(opening, &precedents);
            let mut finding = "lost, by an adapted strategy".to_owned();
            if win.is_none() {
                let chance = self.estimate(opening)?;
                if chance < self.chance {
                    println!("{}: passed over at {chance:.0}%", opening.name());
                    continue;
                }
                win = self.solve(opening);
                finding =
                    format!("{} at {chance:.0}%", if win.is_some() { "lost" } else { "open" });
            }
            match win {
                Some((image, strategy)) => {
                    book.add(&image, &strategy)?;
                    book.save()?;
                    precedents.add(&image, &strategy);
                }
                None => ledger.add(opening, self.nodes)?,
            }
            println!("{}: {finding}, {:.2} s", opening.name(), started.elapsed().as_secs_f64());
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(path) = args.svg.as_ref().filter(|path| path.is_file()) {
        let is_svg = fs::read(path)?.starts_with(b"<svg");
        ensure!(is_svg, "{} exists, and is not an SVG picture", path.display());
    }
    let openings = opening::all();
    let mut book = Book::open(&args.book)?;
    if args.guesses.is_empty() {
        args.extend(&mut book, &openings)?;
    }
    args.guesses.iter().try_for_each(|guess| args.try_guess(&mut book, guess))?;
    for steps in [NEAR, 9] {
        let within = || openings.iter().filter(|opening| opening.steps() <= steps);
        let lost = within().filter(|opening| book.contains(opening)).count();
        println!("Within {steps} steps: {lost} of {} openings are proved lost", within().count());
    }
    if let Some(path) = args.svg {
        fs::write(&path, svg::near(&openings, |opening| book.contains(opening)))
            .with_context(|| path.display().to_string())?;
    }
    Ok(())
}
