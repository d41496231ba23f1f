//! The whole public API of the exact side, used as an outside program does.

use gridplay::Never;
use std::error::Error;
use std::fmt::Debug;

use gridplay::jigsaw::{
    self, Border, Edge, EdgeKind, Frame, FrameError, GenerateError, Generator, Impossible, Join,
    Layout, MatchedJoins, ParseError, Piece, PieceKind, PlaceError, Placement, Progress, Puzzle,
    PuzzleBuilder, PuzzleError, Shard, ShardError, Side, Solutions, Solver,
};
use gridplay::{Cell, Count, Limits, Outcome, Scorer, Size, Stop};

type Checked = Result<(), Box<dyn Error>>;

#[test]
fn types_can_be_shared_between_threads() {
    fn value<T: Debug + Clone + Send + Sync + 'static>() {}
    fn error<T: Error + Clone + PartialEq + Send + Sync + 'static>() {}
    fn iterator<T: Iterator<Item = Result<Layout, Stop>> + Debug + Send + Sync + 'static>() {}
    value::<(Border, PuzzleBuilder, Edge, EdgeKind, Generator, Join, Layout, MatchedJoins)>();
    value::<(Piece, PieceKind, Placement, Progress, Puzzle, Shard, Side, Solver)>();
    error::<GenerateError>();
    error::<ParseError>();
    error::<PlaceError>();
    error::<PuzzleError>();
    error::<Impossible>();
    error::<ShardError>();
    iterator::<Solutions>();
    assert_eq!(std::thread::spawn(Shard::default).join().unwrap(), Shard::WHOLE);
}

#[test]
fn edges_and_pieces() {
    let tab = Edge::outer(3);
    assert_eq!((tab.kind(), tab.number(), tab.is_flat()), (EdgeKind::Outer, 3, false));
    assert!(tab.mate() == Edge::inner(3) && tab.fits(tab.mate()));
    let piece = Piece::from([Edge::FLAT, tab, Edge::inner(1), Edge::colour(2)]);
    assert_eq!(piece.to_string(), "flat, tab 3, blank 1, colour 2");
    assert_eq!((Piece::new(piece.edges()), piece.kind()), (piece, PieceKind::Border));
    assert_eq!(piece.turned(1).edge(Side::Right.turned(1)), tab);
    assert_ne!(Piece::typed([1; 4]), Piece::coloured([1; 4]));
    assert_eq!(Side::ALL.map(Side::opposite), [Side::Bottom, Side::Left, Side::Top, Side::Right]);
}

#[test]
fn puzzles_and_layouts() -> Checked {
    let pieces = [[0, 1, 0, 0], [0, 0, -1, 0]].map(Piece::typed);
    let hint = Placement::new((0, 0), 0, 0);
    let rules: PuzzleBuilder = Puzzle::builder().size((2, 1)).border(Border::Flat).turns(true);
    let puzzle = rules.clone().hint(hint).build(pieces)?;
    assert_eq!(Puzzle::new(pieces)?.to_builder().hint(hint).build(pieces)?, puzzle);
    assert_eq!(rules.clone().parse(&puzzle.to_string())?, puzzle);
    let own = [[0, 5, 0, 0], [0, 0, -5, 0]];
    let mate = |&edge: &i8| (edge != 0).then_some(-edge);
    assert_eq!(rules.hint(hint).build_with_mates(own, mate)?, puzzle);
    assert_eq!((puzzle.pieces(), puzzle.hints()), (&pieces[..], &[hint][..]));
    assert_eq!((puzzle.border(), puzzle.allows_turns()), (Border::Flat, true));
    assert_eq!((Puzzle::MAX_PIECES, Puzzle::MAX_HINTS), (10_000_000, 1_000_000));
    assert_eq!("1 2 3".parse::<Puzzle>().unwrap_err().line(), Some(1));

    let (mut layout, last) = (Layout::new(&puzzle), Placement::new(Cell::new(1, 0), 1, 1));
    assert_eq!((last.cell(), last.piece(), last.turns()), (Cell::new(1, 0), 1, 1));
    assert!(layout.unplaced().eq([1]) && layout.fits(last));
    layout.place(last)?;
    assert!(layout.is_solved() && layout.placements().eq([hint, last]));
    assert_eq!((layout.puzzle(), layout.size()), (&puzzle, Size::new(2, 1)));
    assert_eq!((layout.get((1, 0)), layout.find(1)), (Some(last), Some(last)));
    assert_eq!(layout.piece_at((1, 0)), Some(pieces[1].turned(1)));
    assert_eq!((layout.matched(), layout.mismatched()), (1, 0));
    assert_eq!(MatchedJoins.score(&puzzle, &layout).points(), Some(1));
    let join: Join = layout.joins().next().ok_or("no join")?;
    assert_eq!((join.placements(), join.fits()), ([hint, last], true));
    assert_eq!(
        layout.attached(0, join.sides()[0].side()),
        Some(jigsaw::PieceSide::new(1, Side::Bottom))
    );
    assert_eq!(layout.to_string(), "0^  1>");
    assert_ne!(layout.to_svg(), puzzle.to_svg());
    assert_eq!(layout.remove((1, 0))?, last);
    Ok(())
}

#[test]
fn generators_and_solvers() -> Checked {
    let generator = Generator::new((4, 3)).colours(9).shapes(3).rim_palette(2).border(Border::Flat);
    let generator = generator.turns(true).unique(true).seed(5).threads(2).limits(Limits::new());
    let puzzle = generator.generate()?;
    assert_eq!(generator.generate_solved()?.puzzle(), &puzzle);
    assert_eq!(generator.generate_solved_with_progress(|_: &Progress| {})?.puzzle(), &puzzle);

    let outcome: Outcome<Layout, Impossible> = jigsaw::solve(&puzzle);
    assert_eq!(outcome, Solver::default().solve(&puzzle));
    let solver = Solver::new().limits(Limits::new()).seed(1).threads(2);
    assert!(solver.solve_with_progress(&puzzle, |_| {}).is_solved());
    assert_eq!(solver.is_unique(&puzzle), Outcome::Solved(true));
    let count: Outcome<Count, Never> = solver.count(&puzzle);
    assert_eq!(count, Outcome::Solved(2.into()));
    assert_eq!(solver.solutions(&puzzle).collect::<Result<Vec<_>, _>>()?.len(), 2);

    let shard: Shard = "1/1".parse()?;
    assert_eq!(
        (Shard::new(shard.number(), shard.count())?, shard.to_string()),
        (shard, "1/1".into())
    );
    let mut last = None;
    let part = solver.shard(shard).count_with_progress(&puzzle, |now| last = Some(now.clone()));
    let Progress { nodes, solutions, fullest, done, .. } = last.ok_or("no report")?;
    assert_eq!((part, solutions, fullest, done), (count, 2.into(), 12, 1.0));
    assert!(nodes >= 11);
    Ok(())
}

#[test]
fn notes_flat_edges_and_links() -> Result<(), Box<dyn std::error::Error>> {
    let (puzzle, notes): (Puzzle, Vec<gridplay::Note>) = Puzzle::parse_with_notes("Mine\n0 0 0 0")?;
    assert_eq!(notes.iter().map(gridplay::Note::line).collect::<Vec<usize>>(), [1]);
    assert_eq!(Puzzle::builder().flat(9).parse_with_notes("9 9 9 9")?, (puzzle.clone(), vec![]));
    let layout = gridplay::jigsaw::solve(&puzzle).solved().ok_or("no solution")?;
    let link: Result<String, gridplay::jigsaw::LinkError> = layout.to_link();
    assert_eq!(Layout::from_link(&link?)?, layout);
    Ok(())
}

#[test]
fn a_game() -> Result<(), Box<dyn std::error::Error>> {
    use gridplay::jigsaw::{Board, Hint, Impossible, Piece, PlaceError, Placement, Solver};
    fn is_shareable<T: Send + Sync + Clone + Eq + std::fmt::Debug + std::fmt::Display>() {}
    is_shareable::<Board>();
    is_shareable::<Hint>();

    let puzzle: Puzzle = "0 1 0 0\n0 0 0 -1".parse()?;
    let mut board = Board::shuffled(&puzzle, 1);
    board.place_all([Placement::new((1, 0), 0, 0), Placement::new((0, 0), 1, 3)])?;
    board.swap((0, 0), (1, 0))?;
    board.turn((1, 0), 1)?;
    assert!(matches!(board.turn_over((1, 0)), Err(PlaceError::TurnedOver { .. })));
    let groups: Vec<Vec<Placement>> = board.groups();
    assert_eq!(groups, [board.placements().collect::<Vec<_>>()]);
    let lifted: Placement = board.remove((1, 0))?;
    assert_eq!((board.get((1, 0)), board.find(1), board.piece_at((1, 0))), (None, None, None));
    assert_eq!((board.unplaced().count(), board.moves(), board.puzzle()), (1, 4, &puzzle));

    let solver = Solver::new();
    let hint: gridplay::Outcome<Option<Hint>, Impossible> =
        solver.hint_with_progress(&board, |_| {});
    assert_eq!(hint.solved(), Some(Some(Hint::Lay(lifted))));
    let whole =
        solver.complete_with_progress(&board.to_layout()?, |_| {}).solved().ok_or("none")?;
    board.follow(Hint::Lay(lifted))?;
    assert!(
        board.is_solved() && board.undo() && board.to_svg() != Board::from(whole.clone()).to_svg()
    );
    assert!(whole.turned(2).is_some_and(|turned| turned.is_same_picture(&whole)));
    assert_eq!(whole.turned_over(), None);
    let curves: Vec<[(f64, f64); 4]> = Piece::coloured([1; 4]).path();
    assert_eq!(curves.len(), 4);
    Ok(())
}

#[test]
fn frames_and_two_sided_pieces() -> Checked {
    fn shared<T: Debug + Clone + Send + Sync + 'static>() {}
    shared::<(Frame, FrameError)>();
    let frame = Frame::from_fn((3, 1), |cell: Cell| cell.x() > 0)?;
    assert_eq!(
        (frame.to_string(), frame.size(), frame.area(), frame.joins()),
        ("011".into(), Size::new(3, 1), 2, 1)
    );
    assert!(frame.cells().all(|cell| frame.contains(cell)) && "011".parse() == Ok(frame.clone()));

    let (tab, hint) = (Edge::outer(1), Placement::turned_over((1, 0), 0, 0));
    let rules = Puzzle::builder().frame(frame.clone()).hint(hint);
    let own = [[0, 0, 0, 5]; 2];
    let puzzle = rules.clone().build_with_mirrors(own, |&e: &i8| (e != 0).then_some(-e), |e| -e)?;
    assert_eq!(
        rules.two_sided(true).mirror(tab, tab.mate()).build([Piece::typed([0, 0, 0, 1]); 2])?,
        puzzle
    );
    assert_eq!(
        (puzzle.frame(), puzzle.is_two_sided(), puzzle.mirror(tab)),
        (&frame, true, tab.mate())
    );
    assert_eq!(hint.to_string(), "piece 0 at (1, 0), turned over and then 0");
    assert_eq!(jigsaw::solve(&puzzle).solved().ok_or("unsolved")?.to_string(), "    0u  1^");
    assert!(
        hint.is_turned_over()
            && Generator::with_frame(frame).two_sided(true).generate()?.is_two_sided()
    );
    Ok(())
}

#[test]
fn borders_and_sides_have_names() {
    assert_eq!(("Rim".parse(), "left".parse()), (Ok(Border::Rim), Ok(Side::Left)));
}
