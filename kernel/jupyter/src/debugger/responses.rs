//! Responses and events of the Debug Adapter Protocol, with Jupyter's additions.

use notebook::Bundle;
use serde::Serialize;

use super::requests::{Source, SourceBreakpoint};
use crate::protocol::Empty;

#[derive(Serialize)]
#[serde(tag = "type", rename = "response")]
pub struct DebugReply<'a> {
    pub seq: u64,
    pub request_seq: u64,
    pub command: &'a str,
    pub success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub body: Body,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Body {
    Empty {},
    /// All that Lab needs to rebuild its state after a reload.
    DebugInfo {
        is_started: bool,
        hash_method: &'static str,
        hash_seed: u32,
        tmp_file_prefix: &'static str,
        tmp_file_suffix: &'static str,
        breakpoints: Vec<BreakpointsInSource>,
        stopped_threads: Vec<u32>,
        rich_rendering: bool,
        exception_paths: [&'static str; 0],
    },
    Capabilities {
        supports_conditional_breakpoints: bool,
        supports_configuration_done_request: bool,
        exception_breakpoint_filters: [ExceptionBreakpointsFilter; 1],
    },
    SetBreakpoints {
        breakpoints: Vec<Breakpoint>,
    },
    DumpCell {
        source_path: String,
    },
    Source {
        content: String,
    },
    Threads {
        threads: [Thread; 1],
    },
    Modules {
        modules: [Empty; 0],
        total_modules: usize,
    },
    Continue {
        all_threads_continued: bool,
    },
    StackTrace {
        total_frames: usize,
        stack_frames: Vec<StackFrame>,
    },
    Scopes {
        scopes: Vec<Scope>,
    },
    Variables {
        variables: Vec<Variable>,
    },
    RichInspectVariables(Bundle),
    Evaluate {
        result: String,
        variables_reference: usize,
    },
}

#[derive(Serialize)]
pub struct BreakpointsInSource {
    pub source: String,
    pub breakpoints: Vec<SourceBreakpoint>,
}

#[derive(Serialize)]
pub struct ExceptionBreakpointsFilter {
    pub filter: &'static str,
    pub label: &'static str,
}

#[derive(Serialize)]
pub struct Breakpoint {
    pub verified: bool,
    pub line: u32,
    pub source: Source,
}

#[derive(Serialize)]
pub struct Thread {
    pub id: u32,
    pub name: &'static str,
}

#[derive(Serialize)]
pub struct StackFrame {
    pub id: usize,
    pub name: String,
    pub line: u32,
    pub column: u32,
    pub source: Source,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    pub name: String,
    pub variables_reference: usize,
    pub expensive: bool,
}

/// It has no `type`, which Lab would show in place of the value.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    name: String,
    evaluate_name: String,
    value: String,
    variables_reference: usize,
}

impl From<notebook::debugger::Variable> for Variable {
    fn from(variable: notebook::debugger::Variable) -> Variable {
        let notebook::debugger::Variable { name, value, reference } = variable;
        Variable { evaluate_name: name.clone(), name, value, variables_reference: reference }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "event")]
pub struct DebugEvent {
    pub seq: u64,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Serialize)]
#[serde(tag = "event", content = "body")]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Initialized {},
    Stopped {
        reason: StoppedReason,
        #[serde(skip_serializing_if = "Option::is_none")]
        description: Option<&'static str>,
        thread_id: u32,
        all_threads_stopped: bool,
    },
    Continued {
        thread_id: u32,
        all_threads_continued: bool,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StoppedReason {
    Breakpoint,
    Step,
    Pause,
    Exception,
}
