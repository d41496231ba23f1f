//! An engine in a process of its own, driven by the Cloudict protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::{self, Path};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use gridplay::connect6::{Board, Turn};

#[derive(Debug)]
pub struct Process {
    child: Child,
    input: ChildStdin,
    moves: Receiver<String>,
}

impl Process {
    /// Runs `command`, and sends it the lines of `setup`. A program that is named by a path runs in
    /// its own folder, as under a GUI, where engines look for their data.
    pub fn start(command: &str, setup: &[String]) -> Result<Self> {
        let mut words = command.split_whitespace();
        let program = Path::new(words.next().context("an engine's command is empty")?);
        let mut runner = Command::new(program);
        if let Some(folder) = program.parent().filter(|folder| *folder != Path::new("")) {
            runner = Command::new(path::absolute(program)?);
            runner.current_dir(folder);
        }
        let runner = runner.args(words).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = runner.spawn().with_context(|| format!("cannot start `{command}`"))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (sender, moves) = mpsc::channel();
        thread::spawn(move || {
            // Lines are split as bytes, since an engine's other output may be in any encoding.
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut moves = lines.filter_map(|line| {
                Some(String::from_utf8_lossy(line.strip_prefix(b"move ")?).trim().to_owned())
            });
            moves.try_for_each(|letters| sender.send(letters))
        });
        let mut process = Self { child, input, moves };
        setup.iter().try_for_each(|line| writeln!(process.input, "{line}"))?;
        Ok(process)
    }

    /// Sends the whole game, as the ConnectMore GUI does, and asks for a turn.
    pub fn choose(&mut self, board: &Board, patience: Duration) -> Result<Turn> {
        let history: String = board
            .turns()
            .map(|(side, turn)| {
                format!("{} {}\n", ["black", "white"][side.index()], turn.to_letters())
            })
            .collect();
        self.input.write_all(format!("new xxx\n{history}next\n").as_bytes())?;
        let answer = self.moves.recv_timeout(patience).context("no move came")?;
        Ok(Turn::from_letters(&answer)?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Killing and waiting fail only if the process has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
