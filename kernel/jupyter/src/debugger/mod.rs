//! JupyterLab's debugger: the Debug Adapter Protocol, carried on the control channel.
//!
//! Requests are answered on the sockets' thread; while a cell is paused, on the cell's.

mod cells;
mod messages;

use std::collections::BTreeMap;

use notebook::Bundle;
use notebook::debugger::{Debuggee, LineBreakpoint, Resume, StopReason, Variable, Wishes};
use serde_json::{Value, json};

use crate::outbox::Responder;
use cells::Cells;
use messages::Command;
pub use messages::DebugRequest;
use messages::SourceBreakpoint;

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
                    source: source.to_owned(),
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
            StopReason::Breakpoint => ("breakpoint", None),
            StopReason::Step => ("step", None),
            StopReason::Pause => ("pause", None),
            StopReason::Mistake(kind) => ("exception", Some(kind.name())),
        };
        let body = json!({
            "reason": reason, "description": description,
            "threadId": THREAD, "allThreadsStopped": true,
        });
        self.event(responder, "stopped", body);
    }

    pub fn announce_resumption(&mut self, responder: &Responder) {
        self.paused = false;
        let body = json!({"threadId": THREAD, "allThreadsContinued": true});
        self.event(responder, "continued", body);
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
            self.sequence += 1;
            let mut response = json!({
                "seq": self.sequence, "type": "response", "request_seq": request.seq,
                "command": request.command, "success": answer.is_ok(), "body": {},
            });
            match answer {
                Ok(body) => response["body"] = body,
                Err(refusal) => response["message"] = json!(refusal.to_string()),
            }
            responder.reply(response);
            if attaches {
                self.event(responder, "initialized", json!({}));
            }
            resume
        })
    }

    fn answer(
        &mut self,
        command: Command,
        debuggee: Option<&mut Debuggee>,
    ) -> Result<Value, Refusal> {
        Ok(match command {
            Command::DebugInfo {} => self.debug_info(),
            Command::Initialize {} => {
                self.started = true;
                json!({
                    "supportsConditionalBreakpoints": true,
                    "supportsConfigurationDoneRequest": true,
                    "exceptionBreakpointFilters": [
                        {"filter": MISTAKES_FILTER, "label": "Findings and faults"},
                    ],
                })
            }
            Command::Disconnect {} => {
                (self.started, self.stops_at_mistakes) = (false, false);
                self.breakpoints.clear();
                json!({})
            }
            Command::SetExceptionBreakpoints { filters } => {
                self.stops_at_mistakes = filters.iter().any(|filter| filter == MISTAKES_FILTER);
                json!({})
            }
            Command::SetBreakpoints { source, breakpoints } => {
                let verified = |breakpoint: &SourceBreakpoint| json!({"verified": true, "line": breakpoint.line, "source": source});
                let body =
                    json!({"breakpoints": Value::from_iter(breakpoints.iter().map(verified))});
                self.breakpoints.insert(source.path, breakpoints);
                body
            }
            Command::DumpCell { code } => json!({"sourcePath": self.cells.dump(&code)}),
            Command::Source { source } => match self.cells.text_at(&source.path) {
                Some(content) => json!({"content": content}),
                None => return Err(Refusal::NoSource(source.path)),
            },
            Command::Pause {} => {
                self.pause_requested = !self.paused;
                json!({})
            }
            Command::Threads {} => json!({"threads": [{"id": THREAD, "name": "main"}]}),
            Command::Modules {} => json!({"modules": [], "totalModules": 0}),
            Command::InspectVariables {} => json!({"variables": []}),
            Command::Continue {} => json!({"allThreadsContinued": true}),
            Command::Attach {}
            | Command::ConfigurationDone {}
            | Command::Next {}
            | Command::StepIn {}
            | Command::StepOut {} => json!({}),

            // Lab asks these of a stop that a quick user has already left; nothing is its answer.
            Command::StackTrace {} => self.stack_trace(debuggee),
            Command::Scopes { frame_id } => {
                let scopes =
                    debuggee.map(|it| it.scopes(frame_index(frame_id))).unwrap_or_default();
                let scope = |scope: &Variable| {
                    let reference = scope.reference;
                    json!({"name": scope.name, "variablesReference": reference, "expensive": false})
                };
                json!({"scopes": Value::from_iter(scopes.iter().map(scope))})
            }
            Command::Variables { variables_reference } => {
                let found =
                    debuggee.map(|it| it.variables(variables_reference)).unwrap_or_default();
                json!({"variables": Value::from_iter(found.iter().map(variable))})
            }
            Command::RichInspectVariables {} => {
                json!(debuggee.map_or(Bundle::text("No cell is paused."), |it| it.diagram()))
            }
            Command::Evaluate { expression, frame_id } => {
                let debuggee = debuggee.ok_or(Refusal::NotPaused)?;
                let result = debuggee.evaluate(&expression, frame_index(frame_id))?;
                json!({"result": result, "variablesReference": 0})
            }
        })
    }

    /// All that Lab needs to rebuild its state after a reload.
    fn debug_info(&self) -> Value {
        let in_source = |(path, breakpoints)| json!({"source": path, "breakpoints": breakpoints});
        json!({
            "isStarted": self.started,
            "hashMethod": "Murmur2",
            "hashSeed": cells::HASH_SEED,
            "tmpFilePrefix": cells::PATH_PREFIX,
            "tmpFileSuffix": cells::PATH_SUFFIX,
            "breakpoints": Value::from_iter(self.breakpoints.iter().map(in_source)),
            "stoppedThreads": Value::from_iter(self.paused.then_some(THREAD)),
            "richRendering": true,
            "exceptionPaths": [],
        })
    }

    fn stack_trace(&mut self, debuggee: Option<&mut Debuggee>) -> Value {
        let frames = debuggee.map(|debuggee| debuggee.frames()).unwrap_or_default();
        let frames = frames.into_iter().map(|frame| {
            let source = &frame.location.source;
            json!({
                "id": frame.index + 1, "name": frame.name, "line": frame.location.line, "column": 1,
                "source": {"name": source.name, "path": self.cells.path_of(source)},
            })
        });
        let frames: Vec<Value> = frames.collect();
        json!({"totalFrames": frames.len(), "stackFrames": frames})
    }

    fn event(&mut self, responder: &Responder, event: &str, body: Value) {
        self.sequence += 1;
        let content = json!({"seq": self.sequence, "type": "event", "event": event, "body": body});
        responder.publish("debug_event", content);
    }
}

/// Lab takes a frame whose id is 0 for no frame at all.
fn frame_index(frame_id: usize) -> usize {
    frame_id.saturating_sub(1)
}

/// With a `type`, Lab would show the type in place of the value.
fn variable(variable: &Variable) -> Value {
    let Variable { name, value, reference } = variable;
    json!({"name": name, "evaluateName": name, "value": value, "variablesReference": reference})
}
