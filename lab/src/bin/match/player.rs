//! An engine in a process of its own, driven by the Cloudict protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result};
use gridplay::connect6::{Board, Turn};

#[derive(Debug)]
pub struct Player {
    command: String,
    process: Child,
    input: ChildStdin,
    moves: Receiver<String>,
}

impl Player {
    pub fn start(command: &str) -> Result<Self> {
        let mut words = command.split_whitespace();
        let mut process = Command::new(words.next().context("an engine's command is empty")?)
            .args(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start `{command}`"))?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let (sender, moves) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            let mut moves =
                lines.filter_map(|line| Some(line.strip_prefix("move ")?.trim().to_owned()));
            moves.try_for_each(|letters| sender.send(letters))
        });
        Ok(Self { command: command.to_owned(), process, input, moves })
    }

    /// Asks for a turn and plays it. Any error is a forfeit.
    pub fn play(&mut self, board: &mut Board, patience: Duration) -> Result<()> {
        let history: String = board
            .turns()
            .map(|(side, turn)| {
                format!("{} {}\n", ["black", "white"][side.index()], turn.to_letters())
            })
            .collect();
        self.input.write_all(format!("new xxx\n{history}next\n").as_bytes())?;
        let answer = self.moves.recv_timeout(patience).context("no move came")?;
        Ok(board.play(Turn::from_letters(&answer)?)?)
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.command)
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // Both fail only if the process has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
