//! Nothing is lost: not to a failed write, a slip of a name, or a signal.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const BOARD: &str = "010\n111\n010\n";

/// A folder with `board.txt` and `old.svg`.
fn folder() -> TempDir {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(folder.path().join("board.txt"), BOARD).unwrap();
    fs::write(folder.path().join("old.svg"), "old").unwrap();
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
        assert_eq!(fs::read_to_string(folder.path().join("old.svg")).unwrap(), "old");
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
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().parse::<usize>().unwrap()
    };
    assert_eq!(lines_after("INT"), 8999);
    assert!(lines_after("TERM") < 8999);
}

#[test]
fn a_scan_is_not_taken_for_the_name_of_the_picture() {
    let run = crate::common::command::run_words("jigsaw solve --png first.JPG second.jpg", "");
    assert!(run.code == Some(2) && run.stderr.contains("solved.png"), "{run:?}");
}
