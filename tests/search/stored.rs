//! The `serde` forms that users have stored still open, and mean the same.

use gridplay::search::{
    Analysis, Choice, Cycle, MctsAnalysis, Path, Route, Solution, Trail, Verdict,
};
use gridplay::{Count, Outcome, Score};
use serde_json::{Value, from_value, json};

use crate::common::stored;

type Stored = ([Score; 3], Path<u32, char>, Route<u32, char>, Analysis<char>, MctsAnalysis<char>);

const VALUES: &str = include_str!("../stored/search/values.json");

#[test]
fn each_value_is_read_and_written_as_stored() {
    let stored: Stored = serde_json::from_str(VALUES).unwrap();
    assert_eq!(json!(stored), serde_json::from_str::<Value>(VALUES).unwrap());
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&stored).unwrap()), Ok(stored.clone()));

    let (scores, path, route, analysis, playouts) = stored;
    assert_eq!(scores, [Score::new(-40), Score::win_in(3), Score::LOSS]);
    assert_eq!((path.moves(), path.state(), route.cost()), (&['+', '*'][..], &8, 17));
    assert_eq!((analysis.best_move(), analysis.score()), ('*', Score::win_in(5)));
    assert_eq!((playouts.best_move(), playouts.value()), ('+', 0.75));
}

#[test]
fn trails_and_exact_results_keep_their_forms() {
    type Results = (
        Trail<u32, char>,
        Choice,
        Analysis<char>,
        Solution<char>,
        [Verdict; 3],
        Outcome<Count, Cycle>,
    );
    let (trail, choice, analysis, solution, verdicts, paths): Results = stored("search/exact");
    assert_eq!(
        (trail.states(), trail.moves(), trail.cost()),
        (&[3, 4, 8][..], &['+', '*'][..], 17)
    );
    assert_eq!((choice.index(), paths), (1, Outcome::Unsolvable(Cycle)));
    assert_eq!(
        (analysis.is_exact(), analysis.depth(), analysis.score().margin()),
        (true, 14, Some(18))
    );
    assert_eq!((solution.best_move(), solution.scores()[1].1.margin()), ('+', Some(-2)));
    assert_eq!(verdicts, [Verdict::Win, Verdict::Draw, Verdict::Loss]);
}

#[test]
fn a_trail_opens_only_with_one_more_state_than_moves() {
    let lacking = json!({"states": [3], "moves": ["+"], "cost": 1});
    assert!(from_value::<Trail<u32, char>>(lacking).unwrap_err().to_string().contains("one more"));
}

#[test]
fn what_no_search_could_give_is_refused() {
    for score in [json!({"points": 1_000_000_001}), json!({"loss_in": 1_000_000_000})] {
        assert!(from_value::<Score>(score).unwrap_err().to_string().contains("billion"));
    }
    let bytes = postcard::to_allocvec(&(vec![1_u8], 0_u8, f64::NAN, [0_u8; 3])).unwrap();
    assert!(postcard::from_bytes::<MctsAnalysis<u8>>(&bytes).is_err());
    for analysis in [3, 4] {
        let mut values: Value = serde_json::from_str(VALUES).unwrap();
        values[analysis]["line"] = json!([]);
        assert!(from_value::<Stored>(values).unwrap_err().to_string().contains("at least one"));
    }
}
