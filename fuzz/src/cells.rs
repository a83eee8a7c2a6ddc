//! Cells in one session, with their findings explained and their diagrams drawn.

use std::time::{Duration, Instant};

use notebook::{CellLanguage, Failure, Frontend, Input, Output, Session};

/// Sets cells apart, as in the tests' transcripts.
pub const DIVIDER: &str = "----\n";
/// How many instructions a program gets.
pub const STEPS: u64 = 4000;
/// A cell may lift its own limit, and is then interrupted. Compiling and drawing never are, so
/// that they show up when they are slow.
pub const PATIENCE: Duration = Duration::from_secs(1);

struct Impatient {
    started: Instant,
    has_typed: bool,
}

impl Frontend for Impatient {
    fn output(&mut self, _: Output) {}

    fn input(&mut self) -> Input {
        match std::mem::replace(&mut self.has_typed, true) {
            false => Input::Line("12 words".to_owned()),
            true => Input::Unavailable,
        }
    }

    fn interrupted(&mut self) -> bool {
        self.started.elapsed() > PATIENCE
    }
}

/// A session contains its panics, and gives them this name.
pub fn check_is_no_bug(failure: &Failure) {
    assert_ne!(failure.ename, "InternalError", "{}", failure.evalue);
}

fn in_session(language: CellLanguage, setup: &str, text: &str, afterwards: impl Fn(&Session)) {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::new(folder.path(), language);
    let mut frontend = Impatient { started: Instant::now(), has_typed: false };
    session.execute(&format!("%set limit {STEPS}\n{setup}"), 0, &mut frontend).unwrap();
    for (count, cell) in (1..).zip(text.split(DIVIDER)) {
        session.execute(cell, count, &mut frontend).err().inspect(check_is_no_bug);
    }
    afterwards(&session);
}

pub fn execute(language: CellLanguage, setup: &str, text: &str) {
    in_session(language, setup, text, |_| {});
}

/// Also asks about the last cell what an editor would.
pub fn with_help(text: &str) {
    in_session(CellLanguage::C, "%set show off", text, |session| {
        let cell = text.rsplit(DIVIDER).next().unwrap();
        let cursor = cell.floor_char_boundary(text.len() % (cell.len() + 1));
        assert!(cell.get(session.complete(cell, cursor).replaces).is_some());
        session.inspect(cell, cursor);
        session.is_complete(cell);
    });
}
