//! `%%test`: assertions on the notebook's code, in a process of their own.

mod assertion;
mod escort;
mod judge;
mod measure;
pub(crate) mod tokens;
mod translate;

use std::sync::Arc;

use diagram::stack::Caption;
use program::library::Library;
use program::link::Linkage;
use program::{Image, Source};
use runtime::Run;

use crate::console::{Console, Supply, drive};
use crate::error::CellError;
use crate::frontend::Frontend;
use crate::grading::points_text;
use crate::options::Options;
use crate::output::Stream;
use crate::pictures::{Camera, Shot};
use crate::presenter::Presenter;
use crate::role::Role;
use crate::session::{CellLanguage, Session};
use judge::Judge;
use translate::Probe;

/// Lower than a cell's, since a class's endless loops all run into it.
const DEFAULT_LIMIT: u64 = 200_000_000;

#[derive(Debug, clap::Args)]
pub struct TestHeader {
    /// The test's name, which is its column in the grades
    #[arg(required = true)]
    name: Vec<String>,
    /// What passing is worth
    #[arg(long, default_value = "1", value_parser = points)]
    pub points: f64,
    /// Names of libc's that the student is meant to define, such as strlen
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    own: Vec<String>,
    /// Files that the test or the code needs; in grading they are the teacher's
    #[arg(long, value_delimiter = ',', value_name = "FILES")]
    pub given: Vec<String>,
    #[command(flatten)]
    pub options: Options,
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..1e9).contains(points))
        .ok_or("points are a number, 0 or more")
}

impl TestHeader {
    pub fn name(&self) -> String {
        self.name.join(" ")
    }

    /// A student's header could define any macro, and so rewrite the test.
    fn check_includes(&self, text: &str) -> Result<(), CellError> {
        let directives = text.lines().filter_map(|line| line.trim().strip_prefix('#'));
        let mut included = directives.filter_map(|rest| {
            rest.trim_start()
                .strip_prefix("include")?
                .trim_start()
                .strip_prefix('"')?
                .split('"')
                .next()
        });
        match included.find(|name| !self.given.iter().any(|given| given == name)) {
            Some(name) => Err(CellError::Test(format!(
                "a test may include only the teacher's files; if this is one, the test needs `--given {name}`"
            ))),
            None => Ok(()),
        }
    }
}

/// Why a test failed, and where to look.
struct Flaw {
    words: String,
    shot: Option<Shot>,
    /// The whole program's run, when the flaw is there and not in the test's own.
    program: Option<Box<Run>>,
}

impl Flaw {
    fn at(step: u64, words: String) -> Flaw {
        Flaw { words, shot: Some(Shot { step, ..Shot::default() }), program: None }
    }
}

/// Keeps the output to itself, and has no input to give.
struct Silent<'a>(&'a mut dyn Frontend);

impl Console for Silent<'_> {
    fn write(&mut self, _: Stream, _: &[u8]) {}

    fn read(&mut self) -> Supply {
        Supply::End
    }

    fn interrupted(&mut self) -> bool {
        self.0.interrupted()
    }
}

impl Session {
    pub(crate) fn run_test(
        &mut self,
        header: &TestHeader,
        source: &Arc<Source>,
        options: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        // Linked statically, a test has no GOT through which its calls of libc could be diverted.
        let (limit, link) = (Some(DEFAULT_LIMIT), Some(Linkage::Static));
        let options = options.over(&Options { limit, link, ..Options::default() });
        let (name, worth) = (header.name(), points_text(header.points));
        let role = |passed| Role::Test { name: name.clone(), passed };
        let failed = format!("Failed: {name} (0 of {worth})");
        let tried = self.try_test(header, source, &options, out.frontend);
        let (run, flaw) = tried.inspect_err(|_| out.say(&failed, role(false)))?;
        let Some(Flaw { words, shot, program }) = flaw else {
            out.say(format!("Passed: {name} ({worth} of {worth})"), role(true));
            self.keep_run(run, None, &options);
            return Ok(());
        };
        let run = program.map_or(run, |program| *program);
        let caption = Caption {
            title: failed.clone(),
            headline: words.clone(),
            alarming: true,
            ..Caption::default()
        };
        let shot = Shot { caption, ..shot.unwrap_or_else(|| Shot::automatic(&run)) };
        if options.show == Some(false) {
            out.say(failed, role(false));
        } else {
            let figure = Camera { run: &run, options: &options, earlier: None }.stack(&shot);
            out.draw_as(&figure, &options, role(false))?;
        }
        self.keep_run(run, None, &options);
        if let Some(latest) = &mut self.latest {
            (latest.step, latest.shot) = (shot.step, shot);
        }
        Err(CellError::Test(words))
    }

    fn try_test(
        &self,
        header: &TestHeader,
        source: &Arc<Source>,
        options: &Options,
        frontend: &mut dyn Frontend,
    ) -> Result<(Run, Option<Flaw>), CellError> {
        header.check_includes(&source.text)?;
        let implied = source.text.contains("assert_output").then_some("fflush");
        let names: Vec<&str> = (tokens::names(&source.text).chain(implied))
            .filter(|name| !header.own.iter().any(|own| own == name))
            .collect();
        let translated =
            source.rewritten(&(translate::translated(&source.text) + &Probe::definitions()));
        let definitions = self.definitions.for_test(translate::macros(), &names);
        let prepared = self.prepare(&definitions, (&translated, CellLanguage::C), options, true)?;
        let is_statements = prepared.compiled.kind == crate::definitions::Kind::Statements;
        let no_statements = || CellError::Test("the test has no statements to run".to_owned());
        let mut process = prepared.process.filter(|_| is_statements).ok_or_else(no_statements)?;
        self.check_library_names(&names, process.image())?;
        process.fill_callee_saved_registers();
        let mut run = Run::new(process, options.instruction_limit());
        drive(&mut run, &mut Silent(frontend))?;
        let flaw = Judge { session: self, run: &run, translated: &translated, options, frontend }
            .first_flaw()?;
        Ok((run, flaw))
    }

    /// A test that calls `strcmp` must not get the student's.
    fn check_library_names(&self, names: &[&str], image: &Image) -> Result<(), CellError> {
        let is_taken_over = |name: &&&str| {
            let member = || runtime::Libc.member(Default::default(), name);
            (self.definitions.defines(name) || image.globals.contains_key(**name))
                && member().is_found()
                && !cc::is_rarely_declared(name)
        };
        match names.iter().find(is_taken_over) {
            Some(name) => Err(CellError::Test(format!(
                "the code defines `{name}`, which the test takes from libc; if it is meant to, the test needs `--own {name}`"
            ))),
            None => Ok(()),
        }
    }
}
