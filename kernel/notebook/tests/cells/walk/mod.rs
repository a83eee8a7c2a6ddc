//! Walking through a run.

mod large;
mod moves;
mod narration;
mod questions;
mod rewinding;

use notebook::{CellLanguage, Session};

use crate::Transcriber;

const CALLS: &str = include_str!("calls.c");

/// Runs `calls.c`, and then the transcript.
fn check_after_calls(transcript: &str) {
    crate::check(&format!("{CALLS}----\n{transcript}"));
}

struct Walker(Session);

impl Walker {
    fn after(cells: &[&str], typed: &[&str]) -> Walker {
        let mut session = Session::new(&std::env::temp_dir(), CellLanguage::C);
        let typed = typed.iter().map(|line| line.to_string()).collect();
        let mut frontend = Transcriber { typed, ..Transcriber::default() };
        cells.iter().for_each(|code| session.execute(code, 1, &mut frontend).unwrap());
        Walker(session)
    }

    fn ask(&mut self, commands: &str) -> String {
        let mut frontend = Transcriber::default();
        self.0.execute(commands, 2, &mut frontend).unwrap();
        frontend.text
    }

    /// The line at which the command leaves the innermost frame.
    fn line_after(&mut self, command: &str) -> u32 {
        self.ask(command);
        let frames = self.ask("%backtrace");
        frames.lines().next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    }
}
