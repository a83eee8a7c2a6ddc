//! Requests of the Debug Adapter Protocol, with Jupyter's additions.

use notebook::debugger::Resume;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
pub struct DebugRequest {
    #[serde(default)]
    pub seq: u64,
    pub command: String,
    arguments: Option<Map<String, Value>>,
}

impl DebugRequest {
    pub fn asks_for_globals(&self) -> bool {
        matches!(self.command(), Ok(Command::InspectVariables {}))
    }

    pub(super) fn command(&self) -> serde_json::Result<Command> {
        let arguments = self.arguments.clone().unwrap_or_default();
        serde_json::from_value(json!({"command": self.command, "arguments": arguments}))
    }
}

#[derive(Deserialize)]
#[serde(tag = "command", content = "arguments")]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    DebugInfo {},
    Initialize {},
    Attach {},
    ConfigurationDone {},
    Disconnect {},
    SetExceptionBreakpoints {
        filters: Vec<String>,
    },
    SetBreakpoints {
        source: Source,
        #[serde(default)]
        breakpoints: Vec<SourceBreakpoint>,
    },
    DumpCell {
        code: String,
    },
    Source {
        source: Source,
    },
    Threads {},
    Modules {},
    StackTrace {
        #[serde(default)]
        start_frame: usize,
        /// 0 asks for all.
        #[serde(default)]
        levels: usize,
    },
    Scopes {
        frame_id: usize,
    },
    Variables {
        variables_reference: usize,
    },
    InspectVariables {},
    RichInspectVariables {},
    Evaluate {
        expression: String,
        #[serde(default)]
        frame_id: usize,
    },
    Pause {},
    Continue {},
    Next {},
    StepIn {},
    StepOut {},
}

impl Command {
    pub fn resume(&self) -> Option<Resume> {
        match self {
            Command::Continue {} | Command::Disconnect {} => Some(Resume::Continue),
            Command::Next {} => Some(Resume::Next),
            Command::StepIn {} => Some(Resume::StepIn),
            Command::StepOut {} => Some(Resume::StepOut),
            _ => None,
        }
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub path: String,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct SourceBreakpoint {
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}
