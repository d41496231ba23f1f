//! Piece lists with a heading.

use super::text::{CLEAN, assert_noted, assert_refused, each_line, notes, read};

/// The clean list under `heading`, with `row` given each piece's number and its edges with commas.
fn table(heading: &str, row: impl Fn(usize, &str) -> String) -> String {
    format!("{heading}\n{}", each_line(|number, line| row(number, &line.replace(' ', ","))))
}

fn numbered() -> String {
    table("id,top,right,bottom,left", |id, edges| format!("{id},{edges}"))
}

#[test]
fn tables_read_as_the_clean_list() {
    let sides = "top,right,bottom,left";
    let tables = [
        table(sides, |_, edges| format!("{edges} # a piece")),
        table(sides, |id, edges| format!("{},{edges}", id + 1)),
        table(&format!(",{sides}"), |id, edges| format!("{id},{edges}")),
        table(&format!("#,{sides}"), |id, edges| format!("{id},{edges}")),
        table(&format!("# id,{sides}"), |id, edges| format!("{id},{edges}")),
        table(&format!("Piece No,{sides}"), |id, edges| format!("{id},{edges}")),
        table(&format!("Piece #,{sides}"), |id, edges| format!("Sky #{id},{edges}")),
        table(&format!("n,{sides}"), |id, edges| format!("#{id},{edges}")),
        table(&format!("name,{sides}"), |id, edges| format!("\"#{id}\",{edges}")),
        table(&format!("name,{sides}"), |id, edges| format!("\"Sky, \"\"{id}\"\"\",{edges}")),
        table(&format!("name,{sides}"), |id, edges| format!("{},{edges}", ["", "flat"][id % 2])),
        table(&format!("{sides},note"), |id, edges| {
            format!("{edges}{}", ["", ",", ",a b"][id % 3])
        }),
        table("Top edge,rightEdge,side_bottom,LEFT (W)", |_, edges| edges.into()),
        numbered() + ",,,,\nborder flat\n# a \"comment\n",
    ];
    for (table, delimiter) in tables.iter().flat_map(|t| [",", ";", "\t", "|"].map(|d| (t, d))) {
        for end in ["\n", "\r\n", "\r"] {
            let text = table.replace(',', delimiter).replace('\n', end);
            assert_eq!(read(&text), read(CLEAN), "{text:?}");
            assert_eq!(notes(&text), [""; 0], "{text:?}");
        }
    }
}

#[test]
fn tables_between_spaces_and_in_markdown_read_too() {
    let spaced =
        |heading: &str, row: fn(usize, &str) -> String| format!("{heading}\n{}", each_line(row));
    for text in [
        spaced("Piece No  top right bottom left", |id, edges| format!("{id}   {edges}")),
        spaced("   top right bottom left", |id, edges| format!("{id}  {edges}")),
        spaced("name top right bottom left", |id, edges| format!("\"Sky {id}\"  {edges}")),
        spaced("top right bottom left note", |id, edges| format!("{edges} {}", "so ".repeat(id))),
        spaced("top, right, bottom and left", |_, edges| edges.replace(' ', "\t\t")),
        spaced("top,right,bottom,left", |_, edges| format!("\"{}\"", edges.replace(' ', ","))),
        spaced("id,top,right,bottom,left", |id, edges| format!("{id} {edges} # sky, blue")),
        spaced("id\tN\tE\tS\tW", |id, edges| format!("\t{id}\t{}", edges.replace(' ', "\t"))),
        spaced("| id | N | E | S | W |\n|--|--|--|--|--|", |id, edges| {
            format!("| {id} | {} |", edges.replace(' ', " | "))
        }),
    ] {
        assert_eq!(read(&text), read(CLEAN), "{text:?}");
    }
}

#[test]
fn what_a_table_passes_over_or_takes_on_trust_gets_a_note() {
    let turned = "# left top right bottom\n0 0 1 -2\n-1 0 0 3\n0 2 4 0\n-4 -3 0 0";
    let two_lines = table("top,right,bottom,left,note", |_, edges| format!("{edges},\"a\nb\""));
    for (text, line, note) in [
        (turned.into(), 1, "read as the heading"),
        (format!("# Listed left to right, then top to bottom\n{CLEAN}"), 1, "as prose"),
        (numbered() + "Total,-1,5,1,-5", 6, "a row of totals"),
        (numbered() + "#4,1,1,1,1", 6, "as a comment"),
        (format!("Cat\nid top right bottom left\n{CLEAN}"), 2, "only the order"),
        (two_lines, 2, "several lines one row"),
    ] {
        assert_eq!(read(&text), read(CLEAN), "{text:?}");
        assert_noted(&text, line, note);
    }
}

#[test]
fn totals_without_a_label_are_refused() {
    for first_cell in ["", "6"] {
        assert_refused(&format!("{}{first_cell},-1,5,1,-5", numbered()), 6, "label it Total");
    }
}

#[test]
fn a_row_with_a_gap_is_refused_with_its_line() {
    for delimiter in [",", "\t", " "] {
        for (whole, spoilt, line) in [("0,0,1,-2,0", "0,0,1,-2,", 2), ("2,2,4,0", "2,2,,0", 4)] {
            let text = numbered().replace(whole, spoilt).replace(',', delimiter);
            assert_refused(&text, line, "missing");
        }
    }
    assert_refused(&numbered().replace("2,2,4", "2,2,2,4"), 4, "expected 5 columns");
    assert_refused(&numbered().replace("2,2,4", "2,#N/A,4"), 4, "not a whole number");
    assert_refused(&numbered().replace("top,right,bottom,left", "a,b,c,d"), 1, "the heading must");
    assert_refused(&(numbered() + &",".repeat(1 << 21)), 6, "bytes in a row");
}
