//! One notebook's state, from cell to cell.

mod assist;
mod commands;
mod images;
mod linking;
mod live;
mod report;
mod run;
mod settings;
mod shows;
mod views;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use inspect::moment::Trail;
use program::{Files, Source, Target};
use runtime::{GuestFiles, Run};

pub use assist::{Completeness, Completions};
pub(crate) use run::WholeProgram;
pub(crate) use settings::Settings;

use crate::cell::Cell;
use crate::cell::command::{Command, Header};
use crate::definitions::Definitions;
use crate::error::CellError;
use crate::folders::Folders;
use crate::frontend::Frontend;
use crate::options::Options;
use crate::output::Failure;
use crate::pictures::{Camera, Shot};
use crate::presenter::Presenter;
use crate::toolchain::SourceFile;
use crate::walk::{Breakpoints, Progress};
use live::LiveProcesses;
use shows::RememberedShows;

/// What a cell holds when it does not start with `%%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CellLanguage {
    C,
    #[value(name = "asm")]
    Assembly,
    Cs107,
}

pub struct Session {
    language: CellLanguage,
    host_files: Arc<dyn Files>,
    /// Where `%save` writes; a submission that is being graded has nowhere.
    folders: Option<Arc<Folders>>,
    pub(crate) settings: Settings,
    pub(crate) files: GuestFiles,
    pub(crate) definitions: Definitions,
    shows: RememberedShows,
    live: LiveProcesses,
    /// The last cell with `main` or `_start`, for tests to run.
    pub(crate) program: Option<WholeProgram>,
    pub(crate) latest: Option<Latest>,
    /// How many runs there have been.
    pub(crate) runs: u64,
    breakpoints: Breakpoints,
    /// What the last cell with code defined, if it did not run.
    newly_defined: Vec<Arc<str>>,
    /// The last cell with code, if it ran and failed: views show its definitions as they ran.
    failed: Option<Arc<Source>>,
}

/// The run that views and moves work on.
pub(crate) struct Latest {
    pub run: Run,
    /// The moment that questions are about.
    pub step: u64,
    /// What `%stack` draws. Just after a cell of the live process, that may be a call which has
    /// since returned, while questions are about the state that the cell left.
    pub shot: Shot,
    pub earlier: Option<Trail>,
    pub progress: Progress,
    /// Those that it ran with.
    pub options: Options,
    /// What its cell defined.
    defined: Vec<Arc<str>>,
    /// The `target` and `canary` that `%set` had given when it ran.
    was_set: (Option<Target>, Option<bool>),
}

impl Latest {
    pub fn camera<'a>(&'a self, options: &'a Options) -> Camera<'a> {
        Camera { run: &self.run, options, earlier: self.earlier.as_ref() }
    }
}

/// Code to be remembered and not run.
pub(crate) enum Piece {
    Cell(String, CellLanguage),
    File(SourceFile),
}

impl Piece {
    pub fn text(&self) -> &str {
        match self {
            Piece::Cell(text, _) => text,
            Piece::File(file) => &file.source.text,
        }
    }
}

/// How messages name the cell with this execution count.
pub fn cell_name(count: u32) -> String {
    format!("Cell [{count}]")
}

pub(crate) fn cell_source(count: u32, code: &str) -> Arc<Source> {
    Source::new(cell_name(count), code)
}

impl Session {
    /// Guest code may read the files below `folder`.
    pub fn new(folder: &Path, language: CellLanguage) -> Session {
        let folders = Arc::new(Folders::new(folder));
        Session { folders: Some(folders.clone()), ..Session::apart(folders, language) }
    }

    /// A session that reads only these files, and writes none.
    pub(crate) fn apart(host_files: Arc<dyn Files>, language: CellLanguage) -> Session {
        Session {
            language,
            files: GuestFiles::new(host_files.clone()),
            host_files,
            folders: None,
            settings: Settings::default(),
            definitions: Definitions::default(),
            shows: RememberedShows::default(),
            live: LiveProcesses::default(),
            program: None,
            latest: None,
            runs: 0,
            breakpoints: Breakpoints::default(),
            newly_defined: Vec::new(),
            failed: None,
        }
    }

    fn reset(&mut self) {
        let fresh = Session::apart(self.host_files.clone(), self.language);
        *self = Session { folders: self.folders.take(), settings: self.settings.reset(), ..fresh };
    }

    /// `count` names the cell in messages, as `Cell [3]`. A panic fails this cell only.
    pub fn execute(
        &mut self,
        code: &str,
        count: u32,
        frontend: &mut dyn Frontend,
    ) -> Result<(), Failure> {
        let flag = frontend.interrupt_flag();
        let work = || self.execute_cell(code, count, &mut Presenter::new(frontend));
        contained(|| flag.watch(work).unwrap_or(Err(CellError::Interrupted)))
    }

    fn execute_cell(
        &mut self,
        text: &str,
        count: u32,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let cell = Cell::parse(text, self.language)?;
        for command in &cell.before {
            self.obey(command, out)?;
        }
        let options = self.options_for(&cell);
        match &cell.header {
            Some(Header::File { name }) => self.make_file(name, &cell.code, out),
            Some(Header::Test(test)) => {
                self.run_test(test, &cell_source(count, &cell.code), &options, out)?
            }
            _ if cell.code.is_empty() => {}
            _ => self.run_code(
                &cell_source(count, &cell.code),
                cell.language(self.language),
                &options,
                out,
            )?,
        }
        cell.after.iter().try_for_each(|command| self.obey(command, out))
    }

    fn options_for(&self, cell: &Cell) -> Options {
        self.settings
            .with(cell.header.as_ref().and_then(Header::options).unwrap_or(&Options::default()))
    }

    /// Takes in a piece's definitions, files and options, but runs and draws nothing.
    pub(crate) fn learn(&mut self, piece: &Piece, count: u32) -> Result<(), Failure> {
        contained(|| match piece {
            Piece::File(file) => self.learn_code(
                &file.source,
                file.language,
                &self.settings.with(&Options::default()),
            ),
            Piece::Cell(text, usual) => {
                let cell = Cell::parse(text, *usual)?;
                cell.before.iter().try_for_each(|command| self.learn_command(command))?;
                match &cell.header {
                    Some(Header::File { name }) => self.files.write(name, cell.code.as_bytes()),
                    Some(Header::Test(_)) => {}
                    _ => self.learn_code(
                        &cell_source(count, &cell.code),
                        cell.language(*usual),
                        &self.options_for(&cell),
                    )?,
                }
                cell.after.iter().try_for_each(|command| self.learn_command(command))
            }
        })
    }

    fn learn_command(&mut self, command: &Command) -> Result<(), CellError> {
        if let Command::Reset = command {
            self.reset();
        }
        Ok(self.settings.follow(command)?)
    }
}

/// State changes only after a cell's work is done, so what a panic leaves is whole.
fn contained(work: impl FnOnce() -> Result<(), CellError>) -> Result<(), Failure> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str);
        let words = words.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(CellError::Panic(words.to_owned()))
    });
    result.map_err(Failure::from)
}
