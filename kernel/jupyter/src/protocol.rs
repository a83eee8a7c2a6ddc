//! The contents of messages, named as in Jupyter's messaging specification.

use notebook::{Bundle, CellLanguage, Failure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::debugger::DebugRequest;
use crate::wire::Incoming;

/// Later versions promise a welcome on iopub. That needs an XPUB socket, on which one subscriber
/// that stops reading stalls all the others.
pub const PROTOCOL_VERSION: &str = "5.4";

#[derive(Deserialize)]
#[serde(tag = "msg_type", content = "content")]
pub enum ShellRequest {
    #[serde(rename = "kernel_info_request")]
    KernelInfo {},
    #[serde(rename = "execute_request")]
    Execute(ExecuteRequest),
    #[serde(rename = "is_complete_request")]
    IsComplete { code: String },
    #[serde(rename = "complete_request")]
    Complete(CursorRequest),
    #[serde(rename = "inspect_request")]
    Inspect(CursorRequest),
    #[serde(rename = "history_request")]
    History(HistoryRequest),
    #[serde(rename = "comm_info_request")]
    CommInfo {},
    #[serde(rename = "comm_open")]
    CommOpen { comm_id: String },
    /// Old clients ask on shell.
    #[serde(rename = "shutdown_request")]
    Shutdown(Shutdown),
}

#[derive(Deserialize)]
#[serde(tag = "msg_type", content = "content")]
pub enum ControlRequest {
    #[serde(rename = "kernel_info_request")]
    KernelInfo {},
    #[serde(rename = "interrupt_request")]
    Interrupt {},
    #[serde(rename = "debug_request")]
    Debug(DebugRequest),
    #[serde(rename = "shutdown_request")]
    Shutdown(Shutdown),
}

#[derive(Deserialize)]
#[serde(tag = "msg_type", content = "content")]
pub enum StdinReply {
    #[serde(rename = "input_reply")]
    Input { value: String },
}

impl Incoming {
    pub fn parse<Message: for<'de> Deserialize<'de>>(&self) -> serde_json::Result<Message> {
        serde_json::from_value(json!({"msg_type": self.parent.msg_type, "content": self.content}))
    }
}

#[derive(Deserialize)]
pub struct ExecuteRequest {
    pub code: String,
    #[serde(default)]
    pub silent: bool,
    #[serde(default = "yes")]
    pub store_history: bool,
    #[serde(default)]
    pub user_expressions: Map<String, Value>,
    #[serde(default)]
    pub allow_stdin: bool,
    #[serde(default = "yes")]
    pub stop_on_error: bool,
}

fn yes() -> bool {
    true
}

#[derive(Deserialize)]
pub struct CursorRequest {
    pub code: String,
    /// In code points.
    cursor_pos: usize,
}

impl CursorRequest {
    pub fn cursor_byte(&self) -> usize {
        self.code.char_indices().nth(self.cursor_pos).map_or(self.code.len(), |(byte, _)| byte)
    }

    pub fn code_points_before(&self, byte: usize) -> usize {
        self.code.char_indices().take_while(|&(at, _)| at < byte).count()
    }
}

#[derive(Deserialize)]
pub struct HistoryRequest {
    #[serde(default)]
    pub output: bool,
    #[serde(flatten)]
    pub access: HistoryAccess,
}

#[derive(Deserialize)]
#[serde(tag = "hist_access_type", rename_all = "lowercase")]
pub enum HistoryAccess {
    Range {
        #[serde(default)]
        session: i64,
        #[serde(default)]
        start: u32,
        stop: Option<u32>,
    },
    Tail {
        n: Option<usize>,
    },
    Search {
        pattern: Option<String>,
        #[serde(default)]
        unique: bool,
        n: Option<usize>,
    },
}

/// The request and the reply alike.
#[derive(Deserialize, Serialize)]
pub struct Shutdown {
    #[serde(default)]
    pub restart: bool,
}

/// The content of any reply.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status<Content> {
    Ok(Content),
    Error(Content),
    Aborted(Content),
}

#[derive(Default, Serialize)]
pub struct ExecuteReply {
    pub execution_count: u32,
    pub payload: [Value; 0],
    pub user_expressions: Map<String, Value>,
    #[serde(flatten)]
    pub failure: Option<Failure>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum IsCompleteReply {
    Complete,
    Incomplete { indent: &'static str },
    Invalid,
}

#[derive(Serialize)]
pub struct CompleteReply {
    pub matches: Vec<String>,
    pub cursor_start: usize,
    pub cursor_end: usize,
    pub metadata: Map<String, Value>,
}

#[derive(Serialize)]
pub struct InspectReply {
    pub found: bool,
    #[serde(flatten)]
    pub bundle: Bundle,
}

#[derive(Serialize)]
pub struct ExecuteResult {
    pub execution_count: u32,
    #[serde(flatten)]
    pub bundle: Bundle,
}

pub fn kernel_info_reply(language: CellLanguage) -> Status<Value> {
    let (name, version, mimetype, file_extension, pygments_lexer) = match language {
        CellLanguage::C => ("c", "C17", "text/x-csrc", ".c", "c"),
        CellLanguage::Assembly => ("asm", "x86", "text/x-gas", ".s", "gas"),
        CellLanguage::Cs107 => ("cs107", "CS107", "text/plain", ".cs107", "text"),
    };
    Status::Ok(json!({
        "protocol_version": PROTOCOL_VERSION,
        "implementation": "stackbook",
        "implementation_version": notebook::VERSION,
        "language_info": {
            "name": name,
            "version": version,
            "mimetype": mimetype,
            "file_extension": file_extension,
            "pygments_lexer": pygments_lexer,
            "codemirror_mode": mimetype,
        },
        "banner": format!("Stackbook {}. Type %help for the commands.", notebook::VERSION),
        "debugger": true,
        "supported_features": ["debugger"],
        "help_links": [],
    }))
}
