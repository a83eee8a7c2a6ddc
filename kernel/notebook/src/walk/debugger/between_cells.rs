//! What a front end may ask about the latest run without running a cell.

use super::{Debuggee, Variable};
use crate::error::CellError;
use crate::options::Options;
use crate::output::Failure;
use crate::session::Session;
use crate::walk::inquiry::Inquiry;

impl Session {
    /// The globals. None expands, since there is no stop for a reference to belong to.
    pub fn variables(&self) -> Vec<Variable> {
        let Some(latest) = &self.latest else { return Vec::new() };
        let (options, process) = (Options::default(), latest.run.at(latest.step));
        let globals = Debuggee::new(latest.camera(&options), &process, None).globals(0);
        globals.into_iter().map(|variable| Variable { reference: 0, ..variable }).collect()
    }

    /// The value that `%print` would give.
    pub fn evaluate(&self, expression: &str) -> Result<String, Failure> {
        let latest = self.latest.as_ref().ok_or(CellError::NoRun)?;
        Ok(Inquiry::about(latest, expression).shown(expression).map_err(CellError::from)?)
    }
}
