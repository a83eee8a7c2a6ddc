//! The control channel, which answers even while a cell runs.

use std::sync::Arc;

use notebook::{CellLanguage, Failure};

use crate::cell::Mailbox;
use crate::outbox::{Post, RequestError, Responder};
use crate::protocol::{ControlRequest, Empty, KernelInfoReply};

pub struct Control {
    pub language: CellLanguage,
    pub mailbox: Arc<Mailbox>,
}

impl Control {
    pub fn handle(&self, responder: &Responder, request: serde_json::Result<ControlRequest>) {
        match request {
            Ok(ControlRequest::Debug(request)) => {
                self.mailbox.put_debug_request(responder, request);
            }
            Ok(ControlRequest::Shutdown(shutdown)) => {
                responder.while_busy(|| responder.acknowledge_shutdown(shutdown));
                responder.post(Post::Last);
            }
            Ok(ControlRequest::KernelInfo {}) => {
                responder.while_busy(|| responder.reply_ok(KernelInfoReply::new(self.language)));
            }
            Ok(ControlRequest::Interrupt {}) => responder.while_busy(|| {
                self.mailbox.interrupt();
                responder.reply_ok(Empty {});
            }),
            Err(error) => responder
                .while_busy(|| responder.reply_error(Failure::from(RequestError::Bad(error)))),
        }
    }
}
