//! Builds a cell's code, runs it, and keeps what it did if it succeeds.

use std::sync::Arc;

use inspect::moment;
use program::{Built, Diagnostic, Source, Target};
use runtime::{Ending, Process, Run};

use super::live::{LiveProcesses, Survivor};
use super::shows::Shows;
use super::{CellLanguage, Latest, Session};
use crate::cell::markers::Markers;
use crate::console::{CellConsole, drive};
use crate::definitions::{Compiled, Definitions, Holdings, Kind, Surroundings, take};
use crate::error::CellError;
use crate::options::{Expectation, Options};
use crate::outcome::verdict;
use crate::pictures::Shot;
use crate::presenter::Presenter;
use crate::toolchain::link_program;

#[derive(Clone)]
pub(crate) struct WholeProgram {
    pub source: Arc<Source>,
    pub language: CellLanguage,
}

/// A cell that has been built.
pub(crate) struct Prepared {
    pub compiled: Compiled,
    /// About to run; a cell of definitions has none.
    pub process: Option<Process>,
    holdings: Holdings,
    warnings: Vec<Diagnostic>,
}

impl Options {
    pub(crate) fn for_process(&self, terminal: bool) -> runtime::Options {
        let given = self.args.iter().flat_map(|arguments| arguments.0.clone());
        runtime::Options {
            args: std::iter::once("./a.out".to_owned()).chain(given).collect(),
            malloc: self.malloc.unwrap_or_default(),
            terminal,
            stdin: self.stdin.clone().map(String::into_bytes),
        }
    }
}

impl Session {
    /// If it `is_apart`, loose statements get a new process rather than the live one.
    pub(crate) fn prepare(
        &self,
        definitions: &Definitions,
        (source, language): (&Arc<Source>, CellLanguage),
        options: &Options,
        is_apart: bool,
    ) -> Result<Prepared, CellError> {
        let none = LiveProcesses::default();
        let live = if is_apart { &none } else { &self.live };
        let around = Surroundings {
            options,
            files: &self.files,
            live: Target::ALL.map(|target| live.resident(target)),
        };
        let mut diagnostics = Vec::new();
        let mut build = || {
            let compiled = take(definitions.compile(source, language, around), &mut diagnostics)?;
            if compiled.kind == Kind::Definitions {
                return Some((compiled, None, Holdings::default()));
            }
            let gathered = take(definitions.gather(&compiled, around), &mut diagnostics)?;
            let files = self.files.clone();
            let process = match compiled.kind {
                Kind::Program => link_program(&gathered.objects, options, true).map(|image| {
                    Process::start(Arc::new(image), &options.for_process(true), files)
                }),
                kind => live.with_cell(&gathered, kind, options, files),
            };
            Some((compiled, Some(take(process, &mut diagnostics)?), gathered.holdings))
        };
        match build() {
            Some((compiled, process, holdings)) => {
                Ok(Prepared { compiled, process, holdings, warnings: diagnostics })
            }
            None => Err(CellError::Compile(diagnostics)),
        }
    }

    pub(super) fn learn_code(
        &mut self,
        source: &Arc<Source>,
        language: CellLanguage,
        options: &Options,
    ) -> Result<(), CellError> {
        let around = Surroundings::fresh(options, &self.files);
        let Built { value, diagnostics } = self.definitions.compile(source, language, around);
        match value {
            Some(compiled) => self.remember(&compiled, source, language),
            None if options.expect == Some(Expectation::CompileError) => {}
            None => return Err(CellError::Compile(diagnostics)),
        }
        Ok(())
    }

    fn remember(&mut self, compiled: &Compiled, source: &Arc<Source>, language: CellLanguage) {
        self.definitions.remember(compiled);
        self.failed = None;
        if compiled.kind == Kind::Program {
            self.program = Some(WholeProgram { source: source.clone(), language });
        }
    }

    pub(super) fn run_code(
        &mut self,
        source: &Arc<Source>,
        language: CellLanguage,
        options: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let expected = options.expect.unwrap_or(Expectation::Nothing);
        let prepared =
            match (self.prepare(&self.definitions, (source, language), options, false), expected) {
                (Err(CellError::Compile(diagnostics)), Expectation::CompileError) => {
                    out.diagnostics(&diagnostics);
                    return Ok(());
                }
                (Ok(_), Expectation::CompileError) => {
                    return Err(CellError::Unexpected("compile-error"));
                }
                (result, _) => result?,
            };
        let Prepared { compiled, process, holdings, warnings } = prepared;
        out.diagnostics(&warnings);
        let Markers { shows, notes } = Markers::of(&compiled.source);
        let shows = Shows::new(shows, &compiled.object);
        let survivor = match process {
            Some(process) => {
                let is_live = compiled.kind != Kind::Program;
                self.run_process(process, is_live, options, out);
                self.latest.iter_mut().for_each(|it| it.defined.clone_from(&compiled.defined));
                self.failed = Some(compiled.source.clone());
                self.report(&compiled, &shows, notes, options, out)?;
                self.settle(expected, is_live.then_some(holdings), options)?
            }
            None if let Expectation::Finding(kind) = expected => {
                return Err(CellError::Unexpected(kind.name()));
            }
            None => {
                self.newly_defined = compiled.defined.clone();
                None
            }
        };
        self.remember(&compiled, source, language);
        if compiled.kind != Kind::Program && !compiled.defined.is_empty() {
            self.shows.add(&compiled.source, &shows);
        }
        if let Some(survivor) = survivor {
            self.live.keep(survivor, self.definitions.clone());
        }
        Ok(())
    }

    /// The run becomes the latest however it ends.
    fn run_process(
        &mut self,
        process: Process,
        is_live: bool,
        options: &Options,
        out: &mut Presenter,
    ) {
        let earlier = self.live.trail(process.image().target).filter(|_| is_live).cloned();
        // Its history goes first, so that two never take memory together.
        self.latest = None;
        let mut run = Run::new(process, options.instruction_limit());
        let mut console = CellConsole::new(out, options);
        // An interrupted run has no ending, which is how that shows from here on.
        drive(&mut run, &mut console).ok();
        console.close();
        self.keep_run(run, earlier, options);
    }

    pub(crate) fn keep_run(&mut self, run: Run, earlier: Option<moment::Trail>, options: &Options) {
        let shot = Shot::automatic(&run);
        let end = run.latest();
        let step = match run.ending() {
            Some(Ending::Returned) => run.last_step(),
            // Questions are about the frame that made the wild jump.
            Some(Ending::Fault(_)) if end.image().site(end.machine().pc()).is_none() => {
                shot.step.saturating_sub(1).max(run.first_step())
            }
            _ => shot.step,
        };
        let set = self.settings.with(&Options::default());
        self.latest = Some(Latest {
            run,
            step,
            shot,
            earlier,
            progress: Default::default(),
            options: options.clone(),
            defined: Vec::new(),
            was_set: (set.target, set.canary),
        });
        self.runs += 1;
        self.newly_defined.clear();
    }

    /// Fails the cell, or keeps its files. A cell with `holdings` may leave a live process too.
    fn settle(
        &mut self,
        expected: Expectation,
        holdings: Option<Holdings>,
        options: &Options,
    ) -> Result<Option<Survivor>, CellError> {
        let latest = self.latest.as_ref().ok_or(CellError::NoRun)?;
        let run = &latest.run;
        match (expected, verdict(run)) {
            (_, Err(error @ (CellError::Interrupted | CellError::Limit(_)))) => return Err(error),
            (Expectation::Finding(kind), _) if run.findings().iter().any(|it| it.kind == kind) => {}
            (Expectation::Finding(kind), Ok(())) => return Err(CellError::Unexpected(kind.name())),
            (_, result) => result?,
        }
        let survivor =
            holdings.filter(|_| run.ending() == Some(&Ending::Returned)).map(|holdings| {
                let trail = run.latest().image().has_assembly().then(|| {
                    moment::look(run, run.last_step(), &latest.camera(options).request()).trail
                });
                Survivor { process: run.latest().clone(), holdings, trail }
            });
        self.files = run.latest().files().clone();
        Ok(survivor)
    }
}
