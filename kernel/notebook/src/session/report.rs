//! What follows a run's own output: its findings, its diagram, remarks and its value.

use diagram::Figure;
use inspect::value::Typed;
use program::Image;
use runtime::{Ending, Run};

use super::Session;
use crate::cell::markers::{MOST_SHOWS, Markers};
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
        markers: &Markers,
        options: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let latest = self.latest.as_ref().ok_or(CellError::NoRun)?;
        let (run, camera) = (&latest.run, latest.camera(options));
        if run.ending().is_none() {
            return Err(CellError::Interrupted);
        }
        let has_shown = self.report_comments(camera, markers, out)?;
        let is_drawn_as_finding = report_findings(camera, out)?.contains(&latest.shot.step);
        let is_cut_short = !matches!(run.ending(), Some(Ending::Exit(_) | Ending::Returned));
        if options.show != Some(false) && !is_drawn_as_finding && (!has_shown || is_cut_short) {
            let shot = Shot { notes: markers.notes.clone(), ..latest.shot.clone() };
            out.draw(&camera.stack(&shot), options)?;
        }
        remarks(run, compiled.kind).into_iter().for_each(|remark| out.note(remark));
        if let Some(value) = result(run, compiled) {
            out.frontend.output(Output::Result(Bundle::text(value).stamped(Role::Answer)));
        }
        Ok(())
    }

    /// Draws the `@show` moments in the order that they came. Says whether there were any.
    fn report_comments(
        &self,
        camera: Camera,
        own: &Markers,
        out: &mut Presenter,
    ) -> Result<bool, CellError> {
        let mut shots = Vec::new();
        for (index, show) in own.shows.iter().chain(&self.shows.near(camera.run)).enumerate() {
            match Shot::of_comment(camera.run, show, &mut || out.frontend.interrupted())? {
                Ok(_) if shots.len() == MOST_SHOWS => {
                    out.note(format!("A cell draws at most {MOST_SHOWS} @show comments."));
                    break;
                }
                Ok(shot) => shots.push(shot),
                Err(reason) if index < own.shows.len() => out.note(reason),
                Err(_) => {}
            }
        }
        shots.sort_by_key(|shot| shot.step);
        let mut figures: Vec<Figure> = shots.iter().map(|shot| camera.stack(shot)).collect();
        if camera.options.beside == Some(true) && figures.len() > 1 {
            figures = vec![Figure::side_by_side(figures)];
        }
        figures.iter().try_for_each(|figure| out.draw(figure, camera.options))?;
        Ok(!figures.is_empty())
    }
}

/// Gives the steps that it has drawn.
fn report_findings(camera: Camera, out: &mut Presenter) -> Result<Vec<u64>, CellError> {
    let mut drawn = Vec::new();
    let (findings, remark) = first_findings(camera.run, MOST_FINDINGS);
    for (index, finding) in findings.into_iter().enumerate() {
        let is_fault = Some(finding) == fault(camera.run);
        let explained = Explained::new(camera.run, finding);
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
    let image: &Image = run.latest().image();
    let module =
        image.modules.iter().rfind(|it| std::sync::Arc::ptr_eq(&it.object, &compiled.object))?;
    let unit = module.object.debug.as_ref().filter(|_| run.ending() == Some(&Ending::Returned))?;
    let variable = unit.globals.iter().find(|global| global.name == cc::RESULT_VARIABLE)?;
    let value = Typed::new(&unit.types, variable.ty, module.symbol_addresses[variable.symbol]);
    Some(value.line(run.latest().machine()))
}
