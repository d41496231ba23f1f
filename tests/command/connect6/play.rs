//! `play`.

use std::fs;

use gridplay::Status;
use gridplay::connect6::{BLACK, Record, WHITE};

use super::{WON, read};
use crate::common::command::{run, scratch_file};

/// What a game printed, and the record that it ended with.
fn play(args: &[&str], script: &str) -> (String, Record) {
    let output =
        run(&[&["connect6", "play", "--nodes", "500", "--seed", "1"], args].concat(), script)
            .success();
    let record = read(&output[output.rfind("(;").unwrap()..]);
    (output, record)
}

#[test]
fn stones_come_together_or_one_at_a_time() {
    let (_, together) = play(&["--as", "white"], "a1 a2\n");
    assert_eq!(play(&["--as", "white"], "A1\n\na2\nquit\nb1 b2\n").1, together);
    assert_eq!((together.board().stones().len(), together.player(BLACK)), (5, Some("gridplay")));
}

#[test]
fn mistakes_and_hints_change_nothing() {
    let (output, record) = play(&["--size", "9"], "undo\ne5 e6\nj10\nz1\nwhat\nhint\nhelp\nsave\n");
    for said in [
        "no turn to take back",
        "takes one stone",
        "off the 9x9",
        "not a point",
        "try help",
        "Try ",
        "name a file",
    ] {
        assert!(output.contains(said), "{said}: {output}");
    }
    assert_eq!(record.board().stones(), []);
}

#[test]
fn undo_goes_back_to_the_persons_turn() {
    let (_, opened) = play(&[], "j10\n");
    for taken_back in ["a1\n", "a1 a2\n", "resign\n"] {
        assert_eq!(play(&[], &format!("j10\n{taken_back}undo\n")).1, opened);
    }
    assert_eq!(play(&[], "j10\nresign\n").1.result(), Some(Status::Won(WHITE)));
}

#[test]
fn a_game_is_resumed_won_and_saved_without_overwriting() {
    let (start, saved) = (scratch_file("Start.txt"), scratch_file("Won Game.sgf"));
    let before = format!("# black: North\n{}", WON.trim_end_matches("f1"));
    fs::write(&start, &before).unwrap();
    let script = format!("f1\ng1\nsave {}\nsave {}\nsave\n", start.display(), saved.display());
    let (output, record) = play(&[start.to_str().unwrap()], &script);
    assert!(
        ["Black wins", "the game is over", "that file exists"]
            .iter()
            .all(|said| output.contains(said))
    );
    assert_eq!((output.matches("Saved").count(), fs::read_to_string(start).unwrap()), (2, before));
    assert_eq!(read(&fs::read_to_string(saved).unwrap()), record);
    assert_eq!((record.board(), record.player(BLACK)), (read(WON).board(), Some("North")));
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_game() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::{Command, Stdio};

    let mut command = Command::new(env!("CARGO_BIN_EXE_gridplay"));
    command
        .args(["connect6", "play", "--nodes", "100"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"j10\nhelp\n").unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output
        .by_ref()
        .lines()
        .find(|line| line.as_ref().unwrap().contains("Six in a line"))
        .unwrap()
        .unwrap();
    // SIGINT would be ignored if the tests run in the background. SIGTERM takes the same path.
    Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    let last_line = output.lines().last().unwrap().unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(read(&last_line).board().stones().len(), 3);
}
