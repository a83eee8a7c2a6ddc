//! The handle through which any thread sends messages, all in one order.

use std::sync::Arc;

use notebook::Failure;
use serde::Serialize;
use tokio::sync::mpsc::UnboundedSender;

use crate::protocol::{Empty, KernelStatus, MessageType, Reply, Shutdown, Stream};
use crate::wire::{Channel, Outgoing, Parent};

pub enum Post {
    Message(Outgoing),
    /// Text that may wait a moment to be merged with more.
    Stream(Arc<Parent>, Stream),
    /// The kernel ends once everything before this has been sent.
    Last,
}

/// Why a request has no answer of its own.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// It is unknown, or its content is not what the protocol says.
    #[error(transparent)]
    Bad(#[from] serde_json::Error),
    #[error("this request met a bug in Stackbook; the kernel's log has more")]
    Panic,
}

impl From<RequestError> for Failure {
    fn from(error: RequestError) -> Failure {
        let ename = match error {
            RequestError::Bad(_) => "BadRequest",
            RequestError::Panic => "InternalError",
        };
        // Front ends show the traceback alone.
        let traceback = vec![format!("{ename}: {error}")];
        Failure { ename: ename.to_owned(), evalue: error.to_string(), traceback }
    }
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
        self.send(&KernelStatus::Busy);
        let result = work();
        self.send(&KernelStatus::Idle);
        result
    }

    /// Only a request has a reply.
    pub fn reply(&self, content: &impl Serialize) {
        if let Some(kind) = self.parent.msg_type.strip_suffix("_request") {
            let msg_type = format!("{kind}_reply");
            self.post(Post::Message(Outgoing::new(self.channel, &self.parent, msg_type, content)));
        }
    }

    pub fn reply_ok(&self, content: impl Serialize) {
        self.reply(&Reply::<_>::Ok(content));
    }

    pub fn reply_error(&self, error: impl Serialize) {
        self.reply(&Reply::<Empty, _>::Error(error));
    }

    pub fn acknowledge_shutdown(&self, shutdown: Shutdown) {
        let content = Reply::Ok(shutdown);
        self.reply(&content);
        self.send(&content);
    }

    pub fn send(&self, content: &impl MessageType) {
        self.post(Post::Message(Outgoing::of(&self.parent, content)));
    }

    pub fn stream(&self, stream: Stream) {
        self.post(Post::Stream(self.parent.clone(), stream));
    }

    pub fn post(&self, post: Post) {
        // The receiver is gone only while the kernel shuts down.
        let _ = self.outbox.send(post);
    }
}
