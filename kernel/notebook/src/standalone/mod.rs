//! Source files outside any notebook: building and running them.

mod layouts;

use std::sync::Arc;

use diagram::Figure;

use program::Diagnostic;
use runtime::{Ending, GuestFiles, Process, Run};
use serde_json::{Value, json};

pub use self::layouts::{Layouts, layouts};
use crate::cell::markers::{MOST_SHOWS, Markers};
use crate::console::{Console, drive};
use crate::error::rendered;
use crate::options::{Expectation, Options};
use crate::outcome::{Explained, fault, first_findings, signal_name};
use crate::output::Stream;
use crate::pictures::{Anchor, Camera, Shot, Visited};
use crate::toolchain::Inputs;

/// The status when a program cannot be built or meets a limit.
pub const CANNOT: u8 = 125;

const MOST_FINDINGS: usize = 1000;

pub struct Finished {
    pub status: u8,
    /// `None` when the program could not be built.
    run: Option<Run>,
}

fn complain(console: &mut dyn Console, text: &str) {
    console.write(Stream::Stderr, format!("{text}\n").as_bytes());
}

fn report(diagnostics: &[Diagnostic], console: &mut dyn Console, colour: bool) {
    rendered(diagnostics, colour).iter().for_each(|text| complain(console, text));
}

/// Whether the console is a terminal decides how the program's output is buffered.
#[derive(Clone, Copy)]
pub struct Terminals {
    pub stdout: bool,
    pub stderr: bool,
}

pub fn run(
    inputs: &Inputs,
    options: &Options,
    console: &mut dyn Console,
    terminals: Terminals,
) -> Finished {
    let files = GuestFiles::new(Arc::new(inputs.folders()));
    let built = inputs.build(options, &files);
    report(&built.diagnostics, console, terminals.stderr);
    let run = built.value.map(|image| {
        let process =
            Process::start(Arc::new(image), &options.for_process(terminals.stdout), files);
        let mut run = Run::new(process, options.instruction_limit());
        drive(&mut run, console).ok();
        remarks(&run).for_each(|remark| complain(console, &remark));
        run
    });
    let status = match (options.expect.unwrap_or(Expectation::Nothing), &run) {
        (Expectation::Nothing, Some(run)) => run.ending().map_or(CANNOT, Ending::status),
        (Expectation::CompileError, None) => 0,
        (Expectation::Finding(kind), Some(run))
            if run.findings().iter().any(|it| it.kind == kind) =>
        {
            0
        }
        (_, None) => CANNOT,
        (_, Some(_)) => {
            complain(console, "stackbook: the mistake that --expect names did not happen");
            CANNOT
        }
    };
    Finished { status, run }
}

fn explained(run: &Run) -> (impl Iterator<Item = Explained<'_>>, Option<String>) {
    let (findings, remark) = first_findings(run, MOST_FINDINGS);
    (Explained::in_turn(run, findings).into_iter(), remark)
}

fn remarks(run: &Run) -> impl Iterator<Item = String> {
    let (findings, remark) = explained(run);
    let findings = findings.map(|explained| explained.text()).chain(remark);
    let notes = run.notes().iter().map(|note| format!("note: {note}"));
    let written = run
        .written_files()
        .into_iter()
        .map(|name| format!("note: {name} was written in memory only"));
    let ending = match run.ending() {
        Some(Ending::Fault(fault)) => Some(signal_name(fault.signal()).to_owned()),
        Some(Ending::Abort(_)) => Some("Aborted".to_owned()),
        Some(Ending::Limit(limit)) => Some(format!("stackbook: {limit}")),
        _ => None,
    };
    findings.chain(notes).chain(written).chain(ending)
}

impl Finished {
    pub fn report(&self) -> Value {
        let finding = |explained: Explained| {
            json!({
                "kind": explained.finding.kind.name(),
                "file": explained.explanation.location.as_ref().map(|place| &place.source.name),
                "line": explained.line(),
                "message": format!("{} {}", explained.explanation.what, explained.explanation.fix),
            })
        };
        let findings: Vec<Value> =
            self.run.iter().flat_map(|run| explained(run).0).map(finding).collect();
        json!({"exit": self.status, "steps": self.run.as_ref().map_or(0, Run::steps), "findings": findings})
    }

    /// Of the fault; else of the `@show` comments, side by side; else of the first finding; else
    /// of the deepest call.
    pub fn figure(&self, options: &Options) -> Option<Figure> {
        let run = self.run.as_ref()?;
        let visited = Visited::of(run);
        let markers: Vec<Markers> = visited.sources().map(Markers::of).collect();
        let objects = run.latest().image().modules.iter().map(|module| &module.object);
        let shows = markers.iter().filter(|_| fault(run).is_none()).flat_map(|markers| {
            markers.shows.iter().zip(Anchor::of_each(&markers.shows, objects.clone()))
        });
        let mut shots: Vec<Shot> = shows
            .filter_map(|(show, at)| Shot::of_comment(&visited, show, at, &mut || false).ok()?.ok())
            .take(MOST_SHOWS)
            .collect();
        shots.sort_by_key(|shot| shot.step);
        if shots.is_empty() {
            let finding = fault(run).or(run.findings().first());
            let shot = finding.map_or_else(
                || Shot::automatic(run),
                |it| Shot::of_finding(run, &Explained::new(run, it)),
            );
            shots.push(Shot {
                notes: markers.into_iter().flat_map(|it| it.notes).collect(),
                ..shot
            });
        }
        let camera = Camera { run, options, earlier: None };
        Some(Figure::side_by_side(shots.iter().map(|shot| camera.stack(shot)).collect()))
    }
}
