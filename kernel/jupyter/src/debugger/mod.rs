//! JupyterLab's debugger: the Debug Adapter Protocol, carried on the control channel.
//!
//! Requests are answered on the sockets' thread; while a cell is paused, on the cell's.

mod cells;
mod requests;
mod responses;

use std::collections::BTreeMap;

use notebook::Bundle;
use notebook::debugger::{Debuggee, LineBreakpoint, Resume, StopReason, Wishes};

use crate::outbox::Responder;
use cells::Cells;
pub use requests::DebugRequest;
use requests::{Command, Source, SourceBreakpoint};
use responses::{
    Body, Breakpoint, BreakpointsInSource, DebugReply, Event, ExceptionBreakpointsFilter, Scope,
    StackFrame, StoppedReason, Thread,
};
pub use responses::{DebugEvent, Variable};

const THREAD: u32 = 1;
const MISTAKES_FILTER: &str = "mistakes";

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("this request is not supported: {0}")]
    Unsupported(#[from] serde_json::Error),
    #[error("no cell is paused")]
    NotPaused,
    #[error("there is no source at {0}")]
    NoSource(String),
    #[error(transparent)]
    Expression(#[from] notebook::debugger::ExpressionError),
}

#[derive(Default)]
pub struct Adapter {
    pub cells: Cells,
    pub started: bool,
    pub paused: bool,
    pub pause_requested: bool,
    /// The globals as the last cell left them, which Lab lists while no cell is paused.
    pub variables: Vec<Variable>,
    stops_at_mistakes: bool,
    breakpoints: BTreeMap<String, Vec<SourceBreakpoint>>,
    sequence: u64,
}

impl Adapter {
    pub fn wishes(&self) -> Wishes {
        let mut all = Vec::new();
        for (path, breakpoints) in &self.breakpoints {
            for source in self.cells.names_at(path) {
                all.extend(breakpoints.iter().map(|breakpoint| LineBreakpoint {
                    source: source.clone(),
                    line: breakpoint.line,
                    condition: breakpoint.condition.clone(),
                }));
            }
        }
        Wishes {
            breakpoints: all,
            pause: self.pause_requested,
            stop_at_mistakes: self.stops_at_mistakes,
        }
    }

    pub fn announce_stop(&mut self, responder: &Responder, reason: StopReason) {
        (self.paused, self.pause_requested) = (true, false);
        let (reason, description) = match reason {
            StopReason::Breakpoint => (StoppedReason::Breakpoint, None),
            StopReason::Step => (StoppedReason::Step, None),
            StopReason::Pause => (StoppedReason::Pause, None),
            StopReason::Mistake(kind) => (StoppedReason::Exception, Some(kind.name())),
        };
        let (thread_id, all_threads_stopped) = (THREAD, true);
        self.event(
            responder,
            Event::Stopped { reason, description, thread_id, all_threads_stopped },
        );
    }

    pub fn announce_resumption(&mut self, responder: &Responder) {
        self.paused = false;
        self.event(responder, Event::Continued { thread_id: THREAD, all_threads_continued: true });
    }

    /// Returns how the paused cell is to go on, if the request says so.
    pub fn handle(
        &mut self,
        responder: &Responder,
        request: &DebugRequest,
        debuggee: Option<&mut Debuggee>,
    ) -> Option<Resume> {
        responder.while_busy(|| {
            let command = request.command();
            let resume = command.as_ref().ok().and_then(Command::resume);
            let attaches = matches!(command, Ok(Command::Attach {}));
            let answer = command.map_err(Refusal::from).and_then(|it| self.answer(it, debuggee));
            responder.reply(&DebugReply {
                seq: self.next_seq(),
                request_seq: request.seq,
                command: &request.command,
                success: answer.is_ok(),
                message: answer.as_ref().err().map(Refusal::to_string),
                body: answer.unwrap_or(Body::Empty {}),
            });
            if attaches {
                self.event(responder, Event::Initialized {});
            }
            resume
        })
    }

    fn answer(
        &mut self,
        command: Command,
        debuggee: Option<&mut Debuggee>,
    ) -> Result<Body, Refusal> {
        Ok(match command {
            Command::DebugInfo {} => self.debug_info(),
            Command::Initialize {} => {
                self.started = true;
                let (filter, label) = (MISTAKES_FILTER, "Findings and faults");
                Body::Capabilities {
                    supports_conditional_breakpoints: true,
                    supports_configuration_done_request: true,
                    exception_breakpoint_filters: [ExceptionBreakpointsFilter { filter, label }],
                }
            }
            Command::Disconnect {} => {
                (self.started, self.stops_at_mistakes) = (false, false);
                self.breakpoints.clear();
                self.variables.clear();
                Body::Empty {}
            }
            Command::SetExceptionBreakpoints { filters } => {
                self.stops_at_mistakes = filters.iter().any(|filter| filter == MISTAKES_FILTER);
                Body::Empty {}
            }
            Command::SetBreakpoints { source, breakpoints } => {
                let verified = |it: &SourceBreakpoint| Breakpoint {
                    verified: true,
                    line: it.line,
                    source: source.clone(),
                };
                let verified = breakpoints.iter().map(verified).collect();
                self.breakpoints.insert(source.path, breakpoints);
                Body::SetBreakpoints { breakpoints: verified }
            }
            Command::DumpCell { code } => Body::DumpCell { source_path: self.cells.dump(&code) },
            Command::Source { source } => match self.cells.text_at(&source.path) {
                Some(content) => Body::Source { content: content.to_owned() },
                None => return Err(Refusal::NoSource(source.path)),
            },
            Command::Pause {} => {
                self.pause_requested = !self.paused;
                Body::Empty {}
            }
            Command::Threads {} => Body::Threads { threads: [Thread { id: THREAD, name: "main" }] },
            Command::Modules {} => Body::Modules { modules: [], total_modules: 0 },
            Command::InspectVariables {} => Body::Variables { variables: self.variables.clone() },
            Command::Continue {} => Body::Continue { all_threads_continued: true },
            Command::Attach {}
            | Command::ConfigurationDone {}
            | Command::Next {}
            | Command::StepIn {}
            | Command::StepOut {} => Body::Empty {},

            // Lab asks these of a stop that a quick user has already left; nothing is its answer.
            Command::StackTrace { start_frame, levels } => {
                let frames = debuggee.map(|debuggee| debuggee.frames()).unwrap_or_default();
                let levels = if levels == 0 { frames.len() } else { levels };
                let wanted = frames.iter().skip(start_frame).take(levels);
                let stack_frames = wanted.map(|frame| self.stack_frame(frame)).collect();
                Body::StackTrace { total_frames: frames.len(), stack_frames }
            }
            Command::Scopes { frame_id } => {
                let scopes = debuggee.into_iter().flat_map(|it| it.scopes(frame_index(frame_id)));
                let scopes = scopes.map(|scope| Scope {
                    name: scope.name,
                    variables_reference: scope.reference,
                    expensive: false,
                });
                Body::Scopes { scopes: scopes.collect() }
            }
            Command::Variables { variables_reference } => {
                let found = debuggee.into_iter().flat_map(|it| it.variables(variables_reference));
                Body::Variables { variables: found.map(Variable::from).collect() }
            }
            Command::RichInspectVariables {} => Body::RichInspectVariables(
                debuggee.map_or(Bundle::text("No cell is paused."), |it| it.diagram()),
            ),
            Command::Evaluate { expression, frame_id } => {
                let debuggee = debuggee.ok_or(Refusal::NotPaused)?;
                let result = debuggee.evaluate(&expression, frame_index(frame_id))?;
                Body::Evaluate { result, variables_reference: 0 }
            }
        })
    }

    fn debug_info(&self) -> Body {
        let in_source = |(source, breakpoints)| BreakpointsInSource { source, breakpoints };
        Body::DebugInfo {
            is_started: self.started,
            hash_method: "Murmur2",
            hash_seed: cells::HASH_SEED,
            tmp_file_prefix: cells::PATH_PREFIX,
            tmp_file_suffix: cells::PATH_SUFFIX,
            breakpoints: self.breakpoints.clone().into_iter().map(in_source).collect(),
            stopped_threads: Vec::from_iter(self.paused.then_some(THREAD)),
            rich_rendering: true,
            exception_paths: [],
        }
    }

    fn stack_frame(&mut self, frame: &notebook::debugger::StackFrame) -> StackFrame {
        let source = &frame.location.source;
        let (name, path) = (Some(source.name.clone()), self.cells.path_of(source));
        StackFrame {
            id: frame.index + 1,
            name: frame.name.clone(),
            line: frame.location.line,
            column: 1,
            source: Source { name, path },
        }
    }

    fn event(&mut self, responder: &Responder, event: Event) {
        responder.send(&DebugEvent { seq: self.next_seq(), event });
    }

    fn next_seq(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }
}

/// Lab takes a frame whose id is 0 for no frame at all.
fn frame_index(frame_id: usize) -> usize {
    frame_id.saturating_sub(1)
}
