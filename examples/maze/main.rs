//! All the cheapest ways through a maze: `cargo run --release --example maze < maze.txt`.
//!
//! The maze has rows of `#` and `.`, with one `S` and one `E`. The walker starts on `S`, facing
//! right. A step ahead costs 1, and a quarter turn 1,000. The program prints the least cost to `E`,
//! the number of paths of that cost, and the number of cells that lie on any; or `none`.

use std::collections::HashSet;
use std::error::Error;
use std::io;

use gridplay::{Outcome, search};

/// The steps in x and y, clockwise from the right.
const HEADINGS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Walker {
    x: usize,
    y: usize,
    heading: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = io::read_to_string(io::stdin())?;
    let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    if let Some(stray) = text.chars().find(|mark| !"#.SE\r\n".contains(*mark)) {
        return Err(format!("a maze is made of #, ., S and E, and has no {stray:?}").into());
    }
    if text.matches('S').count() != 1 || text.matches('E').count() != 1 {
        return Err("a maze needs one S and one E".into());
    }
    let mark = |at: &Walker| rows.get(at.y).and_then(|row| row.get(at.x)).copied().unwrap_or(b'#');
    let starts = rows.iter().enumerate().filter_map(|(y, row)| {
        Some(Walker { x: row.iter().position(|&mark| mark == b'S')?, y, heading: 0 })
    });

    let successors = |&at: &Walker| {
        let (dx, dy) = HEADINGS[at.heading];
        let ahead =
            Walker { x: at.x.wrapping_add_signed(dx), y: at.y.wrapping_add_signed(dy), ..at };
        let turned = |quarters| Walker { heading: (at.heading + quarters) % 4, ..at };
        let moves = [(ahead, 1), (turned(1), 1000), (turned(3), 1000)];
        moves.into_iter().filter(|(to, _)| mark(to) != b'#')
    };
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let maze = search::puzzle(successors, |at| mark(at) == b'E')
        .numbered(|at| 4 * (at.y * width + at.x) + at.heading);

    match search::cheapest_paths(&maze, starts) {
        Outcome::Solved(paths) => {
            let cells: HashSet<_> = paths.states().map(|at| (at.x, at.y)).collect();
            println!("{} {} {}", paths.cost(), paths.count()?, cells.len());
        }
        Outcome::Unsolvable(()) => println!("none"),
        Outcome::Stopped { reason, .. } => return Err(reason.to_string().into()),
    }
    Ok(())
}
