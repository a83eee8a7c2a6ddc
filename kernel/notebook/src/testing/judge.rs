//! Goes over a test's run again, stopping at each probe, and finds the first thing wrong.

use std::sync::Arc;

use inspect::wording::grouped;

use program::Source;
use runtime::{Ending, Process, Reached, Run};

use super::assertion::Assertion;
use super::escort::Escort;
use super::measure::{self, Measure};
use super::translate::{FENCE, Probe};
use super::{Flaw, Silent};
use crate::console::{SLICE, drive};
use crate::error::CellError;
use crate::frontend::Frontend;
use crate::options::Options;
use crate::outcome::{Explained, verdict};
use crate::pictures::Shot;
use crate::session::Session;

pub(super) struct Judge<'a> {
    pub session: &'a Session,
    pub run: &'a Run,
    /// What was compiled. Only calls from here count, whatever else calls a probe.
    pub translated: &'a Arc<Source>,
    pub options: &'a Options,
    pub frontend: &'a mut dyn Frontend,
}

/// What the assertions so far have left for later ones.
#[derive(Default)]
struct Progress {
    /// Where the measured statement began.
    begun: u64,
    /// What it may use, read before the code under test can change it.
    most: u64,
    output_checked: usize,
}

impl Judge<'_> {
    pub fn first_flaw(mut self) -> Result<Option<Flaw>, CellError> {
        let run = self.run;
        let image = run.latest().image();
        let probes: Vec<(u64, Probe)> = Probe::ALL
            .into_iter()
            .filter_map(|it| Some((image.address_of(&it.symbol())?, it)))
            .collect();
        let first_finding = run.findings().first().map_or(u64::MAX, |finding| finding.step);
        let mut replay = run.replay(run.first_step());
        let fence = image.address_of(FENCE);
        replay.machine_mut().set_breakpoints(probes.iter().map(|probe| probe.0).chain(fence));
        let mut escort = Escort::new(self.translated, &mut replay);
        let mut progress = Progress::default();
        loop {
            let reached = replay.advance(SLICE);
            if reached == Reached::End || replay.step() > first_finding {
                break;
            }
            if self.frontend.interrupted() {
                return Err(CellError::Interrupted);
            }
            if let Err(words) = escort.follow(replay.machine_mut(), &reached) {
                return Ok(Some(Flaw::at(replay.step() - 1, words.to_owned())));
            }
            let process = replay.process();
            let machine = process.machine();
            if Some(machine.pc()) == fence {
                let words = "The code ran on past its last instruction. Is a `ret` missing?";
                return Ok(Some(Flaw::at(replay.step() - 1, words.to_owned())));
            }
            let probe = probes.iter().find(|&&(address, _)| address == machine.pc());
            // One that was jumped to has the call site of whoever jumped.
            let call = machine.calls().last().filter(|call| call.step + 1 == machine.steps());
            if let Some((&(_, probe), call)) = probe.zip(call)
                && escort.is_in_test(image, call.call_site)
                && !(probe == Probe::Begin && escort.is_away())
                && let Some(mut flaw) = self.check(probe, process, &mut progress)?
            {
                let line = image.location(call.call_site).map_or("", |place| place.text().trim());
                flaw.words = format!("{line}\n{}", flaw.words);
                return Ok(Some(flaw));
            }
        }
        let words = match run.ending() {
            Some(Ending::Exit(status)) => {
                Some(format!("The code exited, with status {status}, before the test was over."))
            }
            _ => escort.finish().err().map(str::to_owned),
        };
        Ok(ending_flaw(run).or(words.map(|words| Flaw { words, shot: None, program: None })))
    }

    fn check(
        &mut self,
        probe: Probe,
        process: &Process,
        progress: &mut Progress,
    ) -> Result<Option<Flaw>, CellError> {
        let assertion = Assertion::new(process.machine());
        // The step before the call to the probe.
        let step = process.step() - 1;
        let differ = |expected: String, actual: String| {
            Flaw::at(step, format!("Expected {expected}, but got {actual}."))
        };
        let measured = |measure: Measure| {
            let (amount, at) = measure::greatest(self.run, progress.begun..step, measure);
            let most = progress.most;
            let words = format!(
                "Expected at most {}, but it took {}.",
                measure.amount(most),
                grouped(amount)
            );
            (amount > most).then(|| Flaw::at(at, words))
        };
        Ok(match probe {
            Probe::False => Some(Flaw::at(step, "This is false.".to_owned())),
            Probe::Unequal => {
                Some(differ(assertion.value("expected_"), assertion.value("actual_")))
            }
            Probe::Strings => {
                let (expected, actual) =
                    (assertion.string("expected_"), assertion.string("actual_"));
                (expected != actual)
                    .then(|| texts_differ(expected.as_deref(), actual.as_deref(), differ))
            }
            Probe::Output => {
                let all = stdout(self.run, process);
                let fresh = &all[std::mem::replace(&mut progress.output_checked, all.len())..];
                let expected = assertion.string("expected_");
                (expected.as_deref() != Some(fresh))
                    .then(|| texts_differ(expected.as_deref(), Some(fresh), differ))
            }
            Probe::ProgramOutput | Probe::ProgramStatus => {
                let program = self.run_program(assertion.string("input_").unwrap_or_default())?;
                let differ = |expected, actual| Flaw { shot: None, ..differ(expected, actual) };
                let flaw = ending_flaw(&program).or_else(|| match (probe, program.ending()) {
                    (Probe::ProgramStatus, Some(ending)) => {
                        let (expected, actual) =
                            (assertion.number("expected_") as u8, ending.status());
                        (expected != actual)
                            .then(|| differ(format!("exit status {expected}"), actual.to_string()))
                    }
                    _ => {
                        let (expected, actual) =
                            (assertion.string("expected_"), stdout(&program, program.latest()));
                        (expected.as_ref() != Some(&actual))
                            .then(|| texts_differ(expected.as_deref(), Some(&actual), differ))
                    }
                });
                flaw.map(|flaw| Flaw { program: Some(Box::new(program)), ..flaw })
            }
            Probe::Begin => {
                progress.begun = measure::after_return(self.run, process);
                progress.most = assertion.number("expected_");
                None
            }
            Probe::Steps => measured(Measure::Steps),
            Probe::Depth => measured(Measure::Depth),
            Probe::Stack => measured(Measure::Stack),
        })
    }

    fn run_program(&mut self, input: Vec<u8>) -> Result<Run, CellError> {
        let program = self.session.program.as_ref().ok_or(CellError::NoProgram)?;
        let code = (&program.source, program.language);
        let prepared = self.session.prepare(&self.session.definitions, code, self.options, true)?;
        let mut process = prepared.process.ok_or(CellError::NoProgram)?;
        process.set_stdin(Some(&input));
        let mut run = Run::new(process, self.options.instruction_limit());
        drive(&mut run, &mut Silent(self.frontend))?;
        Ok(run)
    }
}

/// A run's first finding, or else whatever cut it short.
fn ending_flaw(run: &Run) -> Option<Flaw> {
    if let Some(finding) = run.findings().first() {
        let explained = Explained::new(run, finding);
        let words = format!("{}: {}", finding.kind.name(), explained.message());
        return Some(Flaw { words, shot: Some(Shot::of_finding(run, &explained)), program: None });
    }
    let words = match verdict(run).err()? {
        CellError::Limit(limit) => format!("The code did not finish: {limit}."),
        error => format!("The code aborted: {error}"),
    };
    Some(Flaw { words, shot: None, program: None })
}

fn stdout(run: &Run, until: &Process) -> Vec<u8> {
    let pieces = run.output_until(until).filter(|(stream, _)| *stream == runtime::Stream::Stdout);
    pieces.flat_map(|(_, bytes)| bytes).copied().collect()
}

/// Long texts are quoted from just before their first difference.
fn texts_differ(
    expected: Option<&[u8]>,
    actual: Option<&[u8]>,
    flaw: impl Fn(String, String) -> Flaw,
) -> Flaw {
    const SHOWN: usize = 120;
    let same = expected
        .iter()
        .copied()
        .flatten()
        .zip(actual.iter().copied().flatten())
        .take_while(|(a, b)| a == b);
    let start = same.count().saturating_sub(SHOWN / 2);
    let quoted = |text: Option<&[u8]>| {
        let Some(text) = text else { return "NULL, or no string".to_owned() };
        let end = text.len().min(start + SHOWN);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        format!(
            "{}{:?}{}",
            dots(start > 0),
            String::from_utf8_lossy(&text[start..end]),
            dots(end < text.len())
        )
    };
    flaw(quoted(expected), quoted(actual))
}
