//! What the kernel sends unasked: on iopub, and on stdin its requests for input.

use notebook::{Bundle, Failure};
use serde::Serialize;

use super::{Empty, Reply, Shutdown};
use crate::debugger::DebugEvent;
use crate::wire::Channel;

pub trait MessageType: Serialize {
    const NAME: &'static str;
    const CHANNEL: Channel = Channel::IoPub;
}

macro_rules! published {
    ($($content:ty => $name:literal,)*) => {
        $(impl MessageType for $content {
            const NAME: &'static str = $name;
        })*
    };
}

published! {
    KernelStatus => "status",
    ExecuteInput<'_> => "execute_input",
    Stream => "stream",
    Bundle => "display_data",
    ExecuteResult => "execute_result",
    Failure => "error",
    CommClose => "comm_close",
    Reply<Shutdown> => "shutdown_reply",
    DebugEvent => "debug_event",
}

#[derive(Serialize)]
#[serde(tag = "execution_state", rename_all = "lowercase")]
pub enum KernelStatus {
    Busy,
    Idle,
}

#[derive(Serialize)]
pub struct ExecuteInput<'a> {
    pub code: &'a str,
    pub execution_count: u32,
}

#[derive(Serialize)]
pub struct Stream {
    pub name: notebook::Stream,
    pub text: String,
}

#[derive(Serialize)]
pub struct ExecuteResult {
    pub execution_count: u32,
    #[serde(flatten)]
    pub bundle: Bundle,
}

#[derive(Serialize)]
pub struct CommClose {
    pub comm_id: String,
    pub data: Empty,
}

#[derive(Default, Serialize)]
pub struct InputRequest {
    prompt: &'static str,
    password: bool,
}

impl MessageType for InputRequest {
    const NAME: &'static str = "input_request";
    const CHANNEL: Channel = Channel::Stdin;
}
