//! What front ends send.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::debugger::DebugRequest;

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

#[derive(Deserialize)]
pub struct ExecuteRequest {
    pub code: String,
    #[serde(default)]
    pub silent: bool,
    #[serde(default = "yes")]
    pub store_history: bool,
    #[serde(default)]
    pub user_expressions: BTreeMap<String, String>,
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
