//! The whole public API, used as an outside program does.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Debug;

use gridplay::flip::{
    self, Board, BoardError, CellsLeft, GenerateError, Generator, Goal, Grid, Impossible, Method,
    OrderMatters, ParseError, PressError, Progress, Ruleset, RulesetBuilder, Solution, Solutions,
    Solver, Stencil, TathamError, Witness,
};
use gridplay::{Cell, Count, Limits, Outcome, Score, Scorer, Size};

type Tested = Result<(), Box<dyn Error>>;

#[test]
fn rules_and_boards() -> Tested {
    let mut pattern = Grid::new((3, 2))?;
    pattern.set((1, 0), 2)?;
    assert_eq!((pattern.size(), pattern.get((1, 0))), (Size::new(3, 2), Some(2)));
    assert_eq!(pattern.non_zero().collect::<Vec<_>>(), [(Cell::new(1, 0), 2)]);

    let builder: RulesetBuilder = Ruleset::builder().colours(3).stencil(Stencil::Diagonal);
    let goal = Goal::Pattern(pattern.clone());
    let rules =
        builder.wrap(true).holes([(2, 1)]).lit_only(true).goal(goal.clone()).build((3, 2))?;
    assert_eq!((rules.size(), rules.button_size()), (pattern.size(), pattern.size()));
    assert_eq!(
        (rules.colours(), rules.stencil(), rules.goal()),
        (3, Some(&Stencil::Diagonal), &goal)
    );
    assert!(rules.wraps() && rules.is_lit_only() && rules.is_hole((2, 1)));
    assert_eq!(rules.lights_of((0, 0)), Some(vec![Cell::new(0, 0), Cell::new(1, 1)]));

    let mut board = Board::blank(&rules);
    board.set((1, 0), 2)?;
    assert!(board.is_solved());
    board.press((1, 0))?;
    assert_eq!((board.get((0, 1)), board.get((2, 1)), board.size()), (Some(1), None, rules.size()));
    assert_eq!(CellsLeft.score(board.rules(), board.lights()), Score::new(-2));
    board.unpress((1, 0))?;
    assert_eq!(HashSet::from([board, Board::new(&rules, pattern)?]).len(), 1);
    Ok(())
}

#[test]
fn texts() -> Tested {
    let board = Ruleset::builder().buttons([vec![0, 1], vec![1]]).parse("10")?;
    assert_eq!(board.to_string().parse::<Board>()?, board);
    assert_eq!(board.to_tatham_id()?.parse::<Board>()?, board);
    assert_eq!("knight".parse::<Stencil>()?.to_string(), "knight");
    assert_eq!("uniform".parse::<Goal>()?.to_string(), "uniform");
    assert_eq!(format!("{:?}", "12/34".parse::<Grid>()?), "Grid(12/34)");
    assert_eq!("1\n11".parse::<Board>().map_err(|error| error.line()), Err(Some(2)));
    Ok(())
}

#[test]
fn solving() -> Tested {
    let rules = Ruleset::new((5, 5))?;
    let solver = Solver::default().method(Method::Auto).any(false).seed(1).limits(Limits::new());
    solver.prepare(&rules)?;
    let board = Generator::new(&rules).presses(6).seed(2).limits(Limits::new()).generate()?;

    let mut last: Option<Progress> = None;
    let outcome = solver.solve_with_progress(&board, |now| last = Some(*now));
    assert_eq!(last.map(|last| (last.presses, last.nodes)), Some((Some(6), 0)));
    let solution: Solution = outcome.solved().ok_or("no solution")?;
    assert!(solution.is_optimal() && solution.solves(&board));
    assert_eq!((solution.presses(), solution.grid().non_zero().count()), (6, 6));
    assert_eq!(solver.hint(&board), Outcome::Solved(solution.moves().next()));
    assert_eq!(solver.hint_with_progress(&board, |_| {}), solver.hint(&board));
    assert_ne!(solution.to_svg(&board), board.to_svg());

    let all: Solutions = solver.solutions(&board)?;
    assert_eq!(all.collect::<Result<HashSet<_>, _>>()?.len(), 4);
    assert_eq!(solver.count(&board), Ok(Outcome::Solved(Count::from(4))));
    assert_eq!(solver.nullity(&rules)?, 2);
    Ok(())
}

#[test]
fn dials_notes_and_level_packs() -> Tested {
    let dials = Ruleset::builder().colours(4).dials([[(0, 2), (1, -1)]]).build((2, 1))?;
    assert_eq!(dials.steps_of((0, 0)), Some(vec![(Cell::new(0, 0), 2), (Cell::new(1, 0), 3)]));
    assert_eq!(Solver::new().most_presses(&dials)?, 3);
    assert_eq!(Solver::new().most_presses_with_progress(&dials, |_| {})?, 3);

    let (board, notes) = Ruleset::builder().lit('x').parse_with_notes("x_")?;
    assert_eq!(Board::parse_with_notes("10")?, (board.clone(), Vec::new()));
    assert_eq!(notes[0].clone().at_line(7).line(), 7);
    assert_eq!(board.lights().turned().turned(), board.lights().mirrored());

    let generator = Generator::new(&dials);
    let levels: flip::Levels = generator.levels();
    let pack: Vec<(u64, Board)> = levels.collect::<Result<_, _>>()?;
    assert_eq!((pack.len(), &pack[0].1), (3, &generator.generate_with_progress(|_| {})?));
    Ok(())
}

#[test]
fn failing() -> Tested {
    let board = Board::new(
        &Ruleset::new((5, 5))?,
        Grid::from_fn((5, 5), |c| (c.x() + c.y() == 0).into())?,
    )?;
    let why: Impossible = flip::solve(&board).unsolvable().ok_or("solvable")?;
    let witness: &Witness = why.witness().ok_or("no witness")?;
    assert!(witness.proves(&board) && witness.to_svg(&board).contains("<circle"));
    assert_eq!(witness.to_string(), witness.weights().to_string());

    let ordered: Board = "lit-only/11".parse()?;
    let refusal: Option<OrderMatters> = Solver::new().solutions(&ordered).err();
    assert!(refusal.is_some() && refusal == Solver::new().count(&ordered).err());
    Ok(())
}

#[test]
fn types_can_cross_threads() {
    fn value<T: Clone + Debug + Send + Sync + 'static>() {}
    fn error<T: Clone + Error + Eq + Send + Sync + 'static>() {}

    value::<(Board, Grid, Ruleset, RulesetBuilder, Goal, Stencil, CellsLeft)>();
    value::<(Solver, Method, Progress, Solution, Solutions, Witness, Generator)>();
    value::<flip::Levels>();
    error::<BoardError>();
    error::<GenerateError>();
    error::<Impossible>();
    error::<OrderMatters>();
    error::<ParseError>();
    error::<PressError>();
    error::<TathamError>();

    let rules = Ruleset::builder().wrap(true).build((20, 20)).unwrap();
    let solves = |seed| flip::solve(&crate::scrambled(&rules, seed)).best().is_some();
    std::thread::scope(|scope| {
        let other = scope.spawn(|| solves(1));
        assert!(solves(2) && other.join().unwrap());
    });
}

#[test]
fn methods_have_names() {
    assert_eq!(("BFS".parse(), Method::Auto.to_string()), (Ok(Method::Bfs), "auto".into()));
}
