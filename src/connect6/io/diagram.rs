//! Parses the ASCII diagram that `Board`'s `Display` prints.

use super::draft::Draft;
use super::error::Parsed;
use super::scanner::Scanner;
use crate::connect6::model::board::player_on;
use crate::connect6::model::lines::RUN;
use crate::connect6::model::point::{SIDE, column_letter};
use crate::connect6::{BLACK, Point, WHITE};
use crate::core::text::is_blank;

/// Whether `line` is the first line of a diagram: the column letters `a b c ...` of a board.
pub(super) fn is_heading(line: &str) -> bool {
    let size = marks(line).take(SIDE + 1).count();
    (RUN..=SIDE).contains(&size) && marks(line).eq((0..size).map(column_letter))
}

fn marks(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&c| !is_blank(c) && c != '[' && c != ']').map(|c| c.to_ascii_lowercase())
}

pub(super) fn read(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let top = *scanner;
    let size = marks(scanner.take_line()).count();
    draft.size(&size.to_string(), top)?;
    let start = draft.start(top)?;
    for y in 0..size {
        scanner.peek();
        let at = *scanner;
        let number = scanner.take_while(|c| c.is_ascii_digit());
        let row: Vec<char> = marks(scanner.take_line()).take(size + 1).collect();
        let is_row = row.len() == size && row.iter().all(|&c| "xo.".contains(c));
        if number.parse() != Ok(y + 1) || !is_row {
            return Err(at.expected(&format!("the number {} and {size} of X, O and .", y + 1)));
        }
        for (x, mark) in row.into_iter().enumerate() {
            let owner = "xo".find(mark).map(|side| [BLACK, WHITE][side]);
            start.stones.extend(Point::new(x, y).zip(owner));
        }
    }
    // The number of stones determines the side to move and how many stones it has left. Black's
    // single opening stone counts as the second stone of a turn, hence the 1.
    let [black, white] =
        [BLACK, WHITE].map(|side| start.stones.values().filter(|&&owner| owner == side).count());
    let phase = 1 + black + white;
    if (1..phase).filter(|&earlier| player_on(earlier).index() == 0).count() != black {
        return Err(top.error(format!(
            "no game has {black} black and {white} white stones, so the diagram does not tell whose \
             turn it is; give the position in SGF, with AB, AW and PL"
        )));
    }
    start.to_move = Some(player_on(phase));
    start.stones_due = Some(2 - phase % 2);
    Ok(())
}
