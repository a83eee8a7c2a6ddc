//! A conversation with a kernel that has no sockets. The input is a JSON list of messages, which
//! are signed here so that they are heard; any other input is one message, a frame to a line.

use bytes::Bytes;
use hmac::{Hmac, Mac};
use jupyter::{Channel, Kernel, Posts};
use notebook::CellLanguage;
use serde_json::{Value, json};
use sha2::Sha256;

use crate::cells::{PATIENCE, STEPS};

const KEY: &str = "secret";
const MOST_SILENCES: u32 = 10;
/// Stands for the path that `dumpCell` last gave.
pub const DUMPED: &str = "<dumped>";

struct FrontEnd {
    kernel: Kernel,
    posts: Posts,
    sent: usize,
    /// Each request that is heard must be followed by `idle`.
    unanswered: usize,
    /// Whether the running cell waits for input, or for the debugger.
    is_waiting: bool,
    dumped: String,
}

pub fn message(msg_type: &str, content: Value) -> Value {
    let channel = match msg_type {
        "debug_request" | "interrupt_request" => "control",
        "input_reply" => "stdin",
        _ => "shell",
    };
    let header = json!({"msg_type": msg_type, "date": "2025-01-01T10:00:00.000Z"});
    json!({"channel": channel, "header": header, "parent": {}, "metadata": {}, "content": content})
}

pub fn converse(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let (mut kernel, posts) = Kernel::start(KEY, folder.path(), CellLanguage::C).unwrap();
    let Ok(Value::Array(messages)) = serde_json::from_slice(input) else {
        let frames = input.split(|&byte| byte == b'\n').map(Bytes::copy_from_slice).collect();
        return assert!(kernel.receive(Channel::Shell, frames).is_err());
    };
    let (sent, unanswered, is_waiting, dumped) = Default::default();
    let mut front_end = FrontEnd { kernel, posts, sent, unanswered, is_waiting, dumped };
    let limit = message("execute_request", json!({"code": format!("%set limit {STEPS}")}));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(async {
        for message in [&limit].into_iter().chain(&messages) {
            let channel = match message["channel"].as_str() {
                Some("control") => Channel::Control,
                Some("stdin") => Channel::Stdin,
                _ => Channel::Shell,
            };
            front_end.listen(channel == Channel::Shell).await?;
            front_end.send(channel, message);
        }
        front_end.listen(true).await
    });
}

impl FrontEnd {
    /// A part that is a string is sent as it stands, so it need not be JSON.
    fn send(&mut self, channel: Channel, message: &Value) {
        self.sent += 1;
        let parts = ["header", "parent", "metadata", "content"].map(|name| {
            let text = message[name].as_str().map_or_else(|| message[name].to_string(), Into::into);
            // The spaces keep a repeated message from being taken for a replayed one.
            Bytes::from(text.replace(DUMPED, &self.dumped) + &" ".repeat(self.sent))
        });
        let mac = parts
            .iter()
            .fold(Hmac::<Sha256>::new_from_slice(KEY.as_bytes()).unwrap(), Mac::chain_update);
        let signature = hex::encode(mac.finalize().into_bytes());
        let frames = ["front end".into(), "<IDS|MSG>".into(), signature.into()];
        match (self.kernel.receive(channel, frames.into_iter().chain(parts).collect()), channel) {
            (Ok(()), Channel::Stdin) => self.is_waiting = false,
            (Ok(()), _) => self.unanswered += 1,
            (Err(_), _) => {}
        }
    }

    /// Listens until the kernel has nothing to do. Gives `None` if it has shut down.
    async fn listen(&mut self, must_end_cell: bool) -> Option<()> {
        let mut silences = 0;
        while self.unanswered > usize::from(self.is_waiting && !must_end_cell) {
            if must_end_cell && self.is_waiting {
                self.kernel.interrupt();
            }
            match tokio::time::timeout(PATIENCE, self.posts.next()).await {
                Ok(post) => self.hear(&post?.1),
                Err(_) => {
                    silences += 1;
                    assert!(silences < MOST_SILENCES, "a request was never answered");
                    self.kernel.interrupt();
                }
            }
        }
        self.is_waiting &= self.unanswered > 0;
        Some(())
    }

    fn hear(&mut self, frames: &[Bytes]) {
        let content: Value = serde_json::from_slice(frames.last().unwrap()).unwrap();
        assert_ne!(content["ename"], "InternalError");
        self.unanswered -= usize::from(content["execution_state"] == "idle");
        self.is_waiting |= content["event"] == "stopped" || content.get("prompt").is_some();
        self.is_waiting &= content["event"] != "continued";
        if let Some(path) = content["body"]["sourcePath"].as_str() {
            self.dumped = path.to_owned();
        }
    }
}
