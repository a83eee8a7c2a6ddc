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
        if let Ok(ControlRequest::Debug(request)) = request {
            return self.mailbox.put_debug_request(responder, request);
        }
        let is_last = matches!(request, Ok(ControlRequest::Shutdown(_)));
        responder.while_busy(|| match request {
            Ok(ControlRequest::KernelInfo {}) => {
                responder.reply_ok(KernelInfoReply::new(self.language))
            }
            Ok(ControlRequest::Interrupt {}) => {
                self.mailbox.interrupt();
                responder.reply_ok(Empty {});
            }
            Ok(ControlRequest::Shutdown(shutdown)) => responder.acknowledge_shutdown(shutdown),
            Ok(ControlRequest::Debug(_)) => {}
            Err(error) => responder.reply_error(Failure::from(RequestError::Bad(error))),
        });
        if is_last {
            responder.post(Post::Last);
        }
    }
}
