//! Nothing is lost: not to a failed write, a slip of a name, or a signal.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const BOARD: &str = "010\n111\n010\n";
const OLD: &str = "<?xml version=\"1.0\"?>\n<!-- old -->\n<svg/>";

/// A folder with `board.txt` and `old.svg`.
fn folder() -> TempDir {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(folder.path().join("board.txt"), BOARD).unwrap();
    fs::write(folder.path().join("old.svg"), OLD).unwrap();
    folder
}

/// Runs `script` in `folder`, with the command as `$0`.
fn shell(folder: &Path, script: &str) -> Output {
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_gridplay")];
    Command::new("sh").args(arguments).current_dir(folder).output().unwrap()
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let folder = folder();
    for name in ["old.svg", "new.svg"] {
        let script =
            format!(r#"trap "" XFSZ; ulimit -f 0; "$0" flip solve board.txt --svg {name}"#);
        let output = shell(folder.path(), &script);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(output.stdout.starts_with(b"1\n"), "{output:?}");
        assert_eq!(fs::read_to_string(folder.path().join("old.svg")).unwrap(), OLD);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

#[test]
fn a_write_goes_through_links_and_keeps_permissions() {
    let folder = folder();
    let old = folder.path().join("old.svg");
    fs::set_permissions(&old, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&old, folder.path().join("link.svg")).unwrap();
    assert!(shell(folder.path(), r#""$0" flip solve board.txt --svg link.svg"#).status.success());
    assert!(fs::read_to_string(&old).unwrap().starts_with("<svg"));
    assert_eq!(fs::metadata(&old).unwrap().permissions().mode() & 0o777, 0o640);
    let piped = shell(folder.path(), r#""$0" flip solve board.txt --svg /dev/stdout"#);
    assert!(piped.stdout.ends_with(b"</svg>\n"), "{piped:?}");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = folder();
    let board = folder.path().join("board.txt");
    fs::hard_link(&board, folder.path().join("twin.txt")).unwrap();
    for words in [
        "solve board.txt --svg ./board.txt",
        "solve board.txt --svg twin.txt",
        "solve --svg board.txt < board.txt",
        "generate --like board.txt --svg board.txt",
    ] {
        let output = shell(folder.path(), &format!(r#""$0" flip {words}"#));
        assert!(String::from_utf8_lossy(&output.stderr).contains("is the input"), "{output:?}");
        assert_eq!(fs::read_to_string(&board).unwrap(), BOARD);
    }
}

/// A background job of `sh` ignores SIGINT. The first answer of a batch shows that the command is
/// ready for signals, and the pipe that `read` leaves unread keeps it from finishing.
#[test]
fn sigterm_stops_the_work_and_an_ignored_sigint_does_not() {
    let folder = folder();
    let lines_after = |signal: &str| {
        let script = format!(
            r#"mkfifo {signal}; "$0" flip generate --boards 9000 > {signal} &
               {{ read first; kill -{signal} $!; sleep 0.2; wc -l; }} < {signal}; wait $!"#
        );
        let output = shell(folder.path(), &script);
        let lines: usize = String::from_utf8(output.stdout).unwrap().trim().parse().unwrap();
        (lines == 8999, output.status.code())
    };
    assert_eq!(lines_after("INT"), (true, Some(0)));
    assert_eq!(lines_after("TERM"), (false, Some(3)));
}

#[test]
fn a_batch_that_a_signal_cut_short_exits_with_3() {
    let folder = folder();
    fs::write(folder.path().join("batch.txt"), "010/111/010\n".repeat(90_000)).unwrap();
    let script = r#"mkfifo pipe; "$0" flip solve --batch batch.txt > pipe &
                    { read first; kill $!; sleep 0.2; cat; } < pipe; wait $!"#;
    let output = shell(folder.path(), script);
    assert_eq!(output.status.code(), Some(3));
    assert!(output.stderr.starts_with(b"The batch was interrupted at line"));
}

#[test]
fn a_picture_replaces_only_an_earlier_picture() {
    let folder = folder();
    let scan = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/pictures/sheet-1.jpg");
    let scan = gridplay::jigsaw::Image::decode(&fs::read(scan).unwrap()).unwrap().to_png();
    let page = b"<html><svg/></html>".to_vec();
    fs::write(folder.path().join("2.png"), &scan).unwrap();
    for (name, contents, words) in [
        ("1.png", &scan, "jigsaw solve --png 1.png 2.png"),
        ("page.svg", &page, "flip solve board.txt --svg page.svg"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, contents).unwrap();
        let exit = |flag| shell(folder.path(), &format!(r#""$0" {words} {flag}"#)).status.code();
        assert_eq!(exit(""), Some(2));
        assert!(fs::read(&path).unwrap() == *contents);
        assert_eq!([exit("--force"), exit("")], [Some(0); 2]);
        assert!(fs::read(&path).unwrap() != *contents);
    }
    assert!(
        gridplay::jigsaw::Image::decode(&fs::read(folder.path().join("1.png")).unwrap()).is_ok()
    );
}

#[test]
fn an_open_stream_is_written_to_and_never_replaced() {
    let folder = folder();
    for (stream, descriptor) in
        [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3), ("log", 1)]
    {
        let script = format!(
            r#"echo earlier > log
               {{ "$0" flip solve board.txt --svg {stream}; echo later >&{descriptor}; }} {descriptor}>> log"#
        );
        assert!(shell(folder.path(), &script).status.success());
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.starts_with("earlier\n") && log.ends_with("</svg>\nlater\n"), "{log}");
    }
}

#[test]
fn a_scan_is_not_taken_for_the_name_of_the_picture() {
    let run = crate::common::command::run_words("jigsaw solve --png first.JPG second.jpg", "");
    assert!(run.code == Some(2) && run.stderr.contains("solved.png"), "{run:?}");
}
