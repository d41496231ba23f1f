//! The protocol of Cloudict and the ConnectMore GUI.

use std::io::{self, BufRead, Write};

use gridplay::connect6::{Board, Engine, Point, Turn};

pub fn serve(engine: &Engine, input: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let mut board = Board::default();
    for line in input.lines() {
        match line?.split_whitespace().collect::<Vec<_>>()[..] {
            ["name" | "name?"] => writeln!(out, "name gridplay")?,
            ["new", ..] => board = Board::default(),
            ["black" | "white", letters] => {
                if read_turn(letters).is_none_or(|turn| board.play(turn).is_err()) {
                    writeln!(out, "error: that turn cannot be played")?;
                }
            }
            ["next"] => {
                match engine.best(&board).and_then(|best| board.play(best.turn()).map(|()| best)) {
                    Ok(best) => writeln!(out, "move {}", letters(best.turn()))?,
                    Err(error) => writeln!(out, "error: {error}")?,
                }
            }
            ["quit" | "exit"] => break,
            _ => {}
        }
    }
    Ok(())
}

fn read_turn(letters: &str) -> Option<Turn> {
    let index = |letter: u8| usize::from(letter.wrapping_sub(b'A'));
    let &[a, b, c, d] = letters.as_bytes() else { return None };
    Some(Turn::pair(Point::new(index(a), index(b))?, Point::new(index(c), index(d))?))
}

fn letters(turn: Turn) -> String {
    let indices = turn.points().iter().cycle().take(2).flat_map(|point| [point.x(), point.y()]);
    indices.map(|index| char::from(b'A' + index as u8)).collect()
}
