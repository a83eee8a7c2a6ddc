//! The ways in which a cell fails, and how Jupyter is told.

use program::Diagnostic;
use runtime::{Abort, Limit};

use crate::cell::command::UsageError;
use crate::document::MOST_MIB_IN_A_NOTEBOOK;
use crate::folders::SaveError;
use crate::output::Failure;
use crate::presenter::MOST_MIB_DRAWN;

/// More than this are the first ones' consequences, and would scroll those out of sight.
const MOST_DIAGNOSTICS: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum CellError {
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error("{}", summary(.0))]
    Compile(Vec<Diagnostic>),
    /// What the hardware refused.
    #[error("{message}")]
    Fault { kind: program::FindingKind, message: String },
    #[error("{0}")]
    Abort(Abort),
    #[error("{}", with_advice(.0))]
    Limit(Limit),
    #[error("the cell's diagrams take more than the limit of {MOST_MIB_DRAWN} MiB")]
    TooMuchDrawn,
    #[error(
        "the notebook's outputs take more than the limit of {MOST_MIB_IN_A_NOTEBOOK} MiB, \
         so no later cell was run"
    )]
    NotebookFull,
    #[error("the cell was interrupted; the definitions and the live process are as they were")]
    Interrupted,
    #[error("the cell was expected to end in `{0}`, but it did not")]
    Unexpected(&'static str),
    #[error("nothing has run yet: run a program or some statements first")]
    NoRun,
    #[error("the latest cell left no definition that `--target` or `--canary` could build anew")]
    NothingToRebuild,
    #[error("there is no {kind} `{name}`")]
    NoSuch { kind: &'static str, name: String },
    #[error("`{0}` was not saved: {1}")]
    Save(String, SaveError),
    #[error("{0}")]
    Test(String),
    #[error("there is no program to run: no cell has `main` or `_start`")]
    NoProgram,
    #[error(transparent)]
    Walk(#[from] crate::walk::WalkError),
    #[error(transparent)]
    Expression(#[from] inspect::expression::ExpressionError),
    #[error(transparent)]
    Export(#[from] diagram::ExportError),
    #[error("this is a fault in Stackbook, not in your code: {0}")]
    Panic(String),
}

impl From<inspect::travel::Interrupted> for CellError {
    fn from(_: inspect::travel::Interrupted) -> CellError {
        CellError::Interrupted
    }
}

fn with_advice(limit: &Limit) -> String {
    match limit {
        Limit::Instructions(_) => {
            format!("{limit}; unless a loop is endless, raise it with `%set limit`")
        }
        _ => limit.to_string(),
    }
}

fn summary(diagnostics: &[Diagnostic]) -> String {
    let Some(first) = diagnostics.iter().find(|it| it.is_error()) else { return String::new() };
    match &first.span {
        Some(span) => format!("{}: {}", span.location(), first.message),
        None => first.message.clone(),
    }
}

/// One text for each; errors crowd out warnings when there are too many.
pub fn rendered(diagnostics: &[Diagnostic], colour: bool) -> Vec<String> {
    let is_crowded =
        diagnostics.len() > MOST_DIAGNOSTICS && diagnostics.iter().any(Diagnostic::is_error);
    let shown = diagnostics.iter().filter(|it| it.is_error() || !is_crowded).take(MOST_DIAGNOSTICS);
    let mut texts: Vec<String> = shown.map(|diagnostic| diagnostic.render(colour)).collect();
    let rest = diagnostics.len() - texts.len();
    texts.extend((rest > 0).then(|| format!("… and {rest} more")));
    texts
}

/// Saved notebooks hold these names, and `verify` compares them: never change one.
impl Failure {
    pub(crate) const COMPILE_ERROR: &str = "CompileError";
    pub(crate) const INTERRUPTED: &str = "KeyboardInterrupt";
}

impl From<CellError> for Failure {
    fn from(error: CellError) -> Failure {
        let ename = match &error {
            CellError::Compile(_) => Failure::COMPILE_ERROR,
            CellError::Fault { kind, .. } => kind.name(),
            CellError::Abort(_) => "Aborted",
            CellError::Limit(_) | CellError::TooMuchDrawn | CellError::NotebookFull => {
                "LimitReached"
            }
            CellError::Interrupted => Failure::INTERRUPTED,
            CellError::Unexpected(_) => "ExpectationNotMet",
            CellError::Test(_) | CellError::NoProgram => "TestFailed",
            CellError::Export(_) | CellError::Panic(_) => "InternalError",
            _ => "UsageError",
        };
        let evalue = error.to_string();
        let traceback = match &error {
            CellError::Compile(diagnostics) => rendered(diagnostics, true),
            _ => vec![format!("\x1b[1;31m{ename}\x1b[0m: {evalue}")],
        };
        Failure { ename: ename.to_owned(), evalue, traceback }
    }
}
