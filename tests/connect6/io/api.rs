//! Records and pictures, as an outside program uses them.

use std::error::Error;
use std::fmt::Debug;

use gridplay::connect6::{
    BLACK, Board, Form, NotationError, ParseError, PlayError, Record, RecordReader, Records, Turn,
    WHITE, WriteError,
};
use gridplay::{Note, Status};

use super::{WON, read};

fn plain_data<T: Debug + Clone + Send + Sync>(value: T) -> T {
    value
}

#[test]
fn a_record_is_built_and_played_on() -> Result<(), Box<dyn Error>> {
    let mut board: Board = "j10 k11 l10".parse()?;
    let record = plain_data(Record::from(board.clone()))
        .with_player(BLACK, "North")
        .with_event("Cup")
        .with_date("2024-05-01")
        .with_place("Hall 2")
        .with_result(Status::Won(WHITE))
        .with_comment("Solid.");
    assert_eq!((record.player(BLACK), record.player(WHITE)), (Some("North"), None));
    assert_eq!((record.property("PC"), record.comment(3)), (record.place(), Some("Solid.")));
    assert_eq!(record.clone().with_board(board.clone()), record);
    assert_eq!(record.clone().with_event("").event(), None);
    assert_eq!(record.clone().with_result(Status::Turn(BLACK)).result(), None);

    board.place("a1".parse()?)?;
    let longer = record.with_board(board);
    assert_eq!((longer.result(), longer.comment(3)), (None, Some("Solid.")));
    let other = longer.with_board("j10 l10 k11".parse()?);
    assert_eq!((other.event(), other.comment(3)), (Some("Cup"), None));
    assert_ne!(read("j10 l10 k11"), read("j10 k11 l10"));
    Ok(())
}

#[test]
fn turns_are_read_and_written_as_letters() -> Result<(), NotationError> {
    for (letters, points, written) in
        [("ABsc", "a2 s3", "ABSC"), ("jj", "j10", "JJJJ"), ("JJ@@", "j10", "JJJJ")]
    {
        let turn = Turn::from_letters(letters)?;
        assert_eq!((turn, &*turn.to_letters()), (points.parse()?, written));
    }
    for bad in ["", "J", "JJJ", "JT", "@@JJ", "JJKKLL", "é", "JéJ"] {
        assert!(matches!(Turn::from_letters(bad), Err(NotationError::Letters(_))), "{bad}");
    }
    Ok(())
}

#[test]
fn a_reader_gives_notes_and_collections() -> Result<(), ParseError> {
    let reader = plain_data(RecordReader::default().size(9));
    let (record, notes): (Record, Vec<Note>) = reader.parse_with_notes("Title\n(;B[EE])")?;
    assert_eq!(Record::parse_with_notes("Title\n(;SZ[9];B[EE])")?, (record, notes));
    let mut records: Records<'_> = plain_data(reader.parse_all("\ne5"));
    assert_eq!(records.next(), Record::parse_all("size 9 e5").next());
    assert_eq!((records.line(), records.notes()), (2, &[][..]));
    Ok(())
}

#[test]
fn errors_are_typed() {
    let error = plain_data("j10 j10".parse::<Board>().unwrap_err());
    assert!(matches!(
        error,
        ParseError::Illegal { line: 1, number: 2, cause: PlayError::Taken(_), .. }
    ));
    for form in [Form::List, Form::Contest] {
        assert_eq!(plain_data(read("(;AB[AA])").to_text(form)), Err(WriteError::SetUp));
    }
}

#[test]
fn a_picture_numbers_the_stones_and_rings_the_six() {
    let svg = read(WON).board().to_svg();
    assert_eq!(svg.matches(r#"r="14""#).count(), 12);
    assert_eq!(svg.matches(r#"stroke-width="3""#).count(), 6);
    // Once for the row, and once for the stone.
    assert_eq!([">12<", ">13<"].map(|number| svg.matches(number).count()), [2, 1]);
}

#[test]
fn names_in_a_picture_stay_text() {
    let svg = read(WON).with_player(BLACK, "</text><g>&").with_event(&"长".repeat(500)).to_svg();
    assert!(svg.contains(">Black: &lt;/text&gt;&lt;g&gt;&amp;<") && svg.contains(">Black wins<"));
    assert!(svg.contains("长…<") && svg.matches('长').count() < 45);
}
