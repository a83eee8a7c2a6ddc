//! What follows a run's own output: its findings, its diagram, remarks and its value.

use inspect::value::Typed;
use runtime::{Ending, Run};

use super::Session;
use super::shows::Shows;
use crate::cell::markers::Note;
use crate::definitions::{Compiled, Kind};
use crate::error::CellError;
use crate::options::Options;
use crate::outcome::{Explained, fault, first_findings};
use crate::output::{Bundle, Output};
use crate::pictures::{Camera, Shot};
use crate::presenter::Presenter;
use crate::role::Role;

/// Later findings tend to follow from the first, and are given in words alone.
const MOST_FINDINGS_DRAWN: usize = 4;
const MOST_FINDINGS: usize = 50;

impl Session {
    pub(super) fn report(
        &self,
        compiled: &Compiled,
        shows: &Shows,
        notes: Vec<Note>,
        options: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let latest = self.latest.as_ref().ok_or(CellError::NoRun)?;
        let (run, camera) = (&latest.run, latest.camera(options));
        if run.ending().is_none() {
            return Err(CellError::Interrupted);
        }
        let has_shown = self.shows.draw(shows, camera, out)?;
        let is_drawn_as_finding = report_findings(camera, out)?.contains(&latest.shot.step);
        let is_cut_short = !matches!(run.ending(), Some(Ending::Exit(_) | Ending::Returned));
        if options.show != Some(false) && !is_drawn_as_finding && (!has_shown || is_cut_short) {
            let shot = Shot { notes, ..latest.shot.clone() };
            out.draw(&camera.stack(&shot), options)?;
        }
        remarks(run, compiled.kind).into_iter().for_each(|remark| out.note(remark));
        if let Some(value) = result(run, compiled) {
            out.frontend.output(Output::Result(Bundle::text(value).stamped(Role::Answer)));
        }
        Ok(())
    }
}

/// Gives the steps that it has drawn.
fn report_findings(camera: Camera, out: &mut Presenter) -> Result<Vec<u64>, CellError> {
    let mut drawn = Vec::new();
    let (findings, remark) = first_findings(camera.run, MOST_FINDINGS);
    for (index, explained) in Explained::in_turn(camera.run, findings).into_iter().enumerate() {
        let is_fault = Some(explained.finding) == fault(camera.run);
        if (index < MOST_FINDINGS_DRAWN || is_fault) && camera.options.show != Some(false) {
            let shot = Shot::of_finding(camera.run, &explained);
            out.draw_as(&camera.stack(&shot), camera.options, explained.role())?;
            drawn.push(shot.step);
        } else {
            out.say(explained.text(), explained.role());
        }
    }
    if let Some(remark) = remark {
        out.note(remark);
    }
    Ok(drawn)
}

fn remarks(run: &Run, kind: Kind) -> Vec<String> {
    let mut remarks: Vec<String> = run.notes().iter().map(ToString::to_string).collect();
    let written = run.written_files();
    if let Some(first) = written.first() {
        let more = if written.len() > 5 { ", …" } else { "" };
        remarks.push(format!(
            "Wrote {}{more} in memory, where later cells can read it. `%save {first}` writes it out.",
            written[..written.len().min(5)].join(", ")
        ));
    }
    match (run.ending(), kind) {
        (Some(Ending::Exit(0)), Kind::Program) => {}
        (Some(Ending::Exit(status)), Kind::Program) => {
            remarks.push(format!("Exit status {status}."))
        }
        (Some(Ending::Exit(status)), _) => remarks.push(format!(
            "Exit status {status}. The live process goes on from where it was before this cell."
        )),
        _ => {}
    }
    remarks
}

/// The value of a cell's last expression.
fn result(run: &Run, compiled: &Compiled) -> Option<String> {
    let image = run.latest().image();
    let module =
        image.modules.iter().rfind(|it| std::sync::Arc::ptr_eq(&it.object, &compiled.object))?;
    let unit = module.object.debug.as_ref().filter(|_| run.ending() == Some(&Ending::Returned))?;
    let variable = unit.globals.iter().find(|global| global.name == cc::RESULT_VARIABLE)?;
    let value = Typed::new(&unit.types, variable.ty, module.symbol_addresses[variable.symbol]);
    Some(value.line(run.latest().machine()))
}
