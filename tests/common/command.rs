//! Runs the `gridplay` command.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;

/// What a run of the command left behind.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `gridplay` with `args`, such as `["flip", "solve"]`, and `stdin` as its input.
pub fn run(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_gridplay"))
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the command starts");
    let (mut pipe, stdin) = (child.stdin.take().expect("it is piped"), stdin.as_ref());
    let output = thread::scope(|scope| {
        // The command may end without reading everything, or write before it has.
        scope.spawn(move || pipe.write_all(stdin).ok());
        child.wait_with_output().expect("the command ends")
    });
    let text = |bytes| String::from_utf8(bytes).expect("the command writes UTF-8");
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Like [`run`], for arguments that hold no spaces: `run_words("flip solve --json", board)`.
pub fn run_words(words: &str, stdin: impl AsRef<[u8]>) -> Run {
    run(&words.split_whitespace().collect::<Vec<_>>(), stdin)
}

/// A path in Cargo's folder for files that tests write. Give each test a `name` of its own.
pub fn scratch_file(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::remove_file(&path).ok();
    path
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    /// The one line of JSON of a run that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        let stdout = self.success();
        assert_eq!(stdout.lines().count(), 1, "{stdout}");
        serde_json::from_str(&stdout).expect("the output is JSON")
    }

    /// The output of a run that must have said that it is not whole.
    #[track_caller]
    pub fn unfinished(self) -> String {
        assert!(self.code == Some(3) && !self.stderr.is_empty(), "{self:?}");
        self.stdout
    }

    /// The message of a run that must have refused its input.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!(self.code, Some(2), "{self:?}");
        self.stderr
    }
}
