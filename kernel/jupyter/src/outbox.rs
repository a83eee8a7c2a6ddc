//! The handle through which any thread sends messages, all in one order.

use std::sync::Arc;

use notebook::{Failure, Stream};
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc::UnboundedSender;

use crate::protocol::{Shutdown, Status};
use crate::wire::{Channel, Outgoing, Parent};

pub enum Post {
    Message(Outgoing),
    /// Text that may wait a moment to be merged with more.
    Stream {
        parent: Arc<Parent>,
        name: Stream,
        text: String,
    },
    /// The kernel ends once everything before this has been sent.
    Last,
}

/// Sends what one request gives rise to.
#[derive(Clone)]
pub struct Responder {
    pub outbox: UnboundedSender<Post>,
    pub channel: Channel,
    pub parent: Arc<Parent>,
}

impl Responder {
    /// Front ends wait for `idle` after every request, a debugger's too.
    pub fn while_busy<T>(&self, work: impl FnOnce() -> T) -> T {
        self.publish("status", json!({"execution_state": "busy"}));
        let result = work();
        self.publish("status", json!({"execution_state": "idle"}));
        result
    }

    pub fn reply(&self, content: impl Serialize) {
        if let Some(kind) = self.parent.msg_type.strip_suffix("_request") {
            self.send(self.channel, &format!("{kind}_reply"), content);
        }
    }

    /// Answers a request that is unknown, or whose content is not what the protocol says.
    pub fn refuse(&self, error: serde_json::Error) {
        let evalue = error.to_string();
        let failure = Failure { ename: "BadRequest".into(), evalue, traceback: Vec::new() };
        self.reply(Status::Error(failure));
    }

    pub fn acknowledge_shutdown(&self, shutdown: Shutdown) {
        let content = Status::Ok(shutdown);
        self.reply(&content);
        self.publish("shutdown_reply", &content);
    }

    pub fn publish(&self, msg_type: &str, content: impl Serialize) {
        self.send(Channel::IoPub, msg_type, content);
    }

    pub fn stream(&self, name: Stream, text: String) {
        self.post(Post::Stream { parent: self.parent.clone(), name, text });
    }

    pub fn send(&self, channel: Channel, msg_type: &str, content: impl Serialize) {
        let (parent, msg_type) = (self.parent.clone(), msg_type.to_owned());
        self.post(Post::Message(Outgoing { channel, parent, msg_type, content: json!(content) }));
    }

    pub fn post(&self, post: Post) {
        // The receiver is gone only while the kernel shuts down.
        let _ = self.outbox.send(post);
    }
}
