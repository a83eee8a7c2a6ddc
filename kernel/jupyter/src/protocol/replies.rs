//! What the kernel answers. A reply's message type follows from its request's.

use std::collections::BTreeMap;

use notebook::{Bundle, CellLanguage, Failure, LanguageInfo};
use serde::Serialize;

use super::PROTOCOL_VERSION;

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Reply<Content, Error = Failure> {
    Ok(Content),
    Error(Error),
    /// It must hold nothing else: JupyterLab would show an execution count beside the cell.
    Aborted,
}

/// JSON's `{}`.
#[derive(Default, Serialize)]
pub struct Empty {}

#[derive(Serialize)]
pub struct ExecuteReply {
    pub execution_count: u32,
    pub payload: [Empty; 0],
    pub user_expressions: BTreeMap<String, Reply<Bundle>>,
}

#[derive(Serialize)]
pub struct ExecuteReplyError {
    pub execution_count: u32,
    #[serde(flatten)]
    pub failure: Failure,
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
    pub metadata: Empty,
}

#[derive(Serialize)]
pub struct InspectReply {
    pub found: bool,
    #[serde(flatten)]
    pub bundle: Bundle,
}

#[derive(Serialize)]
pub struct HistoryReply<'a> {
    pub history: Vec<HistoryItem<'a>>,
}

/// Each starts with the session's number and the execution count.
#[derive(Serialize)]
#[serde(untagged)]
pub enum HistoryItem<'a> {
    Input(i64, u32, &'a str),
    InputAndOutput(i64, u32, (&'a str, Option<&'a str>)),
}

#[derive(Default, Serialize)]
pub struct CommInfoReply {
    comms: Empty,
}

#[derive(Serialize)]
pub struct KernelInfoReply {
    protocol_version: &'static str,
    implementation: &'static str,
    implementation_version: &'static str,
    language_info: LanguageInfo,
    banner: String,
    debugger: bool,
    supported_features: [&'static str; 1],
    help_links: [Empty; 0],
}

impl KernelInfoReply {
    pub fn new(language: CellLanguage) -> KernelInfoReply {
        KernelInfoReply {
            protocol_version: PROTOCOL_VERSION,
            implementation: "stackbook",
            implementation_version: notebook::VERSION,
            language_info: LanguageInfo::of(language),
            banner: format!("Stackbook {}. Type %help for the commands.", notebook::VERSION),
            debugger: true,
            supported_features: ["debugger"],
            help_links: [],
        }
    }
}
