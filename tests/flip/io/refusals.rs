//! Bad text gets an error that names its line and the cause.

use gridplay::flip::{Board, Goal, Grid, Stencil};

#[test]
fn bad_text_is_refused_with_its_line_and_cause() {
    for (text, start) in [
        ("", "there is no board"),
        ("// nothing\nwrap", "there is no board"),
        ("110\n\n01", "line 3: this row has 2 cells, but the first has 3"),
        ("110\n0q1", "line 2, column 2: 'q' is not a cell"),
        ("012", "line 1, column 3: a cell has colour 2, but there are 2 colours"),
        ("01\nwb", "line 2, column 1: 'w' does not go with the digits"),
        ("1 10\n1 0 1", "line 1: the size is given as 1x10, but the rows after it make 3x1"),
        ("1 0 1\n1 10", "line 2, column 3: \"10\" is not one cell"),
        ("1.0 0.5 1.0", "line 1, column 6: '.' does not go with the digits"),
        ("1.0e+01", "line 1"),
        ("10.0", "line 1, column 1: \"10.0\" is not one cell"),
        ("1,,1\n1,0,1", "line 1, column 3: a cell is empty"),
        ("1,0,1\n,0,1", "line 2, column 1: a cell is empty"),
        ("\t1\t0\n1\t1\t", "line 1, column 2: a cell is empty"),
        ("[1 0; 0 1]", "line 1: the cells of this row are split both by ;"),
        ("1,0;0,5", "line 1, column 7: a cell has colour 5"),
        ("lit O\nO#\nO.", "line 3, column 2: '.' is neither the lit 'O' nor the dark '#'"),
        ("lit only\n0", "line 1: \"only\" is not the one character of a lit cell"),
        ("size 2x1\n0\n0", "line 1: the size is given as 2x1, but the rows after it make 1x2"),
        ("button 0: 2\n0", "line 1: \"0:\" is not the number of a light"),
        (
            "colours 3\nbutton 0\nbutton 0 0:2\n0",
            "line 3: button 1 gives light 0 two different steps",
        ),
        ("10//01", "line 1: a row is empty"),
        ("10/01\n11/00", "line 2: rows are split both by / and by lines"),
        ("[[1,0],[0,1]", "line 1: the brackets must make one list"),
        ("[[[1]]]", "line 1, column 3: the brackets must make one list"),
        ("Level one\n10\n01", "line 1: \"Level one\" is not a row or an option"),
        ("10\nwrap", "line 2: the option \"wrap\" must stand before the board"),
        ("colours 11\n0", "line 1: there can be 2 to 10 colours, not 11"),
        ("colours many\n0", "line 1: \"many\" is not a number of colours"),
        ("wrap\nwrap\n0", "line 2: `wrap` is given twice"),
        ("wrap maybe\n0", "line 1: \"maybe\" is not yes or no"),
        ("stencil 1,0 2\n0", "line 1: \"1,0 2\" is not a stencil"),
        ("stencil cross\nbutton 0\n0", "line 2: what a press changes"),
        ("goal dark\n0", "line 1: \"dark\" is not a goal"),
        ("goal 101\n00", "line 1: the pattern is 3x1, but the board is 2x1"),
        ("goal 20\n00", "line 1: the cell (0, 0) has colour 2"),
        ("goal 1_\n00", "line 1: the goal has other holes"),
        ("button 0\nbutton 2\n00", "line 2: button 1 is wired past the last light"),
        ("button -1\n00", "line 1: \"-1\" is not the number of a light"),
        ("button 0\nwrap\n00", "line 2: only a stencil can wrap"),
        ("lit-only\nbutton 0\n00", "line 1: lit-only rules need exactly one button"),
        ("2x2:edb,9", "line 1: the matrix of a 2x2 game ID has 4 hex digits, not 3"),
        ("2x2:edb7", "line 1: a game ID is WxH:MATRIX,GRID"),
        ("3:edb7,9", "line 1: the matrix of a 3x3 game ID has 21 hex digits, not 4"),
        ("```\n110\n0q1\n```", "line 3, column 2: 'q' is not a cell"),
        ("```level\n110\n```", "line 1: \"level\" is not a row or an option"),
        ("```\n11\n```\n```\n00\n```", "line 1, column 1: '`' is not a cell"),
        (
            "colours 4\n1 4 2\n3 3 4",
            "line 2, column 3: a cell has colour 4, but there are 4 colours, counted from 0; if \
             yours count from 1, take 1 off each",
        ),
        ("5x5c#12345", "line 1: this is the seed of a game"),
        ("2x2:edb7,9\n01", "line 2: a game ID is a whole board"),
        ("9999x9999:0,0", "line 1: a game ID has at most 16384 cells"),
        ("0x0:,", "line 1: a board has 1 to 1073741824 cells"),
    ] {
        let message = text.parse::<Board>().map_or_else(|e| e.to_string(), |b| format!("{b:#}"));
        assert!(message.starts_with(start), "{text:?}: {message}");
    }
}

#[test]
fn an_unknown_alphabet_is_pointed_to_lit() {
    for text in ["#O#\nOOO", "x o x\no o o", "#0\n00", "●○"] {
        assert!(text.parse::<Board>().unwrap_err().to_string().ends_with("--lit O"), "{text}");
    }
}

#[test]
fn a_huge_button_line_is_refused() {
    let text = format!("button{}\n0", " 0".repeat((1 << 23) + 1));
    let message = text.parse::<Board>().unwrap_err().to_string();
    assert_eq!(message, "line 1: a `button` line lists at most 8388608 lights");
}

#[test]
fn parts_of_a_board_are_refused_too() {
    assert!("0_".parse::<Grid>().unwrap_err().to_string().starts_with("only a board has holes"));
    assert!("0_".parse::<Goal>().unwrap_err().to_string().starts_with("only a board has holes"));
    assert_eq!("bishop".parse::<Stencil>().unwrap_err().line(), None);
}

#[test]
fn a_long_first_row_does_not_ask_for_a_huge_grid() {
    let text = "0".repeat(100_000) + &"\n0".repeat(100_000);
    assert_eq!(text.parse::<Board>().unwrap_err().line(), Some(2));
}
